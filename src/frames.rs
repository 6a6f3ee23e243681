//! Whole frames as an iterator, with no heap.

use crate::{Error, Position, Sample, Saturation, Transform, Visibility};
use core::iter::{self, FusedIterator};
use core::ops::Range;
use heapless::Vec;

/// One whole frame of a clip with at most `N` bones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame<const N: usize> {
    index: u32,
    pose: Vec<Transform, N>,
    visibility: Vec<Visibility, N>,
    saturation: Saturation,
}

/// The frames of a clip, from [`Sample::frames`]. It ends after an error.
#[derive(Clone, Debug)]
pub struct Frames<S, const N: usize> {
    cursor: S,
    remaining: Range<u32>,
}

impl<const N: usize> Frame<N> {
    /// The frame's number, from 0.
    pub fn index(&self) -> u32 {
        self.index
    }

    /// Each bone's local transform.
    pub fn pose(&self) -> &[Transform] {
        &self.pose
    }

    /// Each bone's visibility.
    pub fn visibility(&self) -> &[Visibility] {
        &self.visibility
    }

    /// Whether the whole pose fitted 16.16.
    pub fn saturation(&self) -> Saturation {
        self.saturation
    }
}

impl<S: Sample, const N: usize> Frames<S, N> {
    pub(crate) fn new(cursor: S) -> Result<Self, Error> {
        let needed = cursor.bone_count();
        if needed > N {
            return Err(Error::PoseTooSmall { needed });
        }
        let remaining = 0..cursor.timeline().frame_count;
        Ok(Self { cursor, remaining })
    }

    fn decode(&mut self, index: u32) -> Result<Frame<N>, S::Error> {
        let at = Position::at_frame(index);
        let mut pose = defaults(self.cursor.bone_count());
        let mut visibility = defaults(self.cursor.bone_count());
        let saturation = self.cursor.sample(at, &mut pose)?;
        self.cursor.visibility(at, &mut visibility)?;
        Ok(Frame {
            index,
            pose,
            visibility,
            saturation,
        })
    }
}

impl<S: Sample, const N: usize> Iterator for Frames<S, N> {
    type Item = Result<Frame<N>, S::Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        let index = self.remaining.nth(skipped)?;
        Some(self.decode(index).inspect_err(|_| self.remaining = 0..0))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (at_least, at_most) = self.remaining.size_hint();
        (at_least.min(1), at_most)
    }
}

impl<S: Sample, const N: usize> FusedIterator for Frames<S, N> {}

/// `len` default values, or as many as fit. `collect` would bring in a panic.
fn defaults<T: Clone + Default, const N: usize>(len: usize) -> Vec<T, N> {
    let mut values = Vec::new();
    let _ = iter::repeat_n(T::default(), len).try_for_each(|value| values.push(value));
    values
}
