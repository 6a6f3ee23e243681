//! Sampling a clip in memory at any time.

use super::Clip;
use super::bits::Memory;
use super::decoder::FrameReader;
use super::playhead::{Playhead, Rewind};
use crate::{Animation, Error, Position, Sample, Saturation, Timeline, Transform, WideTransform};

/// One playback of a [`Clip`], from [`Animation::cursor`].
///
/// Frames are stored as changes, so what a sample costs depends on the scratch:
///
/// | Scratch | Going forward | Going back |
/// |---|---|---|
/// | None | Decodes from the start | Decodes from the start |
/// | [`Animation::scratch_len`] | Decodes each frame once | Decodes from the start |
/// | [`Clip::seek_scratch_len`] | Decodes each frame once | Decodes from the last seek point |
///
/// The poses are the same in every case. Rotations are within 2⁻¹³ of exact in each component on
/// whole frames, and wide ones within 2⁻²⁹.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Cursor<'a, 's> {
    playhead: Playhead<'a, 's, InMemory<'a>>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct InMemory<'a> {
    clip: Clip<'a>,
    reader: FrameReader<Memory<'a>>,
}

impl<'a> InMemory<'a> {
    pub(super) fn new(clip: Clip<'a>) -> Self {
        Self {
            clip,
            reader: clip.decoder().0,
        }
    }
}

impl<'a> Rewind for InMemory<'a> {
    type Bytes = Memory<'a>;
    type Error = Error;

    fn reader(&mut self) -> &mut FrameReader<Memory<'a>> {
        &mut self.reader
    }

    fn seek_from_end(&mut self, byte_count: u16) -> Result<(), Error> {
        let start = self.clip.header().stream_len.saturating_sub(byte_count);
        (self.reader.input, self.reader.window) = Memory::open(self.clip.stream_from(start.into()));
        Ok(())
    }

    fn check_bytes(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

impl<'a, 's> Cursor<'a, 's> {
    pub(super) fn new(clip: Clip<'a>, scratch: &'s mut [u32]) -> Result<Self, Error> {
        let source = InMemory::new(clip);
        let playhead = Playhead::new(source, clip.skeleton(), clip.timeline()?, scratch);
        Ok(Self { playhead })
    }
}

impl Sample for Cursor<'_, '_> {
    type Error = Error;

    fn bone_count(&self) -> usize {
        self.playhead.bone_count()
    }

    fn timeline(&self) -> Timeline {
        self.playhead.timeline()
    }

    fn missing_scratch(&self) -> Option<usize> {
        self.playhead.missing_scratch()
    }

    #[inline]
    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Error> {
        self.playhead.sample(at, pose)
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Error> {
        self.playhead.sample(at, pose)
    }
}
