//! The `tidehost` command.

#[cfg(panic = "abort")]
compile_error!("a panic has to unwind, so that it ends one session and not the host");

mod commands;

#[global_allocator]
static HEAP: tidehost_tools::replay::RationedHeap = tidehost_tools::replay::RationedHeap;

fn main() -> std::process::ExitCode {
    commands::main()
}
