//! An embedded clip, whose keys need no checking.
//!
//! The index has the clip's offset in the file, its bone table's offset from there, its first
//! frame, and the number of frames after that.

use super::{Clip, Cursor};
use crate::index::{Index, Sink};
use crate::{Animation, Error, Position, Sample, Saturation, Transform};

/// One playback, apart from its scratch.
#[derive(Clone, Debug)]
pub(crate) struct State<'a>(Clip<'a>);

/// Writes the index of `clip`, and returns the words of scratch it needs.
pub(crate) fn write(clip: &Clip<'_>, sink: Sink<'_>) -> Result<usize, Error> {
    clip.check_order()?;
    clip.index().into_iter().for_each(sink);
    Ok(clip.scratch_len())
}

impl<'a> State<'a> {
    pub(crate) fn new(
        file: &'a [u8],
        index: &mut Index<'_>,
        bone_count: usize,
        scratch: &mut [u32],
    ) -> Result<Self, Error> {
        let clip = Clip::from_index(file, index.words()?, bone_count)?;
        Cursor::new(clip, scratch);
        Ok(Self(clip))
    }

    /// Writes the whole pose.
    pub(crate) fn sample(
        &mut self,
        scratch: &mut [u32],
        at: Position,
        pose: &mut [Transform],
    ) -> Result<Saturation, Error> {
        Cursor::resume(self.0, scratch).sample(at, pose)
    }
}
