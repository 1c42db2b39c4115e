//! `tidehost bench-host`, the process that `tidehost bench` starts and measures.

use std::time::Duration;

use clap::Args;
use tidehost_protocol::TICK_MS;
use tidehost_tools::bench::{HostMessage, Meter, Plan, Trace, attach_probes};
use tokio::sync::mpsc::unbounded_channel;
use tokio::time::{sleep, timeout};

use super::bench::MeasureOptions;
use super::hosting::HostOptions;
use super::{Failure, Output, runtime};

/// `bench` ends this process. Should `bench` be killed, it lasts only this much longer than planned.
const GRACE: Duration = Duration::from_secs(60);

/// What `serve` does, with a probe in each session
#[derive(Args)]
pub(super) struct BenchHost {
    #[command(flatten)]
    options: HostOptions,
    #[command(flatten)]
    measure: MeasureOptions,
}

impl BenchHost {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let MeasureOptions { warm_up, duration, no_proof, trace } = self.measure;
        let [warm_up_ticks, measured_ticks] =
            [warm_up, duration].map(|time| time.as_millis() as u64 / TICK_MS);
        let plan =
            Plan { warm_up_ticks, measured_ticks, proves: !no_proof, traces: trace.is_some() };

        runtime()?.block_on(async {
            let (sender, messages) = unbounded_channel();
            let probe = |sessions| attach_probes(sessions, plan, sender);
            let started = self.options.start_with(None, output, probe)?;
            let (metrics, sessions) =
                (started.host().metrics().clone(), started.host().invites().len());
            let trace = trace.map(|path| Trace::create(&path, sessions)).transpose()?;
            started.announce([]);

            let meter = Meter { metrics: &metrics, plan, sessions, messages, trace };
            let send = |line| output.tagged(&line);
            let measure = async {
                let fail = |message| send(HostMessage::Error { message });
                match timeout(2 * (warm_up + duration) + GRACE, meter.run(send)).await {
                    Ok(Ok(())) => {}
                    Ok(Err(error)) => fail(format!("cannot write the trace: {error}")),
                    Err(_) => fail("the bots did not join, or the host fell far behind".into()),
                }
                sleep(GRACE).await;
            };
            started.run_until(measure).await
        })
    }
}
