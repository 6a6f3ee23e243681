//! `ossicle demo`

use super::Outcome;
use super::shared::with_document;
use crate::document::{FitOptions, OpenOptions};
use crate::format::Format;
use crate::output::Outputs;
use crate::text::printable;
use crate::{formats, preview};
use anyhow::{Context, Result};
use clap::ValueEnum;
use ossicle_encoders::{Axes, demo};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const NAME: &str = "robot";
const RATE: f64 = 30.0;
const PICTURE_RATE: f64 = 25.0;
const FF7_RATE: f64 = 15.0;
const CENTIMETRES: Axes = Axes::GLTF.with_units_per_metre(100.0);

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder to leave the files in
    #[arg(short, long, value_name = "DIR", default_value = "ossicle-demo")]
    output: PathBuf,
}

/// What became of the robot in one format.
#[derive(Default)]
struct Trial {
    clips: usize,
    identical: usize,
    frames: u32,
    clip_bytes: usize,
    error_millimetres: f64,
}

pub(super) fn run(args: &Args) -> Result<Outcome> {
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "A robot walks, waves and jumps. Each format encodes it, reads it back and encodes it again.\n"
    )?;
    writeln!(
        out,
        "format   frames  clip bytes  worst error  same bytes again"
    )?;
    let mut outputs = Outputs::new(false);
    let scene = demo::scene(&Axes::GLTF, PICTURE_RATE);
    outputs.add_with(&args.output.join(NAME).with_extension("gif"), |file| {
        preview::write_gif(&scene, file)
    })?;
    outputs.commit()?;
    let mut all_identical = true;
    for &format in Format::value_variants() {
        let folder = args.output.join(format.to_string());
        let Trial {
            clips,
            identical,
            frames,
            clip_bytes,
            error_millimetres,
        } = try_format(format, &folder).with_context(|| format!("the {format} demo"))?;
        writeln!(
            out,
            "{format:8} {frames:6}  {clip_bytes:10}  {error_millimetres:8.3} mm  {identical} of {clips} clips"
        )?;
        all_identical &= identical == clips;
    }
    writeln!(
        out,
        "\nThe files are in {}.",
        printable(args.output.display())
    )?;
    Ok(Outcome::fine_if(all_identical))
}

fn try_format(format: Format, folder: &Path) -> Result<Trial> {
    let (axes, rate) = match format {
        Format::Ff7 | Format::Ff7Psx => (format.axes(), FF7_RATE),
        Format::Acl | Format::CivV0 | Format::CivV1 => (CENTIMETRES, RATE),
        _ => (format.axes(), RATE),
    };
    let path = folder.join(formats::usual_name(format, NAME));
    let created = formats::create(
        &demo::scene(&axes, rate),
        format,
        &path,
        &FitOptions::default(),
    )?;
    let mut outputs = Outputs::new(false);
    created
        .files
        .iter()
        .try_for_each(|(path, bytes)| outputs.add(path, bytes))?;
    outputs.commit()?;

    let worst = created
        .deviations
        .iter()
        .map(|deviation| deviation.distance)
        .fold(0.0, f64::max);
    let mut trial = Trial {
        error_millimetres: worst / axes.units_per_metre * 1000.0,
        ..Trial::default()
    };
    for (path, bytes) in &created.files {
        if formats::detect(&crate::source::Source::from_bytes(path, bytes.as_slice()))
            != Some(format)
        {
            continue;
        }
        with_document(path, &OpenOptions::default(), |_, document| {
            let verdict = document.verify()?;
            trial.clips += verdict.clips;
            if verdict.first_difference.is_none() {
                trial.identical += verdict.clips - verdict.differing_clips.len();
            }
            for clip in document.clips()? {
                trial.frames += clip.frames;
                trial.clip_bytes += clip.bytes;
            }
            Ok(())
        })?;
    }
    anyhow::ensure!(trial.clips > 0, "none of its files was recognised");
    Ok(trial)
}
