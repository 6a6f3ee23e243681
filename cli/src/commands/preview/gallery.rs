//! A GIF for each clip under a path, and the page that shows them.

use super::Args;
use crate::commands::Status;
use crate::console::{mention, print, progress_bar};
use crate::flags::commit;
use crate::walk;
use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use ossicle_tools::Document;
use ossicle_tools::document::Takes;
use ossicle_tools::preview::{self, Listed, Page};
use ossicle_tools::staging::Staging;
use ossicle_tools::text::{count, shown};
use ossicle_tools::walk::{Characters, Entry};
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A file, and for each of its characters the paths of its GIFs from the page.
type Job<'a> = (&'a Entry, Vec<Vec<PathBuf>>);

/// What the cores share. Each GIF goes to disk as soon as it is drawn.
struct Gallery<'a> {
    args: &'a Args,
    staging: Mutex<Staging>,
    /// The GIFs that could not be drawn.
    missing: Mutex<HashSet<PathBuf>>,
    progress: ProgressBar,
}

/// Lists every clip first, so that the names are settled and the progress bar counts clips.
pub(super) fn run(args: &Args) -> Result<Status> {
    let (entries, mut page) = (walk::list(&args.file).entries, Page::default());
    let mut jobs = Vec::new();
    let tally = walk::run(
        &entries,
        |entry| list(args, entry),
        |entry, characters| {
            let paths = Vec::from_iter(characters.into_iter().map(|listed| page.add(listed)));
            jobs.push((entry, paths));
            Ok(())
        },
    )?;
    let clips = jobs.iter().flat_map(|(_, paths)| paths).flatten().count();
    ensure!(
        clips > 0,
        "{}: nothing in it holds clips that can be drawn",
        shown(&args.file)
    );
    let gallery = Gallery {
        args,
        staging: Mutex::new(args.destination.staging()),
        missing: Mutex::default(),
        progress: progress_bar(clips),
    };
    lock(&gallery.staging).protect(entries.iter().map(|entry| &entry.path));
    jobs.retain(|(_, paths)| !paths.is_empty());
    // A core that waits takes up another file, so only a few are on offer at a time.
    for batch in jobs.chunks(2 * rayon::current_num_threads()) {
        batch
            .par_iter()
            .try_for_each(|job| gallery.draw_file(job))?;
    }
    gallery.progress.finish_and_clear();

    let mut staging = gallery
        .staging
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    let (missing, index) = (
        lock(&gallery.missing),
        args.destination.output.join("index.html"),
    );
    staging.add_with(&index, |file| page.write(&missing, file))?;
    commit(staging)?;
    print(format_args!(
        "{}: {}",
        shown(&index),
        count(clips - missing.len(), "clip")
    ))?;
    Ok(Status::fine_if(tally.refused == 0 && missing.is_empty()))
}

fn open(args: &Args, entry: &Entry) -> Result<Option<Characters>> {
    Ok(entry.characters(&args.reading.options(), &args.clips, |_| true)?)
}

fn list(args: &Args, entry: &Entry) -> Result<Option<Vec<Listed>>> {
    let Some(Characters {
        document, models, ..
    }) = open(args, entry)?
    else {
        return Ok(None);
    };
    (args.reading).warn(
        &entry.path,
        args.reading.options().idle_for(document.format()),
    );
    let path = match entry.relative.parent() {
        Some(_) => &entry.relative,
        None => Path::new(entry.path.file_name().unwrap_or_default()),
    };
    let listed = |takes| {
        preview::check_length(takes)?;
        Ok(Listed::new(&*document, takes, path)?)
    };
    models.iter().map(listed).collect::<Result<_>>().map(Some)
}

impl Gallery<'_> {
    /// Only a failure to write stops the others.
    fn draw_file(&self, (entry, paths): &Job<'_>) -> Result<()> {
        let Some(found) = open(self.args, entry)? else {
            anyhow::bail!("{}: it changed meanwhile", shown(&entry.path));
        };
        for (takes, paths) in found.models.iter().zip(paths) {
            self.draw_model(entry, &*found.document, takes, paths)?;
        }
        lock(&self.staging).protect(found.source.files_read());
        Ok(())
    }

    fn draw_model(
        &self,
        entry: &Entry,
        document: &dyn Document,
        takes: &Takes,
        paths: &[PathBuf],
    ) -> Result<()> {
        let mut notes = Vec::new();
        let model = match document.character(&takes.with([]), &mut notes) {
            Ok(model) => model,
            Err(error) => return self.refuse(entry, &error, paths),
        };
        self.progress
            .suspend(|| self.args.reading.warn(&entry.path, notes));
        (takes.list.par_iter().zip(paths)).try_for_each(|(take, path)| {
            let (mut character, mut gif) = (model.clone(), Vec::new());
            let drawn = document
                .motions(&takes.with([take.clone()]), &model.rig)
                .and_then(|motions| {
                    character.motions = motions;
                    preview::write_gif(character, &mut gif, |_, _| ())
                        .map_err(|error| error.within(&take.name))
                });
            if let Err(error) = drawn {
                return self.refuse(entry, &error, std::slice::from_ref(path));
            }
            self.progress.inc(1);
            Ok(lock(&self.staging).add(&self.args.destination.output.join(path), &gif)?)
        })
    }

    fn refuse(&self, entry: &Entry, error: &ossicle_tools::Error, paths: &[PathBuf]) -> Result<()> {
        self.progress.suspend(|| mention(&entry.path, [error]));
        self.progress.inc(paths.len() as u64);
        lock(&self.missing).extend(paths.iter().cloned());
        Ok(())
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
