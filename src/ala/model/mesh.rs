//! The meshes of a model, exactly as stored.

use super::{below, known_children, with_ids};
use crate::Error;
use crate::ala::storage::{Key, longs};
use crate::ala::{Chunk, Fault, id};

const VERTEX_LEN: usize = 144;
const OLD_VERTEX_LEN: usize = 128;
const NORMAL_OFFSET: usize = 12;
const UV_OFFSET: usize = 24;
const COLOR_OFFSET: usize = 80;
/// Palette places and weights end a vertex of either length.
const SKIN_LEN: usize = 32;

/// One mesh of a [`Model`](super::Model).
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    chunk: Chunk<'a>,
    name: &'a [u8],
    object: u32,
    is_hidden: bool,
    bone_count: u16,
}

/// The triangles of a [`Mesh`] that share a material.
#[derive(Clone, Copy, Debug)]
pub struct SubMesh<'a> {
    material: Chunk<'a>,
    shader: &'a [u8],
    vertex_format: &'a [u8],
    vertex_len: usize,
    vertex_count: usize,
    vertices: &'a [u8],
    triangles: &'a [Key<3>],
    palette: &'a [[u8; 4]],
}

/// One vertex of a [`SubMesh`]. All but `bones` are the bits of `f32`s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Vertex {
    /// In model space at the bind pose if there is a palette, else in the connected bone's space.
    pub position: [u32; 3],
    /// In the same space.
    pub normal: [u32; 3],
    /// Where it is in the base texture, whose top left corner is (0, 0).
    pub uv: [u32; 2],
    /// Red, green, blue and alpha. Junk unless the vertex format's name ends in `C`.
    pub color: [u32; 4],
    /// The model bones that move it, or `None` where the palette has no such place.
    pub bones: [Option<u16>; 4],
    /// Their shares.
    pub weights: [u32; 4],
}

impl<'a> Mesh<'a> {
    pub(super) fn parse(chunk: Chunk<'a>, object: u32, bone_count: u16) -> Result<Self, Error> {
        chunk.span.container()?;
        let [name, header] = known_children(&chunk, [id::MESH_NAME, id::MESH_HEADER])?;
        let [.., hidden] = header?.leading_longs::<9>()?;
        Ok(Self {
            chunk,
            name: name?.text()?,
            object,
            is_hidden: hidden != 0,
            bone_count,
        })
    }

    /// Its name without the NUL.
    pub fn name(&self) -> &'a [u8] {
        self.name
    }

    /// Its number among the model's meshes and lights, by which a
    /// [`Connection`](super::Connection) knows it.
    pub fn object(&self) -> u32 {
        self.object
    }

    /// Whether the game leaves it undrawn until told otherwise.
    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    /// Its parts, each checked in time that grows with its triangles. An item is an error where
    /// the file is damaged.
    pub fn sub_meshes(&self) -> impl Iterator<Item = Result<SubMesh<'a>, Error>> + use<'a> {
        let Self {
            chunk, bone_count, ..
        } = *self;
        let mut materials = with_ids(&chunk, &[id::MATERIAL]);
        with_ids(&chunk, &[id::GEOMETRY]).map(move |geometry| {
            let missing = chunk.span.fault(Fault::Missing(id::MATERIAL));
            SubMesh::parse(materials.next().ok_or(missing)??, &geometry?, bone_count)
        })
    }
}

