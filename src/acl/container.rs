//! The Civilization VII container: a header, plain frames or compressed tracks, then a name.

use super::header::Header;
use super::tables::Tables;
use super::words::{NONE, RECORD_LEN, Word, require_words, until_nul, word_at};
use super::{Fault, Tracks};
use crate::Error;
use crate::math::float;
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
    file: &'a [u8],
    body: Body<'a>,
}

/// What a [`Container`] holds.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Body<'a> {
    /// V0: floats for every bone on every frame.
    Plain(PlainFrames<'a>),
    /// V1: ACL compressed tracks.
    Compressed(Tracks<'a>),
}

/// The floats of a V0 file, as their bits.
#[derive(Clone, Copy, Debug)]
pub struct PlainFrames<'a> {
    records: &'a [[Word; RECORD_LEN / 4]],
    bone_count: usize,
}

impl Header {
    /// Checks the header of a container. Of a V0 file it takes the counts and the rate, and returns
    /// the bytes in its frames, held at the largest length.
    #[inline(never)]
    pub(super) fn read_container(&mut self, file: &[u8]) -> Result<Option<usize>, Error> {
        require_words(file, 0, CONTAINER_LEN / 4)?;
        let (bones, frames) = (word_at(file, BONES_AT), frame_count(file));
        Fault::NoFrames.unless(frames > 0 || bones & 0xFFFF == 0, FRAMES_AT)?;
        if word_at(file, TRACKS_AT) != NONE {
            return Ok(None);
        }
        (self.bone_count, self.sample_count) = (bones as usize, frames);
        self.rate_bits = word_at(file, RATE_AT);
        Fault::TooManyBones.unless(bones >> 16 == 0, BONES_AT)?;
        Fault::BadRate.unless(
            bones == 0 || float::to_rate(self.rate_bits).is_some(),
            RATE_AT,
        )?;
        Ok(Some(
            (frames as usize).saturating_mul(self.bone_count * RECORD_LEN),
        ))
    }
}

impl<'a> Tables<'a> {
    /// Opens a `file` that is bare tracks, unless it `is_container`.
    #[inline]
    pub(super) fn open_file(&mut self, file: &'a [u8], is_container: bool) -> Result<(), Error> {
        if is_container && self.open_plain(file)? {
            return Ok(());
        }
        let offset = if is_container { CONTAINER_LEN } else { 0 };
        let body = file.get(offset..).unwrap_or_default();
        self.open(body).map_err(|error| error.shifted(offset))
    }

    /// Opens the frames of a container. `false` if it holds tracks instead.
    #[inline(always)]
    pub(super) fn open_plain(&mut self, file: &'a [u8]) -> Result<bool, Error> {
        let Some(len) = self.header.read_container(file)? else {
            return Ok(false);
        };
        let offset = CONTAINER_LEN;
        let body = file.get(offset..).unwrap_or_default();
        self.bytes = body.get(..len).ok_or(Error::Truncated { offset })?;
        Ok(true)
    }
}

impl<'a> Container<'a> {
    /// Checks the header and the body, the latter as [`Tracks::parse`] does.
    ///
    /// # Errors
    /// [`Error::Truncated`], or [`Error::Acl`] with what is wrong or not supported.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        Fault::BadMagic.unless(has_magic(file), 0)?;
        let mut tables = Tables::EMPTY;
        tables.open_file(file, true)?;
        Ok(Self::new(file, tables))
    }

    pub(super) fn new(file: &'a [u8], tables: Tables<'a>) -> Self {
        let body = if tables.header.is_plain() {
            let (records, _) = tables.bytes.as_chunks().0.as_chunks();
            Body::Plain(PlainFrames {
                records,
                bone_count: tables.header.bone_count,
            })
        } else {
            Body::Compressed(Tracks { tables })
        };
        Self { file, body }
    }

    /// The 24 words of the header, those of unknown meaning included.
    pub fn words(&self) -> [u32; CONTAINER_LEN / 4] {
        array::from_fn(|index| word_at(self.file, 4 * index))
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
        let offset = word_at(self.file, NAME_AT) as usize;
        let name = self
            .file
            .get(offset..)
            .filter(|_| offset >= CONTAINER_LEN)?;
        until_nul(name)
    }
}

impl<'a> PlainFrames<'a> {
    /// The number of bones, at most 65,535.
    pub fn bone_count(&self) -> usize {
        self.bone_count
    }

    /// Each bone of each frame in turn: rotation w, x, y, z, then translation and scale.
    pub fn values(&self) -> impl ExactSizeIterator<Item = [u32; 10]> + use<'a> {
        self.records
            .iter()
            .map(|record| record.map(u32::from_le_bytes))
    }
}

pub(super) fn frame_count(file: &[u8]) -> u32 {
    word_at(file, FRAMES_AT)
}

pub(super) fn has_magic(bytes: &[u8]) -> bool {
    word_at(bytes, 0) == MAGIC
}
