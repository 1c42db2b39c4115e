//! The `tidehost` command.

#[cfg(panic = "abort")]
compile_error!("a panic has to unwind, so that it ends one session and not the host");

mod commands;

#[global_allocator]
static ALLOCATOR: tidehost_tools::replay::LimitedAllocator =
    tidehost_tools::replay::LimitedAllocator;

fn main() -> std::process::ExitCode {
    commands::main()
}
