//! What a clip stores once: sub-track types, constants and clip ranges.

use super::header::{Header, Section, TYPES_PER_WORD, at};
use super::words::{
    EXPONENT_OF_FOUR, EXPONENT_OF_INFINITY, EXPONENT_OF_TWO, Word, check_floats, require_words,
    word_at, words_at,
};
use super::{Fault, Storage};
use crate::Error;

/// The header, and the bytes from the start of the tracks to at least the end of the clip ranges.
#[derive(Clone, Copy, Debug)]
#[repr(C)] // Thumb loads reach only the first 128 bytes.
pub(super) struct Tables<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) header: Header,
}

/// Finds, in order, the bones whose sub-track of one kind is stored in one way.
#[derive(Clone, Debug)]
pub(super) struct Bones {
    storage: Storage,
    /// The higher bit of each type in this word that matches and is still to come, from the top.
    matches: u32,
    bone: usize,
}

impl<'a> Tables<'a> {
    pub(super) const EMPTY: Self = Self {
        bytes: &[],
        header: Header::EMPTY,
    };

    /// Checks that the tables are there, agree with the header, and hold usable floats.
    #[inline]
    pub(super) fn check(&self) -> Result<(), Error> {
        self.header
            .sections
            .iter()
            .try_for_each(|section| self.check_section(section))?;
        self.check_count(at::SLOTS, self.header.slot_count)
    }

    #[inline(never)]
    fn check_section(&self, section: &Section) -> Result<(), Error> {
        let start = &section.start;
        require_words(self.bytes, start.types, section.type_word_count.into())?;
        let (mut constant, mut animated) = (0, 0);
        for bone in 0..self.header.bone_count {
            let code = self.type_code(section, bone) as usize;
            Fault::BadSubTrackType.unless(code < 3, start.types + bone / TYPES_PER_WORD * 4)?;
            constant += code & 1;
            animated += code >> 1;
        }
        self.check_count(at::ANIMATED + 4 * section.kind as usize, animated)?;
        self.check_count(at::CONSTANT + 4 * section.kind as usize, constant)?;
        let limit = |rotation| {
            if section.is_rotation() {
                rotation
            } else {
                EXPONENT_OF_INFINITY
            }
        };
        check_floats(
            self.bytes,
            start.constants,
            section.constants_len(),
            limit(EXPONENT_OF_TWO),
        )?;
        check_floats(
            self.bytes,
            start.ranges,
            section.ranges_len(),
            limit(EXPONENT_OF_FOUR),
        )
    }

    fn check_count(&self, offset: usize, count: usize) -> Result<(), Error> {
        Fault::BadCount.unless(word_at(self.bytes, offset) as usize == count, offset)
    }

    /// The two-bit type of `bone`.
    #[inline(never)]
    pub(super) fn type_code(&self, section: &Section, bone: usize) -> u32 {
        if section.type_word_count == 0 {
            return Storage::Default as u32;
        }
        self.type_word(section, bone) << (2 * (bone % TYPES_PER_WORD)) >> 30
    }

    /// The matches in the next word from `bone` on that has any, and that word's first bone.
    #[inline(never)]
    fn next_matches(&self, section: &Section, bone: usize, storage: Storage) -> (u32, usize) {
        const LOW_BITS: u32 = 0x5555_5555;
        let mut bone = bone.div_ceil(TYPES_PER_WORD) * TYPES_PER_WORD;
        while bone < self.header.bone_count {
            let different = self.type_word(section, bone) ^ (storage as u32 * LOW_BITS);
            match !(different | different << 1) & !LOW_BITS {
                0 => bone += TYPES_PER_WORD,
                matches => return (matches, bone),
            }
        }
        (1 << 31, bone)
    }

    fn type_word(&self, section: &Section, bone: usize) -> u32 {
        word_at(self.bytes, section.start.types + bone / TYPES_PER_WORD * 4)
    }

    pub(super) fn types(&self, section: &Section) -> &'a [Word] {
        words_at(
            self.bytes,
            section.start.types,
            section.type_word_count.into(),
        )
    }

    pub(super) fn constants(&self, section: &Section) -> &'a [Word] {
        words_at(self.bytes, section.start.constants, section.constants_len())
    }

    pub(super) fn clip_ranges(&self, section: &Section) -> &'a [Word] {
        words_at(self.bytes, section.start.ranges, section.ranges_len())
    }
}

impl Bones {
    #[inline]
    pub(super) fn new(storage: Storage) -> Self {
        Self {
            storage,
            matches: 0,
            bone: 0,
        }
    }

    /// The next such bone. The section's count says how many there are; later ones are no bones.
    #[inline]
    pub(super) fn next(&mut self, tables: &Tables<'_>, section: &Section) -> usize {
        if self.matches == 0 {
            (self.matches, self.bone) = tables.next_matches(section, self.bone, self.storage);
        }
        while self.matches >> 31 == 0 {
            self.matches <<= 2;
            self.bone += 1;
        }
        self.matches <<= 2;
        self.bone += 1;
        self.bone - 1
    }
}
