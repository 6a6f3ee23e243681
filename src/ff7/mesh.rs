//! The coloured triangles that hang on a bone. Textures are left out.

use super::Fault;
use super::skeleton::word;
use crate::Error;
use crate::bytes::Reader;
use crate::math::float;
use fixed::types::I16F16;

/// One corner of a triangle. Triangles wind clockwise seen from outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Corner {
    /// In the bone's space.
    pub position: [I16F16; 3],
    /// Red, green and blue. A textured PlayStation polygon has its grey.
    pub color: [u8; 3],
}

/// A mesh in a PlayStation container.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct PsxMesh<'a> {
    vertices: &'a [[u8; 8]],
    lists: [&'a [u8]; 4],
    offset: usize,
}

/// A PC mesh file: `??am` and on, or `.p00` and on.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct PcMesh<'a> {
    positions: &'a [[u8; 12]],
    colors: &'a [[u8; 4]],
    triangles: &'a [[u8; 24]],
    groups: &'a [[u8; 56]],
    triangles_offset: usize,
}

/// The layout of one of a PlayStation mesh's four lists. Each polygon starts with its vertices.
struct List {
    polygon_len: usize,
    /// The corners of each triangle of a polygon.
    triangles: &'static [[usize; 3]],
    paint: Paint,
}

enum Paint {
    /// One grey for the polygon, at this byte.
    Grey(usize),
    /// Four bytes for each corner, from byte 8.
    Colors,
}

const TRIANGLE: &[[usize; 3]] = &[[0, 1, 2]];
const QUAD: &[[usize; 3]] = &[[0, 1, 2], [1, 3, 2]];
static LISTS: [List; 4] = [
    List::new(16, TRIANGLE, Paint::Grey(6)),
    List::new(20, QUAD, Paint::Grey(18)),
    List::new(20, TRIANGLE, Paint::Colors),
    List::new(24, QUAD, Paint::Colors),
];

const PC_HEADER_LEN: usize = 128;

impl List {
    const fn new(polygon_len: usize, triangles: &'static [[usize; 3]], paint: Paint) -> Self {
        Self {
            polygon_len,
            triangles,
            paint,
        }
    }

    fn corner(&self, polygon: &[u8], corner: usize, vertices: &[[u8; 8]]) -> Option<Corner> {
        let vertex_offset = u16::from_le_bytes(*polygon.as_chunks().0.get(corner)?);
        let &[x0, x1, y0, y1, z0, z1, ..] = vertices.get(usize::from(vertex_offset / 8))?;
        let color = match self.paint {
            Paint::Grey(at) => [*polygon.get(at)?; 3],
            Paint::Colors => *(polygon.get(8..)?.as_chunks::<4>().0.get(corner)?).first_chunk()?,
        };
        let position = [[x0, x1], [y0, y1], [z0, z1]].map(|bytes| i16::from_le_bytes(bytes).into());
        Some(Corner { position, color })
    }
}

impl<'a> PsxMesh<'a> {
    pub(super) fn parse(mut reader: Reader<'a>) -> Result<Self, Error> {
        let offset = reader.offset();
        let vertex_bytes = reader.u32_le()? as usize;
        let vertices = reader.take(vertex_bytes)?.as_chunks().0;
        let mut lists = [&[][..]; 4];
        for (polygons, list) in lists.iter_mut().zip(&LISTS) {
            let (count, _texture_page) = (reader.u16_le()?, reader.u16_le()?);
            *polygons = reader.take(usize::from(count).wrapping_mul(list.polygon_len))?;
        }
        Ok(Self {
            vertices,
            lists,
            offset,
        })
    }

