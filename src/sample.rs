//! The two traits that every format's clips and cursors implement.

use crate::{
    Error, Frames, Position, Saturation, Timeline, Transform, Visibility, WideTransform, pose,
};

/// A clip in memory: immutable, small, and shared by any number of cursors.
pub trait Animation: Copy {
    /// The state of one playback of this clip.
    type Cursor<'s>: Sample<Error = Error>;

    /// The number of transforms in a pose.
    fn bone_count(&self) -> usize;

    /// The clip's length and rate. Constant time, but for FF7, which decodes the clip to count.
    ///
    /// # Errors
    /// Whatever is wrong with frames that had to be decoded.
    fn timeline(&self) -> Result<Timeline, Error>;

    /// The words of scratch with which a [`cursor`](Self::cursor) plays forward fastest.
    fn scratch_len(&self) -> usize;

    /// Starts a playback. With less scratch than [`scratch_len`](Self::scratch_len), or none, the
    /// clip still plays, up to 20 times as slowly, and [`Sample::missing_scratch`] says so. What the
    /// scratch holds beforehand does not matter.
    ///
    /// # Errors
    /// As for [`timeline`](Self::timeline).
    fn cursor<'s>(&self, scratch: &'s mut [u32]) -> Result<Self::Cursor<'s>, Error>;
}

/// A source of poses: a cursor over a clip in memory or on a device.
///
/// Positions may come in any order, and are held to [`Timeline::loop_end`]. Between frames,
/// translation and scale are linear and rotation takes the shortest arc. Entries of a pose past
/// [`bone_count`](Self::bone_count) are left alone.
pub trait Sample {
    /// [`Error`], or a type that also holds a device's failure.
    type Error: From<Error>;

    /// The number of transforms in a pose.
    fn bone_count(&self) -> usize;

    /// The clip's length and rate.
    fn timeline(&self) -> Timeline;

    /// The words of scratch that the cursor wanted, if it was lent fewer and so plays slowly.
    fn missing_scratch(&self) -> Option<usize> {
        None
    }

    /// Writes each bone's local transform at `at`.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`], or a fault in data that opening the clip did not visit.
    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Self::Error>;

    /// As [`sample`](Self::sample), at the precision of tools. Not tuned for small cores.
    ///
    /// # Errors
    /// As for [`sample`](Self::sample).
    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Self::Error>;

    /// Writes each bone's visibility on the frame at or before `at`. Only ALA tracks it.
    ///
    /// # Errors
    /// As for [`sample`](Self::sample).
    fn visibility(&mut self, at: Position, bones: &mut [Visibility]) -> Result<(), Self::Error> {
        let _ = at;
        pose::bones(bones, self.bone_count())?.fill(Visibility::Untracked);
        Ok(())
    }

    /// Iterates over every whole frame, each with room for `N` bones.
    ///
    /// ```
    /// # use ossicle::{Animation, Error, Sample, any::File};
    /// # fn list(bytes: &[u8]) -> Result<(), Error> {
    /// for frame in File::parse(bytes)?.clip(0)?.cursor(&mut [0; 1024])?.frames::<64>()? {
    ///     println!("{:?}", frame?.pose());
    /// }
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`] if the clip has more than `N` bones.
    fn frames<const N: usize>(self) -> Result<Frames<Self, N>, Error>
    where
        Self: Sized,
    {
        Frames::new(self)
    }
}

impl<S: Sample + ?Sized> Sample for &mut S {
    type Error = S::Error;

    fn bone_count(&self) -> usize {
        (**self).bone_count()
    }

    fn timeline(&self) -> Timeline {
        (**self).timeline()
    }

    fn missing_scratch(&self) -> Option<usize> {
        (**self).missing_scratch()
    }

    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, S::Error> {
        (**self).sample(at, pose)
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, S::Error> {
        (**self).sample_wide(at, pose)
    }

    fn visibility(&mut self, at: Position, bones: &mut [Visibility]) -> Result<(), S::Error> {
        (**self).visibility(at, bones)
    }
}
