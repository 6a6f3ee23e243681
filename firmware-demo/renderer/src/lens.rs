//! From model space to the picture, by a parallel projection.

use crate::Vertex;
use embedded_graphics::prelude::Point;
use ossicle::fixed::types::I16F16;

/// Places in the picture have this many fraction bits of a pixel.
pub(crate) const SUBPIXEL_BITS: u32 = 4;
/// Dropping these from a word leaves 14 bits, so no product of two distances overflows.
const ENTRY_BITS: u32 = 18;
/// A vertex that is in view keeps this many bits of its distance from the target.
const OFFSET_BITS: u32 = 14;

/// In subpixels: X to the right, Y down, and Z toward the viewer.
pub(crate) type Place = [i32; 3];

/// A parallel view. It reaches 512 pixels from its target in each direction, and then wraps.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    rows: [[i32; 3]; 3],
    target: [i32; 3],
    shift: u32,
    centre: Point,
}

impl Lens {
    /// Shows `target` at `centre`, and `reach` units as so many `pixels`, up to 512. `right`, `up`
    /// and `back`, which points at the viewer, are unit vectors of model space.
    pub fn new(
        [right, up, back]: [Vertex; 3],
        target: Vertex,
        centre: Point,
        reach: I16F16,
        pixels: u32,
    ) -> Self {
        let reach = reach.to_bits().max(2);
        let shift = (reach.ilog2() + 1).saturating_sub(OFFSET_BITS);
        let scale = (pixels.min(512) << (SUBPIXEL_BITS + ENTRY_BITS)) / (reach >> shift) as u32;
        let scaled = |entry: I16F16| ((i64::from(entry.to_bits()) * i64::from(scale)) >> 16) as i32;
        Self {
            rows: [right, up.map(I16F16::wrapping_neg), back].map(|row| row.map(scaled)),
            target: target.map(I16F16::to_bits),
            shift,
            centre,
        }
    }

    /// The pixel in which `vertex` is seen.
    pub fn see(&self, vertex: &Vertex) -> Point {
        let [x, y, _] = self.place(vertex);
        Point::new(x >> SUBPIXEL_BITS, y >> SUBPIXEL_BITS)
    }

    #[inline]
    pub(crate) fn place(&self, vertex: &Vertex) -> Place {
        let offset =
            |axis: usize| vertex[axis].to_bits().wrapping_sub(self.target[axis]) >> self.shift;
        let (x, y, z) = (offset(0), offset(1), offset(2));
        let along = |[a, b, c]: [i32; 3]| {
            let sum = a.wrapping_mul(x).wrapping_add(b.wrapping_mul(y));
            sum.wrapping_add(c.wrapping_mul(z)) >> ENTRY_BITS
        };
        [
            along(self.rows[0]) + (self.centre.x << SUBPIXEL_BITS),
            along(self.rows[1]) + (self.centre.y << SUBPIXEL_BITS),
            along(self.rows[2]),
        ]
    }
}
