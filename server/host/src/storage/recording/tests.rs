//! What needs a disk that hangs.

use std::sync::Arc;

use tidehost_config::Config;

use super::Recorder;
use super::writer::Job;
use crate::session::Session;
use crate::storage::limits::MAX_RECORDING_QUEUE_BYTES;

#[test]
fn a_disk_that_hangs_stops_the_recording_and_not_the_session() {
    let config = Config::builtin();
    let (recorder, queue) = Recorder::stuck(true, config.game_toml());
    let mut session = Session::new(Arc::new(config.rules));
    session.record_to(&recorder, 0);
    session.step();
    assert!(matches!(queue.try_iter().last(), Some(Job::Block(..))));

    recorder.send(Job::Block(u64::MAX, Vec::with_capacity(MAX_RECORDING_QUEUE_BYTES)));
    (0..1100).for_each(|_| session.step());
    let jobs: Vec<_> = queue.try_iter().collect();
    assert!(matches!(jobs[..], [Job::Block(u64::MAX, _), Job::Close(_)]));
    assert_eq!(session.world().view().tick, 1100);
}
