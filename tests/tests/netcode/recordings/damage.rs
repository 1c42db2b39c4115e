//! Files that are cut, damaged or hostile.

use tidehost_host::storage::limits::MAX_RECORDING_BLOCK_BYTES;
use tidehost_tests::PERFECT;
use tidehost_tools::replay::Outcome;

use super::*;

async fn sample() -> Vec<u8> {
    let recorded = RecordingRig::new(party());
    recorded.rig.play(fighters(1, 6, PERFECT)).await;
    recorded.only_recording().await
}

fn read(recording: &[u8]) -> Result<(), ReadError> {
    replay::export(Reader::new(recording)?, false, std::io::sink())
}

#[tokio::test(start_paused = true)]
async fn a_cut_file_reads_to_its_last_whole_block() {
    let recording = sample().await;
    let ends: Vec<_> = unpack(&recording).into_iter().map(|(_, end)| end).collect();
    for cut in [0, 5, FRONT_BYTES, ends[0] - 1, ends[0], ends[1] - 1] {
        assert!(matches!(verify(&recording[..cut]), Err(ReadError::Empty)), "{cut}");
    }
    let mut ticks = 0;
    for pair in ends[1..].windows(2) {
        let at_end = verify(&recording[..pair[0]]).unwrap();
        assert!(at_end.outcome == Outcome::Same && !at_end.whole && at_end.ticks > ticks);
        ticks = at_end.ticks;
        let zeros = [&recording[..pair[0]], &[0; 100]].concat();
        for cut in [&recording[..pair[0] + 2], &recording[..pair[1] - 1], &zeros] {
            assert_eq!(verify(cut).unwrap().ticks, ticks);
        }
    }
    assert!(ticks >= 400 && verify(&recording).unwrap().ticks > ticks);
}

#[tokio::test(start_paused = true)]
async fn damage_is_named_and_nothing_panics() {
    let recording = sample().await;
    let blocks = unpack(&recording);
    let mut flipped = recording.clone();
    flipped[blocks[1].1 + 300] ^= 1;
    let at = blocks[1].1 as u64;
    assert!(matches!(verify(&flipped), Err(ReadError::Damaged { at: found, .. }) if found == at));

    let newer = [&recording[..FRONT_BYTES - 2], &[9, 0]].concat();
    assert!(matches!(read(&newer), Err(ReadError::Format(9))));
    assert!(matches!(read(b"PK\x03\x04"), Err(ReadError::NotARecording)));
    let other_wire = with_header(&recording, "protocol", 0.into());
    assert_eq!(export(&other_wire).unwrap()[1..], export(&recording).unwrap()[1..]);

    let other_start = verify(&with_header(&recording, "first_tick", u64::MAX.into()));
    assert!(other_start.unwrap_err().to_string().contains("not of its first tick"));

    // Behind the checksum, as a forger would do it.
    let forged = (0..60).map(|n| edited(&recording, 2, |block| block[n * 53] ^= 0x80 >> (n % 8)));
    assert!(forged.filter(|recording| read(recording).is_err()).count() > 5);
}

#[tokio::test(start_paused = true)]
async fn a_bomb_is_refused() {
    let recording = sample().await;
    let header = &recording[..unpack(&recording)[0].1];
    let refusal = |blocks: &[u8]| read(&[header, blocks].concat()).unwrap_err().to_string();

    assert!(refusal(&u32::MAX.to_le_bytes()).contains("its length is over the limit"));
    let too_large = pack(&vec![0; MAX_RECORDING_BLOCK_BYTES + 1]);
    assert!(refusal(&too_large).contains("unpacks to more"));
    // Each holds one snapshot of 16 MiB, and is within the limit by itself.
    let large = pack(&[&[0, 252, 0, 0, 0, 1], &vec![0; 1 << 24][..]].concat());
    assert!(read(&[header, &large].concat()).is_ok());
    assert!(refusal(&large.repeat(1000)).contains("unpacks to more"));
}
