//! `ossicle export`

use super::Outcome;
use super::shared::{Destination, mention, with_document};
use crate::document::{OpenOptions, Take, check_takes, positive, select_takes};
use crate::naming;
use crate::{edit, text};
use anyhow::Result;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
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
    open: OpenOptions,
}

pub(super) fn run(args: &Args) -> Result<Outcome> {
    let output = &args.destination.output;
    if (output.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("gltf")) {
        mention(
            output,
            ["this is binary glTF, which some programs open only as .glb"],
        );
    }
    let mut outputs = args.destination.outputs(&args.open);
    let open = args.open.wanting(&args.clips);
    let lines = with_document(&args.file, &open, |source, document| {
        mention(&args.file, document.warnings());
        let takes = select_takes(document, &args.clips)?;
        // Split or not, the limits are on the total.
        check_takes(document, &takes)?;
        let scale = args.scale.unwrap_or(edit::export_scale(document.format()));
        let rate = document.clips()?.first().map_or(0.0, |clip| clip.rate) as f32;
        let mut lines = Vec::new();
        for takes in takes.chunks(if args.split { 1 } else { takes.len() }) {
            let path = if args.split {
                split_path(output, &takes[0])
            } else {
                output.clone()
            };
            outputs.add(&path, &edit::export(document, takes, scale)?)?;
            let (path, clips) = (path.display(), text::count(takes.len(), "animation"));
            lines.push(format!(
                "{path}: {clips} at {rate} frames a second, scale {scale}"
            ));
        }
        outputs.protect_source(source);
        Ok(lines)
    })?;
    outputs.commit()?;
    for line in lines {
        writeln!(io::stdout(), "{}", text::printable(line))?;
    }
    Ok(Outcome::Fine)
}

fn split_path(output: &Path, take: &Take) -> PathBuf {
    // A take's name may come from the file, so it is no path.
    let is_unsafe = |letter: char| !letter.is_ascii_alphanumeric() && letter != '-';
    let name = take.name.replace(is_unsafe, "_");
    if output.extension().is_none() || output.is_dir() {
        return output.join(format!("{name}.glb"));
    }
    naming::labelled(output, &name, "glb")
}
