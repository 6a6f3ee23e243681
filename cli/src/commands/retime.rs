//! `ossicle retime`

use super::Status;
use crate::console::{mention, print};
use crate::flags::{Destination, GameLimits, Reading, commit, positive};
use crate::walk;
use anyhow::{Context, Result, ensure};
use ossicle::Seam;
use ossicle_tools::document::Looping;
use ossicle_tools::retime::{retime, retime_to};
use ossicle_tools::text::{count, shown};
use ossicle_tools::walk::{Entry, is_container};
use ossicle_tools::{ClipReport, Document, Note, Output, Source};
use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file, a folder or an LGP archive; what holds no clips is copied as it is
    file: PathBuf,
    /// Frame i becomes frame i × K
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=1000), required_unless_present = "fps")]
    factor: Option<u32>,
    /// Frames a second, from whatever rate each clip has
    #[arg(long, value_name = "R", value_parser = positive, conflicts_with = "factor")]
    fps: Option<f64>,
    /// Whether clips loop, and so also gain frames from their last to their first
    #[arg(long = "loop", value_name = "WHEN", value_enum, default_value_t)]
    looping: Loop,
    /// Exactly these clips loop
    #[arg(
        long,
        value_name = "N,N…",
        value_delimiter = ',',
        conflicts_with = "looping"
    )]
    loop_clips: Vec<usize>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    limits: GameLimits,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Loop {
    /// The FF7 clips that the game loops, and no others
    #[default]
    Auto,
    /// Every clip loops
    Yes,
    /// No clip loops
    No,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    if is_container(&args.file) {
        return copy_container(args);
    }
    let (source, format, output) = (args.reading).open(&args.file, |source, document| {
        Ok((
            source.clone(),
            document.format(),
            args.retime(source, document)?,
        ))
    })?;
    mention(&args.file, &output.notes);
    (args.destination).write_version(args.destination.staging(), &source, format, &output)?;
    output.clips.iter().map(describe).try_for_each(print)?;
    Ok(Status::Fine)
}

impl Args {
    fn retime(&self, source: &Source, document: &dyn Document) -> Result<Output> {
        let looping = match self.looping {
            Loop::Auto if self.loop_clips.is_empty() => Looping::AsInGame,
            Loop::Yes => Looping::All,
            Loop::Auto | Loop::No => Looping::Only(self.loop_clips.clone()),
        };
        let options = &self.limits.options();
        Ok(match self.fps {
            Some(rate) => retime_to(source, &self.reading.options(), rate, &looping, options),
            None => retime(document, self.factor.unwrap_or(1), &looping, options),
        }?)
    }

    /// Where the copy of something under the input goes.
    fn target(&self, relative: &Path) -> PathBuf {
        (self
            .destination
            .output
            .components()
            .chain(relative.components()))
        .collect()
    }
}

fn describe(clip: &ClipReport) -> String {
    let seam = match clip.seam {
        Some(Seam::Open) => "as a loop, with frames from its last to its first",
        Some(Seam::Closed) => "as a loop, closed by its first frame",
        None => "with its duration kept",
    };
    let error = (clip.error.as_ref()).map_or(String::new(), |error| format!(", {error}"));
    format!(
        "{}: from {} to {}, {seam}{error}",
        clip.name,
        clip.frames.0,
        count(clip.frames.1, "frame")
    )
}

/// Writes a whole copy of the folder or archive. A file that is refused stays as it was.
fn copy_container(args: &Args) -> Result<Status> {
    let (mut staging, listing) = (args.destination.staging(), walk::list(&args.file));
    (listing.folders.iter()).try_for_each(|folder| staging.add_folder(&args.target(folder)))?;
    let (mut written, mut archives, mut lines) = (HashSet::new(), BTreeMap::new(), Vec::new());
    for archive in listing.entries.iter().filter_map(Entry::archive) {
        archives
            .entry(archive.to_owned())
            .or_insert_with(BTreeMap::new);
    }
    let retime = |entry: &Entry| {
        (walk::open(entry, &args.reading)?
            .map(|(source, document)| Ok((document.format(), args.retime(&source, &*document)?))))
        .transpose()
    };
    let (mut retimed, mut reminders) = (HashSet::new(), Vec::new());
    let tally = walk::run(&listing.entries, retime, |entry, (format, mut output)| {
        retimed.insert((entry.path.with_file_name(""), format));
        output.notes.retain(|note| match *note {
            Note::RetimePartners(partners) => {
                reminders.push((entry.path.clone(), partners));
                false
            }
            _ => true,
        });
        mention(&entry.path, &output.notes);
        lines.extend(
            (output.clips.iter()).map(|clip| format!("{}: {}", shown(&entry.path), describe(clip))),
        );
        let (_, bytes) = output.files.remove(0);
        if let Some(archive) = entry.archive() {
            let members = archives.entry(archive.into()).or_default();
            members.insert(entry.path.strip_prefix(archive)?.into(), bytes);
        } else {
            staging.add(&args.target(&entry.relative), &bytes)?;
            written.insert(entry.path.clone());
        }
        Ok(())
    })?;
    for (path, partners) in reminders {
        if !retimed.contains(&(path.with_file_name(""), partners)) {
            mention(&path, [Note::RetimePartners(partners)]);
        }
    }
    ensure!(
        tally.done > 0,
        "{}: nothing in it could be retimed",
        shown(&args.file)
    );

    staging.protect(
        listing
            .entries
            .iter()
            .map(|entry| entry.archive().unwrap_or(&entry.path)),
    );
    for (archive, members) in archives {
        staging.add_archive(
            &archive,
            &args.target(archive.strip_prefix(&args.file)?),
            members,
        )?;
    }
    for entry in listing
        .entries
        .iter()
        .filter(|entry| entry.path.is_file() && !written.contains(&entry.path))
    {
        let mut original = File::open(&entry.path).with_context(|| shown(&entry.path))?;
        staging.add_with(&args.target(&entry.relative), |file| {
            Ok(io::copy(&mut original, file).map(drop)?)
        })?;
    }
    for (link, folder) in &listing.aliases {
        let to_top: PathBuf = link.components().skip(1).map(|_| "..").collect();
        staging.add_link(
            &args.target(link),
            &Path::new(".").join(to_top).join(folder),
        )?;
    }
    for link in &listing.dead_links {
        staging.add_link(&args.target(link), &fs::read_link(args.file.join(link))?)?;
    }
    commit(staging)?;
    lines.iter().try_for_each(print)?;
    Ok(Status::fine_if(tally.refused == 0))
}
