//! The variable-length codes for the change of one value between two frames.

use super::Key;
use super::bits::{ByteSource, Window};
use core::ops::RangeInclusive;

/// The changes that have a short code, for translations and for angle steps alike.
const SHORT_RANGE: RangeInclusive<i16> = -64..=63;
/// An angle code that is not 0 starts with a 1 and three bits for the width of its field.
const PREFIX_BITS: u32 = 4;
/// The prefix of a field as wide as a whole angle.
const LONG_PREFIX: u32 = 0b1111;
/// A prefix and the sign of its field tell a code's length, and what to add to the code to get
/// its step.
const INDEX_BITS: u32 = PREFIX_BITS + 1;
/// An entry has that addend in its low half, and 32 less the length from this bit up.
const SHIFT_PLACE: u32 = 27;

/// The angle codes of one key, and the key.
#[derive(Clone, Copy)]
pub(super) struct AngleCodes {
    entries: &'static Entries,
    key: Key,
}

type Entries = [u32; 1 << INDEX_BITS];

static ENTRIES: [Entries; 3] = [entries(Key::Zero), entries(Key::Two), entries(Key::Four)];

const fn entries(key: Key) -> Entries {
    let mut entries = [0; 1 << INDEX_BITS];
    let (mut unfilled, mut index): (&mut [u32], u32) = (&mut entries, 0);
    while let [entry, later @ ..] = unfilled {
        let (len, addend) = describe(index >> 1, index & 1 == 1, key);
        *entry = (32 - len) << SHIFT_PLACE | addend as u16 as u32;
        (unfilled, index) = (later, index + 1);
    }
    entries
}

/// The length of the codes that start so, and their steps less the codes read as numbers.
const fn describe(prefix: u32, is_negative: bool, key: Key) -> (u32, i32) {
    let (width, covered) = match prefix {
        0..0b1000 => return (1, 0),
        0b1000 => return (PREFIX_BITS, -1 - 0b1000),
        LONG_PREFIX => (key.angle_bits(), 0),
        // Each short width leaves out the steps that narrower ones cover.
        _ => (prefix - 0b1000, 1 << (prefix - 0b1001)),
    };
    let addend = if is_negative {
        -(1 << width) - covered
    } else {
        covered
    };
    (PREFIX_BITS + width, addend - (prefix << width) as i32)
}

impl AngleCodes {
    #[inline(always)]
    pub(super) fn of(key: Key) -> Self {
        let entries = ENTRIES.get(key as usize / 2).unwrap_or(&ENTRIES[0]);
        Self { entries, key }
    }

    /// Reads the change of an angle and adds it.
    #[inline(always)]
    pub(super) fn advance(self, angle: &mut i16, window: &mut Window, input: &mut impl ByteSource) {
        // More than half of all codes are the single bit 0.
        if window.starts_with_zero() {
            return window.skip(1);
        }
        window.top_up(input);
        *angle = angle.wrapping_add(self.step(window) << self.key.dropped_bits());
    }

    /// Reads a code, and tells whether it is long where a short one would do.
    #[inline(always)]
    pub(super) fn is_wasteful(self, window: &mut Window, input: &mut impl ByteSource) -> bool {
        window.top_up(input);
        let is_long = window.peek() >> (32 - PREFIX_BITS) == LONG_PREFIX;
        SHORT_RANGE.contains(&self.step(window)) && is_long
    }

    /// Takes a code of any kind, with no branch.
    #[inline(always)]
    fn step(self, window: &mut Window) -> i16 {
        let index = (window.peek() >> (32 - INDEX_BITS)) as usize;
        let entry = self.entries.get(index).copied().unwrap_or(0);
        window.take_down(entry >> SHIFT_PLACE).wrapping_add(entry) as i16
    }
}

/// Reads the change of a translation: `0` and 7 bits, or `1` and 16.
#[inline(always)]
pub(super) fn translation_change(window: &mut Window, input: &mut impl ByteSource) -> i16 {
    window.top_up_by_call(input);
    let is_short = window.starts_with_zero();
    window.skip(1);
    if is_short {
        window.take(7)
    } else {
        window.read(16, input)
    }
}

/// Reads a translation's code, and tells whether it is long where a short one would do.
pub(super) fn is_wasteful_translation(window: &mut Window, input: &mut impl ByteSource) -> bool {
    window.top_up_by_call(input);
    let is_long = !window.starts_with_zero();
    SHORT_RANGE.contains(&translation_change(window, input)) && is_long
}
