//! Writes meshes as the skinned meshes of a model.

use super::chunks::Piece;
use crate::{Cause, Error, Mesh, Vertex};
use alloc::collections::BTreeMap;
use alloc::{format, vec, vec::Vec};
use core::iter;
use glam::DVec3;
use ossicle::ala::id;

const SHADER: &str = "RSkinGloss.fx";
/// Skinned, with a normal, texture coordinates and a colour.
const VERTEX_FORMAT: &str = "alD3dVertRSkinNU2C";
/// The most that any sub-mesh of the games has.
const PALETTE_LEN: usize = 24;
const MOST_VERTICES: usize = u16::MAX as usize;
const HEADER_LONGS: usize = 32;
const OBJECT_COUNT_FIELD: u32 = 1;
const EFFECT_COUNT_FIELD: u32 = 4;

/// Some of a mesh's triangles, within the format's limits on bones and vertices.
#[derive(Default)]
struct SubMesh {
    /// Bones of the character.
    palette: Vec<u16>,
    /// Vertices of the whole mesh.
    vertices: Vec<usize>,
    places: BTreeMap<usize, u16>,
    corners: Vec<u16>,
}

/// A chunk for each mesh, and the one that hangs them all on the root. `bone_numbers` gives each
/// bone of the character its number in the model.
pub(super) fn chunks(meshes: &[Mesh], bone_numbers: &[usize]) -> Result<Vec<Piece>, Error> {
    let counts = [
        Piece::longs(OBJECT_COUNT_FIELD, [meshes.len() as u32]),
        Piece::longs(EFFECT_COUNT_FIELD, [0]),
    ];
    let mut connections = vec![Piece::of_fields(id::CONNECTION_COUNTS, counts)?];
    let mut chunks = Vec::new();
    for (object, mesh) in (0..).zip(meshes) {
        chunks.push(mesh_chunk(mesh, object, bone_numbers)?);
        let fields = [
            Piece::longs(id::CONNECTED_OBJECT, [object]),
            Piece::longs(id::CONNECTED_BONE, [0]),
        ];
        connections.push(Piece::of_fields(id::CONNECTION, fields)?);
    }
    chunks.push(Piece::container(id::CONNECTIONS, connections)?);
    Ok(chunks)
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

fn mesh_chunk(mesh: &Mesh, object: u32, bone_numbers: &[usize]) -> Result<Piece, Error> {
    let sub_meshes = split(mesh);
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
    let mut chunks = vec![
        Piece::text(id::MESH_NAME, name),
        header(
            id::MESH_HEADER,
            iter::once(sub_meshes.len() as u32).chain(bounds),
        ),
    ];
    let normals = normals(mesh);
    for sub_mesh in sub_meshes {
        chunks.push(Piece::container(
            id::MATERIAL,
            [Piece::text(id::SHADER, SHADER)],
        )?);
        chunks.push(sub_mesh.geometry(mesh, &normals, bone_numbers)?);
    }
    Piece::container(id::MESH, chunks)
}

fn split(mesh: &Mesh) -> Vec<SubMesh> {
    let mut sub_meshes = Vec::<SubMesh>::new();
    for triangle in &mesh.triangles {
        let corners = triangle.map(|corner| corner as usize);
        let mut bones: Vec<u16> = (corners
            .iter()
            .flat_map(|&corner| shares(&mesh.vertices[corner])))
        .map(|(bone, _)| bone)
        .collect();
        bones.sort_unstable();
        bones.dedup();
        if !sub_meshes.last().is_some_and(|last| last.has_room(&bones)) {
            sub_meshes.push(SubMesh::default());
        }
        let last = sub_meshes.len() - 1;
        sub_meshes[last].add(corners, bones);
    }
    sub_meshes
}

/// The bones that move `vertex`, the strongest first, since some shaders use no other.
fn shares(vertex: &Vertex) -> Vec<(u16, f32)> {
    let mut shares: Vec<_> = vertex.bones.into_iter().zip(vertex.weights).collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    shares.truncate(shares.iter().filter(|share| share.1 > 0.0).count().max(1));
    shares
}

/// Each vertex faces as its triangles do, the larger ones counting for more.
fn normals(mesh: &Mesh) -> Vec<DVec3> {
    let mut sums = vec![DVec3::ZERO; mesh.vertices.len()];
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize].position);
        triangle
            .iter()
            .for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
    }
    sums.iter().map(|sum| sum.normalize_or(DVec3::Z)).collect()
}

impl SubMesh {
    fn has_room(&self, bones: &[u16]) -> bool {
        let new_bones = bones
            .iter()
            .filter(|bone| !self.palette.contains(bone))
            .count();
        self.palette.len() + new_bones <= PALETTE_LEN && self.vertices.len() + 3 <= MOST_VERTICES
    }

    fn add(&mut self, corners: [usize; 3], mut bones: Vec<u16>) {
        bones.retain(|bone| !self.palette.contains(bone));
        self.palette.extend(bones);
        for corner in corners {
            let place = self.places.entry(corner).or_insert_with(|| {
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
        bone_numbers: &[usize],
    ) -> Result<Piece, Error> {
        let counts = [self.vertices.len(), self.corners.len() / 3].map(|count| count as u32);
        let vertices =
            (self.vertices.iter()).flat_map(|&it| self.vertex(&mesh.vertices[it], normals[it]));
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

    fn vertex(&self, vertex: &Vertex, normal: DVec3) -> Vec<u32> {
        const NO_TEXTURE_SPACE: [f32; 14] = [0.0; 14];
        const ALPHA_AND_UNUSED: [f32; 5] = [1.0; 5];
        let (mut places, mut weights) = ([0; 4], [0; 4]);
        for (slot, (bone, weight)) in shares(vertex).into_iter().enumerate() {
            places[slot] = self.palette.iter().position(|&it| it == bone).unwrap_or(0) as u32;
            weights[slot] = weight.to_bits();
        }
        let floats = [
            &vertex.position.as_vec3().to_array()[..],
            &normal.as_vec3().to_array(),
            &NO_TEXTURE_SPACE,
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
