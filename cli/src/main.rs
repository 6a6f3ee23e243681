//! The `ossicle` binary: arguments in, text and an exit status out. `ossicle-tools` does the work.

mod commands;
mod console;
mod flags;
mod walk;

use clap::Parser;
use commands::Status;
use std::process::{self, ExitCode};

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

fn main() -> ExitCode {
    // The shells of Windows leave `*.ala` for the program to expand.
    let command = commands::Command::parse_from(wild::args_os());
    let outcome =
        ctrlc::set_handler(|| ossicle_tools::staging::abandon_and(|| process::exit(INTERRUPTED)))
            .map_err(Into::into)
            .and_then(|()| command.run());
    match outcome {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::RefusedOrDiffers) => ExitCode::FAILURE,
        Err(error) => {
            console::say(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}
