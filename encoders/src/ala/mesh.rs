//! Writes meshes as the skinned meshes of a model.

use super::Fault;
use super::chunks::Piece;
use super::material::{Swatches, TextureFile, material};
use crate::character::{ReferencePose, mean_color};
use crate::{Authored, Cause, Character, Error, Mesh, Vertex, name_to_bytes};
use alloc::collections::BTreeMap;
use alloc::{format, vec, vec::Vec};
use core::iter;
use glam::DVec3;
use ossicle::ala::id;

/// Skinned, with a normal and texture coordinates: what the material's shader takes.
const VERTEX_FORMAT: &str = "alD3dVertRSkinNU2";
const VERTEX_LEN: usize = 144;
const TRIANGLE_LEN: usize = 6;
/// More than the headers, material and palette of a mesh or a sub-mesh take.
const OVERHEAD_LEN: usize = 600;
/// The most that any sub-mesh of the games has.
const PALETTE_LEN: usize = 24;
const MOST_VERTICES: usize = u16::MAX as usize;
const HEADER_LONGS: usize = 32;
const OBJECT_COUNT_FIELD: u32 = 1;
const EFFECT_COUNT_FIELD: u32 = 4;

/// A vertex of the whole mesh, and with no texture the colour of the triangles that use this copy of it.
type Corner = (usize, Option<[u8; 3]>);

/// Some of a mesh's triangles, within the format's limits on bones and vertices.
#[derive(Default)]
struct SubMesh {
    /// Bones of the character.
    palette: Vec<u16>,
    vertices: Vec<Corner>,
    corners: Vec<u16>,
}

/// A character's meshes, each with its sub-meshes.
pub(super) struct Meshes<'a>(Vec<(&'a Mesh, Vec<SubMesh>)>);

impl<'a> Meshes<'a> {
    /// Splits the `meshes` of `character`, and stops as soon as their chunks would take more than `room` bytes.
    pub fn new(character: &Character, meshes: &'a [Mesh], mut room: usize) -> Result<Self, Error> {
        let reference = ReferencePose::of(character);
        let mut take = |len: usize| {
            room = room.checked_sub(len).ok_or(Fault::ModelTooLarge)?;
            Ok(())
        };
        let with_parts = |mesh| Ok((mesh, split(mesh, &reference, &mut take)?));
        meshes
            .iter()
            .map(with_parts)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// Finishes the model that starts with `file`: a chunk for each mesh, and one that hangs them
    /// all on the root.
    pub fn write(&self, mut file: Vec<u8>, authored: &mut Authored) -> Result<(), Error> {
        let sub_meshes = || self.0.iter().flat_map(|(_, sub_meshes)| sub_meshes);
        let corners = sub_meshes().flat_map(|sub_mesh| &sub_mesh.vertices);
        let swatches = Swatches::new(corners.filter_map(|&(_, color)| color));
        let mut files = Vec::<(_, TextureFile)>::new();
        let counts = [
            Piece::longs(OBJECT_COUNT_FIELD, [self.0.len() as u32]),
            Piece::longs(EFFECT_COUNT_FIELD, [0]),
        ];
        let mut connections = vec![Piece::of_fields(id::CONNECTION_COUNTS, counts)?];
        for (object, (mesh, sub_meshes)) in (0..).zip(&self.0) {
            let mut chunks = Vec::from(mesh_head(mesh, object, sub_meshes.len())?);
            let (normals, texture) = (mesh.normals(), mesh.texture.as_ref());
            if !sub_meshes.is_empty() && files.iter().all(|(known, _)| *known != texture) {
                files.push((
                    texture,
                    texture.map_or_else(|| swatches.file(), TextureFile::of)?,
                ));
            }
            let found = files.iter().find(|(known, _)| *known == texture);
            let material = material(mesh, found.map_or("", |(_, file)| &file.name))?;
            for sub_mesh in sub_meshes {
                chunks.push(material.clone());
                chunks.push(sub_mesh.geometry(
                    mesh,
                    &normals,
                    &swatches,
                    &authored.bone_numbers,
                )?);
            }
            file.extend(Piece::file([Piece::container(id::MESH, chunks)?])?);
            let fields = [
                Piece::longs(id::CONNECTED_OBJECT, [object]),
                Piece::longs(id::CONNECTED_BONE, [0]),
            ];
            connections.push(Piece::of_fields(id::CONNECTION, fields)?);
        }
        file.extend(Piece::file([Piece::container(
            id::CONNECTIONS,
            connections,
        )?])?);
        authored.model = Some(file);
        let by_name =
            BTreeMap::from_iter(files.into_iter().map(|(_, file)| (file.name, file.bytes)));
        authored.textures.extend(by_name);
        Ok(())
    }
}

/// A chunk of 128 bytes that starts with `longs`.
pub(super) fn header(id: u32, longs: impl IntoIterator<Item = u32>) -> Piece {
    Piece::longs(
        id,
        longs.into_iter().chain(iter::repeat(0)).take(HEADER_LONGS),
    )
}

/// The bits of the nearest `f32`s.
pub(super) fn floats(values: impl IntoIterator<Item = f64>) -> Result<Vec<u32>, Error> {
    let bits = |value: f32| {
        value
            .is_finite()
            .then_some(value.to_bits())
            .ok_or(Cause::ValueOutOfRange.into())
    };
    values.into_iter().map(|value| bits(value as f32)).collect()
}

/// The chunks that come before a mesh's sub-meshes.
fn mesh_head(mesh: &Mesh, object: u32, sub_mesh_count: usize) -> Result<[Piece; 2], Error> {
    let positions = || mesh.vertices.iter().map(|vertex| vertex.position);
    let bounds = [
        positions().reduce(DVec3::min),
        positions().reduce(DVec3::max),
    ];
    let bounds = floats(
        bounds
            .iter()
            .flat_map(|corner| corner.unwrap_or_default().to_array()),
    )?;
    let name = match mesh.name.as_str() {
        "" => format!("mesh_{object}"),
        name => name.replace('\0', "_"),
    };
    Ok([
        Piece::text(id::MESH_NAME, name_to_bytes(&name)),
        header(
            id::MESH_HEADER,
            iter::once(sub_mesh_count as u32).chain(bounds),
        ),
    ])
}

/// Fills one sub-mesh after another, and tells `take` the bytes that they need as they grow.
fn split(
    mesh: &Mesh,
    reference: &ReferencePose,
    take: &mut impl FnMut(usize) -> Result<(), Error>,
) -> Result<Vec<SubMesh>, Error> {
    take(OVERHEAD_LEN + mesh.name.len())?;
    let (mut full, mut open, mut places) = (Vec::new(), SubMesh::default(), BTreeMap::new());
    for &triangle in &mesh.triangles {
        let corners = reference.wound(&mesh.vertices, triangle);
        let vertices = corners.map(|corner| &mesh.vertices[corner]);
        let mut bones = Vec::from_iter(vertices.into_iter().flat_map(shares).map(|(bone, _)| bone));
        bones.sort_unstable();
        bones.dedup();
        if !open.has_room(&bones) {
            full.push(core::mem::take(&mut open));
            places.clear();
        }
        let color = (mesh.texture.is_none()).then(|| mean_color(vertices.map(|it| it.color)));
        let known = open.vertices.len();
        open.add(corners.map(|corner| (corner, color)), bones, &mut places);
        let overhead = if known == 0 { OVERHEAD_LEN } else { 0 };
        take(overhead + TRIANGLE_LEN + VERTEX_LEN * (open.vertices.len() - known))?;
    }
    full.extend((!open.corners.is_empty()).then_some(open));
    Ok(full)
}

/// The bones that move `vertex`, the strongest first, since some shaders use no other.
fn shares(vertex: &Vertex) -> Vec<(u16, f32)> {
    let mut shares: Vec<_> = vertex.bones.into_iter().zip(vertex.weights).collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    shares.truncate(shares.iter().filter(|share| share.1 > 0.0).count().max(1));
    shares
}

impl SubMesh {
    fn has_room(&self, bones: &[u16]) -> bool {
        let new_bones = bones
            .iter()
            .filter(|bone| !self.palette.contains(bone))
            .count();
        self.palette.len() + new_bones <= PALETTE_LEN && self.vertices.len() + 3 <= MOST_VERTICES
    }

