//! New files from a character.

use super::names;
use crate::error::{GameFault, ensure};
use crate::formats::table::{self, Table};
use crate::formats::{Files, Plan};
use crate::{Format, Result};
use ossicle::ff7::{Container, Skeleton};
use ossicle_encoders::ff7::{self, Platform};
use ossicle_encoders::{Authored, Character};
use std::path::Path;

pub(in crate::formats) fn author(
    character: &Character,
    plan: Plan<'_>,
) -> Result<(Files, Authored)> {
    let platform = platform_of(plan.format).unwrap_or(Platform::Pc);
    let mut authored = ff7::author_at(character, platform, plan.tolerance, plan.rate)?;
    let skeleton = match &authored.model {
        Some(model) => Skeleton::parse(model)?,
        None => Container::parse(&authored.animations[0])?.skeleton()?,
    };
    let parents = skeleton.joints().map(|joint| joint.parent.map(usize::from));
    let loops = (character.motions.iter().enumerate())
        .filter_map(|(clip, motion)| motion.seam.map(|_| clip));
    let table = Table {
        loops: Some(loops.collect()),
        ..Table::of_authored(character, &authored, parents)
    };
    let mut files = named(&mut authored, platform, plan.output)?;
    files.push((table::path_beside(plan.output, plan.format), table.write()?));
    Ok((files, authored))
}

pub(super) fn platform_of(format: Format) -> Option<Platform> {
    match format {
        Format::Ff7 => Some(Platform::Pc),
        Format::Ff7Psx => Some(Platform::Psx),
        _ => None,
    }
}

/// Gives the files their names, and packs a container whose name asks for that.
pub(super) fn named(authored: &mut Authored, platform: Platform, output: &Path) -> Result<Files> {
    let mut clips = authored.animations.remove(0);
    let is_lzs =
        (output.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("lzs"));
    if platform == Platform::Psx && is_lzs {
        clips = ff7::lzs::pack(&clips)?;
    }
    let mut files = vec![(output.into(), clips)];
    files.extend(model_files(authored, output)?);
    Ok(files)
}

/// A PC skeleton and its meshes, under the names by which `pack` finds them.
fn model_files(authored: &mut Authored, pack: &Path) -> Result<Files> {
    let Some(skeleton) = authored.model.take() else {
        return Ok(Vec::new());
    };
    let pack_name = pack.file_name().and_then(|name| name.to_str());
    let pack_name = pack_name.ok_or(GameFault::PackNameNotText)?;
    let skeleton_name = names::skeleton(pack_name);
    let bone_count = Skeleton::parse(&skeleton)?.bone_count();
    let most_bones = names::most_bones(&skeleton_name);
    ensure!(
        bone_count <= most_bones || authored.meshes.is_empty(),
        GameFault::TooManyMeshNames(most_bones, bone_count)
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
            GameFault::PackNameTaken(name)
        );
        Ok((pack.with_file_name(name), bytes))
    };
    let skeleton = (skeleton_name.clone(), skeleton);
    [skeleton].into_iter().chain(meshes).map(place).collect()
}
