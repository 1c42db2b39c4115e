//! What a watcher looks at. The host sends what is around it, and a frame's `me` is there.

use tidehost_client::Focus;
use tidehost_client::protocol::{LandId, PlayerId};

use crate::bodies::TIDEHOST_NONE;
use crate::boundary::{Fault, TidehostResult, guard};
use crate::client::TidehostClient;
use crate::geometry::TidehostVec2;

/// Has a watcher follow `player`, or with none whoever has the lowest id, as it does at first.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_follow(client: TidehostClient, player: u32) -> TidehostResult {
    let focus =
        if player == TIDEHOST_NONE { Focus::Anyone } else { Focus::Player(PlayerId(player)) };
    guard(|| look(client, focus))
}

/// Has a watcher look at a place on a land, which is an index into the rules' lands.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_look_at(
    client: TidehostClient,
    land: u32,
    pos: TidehostVec2,
) -> TidehostResult {
    guard(|| {
        let land = LandId(land.try_into().map_err(|_| no_land())?);
        look(client, Focus::Place(land, pos.finite()?))
    })
}

fn look(client: TidehostClient, focus: Focus) -> Result<(), Fault> {
    client.with_connection(|connection, _| {
        let mut client = connection.client();
        let is_player = || TidehostResult::NotNow.because("only a watcher can look elsewhere");
        client.focus().ok_or_else(is_player)?;
        client.look_at(focus).then_some(()).ok_or_else(no_land)
    })
}

fn no_land() -> Fault {
    TidehostResult::Unknown.because("no land has that index")
}
