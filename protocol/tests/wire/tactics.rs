//! The messages of turn-based encounters.

use tidehost_protocol::tactics::{Dispatch, ZoneId};
use tidehost_protocol::{ClientMessage, Control, DecodeError, LandId, Message};

use crate::goldens::{assert_golden, cases, read};

#[test]
fn they_match_the_goldens() {
    assert_golden::<ClientMessage>("tactics_asks");
    assert_golden::<Control>("tactics_dispatches");
}

#[test]
fn a_board_that_points_past_its_zones_or_lands_is_refused() {
    let Control::Tactics(Dispatch::Board(sound)) = read(&cases("tactics_dispatches")[0]["value"])
    else {
        panic!("the first golden is a board")
    };
    let mut boards = [(); 3].map(|()| sound.clone());
    boards[0].fighters[0].zone = ZoneId(2);
    boards[1].zones[0].links.push(ZoneId(2));
    boards[2].land = LandId(64);
    for board in boards {
        let bytes = Control::Tactics(Dispatch::Board(board)).encode();
        assert!(matches!(Control::decode(&bytes), Err(DecodeError::Invalid(_))));
    }
}
