//! What all the structures are made of: big-endian words, offsets, and lists with an end word.

use super::Fault;
use crate::Error;
use crate::bytes::Reader;
use crate::math::sgl::Fixed;

/// Clips, models and chunks start on multiples of this: a CD sector.
pub const SECTOR_LEN: usize = 2048;

pub(super) const END_WORD: Word = [0xFF; 4];

pub(super) type Word = [u8; 4];

/// A count or an offset.
#[inline]
pub(super) fn number(word: Word) -> usize {
    u32::from_be_bytes(word) as usize
}

pub(super) fn fixed_values<const N: usize>(reader: &mut Reader<'_>) -> Result<[Fixed; N], Error> {
    let mut values = [Fixed::ZERO; N];
    for (value, word) in values.iter_mut().zip(reader.records(N)?) {
        *value = Fixed::from_be_bytes(*word);
    }
    Ok(values)
}

/// The first sector boundary at or after `offset`.
pub(super) fn next_sector(offset: usize) -> usize {
    offset.saturating_add(SECTOR_LEN - 1) & !(SECTOR_LEN - 1)
}

/// Reads an offset from `field`, and goes that far from `base`.
pub(super) fn follow<'a>(field: &mut Reader<'_>, base: Reader<'a>) -> Result<Reader<'a>, Error> {
    let bad_offset = Fault::BadOffset.at(field.offset());
    base.ahead(field.u32_be()? as usize).map_err(|_| bad_offset)
}

/// The records of `N` bytes that come before `end_mark` at the start of one.
pub(super) fn list<'a, const N: usize, const MARK: usize>(
    start: Reader<'a>,
    end_mark: [u8; MARK],
) -> Result<&'a [[u8; N]], Error> {
    let mut rest = start.rest();
    let mut count = 0;
    while rest.first_chunk() != Some(&end_mark) {
        rest = rest
            .get(N..)
            .ok_or(Fault::MissingEndWord.at(start.offset()))?;
        count += 1;
    }
    { start }.records(count)
}

/// Checks an array of `count` elements of `size` bytes, at most 32, against the `room` after its base, and
/// gives its end.
pub(super) fn array_end(
    offset: usize,
    count: usize,
    size: usize,
    room: usize,
) -> Result<usize, Fault> {
    if offset > room {
        return Err(Fault::BadOffset);
    }
    // No array is as long as this, and below it the product needs no 64-bit multiplication.
    let len = (count < 1 << 26).then(|| count.wrapping_mul(size));
    let len = len.filter(|&len| len <= room - offset);
    Ok(offset + len.ok_or(Fault::ArrayOverrun)?)
}
