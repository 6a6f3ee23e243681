//! Coloured triangles that follow a skeleton, and skinning them.

use crate::math::sgl::Matrix;
use crate::math::vector::{self, Vector, dot};
use crate::{Error, Saturation};
use fixed::types::I16F16;

/// A mesh whose vertices are stored in the spaces of their bones.
///
/// The inverse bind matrices are thus applied already, and skinning needs only model-space ones.
/// A vertex has a position on its first bone, and an [`Influence`] from each further one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Mesh<'a> {
    /// They wind counter-clockwise seen from outside.
    pub triangles: &'a [Triangle],
    positions: &'a [[i16; 3]],
    batches: &'a [Batch],
    influences: &'a [Influence],
    influence_batches: &'a [Batch],
}

/// Three vertices of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Triangle {
    /// The vertices' numbers.
    pub corners: [u16; 3],
    /// Each corner's colour: sRGB in 5, 6 and 5 bits, with red on top.
    pub colors: [u16; 3],
    /// The bone whose [`Visibility`](crate::Visibility) it shares.
    pub bone: u16,
}

/// The next `len` positions or influences, which share a bone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Batch {
    /// The bone in whose space they lie.
    pub bone: u16,
    /// How many there are.
    pub len: u16,
    /// The fraction bits of their coordinates, up to 16.
    pub fraction_bits: u16,
}

/// Pulls a vertex toward where one more bone would have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Influence {
    /// In the bone's space.
    pub position: [i16; 3],
    /// The vertex's number.
    pub vertex: u16,
    /// This bone's share among the vertex's bones so far, out of 2¹⁶.
    pub weight: u16,
}

/// A bone's matrix, cut down so that a 16-bit position takes nine 32-bit products.
struct Projection {
    /// For each axis of the result, three entries within ±2¹⁴ and then the origin.
    rows: [([i32; 3], i32); 3],
    shift: u32,
}

impl<'a> Mesh<'a> {
    /// A mesh whose vertices each follow one bone.
    pub const fn new(
        triangles: &'a [Triangle],
        positions: &'a [[i16; 3]],
        batches: &'a [Batch],
    ) -> Self {
        Self {
            triangles,
            positions,
            batches,
            influences: &[],
            influence_batches: &[],
        }
    }

    /// The same mesh with further bones for some vertices, which apply in order.
    #[must_use]
    pub const fn with_influences(self, influences: &'a [Influence], batches: &'a [Batch]) -> Self {
        Self {
            influences,
            influence_batches: batches,
            ..self
        }
    }

    /// The number of vertices.
    pub const fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    /// Writes where each vertex is in model space, given each bone's model-space matrix. It adds an
    /// error of at most 2⁻¹³ of the vertex's distance from its bones, and two steps for each bone.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`], [`Error::NoSuchBone`], or [`Error::BadIndex`] if the batches do
    /// not fit the mesh.
    #[inline(never)]
    pub fn skin(
        &self,
        model: &[Matrix],
        vertices: &mut [[I16F16; 3]],
    ) -> Result<Saturation, Error> {
        let (needed, mut saturation) = (self.vertex_count(), Saturation::InRange);
        let vertices = vertices
            .get_mut(..needed)
            .ok_or(Error::BufferTooSmall { needed })?;
        let (mut positions, mut unplaced) = (self.positions, &mut *vertices);
        for batch in self.batches {
            let (matrix, len) = (batch.matrix(model)?, usize::from(batch.len));
            let both = positions
                .split_off(..len)
                .zip(unplaced.split_off_mut(..len));
            let (positions, vertices) = both.ok_or(Error::BadIndex)?;
            match &Projection::new(matrix, batch) {
                Some(projection) => projection.place(positions, vertices),
                None => (vertices.iter_mut().zip(positions)).for_each(|(vertex, position)| {
                    *vertex = batch.exactly(matrix, position, &mut saturation)
                }),
            }
        }
        let mut influences = self.influences;
        for batch in self.influence_batches {
            let matrix = batch.matrix(model)?;
            let influences = influences
                .split_off(..batch.len.into())
                .ok_or(Error::BadIndex)?;
            match &Projection::new(matrix, batch) {
                Some(projection) => projection.pull(influences, vertices),
                None => influences.iter().for_each(|influence| {
                    influence.pull(
                        vertices,
                        batch.exactly(matrix, &influence.position, &mut saturation),
                    );
                }),
            }
        }
        if positions.is_empty() && influences.is_empty() {
            Ok(saturation)
        } else {
            Err(Error::BadIndex)
        }
    }
}

