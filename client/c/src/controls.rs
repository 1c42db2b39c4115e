//! What a player can do. Each is sent at once, and shows in the next poll.

use tidehost_client::protocol::limits::MAX_RELAY_BYTES;
use tidehost_client::protocol::{PlayerId, Target};
use tidehost_client::{Client, SendError, Status};

use crate::bodies::TIDEHOST_NONE;
use crate::boundary::{Fault, TidehostResult, guard, list, output};
use crate::client::TidehostClient;
use crate::geometry::{TidehostVec2, seconds};
use crate::scene::SceneStore;

/// The most that `tidehost_relay` takes.
pub const TIDEHOST_MAX_RELAY_BYTES: u32 = 256;
const _: () = assert!(TIDEHOST_MAX_RELAY_BYTES as usize == MAX_RELAY_BYTES);

/// A swing that has begun.
#[repr(C)]
pub struct TidehostSwing {
    /// It comes back as the `swing` of the events of its hits or its harvest.
    id: u32,
    /// The node that it is for, or none if it is for enemies.
    node: u32,
    /// When the host resolves it.
    lands_at: f64,
}

/// Runs `action` for a player who is in the session, with what the last poll showed.
pub(crate) fn act(
    client: TidehostClient,
    action: impl FnOnce(&mut Client, &SceneStore) -> Result<(), Fault>,
) -> TidehostResult {
    guard(|| {
        client.with_connection(|connection, polled| {
            if connection.status() != Status::Playing {
                return Err(TidehostResult::NotNow.because("the client is not in the session"));
            }
            let mut client = connection.client();
            match client.focus() {
                None => action(&mut client, polled),
                Some(_) => Err(TidehostResult::NotNow.because("a watcher has no body")),
            }
        })
    })
}

impl From<SendError> for Fault {
    fn from(error: SendError) -> Self {
        match error {
            SendError::TooFast => TidehostResult::NotNow.because(error),
            SendError::Invalid(_) => TidehostResult::Invalid.because(error),
        }
    }
}

fn refused() -> Fault {
    TidehostResult::NotNow.because("the player is busy or down, or the cooldown has not run out")
}

/// Walks along `direction` until told otherwise. A length of 1 or more is full speed, and zero
/// stands still.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_walk(client: TidehostClient, direction: TidehostVec2) -> TidehostResult {
    act(client, |client, _| direction.finite().map(|direction| client.walk(direction)))
}

/// Walks straight to `goal`, and stops there or when the host places the player.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_walk_to(client: TidehostClient, goal: TidehostVec2) -> TidehostResult {
    act(client, |client, _| goal.finite().map(|goal| client.walk_to(goal)))
}

/// Turns to `direction`. Facing is only for show.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_face(client: TidehostClient, direction: TidehostVec2) -> TidehostResult {
    act(client, |client, _| direction.finite().map(|direction| client.face(direction)))
}

/// Dashes along `direction`, or the way the player faces if that is zero.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_dash(client: TidehostClient, direction: TidehostVec2) -> TidehostResult {
    act(client, |client, _| client.dash(direction.finite()?).then_some(()).ok_or_else(refused))
}

/// Swings along `aim`. It harvests the closest node in reach if no living enemy is in its way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_strike(
    client: TidehostClient,
    aim: TidehostVec2,
    swing: *mut TidehostSwing,
) -> TidehostResult {
    act(client, |client, _| {
        let swing = unsafe { output(swing, "swing") }?;
        let begun = client.strike(aim.finite()?).ok_or_else(refused)?;
        swing.write(TidehostSwing {
            id: begun.intent.swing_id.into(),
            node: match begun.intent.target {
                Target::Node(node) => node.0,
                Target::Enemy => TIDEHOST_NONE,
            },
            lands_at: seconds(begun.resolves),
        });
        Ok(())
    })
}

/// Asks to revive `ally`, who must be down and near. It shows once the host agrees, and is lost if
/// the player moves.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_revive(client: TidehostClient, ally: u32) -> TidehostResult {
    act(client, |client, _| client.revive(PlayerId(ally)).then_some(()).ok_or_else(refused))
}

/// Has the host pass bytes of the game's own to everyone in the session, this player included.
/// Past 20 a second, after a burst of 40, it gives `NOT_NOW`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_relay(
    client: TidehostClient,
    bytes: *const u8,
    length: u32,
) -> TidehostResult {
    act(client, |client, _| {
        if length > TIDEHOST_MAX_RELAY_BYTES {
            let words = format!("{length} bytes are more than the {MAX_RELAY_BYTES} of a relay");
            return Err(TidehostResult::Invalid.because(words));
        }
        Ok(client.relay(unsafe { list(bytes, length, "bytes") }?)?)
    })
}
