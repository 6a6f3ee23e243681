//! `ossicle dump`

use super::Status;
use crate::console::mention;
use crate::flags::{Reading, positive};
use anyhow::Result;
use ossicle_tools::dump::{Rows, dump};
use ossicle_tools::error::Cause;
use std::io;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file, or a member as ARCHIVE/MEMBER
    file: PathBuf,
    /// Only this clip; may repeat
    #[arg(long = "clip", value_name = "N")]
    clips: Vec<usize>,
    /// Sample R times a second instead of on each frame
    #[arg(long, value_name = "R", value_parser = positive, conflicts_with = "raw")]
    fps: Option<f64>,
    /// Print the stored integers
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let rows = if args.raw {
        Rows::Raw
    } else {
        Rows::Poses(args.fps)
    };
    args.reading.open(&args.file, |_, document| {
        match dump(document, &args.clips, rows, &mut io::stdout().lock()) {
            // A reader such as `head` has all that it wants.
            Err(error) if matches!(error.cause(), Cause::Io(error) if error.kind() == io::ErrorKind::BrokenPipe) => {}
            notes => mention(&args.file, notes?),
        }
        Ok(Status::Fine)
    })
}
