//! Rigid meshes of quads, laid out as SGL's `XPDATA`.

use super::layout::{END_WORD, Word, array_end, list, number};
use crate::Error;
use crate::bytes::Reader;
use crate::math::sgl::Fixed;
use fixed::types::I4F12;

const RECORD_LEN: usize = 24;

/// A quad. A triangle repeats one of its vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Polygon {
    /// Points outward, and is often far from unit length.
    pub normal: [Fixed; 3],
    /// Vertex numbers, counter-clockwise seen from outside. They are not checked.
    pub vertices: [u16; 4],
    /// How it is drawn.
    pub attributes: Attributes,
}

/// SGL's `ATTR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Attributes {
    /// Reportedly 1 for a polygon with two sides.
    pub plane: u8,
    /// How it is sorted by depth.
    pub sort: u8,
    /// The texture's number, if it has one.
    pub texture: u16,
    /// The drawing mode.
    pub mode: u16,
    /// If flat: bit 15 set, then five bits each of blue, green and red.
    pub color: u16,
    /// The Gouraud table.
    pub shading: u16,
    /// The low four bits are 4 for a flat colour and 2 for a texture.
    pub direction: u16,
}

/// What moves with one bone. Reading an element takes constant time and cannot fail.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    vertices: &'a [[u8; 12]],
    normals: &'a [[u8; 6]],
    polygons: &'a [[u8; 20]],
    attributes: &'a [[u8; 12]],
}

/// A checked table of meshes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meshes<'a> {
    chunk: Reader<'a>,
    records: &'a [[u8; RECORD_LEN]],
}

impl<'a> Mesh<'a> {
    fn read(chunk: Reader<'a>, record: &[u8; RECORD_LEN], offset: usize) -> Result<Self, Error> {
        let words: [Word; 6] = bytemuck::must_cast(*record);
        let [
            vertices,
            vertex_count,
            polygons,
            polygon_count,
            attributes,
            normals,
        ] = words.map(number);
        Ok(Self {
            vertices: array(chunk, vertices, vertex_count, offset)?,
            polygons: array(chunk, polygons, polygon_count, offset + 8)?,
            attributes: array(chunk, attributes, polygon_count, offset + 16)?,
            normals: array(chunk, normals, vertex_count, offset + 20)?,
        })
    }

    /// Each vertex in its bone's space, which for the game's bodies is model space at rest.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [Fixed; 3]> + Clone + use<'a> {
        self.vertices.iter().map(|&vertex| vector(vertex))
    }

    /// Each vertex's normal.
    pub fn normals(&self) -> impl ExactSizeIterator<Item = [I4F12; 3]> + Clone + use<'a> {
        let normal = |halves: [[u8; 2]; 3]| halves.map(I4F12::from_be_bytes);
        self.normals
            .iter()
            .map(move |&bytes| normal(bytemuck::must_cast(bytes)))
    }

    /// Each polygon.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = Polygon> + Clone + use<'a> {
        let polygon = |(&polygon, &attributes): (&[u8; 20], &[u8; 12])| {
            let [normal @ .., a0, a1, b0, b1, c0, c1, d0, d1] = polygon;
            Polygon {
                normal: vector(normal),
                vertices: [[a0, a1], [b0, b1], [c0, c1], [d0, d1]].map(u16::from_be_bytes),
                attributes: Attributes::read(bytemuck::must_cast(attributes)),
            }
        };
        self.polygons.iter().zip(self.attributes).map(polygon)
    }
}

impl Attributes {
    fn read([[plane, sort], halves @ ..]: [[u8; 2]; 6]) -> Self {
        let [texture, mode, color, shading, direction] = halves.map(u16::from_be_bytes);
        Self {
            plane,
            sort,
            texture,
            mode,
            color,
            shading,
            direction,
        }
    }
}

impl<'a> Meshes<'a> {
    pub(super) fn read(chunk: Reader<'a>, mut table: Reader<'a>) -> Result<Self, Error> {
        let records = list(table, END_WORD)?;
        for record in records {
            Mesh::read(chunk, record, table.part(RECORD_LEN)?.offset())?;
        }
        Ok(Self { chunk, records })
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Mesh<'a>> + Clone {
        (self.records.iter()).map_while(move |record| Mesh::read(self.chunk, record, 0).ok())
    }
}

/// The array at `start` in `chunk`, which the field at `field_offset` points at.
fn array<const SIZE: usize>(
    chunk: Reader<'_>,
    start: usize,
    count: usize,
    field_offset: usize,
) -> Result<&[[u8; SIZE]], Error> {
    array_end(start, count, SIZE, chunk.rest().len()).map_err(|fault| fault.at(field_offset))?;
    chunk.ahead(start)?.records(count)
}

fn vector(bytes: [u8; 12]) -> [Fixed; 3] {
    bytemuck::must_cast::<_, [Word; 3]>(bytes).map(Fixed::from_be_bytes)
}
