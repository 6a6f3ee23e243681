//! Working through folders and archives on all cores, past bad files.

mod list;

pub(crate) use list::{Entry, is_container, list, list_all};

use crate::text;
use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;

/// Results wait for their batch, so this bounds the memory that they hold.
const BATCH_PER_CORE: usize = 16;

/// What became of the entries of a walk.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) done: usize,
    pub(crate) skipped: usize,
    pub(crate) refused: usize,
}

/// Runs `work` on every entry in parallel, and `report` on the results in order.
///
/// `work` skips an entry with `None`. Its errors get a line each and do not stop the walk; an
/// error from `report` does.
pub(crate) fn run<T: Send>(
    entries: &[Entry],
    work: impl Fn(&Entry) -> Result<Option<T>> + Sync,
    mut report: impl FnMut(&Entry, T) -> Result<()>,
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
                        text::say(format_args!("{}: {error:#}", entry.path.display()));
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

/// A bar on standard error, shown only on a terminal and gone when dropped.
pub(crate) fn progress_bar(steps: usize) -> ProgressBar {
    ProgressBar::new(steps as u64).with_finish(ProgressFinish::AndClear)
}

impl Tally {
    fn mention(&self) {
        if self.skipped > 0 {
            text::say(format_args!(
                "skipped {} of other kinds",
                text::count(self.skipped, "file")
            ));
        }
        if self.refused > 0 && self.done + self.skipped + self.refused > 1 {
            text::say(format_args!(
                "refused {}",
                text::count(self.refused, "file")
            ));
        }
    }
}
