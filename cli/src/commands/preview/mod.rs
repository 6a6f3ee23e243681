//! `ossicle preview`

mod gallery;

use super::Status;
use crate::console::{mention, progress_bar};
use crate::flags::{Destination, Reading, commit};
use anyhow::Result;
use ossicle_tools::preview;
use ossicle_tools::staging::is_folder;
use ossicle_tools::walk::is_container;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file or ARCHIVE/MEMBER; or a folder or LGP archive, and OUT is then a folder with a page of every clip
    file: PathBuf,
    /// The clip to draw; may repeat [default: the first, or all if OUT is a folder]
    #[arg(long = "clip", value_name = "N")]
    clips: Vec<usize>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let output = &args.destination.output;
    if is_container(&args.file) || is_folder(output) {
        return gallery::run(args);
    }
    let (mut staging, mut notes) = (args.destination.staging(), Vec::new());
    let character = args.reading.open(&args.file, |source, document| {
        let mut takes = document.takes(&args.clips)?.selected(&args.clips)?;
        if args.clips.is_empty() {
            takes.list.truncate(1);
        }
        preview::check_length(&takes)?;
        let character = document.character(&takes, &mut notes)?;
        staging.protect(source.files_read());
        Ok(character)
    })?;
    mention(&args.file, notes);
    let bar = progress_bar(0);
    staging.add_with(output, |file| {
        preview::write_gif(character, file, |done, all| {
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        })
    })?;
    commit(staging)?;
    Ok(Status::Fine)
}
