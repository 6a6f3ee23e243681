//! `ossicle export`

use super::Status;
use crate::console::{mention, print};
use crate::flags::{Destination, Reading, commit, positive};
use crate::walk;
use anyhow::{Result, ensure};
use ossicle_tools::document::Takes;
use ossicle_tools::export::{export, export_as_stored, split_paths, usual_scale};
use ossicle_tools::staging::is_folder;
use ossicle_tools::text::{count, shown};
use ossicle_tools::walk::Entry;
use ossicle_tools::{Document, Format, Output, limits};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file or ARCHIVE/MEMBER; or a folder or LGP archive, and OUT is then a folder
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
    /// Keep the bones' axes, parents and numbers as the game stores them, in place of a rig to pose
    #[arg(long)]
    stored_rig: bool,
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
    let (mut staging, entries) = (args.destination.staging(), walk::list(&args.file).entries);
    staging.protect(entries.iter().map(|entry| &entry.path));
    let mut by_stem: HashMap<_, Vec<_>> = HashMap::new();
    for entry in &entries {
        by_stem
            .entry(entry.relative.with_extension(""))
            .or_default()
            .push(entry);
    }
    let work = |entry: &Entry| {
        let Some(found) = entry.characters(&args.reading.options(), &args.clips, is_exported)?
        else {
            return Ok(None);
        };
        let (document, mut outputs) = (&*found.document, Vec::new());
        ensure!(document.format() != Format::Gltf, "it is glTF already");
        (args.reading).warn(
            &entry.path,
            args.reading.options().idle_for(document.format()),
        );
        // However many files they make, the limits are on the total.
        limits::check_motions(found.models.iter().flat_map(Takes::sizes))?;
        let path = target(args, entry, &by_stem[&entry.relative.with_extension("")]);
        for takes in &found.models {
            outputs.extend(export_model(args, document, takes, &path)?);
        }
        Ok(Some((outputs, found.source.files_read())))
    };
    let mut lines = Vec::new();
    let tally = walk::run(&entries, work, |entry, (outputs, inputs)| {
        staging.protect(inputs);
        for (Output { files, notes, .. }, line) in outputs {
            args.reading.warn(&entry.path, notes);
            staging.add(&files[0].0, &files[0].1)?;
            lines.push(line);
        }
        Ok(())
    })?;
    ensure!(
        tally.done + tally.refused > 0,
        "{}: nothing in it holds clips",
        shown(&args.file)
    );
    commit(staging)?;
    lines.iter().try_for_each(print)?;
    Ok(Status::fine_if(tally.refused == 0))
}

fn is_exported(format: Format) -> bool {
    format != Format::Gltf
}

/// The glTF files of one character, each with the line that tells of it.
fn export_model(
    args: &Args,
    document: &dyn Document,
    takes: &Takes,
    output: &Path,
) -> Result<Vec<(Output, String)>> {
    let scale = args.scale.unwrap_or(usual_scale(document.format()));
    let files = match args.split && !takes.list.is_empty() {
        true => Vec::from_iter(
            split_paths(output, takes)
                .into_iter()
                .zip(takes.list.chunks(1)),
        ),
        false => vec![(takes.path_for(output), &takes.list[..])],
    };
    let export = if args.stored_rig {
        export_as_stored
    } else {
        export
    };
    let mut outputs = Vec::new();
    for (path, list) in files {
        let rates = list.iter().map(|take| take.rate as f32);
        let rate = match rates.clone().reduce(f32::min).zip(rates.reduce(f32::max)) {
            Some((least, most)) if least < most => format!(" at {least} to {most} frames a second"),
            Some((rate, _)) => format!(" at {rate} frames a second"),
            None => String::new(),
        };
        let line = format!(
            "{}: {}{rate}, scale {scale}",
            shown(&path),
            count(list.len(), "animation")
        );
        outputs.push((
            export(document, &takes.with(list.to_vec()), scale, &path)?,
            line,
        ));
    }
    Ok(outputs)
}

/// The output itself, unless it is a folder; then `STEM.glb` at the same place in that. A
/// file keeps its extension too if any of its `namesakes` also gives a character.
fn target(args: &Args, entry: &Entry, namesakes: &[&Entry]) -> PathBuf {
    let output = &args.destination.output;
    if entry.relative.parent().is_none() {
        let name = entry.path.with_extension("glb");
        return match is_folder(output) && !args.split {
            true => output.join(name.file_name().unwrap_or_default()),
            false => output.clone(),
        };
    }
    let is_rival = |other: &&Entry| {
        let open = || other.characters(&args.reading.options(), &args.clips, is_exported);
        other.path != entry.path && matches!(open(), Ok(Some(found)) if !found.models.is_empty())
    };
    let mut name = match namesakes.iter().any(is_rival) {
        true => entry.relative.clone().into_os_string(),
        false => entry.relative.with_extension("").into_os_string(),
    };
    name.push(".glb");
    output.join(name)
}
