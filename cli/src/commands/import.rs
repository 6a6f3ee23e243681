//! `ossicle import`

use super::Outcome;
use super::shared::{Destination, mention};
use crate::edit::{self, ImportOptions, TakeReport};
use crate::gltf::Asset;
use crate::source::Source;
use crate::text;
use anyhow::{Context, Result};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The edited .glb or .gltf file
    edited: PathBuf,
    /// The file that it was exported from
    #[arg(long, value_name = "ORIGINAL")]
    into: PathBuf,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    options: ImportOptions,
}

pub(super) fn run(args: &Args) -> Result<Outcome> {
    let (edited_name, original_name) = (args.edited.display(), args.into.display());
    let asset = Source::read(&args.edited).and_then(|source| Asset::open(&source));
    let asset = asset.with_context(|| edited_name.to_string())?;
    let original = Source::read(&args.into).with_context(|| original_name.to_string())?;
    let imported = edit::import(&asset, &original, &args.options)
        .with_context(|| format!("{edited_name} into {original_name}"))?;
    mention(&args.edited, imported.notes);

    let mut outputs = args.destination.outputs(&args.options.open);
    outputs.protect(asset.files().iter().chain([&args.edited]));
    outputs.protect_source(&original);
    outputs.add_version_of(&original, &args.destination.output, imported.bytes)?;
    outputs.commit()?;

    let mut out = io::stdout().lock();
    for report in &imported.takes {
        writeln!(out, "{}", text::printable(describe(report)))?;
    }
    let is_changed = |report: &&TakeReport| report.outcome == edit::Outcome::Changed;
    let changed = imported.takes.iter().filter(is_changed).count();
    writeln!(
        out,
        "{}, {changed} changed",
        text::count(imported.takes.len(), "clip")
    )?;
    Ok(Outcome::Fine)
}

fn describe(report: &TakeReport) -> String {
    let outcome = match report.outcome {
        edit::Outcome::Unchanged => "unchanged",
        edit::Outcome::Changed => "changed",
        edit::Outcome::NotStored => "unchanged, as the format cannot store the edit",
    };
    let length = match report.frames {
        (old, new) if old == new => String::new(),
        (old, new) => format!(" from {old} to {}", text::count(new, "frame")),
    };
    let (name, deviation) = (&report.take.name, report.deviation);
    format!("{name}: {outcome}{length}, {deviation}")
}
