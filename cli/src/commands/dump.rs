//! `ossicle dump`

use super::Outcome;
use super::shared::{mention, with_document};
use crate::document::{ClipInfo, Document, OpenOptions, positive, select_clips};
use crate::limits;
use crate::table::{Moments, POSE_COLUMNS, write_poses};
use anyhow::{Context, Result};
use ossicle::Saturation;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file, or a member as ARCHIVE/MEMBER
    file: PathBuf,
    /// Only this clip; may repeat
    #[arg(long = "clip", value_name = "N")]
    clips: Vec<usize>,
    /// Sample R times a second instead of on each frame
    #[arg(long, value_name = "R", value_parser = positive, conflicts_with = "raw")]
    fps: Option<f64>,
    /// Print the stored integers
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    open: OpenOptions,
}

pub(super) fn run(args: &Args) -> Result<Outcome> {
    with_document(&args.file, &args.open, |_, document| dump(args, document))?;
    Ok(Outcome::Fine)
}

fn dump(args: &Args, document: &dyn Document) -> Result<()> {
    let clips = select_clips(document, &args.clips)?;
    // Refuse before the first row, so that a script never takes part of a table for the whole.
    limits::check_motions(clips.iter().map(|clip| (clip.bones, clip.frames.into())))?;
    let moments = |clip: &ClipInfo| Moments::new(clip.frames, clip.rate, args.fps).count;
    limits::check_motions(clips.iter().map(|clip| (clip.bones, moments(clip))))?;
    mention(&args.file, document.guess());
    let mut out = io::stdout().lock();
    let mut table = csv::Writer::from_writer(&mut out as &mut dyn Write);
    table.write_record(if args.raw {
        document.raw_columns()
    } else {
        &POSE_COLUMNS
    })?;
    for clip in clips.iter().map(|info| info.clip) {
        let written = if args.raw {
            document.write_raw(clip, &mut table)
        } else {
            document.play(clip, &mut |cursor| {
                if write_poses(clip, cursor, args.fps, &mut table)? == Saturation::Saturated {
                    mention(
                        &args.file,
                        [format!("clip {clip}: values past ±2^39 are held there")],
                    );
                }
                Ok(())
            })
        };
        written.with_context(|| format!("clip {clip}"))?;
    }
    Ok(table.flush()?)
}
