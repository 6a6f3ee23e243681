//! The clips that later models carry in place of an x8an file.
//!
//! Each 16-bit word of a clip is stored as its distance from a prediction, in one of two streams.

use super::layout::follow;
use super::{Clip, Fault};
use crate::Error;
use crate::bytes::Reader;

/// A clip that is unpacked whole before it plays. The largest seen takes 37,800 bytes.
#[derive(Clone, Copy, Debug)]
pub struct PackedClip<'a> {
    pub(super) chunk: Reader<'a>,
    pub(super) bone_count: usize,
}

/// The stream of short codes, most significant bit first.
struct Bits<'a> {
    bytes: Reader<'a>,
    /// The unread bits of the last byte, at the top, and then a one.
    pending: u8,
}

/// Every other word: the high halves of 32-bit values, or the low.
#[derive(Clone, Copy)]
struct Series {
    value: u16,
    slope: u16,
    is_plain: bool,
}

impl PackedClip<'_> {
    /// After a code as large as this, the next of its series is stored as a plain word.
    pub const LEAST_LARGE_CODE: u16 = 585;

    /// The size of buffer that [`unpack`](Self::unpack) needs: at most 16 times the packed size.
    ///
    /// # Errors
    /// [`Error::Truncated`], if the chunk could not hold as many words as it states.
    pub fn unpacked_len(&self) -> Result<usize, Error> {
        let mut chunk = self.chunk;
        let word_count = chunk.u32_be()? as usize;
        chunk.take(word_count.div_ceil(8))?;
        Ok(word_count.saturating_mul(2))
    }

    /// Unpacks it to the start of `buffer`, in linear time, and opens it there.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`], [`Error::Truncated`], [`Fault::BadOffset`], [`Fault::BadCode`],
    /// [`Fault::BadPackedClip`] or [`Fault::TrackCount`].
    pub fn unpack<'b>(&self, buffer: &'b mut [u8]) -> Result<Clip<'b>, Error> {
        let needed = self.unpacked_len()?;
        let unpacked = (buffer.get_mut(..needed)).ok_or(Error::BufferTooSmall { needed })?;
        self.decode(unpacked.as_chunks_mut().0)?;
        let offset = self.chunk.offset();
        let clip = Clip::parse(unpacked).or(Err(Fault::BadPackedClip.at(offset)))?;
        if clip.bone_count() != self.bone_count {
            return Err(Fault::TrackCount.at(offset));
        }
        Ok(clip)
    }

    fn decode(&self, words: &mut [[u8; 2]]) -> Result<(), Error> {
        let base = self.chunk.ahead(4)?;
        let mut plain = base;
        let bytes = follow(&mut plain, base)?;
        let mut plain = plain.part(bytes.offset().saturating_sub(plain.offset()))?;
        let mut bits = Bits {
            bytes,
            pending: Bits::NONE_PENDING,
        };
        let (mut series, mut other) = (Series::START, Series::START);
        for word in words {
            let code = match series.is_plain {
                true => plain.u16_be()?,
                false => bits.code()?,
            };
            let next = series.after(code);
            *word = next.value.to_be_bytes();
            (series, other) = (other, next);
        }
        Ok(())
    }
}

impl Series {
    const START: Self = Self {
        value: 0,
        slope: 0,
        is_plain: true,
    };

    /// A code is the change of slope, with its sign in the lowest bit.
    fn after(self, code: u16) -> Self {
        let slope = self
            .slope
            .wrapping_add(code >> 1 ^ (code & 1).wrapping_neg());
        Self {
            value: self.value.wrapping_add(slope),
            slope,
            is_plain: code >= PackedClip::LEAST_LARGE_CODE,
        }
    }
}

impl Bits<'_> {
    const NONE_PENDING: u8 = 0x80;
    /// Six octal digits reach past 65,535.
    const MOST_DIGITS: u32 = 6;

    fn bit(&mut self) -> Result<u32, Error> {
        let (byte, mark) = match self.pending {
            Self::NONE_PENDING => (self.bytes.u8()?, 1),
            pending => (pending, 0),
        };
        self.pending = byte << 1 | mark;
        Ok(u32::from(byte >> 7))
    }

    /// A count in unary, then that many octal digits, each of which stands for one more than it is.
    fn code(&mut self) -> Result<u16, Error> {
        let bad_code = Fault::BadCode.at(self.bytes.offset());
        let mut digit_count = 0;
        while self.bit()? == 1 {
            if digit_count == Self::MOST_DIGITS {
                return Err(bad_code);
            }
            digit_count += 1;
        }
        let mut code = 0_u32;
        for _ in 0..digit_count {
            let digit = self.bit()? << 2 | self.bit()? << 1 | self.bit()?;
            code = (code << 3 | digit).wrapping_add(1);
        }
        u16::try_from(code).or(Err(bad_code))
    }
}
