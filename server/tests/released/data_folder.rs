//! Keys, a save, a player and invites. Each test holds for the first start, and again for the
//! next, which reads what this build wrote.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tidehost_client::{Connection, ConnectionError, Profile};
use tidehost_protocol::{CloseReason, Invite};

use crate::process::{run, serve};
use crate::{assert_holds, fixture, json_fixture};

struct Host<'a> {
    data: &'a Path,
    address: String,
}

fn on_each_start(check: impl Fn(&Host)) {
    let data = tempfile::tempdir().unwrap();
    for name in ["keys.json", "save.json", "player.json"] {
        fs::copy(fixture(name), data.path().join(name)).unwrap();
    }
    for _ in 0..2 {
        let (process, invite) = serve(data.path(), &["--sessions", "2"]);
        let host = Host { data: data.path(), address: invite.parse::<Invite>().unwrap().address };
        check(&host);
        // These leave all as it was, and make the host write the save.
        host.admin("grant Rust reed=1");
        host.admin("spend Rust reed=1");
        host.admin("stop");
        assert_eq!(process.finish().code, Some(0));
    }
}

impl Host<'_> {
    #[track_caller]
    fn admin(&self, line: &str) -> Value {
        let words = ["admin", "--data-dir", self.data.to_str().unwrap()].into_iter();
        run(&words.chain(line.split(' ')).collect::<Vec<_>>()).last().clone()
    }

    /// A stored invite, at the port that the host has now.
    fn invite(&self, name: &str) -> Invite {
        Invite { address: self.address.clone(), ..invite(&json_fixture("invites.json")[name]) }
    }

    /// The weapon, armor and materials that a player finds on joining.
    fn join(&self, invite: &str, name: &str, secret: [u8; 32]) -> Result<Value, ConnectionError> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            let profile = Profile { name: name.parse().unwrap(), secret };
            let connection = Connection::open(&self.invite(invite), profile).await?;
            let belongings = {
                let client = connection.client();
                let (rules, status) = (client.rulebook(), client.confirmed_status());
                let stocks = client.view().stocks.iter().filter(|s| s.player == client.id());
                let materials: Value = stocks
                    .map(|s| (rules.materials[s.material.index()].clone(), s.amount))
                    .collect();
                let weapon = &rules.weapons[status.weapon.index()].name;
                json!([weapon, rules.armor[status.armor.index()], materials])
            };
            connection.leave().await;
            Ok(belongings)
        })
    }
}

fn invite(text: &Value) -> Invite {
    text.as_str().unwrap().parse().unwrap()
}

#[test]
fn the_stored_invite_lets_the_stored_player_in_with_their_gear() {
    on_each_start(|host| {
        let secret = Profile::secret_in(host.data).unwrap();
        let kept = json!(["none", "reinforced", { "pearl": 1, "driftwood": 10 }]);
        assert_eq!(host.join("renewed", "Rust", secret), Ok(kept));
        let again = host.admin("spend Rust driftwood=2 --once forge-1");
        assert_eq!(again["materials"]["driftwood"], 10);
    });
}

#[test]
fn invites_that_worked_still_do_and_those_that_had_ended_stay_so() {
    on_each_start(|host| {
        for (name, session) in
            [("renewed", "-s 0"), ("second_session", "-s 1"), ("party", "--party red")]
        {
            let shown = invite(&host.admin(&format!("invite {session}"))["invite"]);
            assert_eq!(shown, host.invite(name), "{name}");
            let newcomer = host.join(name, "Dee", Profile::new_secret());
            assert_eq!(newcomer, Ok(json!(["sword", "cloth", {}])), "{name}");
        }
        for name in ["replaced", "ended_party"] {
            let refusal = host.join(name, "Dee", Profile::new_secret());
            assert_eq!(refusal, Err(CloseReason::WrongSecret.into()), "{name}");
        }

        let stored = json_fixture("invites.json");
        let secret = |link: &Value| link.as_str().unwrap().split_once('#').unwrap().1.to_owned();
        let shown = |line| secret(&host.admin(line)["link"]);
        assert_eq!(shown("guest-link -s 0"), secret(&stored["renewed_guest_link"]));
        assert_ne!(shown("guest-link -s 1"), secret(&stored["revoked_guest_link"]));
    });
}

#[test]
fn a_ban_holds() {
    on_each_start(|host| {
        let save = json_fixture("save.json");
        let id = save["bans"].as_object().unwrap().keys().next();
        assert_holds(&host.admin("bans")["bans"], &json!([{ "id": id, "name": "bot-1" }]));
        let invite = host.invite("renewed").to_string();
        run(&["bot", &invite, "--identity", "mallory"]).assert_failed(1, "banned");
    });
}

#[test]
fn parties_accounts_and_parcels_are_as_they_were() {
    on_each_start(|host| {
        let parties = json!({ "parties": [{ "party": "red" }], "unsettled": 2 });
        assert_holds(&host.admin("parties"), &parties);
        assert_holds(&host.admin("parcels")["parcels"], &json_fixture("save.json")["parcels"]);
        let again = host.admin("grant Bo driftwood=3 --party red --once start");
        assert_eq!(
            (&again["account"], &again["materials"]),
            (&json!("user-1"), &json!({ "flint": 2 }))
        );

        let admitted = host.admin("admit user-1 Bo --party red");
        assert_eq!(invite(&admitted["invite"]), host.invite("admitted"));
        let kept = json!(["sword", "reinforced", { "flint": 2 }]);
        assert_eq!(host.join("admitted", "Bo", Profile::new_secret()), Ok(kept));
    });
}
