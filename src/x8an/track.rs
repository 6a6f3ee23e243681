//! The keys of one channel: an array of frames, and an array for each component.

use super::layout::{Word, number};

/// A stored value of one channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key<V> {
    /// On the model's timeline, which does not restart with each clip.
    pub frame: u16,
    /// As stored.
    pub value: V,
}

/// One channel of a bone, whose arrays are known to lie inside `bytes`. With 3 components it holds
/// `FIXED` vectors, and with 4 `CFIXED` quaternions. Values are their raw bits.
#[derive(Clone, Copy)]
pub(super) struct Track<'a, const N: usize> {
    pub(super) bytes: &'a [u8],
    pub(super) frames: Frames<'a>,
    pub(super) columns: &'a [Word; N],
    /// The value of a channel with no keys.
    pub(super) identity: &'static [i32; N],
}

/// The frames of a channel's keys.
#[derive(Clone, Copy)]
pub(super) struct Frames<'a> {
    /// Where they start in the clip.
    pub(super) offset: usize,
    pub(super) stored: &'a [[u8; 2]],
}

impl<'a> Frames<'a> {
    pub(super) fn new(bytes: &'a [u8], offset: &Word, count: &Word) -> Self {
        let offset = number(*offset);
        let rest = bytes.get(offset..).unwrap_or_default();
        let stored = rest.as_chunks().0.get(..number(*count)).unwrap_or_default();
        Self { offset, stored }
    }

    pub(super) fn get(&self, index: usize) -> Option<u16> {
        self.stored.get(index).copied().map(u16::from_be_bytes)
    }

    /// How many are at or before `frame`, by binary search.
    pub(super) fn passed(&self, frame: u32) -> usize {
        let is_passed = |&key: &[u8; 2]| u32::from(u16::from_be_bytes(key)) <= frame;
        match self.stored {
            // Every start and every lap comes here.
            [first, second, ..] if !is_passed(second) => is_passed(first).into(),
            stored => stored.partition_point(is_passed),
        }
    }
}

impl<'a, const N: usize> Track<'a, N> {
    pub(super) const COMPONENT_LEN: usize = if N == 4 { 2 } else { 4 };

    /// The component at `offset`, which has been checked.
    #[inline(always)]
    pub(super) fn component(bytes: &[u8], offset: usize) -> i32 {
        match bytes.get(offset..offset.wrapping_add(Self::COMPONENT_LEN)) {
            Some(&[high, low]) => i16::from_be_bytes([high, low]).into(),
            Some(&[a, b, c, d]) => i32::from_be_bytes([a, b, c, d]),
            _ => 0,
        }
    }

    /// Where the array at `column` has the key numbered `index`.
    #[inline(always)]
    pub(super) fn offset_in(column: &Word, index: usize) -> usize {
        number(*column).wrapping_add(index.wrapping_mul(Self::COMPONENT_LEN))
    }

    /// The value of the key numbered `index`, or of the last if there are fewer.
    pub(super) fn value(&self, index: usize) -> [i32; N] {
        let mut value = *self.identity;
        if let Some(last) = self.frames.stored.len().checked_sub(1) {
            for (component, column) in value.iter_mut().zip(self.columns) {
                *component = Self::component(self.bytes, Self::offset_in(column, index.min(last)));
            }
        }
        value
    }

    pub(super) fn keys<T>(
        self,
        from_bits: fn(i32) -> T,
    ) -> impl ExactSizeIterator<Item = Key<[T; N]>> + DoubleEndedIterator + Clone {
        let key = move |(index, &frame)| Key {
            frame: u16::from_be_bytes(frame),
            value: self.value(index).map(from_bits),
        };
        self.frames.stored.iter().enumerate().map(key)
    }
}
