//! `ossicle convert`

use super::Status;
use crate::console::{mention, print};
use crate::flags::{Destination, Fitting, Reading, commit, game_format, positive};
use crate::walk;
use anyhow::{Result, ensure};
use ossicle_tools::convert::{ConvertOptions, convert};
use ossicle_tools::text::{count, shown};
use ossicle_tools::walk::Entry;
use ossicle_tools::{Format, Note, Output, formats, staging};
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A glTF or game file, or a folder or LGP archive of them; OUT is then a folder
    input: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = game_format())]
    to: Format,
    #[command(flatten)]
    destination: Destination,
    /// Only this clip; may repeat
    #[arg(long = "clip", value_name = "N")]
    clips: Vec<usize>,
    /// Output units to one input unit [default: keeps the size in metres, if that fits]
    #[arg(long, value_name = "S", value_parser = positive)]
    scale: Option<f64>,
    #[command(flatten)]
    fitting: Fitting,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let (mut staging, entries) = (args.destination.staging(), walk::list(&args.input).entries);
    // A file that is skipped or refused is an input too.
    staging.protect(entries.iter().map(|entry| &entry.path));
    let convert = |entry: &Entry| {
        let Some((source, mut open)) =
            entry.read(&args.reading.options(), |format| format != Format::Alo)?
        else {
            return Ok(None);
        };
        open.format = open.format.or_else(|| formats::detect(&source));
        let mut options = ConvertOptions::default();
        (options.clips, options.scale) = (args.clips.clone(), args.scale);
        (options.write, options.open) = (args.fitting.options(), open.clone());
        // The rate is the output's too, and a glTF file's clips go onto the skeleton.
        open.rate = None;
        open.skeleton.take_if(|_| open.format == Some(Format::Gltf));
        (args.reading).warn(
            &entry.path,
            open.format
                .map_or(Vec::new(), |format| open.idle_for(format)),
        );
        Ok(Some((
            convert(&source, args.to, &target(args, entry), &options)?,
            source.files_read(),
        )))
    };
    let (mut lines, mut written, mut clashes) = (Vec::new(), HashMap::new(), 0);
    let hasher = RandomState::new();
    let tally = walk::run(
        &entries,
        convert,
        |entry, (mut output, inputs): (Output, _)| {
            // Several clips may bring the same model along.
            (output.files)
                .retain(|(path, bytes)| written.get(path) != Some(&hasher.hash_one(bytes)));
            if let Some((path, _)) = output
                .files
                .iter()
                .find(|(path, _)| written.contains_key(path))
            {
                clashes += 1;
                mention(
                    &entry.path,
                    [format!(
                        "not converted: another file also gives {}",
                        shown(path)
                    )],
                );
                return Ok(());
            }
            // Many files of clips may share a model, and so its textures.
            let is_of_model = |note: &Note| {
                matches!(note, Note::MissingTextures(_) | Note::UnreadableTexture(..))
            };
            let (shared, own) = output.notes.iter().cloned().partition(is_of_model);
            args.reading.warn(&entry.path, shared);
            mention(&entry.path, own);
            staging.protect(inputs);
            for clip in &output.clips {
                lines.extend(
                    (clip.error.iter())
                        .map(|error| format!("{}: {}: {error}", shown(&entry.path), clip.name)),
                );
            }
            for (path, bytes) in output.files {
                staging.add(&path, &bytes)?;
                lines.push(format!("{}: {}", shown(&path), count(bytes.len(), "byte")));
                written.insert(path, hasher.hash_one(&bytes));
            }
            Ok(())
        },
    )?;
    ensure!(
        tally.done + tally.refused > 0,
        "{}: nothing in it holds clips",
        shown(&args.input)
    );
    commit(staging)?;
    lines.iter().try_for_each(print)?;
    Ok(Status::fine_if(tally.refused + clashes == 0))
}

/// The output itself for one file; otherwise the usual name, at the same place in the output folder
/// or archive.
fn target(args: &Args, entry: &Entry) -> PathBuf {
    let output = &args.destination.output;
    let is_container = staging::is_folder(output) || staging::is_archive(output);
    let Some(folder) = (entry.relative.parent()).or(is_container.then_some("".as_ref())) else {
        return output.clone();
    };
    output.join(folder).join(
        args.to
            .usual_name(entry.path.file_stem().unwrap_or_default()),
    )
}
