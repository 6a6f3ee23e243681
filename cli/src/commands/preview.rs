//! `ossicle preview`

use super::Outcome;
use super::shared::{Destination, mention, with_document};
use crate::document::{OpenOptions, check_takes, select_takes};
use crate::preview;
use anyhow::Result;
use ossicle_encoders::{Axes, Scene};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file, or a member as ARCHIVE/MEMBER
    file: PathBuf,
    /// The clip to draw; may repeat [default: the first]
    #[arg(long = "clip", value_name = "N")]
    clips: Vec<usize>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    open: OpenOptions,
}

pub(super) fn run(args: &Args) -> Result<Outcome> {
    let mut outputs = args.destination.outputs(&args.open);
    let scene = with_document(
        &args.file,
        &args.open.wanting(&args.clips),
        |source, document| {
            let mut takes = select_takes(document, &args.clips)?;
            if args.clips.is_empty() {
                takes.truncate(1);
            }
            preview::check_length(check_takes(document, &takes)?)?;
            let motions = takes
                .iter()
                .map(|take| document.motion(take))
                .collect::<Result<_>>()?;
            let scene = Scene {
                model: document.model()?,
                motions,
            };
            mention(&args.file, document.warnings());
            outputs.protect_source(source);
            Ok(scene.carried(&document.format().axes(), &Axes::GLTF))
        },
    )?;
    outputs.add_with(&args.destination.output, |file| {
        preview::write_gif(&scene, file)
    })?;
    outputs.commit()?;
    Ok(Outcome::Fine)
}
