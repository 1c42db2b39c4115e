//! The checks notice what they are there for.

use std::sync::Arc;

use tidehost_client::Client;
use tidehost_config::Config;
use tidehost_protocol::frame::{Broadcast, FrameSender, Receipt};
use tidehost_protocol::{Control, MaterialId, PlayerId};
use tidehost_quic::now;
use tidehost_sim::{Input, Stage, World};
use tidehost_tests::Auditor;

use super::{Sabotage, run};

fn assert_caught(sabotage: Sabotage, complaint: &str) {
    let fault = run(3, Some(sabotage)).err().expect("the seed should fail");
    assert!(fault.contains(complaint), "{fault}");
    assert!(fault.starts_with("seed 3: ") && fault.ends_with("simulate.sh 1 3"), "{fault}");
}

#[test]
fn a_view_that_is_off_by_one_hp() {
    let forge_frame = |client: &mut Client| {
        let (mut view, mut broadcast) = ((**client.view()).clone(), Broadcast::default());
        view.tick += 1;
        view.players[0].status.hp += 1;
        broadcast.advance(view.into(), []);
        let (mut sender, mut datagrams) = (FrameSender::new(Arc::default()), Vec::new());
        sender.send_frame(&mut broadcast, Receipt::default(), |d| datagrams.push(d)).unwrap();
        // As a keyframe, under the first part number that the client still takes.
        let numbers = (0x4000_u16..).map(u16::to_be_bytes);
        for header in numbers {
            client.receive_datagram(&[&header, &datagrams[0][2..]].concat(), now()).unwrap();
            if client.view() == broadcast.view() {
                break;
            }
        }
    };
    assert_caught(forge_frame, "but the host had");
}

#[test]
fn a_client_that_never_catches_up_with_the_rules() {
    let forge_rules = |client: &mut Client| {
        let mut rulebook = client.rulebook().clone();
        Arc::make_mut(&mut rulebook).view_radius += 1.0;
        client.receive_control(Control::Rules(rulebook)).unwrap();
    };
    assert_caught(forge_rules, "has other rules than the host");
}

#[test]
fn hp_or_materials_that_change_with_no_cause() {
    const ANA: PlayerId = PlayerId(0);
    let audit = |tamper: fn(Stage)| {
        let (mut world, mut auditor) =
            (World::new(Config::builtin().rules.into()), Auditor::default());
        world.step([(ANA, Input::Join)]);
        auditor.after_tick(&world).unwrap();
        auditor.before_tick(&world);
        tamper(world.stage());
        world.step([]);
        auditor.after_tick(&world)
    };
    assert_eq!(audit(|_| {}), Ok(()));
    assert!(audit(|mut stage| stage.set_player_hp(ANA, 1)).unwrap_err().contains("should have"));
    let fault = audit(|mut stage| stage.set_material(ANA, MaterialId(0), 1)).unwrap_err();
    assert!(fault.contains("gained or lost"));
}
