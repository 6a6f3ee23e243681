//! SGL's matrix, and the routines that change the current one.

use super::{Angle, Fixed, cos, inner_product, mul, sin, wide_product};
use bytemuck::{Pod, Zeroable};

const ZERO: Fixed = Fixed::ZERO;
const ONE: Fixed = Fixed::ONE;

/// `MATRIX`, laid out as SGL's `FIXED[4][3]`.
///
/// As on SGL's matrix stack, what is applied last acts on a point first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Matrix {
    /// The images of the X, Y and Z axes, then the translation.
    pub rows: [[Fixed; 3]; 4],
}

impl Matrix {
    /// The matrix of `slUnitMatrix`.
    pub const IDENTITY: Self =
        Self::linear([ONE, ZERO, ZERO], [ZERO, ONE, ZERO], [ZERO, ZERO, ONE]);

    /// The rotation of a unit quaternion: x, y, z, w. SGL has no such routine, so the rounding is
    /// ours: once for each element, from 64-bit sums.
    pub fn from_quaternion([x, y, z, w]: [Fixed; 4]) -> Self {
        let twice = |sum: i64| Fixed::from_bits((sum >> 15) as i32);
        let sum = |a, b, c, d| twice(wide_product(a, b).wrapping_add(wide_product(c, d)));
        let difference = |a, b, c, d| twice(wide_product(a, b).wrapping_sub(wide_product(c, d)));
        let diagonal = |a, b| ONE.wrapping_sub(sum(a, a, b, b));
        Self::linear(
            [diagonal(y, z), sum(x, y, z, w), difference(x, z, y, w)],
            [difference(x, y, z, w), diagonal(x, z), sum(y, z, x, w)],
            [sum(x, z, y, w), difference(y, z, x, w), diagonal(x, y)],
        )
    }

    /// `slCalcPoint`: where `point` goes. Nine 64-bit products, rounded down once a component.
    pub fn transform_point(&self, point: [Fixed; 3]) -> [Fixed; 3] {
        let [x, y, z] = self.transform_vector(point);
        let [.., [dx, dy, dz]] = self.rows;
        [x.wrapping_add(dx), y.wrapping_add(dy), z.wrapping_add(dz)]
    }

    /// `slTranslate`. Rounds and costs as [`transform_point`](Self::transform_point).
    pub fn translate(&mut self, offset: [Fixed; 3]) {
        self.rows[3] = self.transform_point(offset);
    }

    /// `slScale`. Nine products, each rounded down.
    pub fn scale(&mut self, factors: [Fixed; 3]) {
        for (row, factor) in self.rows.iter_mut().zip(factors) {
            *row = row.map(|element| mul(element, factor));
        }
    }

    /// `slMultiMatrix`: `inner` acts on a point first. 36 products, rounded down once an element.
    pub fn multiply(&mut self, inner: &Self) {
        let [x, y, z, translation] = inner.rows;
        self.rows = [
            self.transform_vector(x),
            self.transform_vector(y),
            self.transform_vector(z),
            self.transform_point(translation),
        ];
    }

    /// `slRotX`. Rounds and costs as [`multiply`](Self::multiply), and links the sine table.
    pub fn rotate_x(&mut self, angle: Angle) {
        let (s, c) = (sin(angle), cos(angle));
        self.multiply(&Self::linear(
            [ONE, ZERO, ZERO],
            [ZERO, c, s],
            [ZERO, -s, c],
        ));
    }

    /// `slRotY`, as [`rotate_x`](Self::rotate_x).
    pub fn rotate_y(&mut self, angle: Angle) {
        let (s, c) = (sin(angle), cos(angle));
        self.multiply(&Self::linear(
            [c, ZERO, -s],
            [ZERO, ONE, ZERO],
            [s, ZERO, c],
        ));
    }

    /// `slRotZ`, as [`rotate_x`](Self::rotate_x).
    pub fn rotate_z(&mut self, angle: Angle) {
        let (s, c) = (sin(angle), cos(angle));
        self.multiply(&Self::linear(
            [c, s, ZERO],
            [-s, c, ZERO],
            [ZERO, ZERO, ONE],
        ));
    }

    const fn linear(x: [Fixed; 3], y: [Fixed; 3], z: [Fixed; 3]) -> Self {
        Self {
            rows: [x, y, z, [ZERO; 3]],
        }
    }

    fn transform_vector(&self, vector: [Fixed; 3]) -> [Fixed; 3] {
        let [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz], _] = self.rows;
        [[xx, yx, zx], [xy, yy, zy], [xz, yz, zz]].map(|column| inner_product(vector, column))
    }
}

impl Default for Matrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Matrix {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        self.rows
            .map(|row| row.map(Fixed::to_bits))
            .format(formatter);
    }
}
