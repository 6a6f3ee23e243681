//! Reading stored floats as integers.

use super::number::{Value, units};
use super::rotation::{self, rebuild_w};
use super::vector::LEAST_EXPONENT;
use crate::Error;
use crate::acl::words::{EXPONENT_OF_INFINITY, EXPONENT_OF_TWO, Entry, Word, exponent, word_at};
use crate::acl::{Fault, Kind};
use core::array;

/// A table of floats. At an address that is a multiple of four they are loaded as whole words,
/// which on a small core takes a seventh of the time.
#[derive(Clone, Copy)]
pub(super) struct Floats<'a> {
    /// The same floats, little-endian; or none, at any other address.
    pub(super) aligned: &'a [u32],
    pub(super) stored: &'a [Word],
}

/// The offset of a value that is not finite, or too large for a rotation.
#[derive(Clone, Copy, Debug)]
pub(in crate::acl) struct BadFloat(pub(in crate::acl) usize);

impl<'a> Floats<'a> {
    #[inline]
    pub(super) fn new(stored: &'a [Word]) -> Self {
        let aligned = bytemuck::try_cast_slice(stored).unwrap_or_default();
        Self { aligned, stored }
    }

    /// Reads the first three fields of `entry` as units of the `shared` exponent.
    #[inline]
    pub(super) fn read_units(&self, xyz: &mut [i32; 3], entry: Entry, shared: u32) {
        if self.aligned.is_empty() {
            self.read_unaligned(xyz, entry, shared);
        } else {
            self.read_aligned(xyz, entry, shared);
        }
    }

    #[inline(never)]
    fn read_aligned(&self, xyz: &mut [i32; 3], entry: Entry, shared: u32) {
        for (field, value) in xyz.iter_mut().enumerate() {
            let Some(&float) = self.aligned.get(entry.field(field)) else {
                return;
            };
            *value = units(u32::from_le(float), shared);
        }
    }

    /// With this alone, seeking in a clip of many translations takes 3% longer.
    #[cold]
    #[inline(never)]
    fn read_unaligned(&self, xyz: &mut [i32; 3], entry: Entry, shared: u32) {
        for (field, value) in xyz.iter_mut().enumerate() {
            let Some(&float) = self.stored.get(entry.field(field)) else {
                return;
            };
            *value = units(u32::from_le_bytes(float), shared);
        }
    }

    /// The words from the first field of planar entry `index` to its last, if they are aligned and
    /// its group is whole. With `FIELDS` to an entry, there are 4 × `FIELDS` − 3.
    #[inline]
    pub(super) fn planar<const FIELDS: usize, const SPAN: usize>(
        &self,
        index: usize,
    ) -> Option<&'a [u32; SPAN]> {
        let start = index / Entry::GROUP * Entry::GROUP * FIELDS;
        let group = self.aligned.get(start..start + Entry::GROUP * FIELDS)?;
        group.get(index % Entry::GROUP..)?.first_chunk()
    }

    /// The exponent that suits the `count` floats of a vector from number `first` on.
    #[inline(never)]
    pub(super) fn shared_exponent(&self, first: usize, count: usize) -> u32 {
        let floats = self.stored.get(first..first + count).unwrap_or_default();
        floats
            .iter()
            .map(|float| exponent(u32::from_le_bytes(*float)))
            .fold(LEAST_EXPONENT, u32::max)
    }
}

/// Reads x, y and z of a rotation from a whole planar group, in which they lie four apart.
#[inline]
pub(super) fn read_planar(xyz: &mut [i32; 3], &[x, _, _, _, y, _, _, _, z]: &[u32; 9]) {
    for (value, float) in xyz.iter_mut().zip([x, y, z]) {
        *value = units(u32::from_le(float), rotation::EXPONENT);
    }
}

impl BadFloat {
    /// The error, for an offset that counts from `base`.
    pub(in crate::acl) fn error(self, base: usize) -> Error {
        Fault::BadFloat.at(base.wrapping_add(self.0))
    }
}

/// The bits of the three or four `floats` of one sub-track, then zero.
#[inline(never)]
pub(super) fn load(floats: &[Word]) -> [u32; 4] {
    array::from_fn(|index| word_at(floats.as_flattened(), 4 * index))
}

/// Sets `value` from the `bits` of a sub-track's floats, of which the fourth is zero unless it is
/// w. `None` if they are not usable.
#[inline(never)]
pub(super) fn read_value(
    value: &mut Value,
    kind: Kind,
    bits: &[u32; 4],
    has_w: bool,
) -> Option<()> {
    let largest = bits
        .iter()
        .map(|&bits| exponent(bits))
        .fold(LEAST_EXPONENT, u32::max);
    let (shared, limit) = match kind {
        Kind::Rotation => (rotation::EXPONENT, EXPONENT_OF_TWO),
        _ => (largest, EXPONENT_OF_INFINITY),
    };
    for (value, &bits) in value.iter_mut().zip(bits) {
        *value = units_by_call(bits, shared);
    }
    if kind != Kind::Rotation {
        let [.., last] = value;
        *last = shared.cast_signed();
    } else if !has_w {
        let [x, y, z, w] = value;
        *w = rebuild_w(*x, *y, *z);
    }
    (largest < limit).then_some(())
}

/// [`units`], for code that should be small rather than quick. It saves 190 bytes.
#[inline(never)]
pub(super) fn units_by_call(bits: u32, shared: u32) -> i32 {
    units(bits, shared)
}
