//! `ossicle retarget`

use super::Status;
use super::import::{describe, pair};
use crate::console::{mention, print};
use crate::flags::{Destination, Fitting, Reading, commit};
use anyhow::{Context, Result};
use ossicle_tools::document::OpenOptions;
use ossicle_tools::retarget::{COMMENT, RetargetOptions, read_map, retarget, write_map};
use ossicle_tools::text::shown;
use ossicle_tools::{Source, formats};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file whose clips to take: glTF or any game's
    source: PathBuf,
    /// The character that is to perform them. The Reading flags are about this file
    #[arg(long, value_name = "TARGET")]
    onto: PathBuf,
    #[command(flatten)]
    destination: Destination,
    /// The source's clip, by number or name; may repeat if OUT is a .glb [default: all]
    #[arg(long = "clip", value_name = "N")]
    clips: Vec<String>,
    /// The target's clip to replace, by number or name, or the name of a new one
    #[arg(long = "as", value_name = "CLIP")]
    as_clip: Option<String>,
    /// The source's bone A drives the target's B, and =B leaves B at rest; may repeat
    #[arg(long, value_name = "A=B", value_parser = pair)]
    map: Vec<(String, String)>,
    /// The same as lines of A,B: what this command prints
    #[arg(long, value_name = "CSV")]
    map_file: Option<PathBuf>,
    #[command(flatten)]
    fitting: Fitting,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let (mut staging, path) = (args.destination.staging(), &args.destination.output);
    let mut options = RetargetOptions::default();
    (options.clips, options.as_clip) = (args.clips.clone(), args.as_clip.clone());
    (options.write, options.open) = (args.fitting.options(), args.reading.options());
    if let Some(path) = &args.map_file {
        let file = Source::read(path).context(shown(path))?;
        options.map = read_map(&file.bytes).context(shown(path))?;
        staging.protect(file.files_read());
    }
    (options.map).retain(|(_, bone)| bone.is_empty() || args.map.iter().all(|(_, it)| it != bone));
    options.map.extend_from_slice(&args.map);

    let source = Source::read(&args.source).context(shown(&args.source))?;
    let clips = formats::open(&source, &OpenOptions::default()).context(shown(&args.source))?;
    let target = Source::read(&args.onto).context(shown(&args.onto))?;
    let model = formats::open(&target, &options.open).context(shown(&args.onto))?;
    mention(&args.onto, options.open.idle_for(model.format()));
    let both = || format!("{} onto {}", shown(&args.source), shown(&args.onto));
    let retargeted = retarget(&*clips, &*model, &options).with_context(both)?;
    staging.protect(source.files_read());

    let output = retargeted.export(path, &options).with_context(both)?;
    staging.protect(target.files_read());
    staging.add(path, &output.files[0].1)?;
    commit(staging)?;

    mention(path, &output.notes);
    // All of it can be saved and given back as --map-file.
    write_map(&retargeted.pairs)?.lines().try_for_each(print)?;
    (output.clips.iter())
        .try_for_each(|clip| print(format_args!("{COMMENT}{}", describe(clip))))?;
    Ok(Status::Fine)
}
