//! `ossicle retime`

use super::Outcome;
use super::shared::{Destination, mention, with_document};
use crate::document::{Looping, OpenOptions, Rewritten};
use crate::lgp::Archive;
use crate::output::Outputs;
use crate::walk::{self, Entry};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file, a folder or an LGP archive; what holds no clips is copied as it is
    file: PathBuf,
    /// Frame i becomes frame i × K
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=1000))]
    factor: u32,
    /// Whether clips also gain frames from their last to their first
    #[arg(long = "loop", value_name = "WHEN", value_enum, default_value_t)]
    looping: Looping,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    open: OpenOptions,
}

pub(super) fn run(args: &Args) -> Result<Outcome> {
    let mut outputs = args.destination.outputs(&args.open);
    let mut outcome = Outcome::Fine;
    if walk::is_container(&args.file) {
        outcome = retime_container(args, &mut outputs)?;
    } else {
        let (source, retimed) = with_document(&args.file, &args.open, |source, document| {
            Ok((source.clone(), document.retime(args.factor, args.looping)?))
        })?;
        mention(&args.file, retimed.notes);
        outputs.protect_source(&source);
        outputs.add_version_of(&source, &args.destination.output, retimed.bytes)?;
    }
    outputs.commit()?;
    Ok(outcome)
}

/// Writes a copy of the folder or archive. A file that is refused stays as it was.
fn retime_container(args: &Args, outputs: &mut Outputs) -> Result<Outcome> {
    let entries = walk::list(&args.file);
    let mut retimed = BTreeMap::new();
    let retime = |entry: &Entry| {
        let opened = entry.open(&args.open)?;
        opened
            .map(|(_, document)| document.retime(args.factor, args.looping))
            .transpose()
    };
    let tally = walk::run(&entries, retime, |entry, Rewritten { bytes, notes }| {
        mention(&entry.path, notes);
        if entry.archive().is_none() {
            outputs.add(&target(args, &entry.path)?, &bytes)?;
            retimed.insert(entry.path.clone(), Vec::new());
        } else {
            retimed.insert(entry.path.clone(), bytes);
        }
        Ok(())
    })?;
    ensure!(
        tally.done > 0,
        "{}: nothing in it could be retimed",
        args.file.display()
    );

    for group in entries.chunk_by(|a, b| on_disk(a) == on_disk(b)) {
        let (path, archive) = (on_disk(&group[0]), group[0].archive());
        let replaced: BTreeMap<_, _> = group
            .iter()
            .filter_map(|entry| retimed.remove_entry(&entry.path))
            .collect();
        outputs.protect([path]);
        if let Some(archive) = archive {
            outputs.add_with(&target(args, path)?, |file| {
                archive.write_replacing(&replaced, file)
            })?;
        } else if replaced.is_empty() && path.is_file() {
            let mut original = File::open(path).with_context(|| path.display().to_string())?;
            outputs.add_with(&target(args, path)?, |file| {
                Ok(io::copy(&mut original, file).map(drop)?)
            })?;
        }
    }
    Ok(Outcome::fine_if(tally.refused == 0))
}

fn on_disk(entry: &Entry) -> &Path {
    entry.archive().map_or(&entry.path, Archive::path)
}

/// Where the copy of a file on disk goes.
fn target(args: &Args, path: &Path) -> Result<PathBuf> {
    Ok(args
        .destination
        .output
        .components()
        .chain(path.strip_prefix(&args.file)?.components())
        .collect())
}
