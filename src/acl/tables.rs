//! What a clip stores once: sub-track types, constants and clip ranges.

use super::header::{Header, at};
use super::words::{Entry, Word, word, words_at};
use super::{Fault, Kind, Storage};
use crate::Error;

const TYPES_PER_WORD: usize = 16;
/// A clip range or a segment range: minimum x, y, z, then extent x, y, z.
pub(super) const RANGE_FIELDS: usize = 6;

const SIGN: u32 = 1 << 31;
const FLOAT_TWO: u32 = 0x4000_0000;
const FLOAT_FOUR: u32 = 0x4080_0000;
const FLOAT_INFINITY: u32 = 0x7F80_0000;

/// The header, and the bytes from the start of the tracks to at least the end of the clip ranges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tables<'a> {
    pub(super) header: Header,
    pub(super) bytes: &'a [u8],
}

/// The types of one kind, bone after bone. Past the last word every bone is default.
#[derive(Clone, Debug)]
pub(super) struct Types<'a> {
    words: core::slice::Iter<'a, Word>,
    /// The codes that are left of a word, at the top, then a one that marks their end.
    codes: u32,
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
        let mut types = Types::new(words_at(self.bytes, offset, len)?);
        let (mut constant, mut animated) = (0, 0);
        for bone in 0..self.header.bone_count() {
            let code = types.next_code();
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

    /// Checks that a table's magnitudes are below the float with the bits `limit`.
    fn check_floats(&self, (offset, len): (usize, usize), limit: u32) -> Result<(), Error> {
        let floats = words_at(self.bytes, offset, len)?;
        (0..len).try_for_each(|index| {
            Fault::BadFloat.unless(word(floats, index) & !SIGN < limit, offset + 4 * index)
        })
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

    pub(super) fn types(&self, kind: Kind) -> Types<'a> {
        Types::new(self.words(self.header.types_table(kind)))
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

impl<'a> Types<'a> {
    const USED_UP: u32 = 1 << 31;

    fn new(words: &'a [Word]) -> Self {
        Self {
            words: words.iter(),
            codes: Self::USED_UP,
        }
    }

    #[inline]
    fn next_code(&mut self) -> u32 {
        let mut codes = self.codes;
        self.codes <<= 2;
        if self.codes == 0 {
            codes = self
                .words
                .next()
                .map_or(0, |word| u32::from_le_bytes(*word));
            self.codes = codes << 2 | 0b10;
        }
        codes >> 30
    }

    /// The type of the next bone.
    #[inline]
    pub(super) fn next(&mut self) -> Storage {
        match self.next_code() {
            0 => Storage::Default,
            1 => Storage::Constant,
            _ => Storage::Animated,
        }
    }
}
