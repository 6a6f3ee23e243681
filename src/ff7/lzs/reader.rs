//! Unpacking as the bytes are read.

use super::{Flags, Item, WINDOW_LEN};
use crate::ff7::stream::Buffered;
use crate::{StreamError, stream};
use embedded_io::{ErrorType, Read};

/// How many packed bytes are asked of the device at a time.
const INPUT_LEN: usize = 32;

/// Reads the unpacked bytes of a file on a device, keeping only the last 4 KB of them.
///
/// A read fails with the device's error, or with [`Truncated`](crate::Error::Truncated) if the
/// device ends before the stated count. After that, every read fails.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Reader<'a, D, E = <D as ErrorType>::Error> {
    input: Buffered<D, E, [u8; INPUT_LEN]>,
    window: &'a mut [u8; WINDOW_LEN],
    unpacked: usize,
    flags: Flags,
    item: Item,
    /// What is left of the item, and how far back it copies from.
    item_len: usize,
    distance: usize,
}

impl<'a, D: Read> Reader<'a, D> {
    /// Reads the count at which `device` stands. What `window` holds does not matter.
    ///
    /// # Errors
    /// The device's, or [`Truncated`](crate::Error::Truncated).
    pub fn new(
        mut device: D,
        window: &'a mut [u8; WINDOW_LEN],
    ) -> Result<Self, StreamError<D::Error>> {
        let mut count = [0; 4];
        stream::read_exact(&mut device, 0, &mut count)?;
        window.fill(0);
        Ok(Self {
            input: Buffered::new(device, [0; INPUT_LEN], 0..0, u32::from_le_bytes(count)),
            window,
            unpacked: 0,
            flags: Flags::USED_UP,
            item: Item::Literal(0),
            item_len: 0,
            distance: 0,
        })
    }

    /// The device back.
    pub fn into_inner(self) -> D {
        self.input.device
    }

    fn next_byte(&mut self) -> Option<u8> {
        if self.item_len == 0 {
            self.item = self.flags.next_item(|| self.input.next_byte())?;
            (self.item_len, self.distance) = (self.item.len(), self.item.distance(self.unpacked));
        }
        let source = self.unpacked.wrapping_sub(self.distance) % WINDOW_LEN;
        let byte = match self.item {
            Item::Literal(byte) => byte,
            Item::Copy(_) => *self.window.get(source)?,
        };
        *self.window.get_mut(self.unpacked % WINDOW_LEN)? = byte;
        self.unpacked = self.unpacked.wrapping_add(1);
        self.item_len = self.item_len.wrapping_sub(1);
        Some(byte)
    }
}

impl<D: Read> ErrorType for Reader<'_, D> {
    type Error = StreamError<D::Error>;
}

impl<D: Read> Read for Reader<'_, D> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Self::Error> {
        let filled = (buffer.iter_mut())
            .map_while(|place| self.next_byte().map(|byte| *place = byte))
            .count();
        // Bytes that came before a failure are good, and the next read reports it.
        if filled == 0 {
            self.input.check()?;
        }
        Ok(filled)
    }
}
