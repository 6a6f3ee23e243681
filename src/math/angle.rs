//! Angles, and the axes that they are measured about.

use core::ops::{Add, Neg, Sub};
use fixed::types::I16F16;

/// An angle of 65,536 steps to a turn. It wraps, and reads from −180° up to 180°.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Angle(i16);

/// A direction along one of the three axes. Rotations about it are right-handed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[allow(missing_docs, reason = "the names say all")]
pub enum Axis {
    X,
    Y,
    Z,
    MinusX,
    MinusY,
    MinusZ,
}

/// The arctangents of 1, 1/2, 1/4… at 2³² to a turn: the steps of the CORDIC method.
static STEPS: [i32; 20] = [
    536_870_912,
    316_933_406,
    167_458_907,
    85_004_756,
    42_667_331,
    21_354_465,
    10_679_838,
    5_340_245,
    2_670_163,
    1_335_087,
    667_544,
    333_772,
    166_886,
    83_443,
    41_722,
    20_861,
    10_430,
    5_215,
    2_608,
    1_304,
];
/// The length that all the steps together stretch to 2²⁹.
const SHRUNK_ONE: i32 = 326_016_437;

impl Angle {
    /// No rotation.
    pub const ZERO: Self = Self(0);

    /// The nearest to a whole number of degrees.
    pub const fn degrees(degrees: i32) -> Self {
        const DEGREE: i32 = ((1_i64 << 32) / 360 + 1) as i32;
        Self::nearest(degrees.wrapping_mul(DEGREE))
    }

    /// From steps, as in SGL's `ANGLE`: `0x4000` is a right angle.
    pub const fn from_bits(steps: i16) -> Self {
        Self(steps)
    }

    /// As steps.
    pub const fn to_bits(self) -> i16 {
        self.0
    }

    /// As degrees, exactly.
    pub const fn to_degrees(self) -> I16F16 {
        I16F16::from_bits(self.0 as i32 * 360)
    }

    /// The cosine and the sine of half the angle, with 29 fraction bits and within 2⁻¹⁸.
    pub(super) fn half_cos_sin(self) -> (i32, i32) {
        let (x, y, _) = cordic(SHRUNK_ONE, 0, i32::from(self.0) << 15, |_, rest| rest >= 0);
        (x, y)
    }

    /// Twice the angle from the X axis to a point within ±2²⁹.
    pub(super) fn twice_toward(x: i32, y: i32) -> Self {
        if y == 0 {
            return Self::ZERO;
        }
        let (x, y) = if x < 0 { (-x, -y) } else { (x, y) };
        Self::nearest(cordic(x, y, 0, |y, _| y < 0).2 << 1)
    }

    /// From 2³² steps to a turn.
    const fn nearest(fine: i32) -> Self {
        Self((fine.wrapping_add(1 << 15) >> 16) as i16)
    }
}

/// Rotates a point by each step, one way or the other, and takes that from `angle`.
fn cordic(
    mut x: i32,
    mut y: i32,
    mut angle: i32,
    is_forward: fn(i32, i32) -> bool,
) -> (i32, i32, i32) {
    for (shift, step) in STEPS.iter().enumerate() {
        let sign = if is_forward(y, angle) { 1 } else { -1 };
        (x, y) = (x - sign * (y >> shift), y + sign * (x >> shift));
        angle -= sign * step;
    }
    (x, y, angle)
}

impl Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Angle {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl Axis {
    /// Its unit vector.
    pub const fn vector(self) -> [I16F16; 3] {
        let [x, y, z] = self.signs();
        super::vector::from_bits([x << 16, y << 16, z << 16])
    }

    pub(crate) const fn signs(self) -> [i32; 3] {
        match self {
            Self::X => [1, 0, 0],
            Self::Y => [0, 1, 0],
            Self::Z => [0, 0, 1],
            Self::MinusX => [-1, 0, 0],
            Self::MinusY => [0, -1, 0],
            Self::MinusZ => [0, 0, -1],
        }
    }
}
