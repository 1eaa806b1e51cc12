//! The `prowess` command.

fn main() -> std::process::ExitCode {
    prowess_cli::Cli::new().main()
}
