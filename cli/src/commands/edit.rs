//! `ossicle edit`

use super::Status;
use super::import::describe;
use crate::console::{mention, print};
use crate::flags::{Destination, Fitting, Reading, positive};
use anyhow::{Context, Result, ensure};
use ossicle_tools::document::Take;
use ossicle_tools::edit::File;
use ossicle_tools::text::shown;
use ossicle_tools::{ClipReport, Document, Source};
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game file, or a member as ARCHIVE/MEMBER; for an .alo, OUT is a folder or an .ala
    file: PathBuf,
    /// The clip to change, by number or name, where the file has several; may repeat
    #[arg(long = "clip", value_name = "N")]
    clips: Vec<String>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    fitting: Fitting,
    #[command(flatten)]
    reading: Reading,
}

/// In the order in which they are made.
#[derive(clap::Args)]
#[group(required = true)]
struct Changes {
    /// The first and last frame to keep, counted from the clip's start
    #[arg(long, value_name = "A..B", value_parser = frames)]
    trim: Option<RangeInclusive<usize>>,
    /// Play it S times as fast, at the same frame rate
    #[arg(long, value_name = "S", value_parser = positive)]
    speed: Option<f64>,
    /// Play it backwards
    #[arg(long)]
    reverse: bool,
    /// Swap its left and right
    #[arg(long)]
    mirror: bool,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let open_and_edit = || {
        let source = Source::read(&args.file)?;
        let mut file = File::new(&source, &args.reading.options())?;
        mention(
            &args.file,
            args.reading.options().idle_for(file.document().format()),
        );
        let reports = edit(args, &mut file)?;
        anyhow::Ok((source, file, reports))
    };
    let (source, file, reports) = open_and_edit().with_context(|| shown(&args.file))?;
    mention(&args.file, file.notes());
    let (staging, format) = (args.destination.staging(), file.document().format());
    (args.destination).write_version(staging, &source, format, &file.output()?)?;
    reports.iter().map(describe).try_for_each(print)?;
    Ok(Status::Fine)
}

fn edit(args: &Args, file: &mut File) -> Result<Vec<ClipReport>> {
    let (changes, takes) = (&args.changes, chosen(&args.clips, file.document())?);
    let count = takes.len();
    ensure!(count > 0, "it has no clip to edit");
    ensure!(
        count == 1 || !args.clips.is_empty(),
        "it has {count} clips or actions: choose with --clip or --action"
    );
    ensure!(
        changes.trim.is_none() || count <= args.clips.len().max(1),
        "that clip is a model with several actions: choose the one to trim with --action"
    );
    let mut reports = Vec::new();
    for take in takes {
        let name = take.name.as_str();
        let mut motion = file.motion(name)?;
        if let Some(frames) = &changes.trim {
            motion = motion.trimmed(frames.clone()).context(take.name.clone())?;
        }
        if let Some(speed) = changes.speed {
            motion = motion.sped_up(speed).context(take.name.clone())?;
        }
        if changes.reverse {
            motion = motion.reversed();
        }
        if changes.mirror {
            motion = motion.mirrored(&file.symmetry(name)?)?;
        }
        reports.push(file.replace(name, &motion, args.fitting.options())?);
    }
    Ok(reports)
}

/// The takes that `clips` number or name, each once; or for none, all.
fn chosen(clips: &[String], document: &dyn Document) -> Result<Vec<Take>> {
    let takes = |numbers: &[usize]| {
        let models = document.selection(numbers)?;
        anyhow::Ok(Vec::from_iter(models.into_iter().flat_map(|it| it.list)))
    };
    if clips.is_empty() {
        return takes(&[]);
    }
    let mut chosen = Vec::new();
    for clip in clips {
        chosen.extend(match clip.parse() {
            Ok(number) => takes(&[number])?,
            Err(_) => document.takes_called(clip)?,
        });
    }
    let mut seen = HashSet::new();
    chosen.retain(|take| seen.insert(take.name.clone()));
    Ok(chosen)
}

fn frames(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let parse = || {
        let (first, last) = text.split_once("..=").or(text.split_once(".."))?;
        Some(first.parse().ok()?..=last.parse().ok()?)
    };
    parse().ok_or("expected two frame numbers, as in 5..15")
}
