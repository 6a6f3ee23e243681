//! The `ossicle` binary.

fn main() -> std::process::ExitCode {
    ossicle_cli::commands::main()
}
