//! The keys of one channel: an array of frames, and an array for each component.

use super::layout::{Word, number};
use crate::math::sgl::{CFixed, Fixed};
use crate::math::{quaternion, scalar};

/// A translation or a scale.
pub(super) type Vector = [Fixed; 3];
pub(super) type Quaternion = [CFixed; 4];

/// A stored value of one channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key<V> {
    /// On the model's timeline, which does not restart with each clip.
    pub frame: u16,
    /// As stored.
    pub value: V,
}

/// What a key holds.
pub(super) trait Value: Copy + PartialEq + 'static {
    /// Where the array of each component starts.
    type Offsets: Copy;

    fn read(bytes: &[u8], offsets: &Self::Offsets, index: usize) -> Option<Self>;

    /// Moves `weight` / 2¹⁶ of the way to `to`.
    fn blend(&self, to: &Self, weight: u32) -> Self;
}

/// One channel of a bone whose arrays are known to lie inside `bytes`.
#[derive(Clone, Copy)]
pub(super) struct Track<'a, V: Value> {
    pub(super) bytes: &'a [u8],
    pub(super) count: &'a Word,
    pub(super) frames_offset: &'a Word,
    pub(super) value_offsets: &'a V::Offsets,
    /// The value of a channel with no keys.
    pub(super) identity: &'static V,
}

impl<'a, V: Value> Track<'a, V> {
    #[inline(always)]
    pub(super) fn frames(&self) -> &'a [[u8; 2]] {
        let array = self.bytes.get(number(*self.frames_offset)..);
        array
            .and_then(|array| array.as_chunks().0.get(..number(*self.count)))
            .unwrap_or_default()
    }

    /// The value of a key that exists.
    #[inline(always)]
    pub(super) fn value(&self, index: usize) -> V {
        V::read(self.bytes, self.value_offsets, index).unwrap_or(*self.identity)
    }

    pub(super) fn keys(
        self,
    ) -> impl ExactSizeIterator<Item = Key<V>> + DoubleEndedIterator + Clone {
        let key = move |(index, &frame)| Key {
            frame: u16::from_be_bytes(frame),
            value: self.value(index),
        };
        self.frames().iter().enumerate().map(key)
    }
}

impl Value for Vector {
    type Offsets = [Word; 3];

    #[inline(always)]
    fn read(bytes: &[u8], [x, y, z]: &[Word; 3], index: usize) -> Option<Self> {
        let row = bytes.get(index.wrapping_mul(4)..)?;
        let component = |offset| element(row, offset).map(Fixed::from_be_bytes);
        Some([component(x)?, component(y)?, component(z)?])
    }

    #[inline(always)]
    fn blend(&self, to: &Self, weight: u32) -> Self {
        let lerp = |from: Fixed, to: Fixed| {
            Fixed::from_bits(scalar::lerp(from.to_bits(), to.to_bits(), weight))
        };
        [
            lerp(self[0], to[0]),
            lerp(self[1], to[1]),
            lerp(self[2], to[2]),
        ]
    }
}

impl Value for Quaternion {
    type Offsets = [Word; 4];

    #[inline(always)]
    fn read(bytes: &[u8], [x, y, z, w]: &[Word; 4], index: usize) -> Option<Self> {
        let row = bytes.get(index.wrapping_mul(2)..)?;
        let component = |offset| element(row, offset).map(CFixed::from_be_bytes);
        Some([component(x)?, component(y)?, component(z)?, component(w)?])
    }

    #[inline(always)]
    fn blend(&self, to: &Self, weight: u32) -> Self {
        quaternion::nlerp(*self, *to, weight)
    }
}

#[inline(always)]
fn element<const SIZE: usize>(row: &[u8], offset: &Word) -> Option<[u8; SIZE]> {
    row.get(number(*offset)..)?.first_chunk().copied()
}
