//! `ossicle demo`

use super::Status;
use crate::console::{print, print_as_is};
use crate::flags::commit;
use anyhow::{Context, Result, ensure};
use ossicle_encoders::{Axes, demo};
use ossicle_tools::convert::{ConvertOptions, create};
use ossicle_tools::document::OpenOptions;
use ossicle_tools::staging::Staging;
use ossicle_tools::text::shown;
use ossicle_tools::{Format, Source, formats, gltf, preview};
use std::path::{Path, PathBuf};

const NAME: &str = "robot";
const RATE: f64 = 30.0;
const PICTURE_RATE: f64 = 25.0;
/// The units to a metre for a format that has no unit of its own.
const CENTIMETRES: f64 = 100.0;

#[derive(clap::Args)]
pub(crate) struct Args {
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

pub(super) fn run(args: &Args) -> Result<Status> {
    print_as_is(
        "A robot walks, waves and jumps. Each format encodes it, reads it back and encodes it again.\n",
    )?;
    print("format   frames  clip bytes  worst error  same bytes again")?;
    let mut staging = Staging::new(&args.output, false);
    staging.add_with(&args.output.join(NAME).with_extension("gif"), |file| {
        preview::write_gif(demo::scene(&Axes::GLTF, PICTURE_RATE), file, |_, _| ())
    })?;
    let glb = gltf::write(&demo::scene(&Axes::GLTF, RATE))?;
    staging.add(&args.output.join(NAME).with_extension("glb"), &glb)?;
    let mut all_identical = true;
    for format in Format::GAMES {
        let trial = try_format(format, &args.output.join(format.to_string()), &mut staging);
        let Trial {
            clips,
            identical,
            frames,
            clip_bytes,
            error_millimetres,
        } = trial.with_context(|| format!("the {format} demo"))?;
        print(format_args!(
            "{format:8} {frames:6}  {clip_bytes:10}  {error_millimetres:8.3} mm  {identical} of {clips} clips"
        ))?;
        all_identical &= identical == clips;
    }
    commit(staging)?;
    print("")?;
    print(format_args!("The files are in {}.", shown(&args.output)))?;
    Ok(Status::fine_if(all_identical))
}

fn try_format(format: Format, folder: &Path, staging: &mut Staging) -> Result<Trial> {
    let mut options = ConvertOptions::default();
    options.scale = (format.axes() == Axes::GLTF).then_some(CENTIMETRES);
    let robot = demo::scene(&Axes::GLTF, format.fixed_rate().unwrap_or(RATE));
    let output = create(
        &robot,
        format,
        &folder.join(format.usual_name(NAME)),
        &options,
    )?;
    let worst = output.worst_error().map_or(0.0, |error| error.distance);
    let mut trial = Trial {
        error_millimetres: worst / options.scale.unwrap_or(format.axes().units_per_metre) * 1000.0,
        ..Trial::default()
    };
    for file in Source::together(&output.files) {
        staging.add(&file.path, &file.bytes)?;
        if formats::detect(&file) != Some(format) {
            continue;
        }
        let document = formats::open(&file, &OpenOptions::default())?;
        let verdict = document.verify()?;
        trial.clips += verdict.clips;
        if verdict.first_difference.is_none() {
            trial.identical += verdict.clips - verdict.differing_clips.len();
        }
        for clip in document.summary()?.clips {
            trial.frames += clip.frames;
            trial.clip_bytes += clip.bytes;
        }
    }
    ensure!(trial.clips > 0, "none of its files was recognised");
    Ok(trial)
}
