//! `ossicle export`

use super::Status;
use crate::console::{mention, print};
use crate::flags::{Destination, Reading, commit, positive};
use anyhow::{Result, ensure};
use ossicle_tools::Format;
use ossicle_tools::export::{export, split_paths, usual_scale};
use ossicle_tools::text::{count, shown};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file, or a member of an archive as ARCHIVE/MEMBER
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
    /// Only this clip; may repeat
    #[arg(long = "clip", value_name = "N")]
    clips: Vec<usize>,
    /// Metres to one of the file's units [default: FF7 1/512, Shining Force III 1/16, ALA 1/8, ACL 1]
    #[arg(long, value_name = "S", value_parser = positive)]
    scale: Option<f64>,
    /// One file for each clip: OUT_CLIP.glb, or OUT/CLIP.glb if OUT has no extension
    #[arg(long)]
    split: bool,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let output = &args.destination.output;
    if (output.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("gltf")) {
        mention(
            output,
            ["this is binary glTF, which some programs open only as .glb"],
        );
    }
    let mut staging = args.destination.staging();
    let lines = args.reading.open(&args.file, |source, document| {
        ensure!(document.format() != Format::Gltf, "it is glTF already");
        let takes = document.takes(&args.clips)?.selected(&args.clips)?;
        // Split or not, the limits are on the total.
        takes.check_limits()?;
        let scale = args.scale.unwrap_or(usual_scale(document.format()));
        let (paths, takes_per_file) = match args.split {
            true => (split_paths(output, &takes), 1),
            false => (vec![output.clone()], takes.list.len()),
        };
        let mut lines = Vec::new();
        for (path, list) in paths.iter().zip(takes.list.chunks(takes_per_file)) {
            let exported = export(document, &takes.with(list.to_vec()), scale, path)?;
            args.reading.warn(&args.file, exported.notes);
            staging.add(path, &exported.files[0].1)?;
            let (clips, rate) = (count(list.len(), "animation"), list[0].rate as f32);
            lines.push(format!(
                "{}: {clips} at {rate} frames a second, scale {scale}",
                shown(path)
            ));
        }
        staging.protect(source.files_read());
        Ok(lines)
    })?;
    commit(staging)?;
    lines.iter().try_for_each(print)?;
    Ok(Status::Fine)
}
