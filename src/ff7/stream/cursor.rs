//! Sampling a clip on a device at any time.

use super::{DeviceBytes, Stream};
use crate::ff7::bits::Window;
use crate::ff7::decoder::{FrameReader, Next};
use crate::ff7::playhead::{Playhead, Rewind};
use crate::{Position, Sample, Saturation, Seam, StreamError, Timeline, Transform, WideTransform};
use embedded_io::{ErrorType, Read, Seek, SeekFrom};

/// One playback of a [`Stream`], with the poses and the use of scratch of a
/// [`Cursor`](crate::ff7::Cursor). A sample that the device failed can be tried again.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct StreamCursor<'a, D, E = <D as ErrorType>::Error> {
    playhead: Playhead<'a, 'a, OnDevice<'a, D, E>>,
}

#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct OnDevice<'a, D, E> {
    stream: Stream<'a, D, E>,
    /// The device's position at the end of the clip's stream.
    end: u64,
}

impl<'a, D: Read + Seek> Stream<'a, D> {
    /// Makes the clip playable at any time. It reads the clip once, to count the frames.
    ///
    /// # Errors
    /// As for [`next_frame`](Self::next_frame).
    pub fn cursor(
        mut self,
        scratch: &'a mut [u32],
    ) -> Result<StreamCursor<'a, D>, StreamError<D::Error>> {
        let (skeleton, rate, input) = (self.skeleton, self.rate, &mut self.reader.input);
        input.check()?;
        let here = (input.device.stream_position()).map_err(StreamError::Device)?;
        let end = here.saturating_add(input.unfetched.into());
        let mut source = OnDevice { stream: self, end };
        source.seek_from_end(u16::MAX)?;
        source.reader().next = Next::FirstFrame;
        let frame_count = source.reader().skip_frames(|_| ());
        source.check_bytes()?;
        let timeline = Timeline::new(frame_count?, rate, Seam::Open);
        let playhead = Playhead::new(source, skeleton, timeline, scratch);
        Ok(StreamCursor { playhead })
    }
}

impl<'a, D: Read + Seek> Rewind for OnDevice<'a, D, D::Error> {
    type Bytes = DeviceBytes<'a, D, D::Error>;
    type Error = StreamError<D::Error>;

    fn reader(&mut self) -> &mut FrameReader<Self::Bytes> {
        &mut self.stream.reader
    }

    fn seek_from_end(&mut self, byte_count: u16) -> Result<(), Self::Error> {
        let len = byte_count.min(self.stream.header.stream_len);
        let start = SeekFrom::Start(self.end.saturating_sub(len.into()));
        let input = &mut self.stream.reader.input;
        input.device.seek(start).map_err(StreamError::Device)?;
        input.reset(len.into());
        self.stream.reader.window = Window::EMPTY;
        Ok(())
    }

    fn check_bytes(&mut self) -> Result<(), Self::Error> {
        self.stream.reader.input.check()
    }
}

impl<D: Read + Seek> Sample for StreamCursor<'_, D> {
    type Error = StreamError<D::Error>;

    fn bone_count(&self) -> usize {
        self.playhead.bone_count()
    }

    fn timeline(&self) -> Timeline {
        self.playhead.timeline()
    }

    fn missing_scratch(&self) -> Option<usize> {
        self.playhead.missing_scratch()
    }

    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Self::Error> {
        self.playhead.sample(at, pose)
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Self::Error> {
        self.playhead.sample(at, pose)
    }
}
