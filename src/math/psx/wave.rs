//! The console's two sine waves, rebuilt at compile time.

use super::FRACTION_BITS;
use crate::math::sine::{self, Rounding};
use fixed::types::I4F12;

/// The steps of an angle in a whole turn.
pub const TURN: i32 = 4096;
const HALF_TURN: u32 = 2048;
const QUARTER_TURN: u32 = 1024;

static QUARTER_WAVE: [u16; QUARTER_TURN as usize + 1] =
    sine::quarter_wave(QUARTER_TURN, FRACTION_BITS, Rounding::Nearest);

/// The matrix routine's own wave, which turns back one step before its peak. It is kept whole,
/// 8 KB, because folding it would cost a tenth of a bone's time.
static MATRIX_WAVE: [i16; TURN as usize] = {
    let mut wave = [0; TURN as usize];
    let (mut unfilled, mut index): (&mut [i16], _) = (&mut wave, 0);
    while let [entry, later @ ..] = unfilled {
        *entry = unfold(&QUARTER_WAVE, index, HALF_TURN - 1);
        (unfilled, index) = (later, index + 1);
    }
    wave
};

/// The SDKs' `rsin`: the sine, rounded to nearest. One table look-up.
pub fn rsin(angle: i32) -> I4F12 {
    I4F12::from_bits(unfold(&QUARTER_WAVE, angle.cast_unsigned(), HALF_TURN))
}

/// The SDKs' `rcos`: the cosine, rounded to nearest. One table look-up.
pub fn rcos(angle: i32) -> I4F12 {
    rsin(angle.wrapping_add(TURN / 4))
}

/// The matrix routine's own sine and cosine.
#[inline(always)]
pub(super) fn sin_cos(angle: i16) -> (i32, i32) {
    // The console mirrors the wave for a negative angle, which comes to reading one step earlier.
    let step = (i32::from(angle) + (i32::from(angle) >> 31)).cast_unsigned();
    let wave = |step: u32| {
        let sine = MATRIX_WAVE.get(step as usize % MATRIX_WAVE.len());
        sine.map_or(0, |&sine| sine.into())
    };
    (wave(step), wave(step.wrapping_add(QUARTER_TURN)))
}

/// Step `index` of a whole wave whose first half is symmetric about half of `mirror`.
const fn unfold(quarter: &[u16], index: u32, mirror: u32) -> i16 {
    let rising = index % HALF_TURN;
    let step = if rising <= mirror / 2 {
        rising
    } else {
        mirror - rising
    };
    match quarter.split_at_checked(step as usize) {
        Some((_, [sine, ..])) if index & HALF_TURN == 0 => sine.cast_signed(),
        Some((_, [sine, ..])) => sine.cast_signed().wrapping_neg(),
        _ => 0,
    }
}
