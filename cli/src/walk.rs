//! Working through folders and archives on all cores, past bad files.

use crate::console::{mention, progress_bar, say};
use crate::flags::Reading;
use anyhow::Result;
use ossicle_tools::text::{count, shown};
use ossicle_tools::walk::{self, Entry, Listing};
use ossicle_tools::{Document, Note, Source};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// Results wait for their batch, so this bounds the memory that they hold.
const BATCH_PER_CORE: usize = 16;

/// What became of the entries of a walk.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) done: usize,
    pub(crate) skipped: usize,
    pub(crate) refused: usize,
}

/// Everything under `root`. A link that leads nowhere hides no file, so it is only mentioned.
pub(crate) fn list(root: &Path) -> Listing {
    let listing = walk::list(root);
    (listing.dead_links.iter()).for_each(|link| mention(&root.join(link), [Note::DeadLink]));
    listing
}

/// The files under each of `roots` in turn.
pub(crate) fn entries(roots: &[PathBuf]) -> Vec<Entry> {
    roots.iter().flat_map(|root| list(root).entries).collect()
}

/// Opens `entry`, unless the user did not name it and it is of another kind.
pub(crate) fn open(
    entry: &Entry,
    reading: &Reading,
) -> Result<Option<(Source, Box<dyn Document>)>> {
    let opened = entry.open(&reading.options())?;
    if let Some((_, document)) = &opened {
        reading.warn(&entry.path, reading.options().idle_for(document.format()));
    }
    Ok(opened)
}

/// Runs `work` on every entry in parallel, and `report` on the results in order.
///
/// `work` skips an entry with `None`. Its errors get a line each and do not stop the walk; an
/// error from `report` does.
pub(crate) fn run<'a, T: Send>(
    entries: &'a [Entry],
    work: impl Fn(&Entry) -> Result<Option<T>> + Sync,
    mut report: impl FnMut(&'a Entry, T) -> Result<()>,
) -> Result<Tally> {
    let progress = progress_bar(entries.len());
    let mut tally = Tally::default();
    for batch in entries.chunks(BATCH_PER_CORE * rayon::current_num_threads()) {
        let results: Vec<_> = batch
            .par_iter()
            .map(&work)
            .inspect(|_| progress.inc(1))
            .collect();
        progress.suspend(|| {
            batch.iter().zip(results).try_for_each(|(entry, result)| {
                match result {
                    Ok(Some(value)) => {
                        tally.done += 1;
                        report(entry, value)?;
                    }
                    Ok(None) => tally.skipped += 1,
                    Err(error) => {
                        tally.refused += 1;
                        say(format_args!("{}: {error:#}", shown(&entry.path)));
                    }
                }
                anyhow::Ok(())
            })
        })?;
    }
    drop(progress);
    tally.mention();
    Ok(tally)
}

impl Tally {
    fn mention(&self) {
        if self.skipped > 0 {
            say(format_args!(
                "skipped {} of other kinds",
                count(self.skipped, "file")
            ));
        }
        if self.refused > 0 && self.done + self.skipped + self.refused > 1 {
            say(format_args!("refused {}", count(self.refused, "file")));
        }
    }
}
