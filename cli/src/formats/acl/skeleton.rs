//! Names and parents: from a clip's metadata, or from a `bone,parent,name` table.

use super::table;
use crate::source::Source;
use anyhow::{Context, Result, ensure};
use ossicle::acl::{self, Tracks};
use ossicle_encoders::{Bone, Rig};
use std::path::{Path, PathBuf};

/// Where the table of the clip at `clip` is looked for: `walk.skeleton.csv` for `walk.acl`.
pub(super) fn path_beside(clip: &Path) -> PathBuf {
    clip.with_extension("skeleton.csv")
}

/// Reads what `--skeleton` names, for a clip of `bone_count` bones.
pub(super) fn read_given(path: &Path, bone_count: usize) -> Result<Vec<Bone>> {
    let source = Source::read(path).with_context(|| path.display().to_string())?;
    read(&source, bone_count)
}

/// Reads a table, or tracks with metadata, for a clip of `bone_count` bones.
pub(super) fn read(source: &Source, bone_count: usize) -> Result<Vec<Bone>> {
    let read = || {
        let bones = if acl::recognize(&source.bytes) {
            let tracks = Tracks::parse(&source.bytes)?;
            ensure!(
                tracks.metadata().parents().is_some(),
                "it stores no parents"
            );
            from_metadata(tracks)
        } else {
            table::read(&source.bytes)?
        };
        ensure!(
            bones.len() == bone_count,
            "it has {} bones, and the clip has {bone_count}",
            bones.len()
        );
        Rig::new(bones.clone())?;
        Ok(bones)
    };
    read().with_context(|| format!("the skeleton {}", source.path.display()))
}

/// The bones of `tracks`, with whichever of names and parents they store.
pub(super) fn from_metadata(tracks: Tracks<'_>) -> Vec<Bone> {
    let mut bones = vec![Bone::default(); tracks.bone_count()];
    for (bone, name) in bones
        .iter_mut()
        .zip(tracks.metadata().bone_names().into_iter().flatten())
    {
        bone.name = String::from_utf8_lossy(name).into_owned();
    }
    for (bone, parent) in bones
        .iter_mut()
        .zip(tracks.metadata().parents().into_iter().flatten())
    {
        bone.parent = parent.map(usize::from);
    }
    bones
}

/// Whether the file at `path` already says what the table of `rig` would.
pub(super) fn is_written(path: &Path, rig: &Rig) -> bool {
    let same = |(a, b): (&Bone, &Bone)| (&a.name, a.parent) == (&b.name, b.parent);
    path.is_file()
        && read_given(path, rig.bone_count())
            .is_ok_and(|bones| bones.iter().zip(rig.bones()).all(same))
}
