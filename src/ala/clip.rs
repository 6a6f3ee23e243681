//! A clip in memory, by itself or bound to a skeleton.

use super::binding::Binding;
use super::layout::{Bones, Layout};
use super::plan::Plan;
use super::sampler::{Sampler, forward_sample};
use super::{Bone, Channel, Chunk, Version, id};
use crate::{Animation, Error, Rate, Sample, Skeleton, Timeline};
use core::iter;

/// An `.ala` file: one clip. Until it is [bound](Self::bind), its poses have the bones in the order
/// of the file.
#[derive(Clone, Copy, Debug)]
pub struct Clip<'a> {
    pub(super) file: &'a [u8],
    pub(super) layout: Layout,
    binding: Option<Binding<'a>>,
}

/// What [`Clip::bind`] gives: poses have every bone of a skeleton, in the skeleton's order.
pub type Bound<'a> = Clip<'a>;

/// One playback of a [`Clip`]. Every position costs the same, in any order.
///
/// On a whole frame, each value is within 0.51 of a unit in the last place of a `Transform`, and a
/// rotation is as stored, not normalised. Between frames, `sample` blends by the top 16 bits of
/// the fraction. A value that does not fit saturates and is reported. Step bits have no effect.
///
/// With its scratch, a cursor copies what does not move and reads only keys. With less, and in
/// `sample_wide`, it reads each bone's header again for each sample. The results are the same.
#[derive(Debug)]
pub struct Cursor<'a, 's>(Sampler<'a, 's, &'a [u8]>);

/// Whether `bytes` start as a clip does. Constant time.
pub fn recognize(bytes: &[u8]) -> bool {
    let is_container = bytes.get(7).is_some_and(|&top| top >= 0x80);
    bytes.first_chunk() == Some(&id::CLIP.to_le_bytes()) && is_container
}

impl<'a> Clip<'a> {
    /// Checks the whole file, so that sampling cannot fail on it. The time grows with the number
    /// of bones, not of frames.
    ///
    /// # Errors
    /// [`Error::Truncated`], or [`Error::Ala`] with the [`Fault`](super::Fault) and its offset.
    pub fn parse(mut file: &'a [u8]) -> Result<Self, Error> {
        let file_len = file.len() as u64;
        let layout = Layout::parse(&mut file, file_len)?;
        Ok(Self {
            file,
            layout,
            binding: None,
        })
    }

    /// The same clip at another rate than the stored one.
    #[must_use]
    pub fn with_rate(mut self, rate: Rate) -> Self {
        self.layout.rate = rate.to_fixed();
        self
    }

    /// Which of the two layouts the file has.
    pub fn version(&self) -> Version {
        self.layout.version
    }

    /// The number of bones that the clip has, moving or not; once bound, the skeleton's.
    pub fn bone_count(&self) -> usize {
        (self.binding).map_or(self.layout.bone_count as usize, |binding| {
            binding.rest.len()
        })
    }

    /// The number of frames, at least 1. A clip with no track may claim any number.
    pub fn frame_count(&self) -> u32 {
        self.layout.frame_count
    }

    /// Frames a second as stored: the bits of an `f32`.
    pub fn rate_bits(&self) -> u32 {
        self.layout.rate_bits
    }

    /// The stated number of words in a row of a pool: 0 in format 1, and perhaps junk if the pool
    /// is empty.
    pub fn pool_width(&self, channel: Channel) -> u32 {
        self.layout.pool(channel).width
    }

    /// Each bone's stored values, in the order of the file.
    pub fn bones(&self) -> impl Iterator<Item = Bone<'a>> + use<'a> {
        let (mut file, layout) = (self.file, self.layout);
        let mut bones = Bones::new(&layout);
        iter::from_fn(move || {
            let bone = bones.next(&mut file, &layout).ok()??;
            Some(Bone::new(file, &layout, bone))
        })
    }

    /// The chunk that is the whole file.
    pub fn chunk(&self) -> Chunk<'a> {
        Chunk {
            file: self.file,
            span: self.layout.root,
        }
    }

    /// Plays the clip on `skeleton`: each bone goes to its stored index, and the others keep their
    /// rest pose. Names must agree, in any letter case, where the skeleton has them.
    ///
    /// # Errors
    /// [`Error::Ala`] with the first bone that does not fit:
    /// [`BoneNotInModel`](super::Fault::BoneNotInModel),
    /// [`NameMismatch`](super::Fault::NameMismatch) or
    /// [`BoneMovedTwice`](super::Fault::BoneMovedTwice).
    pub fn bind(mut self, skeleton: Skeleton<'a>) -> Result<Bound<'a>, Error> {
        self.binding = Some(Binding::new(&mut self.file, &self.layout, &skeleton)?);
        Ok(self)
    }
}

impl<'a> Animation for Clip<'a> {
    type Cursor<'s> = Cursor<'a, 's>;

    fn bone_count(&self) -> usize {
        self.bone_count()
    }

    fn timeline(&self) -> Result<Timeline, Error> {
        Ok(self.layout.timeline())
    }

    /// 9 words a bone, 5 for a rotation or visibility track, and 24 for a translation or scale track.
    fn scratch_len(&self) -> usize {
        Plan::scratch_len(self.layout.bone_count, &self.layout.tracks)
    }

    fn cursor<'s>(&self, mut scratch: &'s mut [u32]) -> Result<Cursor<'a, 's>, Error> {
        let sampler = Sampler {
            storage: self.file,
            clip: self.layout,
            binding: self.binding,
            plan: Plan::take(self.layout.bone_count, &self.layout.tracks, &mut scratch),
        };
        sampler.planned().map(Cursor)
    }
}

impl Sample for Cursor<'_, '_> {
    type Error = Error;

    forward_sample!();
}
