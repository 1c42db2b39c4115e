//! The `tidehost` command.

#[cfg(panic = "abort")]
compile_error!("a panic has to unwind, so that it ends one session and not the host");

fn main() -> std::process::ExitCode {
    tidehost::commands::main()
}
