//! An x8an file: clips, each on a sector boundary.

use super::writer::Writer;
use super::{Clip, Fault};
use crate::Error;
use alloc::{collections::BTreeMap, vec::Vec};
use ossicle::x8an::{self as view, SECTOR_LEN};

/// An `X8AN*.BIN` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClipFile {
    /// At least one.
    pub clips: Vec<Clip>,
    /// The bytes after the last clip. The game's files have none.
    pub trailing: Vec<u8>,
}

impl ClipFile {
    /// A file of `clips`.
    pub fn new(clips: Vec<Clip>) -> Self {
        Self {
            clips,
            trailing: Vec::new(),
        }
    }

    /// Copies every key of a file.
    ///
    /// # Errors
    /// As [`Clip::decode`], with the clip.
    pub fn decode(file: view::ClipFile<'_>) -> Result<Self, Error> {
        Ok(Self {
            clips: each_clip(file.clips(), |_, clip| Clip::decode(clip))?,
            trailing: file.trailing().into(),
        })
    }

    /// The file as the game's tools lay it out.
    ///
    /// # Errors
    /// As [`Clip::encode`] with the clip, [`Fault::Empty`] or [`Fault::TrailingBytes`].
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        assemble(
            &each_clip(&self.clips, |_, clip| clip.encode())?,
            &self.trailing,
        )
    }

    /// `file` with the clips that `replacements` numbers. The others keep their bytes.
    ///
    /// A model's action finds its clip by its first and last frames, so each new clip is moved to
    /// start where the old one did, and must be as long.
    ///
    /// # Errors
    /// [`Fault::Unpairs`] with the clip, or as [`splice_resized`](Self::splice_resized).
    pub fn splice(
        file: view::ClipFile<'_>,
        replacements: &BTreeMap<usize, Clip>,
    ) -> Result<Vec<u8>, Error> {
        let mut replacements = replacements.clone();
        each_clip(file.clips(), |number, old| {
            let Some(new) = replacements.get_mut(&number) else {
                return Ok(());
            };
            let frames = new.frames().unwrap_or(0..=0);
            if frames.len() != old.frame_count() as usize {
                return Err(Fault::Unpairs(old.frame_count()).into());
            }
            new.check_order()?;
            new.renumber(|frame| {
                frame + usize::from(old.first_frame()) - usize::from(*frames.start())
            })
        })?;
        Self::splice_resized(file, &replacements)
    }

    /// As [`splice`](Self::splice), with the clips on the frames that they have. Their models'
    /// actions must [follow](super::Action::follow), or be retimed in the same way.
    ///
    /// # Errors
    /// As [`encode`](Self::encode), or [`ossicle::Error::NoSuchClip`].
    pub fn splice_resized(
        file: view::ClipFile<'_>,
        replacements: &BTreeMap<usize, Clip>,
    ) -> Result<Vec<u8>, Error> {
        check_numbers(replacements, file.clip_count())?;
        let clips = each_clip(file.clips(), |number, clip| {
            (replacements.get(&number)).map_or_else(|| Ok(clip.bytes().into()), Clip::encode)
        })?;
        assemble(&clips, file.trailing())
    }
}

/// Converts each item, and names the clip in an error.
pub(super) fn each_clip<T, U>(
    items: impl IntoIterator<Item = T>,
    mut convert: impl FnMut(usize, T) -> Result<U, Error>,
) -> Result<Vec<U>, Error> {
    (items.into_iter().enumerate())
        .map(|(number, item)| convert(number, item).map_err(|error| error.in_clip(number)))
        .collect()
}

pub(super) fn check_numbers<T>(
    replacements: &BTreeMap<usize, T>,
    count: usize,
) -> Result<(), Error> {
    match replacements.range(count..).next() {
        Some((&index, _)) => Err(ossicle::Error::NoSuchClip { index }.into()),
        None => Ok(()),
    }
}

fn assemble(clips: &[Vec<u8>], trailing: &[u8]) -> Result<Vec<u8>, Error> {
    if clips.is_empty() {
        return Err(Fault::Empty.into());
    }
    let mut out = Writer::default();
    for clip in clips {
        out.align(SECTOR_LEN, 0);
        out.bytes(clip);
    }
    out.bytes(trailing);
    let bytes = out.finish()?;
    let reads_back =
        view::ClipFile::parse(&bytes).is_ok_and(|file| file.clip_count() == clips.len());
    reads_back
        .then_some(bytes)
        .ok_or(Fault::TrailingBytes.into())
}
