//! One record of a bone table, and the three channels that it points at.

use super::layout::{Word, array_end, number};
use super::track::{Key, Quaternion, Track, Vector};
use crate::math::sgl::{CFixed, Fixed};
use crate::{Error, Transform};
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
        let [t, r, s] = self.counts.map(number);
        let (t4, r2, s4) = ((t, 4), (r, 2), (s, 4));
        let shapes = [
            (t, 2),
            (r, 2),
            (s, 2),
            t4,
            t4,
            t4,
            r2,
            r2,
            r2,
            r2,
            s4,
            s4,
            s4,
        ];
        let words: &[Word; 16] = bytemuck::must_cast_ref(self);
        let mut fields = words.iter().enumerate().skip(self.counts.len()).zip(shapes);
        fields.try_fold(0, |last_end, ((index, &start), (count, size))| {
            array_end(number(start), count, size, room)
                .map(|end| end.max(last_end))
                .map_err(|fault| fault.at(offset.saturating_add(4 * index)))
        })
    }
}

impl<'a> Bone<'a> {
    /// The keys of translation: x, y, z.
    pub fn translation(
        self,
    ) -> impl ExactSizeIterator<Item = Key<[Fixed; 3]>> + DoubleEndedIterator + Clone {
        self.translation_track().keys()
    }

    /// The keys of rotation, as quaternions: x, y, z, w. Neighbours may have opposite signs.
    pub fn rotation(
        self,
    ) -> impl ExactSizeIterator<Item = Key<[CFixed; 4]>> + DoubleEndedIterator + Clone {
        self.rotation_track().keys()
    }

    /// The keys of scale: x, y, z. A factor may be zero.
    pub fn scale(
        self,
    ) -> impl ExactSizeIterator<Item = Key<[Fixed; 3]>> + DoubleEndedIterator + Clone {
        self.scale_track().keys()
    }

    /// Each channel's frames, and where they start.
    pub(super) fn frame_arrays(self) -> [(&'a [[u8; 2]], usize); 3] {
        let [t, r, s] = self.record.frames.map(number);
        [
            (self.translation_track().frames(), t),
            (self.rotation_track().frames(), r),
            (self.scale_track().frames(), s),
        ]
    }

    #[inline(always)]
    pub(super) fn translation_track(self) -> Track<'a, Vector> {
        Track {
            bytes: self.bytes,
            count: &self.record.counts[0],
            frames_offset: &self.record.frames[0],
            value_offsets: &self.record.translation,
            identity: &Transform::IDENTITY.translation,
        }
    }

    #[inline(always)]
    pub(super) fn rotation_track(self) -> Track<'a, Quaternion> {
        Track {
            bytes: self.bytes,
            count: &self.record.counts[1],
            frames_offset: &self.record.frames[1],
            value_offsets: &self.record.rotation,
            identity: &Transform::IDENTITY.rotation,
        }
    }

    #[inline(always)]
    pub(super) fn scale_track(self) -> Track<'a, Vector> {
        Track {
            bytes: self.bytes,
            count: &self.record.counts[2],
            frames_offset: &self.record.frames[2],
            value_offsets: &self.record.scale,
            identity: &Transform::IDENTITY.scale,
        }
    }
}
