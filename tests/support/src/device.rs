//! Storage that behaves as badly as a real card may.

use embedded_io::{ErrorKind, ErrorType, Read, Seek, SeekFrom};
use std::fmt;

/// A device that gives short reads, and can fail part way.
pub struct Device<'a> {
    bytes: &'a [u8],
    position: u64,
    longest_read: usize,
    reads_left: usize,
    /// How many bytes it has delivered.
    pub bytes_read: usize,
}

/// The error of a [`Device`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeviceFailure;

impl<'a> Device<'a> {
    /// Serves `bytes`, at most `longest_read` at a time.
    pub fn new(bytes: &'a [u8], longest_read: usize) -> Self {
        Self {
            bytes,
            position: 0,
            longest_read,
            reads_left: usize::MAX,
            bytes_read: 0,
        }
    }

    /// Fails every read after the first `reads`.
    pub fn failing_after(self, reads: usize) -> Self {
        Self {
            reads_left: reads,
            ..self
        }
    }
}

impl ErrorType for Device<'_> {
    type Error = DeviceFailure;
}

impl Read for Device<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, DeviceFailure> {
        self.reads_left = self.reads_left.checked_sub(1).ok_or(DeviceFailure)?;
        let rest = self.bytes.get(self.position as usize..).unwrap_or_default();
        let len = rest.len().min(buffer.len()).min(self.longest_read);
        buffer[..len].copy_from_slice(&rest[..len]);
        self.position += len as u64;
        self.bytes_read += len;
        Ok(len)
    }
}

impl Seek for Device<'_> {
    fn seek(&mut self, to: SeekFrom) -> Result<u64, DeviceFailure> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => (self.bytes.len() as u64).checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(DeviceFailure)?;
        Ok(self.position)
    }
}

impl fmt::Display for DeviceFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the device failed")
    }
}

impl std::error::Error for DeviceFailure {}

impl embedded_io::Error for DeviceFailure {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Other
    }
}
