//! `ossicle embed`

use super::Status;
use crate::console::{mention, print};
use crate::flags::{Destination, Reading, commit};
use anyhow::{Result, ensure};
use ossicle_tools::embed::Constants;
use ossicle_tools::text::count;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file, or a member as ARCHIVE/MEMBER
    file: PathBuf,
    /// The language; C names start with the output's name
    #[arg(long)]
    lang: Language,
    /// Only this clip; may repeat
    #[arg(long = "clip", value_name = "N")]
    clips: Vec<usize>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Rust,
    C,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let mut staging = args.destination.staging();
    let constants = args.reading.open(&args.file, |source, document| {
        let rates = document.format().fixed_rate().zip(args.reading.options().rate);
        ensure!(
            rates.is_none_or(|(usual, given)| usual == given),
            "embedded clips play at their format's own rate: in place of --rate, set the player's speed"
        );
        let takes = document.takes(&args.clips)?.selected(&args.clips)?;
        let constants = Constants::new(document, &takes)?;
        mention(&args.file, &takes.notes);
        staging.protect(source.files_read());
        Ok(constants)
    })?;
    let path = &args.destination.output;
    let source = match args.lang {
        Language::Rust => constants.to_rust(),
        Language::C => constants.to_c(&path.file_stem().unwrap_or_default().to_string_lossy()),
    };
    staging.add(path, source.as_bytes())?;
    commit(staging)?;

    let (clips, bones) = (
        count(constants.clips.len(), "clip"),
        count(constants.parents.len(), "bone"),
    );
    print(format_args!(
        "flash: {} bytes for {clips} and {bones}",
        constants.flash_bytes()
    ))?;
    let (pose, scratch) = (constants.pose_bytes(), constants.scratch_bytes());
    print(format_args!(
        "RAM: {pose} bytes for a pose, and {scratch} of optional scratch for full speed"
    ))?;
    Ok(Status::Fine)
}
