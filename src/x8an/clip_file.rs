//! An x8an file: clips on sector boundaries, in a group for each model of a character.

use super::layout::{END_WORD, next_sector};
use super::{Action, Clip, Model};
use crate::Error;
use crate::bytes::Reader;
use core::iter;
use core::ops::Range;

/// Whether the bytes at a sector boundary are a clip, and not the filling after the last.
pub(super) fn starts_clip(bytes: &[u8]) -> bool {
    bytes.first_chunk() != Some(&END_WORD) && bytes.iter().take(4).any(|&byte| byte != 0)
}

/// An `X8AN*.BIN` file. It has no index, so reaching a clip opens those before it.
#[derive(Clone, Copy, Debug)]
pub struct ClipFile<'a> {
    bytes: &'a [u8],
    clip_count: usize,
    trailing: &'a [u8],
}

/// The consecutive clips of a [`ClipFile`] that serve one model.
#[derive(Clone, Copy, Debug)]
pub struct Group<'a> {
    first: Clip<'a>,
    file: &'a [u8],
    first_index: usize,
    clip_count: usize,
}

impl<'a> ClipFile<'a> {
    /// Whether `bytes` start with a clip that has keys. The format has no signature, so this opens
    /// the first clip.
    pub fn recognize(bytes: &[u8]) -> bool {
        starts_clip(bytes) && Clip::parse(bytes).is_ok_and(|clip| clip.key_count() > 0)
    }

    /// Checks every clip, in time linear in their bones.
    ///
    /// # Errors
    /// As [`Clip::parse`].
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let (mut last, mut clip_count) = (Clip::parse(bytes)?, 1);
        while let Some(clip) = clip_after(bytes, &last) {
            (last, clip_count) = (clip?, clip_count + 1);
        }
        Ok(Self {
            bytes,
            clip_count,
            trailing: Reader::new(bytes).ahead(end_of(&last))?.rest(),
        })
    }

    /// The number of clips, at least one.
    pub const fn clip_count(&self) -> usize {
        self.clip_count
    }

    /// The clip numbered `index`.
    ///
    /// # Errors
    /// [`Error::NoSuchClip`].
    pub fn clip(&self, index: usize) -> Result<Clip<'a>, Error> {
        self.clips().nth(index).ok_or(Error::NoSuchClip { index })
    }

    /// Every clip in order.
    pub fn clips(&self) -> impl Iterator<Item = Clip<'a>> + Clone + use<'a> {
        clips_from(self.bytes, Clip::parse(self.bytes).ok())
    }

    /// The groups in order: one for each of the character's model files, by letter.
    ///
    /// No mark divides them. A clip opens a new group if it starts no later on the timeline than
    /// the clip that opened the last.
    pub fn groups(&self) -> impl Iterator<Item = Group<'a>> + use<'a> {
        let file = self.bytes;
        let mut clips = self.clips().enumerate().peekable();
        iter::from_fn(move || {
            let (first_index, first) = clips.next()?;
            let belongs = |(_, clip): &(_, Clip<'_>)| clip.first_frame() > first.first_frame();
            Some(Group {
                first,
                file,
                first_index,
                clip_count: 1 + iter::from_fn(|| clips.next_if(belongs)).count(),
            })
        })
    }

    /// The bytes after the last clip. The game's files have none.
    pub const fn trailing(&self) -> &'a [u8] {
        self.trailing
    }
}

impl<'a> Group<'a> {
    /// The numbers that its clips have in the file.
    pub const fn clip_numbers(&self) -> Range<usize> {
        self.first_index..self.first_index + self.clip_count
    }

    /// Its clips in order.
    pub fn clips(&self) -> impl Iterator<Item = Clip<'a>> + Clone + use<'a> {
        clips_from(self.file, Some(self.first)).take(self.clip_count)
    }

    /// The clip that plays the external `action` of `model`, with its number in the file.
    ///
    /// External actions take, in table order, the first unused clip with their frames and the
    /// model's bones. `None` if there is no such action or clip. It visits the model's actions and
    /// opens the group's clips, once each.
    pub fn pair(&self, model: &Model<'a>, action: usize) -> Option<(usize, Clip<'a>)> {
        let range = |action: &Action<'_>| (action.first_frame(), action.frame_count().into());
        let wanted = model.actions().nth(action).filter(Action::is_external)?;
        let rivals = (model.actions().take(action))
            .filter(|earlier| earlier.is_external() && range(earlier) == range(&wanted));
        let (number, clip) = (self.clip_numbers().zip(self.clips()))
            .filter(|(_, clip)| clip.bone_count() == model.bone_count())
            .filter(|(_, clip)| (clip.first_frame(), clip.frame_count()) == range(&wanted))
            .nth(rivals.count())?;
        Some((number, clip.with_action(&wanted).ok()?))
    }
}

fn clips_from<'a>(
    file: &'a [u8],
    first: Option<Clip<'a>>,
) -> impl Iterator<Item = Clip<'a>> + Clone {
    iter::successors(first, move |clip| clip_after(file, clip)?.ok())
}

fn clip_after<'a>(file: &'a [u8], clip: &Clip<'_>) -> Option<Result<Clip<'a>, Error>> {
    let start = Reader::new(file).ahead(next_sector(end_of(clip))).ok()?;
    starts_clip(start.rest()).then(|| Clip::read(start, &mut { start }))
}

fn end_of(clip: &Clip<'_>) -> usize {
    clip.offset() + clip.bytes().len()
}
