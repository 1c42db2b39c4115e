//! What a client has to be shown of a world of small lands.

use tidehost_protocol::{Body, LandId, PlayerId, PlayerStatus, View};

/// Whether `view` is exactly one land of `truth`, which is that of `player` if it has a body, with
/// every ally elsewhere as healthy and as well armed as it is.
pub fn is_sight_of(view: &View, truth: &View, player: Option<PlayerId>) -> bool {
    let shows = |land: LandId| {
        let is_ally = |(seen, body): (&Body<_, PlayerStatus>, &Body<PlayerId, PlayerStatus>)| {
            let PlayerStatus { state, span, aim, .. } = body.status;
            let status = PlayerStatus { state, span, aim, ..seen.status };
            seen == body
                || (body.status.land != land && (seen.id, status) == (body.id, body.status))
        };
        (view.tick, view.players.len(), &view.stocks)
            == (truth.tick, truth.players.len(), &truth.stocks)
            && view.players.iter().zip(&truth.players).all(is_ally)
            && view.enemies.iter().eq(truth.enemies.iter().filter(|e| e.status.land == land))
            && view.bolts.iter().eq(truth.bolts.iter().filter(|bolt| bolt.status.land == land))
            && view.nodes.iter().eq(truth.nodes.iter().filter(|node| node.land == land))
    };
    match player.and_then(|id| truth.player(id)) {
        Some(body) => shows(body.status.land),
        None => (0..=u8::MAX).map(LandId).any(shows),
    }
}
