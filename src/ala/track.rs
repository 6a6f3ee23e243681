//! Reads a track's keys around the playhead, and blends them.

use super::range::{NarrowRange, Range};
use super::storage::{self, Key, Storage, Track, truncated};
use crate::math::quaternion;
use crate::math::scalar::lerp_wide;
use crate::{Error, Position, Saturation, Visibility};
use bytemuck::{Pod, Zeroable};
use fixed::types::{I2F14, I2F30, I16F16, I40F24};

/// A translation or scale track, with its range ready for 32-bit arithmetic where that is enough.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct VectorTrack {
    track: Track,
    /// Zero if some key may not fit 16.16, which leaves `narrow` unused.
    is_narrow: u32,
    narrow: NarrowRange,
    range: Range,
}

impl Track {
    /// The key in the first of `rows`.
    #[inline]
    pub(super) fn key<'r, const N: usize>(&self, rows: &'r [u8]) -> Result<&'r Key<N>, Error> {
        self.key_at(rows, self.column)
    }

    /// The key in the second of `rows`.
    #[inline]
    fn next_key<'r, const N: usize>(&self, rows: &'r [u8]) -> Result<&'r Key<N>, Error> {
        self.key_at(rows, self.column.wrapping_add(self.stride))
    }

    #[inline]
    fn key_at<'r, const N: usize>(&self, rows: &'r [u8], offset: u32) -> Result<&'r Key<N>, Error> {
        let key = rows.get(offset as usize..).and_then(storage::key);
        key.ok_or(truncated(self.start))
    }

    #[inline]
    pub(super) fn rotation<S: Storage>(
        &self,
        storage: &mut S,
        at: Position,
    ) -> Result<[I2F14; 4], S::Error> {
        let rows = storage.rows(self, at.frame())?;
        let from = self.key(rows)?;
        if weight(at) == 0 {
            return Ok(rotation(from));
        }
        let to = self.next_key(rows)?;
        Ok(quaternion::nlerp(rotation(from), rotation(to), weight(at)))
    }

    pub(super) fn wide_rotation<S: Storage>(
        &self,
        storage: &mut S,
        at: Position,
    ) -> Result<[I2F30; 4], S::Error> {
        let rows = storage.rows(self, at.frame())?;
        let from = wide_rotation(self.key(rows)?);
        Ok(match at.fraction() {
            0 => from,
            fraction => quaternion::nlerp_wide(from, wide_rotation(self.next_key(rows)?), fraction),
        })
    }

    pub(super) fn wide_vector<S: Storage>(
        &self,
        storage: &mut S,
        range: &Range,
        at: Position,
        saturation: &mut Saturation,
    ) -> Result<[I40F24; 3], S::Error> {
        let rows = storage.rows(self, at.frame())?;
        let mut vector = range.wide(self.key(rows)?, saturation);
        if at.fraction() != 0 {
            let next = range.wide(self.next_key(rows)?, saturation);
            for (from, to) in vector.iter_mut().zip(next) {
                *from = I40F24::from_bits(lerp_wide(from.to_bits(), to.to_bits(), at.fraction()));
            }
        }
        Ok(vector)
    }

    #[inline]
    pub(super) fn visibility<S: Storage>(
        &self,
        storage: &mut S,
        frame: u32,
    ) -> Result<Visibility, S::Error> {
        let byte = storage.rows(self, frame / u8::BITS)?.first();
        Ok(match bit(*byte.ok_or(truncated(self.start))?, frame) {
            true => Visibility::Visible,
            false => Visibility::Hidden,
        })
    }
}

impl VectorTrack {
    pub(super) fn new(track: Track, range: Range) -> Self {
        let narrow = NarrowRange::new(&range);
        Self {
            track,
            is_narrow: narrow.is_some().into(),
            narrow: narrow.unwrap_or(Zeroable::zeroed()),
            range,
        }
    }

    pub(super) fn sample<S: Storage>(
        &self,
        storage: &mut S,
        at: Position,
        vector: &mut [I16F16; 3],
    ) -> Result<Saturation, S::Error> {
        if self.is_narrow == 0 {
            return self.sample_far(storage, at, vector);
        }
        let rows = storage.rows(&self.track, at.frame())?;
        let from = self.track.key(rows)?;
        *vector = match weight(at) {
            0 => self.narrow.at(from),
            weight => self
                .narrow
                .between(from, self.track.next_key(rows)?, weight),
        };
        Ok(Saturation::InRange)
    }

    #[cold]
    fn sample_far<S: Storage>(
        &self,
        storage: &mut S,
        at: Position,
        vector: &mut [I16F16; 3],
    ) -> Result<Saturation, S::Error> {
        let mut saturation = Saturation::InRange;
        let wide = self
            .track
            .wide_vector(storage, &self.range, at, &mut saturation)?;
        *vector = super::range::narrow(wide, &mut saturation);
        Ok(saturation)
    }
}

/// The bit of `frame`, given the byte that holds it.
#[inline]
pub(super) fn bit(byte: u8, frame: u32) -> bool {
    byte >> (frame % u8::BITS) & 1 != 0
}

/// The way to the next frame, out of 2¹⁶.
#[inline]
fn weight(at: Position) -> u32 {
    at.fraction() >> 16
}

/// Each word / 32767, rounded to nearest: a hair over half the word, so odd words round outward.
#[inline]
pub(super) fn rotation(&[x, y, z, w]: &Key<4>) -> [I2F14; 4] {
    let halve = |[low, high]: [u8; 2]| {
        let word = i32::from(high.cast_signed()) << 8 | i32::from(low);
        I2F14::from_bits(((word + 1 + (word >> 31)) >> 1) as i16)
    };
    [halve(x), halve(y), halve(z), halve(w)]
}

/// Each word / 32767, rounded to nearest, by the series 2⁻¹⁵ + 2⁻³⁰ + 2⁻⁴⁵.
pub(super) fn wide_rotation(key: &Key<4>) -> [I2F30; 4] {
    key.map(|word| {
        let word = i32::from(i16::from_le_bytes(word));
        let size = word.abs();
        I2F30::from_bits(((size << 15) + size + ((size + (1 << 14)) >> 15)) * word.signum())
    })
}
