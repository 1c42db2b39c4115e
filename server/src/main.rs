//! The `tidehost` command.

fn main() -> std::process::ExitCode {
    tidehost::commands::main()
}
