//! What the host, or a client, has of a player or an enemy.

use tidehost_client::Client;
use tidehost_config::scenario::Fact;
use tidehost_protocol::tactics::Board;
use tidehost_protocol::{EnemyId, LandId, PlayerId, Span, Tick, Vec2};
use tidehost_sim::World;

/// Someone who can be asked. Times are told from `zero`, and one who is gone has no facts.
pub(super) trait Witness {
    fn of_player(&self, id: PlayerId, zero: Tick) -> Option<Vec<Fact>>;
    fn of_enemy(&self, id: EnemyId, zero: Tick) -> Option<Vec<Fact>>;
    fn boards(&self) -> Vec<Board>;
}

impl Witness for World {
    fn of_player(&self, id: PlayerId, zero: Tick) -> Option<Vec<Fact>> {
        let (player, rules) = (self.player(id)?, self.rules());
        let land = &rules.land(player.status.land).map.name;
        let more = [
            Fact::Present(player.present),
            player.status.state.into(),
            hp(player.status.hp),
            materials(rules.materials.iter().zip(player.materials)),
        ];
        Some(body(land, player.pos, player.status.span, zero, more))
    }

    fn of_enemy(&self, id: EnemyId, zero: Tick) -> Option<Vec<Fact>> {
        let enemy = self.enemy(id)?;
        let land = &self.rules().land(enemy.status.land).map.name;
        let more = [
            Fact::Present(true),
            enemy.status.phase.into(),
            hp(enemy.hp),
            Fact::Meter(enemy.meter),
        ];
        Some(body(land, enemy.pos, enemy.status.span, zero, more))
    }

    fn boards(&self) -> Vec<Board> {
        self.boards().collect()
    }
}

impl Witness for Client {
    /// A client has its own body as it predicts it, and others as the newest view shows them.
    fn of_player(&self, id: PlayerId, zero: Tick) -> Option<Vec<Fact>> {
        let (seen, me) = (self.view().player(id)?, self.me());
        let (land, pos, state, span) = match id == self.id() {
            true => (me.land, me.pos, me.state, me.span),
            false => (seen.status.land, seen.pos.to_vec2(), seen.status.state, seen.status.span),
        };
        let names = &self.rulebook().materials;
        let stocks = self.view().stocks.iter().filter(|stock| stock.player == id);
        let carried = materials(stocks.map(|stock| (&names[stock.material.index()], stock.amount)));
        let more = [Fact::Present(true), state.into(), hp(seen.status.hp), carried];
        Some(body(land_name(self, land), pos, span, zero, more))
    }

    fn of_enemy(&self, id: EnemyId, zero: Tick) -> Option<Vec<Fact>> {
        let seen = self.view().enemy(id)?;
        let (land, more) = (seen.status.land, [Fact::Present(true), seen.status.phase.into()]);
        Some(body(land_name(self, land), seen.pos.to_vec2(), seen.status.span, zero, more))
    }

    fn boards(&self) -> Vec<Board> {
        self.boards().cloned().collect()
    }
}

fn body(
    land: &str,
    pos: Vec2,
    phase: Option<Span>,
    zero: Tick,
    more: impl IntoIterator<Item = Fact>,
) -> Vec<Fact> {
    let ends = phase.map(|phase| Fact::PhaseEnds(phase.end.saturating_sub(zero)));
    more.into_iter().chain(ends).chain([Fact::Land(land.into()), Fact::Pos(pos)]).collect()
}

fn hp(hp: u32) -> Fact {
    Fact::Hp(hp..=hp)
}

fn materials<'a>(amounts: impl Iterator<Item = (&'a String, u32)>) -> Fact {
    let carried = amounts.filter(|&(_, amount)| amount > 0);
    Fact::Materials(carried.map(|(name, amount)| (name.clone(), amount)).collect())
}

fn land_name(client: &Client, land: LandId) -> &str {
    &client.rulebook().lands[land.index()].name
}
