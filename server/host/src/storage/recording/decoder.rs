//! From the bytes of an entry, in any format, to values of this build's types.

use std::io::Read;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use tidehost_protocol::stored::{self, Hasher};
use tidehost_protocol::tactics::Dispatch;
use tidehost_protocol::{
    Change, DecodeError, Event, GameMessage, Name, PlayerId, Rulebook, Tick, TimedEvent, View,
};
use tidehost_sim::{Input, Order, World};

use super::format::{Notice, Welcome};
use super::frames::FrameCodec;
use super::schema::{Adapter, Schema, Type};
use super::{Kind, Reader, v1};
use crate::storage::limits::MAX_RECORDED_INPUTS;

type Result<T> = std::result::Result<T, DecodeError>;

/// What one entry showed a spectator.
#[derive(Default)]
pub struct Seen {
    /// Of players who have joined.
    pub names: Vec<(PlayerId, Name)>,
    /// The rules from now on.
    pub rulebook: Option<Arc<Rulebook>>,
    /// In order.
    pub events: Vec<TimedEvent>,
    /// A keyframe's is the same as that of the frame before it.
    pub view: Option<View>,
    /// News of an encounter.
    pub dispatch: Option<Dispatch>,
    /// To the objects and properties, of which a recording starts with none.
    pub changes: Vec<Change>,
    /// The earlier events that still hold at the next welcome or keyframe.
    pub ongoing: Vec<TimedEvent>,
    /// From the game, with the player whom it was for if it was not for all.
    pub message: Option<(Option<PlayerId>, GameMessage)>,
}

/// Reads the entries of one recording.
pub struct Decoder {
    version: u16,
    schema: Arc<Schema>,
    /// The sim reads its own state, from bytes.
    snapshot: Adapter<()>,
    input: Adapter<Input>,
    welcome: Adapter<Welcome>,
    notice: Adapter<Notice>,
    view: Adapter<View>,
    event: Adapter<Event>,
    events: Adapter<Vec<(Tick, Event)>>,
    /// None until a welcome or a keyframe.
    frames: Option<Frames>,
}

enum Frames {
    V1(v1::Frames),
    V2(FrameCodec),
}

impl Decoder {
    /// For the entries of `reader`.
    pub fn new(reader: &Reader<impl Read>) -> Self {
        let (stored, current) = (reader.schema(), Schema::current());
        Self {
            version: reader.version(),
            schema: stored.clone(),
            snapshot: Adapter::new(&stored.snapshot, &current.snapshot),
            input: Adapter::new(&stored.input, &current.input),
            welcome: Adapter::new(&stored.welcome, &current.welcome),
            notice: Adapter::new(&stored.notice, &current.notice),
            view: Adapter::new(&stored.view, &current.view),
            event: Adapter::new(&stored.event, &current.event),
            events: Adapter::new(&stored.timed_events(), &current.timed_events()),
            frames: None,
        }
    }

    /// Makes a [`Kind::Snapshot`] one that [`World::restore`] can read.
    pub fn snapshot(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        self.snapshot.upgrade(bytes)
    }

    /// Reads a [`Kind::Order`]. `R` is read from the TOML text of new rules.
    pub fn order<R: DeserializeOwned>(&self, bytes: &[u8]) -> Result<Order<R>> {
        Adapter::new(&self.schema.order, &Schema::current().order).whole(bytes)
    }

    /// Reads a [`Kind::Inputs`].
    pub fn inputs(&self, mut bytes: &[u8]) -> Result<Vec<(PlayerId, Input)>> {
        let mut inputs = Vec::new();
        while !bytes.is_empty() {
            if inputs.len() == MAX_RECORDED_INPUTS {
                return Err(DecodeError::Invalid("too many inputs in one tick"));
            }
            inputs.push((PlayerId(stored::take(&mut bytes)?), self.input.take(&mut bytes)?));
        }
        Ok(inputs)
    }

    /// Reads a [`Kind::PutOut`].
    pub fn put_out(&self, mut bytes: &[u8]) -> Result<(PlayerId, String)> {
        let player = PlayerId(stored::take(&mut bytes)?);
        Ok((player, Adapter::new(&Type::Text, &Type::Text).whole(bytes)?))
    }