impl Batch {
    fn matrix<'m>(&self, model: &'m [Matrix]) -> Result<&'m Matrix, Error> {
        let index = self.bone.into();
        model.get(index).ok_or(Error::NoSuchBone { index })
    }

    /// Where `matrix` takes `position`, when that may be out of range.
    #[cold]
    #[inline(never)]
    fn exactly(&self, matrix: &Matrix, position: &[i16; 3], saturation: &mut Saturation) -> Vector {
        let point = position.map(|part| i32::from(part) << 16 >> self.fraction_bits.min(16));
        let (moved, held) = crate::playback::transform_point(matrix, vector::from_bits(point));
        *saturation |= held;
        moved
    }
}

impl Influence {
    /// Halves of both values keep their distance within a word.
    #[inline(always)]
    fn pulled(&self, from: I16F16, to: i32) -> I16F16 {
        let (half, weight) = ((to >> 1) - (from.to_bits() >> 1), i32::from(self.weight));
        let moved = (half >> 15)
            .wrapping_mul(weight)
            .wrapping_add(((half & 0x7FFF) * weight) >> 15);
        I16F16::from_bits(from.to_bits().wrapping_add(moved))
    }

    #[cold]
    fn pull(&self, vertices: &mut [Vector], toward: Vector) {
        for (part, toward) in vertices
            .get_mut(usize::from(self.vertex))
            .into_iter()
            .flatten()
            .zip(toward)
        {
            *part = self.pulled(*part, toward.to_bits());
        }
    }
}

impl Projection {
    /// `None` if some position of `batch` could leave the range.
    #[inline(never)]
    fn new(matrix: &Matrix, batch: &Batch) -> Option<Self> {
        let [axes @ .., origin] = &matrix.rows;
        let largest = |values: &[I16F16]| {
            values
                .iter()
                .fold(0, |all, value| all | value.to_bits().unsigned_abs())
        };
        let (size, mut dropped) = (largest(axes.as_flattened()), 0);
        while size >> dropped >= 1 << 15 {
            dropped += 1;
        }
        let shift = u32::from(batch.fraction_bits.min(16)).checked_sub(dropped + 1)?;
        if largest(origin) > i32::MAX.cast_unsigned() - (3 << 29 >> shift) {
            return None;
        }
        let short = |entry: &I16F16| ((entry.to_bits() >> dropped) + 1) >> 1;
        let ([x, y, z], mut rows) = (axes, [([0; 3], 0); 3]);
        for (row, (((x, y), z), origin)) in rows.iter_mut().zip(x.iter().zip(y).zip(z).zip(origin))
        {
            *row = ([short(x), short(y), short(z)], origin.to_bits());
        }
        Some(Self { rows, shift })
    }

    #[inline(never)]
    fn place(&self, positions: &[[i16; 3]], vertices: &mut [Vector]) {
        for (vertex, position) in vertices.iter_mut().zip(positions) {
            let position = position.map(i32::from);
            for (part, row) in vertex.iter_mut().zip(&self.rows) {
                *part = I16F16::from_bits(along(row, position, self.shift));
            }
        }
    }

    #[inline(never)]
    fn pull(&self, influences: &[Influence], vertices: &mut [Vector]) {
        for influence in influences {
            if let Some(vertex) = vertices.get_mut(usize::from(influence.vertex)) {
                let position = influence.position.map(i32::from);
                for (part, row) in vertex.iter_mut().zip(&self.rows) {
                    *part = influence.pulled(*part, along(row, position, self.shift));
                }
            }
        }
    }
}

#[inline(always)]
fn along((row, origin): &([i32; 3], i32), position: [i32; 3], shift: u32) -> i32 {
    origin.wrapping_add(dot(position, row).wrapping_shr(shift))
}

#[cfg(feature = "defmt")]
log_as! {
    [] Mesh<'_>: |it| ("mesh of {} vertices and {} triangles", it.vertex_count(), it.triangles.len()),
}
