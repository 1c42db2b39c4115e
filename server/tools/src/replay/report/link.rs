//! One player's link, as the host can tell it from stamps and acknowledgements.

use tidehost_protocol::{Action, TICKS_PER_S, Tick};
use tidehost_sim::Input;

use super::ms;

#[derive(Debug, Default)]
pub(super) struct LinkStats {
    /// From each pose's stamp to the tick that it came in on.
    pub delays: Vec<i16>,
    /// One for each second.
    pub round_trips_ms: Vec<(Tick, f64)>,
    /// By the tick of the telegraph.
    pub warnings_left_ms: Vec<(Tick, f64)>,
    pub corrections: Vec<Tick>,
    pub late_dash_hits: Vec<Tick>,
    /// None until the recording has shown one begin.
    pub epoch: Option<u32>,
    pub last_dash: Option<Tick>,
    last_stamp: Tick,
    /// When the second that is being averaged began, and its first delay.
    second: Option<(Tick, usize)>,
    /// A client takes a moment to set its clock, so its first second says nothing of its link.
    is_settling: bool,
    /// The telegraphs at this player that it has not acknowledged, with their warnings.
    unheard: Vec<(Tick, Tick)>,
}

impl LinkStats {
    pub(super) fn note_input(&mut self, tick: Tick, input: &Input) {
        match *input {
            Input::Join | Input::Leave | Input::Stall => {
                (self.second, self.is_settling) = (None, true);
                self.unheard.clear();
            }
            Input::Pose(pose) => self.note_pose(tick, pose.stamp),
            Input::Act(act) if act.action == Action::Dash => self.last_dash = Some(act.pose.stamp),
            // It shares a packet with the pose before it, so the client had the news by that stamp.
            Input::Heard(through) => {
                let had_it_by = self.last_stamp.min(tick);
                let heard = self.unheard.extract_if(.., |(began, _)| *began <= through);
                let left = |(began, warning): (Tick, Tick)| {
                    (began, ms(warning.saturating_sub(had_it_by.saturating_sub(began)) as f64))
                };
                self.warnings_left_ms.extend(heard.map(left));
            }
            _ => {}
        }
    }

    pub(super) fn note_telegraph(&mut self, tick: Tick, warning_ticks: Tick) {
        self.unheard.push((tick, warning_ticks));
    }

    /// How long a frame takes to reach the player, by the latest estimate.
    pub(super) fn one_way_ticks(&self) -> f64 {
        self.round_trips_ms.last().map_or(0.0, |&(_, round_trip)| round_trip / ms(2.0))
    }

    fn note_pose(&mut self, tick: Tick, stamp: Tick) {
        self.last_stamp = stamp;
        let (began, first) = *self.second.get_or_insert((tick, self.delays.len()));
        // The cast saturates, so a forged stamp counts as five minutes and no more.
        self.delays.push((tick as f64 - stamp as f64) as i16);
        if tick < began + TICKS_PER_S {
            return;
        }
        self.second = None;
        if std::mem::take(&mut self.is_settling) {
            return self.delays.truncate(first);
        }
        let delays = self.delays[first..].iter().map(|&ticks| f64::from(ticks));
        let mean = delays.clone().sum::<f64>() / delays.len() as f64;
        // A stamp rounds down and an arrival rounds up, which adds a tick on average.
        self.round_trips_ms.push((tick, ms(2.0 * (mean - 1.0)).max(0.0).round()));
    }
}
