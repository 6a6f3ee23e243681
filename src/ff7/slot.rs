//! A numbered place for a clip, in a pack or a container.

use super::{Clip, Fault, Header, Skeleton};
use crate::Error;
use crate::bytes::Reader;
use core::num::NonZeroU16;

pub(super) const SHORTEST_CLIP: usize = 11;
/// One frame of one bone at the coarsest key.
const SHORTEST_STREAM: u16 = 9;
/// The most bones that are tried on clips with no skeleton. The game's largest model has 49.
const MOST_INFERRED_BONES: u16 = 255;

/// The bytes of a clip, or of a placeholder where there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Slot<'a> {
    /// The clip with its header and tail, or the placeholder.
    pub bytes: &'a [u8],
    /// Where they start in the file.
    pub offset: usize,
    /// The bone count that a PC pack states, which is not reliable; 0 in a container.
    pub stated_bone_count: u32,
    /// The frame count that a PC pack states, which is not reliable; 0 in a container.
    pub stated_frame_count: u32,
}

impl<'a> Slot<'a> {
    pub(super) fn new(content: Reader<'a>) -> Self {
        Self {
            bytes: content.rest(),
            offset: content.offset(),
            stated_bone_count: 0,
            stated_frame_count: 0,
        }
    }

    /// Whether it holds a placeholder and no clip.
    pub fn is_empty(&self) -> bool {
        Self::is_placeholder(self.bytes)
    }

    /// Whether a slot of these `bytes` is empty: shorter than 11, or one of the game's two
    /// placeholders with padding after it, as the last slot of a container may have.
    pub fn is_placeholder(bytes: &[u8]) -> bool {
        match bytes {
            _ if bytes.len() < SHORTEST_CLIP => true,
            // A clip with a short header may start alike, but with its own length.
            &[low @ 0x30, high @ 0x1A, 0, 0, ..] | &[low @ 0x0D, high @ 0x0A, 0, 0, ..] => {
                usize::from(u16::from_le_bytes([low, high])) + Header::LEN != bytes.len()
            }
            _ => false,
        }
    }

    /// As [`Clip::parse`], with errors placed in the whole file.
    ///
    /// # Errors
    /// [`Fault::EmptySlot`], or as [`Clip::parse`].
    pub fn clip(&self, skeleton: Skeleton<'a>) -> Result<Clip<'a>, Error> {
        if self.is_empty() {
            return Err(Fault::EmptySlot.at(self.offset));
        }
        Clip::parse_at(self.bytes, self.offset, skeleton)
    }

    fn header(&self) -> Result<Header, Error> {
        Header::parse(self.bytes, self.bytes.len(), self.offset)
    }

    /// Whether the clip reads as the game's own tools would have written it for `skeleton`: with
    /// the stated number of frames, and no needlessly long code.
    fn is_typical_of(&self, skeleton: Skeleton<'a>) -> bool {
        self.clip(skeleton).is_ok_and(|clip| {
            let mut has_long_code = false;
            let frame_count = clip.survey(|_| has_long_code = true).map(|s| s.frame_count);
            let stated = clip.header().stated_frame_count.map(u32::from);
            frame_count.is_ok_and(|count| count == stated.unwrap_or(count)) && !has_long_code
        })
    }
}

/// Whether `slots` hold at least one clip, and every clip has a sound header.
pub(super) fn are_clips<'a>(slots: impl Iterator<Item = Slot<'a>>) -> bool {
    let mut clips = slots.filter(|slot| !slot.is_empty()).peekable();
    let holds_a_frame = |header: Header| header.stream_len >= SHORTEST_STREAM;
    clips.peek().is_some() && clips.all(|slot| slot.header().is_ok_and(holds_a_frame))
}

/// The smallest skeleton of which every clip in `slots` is typical.
pub(super) fn infer_skeleton<'a>(
    slots: impl Iterator<Item = Slot<'a>> + Clone,
) -> Result<Skeleton<'a>, Error> {
    let clips = slots.filter(|slot| !slot.is_empty());
    clips.clone().try_for_each(|slot| slot.header().map(drop))?;
    let offset = clips.clone().next().map_or(0, |slot| slot.offset);
    (1..=MOST_INFERRED_BONES)
        .filter_map(NonZeroU16::new)
        .map(Skeleton::unparented)
        .find(|&skeleton| clips.clone().all(|slot| slot.is_typical_of(skeleton)))
        .ok_or(Fault::UnknownBoneCount.at(offset))
}