    /// The number of stored vertices.
    pub const fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// Every triangle in file order, with quads split. An item fails with [`Fault::BadPolygon`].
    pub fn triangles(&self) -> impl Iterator<Item = Result<[Corner; 3], Error>> + use<'a> {
        let (vertices, offset) = (self.vertices, self.offset);
        let polygons = (self.lists.into_iter().zip(&LISTS)).flat_map(|(mut rest, list)| {
            core::iter::from_fn(move || Some((rest.split_off(..list.polygon_len)?, list)))
        });
        polygons.flat_map(move |(polygon, list)| {
            list.triangles.iter().map(move |&[a, b, c]| {
                let corner = |corner| {
                    (list.corner(polygon, corner, vertices)).ok_or(Fault::BadPolygon.at(offset))
                };
                Ok([corner(a)?, corner(b)?, corner(c)?])
            })
        })
    }
}

impl<'a> PcMesh<'a> {
    /// Opens a mesh file, in constant time.
    ///
    /// # Errors
    /// [`Error::Truncated`] or [`Fault::NotAMesh`].
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes);
        let header = reader.array::<PC_HEADER_LEN>()?;
        let count = |index| word(header, index) as usize;
        if count(0) != 1 {
            return Err(Fault::NotAMesh.at(0));
        }
        let positions = reader.records(count(3))?;
        let _normals = reader.records::<12>(count(4))?;
        let _unknown_vectors = reader.records::<12>(count(5))?;
        let _texture_coordinates = reader.records::<8>(count(6))?;
        let colors = reader.records(count(3))?;
        let _triangle_colors = reader.records::<4>(count(9))?;
        let _edges = reader.records::<4>(count(8))?;
        let triangles_offset = reader.offset();
        let triangles = reader.records(count(9))?;
        let _render_states = reader.records::<100>(count(12))?;
        Ok(Self {
            positions,
            colors,
            triangles,
            groups: reader.records(count(13))?,
            triangles_offset,
        })
    }

    /// The number of stored vertices.
    pub const fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    /// Every triangle, group by group, with positions rounded to nearest. An item fails with
    /// [`Fault::BadPolygon`] or [`Fault::BadNumber`].
    pub fn triangles(&self) -> impl Iterator<Item = Result<[Corner; 3], Error>> + use<'a> {
        let mesh = *self;
        let listed = self.groups.iter().flat_map(|group| {
            let [first, count, first_vertex] = [1, 2, 3].map(|index| word(group, index) as usize);
            (first..first.saturating_add(count)).map(move |triangle| (triangle, first_vertex))
        });
        // Groups that overlap could list far more triangles than the file holds.
        (listed.take(self.triangles.len()))
            .map(move |(triangle, first_vertex)| mesh.triangle(triangle, first_vertex))
    }

    fn triangle(&self, index: usize, first_vertex: usize) -> Result<[Corner; 3], Error> {
        let offset = self
            .triangles_offset
            .saturating_add(index.min(self.triangles.len()).wrapping_mul(24));
        let missing = Fault::BadPolygon.at(offset);
        let &[_, _, a0, a1, b0, b1, c0, c1, ..] = self.triangles.get(index).ok_or(missing)?;
        let corner = |bytes| {
            let vertex = first_vertex.saturating_add(u16::from_le_bytes(bytes).into());
            let position = self.positions.get(vertex).ok_or(missing)?;
            let &[blue, green, red, _] = self.colors.get(vertex).ok_or(missing)?;
            let offset = PC_HEADER_LEN.wrapping_add(vertex.wrapping_mul(12));
            let coordinate = |axis| {
                float::to_fixed(word(position, axis), 16)
                    .and_then(|bits| bits.try_into().ok().map(I16F16::from_bits))
                    .ok_or(Fault::BadNumber.at(offset))
            };
            Ok::<_, Error>(Corner {
                position: [coordinate(0)?, coordinate(1)?, coordinate(2)?],
                color: [red, green, blue],
            })
        };
        Ok([corner([a0, a1])?, corner([b0, b1])?, corner([c0, c1])?])
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Corner {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        let position = self.position.map(I16F16::to_bits);
        defmt::write!(formatter, "position {} color {}", position, self.color);
    }
}
