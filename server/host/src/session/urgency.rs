//! Which events cannot wait for a player's next frame.

use tidehost_protocol::{Event, PlayerId, PlayerRules, View};
use tidehost_sim::{shape, timeline};

/// Whether `event` is urgent for a player: a telegraph that can reach them, a blow by or on them,
/// or a new epoch, until which their input is ignored.
pub(super) fn test(event: Event, view: &View, rules: &PlayerRules) -> impl Fn(PlayerId) -> bool {
    // The host's position of a player can be a dash behind the owner's.
    let margin = timeline::dash_distance(&rules.dash);
    move |who| match event {
        Event::Telegraph { target, .. } if target == who => true,
        Event::Telegraph { enemy, area, .. } => {
            view.player(who).zip(view.enemy(enemy)).is_some_and(|(player, enemy)| {
                player.status.land == enemy.status.land
                    && shape::gap(area, player.pos.to_vec2()) <= margin
            })
        }
        Event::EnemyHit { by: player, .. }
        | Event::Harvested { player, .. }
        | Event::PlayerHit { player, .. }
        | Event::Placed { player, .. } => player == who,
        _ => false,
    }
}
