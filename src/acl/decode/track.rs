//! An animated sub-track within one segment, with its two ranges folded into one.

use super::floats::{Floats, read_planar};
use super::number::{Value, part, short_part};
use super::rotation::{self, rebuild_w};
use crate::acl::header::{RANGE_FIELDS, Section};
use crate::acl::layout::bits_at;
use crate::acl::words::Entry;
use bytemuck::{Pod, Zeroable};

/// The widest integers that take two products instead of three, and lie within seven bytes.
pub(super) const SHORT_WIDTH: u8 = 16;

/// A component is `base + reach × stored / 2^width`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Track {
    pub(super) width: u8,
    pub(super) exponent: u8,
    /// The bone that it moves, for whoever keeps the track.
    pub(super) bone: u16,
    bases: [i32; 3],
    reaches: [i32; 3],
}

/// An animated sub-track, and its values in the two keys around the playhead.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct KeyedTrack {
    pub(super) track: Track,
    pub(super) keys: [Value; 2],
}

impl Track {
    /// Starts from the clip range of sub-track `index` of `section`, among its `floats`.
    #[inline]
    pub(super) fn set_clip_range(&mut self, floats: &Floats<'_>, section: &Section, index: usize) {
        if section.is_rotation()
            && let Some(span) = floats.planar::<RANGE_FIELDS, 21>(index)
            && let (Some(minimum), Some(extent)) = (span.first_chunk(), span.last_chunk())
        {
            self.exponent = rotation::EXPONENT as u8;
            read_planar(&mut self.bases, minimum);
            read_planar(&mut self.reaches, extent);
        } else {
            self.set_any_clip_range(floats, section, index);
        }
    }

    #[inline(never)]
    fn set_any_clip_range(&mut self, floats: &Floats<'_>, section: &Section, index: usize) {
        let entry = section.clip_range(index);
        let exponent = if section.is_rotation() {
            rotation::EXPONENT
        } else {
            floats.shared_exponent(entry.first, RANGE_FIELDS)
        };
        self.exponent = exponent as u8;
        floats.read_units(&mut self.bases, entry, exponent);
        floats.read_units(
            &mut self.reaches,
            Entry {
                first: entry.field(3),
                ..entry
            },
            exponent,
        );
    }

    /// Narrows the range to a segment's, whose minimum and extent are in 255ths of it. Its six
    /// bytes start `stored`, and lie `stride` apart.
    #[inline]
    pub(super) fn narrow(&mut self, stored: &[u8], stride: usize) -> Option<()> {
        for (axis, (base, reach)) in self.bases.iter_mut().zip(&mut self.reaches).enumerate() {
            // 256 / 255 is (1 + 2⁻⁸)(1 + 2⁻¹⁶), to 32 bits.
            let nearly = reach.wrapping_add(*reach >> 8);
            let stretched = nearly.wrapping_add(nearly >> 16);
            let times = |field: usize| {
                let count = i32::from(*stored.get(field * stride)?);
                Some((stretched >> 8) * count + (((stretched & 0xFF) * count) >> 8))
            };
            *base = base.wrapping_add(times(axis)?);
            *reach = times(3 + axis)?;
        }
        Some(())
    }

    /// At width 0, the six bytes hold three 16-bit integers instead, which stay all through the
    /// segment. They are big-endian where they are planar.
    #[cold]
    #[inline(never)]
    pub(super) fn hold(&mut self, stored: &[u8], stride: usize) -> Option<()> {
        for (axis, (base, reach)) in self.bases.iter_mut().zip(&self.reaches).enumerate() {
            *base = long_component(held(stored, stride, axis)?, 32, *base, *reach);
        }
        Some(())
    }

    /// Lengthens the reach by 2^width / (2^width − 1), so that the largest integer covers the whole
    /// extent. With r = 2^−width, that is (1 + r)(1 + r²)(1 + r⁴)…
    #[inline]
    pub(super) fn stretch(&mut self) {
        let mut shift = u32::from(self.width);
        while (1..32).contains(&shift) {
            self.reaches = self.reaches.map(|reach| reach.wrapping_add(reach >> shift));
            shift *= 2;
        }
    }

    /// Reads a value whose width is at most [`SHORT_WIDTH`], after `skipped` bits of `window`.
    #[inline(never)]
    pub(super) fn read_short(&self, value: &mut Value, window: &[u8; 7], skipped: u32) {
        let ([a, b, c, d, e, f, g], width) = (window.map(u32::from), u32::from(self.width) % 32);
        // Each integer is moved to the top of a word. As the first leaves, the third comes in.
        let tail = (e << 16 | f << 8 | g).wrapping_shl(skipped);
        let first = (a << 24 | b << 16 | c << 8 | d).wrapping_shl(skipped) | tail >> 24;
        let second = first << width | (tail << 8 >> 16) << width >> 16;
        let below = u32::MAX >> width;
        let fields = self
            .bases
            .iter()
            .zip(&self.reaches)
            .zip([first, second, second << width]);
        for (component, ((base, reach), integer)) in value.iter_mut().zip(fields) {
            *component = base.wrapping_add(short_part(*reach, (integer & !below) >> 16));
        }
        self.complete(value);
    }

    /// Reads a value of any width but that of floats, at `bit` of `bytes`.
    #[inline]
    pub(super) fn read_long(&self, value: &mut Value, bytes: &[u8], mut bit: u32) {
        for ((component, base), reach) in value.iter_mut().zip(&self.bases).zip(&self.reaches) {
            *component = long_component(bits_at(bytes, bit), self.width.into(), *base, *reach);
            bit = bit.wrapping_add(self.width.into());
        }
        self.complete(value);
    }

    /// Adds a rotation's w, or a vector's exponent, which is always larger than a rotation's.
    #[inline]
    fn complete(&self, [x, y, z, last]: &mut Value) {
        *last = match u32::from(self.exponent) {
            rotation::EXPONENT => rebuild_w(*x, *y, *z),
            exponent => exponent.cast_signed(),
        };
    }
}

/// The integer that width 0 holds for `axis`, out of 2³². Over 65,535, that is its bits repeated.
#[inline(never)]
fn held(stored: &[u8], stride: usize, axis: usize) -> Option<u32> {
    let pair = [
        *stored.get(2 * axis * stride)?,
        *stored.get((2 * axis + 1) * stride)?,
    ];
    let held = if stride == 1 {
        u16::from_le_bytes(pair)
    } else {
        u16::from_be_bytes(pair)
    };
    Some(u32::from(held) * 0x1_0001)
}

/// The component for the integer in the top `width` of `bits`.
#[inline(never)]
fn long_component(bits: u32, width: u32, base: i32, reach: i32) -> i32 {
    base.wrapping_add(part(reach, bits & !u32::MAX.unbounded_shr(width)))
}
