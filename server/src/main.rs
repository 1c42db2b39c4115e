//! The `tidehost` command.

#[cfg(panic = "abort")]
compile_error!("a panic has to unwind, so that it ends one session and not the host");

#[global_allocator]
static HEAP: tidehost::replay::RationedHeap = tidehost::replay::RationedHeap;

fn main() -> std::process::ExitCode {
    tidehost::commands::main()
}
