//! `ossicle verify`

use super::Status;
use crate::console::print;
use crate::flags::Reading;
use crate::walk;
use anyhow::{Result, ensure};
use ossicle_tools::document::Verdict;
use ossicle_tools::text::shown;
use ossicle_tools::walk::Entry;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, folders or LGP archives
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let entries = walk::entries(&args.paths);
    let (mut clips, mut identical, mut files_differ) = (0, 0, false);
    let verify = |entry: &Entry| {
        let opened = walk::open(entry, &args.reading)?;
        Ok(opened.map(|(_, document)| document.verify()).transpose()?)
    };
    let tally = walk::run(&entries, verify, |entry, verdict: Verdict| {
        let name = shown(&entry.path);
        for clip in &verdict.differing_clips {
            print(format_args!("{name}: clip {clip} differs"))?;
        }
        if let Some(offset) = verdict.first_difference {
            files_differ = true;
            print(format_args!(
                "{name}: the rebuilt file differs from byte {offset}"
            ))?;
        }
        clips += verdict.clips;
        identical += verdict.clips - verdict.differing_clips.len();
        Ok(())
    })?;
    print(format_args!(
        "{} files, {clips} clips, {identical} identical",
        tally.done
    ))?;
    ensure!(
        tally.done + tally.refused > 0,
        "nothing was verified: no file there holds clips"
    );
    Ok(Status::fine_if(
        tally.refused == 0 && identical == clips && !files_differ,
    ))
}