impl<'a> SubMesh<'a> {
    fn parse(material: Chunk<'a>, geometry: &Chunk<'a>, bone_count: u16) -> Result<Self, Error> {
        material.span.container()?;
        geometry.span.container()?;
        let [shader] = known_children(&material, [id::SHADER])?;
        let [header, format, vertices, old_vertices, triangles, palette] = known_children(
            geometry,
            [
                id::GEOMETRY_HEADER,
                id::VERTEX_FORMAT,
                id::VERTICES,
                id::OLD_VERTICES,
                id::TRIANGLES,
                id::PALETTE,
            ],
        )?;
        let [vertex_count, triangle_count] = header?.leading_longs()?;
        let vertices = vertices.or_else(|missing| old_vertices.map_err(|_| missing))?;
        let vertex_len = if vertices.id() == id::VERTICES {
            VERTEX_LEN
        } else {
            OLD_VERTEX_LEN
        };
        let triangles = records(&triangles?, triangle_count, size_of::<Key<3>>())?;
        let sub_mesh = Self {
            material,
            shader: shader?.text()?,
            vertex_format: format?.text()?,
            vertex_len,
            vertex_count: vertex_count as usize,
            vertices: records(&vertices, vertex_count, vertex_len)?,
            triangles: triangles.as_chunks().0.as_chunks().0,
            palette: palette.map_or(&[], |palette| palette.payload().as_chunks().0),
        };
        let has_corners =
            |corners: [u16; 3]| corners.iter().all(|&it| u32::from(it) < vertex_count);
        let has_bone = |bone: &[u8; 4]| below(u32::from_le_bytes(*bone), bone_count).is_some();
        let is_whole =
            sub_mesh.triangles().all(has_corners) && sub_mesh.palette.iter().all(has_bone);
        is_whole
            .then_some(sub_mesh)
            .ok_or(geometry.span.fault(Fault::BadIndex))
    }

    /// The name of its shader, such as `MeshGloss.fx`.
    pub fn shader(&self) -> &'a [u8] {
        self.shader
    }

    /// The bits of the four `f32`s of the shader parameter `name`, such as `Diffuse`.
    pub fn vector_parameter(&self, name: &[u8]) -> Option<[u32; 4]> {
        longs(self.parameter(&[id::VECTOR_PARAMETER], name)?.payload())
    }

    /// The file that the shader parameter `name` names, such as `BaseTexture`.
    pub fn texture_parameter(&self, name: &[u8]) -> Option<&'a [u8]> {
        self.parameter(&[id::TEXTURE_PARAMETER], name)?.text().ok()
    }

    fn parameter(&self, kind: &'static [u32], name: &[u8]) -> Option<Chunk<'a>> {
        with_ids(&self.material, kind).find_map(|parameter| {
            let ids = [id::PARAMETER_NAME, id::PARAMETER_VALUE];
            let [found, value] = known_children(&parameter.ok()?, ids).ok()?;
            value
                .ok()
                .filter(|_| found.and_then(|it| it.text()) == Ok(name))
        })
    }

    /// The name of the layout that the game gives its vertices, such as `alD3dVertNU2`.
    pub fn vertex_format(&self) -> &'a [u8] {
        self.vertex_format
    }

    /// The model bones of a skinned sub-mesh. A rigid one has none.
    pub fn palette(&self) -> impl ExactSizeIterator<Item = u16> + use<'a> {
        self.palette.iter().map(palette_bone)
    }

    /// Its vertices, in order.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vertex> + use<'a> {
        let sub_mesh = *self;
        (0..self.vertex_count).map(move |number| sub_mesh.vertex(number).unwrap_or_default())
    }

    /// Three vertex numbers each, counter-clockwise seen from outside.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u16; 3]> + use<'a> {
        (self.triangles.iter()).map(|corners| corners.map(u16::from_le_bytes))
    }

    fn vertex(&self, number: usize) -> Option<Vertex> {
        let bytes = self.vertices.get(number * self.vertex_len..)?;
        let skin = longs::<8>(bytes.get(self.vertex_len - SKIN_LEN..)?)?;
        let [places, weights]: [[u32; 4]; 2] = bytemuck::cast(skin);
        Some(Vertex {
            position: longs(bytes)?,
            normal: longs(bytes.get(NORMAL_OFFSET..)?)?,
            uv: longs(bytes.get(UV_OFFSET..)?)?,
            color: longs(bytes.get(COLOR_OFFSET..)?)?,
            bones: places.map(|place| self.palette.get(place as usize).map(palette_bone)),
            weights,
        })
    }
}

/// The payload of `chunk`, if it is exactly `count` records of `len` bytes.
fn records<'a>(chunk: &Chunk<'a>, count: u32, len: usize) -> Result<&'a [u8], Error> {
    let payload = chunk.payload();
    let is_exact = (count as usize).checked_mul(len) == Some(payload.len());
    is_exact.then_some(payload).ok_or(chunk.span.wrong_size())
}

/// The high half is zero, since the bone has been found in the model.
fn palette_bone(&[low, high, ..]: &[u8; 4]) -> u16 {
    u16::from_le_bytes([low, high])
}
