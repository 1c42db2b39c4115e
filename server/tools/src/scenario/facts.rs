//! What the host, or a client, has of the things that an expectation can be about.

use tidehost_client::Client;
use tidehost_config::scenario::Fact;
use tidehost_protocol::tactics::Board;
use tidehost_protocol::{
    DoorId, EnemyId, EnemyPhase, Fixtures, Holder, LandId, LandMap, Object, PlayerId, Span, Tick,
    Value, Vec2, View,
};
use tidehost_sim::World;

/// The host's world or a client. Times are told from `zero`, and one who is gone has no facts.
pub(super) trait FactSource {
    fn of_player(&self, id: PlayerId, zero: Tick) -> Option<Vec<Fact>>;
    fn of_enemy(&self, id: EnemyId, zero: Tick) -> Option<Vec<Fact>>;
    fn boards(&self) -> Vec<Board>;
    fn view(&self) -> &View;
    fn fixtures(&self) -> &Fixtures;
    fn property(&self, holder: Holder, key: &str) -> Option<&Value>;
    fn maps(&self) -> Vec<&LandMap>;
    fn kind_names(&self) -> Vec<&str>;
    fn is_shut(&self, land: LandId, door: DoorId) -> bool;

    /// None if there is no such camp. No client knows of any.
    fn living_of_camp(&self, _name: &str) -> Option<Vec<EnemyId>> {
        None
    }

    fn living_of_kind(&self, name: &str) -> Vec<EnemyId> {
        let kinds = self.kind_names();
        let living = self.view().enemies.iter().filter(|it| it.status.phase != EnemyPhase::Dead);
        living.filter(|it| kinds[it.status.kind.index()] == name).map(|it| it.id).collect()
    }

    /// Of each door that has this name: its land, and whether it is shut.
    fn of_doors(&self, name: &str) -> Vec<[Fact; 2]> {
        let of_door = |(land, map): (u8, &LandMap)| {
            let door = map.doors.iter().position(|door| door.name == name)?;
            let is_shut = self.is_shut(LandId(land), DoorId(door as u8));
            Some([Fact::Land(map.name.clone()), Fact::Exact("shut", is_shut.into())])
        };
        (0..).zip(self.maps()).filter_map(of_door).collect()
    }

    fn of_object(&self, object: &Object) -> Vec<Fact> {
        let label = Fact::Exact("label", object.label.as_str().into());
        body(&self.maps()[object.land.index()].name, object.pos, None, 0, [label])
    }
}

impl FactSource for World {
    fn of_player(&self, id: PlayerId, zero: Tick) -> Option<Vec<Fact>> {
        let (player, rules) = (self.player(id)?, self.rules());
        let land = &rules.land(player.status.land).map.name;
        let more = [
            Fact::Present(player.present),
            player.status.state.into(),
            hp(player.status.hp),
            materials(rules.materials.iter().zip(player.materials)),
            named("weapon", &rules.weapon(player.status.weapon).name),
            named("armor", &rules.armor[player.status.armor.index()].name),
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
            named("kind", &self.rules().kind(enemy.status.kind).name),
        ];
        Some(body(land, enemy.pos, enemy.status.span, zero, more))
    }

    fn boards(&self) -> Vec<Board> {
        self.boards().collect()
    }

    fn view(&self) -> &View {
        self.view()
    }

    fn fixtures(&self) -> &Fixtures {
        self.fixtures()
    }

    fn property(&self, holder: Holder, key: &str) -> Option<&Value> {
        self.property(holder, key).map(|property| &property.value)
    }

    fn maps(&self) -> Vec<&LandMap> {
        self.rules().lands.iter().map(|land| &land.map).collect()
    }

    fn kind_names(&self) -> Vec<&str> {
        self.rules().kinds.iter().map(|kind| kind.name.as_str()).collect()
    }

    fn is_shut(&self, land: LandId, door: DoorId) -> bool {
        self.is_shut(land, door)
    }

    fn living_of_camp(&self, name: &str) -> Option<Vec<EnemyId>> {
        let mut camps = self.rules().lands.iter().flat_map(|land| &land.camps);
        let living = self.view().enemies.iter().filter(|it| it.status.phase != EnemyPhase::Dead);
        let is_member =
            |&id: &EnemyId| self.camp_of(id).is_some_and(|camp| camp.name.as_deref() == Some(name));
        camps
            .any(|camp| camp.name.as_deref() == Some(name))
            .then(|| living.map(|it| it.id).filter(is_member).collect())
    }
}

impl FactSource for Client {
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
        let more = [
            Fact::Present(true),
            state.into(),
            hp(seen.status.hp),
            carried,
            named("weapon", &self.rulebook().weapons[seen.status.weapon.index()].name),
            named("armor", &self.rulebook().armor[seen.status.armor.index()]),
        ];
        Some(body(land_name(self, land), pos, span, zero, more))
    }

    fn of_enemy(&self, id: EnemyId, zero: Tick) -> Option<Vec<Fact>> {
        let seen = self.view().enemy(id)?;
        let kind = named("kind", &self.rulebook().kinds[seen.status.kind.index()].name);
        let (land, more) =
            (seen.status.land, [Fact::Present(true), seen.status.phase.into(), kind]);
        let more = more.into_iter().chain(seen.status.hp.map(hp));
        Some(body(land_name(self, land), seen.pos.to_vec2(), seen.status.span, zero, more))
    }

    fn boards(&self) -> Vec<Board> {
        self.boards().cloned().collect()
    }

    fn view(&self) -> &View {
        self.view()
    }

    fn fixtures(&self) -> &Fixtures {
        self.fixtures()
    }

    fn property(&self, holder: Holder, key: &str) -> Option<&Value> {
        self.property(holder, key)
    }

    fn maps(&self) -> Vec<&LandMap> {
        self.rulebook().lands.iter().collect()
    }

    fn kind_names(&self) -> Vec<&str> {
        self.rulebook().kinds.iter().map(|kind| kind.name.as_str()).collect()
    }

    fn is_shut(&self, land: LandId, door: DoorId) -> bool {
        self.is_shut(land, door)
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

fn named(key: &'static str, name: &str) -> Fact {
    Fact::Exact(key, name.into())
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
