//! `ossicle export`

use super::Status;
use crate::console::{mention, print};
use crate::flags::{Destination, Reading, commit, positive};
use crate::walk;
use anyhow::{Result, ensure};
use ossicle_tools::export::{export, split_paths, usual_scale};
use ossicle_tools::text::{count, shown};
use ossicle_tools::walk::Entry;
use ossicle_tools::{Document, Format, Output};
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
        let Some((source, document)) = walk::open(entry, &args.reading)? else {
            return Ok(None);
        };
        let path = target(args, entry, &by_stem[&entry.relative.with_extension("")]);
        Ok(Some((
            export_all(args, &*document, &path)?,
            source.files_read(),
        )))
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

/// The glTF files of one document, each with the line that tells of it.
fn export_all(
    args: &Args,
    document: &dyn Document,
    output: &Path,
) -> Result<Vec<(Output, String)>> {
    ensure!(document.format() != Format::Gltf, "it is glTF already");
    let takes = document.takes(&args.clips)?.selected(&args.clips)?;
    // Split or not, the limits are on the total.
    takes.check_limits()?;
    let scale = args.scale.unwrap_or(usual_scale(document.format()));
    let (paths, takes_per_file) = match args.split {
        true => (split_paths(output, &takes), 1),
        false => (vec![output.into()], takes.list.len()),
    };
    let mut outputs = Vec::new();
    for (path, list) in paths.iter().zip(takes.list.chunks(takes_per_file)) {
        let (clips, rate) = (count(list.len(), "animation"), list[0].rate as f32);
        let line = format!(
            "{}: {clips} at {rate} frames a second, scale {scale}",
            shown(path)
        );
        outputs.push((
            export(document, &takes.with(list.to_vec()), scale, path)?,
            line,
        ));
    }
    Ok(outputs)
}

/// The output itself for one file; otherwise `STEM.glb` at the same place in the output folder. A
/// file keeps its extension too if any of its `namesakes` also holds clips.
fn target(args: &Args, entry: &Entry, namesakes: &[&Entry]) -> PathBuf {
    let output = &args.destination.output;
    if entry.relative.parent().is_none() {
        return output.clone();
    }
    let is_rival = |other: &&Entry| {
        let read = || other.read(&args.reading.options(), |format| format != Format::Gltf);
        other.path != entry.path && matches!(read(), Ok(Some(_)))
    };
    let mut name = match namesakes.iter().any(is_rival) {
        true => entry.relative.clone().into_os_string(),
        false => entry.relative.with_extension("").into_os_string(),
    };
    name.push(".glb");
    output.join(name)
}
