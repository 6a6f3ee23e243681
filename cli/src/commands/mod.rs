//! Arguments in, results and an exit status out. The work is done in the other modules.

mod convert;
mod demo;
mod diff;
mod dump;
mod embed;
mod export;
mod import;
mod info;
mod preview;
mod retime;
mod shared;
mod verify;

use crate::text;
use clap::Parser;
use shared::Outcome;
use std::io;
use std::process::ExitCode;

/// Plays, checks, converts and rewrites game skeletal animations
///
/// Exit status: 0 fine, 1 a file was refused or differs, 2 usage.
#[derive(Parser)]
#[command(name = "ossicle", version)]
enum Command {
    /// Encode a built-in character in every format, check it and draw it
    Demo(demo::Args),
    /// List clips with their bones, frames, rate, size and oddities
    Info(info::Args),
    /// Decode to values, encode those again, and compare the bytes
    Verify(verify::Args),
    /// Print poses, or the stored integers, as CSV
    Dump(dump::Args),
    /// Write the model and its clips as glTF, for Blender
    Export(export::Args),
    /// Put edited glTF clips back into the file that they came from
    Import(import::Args),
    /// Turn glTF or any format into any format
    Convert(convert::Args),
    /// Say which clips differ, and by how much
    Diff(diff::Args),
    /// Write the same motion at a multiple of the frame rate
    Retime(retime::Args),
    /// Draw the moving model as a GIF
    Preview(preview::Args),
    /// Write clips and their skeleton as Rust or C constants
    Embed(embed::Args),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Demo(args) => demo::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Dump(args) => dump::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Retime(args) => retime::run(&args),
        Command::Preview(args) => preview::run(&args),
        Command::Embed(args) => embed::run(&args),
    };
    match outcome {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::RefusedOrDiffers) => ExitCode::FAILURE,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            text::say(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// A reader such as `head` has all that it wants.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let kind = match cause.downcast_ref().map(csv::Error::kind) {
            Some(csv::ErrorKind::Io(error)) => Some(error.kind()),
            _ => cause.downcast_ref().map(io::Error::kind),
        };
        kind == Some(io::ErrorKind::BrokenPipe)
    })
}
