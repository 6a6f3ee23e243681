//! The Civilization VII container, whose layout is unverified against a file of the game.

use super::buffer::{Buffer, NONE, word};
use super::{Fault, Tracks};
use crate::{Error, Motion, Trs};
use alloc::vec::Vec;
use ossicle::acl as view;

const WORD_COUNT: usize = 24;
const HEADER_LEN: u32 = 4 * WORD_COUNT as u32;
const MAGIC: u32 = 0x6AB0_6AB0;
/// V1 has this above its bone count.
const COMPRESSED_MARK: u32 = 1 << 16;

/// The number of each word of the header.
mod at {
    pub const MAGIC: usize = 0;
    pub const FILE_LEN: usize = 1;
    pub const RATE: usize = 0x08 / 4;
    pub const FRAMES: usize = 0x0C / 4;
    pub const BONES: usize = 0x10 / 4;
    pub const PLAIN_LEN: usize = 0x18 / 4;
    pub const TRACKS_LEN: usize = 0x28 / 4;
    pub const NAME_LEN: usize = 0x30 / 4;
    pub const PLAIN: usize = 0x38 / 4;
    pub const SECONDARY: usize = 0x40 / 4;
    pub const TRACKS: usize = 0x48 / 4;
    pub const NAME: usize = 0x50 / 4;
}

/// A Civilization VII animation file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Container {
    /// The header, words of unknown meaning included. [`set_body`](Self::set_body) keeps it in step.
    pub words: [u32; WORD_COUNT],
    /// The frames or the tracks.
    pub body: Body,
    /// Everything after the body, which includes the name.
    pub trailing: Vec<u8>,
}

/// What a [`Container`] holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// V0: floats for every bone on every frame.
    Plain(PlainFrames),
    /// V1: ACL compressed tracks.
    Compressed(Tracks),
}

/// The floats of a V0 file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlainFrames {
    /// The number of bones.
    pub bone_count: usize,
    /// Each bone of each frame in turn: rotation w, x, y, z, then translation and scale.
    pub values: Vec<[f32; 10]>,
}

impl Container {
    /// A new file of `frame_count` frames at `rate` a second.
    ///
    /// # Errors
    /// [`Fault::NulInName`], or as for [`set_body`](Self::set_body).
    pub fn new(name: &[u8], body: Body, frame_count: usize, rate: f32) -> Result<Self, Error> {
        let mut trailing = Buffer::default();
        trailing.name(name)?;
        let mut words = [0; WORD_COUNT];
        words[at::MAGIC] = MAGIC;
        words[at::RATE] = rate.to_bits();
        words[at::FRAMES] = word(frame_count)?;
        words[at::NAME_LEN] = word(trailing.len())?;
        let end = body.end()?;
        words[at::NAME] = end;
        words[body.len_at()] = end - HEADER_LEN;
        match &body {
            Body::Plain(frames) => {
                words[at::BONES] = word(frames.bone_count)?;
                words[at::TRACKS] = NONE;
            }
            Body::Compressed(tracks) => {
                words[at::BONES] = word(tracks.bone_count())? | COMPRESSED_MARK;
                words[at::PLAIN] = NONE;
                words[at::SECONDARY] = NONE;
                words[at::TRACKS] = HEADER_LEN;
            }
        }
        Ok(Self {
            words,
            body,
            trailing: trailing.0,
        })
    }

    /// Reads every stored value.
    pub fn decode(view: view::Container<'_>) -> Self {
        let body = match view.body() {
            view::Body::Plain(frames) => Body::Plain(PlainFrames {
                bone_count: frames.bone_count(),
                values: frames
                    .values()
                    .map(|bits| bits.map(f32::from_bits))
                    .collect(),
            }),
            view::Body::Compressed(tracks) => Body::Compressed(Tracks::decode(tracks)),
        };
        Self {
            words: view.words(),
            body,
            trailing: view.trailing().into(),
        }
    }

    /// The file that holds exactly these values.
    ///
    /// # Errors
    /// [`Fault::HeaderMismatch`], or as for [`Tracks::encode`].
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let mut out = Buffer::default();
        out.words(self.words);
        match &self.body {
            Body::Plain(frames) => out.floats(frames.values.as_flattened().iter().copied()),
            Body::Compressed(tracks) => out.bytes(tracks.encode()?),
        }
        out.bytes(self.trailing.iter().copied());
        if view::Container::parse(&out.0)?.trailing().len() != self.trailing.len() {
            return Err(Fault::HeaderMismatch.into());
        }
        Ok(out.0)
    }

    /// The number of frames, by the header.
    pub fn frame_count(&self) -> usize {
        self.words[at::FRAMES] as usize
    }

    /// Takes another body of the same kind and bones. The header's sizes and offsets follow it
    /// where they matched the old one, and all other words stay.
    ///
    /// # Errors
    /// [`Fault::TooLarge`], or as for [`Tracks::encode`].
    pub fn set_body(&mut self, body: Body, frame_count: usize, rate: f32) -> Result<(), Error> {
        let (old_end, new_end) = (self.body.end()?, body.end()?);
        let old_file_len = word(old_end as usize + self.trailing.len())?;
        word(new_end as usize + self.trailing.len())?;
        for offset in [at::FILE_LEN, at::SECONDARY, at::NAME] {
            if (old_end..=old_file_len).contains(&self.words[offset]) {
                self.words[offset] = self.words[offset] - old_end + new_end;
            }
        }
        if self.words[body.len_at()] == old_end - HEADER_LEN {
            self.words[body.len_at()] = new_end - HEADER_LEN;
        }
        self.words[at::FRAMES] = word(frame_count)?;
        self.words[at::RATE] = rate.to_bits();
        self.body = body;
        Ok(())
    }
}

impl Body {
    /// The offset in the file at which it ends.
    fn end(&self) -> Result<u32, Error> {
        let len = match self {
            Self::Plain(frames) => size_of_val(frames.values.as_slice()),
            Self::Compressed(tracks) => tracks.encode()?.len(),
        };
        word(HEADER_LEN as usize + len)
    }

    fn len_at(&self) -> usize {
        match self {
            Self::Plain(_) => at::PLAIN_LEN,
            Self::Compressed(_) => at::TRACKS_LEN,
        }
    }
}

impl PlainFrames {
    /// `motion`, rounded to the nearest floats.
    pub(super) fn from_motion(motion: &Motion) -> Self {
        let record = |transform: &Trs| {
            let (q, t, s) = (
                transform.unit_rotation(),
                transform.translation,
                transform.scale,
            );
            [q.w, q.x, q.y, q.z, t.x, t.y, t.z, s.x, s.y, s.z].map(|value| value as f32)
        };
        Self {
            bone_count: motion.bone_count(),
            values: motion.poses().flatten().map(record).collect(),
        }
    }
}
