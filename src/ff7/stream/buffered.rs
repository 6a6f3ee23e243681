//! A known number of bytes from a device, through a small buffer.

use crate::ff7::bits::ByteSource;
use crate::{Error, StreamError};
use core::ops::Range;
use embedded_io::Read;

/// It keeps a failure for [`check`](Self::check), so that decoding needs no error path per bit.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(in crate::ff7) struct Buffered<D, E, Buffer> {
    pub(in crate::ff7) device: D,
    buffer: Buffer,
    unread: Range<usize>,
    /// The bytes that are still on the device.
    pub(super) unfetched: u32,
    /// As [`ByteSource::bytes_left`].
    left: i32,
    is_broken: bool,
    failure: Option<E>,
}

impl<D: Read, Buffer: AsMut<[u8]>> Buffered<D, D::Error, Buffer> {
    /// Serves `len` bytes, starting with the `unread` part of `buffer`.
    pub(in crate::ff7) fn new(device: D, buffer: Buffer, unread: Range<usize>, len: u32) -> Self {
        Self {
            device,
            buffer,
            unfetched: len.saturating_sub(unread.len() as u32),
            unread,
            left: len.cast_signed(),
            is_broken: false,
            failure: None,
        }
    }

    /// Serves `len` bytes afresh, from where the device now stands.
    pub(super) fn reset(&mut self, len: u32) {
        (self.unread, self.unfetched, self.left) = (0..0, len, len.cast_signed());
        (self.is_broken, self.failure) = (false, None);
    }

    /// The next byte, or `None` at the end or after a failure.
    #[inline]
    pub(in crate::ff7) fn next_byte(&mut self) -> Option<u8> {
        if self.unread.is_empty() {
            self.fetch();
        }
        self.buffer.as_mut().get(self.unread.next()?).copied()
    }

    /// Fails if a byte could not be had: with the device's error the first time, if there was one.
    pub(in crate::ff7) fn check(&mut self) -> Result<(), StreamError<D::Error>> {
        if !self.is_broken {
            return Ok(());
        }
        let cut = Error::Truncated { offset: 0 };
        Err(self.failure.take().map_or(cut.into(), StreamError::Device))
    }

    #[cold]
    fn fetch(&mut self) {
        let buffer = self.buffer.as_mut();
        let wanted = buffer.len().min(self.unfetched as usize);
        let (false, Some(buffer @ [_, ..])) = (self.is_broken, buffer.get_mut(..wanted)) else {
            return;
        };
        let read = self.device.read(buffer);
        let len = read.map_or_else(
            |error| {
                self.failure = Some(error);
                0
            },
            |len| len.min(wanted),
        );
        (self.unread, self.is_broken) = (0..len, len == 0);
        self.unfetched = self.unfetched.wrapping_sub(len as u32);
    }
}

impl<D: Read, Buffer: AsMut<[u8]>> ByteSource for Buffered<D, D::Error, Buffer> {
    fn next_pair(&mut self) -> u32 {
        self.left = self.left.wrapping_sub(2);
        u16::from_be_bytes([self.next_byte().unwrap_or(0), self.next_byte().unwrap_or(0)]).into()
    }

    fn bytes_left(&self) -> i32 {
        self.left
    }
}
