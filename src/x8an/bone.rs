//! One record of a bone table, and the three channels that it points at.

use super::layout::{Word, array_end, number};
use super::track::{Frames, Key, Track};
use crate::Error;
use crate::math::sgl::{CFixed, Fixed};
use bytemuck::{Pod, Zeroable};

pub(super) const RECORD_LEN: usize = size_of::<Record>();

/// As stored. The counts and frames are those of translation, rotation and scale.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    counts: [Word; 3],
    frames: [Word; 3],
    translation: [Word; 3],
    rotation: [Word; 4],
    scale: [Word; 3],
}

/// One bone's keys, from [`Clip::bones`](super::Clip::bones).
///
/// Each channel has its own frames. Reading a key takes constant time and cannot fail.
#[derive(Clone, Copy, Debug)]
pub struct Bone<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) record: &'a Record,
}

impl Record {
    /// Checks the arrays of the record at `offset` against the `room` after their base, and gives
    /// the end of the last.
    pub(super) fn arrays_end(&self, offset: usize, room: usize) -> Result<usize, Error> {
        let mut field_offset = offset.saturating_add(size_of_val(&self.counts));
        let mut last_end = 0;
        let mut check = |starts: &[Word], count: Word, len: usize| {
            for &start in starts {
                let end = array_end(number(start), number(count), len, room);
                last_end = last_end.max(end.map_err(|fault| fault.at(field_offset))?);
                field_offset = field_offset.saturating_add(size_of::<Word>());
            }
            Ok::<_, Error>(())
        };
        let [translations, rotations, scales] = self.counts;
        for (start, count) in self.frames.into_iter().zip(self.counts) {
            check(&[start], count, size_of::<u16>())?;
        }
        check(&self.translation, translations, size_of::<Fixed>())?;
        check(&self.rotation, rotations, size_of::<CFixed>())?;
        check(&self.scale, scales, size_of::<Fixed>())?;
        Ok(last_end)
    }
}

impl<'a> Bone<'a> {
    /// The keys of translation: x, y, z.
    pub fn translation(
        self,
    ) -> impl ExactSizeIterator<Item = Key<[Fixed; 3]>> + DoubleEndedIterator + Clone {
        self.translation_track().keys(Fixed::from_bits)
    }

    /// The keys of rotation, as quaternions: x, y, z, w. Neighbours may have opposite signs.
    pub fn rotation(
        self,
    ) -> impl ExactSizeIterator<Item = Key<[CFixed; 4]>> + DoubleEndedIterator + Clone {
        self.rotation_track()
            .keys(|bits| CFixed::from_bits(bits as i16))
    }

    /// The keys of scale: x, y, z. A factor may be zero.
    pub fn scale(
        self,
    ) -> impl ExactSizeIterator<Item = Key<[Fixed; 3]>> + DoubleEndedIterator + Clone {
        self.scale_track().keys(Fixed::from_bits)
    }

    /// Each channel's frames.
    pub(super) fn frames(self) -> impl Iterator<Item = Frames<'a>> {
        let arrays = self.record.frames.iter().zip(&self.record.counts);
        arrays.map(move |(offset, count)| Frames::new(self.bytes, offset, count))
    }

    pub(super) fn translation_track(self) -> Track<'a, 3> {
        let it = self.record;
        self.track([&it.frames[0], &it.counts[0]], &it.translation, &[0; 3])
    }

    pub(super) fn rotation_track(self) -> Track<'a, 4> {
        let it = self.record;
        self.track(
            [&it.frames[1], &it.counts[1]],
            &it.rotation,
            &[0, 0, 0, 1 << CFixed::FRAC_NBITS],
        )
    }

    pub(super) fn scale_track(self) -> Track<'a, 3> {
        let it = self.record;
        self.track(
            [&it.frames[2], &it.counts[2]],
            &it.scale,
            &[1 << Fixed::FRAC_NBITS; 3],
        )
    }

    fn track<const N: usize>(
        self,
        [frames, count]: [&Word; 2],
        columns: &'a [Word; N],
        identity: &'static [i32; N],
    ) -> Track<'a, N> {
        Track {
            bytes: self.bytes,
            frames: Frames::new(self.bytes, frames, count),
            columns,
            identity,
        }
    }
}
