//! Names, parents and the bind pose: from a clip's metadata, or from a table.

use super::File;
use crate::error::{TableFault, Within, ensure};
use crate::formats::table::{self, Table};
use crate::text::shown;
use crate::{Format, Result, Source, document};
use ossicle::acl::{self, Tracks};
use ossicle::{Position, WideTransform};
use ossicle_encoders::{Bone, Rig, Trs, name_from_bytes};

/// Reads a table, or tracks with metadata, for a clip of `bone_count` bones.
pub(super) fn read(source: &Source, bone_count: usize) -> Result<Table> {
    let read = || -> Result<_> {
        let table = if acl::recognize(&source.bytes) {
            let tracks = Tracks::parse(&source.bytes)?;
            ensure!(tracks.metadata().parents().is_some(), TableFault::NoParents);
            from_metadata(tracks)
        } else {
            Table::read(&source.bytes)?
        };
        let found = Rig::new(table.bones.clone())?.bone_count();
        ensure!(
            found == bone_count,
            TableFault::WrongBoneCount(found, bone_count)
        );
        Ok(table)
    };
    read().within(format_args!("the skeleton {}", shown(&source.path)))
}

/// The bones of `tracks`, with as much as their metadata says.
fn from_metadata(tracks: Tracks<'_>) -> Table {
    let (metadata, mut bones) = (
        tracks.metadata(),
        vec![Bone::default(); tracks.bone_count()],
    );
    for (bone, name) in bones
        .iter_mut()
        .zip(metadata.bone_names().into_iter().flatten())
    {
        bone.name = name_from_bytes(name);
    }
    for (bone, parent) in bones
        .iter_mut()
        .zip(metadata.parents().into_iter().flatten())
    {
        bone.parent = parent.map(usize::from);
    }
    // A writer that was given no bind pose leaves every bone at the identity.
    let bind_pose = ossicle_encoders::acl::bind_pose(tracks).unwrap_or_default();
    let has_bind_pose = bind_pose.iter().any(|&rest| rest != Trs::IDENTITY);
    (bones.iter_mut().zip(bind_pose)).for_each(|(bone, rest)| bone.rest = rest);
    Table {
        bones,
        has_bind_pose,
        loops: None,
    }
}

impl File {
    /// The bones. Where nothing gives their bind pose, the clip's first pose stands in.
    pub(super) fn bones(&self) -> Result<Rig> {
        let clip = self.clip()?;
        let mut table =
            (self.hierarchy()?.or(clip.tracks().map(from_metadata))).unwrap_or_default();
        table
            .bones
            .resize(ossicle::Animation::bone_count(&clip), Bone::default());
        let first_pose = |cursor: &mut document::Cursor<'_>| {
            let mut pose = vec![WideTransform::IDENTITY; cursor.bone_count()];
            cursor.sample_wide(Position::START, &mut pose)?;
            Ok(pose
                .into_iter()
                .map(|wide| table::invertible(wide.into()))
                .collect())
        };
        let pose = (table.bind_pose()).map_or_else(|| document::play(clip, first_pose), Ok)?;
        (table.bones.iter_mut().zip(pose)).for_each(|(bone, rest)| bone.rest = rest);
        Ok(Rig::new(table.bones)?)
    }

    /// The bones by the metadata, if that has parents.
    pub(super) fn stored_hierarchy(&self) -> Result<Option<Table>> {
        let tracks = self.clip()?.tracks();
        Ok((tracks.filter(|tracks| tracks.metadata().parents().is_some())).map(from_metadata))
    }

    /// The bones by `--skeleton`, else by the metadata, else by the table beside the file.
    pub(super) fn hierarchy(&self) -> Result<Option<Table>> {
        if let Some(table) = self.given_skeleton.clone().or(self.stored_hierarchy()?) {
            return Ok(Some(table));
        }
        let bone_count = ossicle::Animation::bone_count(&self.clip()?);
        let beside = (self.source).neighbour(&table::name_beside(&self.source, Format::Acl))?;
        beside.map(|table| read(&table, bone_count)).transpose()
    }
}
