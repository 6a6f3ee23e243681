//! The sampling rule in full, in SGL's `FIXED`: what the tuned cursor is measured against.

use super::Bone;
use super::track::Track;
use crate::math::scalar;
use crate::math::sgl::{self, Fixed, Matrix};
use fixed::types::U16F16;

/// A local transform all in `FIXED`: a bone at some time, or a weapon on its bone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    /// The offset from the parent.
    pub translation: [Fixed; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [Fixed; 4],
    /// A factor for each axis.
    pub scale: [Fixed; 3],
}

impl Placement {
    /// The matrix in model space, given the parent's: `slTranslate`, `slMultiMatrix` by the
    /// rotation, then `slScale`, each rounding as SGL does.
    pub fn to_matrix(&self, parent: &Matrix) -> Matrix {
        let mut matrix = *parent;
        matrix.translate(self.translation);
        matrix.multiply(&Matrix::from_quaternion(self.rotation));
        matrix.scale(self.scale);
        matrix
    }
}

impl Bone<'_> {
    /// The bone at `time`, in frames on the model's timeline. It takes a binary search for each
    /// channel and 64-bit divisions, so a [`Cursor`](super::Cursor) is far faster.
    ///
    /// On a key, before the first and after the last, a channel is that key; with none, it is the
    /// identity. Between keys it is linear, rounded down. A rotation takes the shorter arc and is
    /// normalised, rounded toward zero. This rule is ours: the game's own is unknown.
    pub fn sample(self, time: U16F16) -> Placement {
        let vector = |track: Track<'_, 3>| {
            let (from, later) = around(&track, time);
            later.map_or(from, |(to, weight)| lerp(from, to, weight))
        };
        let widen = |key: [i32; 4]| key.map(|bits| bits << 2);
        let rotation = match around(&self.rotation_track(), time) {
            (key, None) => widen(key),
            (from, Some((to, weight))) => nlerp(widen(from), widen(to), weight),
        };
        Placement {
            translation: vector(self.translation_track()).map(Fixed::from_bits),
            rotation: rotation.map(Fixed::from_bits),
            scale: vector(self.scale_track()).map(Fixed::from_bits),
        }
    }
}

/// The key that rules at `time`; and strictly between two, the later with its weight out of 2¹⁶.
fn around<const N: usize>(
    track: &Track<'_, N>,
    time: U16F16,
) -> ([i32; N], Option<([i32; N], u32)>) {
    let passed = track.frames.passed(time.to_bits() >> 16);
    let later = || {
        let (start, end) = (
            track.frames.get(passed.checked_sub(1)?)?,
            track.frames.get(passed)?,
        );
        let elapsed = time.to_bits().wrapping_sub(u32::from(start) << 16);
        let weight = elapsed.checked_div(end.wrapping_sub(start).into())?;
        (elapsed > 0).then(|| (track.value(passed), weight))
    };
    (track.value(passed.saturating_sub(1)), later())
}

fn lerp<const N: usize>(mut from: [i32; N], to: [i32; N], weight: u32) -> [i32; N] {
    for (from, to) in from.iter_mut().zip(to) {
        *from = scalar::lerp(*from, to, weight);
    }
    from
}

fn nlerp(from: [i32; 4], to: [i32; 4], weight: u32) -> [i32; 4] {
    let dot = |a: [i32; 4], b: [i32; 4]| -> i64 {
        let products = a.into_iter().zip(b);
        products.map(|(a, b)| i64::from(a) * i64::from(b)).sum()
    };
    let sign = if dot(from, to) < 0 { -1 } else { 1 };
    let blended = lerp(from, to.map(|value| sign * value), weight);
    match scalar::floor_sqrt(dot(blended, blended).cast_unsigned()) {
        0 => [0, 0, 0, Fixed::ONE.to_bits()],
        length => {
            let length = Fixed::from_bits(length.cast_signed());
            blended.map(|value| sgl::div(length, Fixed::from_bits(value)).to_bits())
        }
    }
}
