//! `ossicle embed`

use super::Status;
use crate::console::{mention, print};
use crate::flags::{Destination, Reading, commit, game_format, positive};
use anyhow::{Context, Result};
use ossicle_tools::embed::{EmbedOptions, Embedded, embed};
use ossicle_tools::text::{count, shown};
use ossicle_tools::{Format, Source, formats};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// glTF or game files of one skeleton, or members as ARCHIVE/MEMBER
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The language; C names start with the output's name
    #[arg(long)]
    lang: Language,
    /// The format of the clips [default: that of a game file, and acl for glTF]
    #[arg(long, value_name = "FORMAT", value_parser = game_format())]
    to: Option<Format>,
    /// Embed the first file's mesh too
    #[arg(long)]
    mesh: bool,
    /// Only this clip of each file; may repeat
    #[arg(long = "clip", value_name = "N")]
    clips: Vec<usize>,
    /// Output units to one input unit [default: keeps the size in metres, if that suits 16.16]
    #[arg(long, value_name = "S", value_parser = positive)]
    scale: Option<f64>,
    /// The largest error allowed, in model space and the output's units
    #[arg(long, value_name = "E", value_parser = positive)]
    max_error: Option<f64>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Rust,
    C,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let mut staging = args.destination.staging();
    let read = |path: &PathBuf| Source::read(path).with_context(|| shown(path));
    let sources = args.files.iter().map(read).collect::<Result<Vec<_>>>()?;
    let mut options = EmbedOptions::default();
    (options.to, options.has_mesh) = (args.to, args.mesh);
    let convert = &mut options.convert;
    (convert.clips, convert.scale, convert.open) =
        (args.clips.clone(), args.scale, args.reading.options());
    convert.write.tolerance.max_error = args.max_error;
    let Embedded {
        constants,
        clips,
        notes,
        ..
    } = embed(&sources, &options)?;

    // A clip that was converted took the rate, whatever its format.
    let mut open = args.reading.options();
    open.rate = open.rate.filter(|_| clips.is_empty());
    for source in &sources {
        let format = open.format.or_else(|| formats::detect(source));
        (args.reading).warn(
            &source.path,
            format.map_or(Vec::new(), |format| open.idle_for(format)),
        );
        staging.protect(source.files_read());
    }
    mention(&args.files[0], &notes);
    let path = &args.destination.output;
    let source = match args.lang {
        Language::Rust => constants.to_rust(),
        Language::C => constants.to_c(&path.file_stem().unwrap_or_default().to_string_lossy()),
    };
    staging.add(path, source.as_bytes())?;
    commit(staging)?;

    for clip in &clips {
        (clip.error.iter()).try_for_each(|error| print(format_args!("{}: {error}", clip.name)))?;
    }
    let (clips, bones) = (
        count(constants.clips.len(), "clip"),
        count(constants.parents.len(), "bone"),
    );
    let (mut contents, mut ram) = (
        format!("{clips} and {bones}"),
        format!("{} bytes for an animator", constants.animator_bytes()),
    );
    if let Some(mesh) = constants.mesh.as_ref().map(|mesh| mesh.view()) {
        contents = format!(
            "{clips}, {bones} and {}",
            count(mesh.triangles.len(), "triangle")
        );
        ram += &format!(
            ", and {} for the vertices",
            size_of::<[i32; 3]>() * mesh.vertex_count()
        );
    }
    print(format_args!(
        "flash: {} bytes for {contents}",
        constants.flash_bytes()
    ))?;
    print(format_args!("RAM: {ram}"))?;
    let feature = constants.feature();
    print(match args.lang {
        Language::Rust => format!("it needs ossicle's feature `{feature}`"),
        Language::C => format!("it needs a library whose --formats include {feature}"),
    })?;
    Ok(Status::Fine)
}
