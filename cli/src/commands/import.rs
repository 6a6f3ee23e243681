//! `ossicle import`

use super::Status;
use crate::console::{mention, print};
use crate::flags::{Destination, Fitting, Reading, positive};
use anyhow::{Context, Result};
use ossicle_tools::gltf::Asset;
use ossicle_tools::import::{ImportOptions, import};
use ossicle_tools::text::{count, shown};
use ossicle_tools::{ClipReport, Outcome, Source, formats};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The edited .glb or .gltf file
    edited: PathBuf,
    /// The file that it was exported from; for an .alo, OUT is a folder
    #[arg(long, value_name = "ORIGINAL")]
    into: PathBuf,
    #[command(flatten)]
    destination: Destination,
    /// The edited file's bone or clip A is the original's B, which may be a clip number; may repeat
    #[arg(long, value_name = "A=B", value_parser = pair)]
    map: Vec<(String, String)>,
    /// Only this clip of the original; may repeat
    #[arg(long = "clip", value_name = "N")]
    clips: Vec<usize>,
    /// The scale that it was exported at [default: measured from the bones]
    #[arg(long, value_name = "S", value_parser = positive)]
    scale: Option<f64>,
    #[command(flatten)]
    fitting: Fitting,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let (edited_name, original_name) = (shown(&args.edited), shown(&args.into));
    let edited = Source::read(&args.edited).context(edited_name.clone())?;
    let mut asset = Asset::open(&edited).context(edited_name.clone())?;
    let original = Source::read(&args.into).context(original_name.clone())?;

    let mut options = ImportOptions::default();
    (options.map, options.clips, options.scale) =
        (args.map.clone(), args.clips.clone(), args.scale);
    (options.write, options.open) = (args.fitting.options(), args.reading.options());
    if options.open.joined.take().is_some() {
        asset.join(&[]).context(edited_name.clone())?;
    }
    let format = (options.open.format.or_else(|| formats::detect(&original)))
        .ok_or(ossicle::Error::UnknownFormat);
    let format = *options
        .open
        .format
        .insert(format.context(original_name.clone())?);
    mention(&args.into, options.open.idle_for(format));
    let output = import(&asset, &original, &options)
        .with_context(|| format!("{edited_name} into {original_name}"))?;
    mention(&args.edited, &output.notes);

    let mut staging = args.destination.staging();
    staging.protect(edited.files_read());
    (args.destination).write_version(staging, &original, format, &output)?;

    output.clips.iter().map(describe).try_for_each(print)?;
    if asset.has_meshes() {
        print("meshes are not imported: the original's stay as they were")?;
    }
    let changed = output
        .clips
        .iter()
        .filter(|clip| clip.outcome == Outcome::Changed);
    print(format_args!(
        "{}, {} changed",
        count(output.clips.len(), "clip"),
        changed.count()
    ))?;
    Ok(Status::Fine)
}

pub(super) fn describe(clip: &ClipReport) -> String {
    let outcome = match clip.outcome {
        Outcome::Unchanged => "unchanged",
        Outcome::NotStored => "unchanged, as the format cannot store the edit",
        _ => "changed",
    };
    let length = match clip.frames {
        (old, new) if old == new => String::new(),
        (old, new) => format!(" from {old} to {}", count(new, "frame")),
    };
    let error = (clip.error.as_ref()).map_or(String::new(), |error| format!(", {error}"));
    format!("{}: {outcome}{length}{error}", clip.name)
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (edited, original) = text.rsplit_once('=').ok_or("expected A=B")?;
    Ok((edited.into(), original.into()))
}
