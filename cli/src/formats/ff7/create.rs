//! New files from a scene.

use super::names;
use crate::document::{Created, FitOptions};
use crate::format::Format;
use anyhow::{Context, Result, ensure};
use ossicle::ff7::Skeleton;
use ossicle_encoders::ff7::{self, Platform};
use ossicle_encoders::{Authored, Scene};
use std::path::{Path, PathBuf};

pub(in crate::formats) fn create(
    scene: &Scene,
    format: Format,
    output: &Path,
    options: &FitOptions,
) -> Result<Created> {
    let platform = platform_of(format).context("not an FF7 format")?;
    created(
        ff7::author(scene, platform, options.tolerance())?,
        platform,
        output,
    )
}

pub(super) fn platform_of(format: Format) -> Option<Platform> {
    match format {
        Format::Ff7 => Some(Platform::Pc),
        Format::Ff7Psx => Some(Platform::Psx),
        _ => None,
    }
}

/// Gives the files their names, and packs a container whose name asks for that.
pub(super) fn created(
    mut authored: Authored,
    platform: Platform,
    output: &Path,
) -> Result<Created> {
    let mut clips = authored.animations.remove(0);
    let is_lzs =
        (output.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("lzs"));
    if platform == Platform::Psx && is_lzs {
        clips = ff7::lzs::pack(&clips)?;
    }
    let mut files = vec![(output.into(), clips)];
    files.extend(model_files(&mut authored, output)?);
    Ok(Created {
        files,
        deviations: authored.deviations,
        notes: authored.notes,
    })
}

/// A PC skeleton and its meshes, under the names by which `pack` finds them.
fn model_files(authored: &mut Authored, pack: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let Some(skeleton) = authored.model.take() else {
        return Ok(Vec::new());
    };
    let pack_name = pack.file_name().and_then(|name| name.to_str());
    let pack_name =
        pack_name.context("a pack needs a name in UTF-8, to name its skeleton after")?;
    let skeleton_name = names::skeleton(pack_name);
    let bone_count = Skeleton::parse(&skeleton)?.bone_count();
    let most_bones = names::most_bones(&skeleton_name);
    ensure!(
        bone_count <= most_bones || authored.meshes.is_empty(),
        "four-letter names allow for {most_bones} bones, not {bone_count}: call the pack NAME.a00"
    );
    let meshes = authored.meshes.drain(..).map(|(bone, bytes)| {
        let name = if bone < bone_count {
            names::mesh(&skeleton_name, bone)
        } else {
            names::weapon(&skeleton_name, bone_count, bone - bone_count)
        };
        (name, bytes)
    });
    let place = |(name, bytes): (String, _)| {
        ensure!(
            !name.eq_ignore_ascii_case(pack_name),
            "{name} is needed for the model: call the pack NAME.a00"
        );
        Ok((pack.with_file_name(name), bytes))
    };
    let skeleton = (skeleton_name.clone(), skeleton);
    [skeleton].into_iter().chain(meshes).map(place).collect()
}
