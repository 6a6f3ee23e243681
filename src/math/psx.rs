//! The PlayStation's matrix arithmetic, bit for bit.
//!
//! Angles have 4,096 steps to a turn, and matrix entries are 4.12. Every product rounds toward
//! minus infinity, as the console's does. Nothing here can fail.
//!
//! ```
//! use ossicle::math::psx::Matrix;
//!
//! let quarter_turn_about_y = Matrix::rotation_yxz([0, 1024, 0]);
//! let hand = quarter_turn_about_y.compose(&Matrix::IDENTITY.rotation, [0, 0, 100]);
//! assert_eq!(hand.translation, [100, 0, 0]);
//! ```

use super::sine::{self, Rounding};
use fixed::types::{I4F12, I20F12};

/// The steps of an angle in a whole turn.
pub const TURN: i32 = 4096;
const HALF_TURN: u32 = 2048;
const QUARTER_TURN: u32 = 1024;
const FRACTION_BITS: u32 = 12;

static QUARTER_WAVE: [u16; QUARTER_TURN as usize + 1] =
    sine::quarter_wave(QUARTER_TURN, FRACTION_BITS, Rounding::Nearest);

/// Three rows that act on column vectors.
pub type Rotation = [[I4F12; 3]; 3];

/// A rotation and a translation, laid out as the `MATRIX` of the PlayStation SDKs. 32 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Matrix {
    /// The SDKs' `m`. It may hold a scale too.
    pub rotation: Rotation,
    /// The SDKs' `t`, in whole units.
    pub translation: [i32; 3],
}

/// The SDKs' `rsin`: the sine, rounded to nearest. One table look-up.
pub fn rsin(angle: i32) -> I4F12 {
    let within_half = angle.cast_unsigned() % HALF_TURN;
    let magnitude = quarter_wave(within_half.min(HALF_TURN - within_half));
    entry(negated_if(
        angle.cast_unsigned() & HALF_TURN != 0,
        magnitude,
    ))
}

/// The SDKs' `rcos`: the cosine, rounded to nearest. One table look-up.
pub fn rcos(angle: i32) -> I4F12 {
    rsin(angle.wrapping_add(TURN / 4))
}

impl Matrix {
    /// No rotation and no translation.
    pub const IDENTITY: Self = {
        let (zero, one) = (I4F12::ZERO, I4F12::ONE);
        Self {
            rotation: [[one, zero, zero], [zero, one, zero], [zero, zero, one]],
            translation: [0; 3],
        }
    };

    /// `RotMatrixYXZ`: turns about Z, then X, then Y, with no translation. 14 multiplications.
    ///
    /// The console's table for this routine is not quite [`rsin`], and it gives slightly different
    /// results for angles a whole turn apart if their signs differ. Pass angles as they are stored.
    #[inline(always)]
    pub fn rotation_yxz([x, y, z]: [i16; 3]) -> Self {
        let times = |left: i32, right: i32| (left * right) >> FRACTION_BITS;
        let ((sx, cx), (sy, cy), (sz, cz)) = (sin_cos(x), sin_cos(y), sin_cos(z));
        let (sy_sx, cy_sx) = (times(sy, sx), times(cy, sx));
        let row = |x, y, z| [entry(x), entry(y), entry(z)];
        Self {
            rotation: [
                row(
                    times(cy, cz) + times(sy_sx, sz),
                    times(sy_sx, cz) - times(cy, sz),
                    times(sy, cx),
                ),
                row(times(sz, cx), times(cz, cx), -sx),
                row(
                    times(cy_sx, sz) - times(sy, cz),
                    times(sy, sz) + times(cy_sx, cz),
                    times(cy, cx),
                ),
            ],
            translation: [0; 3],
        }
    }

    /// `ApplyMatrix`: rotates `vector` and does not translate it. 9 multiplications.
    #[inline(always)]
    pub fn apply(&self, vector: [i16; 3]) -> [i32; 3] {
        let [x, y, z] = &self.rotation;
        [dot(x, vector), dot(y, vector), dot(z, vector)]
    }

    /// Rotates and translates `point`, wrapping past 32 bits as the console does.
    #[inline(always)]
    pub fn transform_point(&self, point: [i16; 3]) -> [i32; 3] {
        let ([x, y, z], [dx, dy, dz]) = (self.apply(point), self.translation);
        [x.wrapping_add(dx), y.wrapping_add(dy), z.wrapping_add(dz)]
    }

