//! The 84 bytes at the start of compressed tracks, and the sizes that follow from them.

use super::words::{Entry, Word, word, words_at};
use super::{Fault, Format, Kind};
use crate::math::float;
use crate::{Error, Rate};
use fixed::types::U32F32;

pub(super) const HEADER_LEN: usize = 0x54;
/// Stored offsets count from this byte.
const OFFSET_BASE: u32 = 0x20;

const TRACKS_TAG: u32 = 0xAC11_AC11;
const DATABASE_TAG: u32 = 0xAC11_DB01;
const ACL_1_TAG: u32 = 0xAC10_AC10;
const TRANSFORM_TRACKS: u8 = 12;

/// The byte offset of each field.
pub(super) mod at {
    pub const SIZE: usize = 0x00;
    pub const HASH: usize = 0x04;
    pub const TAG: usize = 0x08;
    pub const VERSION: usize = 0x0C;
    pub const ALGORITHM: usize = 0x0E;
    pub const TRACK_TYPE: usize = 0x0F;
    pub const BONES: usize = 0x10;
    pub const SAMPLES: usize = 0x14;
    pub const RATE: usize = 0x18;
    pub const FLAGS: usize = 0x1C;
    pub const SEGMENTS: usize = 0x20;
    pub const SLOTS: usize = 0x24;
    pub const ANIMATED: usize = 0x28;
    pub const CONSTANT: usize = 0x34;
    pub const SEGMENT_HEADERS: usize = 0x44;
    pub const TYPES: usize = 0x48;
    pub const CONSTANTS: usize = 0x4C;
    pub const RANGES: usize = 0x50;
}

/// The header's fields, with offsets counted from the start of the tracks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    pub(super) format: Format,
    pub(super) size: usize,
    pub(super) sample_count: u32,
    pub(super) rate_bits: u32,
    pub(super) segment_count: usize,
    pub(super) segment_headers_at: usize,
    pub(super) types_at: usize,
    pub(super) constants_at: usize,
    pub(super) ranges_at: usize,
    bone_count: u16,
    animated: [u16; 3],
    constant: [u16; 3],
}

impl Header {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Error> {
        check_kind_of_data(words_at(bytes, 0, at::BONES / 4)?)?;
        let words = words_at(bytes, 0, HEADER_LEN / 4)?;
        let field = |offset: usize| word(words, offset / 4);
        // Counts that do not fit are found when they are compared with the types.
        let counts = |offset| [0, 4, 8].map(|kind| field(offset + kind) as u16);
        let header = Self {
            format: Format::new(field(at::VERSION) as u16, field(at::FLAGS)),
            size: field(at::SIZE) as usize,
            sample_count: field(at::SAMPLES),
            rate_bits: field(at::RATE),
            segment_count: field(at::SEGMENTS) as usize,
            segment_headers_at: from_start(field(at::SEGMENT_HEADERS)),
            types_at: from_start(field(at::TYPES)),
            constants_at: from_start(field(at::CONSTANTS)),
            ranges_at: from_start(field(at::RANGES)),
            bone_count: bone_count(field(at::BONES), at::BONES)?,
            animated: counts(at::ANIMATED),
            constant: counts(at::CONSTANT),
        };
        header.check()?;
        Ok(header)
    }

    fn check(&self) -> Result<(), Error> {
        let rotation_format = self.format.rotation_format();
        Fault::Database.unless(!self.format.needs_database(), at::FLAGS)?;
        Fault::UnknownRotationFormat(rotation_format)
            .unless(matches!(rotation_format, 0 | 2 | 3), at::FLAGS)?;
        if self.bone_count > 0 {
            Fault::NoFrames.unless(self.sample_count > 0, at::SAMPLES)?;
            Fault::BadRate.unless(rate(self.rate_bits).is_some(), at::RATE)?;
        }
        Fault::BadSegmentStart.unless(self.segment_count > 0, at::SEGMENTS)
    }

    pub(super) fn bone_count(&self) -> usize {
        self.bone_count.into()
    }

    /// The samples, and the frame that closes a loop.
    pub(super) fn frame_count(&self) -> u32 {
        let closes_loop = self.format.wraps() && self.sample_count > 0;
        self.sample_count.saturating_add(closes_loop.into())
    }

    pub(super) fn animated_count(&self, kind: Kind) -> usize {
        kind.pick(self.animated).into()
    }

    pub(super) fn constant_count(&self, kind: Kind) -> usize {
        kind.pick(self.constant).into()
    }

    /// The sub-tracks of `kind` that have a clip range, and in each segment a width.
    pub(super) fn ranged_count(&self, kind: Kind) -> usize {
        self.animated_count(kind) * usize::from(self.format.is_variable(kind))
    }

    /// As [`ranged_count`](Self::ranged_count), with the padding that rotations have in a segment.
    pub(super) fn slot_count(&self, kind: Kind) -> usize {
        let spare = kind.pick([Entry::GROUP - 1, 0, 0]);
        (self.ranged_count(kind) + spare) & !spare
    }

    pub(super) fn total_slot_count(&self) -> usize {
        Kind::Scale.start(|kind| self.slot_count(kind)) + self.slot_count(Kind::Scale)
    }

    pub(super) fn has_segment_ranges(&self) -> bool {
        self.segment_count > 1
    }
}

/// Whether `bytes` carry the tag of any kind of ACL data.
pub(super) fn has_tag(bytes: &[u8]) -> bool {
    let tag = word(bytes.as_chunks().0, at::TAG / 4);
    matches!(tag, TRACKS_TAG | DATABASE_TAG | ACL_1_TAG)
}

/// Refuses, by name, whatever is not transform tracks of a known version.
fn check_kind_of_data(words: &[Word]) -> Result<(), Error> {
    match word(words, at::TAG / 4) {
        TRACKS_TAG => {}
        DATABASE_TAG => return Err(Fault::Database.at(at::TAG)),
        ACL_1_TAG => return Err(Fault::Acl1.at(at::TAG)),
        _ => return Err(Fault::BadTag.at(at::TAG)),
    }
    let [low, high, algorithm, track_type] = word(words, at::VERSION / 4).to_le_bytes();
    let version = u16::from_le_bytes([low, high]);
    Fault::UnsupportedVersion(version).unless(matches!(version, 7..=10), at::VERSION)?;
    Fault::UnknownAlgorithm(algorithm).unless(algorithm == 0, at::ALGORITHM)?;
    Fault::ScalarTracks.unless(track_type > 4, at::TRACK_TYPE)?;
    Fault::UnknownTrackType(track_type).unless(track_type == TRANSFORM_TRACKS, at::TRACK_TYPE)
}

/// A stored offset, counted from the start of the tracks instead.
pub(super) fn from_start(stored: u32) -> usize {
    stored.saturating_add(OFFSET_BASE) as usize
}

/// Checks the bone count that is stored at `offset`.
pub(super) fn bone_count(stored: u32, offset: usize) -> Result<u16, Error> {
    u16::try_from(stored).map_err(|_| Fault::TooManyBones.at(offset))
}

/// The rate with these float `bits`, if it is positive and fits.
pub(super) fn rate(bits: u32) -> Option<Rate> {
    let fixed = float::to_fixed(bits, 32).filter(|&fixed| fixed > 0)?;
    Some(Rate::from_fixed(U32F32::from_bits(fixed.cast_unsigned())))
}
