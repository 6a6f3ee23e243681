//! The sampling rule in full, in SGL's `FIXED`: what the tuned cursor is measured against.

use super::Bone;
use super::span::Span;
use super::track::{Quaternion, Track, Value, Vector};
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
        let time = time.to_bits();
        let vector = |track| match around::<Vector>(track, time) {
            ([from, to], Some(weight)) => from.blend(&to, weight),
            ([key, _], None) => key,
        };
        let (keys, weight) = around::<Quaternion>(self.rotation_track(), time);
        let [from, to] = keys.map(|key| key.map(sgl::widen));
        Placement {
            translation: vector(self.translation_track()),
            rotation: weight.map_or(from, |weight| blend_rotations(from, to, weight)),
            scale: vector(self.scale_track()),
        }
    }
}

/// The keys around `time`, and its weight out of 2¹⁶ if it is strictly between them.
fn around<V: Value>(track: Track<'_, V>, time: u32) -> ([V; 2], Option<u32>) {
    let (span, keys) = Span::find(&track, time >> 16);
    let between = span.between_keys(time);
    (
        keys,
        between.and_then(|(elapsed, len)| elapsed.checked_div(len)),
    )
}

fn blend_rotations(from: [Fixed; 4], to: [Fixed; 4], weight: u32) -> [Fixed; 4] {
    let dot = |a: [i32; 4], b: [i32; 4]| -> i64 {
        let products = a.into_iter().zip(b);
        products.map(|(a, b)| i64::from(a) * i64::from(b)).sum()
    };
    let (mut blended, to) = (from.map(Fixed::to_bits), to.map(Fixed::to_bits));
    let sign = if dot(blended, to) < 0 { -1 } else { 1 };
    for (from, to) in blended.iter_mut().zip(to) {
        *from = scalar::lerp(*from, sign * to, weight);
    }
    match sgl::floor_sqrt(dot(blended, blended).cast_unsigned()) {
        0 => [Fixed::ZERO, Fixed::ZERO, Fixed::ZERO, Fixed::ONE],
        length => {
            let length = Fixed::from_bits(length.cast_signed());
            blended.map(|value| sgl::div(length, Fixed::from_bits(value)))
        }
    }
}
