//! What a spectator saw. It needs no rule code.

use std::collections::BTreeMap;
use std::sync::Arc;

use tidehost_host::storage::recording::{Header, Kind, ReadError, whole};
use tidehost_protocol::frame::FrameReceiver;
use tidehost_protocol::tactics::Dispatch;
use tidehost_protocol::{
    Control, DecodeError, Event, Message, Name, PlayerId, Rulebook, Tick, TimedEvent, VERSION,
    View, Welcome,
};

/// What one entry added.
#[derive(Default)]
pub(super) struct Sight {
    pub names: Vec<(PlayerId, Name)>,
    pub rulebook: Option<Arc<Rulebook>>,
    pub events: Vec<TimedEvent>,
    pub view: Option<Arc<View>>,
    pub dispatch: Option<Dispatch>,
    /// For a spectator who starts here.
    pub welcome: Option<Welcome>,
}

pub(super) struct Picture {
    /// Of those who were there at the last keyframe, or have come since.
    names: BTreeMap<PlayerId, Name>,
    rulebook: Option<Arc<Rulebook>>,
    frames: Option<FrameReceiver>,
}

impl Picture {
    pub(super) fn of(header: &Header) -> Result<Self, ReadError> {
        if header.protocol != VERSION {
            return Err(ReadError::Protocol(header.protocol));
        }
        Ok(Self { names: BTreeMap::new(), rulebook: None, frames: None })
    }

    /// An entry that is not for a spectator adds nothing.
    pub(super) fn take(&mut self, kind: Kind, bytes: &[u8]) -> Result<Sight, DecodeError> {
        let (nothing, unwelcomed) = (Sight::default(), DecodeError::Invalid("no welcome came"));
        let sight = match kind {
            Kind::Welcome => {
                let welcome = Welcome::decode(bytes)?;
                let Welcome { names, rulebook, view, .. } = welcome.clone();
                let (rulebook, view, welcome) = (Some(rulebook), Some(view), Some(welcome));
                Sight { names, rulebook, view, welcome, ..nothing }
            }
            Kind::Keyframe => {
                let view: Arc<View> = whole(bytes)?;
                self.names.retain(|&player, _| view.player(player).is_some());
                let names = self.names.clone().into_iter().collect();
                let rulebook = self.rulebook.clone().ok_or(unwelcomed)?;
                let welcome = Welcome { you: None, names, rulebook, view };
                welcome.check()?;
                Sight { welcome: Some(welcome), ..nothing }
            }
            Kind::Control => match Control::decode(bytes)? {
                Control::Named { player, name } => Sight { names: vec![(player, name)], ..nothing },
                Control::Rules(rulebook) => Sight { rulebook: Some(rulebook), ..nothing },
                Control::Relayed { .. } => nothing,
                Control::Tactics(dispatch) => Sight { dispatch: Some(dispatch), ..nothing },
            },
            Kind::Frame => {
                let news = self.frames.as_mut().ok_or(unwelcomed)?.receive(bytes)?;
                Sight { events: news.events, view: news.view, ..nothing }
            }
            Kind::Events => {
                let events = whole::<Vec<(Tick, Event)>>(bytes)?.into_iter();
                let events = events.map(|(tick, event)| TimedEvent { tick, event }).collect();
                Sight { events, ..nothing }
            }
            _ => return Ok(nothing),
        };
        self.names.extend(sight.names.iter().cloned());
        self.rulebook = sight.rulebook.clone().or(self.rulebook.take());
        if let Some(welcome) = &sight.welcome {
            self.frames = Some(FrameReceiver::new(welcome.view.clone()));
        }
        Ok(sight)
    }
}