    fn add(
        &mut self,
        corners: [Corner; 3],
        mut bones: Vec<u16>,
        places: &mut BTreeMap<Corner, u16>,
    ) {
        bones.retain(|bone| !self.palette.contains(bone));
        self.palette.extend(bones);
        for corner in corners {
            let place = places.entry(corner).or_insert_with(|| {
                self.vertices.push(corner);
                (self.vertices.len() - 1) as u16
            });
            self.corners.push(*place);
        }
    }

    fn geometry(
        &self,
        mesh: &Mesh,
        normals: &[DVec3],
        swatches: &Swatches,
        bone_numbers: &[usize],
    ) -> Result<Piece, Error> {
        let counts = [self.vertices.len(), self.corners.len() / 3].map(|count| count as u32);
        let vertices = (self.vertices.iter()).flat_map(|&(it, color)| {
            let uv = color.map_or(mesh.vertices[it].uv, |color| swatches.coordinates(color));
            self.vertex(&mesh.vertices[it], normals[it].normalize_or(DVec3::Z), uv)
        });
        let palette = self
            .palette
            .iter()
            .map(|&bone| bone_numbers[usize::from(bone)] as u32);
        let chunks = [
            header(id::GEOMETRY_HEADER, counts),
            Piece::text(id::VERTEX_FORMAT, VERTEX_FORMAT),
            Piece::longs(id::VERTICES, vertices),
            Piece::words(id::TRIANGLES, self.corners.iter().copied()),
            Piece::longs(id::PALETTE, palette),
        ];
        Piece::container(id::GEOMETRY, chunks)
    }

    fn vertex(&self, vertex: &Vertex, normal: DVec3, coordinates: [f32; 2]) -> Vec<u32> {
        const OTHER_COORDINATES_AND_TANGENTS: [f32; 12] = [0.0; 12];
        const ALPHA_AND_UNUSED: [f32; 5] = [1.0; 5];
        let (mut places, mut weights) = ([0; 4], [0; 4]);
        for (slot, (bone, weight)) in shares(vertex).into_iter().enumerate() {
            places[slot] = self.palette.iter().position(|&it| it == bone).unwrap_or(0) as u32;
            weights[slot] = weight.to_bits();
        }
        let floats = [
            &vertex.position.as_vec3().to_array()[..],
            &normal.as_vec3().to_array(),
            &coordinates,
            &OTHER_COORDINATES_AND_TANGENTS,
            &vertex.color.map(|level| f32::from(level) / 255.0),
            &ALPHA_AND_UNUSED,
        ];
        floats
            .concat()
            .into_iter()
            .map(f32::to_bits)
            .chain(places)
            .chain(weights)
            .collect()
    }
}
