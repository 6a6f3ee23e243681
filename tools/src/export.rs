//! A game file as glTF.

use crate::document::{Take, Takes};
use crate::posable::Posable;
use crate::{Document, Format, Output, Result, gltf, limits, naming, staging};
use ossicle_encoders::Axes;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Metres to one unit of `format`, unless the user says.
pub fn usual_scale(format: Format) -> f64 {
    format.axes().units_per_metre.recip()
}

/// The model and `takes` as a `.glb` file at `path`, upright, with every length multiplied by `scale`.
///
/// A model with meshes gets a rig that is fit to pose by hand, which [`import`](crate::import) undoes.
///
/// # Errors
/// The document's, and as [`gltf::write()`].
pub fn export(document: &dyn Document, takes: &Takes, scale: f64, path: &Path) -> Result<Output> {
    check_size(takes)?;
    let labelled = |take: &Take| Take {
        name: take.label(),
        ..take.clone()
    };
    let posable = Posable::of(document, takes)?;
    let view = posable.as_ref().map(|posable| posable.view(document));
    let takes = takes.with(takes.list.iter().map(labelled));
    export_as_stored(view.as_deref().unwrap_or(document), &takes, scale, path)
}

/// As [`export`], but with the bones and the clips' names as the game's files have them.
///
/// # Errors
/// As [`export`].
pub fn export_as_stored(
    document: &dyn Document,
    takes: &Takes,
    scale: f64,
    path: &Path,
) -> Result<Output> {
    check_size(takes)?;
    let mut notes = Vec::new();
    let mut character = document.character(takes, &mut notes)?;
    character.axes = character.axes.with_units_per_metre(scale.recip());
    Ok(Output::of(path, gltf::write(&character.carried(&Axes::GLTF))?).with_notes(notes))
}

fn check_size(takes: &Takes) -> Result<()> {
    takes.check_limits()?;
    let frames: u64 = takes.list.iter().map(|take| take.frames).sum();
    limits::EXPORTED_POSES.check(frames * takes.bone_count as u64)
}

/// A file for each of `takes`: `OUT_NAME.glb`, or `OUT/NAME.glb` if `output` is a folder or has no
/// extension.
pub fn split_paths(output: &Path, takes: &Takes) -> Vec<PathBuf> {
    let mut taken = HashSet::new();
    let path = |take: &Take| {
        let mut label = naming::label(&take.name);
        while !taken.insert(label.to_lowercase()) {
            label += &format!("_{}", take.index);
        }
        match output.extension().is_none() || staging::is_folder(output) {
            true => output.join(format!("{label}.glb")),
            false => naming::labelled(output, &label, "glb"),
        }
    };
    takes.list.iter().map(path).collect()
}
