//! The numbers that an ACL buffer stores, without those that follow from them.

use super::{Metadata, flags};
use alloc::vec::Vec;
use core::ops::Range;
use ossicle::acl::{Format, Kind, Slot};

/// The width of a [`Run`] of floats, whatever code the version stores for it.
pub const RAW_WIDTH: u8 = 32;
/// The most bits that a quantised component can have.
pub(super) const WIDEST: u8 = 23;

/// ACL compressed tracks. Counts, sizes, offsets and the hash are computed when it is encoded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tracks {
    /// The version and the flags. The flag for metadata follows [`metadata`](Self::metadata).
    pub format: Format,
    /// Samples a second.
    pub rate: f32,
    /// Each bone's rotation, translation and scale.
    pub bones: Vec<[SubTrack; 3]>,
    /// The samples, in order of time. There is at least one segment.
    pub segments: Vec<Segment>,
    /// The bytes after the clip ranges. ACL leaves zeros there for bones that it dropped.
    pub reserved: Vec<u8>,
    /// Names, parents and the compressor's records.
    pub metadata: Option<Metadata>,
}

/// One bone's rotation, translation or scale over the whole clip.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SubTrack {
    /// Nothing is stored.
    #[default]
    Default,
    /// x, y, z, and a w that only rotations of four floats store.
    Constant([f32; 4]),
    /// Every segment has a [`Run`] for it.
    Animated {
        /// The least x, y and z. Only variable formats store it.
        min: [f32; 3],
        /// From `min` to the greatest x, y and z. Only variable formats store it.
        extent: [f32; 3],
    },
}

/// A stretch of samples in which every pose has the same number of bits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segment {
    /// Its samples, stored or stripped.
    pub sample_count: u32,
    /// In a clip with stripped keys, bit `31 - j` is set if sample `j` is stored.
    pub key_mask: Option<u32>,
    /// One for each of [`Tracks::animated`], in that order.
    pub runs: Vec<Run>,
    /// The slots that fill the last group of four rotations. Old versions leave junk in them.
    pub padding: [Slot; 3],
}

/// One sub-track within one segment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// Its range, and its width: 0 to 23, or [`RAW_WIDTH`], which formats of floats always have.
    pub slot: Slot,
    /// The stream's x, y, z and, for full rotations, w on each stored key. Empty at width 0.
    pub keys: Vec<[u32; 4]>,
}

impl Tracks {
    /// The number of bones.
    pub fn bone_count(&self) -> usize {
        self.bones.len()
    }

    /// The number of samples, stripped ones included.
    pub fn sample_count(&self) -> usize {
        let counts = self.segments.iter().map(|segment| segment.sample_count);
        counts.fold(0, |sum, count| sum.saturating_add(count as usize))
    }

    /// The number of frames: one more than there are samples if the clip loops.
    pub fn frame_count(&self) -> usize {
        let wraps = self.format.wraps() && !self.bones.is_empty();
        self.sample_count().saturating_add(wraps.into())
    }

    /// The bone and kind of each animated sub-track: rotations, then translations, then scales.
    pub fn animated(&self) -> impl Iterator<Item = (usize, Kind)> {
        Kind::ALL.into_iter().flat_map(|kind| {
            (self.sub_tracks(kind).enumerate())
                .filter(|(_, track)| matches!(track, SubTrack::Animated { .. }))
                .map(move |(bone, _)| (bone, kind))
        })
    }

    /// Each segment, with the numbers of its samples.
    pub fn spans(&self) -> impl Iterator<Item = (Range<usize>, &Segment)> {
        self.segments.iter().scan(0usize, |next, segment| {
            let start = *next;
            *next = start.saturating_add(segment.sample_count as usize);
            Some((start..*next, segment))
        })
    }

    pub(super) fn sub_tracks(&self, kind: Kind) -> impl Iterator<Item = SubTrack> {
        self.bones.iter().map(move |bone| bone[kind as usize])
    }
}

impl Default for Tracks {
    /// ACL's clip of no bones.
    fn default() -> Self {
        Self {
            format: flags::QUANTIZED,
            rate: 0.0,
            bones: Vec::new(),
            segments: alloc::vec![Segment::default()],
            reserved: Vec::new(),
            metadata: None,
        }
    }
}

impl Segment {
    /// The stored samples, counted from the segment's start.
    pub fn stored_samples(&self) -> impl Iterator<Item = usize> + use<> {
        let key_mask = self.key_mask;
        (0..self.sample_count)
            .filter(move |&sample| {
                key_mask.is_none_or(|mask| mask.unbounded_shl(sample) >> 31 == 1)
            })
            .map(|sample| sample as usize)
    }

    pub(super) fn key_count(&self) -> usize {
        self.key_mask.map_or(self.sample_count, u32::count_ones) as usize
    }
}
