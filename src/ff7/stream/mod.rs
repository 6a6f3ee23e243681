//! Playing from storage that is not mapped.

mod buffered;
mod cursor;
mod location;

pub(super) use buffered::Buffered;
pub use cursor::StreamCursor;
pub use location::Location;

use super::bits::Window;
use super::decoder::FrameReader;
use super::{Angles, DEFAULT_RATE, Header, Skeleton, Translation, playhead};
use crate::{Error, Rate, StreamError, stream};
use embedded_io::Read;

type DeviceBytes<'a, D, E> = Buffered<D, E, &'a mut [u8]>;

/// One clip, decoded in order as its bytes arrive from a reader that need not seek.
///
/// It reads no byte past the clip's stream. Offsets in its errors count from the slot's start.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Stream<'a, D, E = <D as embedded_io::ErrorType>::Error> {
    reader: FrameReader<DeviceBytes<'a, D, E>>,
    header: Header,
    skeleton: Skeleton<'a>,
    rate: Rate,
}

impl<'a, D: Read> Stream<'a, D> {
    /// Reads the header of a slot of `slot_len` bytes, at whose start `device` stands.
    ///
    /// `buffer` needs 5 bytes whatever the clip, and 64 make reads rare.
    ///
    /// # Errors
    /// The device's, [`Error::BufferTooSmall`], or as [`Clip::parse`](super::Clip::parse).
    pub fn new(
        mut device: D,
        slot_len: usize,
        skeleton: Skeleton<'a>,
        buffer: &'a mut [u8],
    ) -> Result<Self, StreamError<D::Error>> {
        let needed = Header::LEN;
        let start = (buffer.get_mut(..needed)).ok_or(Error::BufferTooSmall { needed })?;
        stream::read_exact(&mut device, 0, start)?;
        let header = Header::parse(start, slot_len, 0)?;
        // After a short header, the last two of these bytes belong to the stream.
        let unread = header.stream_start()..Header::LEN;
        let input = Buffered::new(device, buffer, unread, header.stream_len.into());
        let bone_count = skeleton.bone_count() as u16;
        Ok(Self {
            reader: FrameReader::new((input, Window::EMPTY), header.key, bone_count, 0),
            header,
            skeleton,
            rate: DEFAULT_RATE,
        })
    }

    /// The same clip at another rate than [`DEFAULT_RATE`], for its [`cursor`](Self::cursor).
    #[must_use]
    pub fn with_rate(self, rate: Rate) -> Self {
        Self { rate, ..self }
    }

    /// The header as stored.
    pub fn header(&self) -> Header {
        self.header
    }

    /// The skeleton, which turns stored frames into poses or matrices.
    pub fn skeleton(&self) -> Skeleton<'a> {
        self.skeleton
    }

    /// The number of bones, the root included.
    pub fn bone_count(&self) -> usize {
        self.skeleton.bone_count()
    }

    /// The words of scratch with which a [`cursor`](Self::cursor) plays forward fastest.
    pub fn scratch_len(&self) -> usize {
        self.seek_scratch_len(0)
    }

    /// As [`Clip::seek_scratch_len`](super::Clip::seek_scratch_len).
    pub fn seek_scratch_len(&self, point_count: usize) -> usize {
        playhead::scratch_len(self.bone_count(), point_count)
    }

    /// As [`Decoder::next_frame`](super::Decoder::next_frame), with the same values.
    ///
    /// # Errors
    /// The device's, [`Error::Truncated`] if it ends early, or the decoder's. Once the device has
    /// failed, so does every later call.
    pub fn next_frame(
        &mut self,
        angles: &mut [Angles],
    ) -> Result<Option<Translation>, StreamError<D::Error>> {
        let frame = self.reader.next_frame(angles);
        self.reader.input.check()?;
        Ok(frame?)
    }

    /// The device back.
    pub fn into_inner(self) -> D {
        self.reader.input.device
    }
}