    /// Whether the last tick of `world` gives this [`Kind::TickHash`]. Fields and kinds of event
    /// that the recording's build did not have are left out.
    pub fn matches_tick_hash(&self, world: &World, hash: &[u8]) -> bool {
        let events: Vec<_> =
            world.events().iter().filter(|event| self.event.knows(event)).collect();
        let mut hasher = Hasher::default();
        let view = self.view.hash(world.view(), &mut hasher);
        hasher.add_value(&events.len());
        let events = events.iter().try_for_each(|event| self.event.hash(event, &mut hasher));
        view.and(events).is_ok() && hash == (hasher.finish() as u16).to_le_bytes()
    }

    /// The same for a [`Kind::StateHash`]. None if that covers a field which this build lacks.
    pub fn matches_state_hash(&self, world: &World, hash: &[u8]) -> Option<bool> {
        let mut hasher = Hasher::default();
        let hashed =
            self.snapshot.can_hash().then(|| self.snapshot.hash(&world.state(), &mut hasher))?;
        Some(hashed.is_ok() && hash == hasher.finish().to_le_bytes())
    }

    /// Reads an entry that is for a spectator; any other shows nothing. It needs no rule code. A
    /// frame needs every one since the welcome or the keyframe before it.
    pub fn seen(&mut self, kind: Kind, bytes: &[u8]) -> Result<Seen> {
        let nothing = Seen::default();
        Ok(match kind {
            Kind::Welcome => {
                let Welcome { names, rulebook, view } = self.welcome.whole(bytes)?;
                self.frames = Some(match self.version {
                    1 => Frames::V1(v1::Frames::from_welcome(&self.schema, bytes)?),
                    _ => Frames::V2(FrameCodec::new(&self.schema)),
                });
                let names = names.into_iter().map(|(player, name)| named(player, name)).collect();
                Seen { names, rulebook: Some(rulebook), view: Some(view), ..nothing }
            }
            Kind::Keyframe if self.version == 1 => {
                let view = self.view.whole(bytes)?;
                self.frames = Some(Frames::V1(v1::Frames::new(bytes)?));
                Seen { view: Some(view), ..nothing }
            }
            Kind::Keyframe => {
                self.frames = Some(Frames::V2(FrameCodec::new(&self.schema)));
                self.frame(bytes)?
            }
            Kind::Frame => self.frame(bytes)?,
            Kind::Notice => match self.notice.whole(bytes)? {
                Notice::Named { player, name } => {
                    Seen { names: vec![named(player, name)], ..nothing }
                }
                Notice::Rules(rulebook) => Seen { rulebook: Some(rulebook), ..nothing },
                Notice::Tactics(dispatch) => Seen { dispatch: Some(dispatch), ..nothing },
                Notice::Changes(changes) => Seen { changes, ..nothing },
                Notice::Ongoing(ongoing) => Seen { ongoing, ..nothing },
                Notice::Message { to, message } => Seen { message: Some((to, message)), ..nothing },
            },
            Kind::Events => Seen { events: timed(self.events.whole(bytes)?), ..nothing },
            _ => nothing,
        })
    }

    fn frame(&mut self, bytes: &[u8]) -> Result<Seen> {
        let frame = match self.frames.as_mut().ok_or(DecodeError::Invalid("no welcome came"))? {
            Frames::V1(frames) => frames.receive(bytes, &self.view, &self.events)?,
            Frames::V2(codec) => {
                let mut plain = codec.decode(bytes)?;
                Some((self.view.take(&mut plain)?, timed(self.events.whole(plain)?)))
            }
        };
        let (view, events) = frame.unzip();
        Ok(Seen { view, events: events.unwrap_or_default(), ..Seen::default() })
    }
}

fn timed(events: Vec<(Tick, Event)>) -> Vec<TimedEvent> {
    events.into_iter().map(|(tick, event)| TimedEvent { tick, event }).collect()
}

/// An earlier release may have allowed a name that this one would not show.
fn named(player: PlayerId, name: String) -> (PlayerId, Name) {
    let name = name.parse().or_else(|_| format!("player {}", player.0).parse());
    (player, name.expect("a number makes a name"))
}
