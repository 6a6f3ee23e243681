//! The Civilization VII container: a header, plain frames or compressed tracks, then a name.

use super::header::{bone_count, rate};
use super::words::{NONE, Record, until_nul, word, words_at};
use super::{Fault, Tracks};
use crate::Error;
use crate::bytes::Reader;
use core::array;

pub(super) const CONTAINER_LEN: usize = 0x60;
const MAGIC: u32 = 0x6AB0_6AB0;

const RATE_AT: usize = 0x08;
const FRAMES_AT: usize = 0x0C;
const BONES_AT: usize = 0x10;
const TRACKS_AT: usize = 0x48;
const NAME_AT: usize = 0x50;

/// A Civilization VII animation file as it is stored. Methods take constant time, but for the name.
///
/// The layout follows a published description, and is unverified against a file of the game.
#[derive(Clone, Copy, Debug)]
pub struct Container<'a> {
    pub(super) file: &'a [u8],
    pub(super) body: Body<'a>,
}

/// What a [`Container`] holds.
#[derive(Clone, Copy, Debug)]
pub enum Body<'a> {
    /// V0: floats for every bone on every frame.
    Plain(PlainFrames<'a>),
    /// V1: ACL compressed tracks.
    Compressed(Tracks<'a>),
}

/// The floats of a V0 file, as their bits.
#[derive(Clone, Copy, Debug)]
pub struct PlainFrames<'a> {
    records: &'a [Record],
    bone_count: u16,
}

/// What a player needs of the container's header.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    pub(super) frame_count: u32,
    pub(super) rate_bits: u32,
    /// `None` in V1, where the tracks have their own.
    pub(super) plain_bone_count: Option<u16>,
}

impl Summary {
    pub(super) fn parse(file: &[u8]) -> Result<Self, Error> {
        let words = words_at(file, 0, CONTAINER_LEN / 4)?;
        Fault::BadMagic.unless(has_magic(file), 0)?;
        let field = |offset: usize| word(words, offset / 4);
        let mut summary = Self {
            frame_count: field(FRAMES_AT),
            rate_bits: field(RATE_AT),
            plain_bone_count: None,
        };
        if field(TRACKS_AT) == NONE {
            summary.plain_bone_count = Some(bone_count(field(BONES_AT), BONES_AT)?);
            let is_usable = field(BONES_AT) == 0 || rate(summary.rate_bits).is_some();
            Fault::BadRate.unless(is_usable, RATE_AT)?;
        }
        let has_bones = field(BONES_AT) as u16 > 0;
        Fault::NoFrames.unless(summary.frame_count > 0 || !has_bones, FRAMES_AT)?;
        Ok(summary)
    }
}

impl<'a> Container<'a> {
    /// Checks the header and the body, the latter as [`Tracks::parse`] does.
    ///
    /// # Errors
    /// [`Error::Truncated`], or [`Error::Acl`] with what is wrong or not supported.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let body = Body::parse(file, &Summary::parse(file)?)?;
        Ok(Self { file, body })
    }

    /// The 24 words of the header, those of unknown meaning included.
    pub fn words(&self) -> [u32; CONTAINER_LEN / 4] {
        array::from_fn(|index| word(self.file.as_chunks().0, index))
    }

    /// The frames or the tracks.
    pub fn body(&self) -> Body<'a> {
        self.body
    }

    /// Everything after the body, which includes the name.
    pub fn trailing(&self) -> &'a [u8] {
        let body_len = match self.body {
            Body::Plain(frames) => size_of_val(frames.records),
            Body::Compressed(tracks) => tracks.bytes().len(),
        };
        self.file
            .get(CONTAINER_LEN + body_len..)
            .unwrap_or_default()
    }

    /// The name without its NUL, if the header points at one.
    pub fn name(&self) -> Option<&'a [u8]> {
        let offset = word(self.file.as_chunks().0, NAME_AT / 4) as usize;
        let name = self
            .file
            .get(offset..)
            .filter(|_| offset >= CONTAINER_LEN)?;
        until_nul(name)
    }
}

impl<'a> Body<'a> {
    /// Reads the body of `file`, whose header gave `summary`.
    pub(super) fn parse(file: &'a [u8], summary: &Summary) -> Result<Self, Error> {
        let mut body = Reader::new(file).ahead(CONTAINER_LEN)?;
        let Some(bone_count) = summary.plain_bone_count else {
            let tracks = Tracks::parse(body.rest());
            return tracks
                .map(Self::Compressed)
                .map_err(|error| error.shifted(CONTAINER_LEN));
        };
        let count = (summary.frame_count as usize).saturating_mul(bone_count.into());
        let bytes = body.take(count.saturating_mul(size_of::<Record>()))?;
        Ok(Self::Plain(PlainFrames::new(bytes, bone_count)))
    }
}

impl<'a> PlainFrames<'a> {
    pub(super) fn new(bytes: &'a [u8], bone_count: u16) -> Self {
        let records = bytes.as_chunks().0.as_chunks().0;
        Self {
            records,
            bone_count,
        }
    }

    /// The number of bones, at most 65,535.
    pub fn bone_count(&self) -> usize {
        self.bone_count.into()
    }

    /// The bones of frame `index`, and their offset in the file.
    pub(super) fn frame(&self, index: u32) -> (&'a [Record], usize) {
        let first = (index as usize).wrapping_mul(self.bone_count());
        let offset = first
            .wrapping_mul(size_of::<Record>())
            .wrapping_add(CONTAINER_LEN);
        (self.records.get(first..).unwrap_or_default(), offset)
    }

    /// Each bone of each frame in turn: rotation w, x, y, z, then translation and scale.
    pub fn values(&self) -> impl ExactSizeIterator<Item = [u32; 10]> + use<'a> {
        self.records
            .iter()
            .map(|record| record.map(u32::from_le_bytes))
    }
}

pub(super) fn has_magic(bytes: &[u8]) -> bool {
    bytes.first_chunk() == Some(&MAGIC.to_le_bytes())
}
