//! The variable-length codes for the change of one value between two frames.

use super::Key;
use super::bits::{Supply, Window};
use core::ops::RangeInclusive;

/// The changes that have a short code, for translations and for angle steps alike.
const SHORT_RANGE: RangeInclusive<i16> = -64..=63;
/// An angle code that is not 0 starts with a 1 and three bits of width.
const PREFIX_BITS: u32 = 4;
/// The width that stands for a whole angle's.
const LONG_WIDTH: u32 = 7;
/// What follows the leading 1 of the longest short code.
const INDEX_BITS: u32 = 9;

/// The short code that each run of bits after a leading 1 starts with.
static SHORT_CODES: ShortCodes = ShortCodes::new();

/// Two tables of bytes, which a small core indexes with no scaling.
struct ShortCodes {
    /// The code's length, or 0 for a long code.
    lengths: [u8; 1 << INDEX_BITS],
    steps: [i8; 1 << INDEX_BITS],
}

impl ShortCodes {
    const fn new() -> Self {
        let (mut lengths, mut steps) = ([0; 1 << INDEX_BITS], [0; 1 << INDEX_BITS]);
        let mut unfilled: (&mut [u8], &mut [i8]) = (&mut lengths, &mut steps);
        let mut index = 0;
        while let ([length, later_lengths @ ..], [step, later_steps @ ..]) = unfilled {
            let width = index >> (INDEX_BITS - 3);
            if width != LONG_WIDTH {
                *length = (PREFIX_BITS + width) as u8;
                *step = short_step(width, (index << 2) as i8);
            }
            (unfilled, index) = ((later_lengths, later_steps), index + 1);
        }
        Self { lengths, steps }
    }
}

/// The step held in the top `width` of `bits`. Each width leaves out what narrower ones cover.
const fn short_step(width: u32, bits: i8) -> i8 {
    if width == 0 {
        return -1;
    }
    let (value, covered) = (bits >> (8 - width), 1 << (width - 1));
    if value < 0 {
        value - covered
    } else {
        value + covered
    }
}

/// Reads the change of a translation: `0` and 7 bits, or `1` and 16.
#[inline(always)]
pub(super) fn translation_change(window: &mut Window, supply: &mut impl Supply) -> i16 {
    window.top_up(supply);
    let is_short = window.starts_with_zero();
    window.skip(1);
    if is_short {
        window.take(7)
    } else {
        window.read(16, supply)
    }
}

/// Reads the change of an angle and adds it. More than half of all codes are the single bit 0.
#[inline(always)]
pub(super) fn advance_angle(
    angle: &mut i16,
    key: Key,
    window: &mut Window,
    supply: &mut impl Supply,
) {
    if window.starts_with_zero() {
        return window.skip(1);
    }
    if window.is_low() {
        window.refill(supply);
        // The 1 may have been the marker of an empty window.
        if window.starts_with_zero() {
            return window.skip(1);
        }
    }
    *angle = angle.wrapping_add(nonzero_step(key, window) << key.dropped_bits());
}

#[inline(always)]
fn nonzero_step(key: Key, window: &mut Window) -> i16 {
    let index = (window.peek() << 1 >> (32 - INDEX_BITS)) as usize;
    match (SHORT_CODES.lengths.get(index), SHORT_CODES.steps.get(index)) {
        (Some(&length @ 1..), Some(&step)) => {
            window.skip(length.into());
            step.into()
        }
        _ => {
            window.skip(PREFIX_BITS);
            window.take(key.angle_bits())
        }
    }
}

/// Reads a translation's code, and tells whether it is long where a short one would do.
pub(super) fn is_wasteful_translation(window: &mut Window, supply: &mut impl Supply) -> bool {
    window.top_up(supply);
    let is_long = !window.starts_with_zero();
    SHORT_RANGE.contains(&translation_change(window, supply)) && is_long
}

/// Reads an angle's code, and tells whether it is long where a short one would do.
#[inline(always)]
pub(super) fn is_wasteful_angle(key: Key, window: &mut Window, supply: &mut impl Supply) -> bool {
    window.top_up(supply);
    if window.starts_with_zero() {
        window.skip(1);
        return false;
    }
    let is_long = window.peek() << 1 >> 29 == LONG_WIDTH;
    SHORT_RANGE.contains(&nonzero_step(key, window)) && is_long
}