    /// `MulMatrix`: this rotation after `inner`, each entry held to ±8. 27 multiplications.
    #[inline(always)]
    pub fn multiply(&self, inner: &Rotation) -> Rotation {
        let [x, y, z] = &self.rotation;
        let columns = columns(inner);
        if let Some(x) = unclamped_row(x, columns)
            && let Some(y) = unclamped_row(y, columns)
            && let Some(z) = unclamped_row(z, columns)
        {
            return [x, y, z];
        }
        clamped_product(&self.rotation, inner)
    }

    /// `CompMatrix`: the matrix of a child with this `rotation`, at `offset` in this one's space.
    /// 36 multiplications.
    #[inline(always)]
    #[must_use]
    pub fn compose(&self, rotation: &Rotation, offset: [i16; 3]) -> Self {
        Self {
            rotation: self.multiply(rotation),
            translation: self.transform_point(offset),
        }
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
        let rotation = self.rotation.map(|row| row.map(I4F12::to_bits));
        defmt::write!(formatter, "m {} t {}", rotation, self.translation);
    }
}

/// The matrix routine's own sine and cosine, whose wave turns back one step before its peak.
#[inline(always)]
fn sin_cos(angle: i16) -> (i32, i32) {
    const LAST_STEP: u32 = QUARTER_TURN - 1;
    let steps = i32::from(angle).unsigned_abs();
    let rising = quarter_wave(steps & LAST_STEP);
    let falling = quarter_wave(!steps & LAST_STEP);
    let (sin, cos) = if steps & QUARTER_TURN == 0 {
        (rising, falling)
    } else {
        (falling, -rising)
    };
    let (sin, cos) = if steps & HALF_TURN == 0 {
        (sin, cos)
    } else {
        (-sin, -cos)
    };
    (negated_if(angle < 0, sin), cos)
}

#[inline(always)]
fn quarter_wave(step: u32) -> i32 {
    QUARTER_WAVE
        .get(step as usize)
        .map_or(0, |&sine| sine.into())
}

#[inline(always)]
fn negated_if(negate: bool, value: i32) -> i32 {
    if negate { -value } else { value }
}

#[inline(always)]
fn entry(bits: i32) -> I4F12 {
    I4F12::from_bits(bits as i16)
}

/// The coprocessor sums in more than 32 bits. Taking the mean of two parts keeps that exact.
#[inline(always)]
fn dot(row: &[I4F12; 3], vector: [i16; 3]) -> i32 {
    let [x, y, z] = products(row, vector);
    // Two products reach 2³¹ only together, so one less than their sum always fits.
    let pair = (x - 1) + y;
    let rest = z + 1;
    ((pair & rest) + ((pair ^ rest) >> 1)) >> (FRACTION_BITS - 1)
}

#[inline(always)]
fn products([a, b, c]: &[I4F12; 3], [x, y, z]: [i16; 3]) -> [i32; 3] {
    let times = |entry: &I4F12, value: i16| i32::from(entry.to_bits()) * i32::from(value);
    [times(a, x), times(b, y), times(c, z)]
}

#[inline(always)]
fn columns([x, y, z]: &Rotation) -> [[i16; 3]; 3] {
    let column = |x: I4F12, y: I4F12, z: I4F12| [x.to_bits(), y.to_bits(), z.to_bits()];
    [
        column(x[0], y[0], z[0]),
        column(x[1], y[1], z[1]),
        column(x[2], y[2], z[2]),
    ]
}

/// A row of a product in 32-bit sums, unless an entry has to be clamped.
#[inline(always)]
fn unclamped_row(row: &[I4F12; 3], [x, y, z]: [[i16; 3]; 3]) -> Option<[I4F12; 3]> {
    let with = |column| {
        let [x, y, z] = products(row, column);
        // A sum that wraps lands at least 2³⁰ from zero, so it cannot pass for one that fits.
        let sum = x.wrapping_add(y).wrapping_add(z) >> FRACTION_BITS;
        i16::try_from(sum).ok().map(I4F12::from_bits)
    };
    Some([with(x)?, with(y)?, with(z)?])
}

#[cold]
#[inline(never)]
fn clamped_product(outer: &Rotation, inner: &Rotation) -> Rotation {
    let clamp = |sum| I4F12::saturating_from_num(I20F12::from_bits(sum));
    outer.map(|row| columns(inner).map(|column| clamp(dot(&row, column))))
}
