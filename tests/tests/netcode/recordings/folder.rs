//! What a host keeps in its data folder.

use tidehost_tests::{PERFECT, pass};
use tidehost_tools::replay::Outcome;

use super::*;

#[tokio::test(start_paused = true)]
async fn a_session_is_recorded_only_while_someone_plays() {
    let studio = Studio::new(party());
    pass(5000).await;
    assert!(studio.files().is_empty());
    studio.rig.play(fighters(1, 1, PERFECT)).await;
    pass(40_000).await;
    studio.rig.play(fighters(1, 1, PERFECT)).await;

    let tapes = studio.finish().await;
    let [first, second] = [0, 1].map(|at| verify(&tapes[at]).unwrap());
    assert!(first.first_tick >= 500 && (3100..3200).contains(&first.ticks), "{first:?}");
    assert!(first.whole && second.first_tick >= 4600 && second.outcome == Outcome::Same);
}

#[tokio::test(start_paused = true)]
async fn under_the_cap_the_oldest_go_and_each_part_verifies_alone() {
    const CAP: u64 = 100_000;
    let folder = tempfile::tempdir().unwrap();
    let [old, kept] = ["2020-01-01T00-00-00Z-session-0.tide", "best fight.tide"]
        .map(|name| folder.path().join(name));
    fs::write(&old, [0; 50_000]).and(fs::write(&kept, "mine")).unwrap();
    let studio = Studio::with(party(), folder, CAP, Setup::default());

    let audit = async {
        for _ in 0..50 {
            pass(1000).await;
            let used: u64 = studio.files().iter().map(|path| path.metadata().unwrap().len()).sum();
            assert!(used <= CAP + 4, "{used}");
        }
    };
    tokio::join!(studio.rig.play(fighters(4, 50, PERFECT)), audit);
    assert!(!old.exists() && kept.exists());

    let parts: Vec<_> = studio.finish().await.iter().map(|tape| verify(tape).unwrap()).collect();
    assert!(parts.len() > 2 && parts[0].first_tick > 500, "{parts:?}");
    assert!(parts.iter().all(|part| part.outcome == Outcome::Same && !part.other_rule_code));
    assert!(parts.windows(2).all(|pair| pair[0].first_tick + pair[0].ticks == pair[1].first_tick));
}

#[tokio::test(start_paused = true)]
async fn after_a_failure_a_new_file_is_tried() {
    let studio = Studio::new(party());
    let _ana = studio.rig.join("Ana", PERFECT).await;
    fs::remove_file(&studio.files()[0]).unwrap();
    pass(5000).await;
    assert!(studio.files().is_empty());
    pass(61_000).await;
    let verdict = verify(&studio.only_tape().await).unwrap();
    assert!(verdict.outcome == Outcome::Same && verdict.first_tick > 6500, "{verdict:?}");
}
