//! The 84 bytes at the start of compressed tracks, and the layout that follows from them.

use super::words::{Entry, require_words, word_at};
use super::{Fault, Format, Kind};
use crate::Error;
use crate::math::float;

pub(super) const HEADER_LEN: usize = 0x54;
/// Tracks are shorter than this, so that a word can count their bits and sums of offsets fit.
pub(super) const SIZE_LIMIT: u32 = 1 << 29;
/// Stored offsets count from this byte.
const OFFSET_BASE: usize = 0x20;

pub(super) const TYPES_PER_WORD: usize = 16;
/// A clip range or a segment range: minimum x, y, z, then extent x, y, z.
pub(super) const RANGE_FIELDS: usize = 6;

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
#[repr(C)]
pub(super) struct Header {
    pub(super) format: Format,
    pub(super) size: usize,
    pub(super) bone_count: usize,
    pub(super) sample_count: u32,
    pub(super) rate_bits: u32,
    pub(super) segment_count: usize,
    pub(super) segment_headers_at: usize,
    /// The slots of all kinds in a segment, with the padding of the rotations.
    pub(super) slot_count: usize,
    /// Where the clip ranges, the last of the tables, end.
    pub(super) tables_end: usize,
    pub(super) sections: [Section; 3],
}

/// One kind's part of each table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Section {
    pub(super) kind: Kind,
    pub(super) component_count: u8,
    pub(super) type_word_count: u16,
    pub(super) constant_count: u16,
    pub(super) animated_count: u16,
    /// The animated sub-tracks that have a clip range and slots: all of them, or none.
    pub(super) ranged_count: u16,
    pub(super) start: Places,
}

/// A byte offset in each of the three tables, and a slot number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Places {
    pub(super) types: usize,
    pub(super) constants: usize,
    pub(super) ranges: usize,
    pub(super) slot: usize,
}

impl Header {
    pub(super) const EMPTY: Self = Self {
        format: Format::new(0, 0),
        size: 0,
        bone_count: 0,
        sample_count: 0,
        rate_bits: 0,
        segment_count: 0,
        segment_headers_at: 0,
        slot_count: 0,
        tables_end: 0,
        sections: [Section::EMPTY; 3],
    };

    /// Fills the header in from `bytes`. It is large to return on a small stack.
    #[inline(never)]
    pub(super) fn read(&mut self, bytes: &[u8]) -> Result<(), Error> {
        require_words(bytes, 0, at::BONES / 4)?;
        check_kind_of_data(word_at(bytes, at::TAG), word_at(bytes, at::VERSION))?;
        require_words(bytes, 0, HEADER_LEN / 4)?;
        self.format = Format::new(
            word_at(bytes, at::VERSION) as u16,
            word_at(bytes, at::FLAGS),
        );
        self.size = word_at(bytes, at::SIZE) as usize;
        self.bone_count = word_at(bytes, at::BONES) as usize;
        self.sample_count = word_at(bytes, at::SAMPLES);
        self.rate_bits = word_at(bytes, at::RATE);
        self.segment_count = word_at(bytes, at::SEGMENTS) as usize;
        self.segment_headers_at = offset_at(bytes, at::SEGMENT_HEADERS);
        self.check()?;
        let mut next = Places {
            types: offset_at(bytes, at::TYPES),
            constants: offset_at(bytes, at::CONSTANTS),
            ranges: offset_at(bytes, at::RANGES),
            slot: 0,
        };
        for kind in Kind::ALL {
            self.read_section(kind, bytes, &mut next);
        }
        (self.slot_count, self.tables_end) = (next.slot, next.ranges);
        Ok(())
    }

    fn check(&self) -> Result<(), Error> {
        let rotation_format = self.format.rotation_format();
        Fault::Database.unless(!self.format.needs_database(), at::FLAGS)?;
        Fault::UnknownRotationFormat(rotation_format)
            .unless(matches!(rotation_format, 0 | 2 | 3), at::FLAGS)?;
        Fault::TooLarge.unless(self.size < SIZE_LIMIT as usize, at::SIZE)?;
        Fault::TooManyBones.unless(u16::try_from(self.bone_count).is_ok(), at::BONES)?;
        if self.bone_count > 0 {
            Fault::NoFrames.unless(self.sample_count > 0, at::SAMPLES)?;
            Fault::BadRate.unless(float::to_rate(self.rate_bits).is_some(), at::RATE)?;
        }
        Fault::BadSegmentStart.unless(self.segment_count > 0, at::SEGMENTS)
    }

