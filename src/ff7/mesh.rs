//! The triangles that hang on a bone.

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
    /// Where it is in a texture, if its triangle has one.
    pub texel: Option<Texel>,
}

/// A place in a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Texel {
    /// On the PC, the texture's number. On the PlayStation, its palette's row in video memory.
    pub texture: u32,
    /// From the top left corner: in widths and heights on the PC, and in pixels on the PlayStation.
    pub uv: [I16F16; 2],
    /// The same for a whole triangle.
    pub blend: Blend,
}

/// How a textured triangle is mixed with what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Blend {
    /// It is not.
    None,
    /// Half of each.
    Average,
    /// It is added.
    Add,
    /// It is subtracted.
    Subtract,
    /// A quarter of it is added.
    AddQuarter,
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
    uvs: &'a [[u8; 8]],
    colors: &'a [[u8; 4]],
    triangles: &'a [[u8; 24]],
    render_states: &'a [[u8; 100]],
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
    /// A texture, and one grey for the polygon at this byte.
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

/// Where each corner of a textured polygon has its u and v. The palette follows the first.
const UV_OFFSETS: [usize; 4] = [8, 12, 14, 16];
const PALETTE_OFFSET: usize = 10;

const PC_HEADER_LEN: usize = 128;
/// In two words of a render state, this turns its blend on.
const BLENDS: u32 = 0x400;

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
        let pair = |at: usize| polygon.get(at..)?.first_chunk::<2>().copied();
        let (color, texel) = match self.paint {
            Paint::Grey(at) => {
                let texel = Texel {
                    texture: (u16::from_le_bytes(pair(PALETTE_OFFSET)?) >> 6).into(),
                    uv: pair(*UV_OFFSETS.get(corner)?)?.map(I16F16::from),
                    blend: Blend::None,
                };
                ([*polygon.get(at)?; 3], Some(texel))
            }
            Paint::Colors => (
                *(polygon.get(8..)?.as_chunks::<4>().0.get(corner)?).first_chunk()?,
                None,
            ),
        };
        let position = [[x0, x1], [y0, y1], [z0, z1]].map(|bytes| i16::from_le_bytes(bytes).into());
        Some(Corner {
            position,
            color,
            texel,
        })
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
        let uvs = reader.records(count(6))?;
        let colors = reader.records(count(3))?;
        let _triangle_colors = reader.records::<4>(count(9))?;
        let _edges = reader.records::<4>(count(8))?;
        let triangles_offset = reader.offset();
        let triangles = reader.records(count(9))?;
        let render_states = reader.records(count(12))?;
        Ok(Self {
            positions,
            uvs,
            colors,
            triangles,
            render_states,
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
        let listed = self
            .groups
            .iter()
            .enumerate()
            .flat_map(move |(number, group)| {
                let [first, count] = [1, 2].map(|index| word(group, index) as usize);
                let blend = mesh.render_states.get(number).map_or(Blend::None, blend);
                (first..first.saturating_add(count)).map(move |triangle| (triangle, group, blend))
            });
        // Groups that overlap could list far more triangles than the file holds.
        (listed.take(self.triangles.len()))
            .map(move |(triangle, group, blend)| mesh.triangle(triangle, group, blend))
    }

    fn triangle(&self, index: usize, group: &[u8; 56], blend: Blend) -> Result<[Corner; 3], Error> {
        let offset = self
            .triangles_offset
            .saturating_add(index.min(self.triangles.len()).wrapping_mul(24));
        let missing = Fault::BadPolygon.at(offset);
        let &[_, _, a0, a1, b0, b1, c0, c1, ..] = self.triangles.get(index).ok_or(missing)?;
        let corner = |bytes| {
            let after = |first| {
                (word(group, first) as usize).saturating_add(u16::from_le_bytes(bytes).into())
            };
            let (vertex, uv) = (after(3), self.uvs.get(after(11)).unwrap_or(&[0; 8]));
            let position = self.positions.get(vertex).ok_or(missing)?;
            let &[blue, green, red, _] = self.colors.get(vertex).ok_or(missing)?;
            let offset = PC_HEADER_LEN.wrapping_add(vertex.wrapping_mul(12));
            let coordinate =
                |axis| to_fixed(word(position, axis)).ok_or(Fault::BadNumber.at(offset));
            Ok::<_, Error>(Corner {
                position: [coordinate(0)?, coordinate(1)?, coordinate(2)?],
                color: [red, green, blue],
                texel: (word(group, 12) != 0).then(|| Texel {
                    texture: word(group, 13),
                    uv: [0, 1].map(|axis| to_fixed(word(uv, axis)).unwrap_or_default()),
                    blend,
                }),
            })
        };
        Ok([corner([a0, a1])?, corner([b0, b1])?, corner([c0, c1])?])
    }
}

fn blend(render_state: &[u8; 100]) -> Blend {
    let is_on = word(render_state, 2) & word(render_state, 3) & BLENDS != 0;
    match word(render_state, 17) {
        0 if is_on => Blend::Average,
        1 if is_on => Blend::Add,
        2 if is_on => Blend::Subtract,
        3 if is_on => Blend::AddQuarter,
        _ => Blend::None,
    }
}

fn to_fixed(float_bits: u32) -> Option<I16F16> {
    float::to_fixed(float_bits, 16)?
        .try_into()
        .ok()
        .map(I16F16::from_bits)
}

#[cfg(feature = "defmt")]
impl defmt::Format for Texel {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        let uv = self.uv.map(I16F16::to_bits);
        defmt::write!(
            formatter,
            "texture {} uv {} {}",
            self.texture,
            uv,
            self.blend
        );
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Corner {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        let position = self.position.map(I16F16::to_bits);
        defmt::write!(
            formatter,
            "position {} color {} {}",
            position,
            self.color,
            self.texel
        );
    }
}
