//! Plays a clip from storage that is not mapped, a frame at a time.

mod buffered;

use super::binding::Binding;
use super::layout::Layout;
use super::plan::Plan;
use super::sampler::{Sampler, forward_sample};
use crate::{Error, Rate, Sample, Skeleton, StreamError};
use buffered::Buffered;
use embedded_io::{Read, Seek};

/// One playback of an `.ala` file on a device. It gives the same poses as a [`Cursor`](super::Cursor).
///
/// The memory does not grow with the number of frames. Playing forward, format 2 takes one seek and
/// one row from each pool for a frame. Format 1 takes a seek and 32 bytes at most for each track on
/// every third frame, so convert clips for slow cards to format 2. `sample_wide` reads every bone's
/// header again. After the device fails, the same call may be tried again.
///
/// ```
/// use embedded_io::{Read, Seek};
/// use ossicle::{Position, Sample, StreamError, Transform, ala};
///
/// fn play<D: Read + Seek>(file: D, pose: &mut [Transform]) -> Result<(), StreamError<D::Error>> {
///     let mut scratch = [0; 2048];
///     let mut stream = ala::Stream::new(file, &mut scratch)?;
///     for frame in 0..stream.timeline().frame_count {
///         stream.sample(Position::at_frame(frame), pose)?;
///     }
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct Stream<'s, D>(Sampler<'s, 's, Buffered<'s, D>>);

impl<'s, D: Read + Seek> Stream<'s, D> {
    /// The words of scratch that [`new`](Self::new) needs for the file that is all of `device`.
    /// It reads every header, and no keys.
    ///
    /// # Errors
    /// The device's, or as [`Clip::parse`](super::Clip::parse).
    pub fn scratch_len(device: &mut D) -> Result<usize, StreamError<D::Error>> {
        Buffered::open(device).map(|(_, clip)| scratch_len(&clip))
    }

    /// Checks the file that is all of `device`, and decodes its bone headers into `scratch`.
    ///
    /// # Errors
    /// As [`scratch_len`](Self::scratch_len), or [`Error::BufferTooSmall`] with that length.
    pub fn new(device: D, mut scratch: &'s mut [u32]) -> Result<Self, StreamError<D::Error>> {
        let (mut storage, clip) = Buffered::open(device)?;
        let needed = scratch_len(&clip);
        let buffers = storage.take_buffers(&clip, &mut scratch);
        let plan = buffers.and_then(|()| Plan::take(clip.bone_count, &clip.tracks, &mut scratch));
        let sampler = Sampler {
            storage,
            clip,
            binding: None,
            plan: Some(plan.ok_or(Error::BufferTooSmall { needed })?),
        };
        sampler.planned().map(Self)
    }

    /// Gives poses of `skeleton` from here on, as [`Clip::bind`](super::Clip::bind) does. It reads
    /// every header again, and needs no more scratch.
    ///
    /// # Errors
    /// The device's, or as [`Clip::bind`](super::Clip::bind).
    pub fn bind(self, skeleton: Skeleton<'s>) -> Result<Self, StreamError<D::Error>> {
        let Self(mut sampler) = self;
        sampler.binding = Some(Binding::new(
            &mut sampler.storage,
            &sampler.clip,
            &skeleton,
        )?);
        sampler.planned().map(Self)
    }

    /// As [`Clip::with_rate`](super::Clip::with_rate).
    #[must_use]
    pub fn with_rate(mut self, rate: Rate) -> Self {
        self.0.clip.rate = rate.to_fixed();
        self
    }

    /// Gives the device back.
    pub fn into_inner(self) -> D {
        self.0.storage.into_device()
    }
}

impl<D: Read + Seek> Sample for Stream<'_, D> {
    type Error = StreamError<D::Error>;

    forward_sample!();
}

fn scratch_len(clip: &Layout) -> usize {
    Plan::scratch_len(clip.bone_count, &clip.tracks).saturating_add(buffered::scratch_len(clip))
}
