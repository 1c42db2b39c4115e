//! What a host keeps in its data folder.

use tidehost_tests::{PERFECT, pass};
use tidehost_tools::replay::Outcome;

use super::*;

#[tokio::test(start_paused = true)]
async fn a_session_is_recorded_only_while_someone_plays() {
    let recorded = RecordingRig::new(party());
    pass(5000).await;
    assert!(recorded.files().is_empty());
    recorded.rig.play(fighters(1, 1, PERFECT)).await;
    pass(40_000).await;
    recorded.rig.play(fighters(1, 1, PERFECT)).await;

    let recordings = recorded.finish().await;
    let [first, second] = [0, 1].map(|at| verify(&recordings[at]).unwrap());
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
    let recorded = RecordingRig::with(party(), folder, CAP, Setup::default());

    let audit = async {
        for _ in 0..50 {
            pass(1000).await;
            let used: u64 =
                recorded.files().iter().map(|path| path.metadata().unwrap().len()).sum();
            assert!(used <= CAP + 4, "{used}");
        }
    };
    tokio::join!(recorded.rig.play(fighters(4, 50, PERFECT)), audit);
    assert!(!old.exists() && kept.exists());

    let parts: Vec<_> =
        recorded.finish().await.iter().map(|recording| verify(recording).unwrap()).collect();
    assert!(parts.len() > 2 && parts[0].first_tick > 500, "{parts:?}");
    assert!(parts.iter().all(|part| part.outcome == Outcome::Same && !part.other_rule_code));
    assert!(parts.windows(2).all(|pair| pair[0].first_tick + pair[0].ticks == pair[1].first_tick));
}

#[tokio::test(start_paused = true)]
async fn after_a_failure_a_new_file_is_tried() {
    let recorded = RecordingRig::new(party());
    let _ana = recorded.rig.join("Ana", PERFECT).await;
    fs::remove_file(&recorded.files()[0]).unwrap();
    pass(5000).await;
    assert!(recorded.files().is_empty());
    pass(61_000).await;
    let verdict = verify(&recorded.only_recording().await).unwrap();
    assert!(verdict.outcome == Outcome::Same && verdict.first_tick > 6500, "{verdict:?}");
}

#[tokio::test(start_paused = true)]
async fn a_recording_stays_whatever_it_is_renamed_to() {
    let recorded = RecordingRig::new(party());
    recorded.rig.play(fighters(1, 1, PERFECT)).await;
    let name = recorded.files()[0].file_stem().unwrap().to_str().unwrap().to_owned();
    let recording = recorded.only_recording().await;

    let folder = tempfile::tempdir().unwrap();
    let names = [
        format!("1-{name}"),
        format!("{name}-2"),
        format!("{name}-2026-12-24"),
        format!("{name}7"),
        format!("1999{}", &name[4..]),
        format!("{name}-tick-999999"),
        name,
    ];
    let [kept @ .., untouched] = names.map(|name| folder.path().join(name + ".tide"));
    // Zeros after the last block make each larger than the cap.
    let padded = [recording, vec![0; 200_000]].concat();
    kept.iter().chain([&untouched]).for_each(|path| fs::write(path, &padded).unwrap());

    let recorded = RecordingRig::with(party(), folder, 200_000, Setup::default());
    recorded.rig.play(fighters(1, 1, PERFECT)).await;
    assert_eq!(recorded.files().len(), kept.len() + 1);
    assert!(kept.iter().all(|path| path.exists()));
    assert!(fs::read(&untouched).ok() != Some(padded));
}
