//! The file that gives a skeleton and its meshes.

use super::{Unpacked, names};
use crate::error::Within;
use crate::{Result, Source, limits};
use ossicle::ff7::{Container, Corner, PcMesh, PsxMesh, Skeleton};

/// In a bone's space, and clockwise seen from outside.
pub(super) type Triangles = Vec<[Corner; 3]>;

pub(super) enum ModelFile {
    /// A skeleton, with a file for each mesh beside it.
    Pc(Source),
    Psx(Unpacked),
}

impl ModelFile {
    pub(super) fn open(source: Source) -> Result<Self> {
        // A PC skeleton starts with a kind below 3, and a PlayStation model with a larger count.
        let is_pc = matches!(source.bytes[..], [0..=2, 0, 0, 0, ..]);
        let model = match Unpacked::container(&source) {
            Ok(content) => Self::Psx(content),
            Err(_) if is_pc => Self::Pc(source),
            Err(error) => {
                return Err(error.within("neither a PC skeleton nor a PlayStation model"));
            }
        };
        model.skeleton()?;
        Ok(model)
    }

    pub(super) fn skeleton(&self) -> Result<Skeleton<'_>> {
        Ok(match self {
            Self::Pc(source) => Skeleton::parse(&source.bytes)?,
            Self::Psx(content) => Container::parse(&content.bytes)?.skeleton()?,
        })
    }

    /// The triangles of each bone, then those of the first weapon that has any.
    pub(super) fn parts(&self) -> Result<Vec<Triangles>> {
        let is_present = |part: &Result<Triangles>| !part.as_ref().is_ok_and(Vec::is_empty);
        self.bone_parts_and(self.weapon_parts()?.filter(is_present).take(1))
    }

    /// The triangles of each bone, then those of each weapon up to the last that has any.
    pub(super) fn parts_with_weapons(&self) -> Result<Vec<Triangles>> {
        self.bone_parts_and(self.weapon_parts()?)
    }

    fn weapon_parts(&self) -> Result<impl Iterator<Item = Result<Triangles>>> {
        let bone_count = self.skeleton()?.bone_count();
        Ok((0..names::WEAPON_COUNT).map(move |weapon| {
            let part = self.weapon_part(bone_count, weapon);
            part.within(format_args!("the mesh of weapon {weapon}"))
        }))
    }

    /// A missing PC file gives no triangles.
    fn bone_parts_and(
        &self,
        weapons: impl Iterator<Item = Result<Triangles>>,
    ) -> Result<Vec<Triangles>> {
        let skeleton = self.skeleton()?;
        let (mut parts, mut corner_count) = (Vec::new(), 0);
        let bones = (skeleton.nodes().enumerate()).map(|(bone, node)| match node.has_mesh {
            true => (self.bone_part(bone)).within(format_args!("the mesh of bone {bone}")),
            false => Ok(Vec::new()),
        });
        for part in bones.chain(weapons) {
            let part = part?;
            corner_count += 3 * part.len() as u64;
            limits::VERTICES.check(corner_count)?;
            parts.push(part);
        }
        let used = parts.iter().rposition(|part| !part.is_empty());
        parts.truncate(used.map_or(0, |last| last + 1).max(skeleton.bone_count()));
        Ok(parts)
    }

    /// The mesh files that a PC skeleton calls for and that are not beside it.
    pub(super) fn missing_meshes(&self) -> Vec<String> {
        let (Self::Pc(source), Ok(skeleton)) = (self, self.skeleton()) else {
            return Vec::new();
        };
        (skeleton.nodes().enumerate())
            .filter(|(_, node)| node.has_mesh)
            .map(|(bone, _)| names::mesh(&source.name(), bone))
            .filter(|name| source.neighbour_names(name).next() != Some(name))
            .collect()
    }

    fn bone_part(&self, bone: usize) -> Result<Triangles> {
        match self {
            Self::Pc(source) => pc_part(source, &names::mesh(&source.name(), bone)),
            Self::Psx(content) => psx_part(Container::parse(&content.bytes)?.mesh(bone)?),
        }
    }

    fn weapon_part(&self, bone_count: usize, weapon: usize) -> Result<Triangles> {
        match self {
            Self::Pc(source) => pc_part(source, &names::weapon(&source.name(), bone_count, weapon)),
            Self::Psx(content) => psx_part(Container::parse(&content.bytes)?.weapon_mesh(weapon)?),
        }
    }
}

fn pc_part(skeleton: &Source, name: &str) -> Result<Triangles> {
    let Some(file) = skeleton.neighbour(name)? else {
        return Ok(Vec::new());
    };
    let triangles = PcMesh::parse(&file.bytes).and_then(|mesh| mesh.triangles().collect());
    triangles.within(name)
}

fn psx_part(mesh: Option<PsxMesh<'_>>) -> Result<Triangles> {
    let triangles = mesh.iter().flat_map(PsxMesh::triangles);
    Ok(triangles.collect::<Result<_, _>>()?)
}
