//! `ossicle embed`

use super::Outcome;
use super::shared::{Destination, mention, with_document};
use crate::document::{OpenOptions, select_takes};
use crate::embed::Character;
use crate::text::count;
use anyhow::Result;
use ossicle::Saturation;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file, or a member as ARCHIVE/MEMBER
    file: PathBuf,
    /// The language; C names start with the output's name
    #[arg(long)]
    lang: Language,
    /// Only this clip; may repeat
    #[arg(long = "clip", value_name = "N")]
    clips: Vec<usize>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    open: OpenOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Rust,
    C,
}

pub(super) fn run(args: &Args) -> Result<Outcome> {
    let mut outputs = args.destination.outputs(&args.open);
    let character = with_document(
        &args.file,
        &args.open.wanting(&args.clips),
        |source, document| {
            let character = Character::new(document, &select_takes(document, &args.clips)?)?;
            mention(&args.file, document.warnings());
            outputs.protect_source(source);
            Ok(character)
        },
    )?;
    if character.rest_saturation == Saturation::Saturated {
        mention(
            &args.file,
            ["the rest pose passes ±32,768 and is held there"],
        );
    }
    let path = &args.destination.output;
    let source = match args.lang {
        Language::Rust => character.to_rust(),
        Language::C => character.to_c(&path.file_stem().unwrap_or_default().to_string_lossy()),
    };
    outputs.add(path, source.as_bytes())?;
    outputs.commit()?;

    let mut out = io::stdout().lock();
    let (clips, bones) = (
        count(character.clips.len(), "clip"),
        count(character.parents.len(), "bone"),
    );
    writeln!(
        out,
        "flash: {} bytes for {clips} and {bones}",
        character.flash_bytes()
    )?;
    let (pose, scratch) = (character.pose_bytes(), character.scratch_bytes());
    writeln!(
        out,
        "RAM: {pose} bytes for a pose, and {scratch} of optional scratch for full speed"
    )?;
    Ok(Outcome::Fine)
}
