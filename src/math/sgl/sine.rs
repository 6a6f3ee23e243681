//! SGL's sine table, rebuilt at compile time, and the two quirks in how it is read.

use super::{Angle, Fixed};
use crate::math::sine::{Rounding, quarter_wave};

/// The table's steps in a quarter turn. The lowest bit of an angle is ignored.
const QUARTER: usize = 8192;

/// At 135° and 315° SGL reads a value that is one less than at 45°.
const LOW_STEP: usize = QUARTER * 3 / 2;

/// From 315° on, SGL's cosine reads one step ahead.
const COSINE_SKIPS_FROM: u16 = 0xE000;

/// 65536 × sine, rounded down, up to but without the right angle.
static QUARTER_WAVE: [u16; QUARTER] = quarter_wave(QUARTER as u32, 16, Rounding::Down);

/// `slSin`: one look-up in a 16 KB table, which only programs that use it link.
pub fn sin(angle: Angle) -> Fixed {
    let half_turn_step = usize::from(angle.to_bits() & 0x7FFF) / 2;
    let step = half_turn_step.min(2 * QUARTER - half_turn_step);
    let stored = QUARTER_WAVE.get(step).map_or(1 << 16, |&sine| sine.into());
    let magnitude = stored - i32::from(half_turn_step == LOW_STEP);
    let is_negative = angle.to_bits() >= 0x8000;
    Fixed::from_bits(if is_negative { -magnitude } else { magnitude })
}

/// `slCos`: a quarter turn on in the table of [`sin`], and one step more from 315°.
pub fn cos(angle: Angle) -> Fixed {
    let skips = angle.to_bits() >= COSINE_SKIPS_FROM;
    sin(angle.wrapping_add(Angle::from_bits(if skips { 0x4002 } else { 0x4000 })))
}
