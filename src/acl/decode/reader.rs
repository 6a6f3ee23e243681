//! Reading the animated sub-tracks of one key.

use super::key::Key;
use super::number::{shift, significand, times_half_word, units};
use super::rotation::{self, Quaternion};
use super::vector::{Vector, shared_exponent};
use crate::Error;
use crate::acl::format::{WIDEST, component_bits};
use crate::acl::segment::{Slots, bits_at};
use crate::acl::tables::{RANGE_FIELDS, Tables};
use crate::acl::words::{Entry, FLOAT_INFINITY, FLOAT_TWO, SIGN, Word, word};
use crate::acl::{Fault, Kind};
use bytemuck::{Pod, Zeroable};

/// An animated sub-track within one segment, its two ranges folded into one: a component is
/// `base + reach × stored / 2^width`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Track {
    base: [i32; 3],
    reach: [u32; 3],
    width: u8,
    exponent: u8,
    /// The bone that it moves, for whoever keeps the track.
    pub(super) bone: u16,
}

/// Steps through the animated sub-tracks of one kind in one key.
pub(super) struct KeyReader<'a> {
    clip_ranges: &'a [Word],
    slots: Slots<'a>,
    bytes: &'a [u8],
    bit: u32,
    origin: usize,
    ranged_count: usize,
    is_rotation: bool,
    component_count: u8,
}

impl<'a> KeyReader<'a> {
    #[inline(never)]
    pub(super) fn new(tables: &Tables<'a>, key: &Key, kind: Kind) -> Self {
        let from = |offset: usize| tables.bytes.get(offset..).unwrap_or_default();
        Self {
            clip_ranges: tables.ranges(kind),
            slots: Slots::new(&tables.header, from(key.widths_at), key.widths_len, kind),
            bytes: from(key.at),
            bit: kind.pick(key.kind_starts),
            origin: key.origin,
            ranged_count: tables.header.ranged_count(kind),
            is_rotation: kind == Kind::Rotation,
            component_count: tables.header.format.component_count(kind) as u8,
        }
    }

    /// Passes over sub-track `index`.
    pub(super) fn skip(&mut self, index: usize) {
        let bits = u32::from(component_bits(self.slots.width(index)));
        self.bit = self
            .bit
            .wrapping_add(bits * u32::from(self.component_count));
    }

    /// Sets `track` up for sub-track `index` in this key's segment.
    #[inline(never)]
    pub(super) fn fold(&self, index: usize, track: &mut Track) {
        track.width = self.slots.width(index);
        if track.width > WIDEST {
            return;
        }
        let entry = Entry::new(self.is_rotation, index, self.ranged_count, RANGE_FIELDS);
        let clip = |field| word(self.clip_ranges, entry.field(field));
        let exponent = if self.is_rotation {
            rotation::EXPONENT
        } else {
            shared_exponent((0..RANGE_FIELDS).map(clip))
        };
        track.exponent = exponent as u8;
        let entry = Entry::new(self.is_rotation, index, usize::MAX, RANGE_FIELDS);
        let segment = |field| {
            self.slots
                .ranges
                .get(entry.field(field))
                .map_or(0, |&byte| u32::from(byte))
        };
        let is_narrowed = track.width > 0 && !self.slots.ranges.is_empty();
        for (axis, (base, reach)) in track.base.iter_mut().zip(&mut track.reach).enumerate() {
            let extent = clip(3 + axis);
            let in_units = |part: u32| part.unbounded_shr(shift(extent, exponent));
            *base = units(clip(axis), exponent);
            *reach = significand(extent);
            if is_narrowed {
                *base = base.wrapping_add_unsigned(in_units(in_255ths(*reach, segment(axis))));
                *reach = in_255ths(*reach, segment(3 + axis));
            }
            *reach = in_units(*reach);
        }
        if track.width == 0 {
            track.hold(self.is_rotation, segment);
        } else {
            track.stretch(track.width.into());
        }
    }

