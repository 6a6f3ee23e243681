//! A numbered place for a clip.

use super::{Clip, Fault, Platform, StatedFrameCount};
use crate::Error;
use alloc::vec::Vec;
use ossicle::ff7 as view;

/// What the game's own files hold in most slots with no clip.
const PLACEHOLDER: [u8; 4] = [0x30, 0x1A, 0, 0];

/// One slot of a pack or a container.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// The clip or the placeholder.
    pub content: Content,
    /// The bone count that a PC pack states. A container stores none.
    pub stated_bone_count: u32,
    /// The frame count that a PC pack states. A container stores none.
    pub stated_frame_count: u32,
}

/// What a [`Slot`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// A placeholder of at most 10 bytes.
    Empty(Vec<u8>),
    /// A clip.
    Clip(Clip),
}

impl Slot {
    /// The clip, unless the slot is empty.
    pub fn clip(&self) -> Option<&Clip> {
        match &self.content {
            Content::Clip(clip) => Some(clip),
            Content::Empty(_) => None,
        }
    }

    /// The same values, as `platform` needs them. A pack states their counts. The console reads
    /// only the full header, and only sections that start at a multiple of four bytes.
    #[must_use]
    pub fn ported(&self, platform: Platform) -> Self {
        let Some(mut clip) = self.clip().cloned() else {
            return Self::default();
        };
        if platform == Platform::Psx {
            clip.choices.tail = None;
            if clip.choices.stated_frame_count == StatedFrameCount::Omitted {
                clip.choices.stated_frame_count = StatedFrameCount::True;
            }
        }
        clip.into()
    }

    /// The bones and frames to state: the true ones, once the clip's values have changed.
    pub(super) fn stated_counts(&self) -> [u32; 2] {
        match self.clip().filter(|clip| clip.is_changed()) {
            Some(clip) => [clip.bone_count() as u32, clip.frame_count() as u32],
            None => [self.stated_bone_count, self.stated_frame_count],
        }
    }

    /// The bytes of the clip or the placeholder.
    ///
    /// # Errors
    /// [`Fault::PlaceholderTooLong`], or as [`Clip::encode`].
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        match &self.content {
            Content::Clip(clip) => clip.encode(),
            Content::Empty(bytes) if view::Slot::is_placeholder(bytes) => Ok(bytes.clone()),
            Content::Empty(bytes) => Err(Fault::PlaceholderTooLong(bytes.len()).into()),
        }
    }
}

/// An empty slot.
impl Default for Slot {
    fn default() -> Self {
        Self {
            content: Content::Empty(PLACEHOLDER.into()),
            stated_bone_count: 0,
            stated_frame_count: 0,
        }
    }
}

/// A slot that states the clip's true counts.
impl From<Clip> for Slot {
    fn from(clip: Clip) -> Self {
        Self {
            stated_bone_count: clip.bone_count() as u32,
            stated_frame_count: clip.frame_count() as u32,
            content: Content::Clip(clip),
        }
    }
}

/// Decodes `slots`, given the `clips` of those that are not empty.
pub(super) fn decode_all<'a>(
    slots: impl Iterator<Item = view::Slot<'a>>,
    clips: impl Iterator<Item = (usize, Result<view::Clip<'a>, ossicle::Error>)>,
) -> Result<Vec<Slot>, Error> {
    let mut clips = clips.peekable();
    let decode = |(index, slot): (usize, view::Slot<'_>)| {
        let content = match clips.next_if(|(number, _)| *number == index) {
            Some((_, clip)) => (clip.map_err(Error::from))
                .and_then(|clip| Clip::decode(clip))
                .map(Content::Clip)
                .map_err(|error| error.in_clip(index))?,
            None => Content::Empty(slot.bytes.into()),
        };
        Ok(Slot {
            content,
            stated_bone_count: slot.stated_bone_count,
            stated_frame_count: slot.stated_frame_count,
        })
    };
    slots.enumerate().map(decode).collect()
}

/// The bytes of each slot.
pub(super) fn encode_all(slots: &[Slot]) -> Result<Vec<Vec<u8>>, Error> {
    (slots.iter().enumerate())
        .map(|(index, slot)| slot.encode().map_err(|error| error.in_clip(index)))
        .collect()
}

/// A count or an offset as the files store it.
pub(super) fn word(value: usize) -> Result<[u8; 4], Error> {
    let value = u32::try_from(value).map_err(|_| Fault::FileTooLong)?;
    Ok(value.to_le_bytes())
}
