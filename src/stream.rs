//! Reading from storage that is not mapped.

use crate::Error;
use embedded_io::{Read, Seek, SeekFrom};

/// Why playing from a device stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum StreamError<E> {
    /// the device failed: {0}
    Device(E),
    /// {0}
    Data(Error),
}

impl<E> From<Error> for StreamError<E> {
    fn from(error: Error) -> Self {
        Self::Data(error)
    }
}

impl<E: core::error::Error> core::error::Error for StreamError<E> {}

/// Lets one reader stand on another.
impl<E: embedded_io::Error> embedded_io::Error for StreamError<E> {
    fn kind(&self) -> embedded_io::ErrorKind {
        match self {
            Self::Device(error) => error.kind(),
            Self::Data(_) => embedded_io::ErrorKind::InvalidData,
        }
    }
}

/// The length of the file that is all of `device`.
pub(crate) fn len<D: Seek>(device: &mut D) -> Result<u64, StreamError<D::Error>> {
    device.seek(SeekFrom::End(0)).map_err(StreamError::Device)
}

/// Fills `buffer` from a device that stands at `offset`. `Read::read_exact` would panic on a device
/// that says it read more than was asked for.
pub(crate) fn read_exact<D: Read>(
    device: &mut D,
    offset: usize,
    mut buffer: &mut [u8],
) -> Result<(), StreamError<D::Error>> {
    while !buffer.is_empty() {
        let len = device.read(buffer).map_err(StreamError::Device)?;
        let rest = buffer.get_mut(len..).filter(|_| len > 0);
        buffer = rest.ok_or(Error::Truncated { offset })?;
    }
    Ok(())
}

/// Seeks to `offset` and fills `buffer`.
pub(crate) fn read_at<D: Read + Seek>(
    device: &mut D,
    offset: usize,
    buffer: &mut [u8],
) -> Result<(), StreamError<D::Error>> {
    device
        .seek(SeekFrom::Start(offset as u64))
        .map_err(StreamError::Device)?;
    read_exact(device, offset, buffer)
}
