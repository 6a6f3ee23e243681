//! What a clip stores once: sub-track types, constants and clip ranges.

use super::header::{Header, at};
use super::words::{
    Entry, FLOAT_FOUR, FLOAT_INFINITY, FLOAT_TWO, SIGN, Word, check_floats, word, words_at,
};
use super::{Fault, Kind, Storage};
use crate::Error;
use core::slice;

const TYPES_PER_WORD: usize = 16;
/// A clip range or a segment range: minimum x, y, z, then extent x, y, z.
pub(super) const RANGE_FIELDS: usize = 6;

/// The header, and the bytes from the start of the tracks to at least the end of the clip ranges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tables<'a> {
    pub(super) header: Header,
    pub(super) bytes: &'a [u8],
}

/// The bones whose sub-track of one kind is stored in one way, in order. It may go on past the
/// last bone, as far as the end of a word.
#[derive(Clone, Debug)]
pub(super) struct Bones<'a> {
    words: slice::Iter<'a, Word>,
    /// The wanted code, in every place of a word.
    wanted: u32,
    /// The higher bit of each code that matches and is still to come, with the next at the top.
    matches: u32,
    bone: usize,
    next_word_bone: usize,
}

impl Header {
    /// The offset and the length in words of the types of `kind`.
    fn types_table(&self, kind: Kind) -> (usize, usize) {
        let len = self.bone_count().div_ceil(TYPES_PER_WORD);
        let stored = kind != Kind::Scale || self.format.has_scale();
        table(
            self.types_at,
            kind.start(|_| len),
            len * usize::from(stored),
        )
    }

    fn constants_table(&self, kind: Kind) -> (usize, usize) {
        let len = |kind| self.constant_count(kind) * self.format.component_count(kind);
        table(self.constants_at, kind.start(len), len(kind))
    }

    fn ranges_table(&self, kind: Kind) -> (usize, usize) {
        let len = |kind| self.ranged_count(kind) * RANGE_FIELDS;
        table(self.ranges_at, kind.start(len), len(kind))
    }

    /// Where the clip ranges, the last of the tables, end.
    pub(super) fn tables_end(&self) -> usize {
        let (offset, len) = self.ranges_table(Kind::Scale);
        offset.saturating_add(4 * len)
    }
}

fn table(base: usize, words_before: usize, len: usize) -> (usize, usize) {
    (base.saturating_add(4 * words_before), len)
}

impl<'a> Tables<'a> {
    /// Checks that the tables are there, agree with the header, and hold usable floats.
    pub(super) fn check(&self) -> Result<(), Error> {
        for kind in Kind::ALL {
            self.check_types(kind)?;
        }
        self.check_count(at::SLOTS, self.header.total_slot_count())?;
        for kind in Kind::ALL {
            let limit = |rotation| kind.pick([rotation, FLOAT_INFINITY, FLOAT_INFINITY]);
            self.check_floats(self.header.constants_table(kind), limit(FLOAT_TWO))?;
            self.check_floats(self.header.ranges_table(kind), limit(FLOAT_FOUR))?;
            self.check_extents(kind)?;
        }
        Ok(())
    }

    fn check_types(&self, kind: Kind) -> Result<(), Error> {
        let (offset, len) = self.header.types_table(kind);
        let types = words_at(self.bytes, offset, len)?;
        let (mut constant, mut animated) = (0, 0);
        for bone in 0..self.header.bone_count() {
            let code = type_code(types, bone);
            Fault::BadSubTrackType.unless(code < 3, offset + bone / TYPES_PER_WORD * 4)?;
            constant += code as usize & 1;
            animated += code as usize >> 1;
        }
        self.check_count(at::ANIMATED + 4 * kind as usize, animated)?;
        self.check_count(at::CONSTANT + 4 * kind as usize, constant)
    }

    fn check_count(&self, offset: usize, count: usize) -> Result<(), Error> {
        let stored = word(self.bytes.as_chunks().0, offset / 4);
        Fault::BadCount.unless(stored as usize == count, offset)
    }

    fn check_floats(&self, (offset, len): (usize, usize), limit: u32) -> Result<(), Error> {
        check_floats(words_at(self.bytes, offset, len)?, offset, limit)
    }

    fn check_extents(&self, kind: Kind) -> Result<(), Error> {
        let (offset, _) = self.header.ranges_table(kind);
        let (ranges, count) = (self.ranges(kind), self.header.ranged_count(kind));
        for index in 0..count {
            let entry = Entry::new(kind == Kind::Rotation, index, count, RANGE_FIELDS);
            for place in (3..RANGE_FIELDS).map(|field| entry.field(field)) {
                Fault::BadFloat.unless(word(ranges, place) <= SIGN, offset + 4 * place)?;
            }
        }
        Ok(())
    }

    pub(super) fn types(&self, kind: Kind) -> &'a [Word] {
        self.words(self.header.types_table(kind))
    }

    #[inline]
    pub(super) fn bones(&self, kind: Kind, storage: Storage) -> Bones<'a> {
        Bones {
            words: self.types(kind).iter(),
            wanted: storage as u32 * 0x5555_5555,
            matches: 0,
            bone: 0,
            next_word_bone: 0,
        }
    }

    pub(super) fn constants(&self, kind: Kind) -> &'a [Word] {
        self.words(self.header.constants_table(kind))
    }

    pub(super) fn ranges(&self, kind: Kind) -> &'a [Word] {
        self.words(self.header.ranges_table(kind))
    }

    fn words(&self, (offset, len): (usize, usize)) -> &'a [Word] {
        words_at(self.bytes, offset, len).unwrap_or_default()
    }
}

impl Iterator for Bones<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.matches == 0 {
            let different = u32::from_le_bytes(*self.words.next()?) ^ self.wanted;
            self.matches = !(different | different << 1) & 0xAAAA_AAAA;
            self.bone = self.next_word_bone;
            self.next_word_bone = self.bone.wrapping_add(TYPES_PER_WORD);
        }
        loop {
            let (bone, is_match) = (self.bone, self.matches >> 31 == 1);
            self.matches <<= 2;
            self.bone = bone.wrapping_add(1);
            if is_match {
                return Some(bone);
            }
        }
    }
}

/// The two-bit type of `bone`. Past the last word it is that of a default.
pub(super) fn type_code(types: &[Word], bone: usize) -> u32 {
    word(types, bone / TYPES_PER_WORD) << (2 * (bone % TYPES_PER_WORD)) >> 30
}
