//! `ossicle retarget`

use super::Status;
use super::import::{describe, pair};
use crate::console::{mention, print};
use crate::flags::{Destination, Fitting, Reading, commit};
use anyhow::{Context, Result, ensure};
use ossicle_tools::document::OpenOptions;
use ossicle_tools::retarget::{COMMENT, RetargetOptions, read_map, retarget, write_map};
use ossicle_tools::text::{count, shown};
use ossicle_tools::{Format, Source, formats};
use std::ffi::OsStr;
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

    staging.protect(target.files_read());
    let is_gltf = |it: &OsStr| it.eq_ignore_ascii_case("glb") || it.eq_ignore_ascii_case("gltf");
    let (output, paths) = if path.extension().is_some_and(is_gltf) || model.format() == Format::Gltf
    {
        ensure!(
            options.write.tolerance == Default::default(),
            "--max-error and --shell-distance are for game files, and OUT is glTF"
        );
        let output = retargeted.export(path, &options).with_context(both)?;
        staging.add(path, &output.files[0].1)?;
        (output, vec![path.clone()])
    } else {
        let output = retargeted.store(&target, &options).with_context(both)?;
        let paths =
            formats::stage_version(&mut staging, &target, model.format(), &output.files, path)?;
        (output, paths)
    };
    commit(staging)?;

    mention(path, &output.notes);
    // All of it can be saved and given back as --map-file.
    write_map(&retargeted.pairs)?.lines().try_for_each(print)?;
    let files = paths
        .iter()
        .zip(&output.files)
        .map(|(path, (_, bytes))| format!("{}: {}", shown(path), count(bytes.len(), "byte")));
    let mut report = output.clips.iter().map(describe).chain(files);
    report.try_for_each(|line| print(format_args!("{COMMENT}{line}")))?;
    Ok(Status::Fine)
}