    /// Reads the section that starts at `next`, and moves that past it. Counts that do not fit are
    /// found when they are compared with the types.
    #[inline(never)]
    fn read_section(&mut self, kind: Kind, bytes: &[u8], next: &mut Places) {
        let has_types = kind != Kind::Scale || self.format.has_scale();
        let section = kind.pick_mut(&mut self.sections);
        section.kind = kind;
        section.component_count = self.format.component_count(kind) as u8;
        section.type_word_count =
            self.bone_count.div_ceil(TYPES_PER_WORD) as u16 * u16::from(has_types);
        section.constant_count = word_at(bytes, at::CONSTANT + 4 * kind as usize) as u16;
        section.animated_count = word_at(bytes, at::ANIMATED + 4 * kind as usize) as u16;
        section.ranged_count = section.animated_count * u16::from(self.format.is_variable(kind));
        section.start = *next;
        next.types += 4 * usize::from(section.type_word_count);
        next.constants += 4 * section.constants_len();
        next.ranges += 4 * section.ranges_len();
        next.slot += section.slot_count();
    }

    pub(super) fn section(&self, kind: Kind) -> &Section {
        kind.pick(&self.sections)
    }

    /// The samples, and the frame that closes a loop.
    pub(super) fn frame_count(&self) -> u32 {
        let closes_loop = self.format.wraps() && self.sample_count > 0;
        self.sample_count.saturating_add(closes_loop.into())
    }

    /// Whether this stands for a V0 file, and has only its counts and its rate.
    pub(super) fn is_plain(&self) -> bool {
        self.segment_count == 0
    }

    pub(super) fn has_segment_ranges(&self) -> bool {
        self.segment_count > 1
    }
}

impl Section {
    const EMPTY: Self = Self {
        kind: Kind::Rotation,
        component_count: 0,
        type_word_count: 0,
        constant_count: 0,
        animated_count: 0,
        ranged_count: 0,
        start: Places {
            types: 0,
            constants: 0,
            ranges: 0,
            slot: 0,
        },
    };

    pub(super) fn is_rotation(&self) -> bool {
        self.kind == Kind::Rotation
    }

    /// The floats in the constants.
    pub(super) fn constants_len(&self) -> usize {
        usize::from(self.constant_count) * usize::from(self.component_count)
    }

    /// The floats in the clip ranges.
    pub(super) fn ranges_len(&self) -> usize {
        usize::from(self.ranged_count) * RANGE_FIELDS
    }

    /// The slots in a segment, where rotations are padded to whole groups.
    pub(super) fn slot_count(&self) -> usize {
        let spare = if self.is_rotation() {
            Entry::GROUP - 1
        } else {
            0
        };
        (usize::from(self.ranged_count) + spare) & !spare
    }

    /// Where constant number `index` lies. Rotations that keep w are not planar.
    #[inline]
    pub(super) fn constant(&self, index: usize) -> Entry {
        let is_planar = self.is_rotation() && self.component_count == 3;
        Entry::new(
            is_planar,
            index,
            self.constant_count.into(),
            self.component_count.into(),
        )
    }

    /// Where the clip range of animated sub-track `index` lies.
    #[inline]
    pub(super) fn clip_range(&self, index: usize) -> Entry {
        Entry::new(
            self.is_rotation(),
            index,
            self.ranged_count.into(),
            RANGE_FIELDS,
        )
    }

    /// Where its range lies among those of a segment, whose groups are all whole.
    #[inline]
    pub(super) fn segment_range(&self, index: usize) -> Entry {
        Entry::new(
            self.is_rotation(),
            self.start.slot + index,
            usize::MAX,
            RANGE_FIELDS,
        )
    }
}

/// Whether `bytes` carry the tag of any kind of ACL data.
pub(super) fn has_tag(bytes: &[u8]) -> bool {
    matches!(
        word_at(bytes, at::TAG),
        TRACKS_TAG | DATABASE_TAG | ACL_1_TAG
    )
}

/// Refuses, by name, whatever is not transform tracks of a known version.
fn check_kind_of_data(tag: u32, version_word: u32) -> Result<(), Error> {
    match tag {
        TRACKS_TAG => {}
        DATABASE_TAG => return Err(Fault::Database.at(at::TAG)),
        ACL_1_TAG => return Err(Fault::Acl1.at(at::TAG)),
        _ => return Err(Fault::BadTag.at(at::TAG)),
    }
    let (version, [_, _, algorithm, track_type]) =
        (version_word as u16, version_word.to_le_bytes());
    Fault::UnsupportedVersion(version).unless(matches!(version, 7..=10), at::VERSION)?;
    Fault::UnknownAlgorithm(algorithm).unless(algorithm == 0, at::ALGORITHM)?;
    Fault::ScalarTracks.unless(track_type > 4, at::TRACK_TYPE)?;
    Fault::UnknownTrackType(track_type).unless(track_type == TRANSFORM_TRACKS, at::TRACK_TYPE)
}

/// The offset that is stored at `field`, counted from the start of the tracks instead.
#[inline(never)]
pub(super) fn offset_at(bytes: &[u8], field: usize) -> usize {
    word_at(bytes, field).min(SIZE_LIMIT) as usize + OFFSET_BASE
}