    /// Reads the next sub-track, a rotation for which `track` is set up.
    #[inline(always)]
    pub(super) fn rotation(&mut self, track: &Track, rotation: &mut Quaternion) -> Option<()> {
        if track.width > WIDEST {
            return self.raw_rotation(rotation);
        }
        let [xyz @ .., w] = rotation;
        self.integers(track, xyz);
        let [x, y, z] = *xyz;
        *w = rotation::rebuild_w(x, y, z);
        Some(())
    }

    /// Reads the next sub-track, a translation or a scale for which `track` is set up.
    #[inline(always)]
    pub(super) fn vector(&mut self, track: &Track, vector: &mut Vector) -> Option<()> {
        if track.width > WIDEST {
            return self.raw_vector(vector);
        }
        vector.exponent = track.exponent.into();
        self.integers(track, &mut vector.units);
        Some(())
    }

    /// Why a read gave `None`.
    pub(super) fn fault(&self) -> Error {
        Fault::BadFloat.at(self.origin.wrapping_add(self.bit as usize / 8))
    }

    #[inline(never)]
    fn integers(&mut self, track: &Track, values: &mut [i32; 3]) {
        let width = u32::from(track.width);
        let mask = !u32::MAX.wrapping_shr(width);
        for ((value, base), reach) in values.iter_mut().zip(&track.base).zip(&track.reach) {
            let bytes = self
                .bytes
                .get(self.bit as usize / 8..)
                .and_then(<[u8]>::first_chunk);
            let stored =
                bytes.map_or(0, |bytes| u32::from_be_bytes(*bytes)) << (self.bit % 8) & mask;
            self.bit = self.bit.wrapping_add(width);
            let fine = (reach >> 16).wrapping_mul(stored & 0xFFFF) >> 16;
            *value = base
                .wrapping_add_unsigned(times_half_word(*reach, stored >> 16).wrapping_add(fine));
        }
    }

    #[inline(never)]
    fn raw_rotation(&mut self, rotation: &mut Quaternion) -> Option<()> {
        for value in rotation.iter_mut().take(self.component_count.into()) {
            *value = rotation::component(self.float_below(FLOAT_TWO)?);
        }
        if self.component_count == 3 {
            let [x, y, z, w] = rotation;
            *w = rotation::rebuild_w(*x, *y, *z);
        }
        Some(())
    }

    #[inline(never)]
    fn raw_vector(&mut self, vector: &mut Vector) -> Option<()> {
        let mut floats = [0; 3];
        for float in &mut floats {
            *float = self.float_below(FLOAT_INFINITY)?;
        }
        *vector = Vector::from_floats(floats);
        Some(())
    }

    #[inline(never)]
    fn float_below(&mut self, limit: u32) -> Option<u32> {
        let bits = bits_at(self.bytes, self.bit).filter(|bits| bits & !SIGN < limit)?;
        self.bit = self.bit.wrapping_add(32);
        Some(bits)
    }
}

impl Track {
    /// Lengthens the reach by 2^`width` / (2^`width` − 1), so that the largest integer covers the
    /// whole extent. With r = 2^−`width`, that is (1 + r)(1 + r²)(1 + r⁴)…
    #[inline(always)]
    fn stretch(&mut self, mut width: u32) {
        while width < 32 {
            for reach in &mut self.reach {
                *reach = reach.wrapping_add(*reach >> width);
            }
            width *= 2;
        }
    }

    /// At width 0 the segment range holds three 16-bit values, big-endian in a rotation.
    #[inline(always)]
    fn hold(&mut self, is_rotation: bool, segment: impl Fn(usize) -> u32) {
        self.stretch(16);
        let high = usize::from(!is_rotation);
        for (axis, (base, reach)) in self.base.iter_mut().zip(&self.reach).enumerate() {
            let held = segment(2 * axis + high) << 8 | segment(2 * axis + 1 - high);
            *base = base.wrapping_add_unsigned(times_half_word(*reach, held));
        }
    }
}

/// `count` 255ths of a [`significand`], whose low byte is zero.
#[inline(always)]
fn in_255ths(significand: u32, count: u32) -> u32 {
    let in_256ths = (significand >> 8).wrapping_mul(count);
    let nearly = in_256ths.wrapping_add(in_256ths >> 8);
    nearly.wrapping_add(nearly >> 16)
}
