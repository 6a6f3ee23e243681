//! Shining Force III: x8an files of clips, and x8pc files of models.

mod file;
mod inspect;
mod meshes;
mod names;
mod pairing;
mod rewrite;
mod stage;
mod textures;

use crate::document::{Created, Document, FitOptions, OpenOptions};
use crate::format::Format;
use crate::source::Source;
use anyhow::Result;
use file::File;

use ossicle::{Rate, x8an};
use ossicle_encoders::x8an::Layout;
use ossicle_encoders::{Scene, x8an as encoder};
use pairing::Cast;
use std::path::Path;

/// An opened file of either kind.
struct Opened {
    file: File,
    cast: Cast,
    rate: Rate,
    /// The only action to be seen.
    action: Option<usize>,
    /// The only group of an x8an file to be seen.
    group: Option<usize>,
}

pub(super) fn by_content(source: &Source) -> Option<Format> {
    if x8an::ModelFile::recognize(&source.bytes) {
        return Some(Format::X8pc);
    }
    x8an::ClipFile::recognize(&source.bytes).then_some(Format::X8an)
}

pub(super) fn by_name(source: &Source) -> Option<Format> {
    names::format_of(&source.name())
}

pub(super) fn open(
    source: &Source,
    format: Format,
    options: &OpenOptions,
) -> Result<Box<dyn Document>> {
    let file = File::open(source, format)?;

    Ok(Box::new(Opened {
        cast: Cast::find(&file, options)?,
        file,
        rate: options.rate_or(x8an::DEFAULT_RATE),
        action: options.action,
        group: options.group,
    }))
}

pub(super) fn create(
    scene: &Scene,
    format: Format,
    output: &Path,
    options: &FitOptions,
) -> Result<Created> {
    let layout = match format {
        Format::X8an => Layout::X8an,
        _ => Layout::X8pc,
    };
    let authored = encoder::author(scene, layout, options.tolerance())?;
    let paths = [output.into(), names::model_for(output)];
    let contents = authored.animations.into_iter().chain(authored.model);
    Ok(Created {
        files: paths.into_iter().zip(contents).collect(),
        deviations: authored.deviations,
        notes: authored.notes,
    })
}
