//! `ossicle verify`

use super::Outcome;
use crate::document::{OpenOptions, Verdict};
use crate::text::printable;
use crate::walk::{self, Entry};
use anyhow::Result;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, folders or LGP archives
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    open: OpenOptions,
}

pub(super) fn run(args: &Args) -> Result<Outcome> {
    let entries = walk::list_all(&args.paths);
    let mut out = io::stdout().lock();
    let (mut clips, mut identical, mut files_differ) = (0, 0, false);
    let verify = |entry: &Entry| {
        entry
            .open(&args.open)?
            .map(|(_, document)| document.verify())
            .transpose()
    };
    let tally = walk::run(&entries, verify, |entry, verdict: Verdict| {
        let name = printable(entry.path.display());
        for clip in &verdict.differing_clips {
            writeln!(out, "{name}: clip {clip} differs")?;
        }
        if let Some(offset) = verdict.first_difference {
            files_differ = true;
            writeln!(out, "{name}: the rebuilt file differs from byte {offset}")?;
        }
        clips += verdict.clips;
        identical += verdict.clips - verdict.differing_clips.len();
        Ok(())
    })?;
    writeln!(
        out,
        "{} files, {clips} clips, {identical} identical",
        tally.done
    )?;
    Ok(Outcome::fine_if(
        tally.refused == 0 && identical == clips && !files_differ,
    ))
}
