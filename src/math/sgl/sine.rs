//! SGL's sine table, rebuilt at compile time, and the two quirks in how it is read.

use super::{Angle, Fixed};

/// The table's steps in a quarter turn. The lowest bit of an angle is ignored.
const QUARTER: usize = 8192;

/// At 135° and 315° SGL reads a value that is one less than at 45°.
const LOW_STEP: usize = QUARTER * 3 / 2;

/// From 315° on, SGL's cosine reads one step ahead.
const COSINE_SKIPS_FROM: u16 = 0xE000;

/// 65536 × sine, rounded down, up to but without the right angle.
static QUARTER_WAVE: [u16; QUARTER] = quarter_wave();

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

/// Turns a unit vector one step at a time. With 62 fraction bits it drifts by less than 2⁻⁴⁷,
/// and no true sine is within 2⁻³⁵ of rounding another way.
const fn quarter_wave() -> [u16; QUARTER] {
    const ONE: i128 = 1 << 62;
    const PI: i128 = 0xC90F_DAA2_2168_C235;
    const STEP: i128 = PI / (2 * QUARTER as i128);
    const STEP_SQUARED: i128 = STEP * STEP / ONE;
    const STEP_SINE: i128 = STEP - STEP * STEP_SQUARED / ONE / 6;
    const STEP_COSINE: i128 = ONE - STEP_SQUARED / 2 + STEP_SQUARED * STEP_SQUARED / ONE / 24;

    let mut table = [0; QUARTER];
    let (mut sine, mut cosine) = (0, ONE);
    let mut unfilled = table.as_mut_slice();
    while let [entry, later @ ..] = unfilled {
        *entry = (sine >> (62 - 16)) as u16;
        (sine, cosine) = (
            (sine * STEP_COSINE + cosine * STEP_SINE) >> 62,
            (cosine * STEP_COSINE - sine * STEP_SINE) >> 62,
        );
        unfilled = later;
    }
    table
}
