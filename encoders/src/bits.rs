//! The one bit writer: most significant bit first, as FF7 and ACL store their streams.

use crate::{Cause, Error};

/// Appends fields to the caller's buffer. Bits past the last field of a started byte are zero.
#[derive(Debug)]
pub(crate) struct BitWriter<'a> {
    buffer: &'a mut [u8],
    bit_len: usize,
}

impl<'a> BitWriter<'a> {
    pub(crate) fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, bit_len: 0 }
    }

    pub(crate) fn bit_len(&self) -> usize {
        self.bit_len
    }

    /// Appends the low `width` bits of `value`, at most 32.
    pub(crate) fn push(&mut self, value: u32, width: u32) -> Result<(), Error> {
        let end = self.bit_len + width as usize;
        let needed = end.div_ceil(8);
        let touched = self
            .buffer
            .get_mut(self.bit_len / 8..needed)
            .ok_or(Cause::BufferTooSmall(needed))?;
        let used = (self.bit_len % 8) as u32;
        let kept = touched.first().map_or(0, |byte| byte & !(0xFF >> used));
        let field = u64::from(value).unbounded_shl(64 - width) >> used;
        for (byte, new) in touched
            .iter_mut()
            .zip((u64::from(kept) << 56 | field).to_be_bytes())
        {
            *byte = new;
        }
        self.bit_len = end;
        Ok(())
    }

    /// The whole buffer back.
    pub(crate) fn into_buffer(self) -> &'a mut [u8] {
        self.buffer
    }
}
