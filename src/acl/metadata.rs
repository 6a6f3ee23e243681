//! The optional names, parents and descriptions at the end of compressed tracks.

use super::header::{Header, SIZE_LIMIT};
use super::words::{
    EXPONENT_OF_INFINITY, EXPONENT_OF_TWO, NONE, RECORD_LEN, Word, check_floats, require_words,
    until_nul, word_at, words_at,
};
use super::{Fault, Format, Kind};
use crate::Error;

/// The five offsets that end tracks with metadata.
pub(super) const INDEX_LEN: usize = 20;

/// The parts of the metadata, in the order of the index.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Name,
    BoneNames,
    Parents,
    Descriptions,
    KeyErrors,
}

/// The metadata of compressed tracks. Each part is `None` if it is not stored.
#[derive(Clone, Copy, Debug)]
pub struct Metadata<'a> {
    /// The tracks, which end in the index.
    bytes: &'a [u8],
    format: Format,
    bone_count: usize,
    sample_count: u32,
}

/// The rest values that end the bones' descriptions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rest<'a> {
    descriptions: &'a [Word],
    description_len: usize,
}

impl<'a> Metadata<'a> {
    pub(super) fn new(header: &Header, bytes: &'a [u8]) -> Self {
        let Header {
            format,
            bone_count,
            sample_count,
            ..
        } = *header;
        Self {
            bytes,
            format,
            bone_count,
            sample_count,
        }
    }

    #[inline(never)]
    pub(super) fn check(&self) -> Result<(), Error> {
        if let Some(offset) = self.offset(Part::Name) {
            Fault::BadName.unless(self.name().is_some(), offset)?;
        }
        if let Some(offset) = self.offset(Part::BoneNames) {
            for bone in 0..self.bone_count {
                Fault::BadName.unless(self.bone_name(bone).is_some(), offset + 4 * bone)?;
            }
        }
        if let Some(offset) = self.offset(Part::Parents) {
            require_words(self.bytes, offset, self.bone_count)?;
            for offset in (0..self.bone_count).map(|bone| offset + 4 * bone) {
                let parent = word_at(self.bytes, offset);
                Fault::BadParent.unless(
                    parent == NONE || (parent as usize) < self.bone_count,
                    offset,
                )?;
            }
        }
        if let Some(offset) = self.offset(Part::KeyErrors) {
            require_words(self.bytes, offset, self.key_errors_len())?;
        }
        match self.offset(Part::Descriptions) {
            Some(offset) => self.check_descriptions(offset),
            None => Ok(()),
        }
    }

    /// Checks that descriptions lie at `offset`, and that their rest values are usable.
    pub(super) fn check_descriptions(&self, offset: usize) -> Result<(), Error> {
        require_words(self.bytes, offset, self.descriptions_len())?;
        for bone in (0..self.bone_count).take_while(|_| self.format.has_rest_values()) {
            let rest_at = offset + 4 * (bone + 1) * self.format.description_len() - RECORD_LEN;
            check_floats(self.bytes, rest_at, 4, EXPONENT_OF_TWO)?;
            check_floats(self.bytes, rest_at, RECORD_LEN / 4, EXPONENT_OF_INFINITY)?;
        }
        Ok(())
    }

    /// The clip's name, without its NUL.
    pub fn name(&self) -> Option<&'a [u8]> {
        self.text(self.offset(Part::Name)?, self.bytes.len())
    }

    /// Each bone's name, without its NUL.
    pub fn bone_names(&self) -> Option<impl ExactSizeIterator<Item = &'a [u8]> + use<'a>> {
        let metadata = *self;
        let names =
            (0..self.bone_count).map(move |bone| metadata.bone_name(bone).unwrap_or_default());
        self.offset(Part::BoneNames).map(|_| names)
    }

    /// Each bone's parent, or `None` for a root. A parent may follow its child.
    pub fn parents(&self) -> Option<impl ExactSizeIterator<Item = Option<u16>> + use<'a>> {
        let metadata = *self;
        let parents = (0..self.bone_count).map(move |bone| metadata.parent(bone));
        self.offset(Part::Parents).map(|_| parents)
    }

    /// The bits of the floats that describe the bones, [`Format::description_len`] to each.
    pub fn descriptions(&self) -> Option<impl ExactSizeIterator<Item = u32> + use<'a>> {
        let floats = words_at(
            self.bytes,
            self.offset(Part::Descriptions)?,
            self.descriptions_len(),
        );
        Some(floats.iter().map(|float| u32::from_le_bytes(*float)))
    }

    /// The records that compression tools keep, [`Format::key_error_len`] bytes to each sample.
    pub fn key_errors(&self) -> Option<&'a [u8]> {
        Some(
            words_at(
                self.bytes,
                self.offset(Part::KeyErrors)?,
                self.key_errors_len(),
            )
            .as_flattened(),
        )
    }

    pub(super) fn parent(&self, bone: usize) -> Option<u16> {
        u16::try_from(word_at(self.bytes, self.offset(Part::Parents)? + 4 * bone)).ok()
    }

    /// A name ends before the next one starts, so reading them all takes linear time.
    pub(super) fn bone_name(&self, bone: usize) -> Option<&'a [u8]> {
        let part = self.offset(Part::BoneNames)?;
        let start = |bone: usize| part.wrapping_add(word_at(self.bytes, part + 4 * bone) as usize);
        let is_last = bone + 1 == self.bone_count;
        self.text(
            start(bone),
            if is_last {
                self.bytes.len()
            } else {
                start(bone + 1)
            },
        )
    }

    #[inline(never)]
    fn text(&self, start: usize, limit: usize) -> Option<&'a [u8]> {
        until_nul(self.bytes.get(start..limit)?)
    }

    /// The rest values of descriptions that lie at `offset`, unless they are too old to hold any.
    pub(super) fn rest_at(&self, offset: usize) -> Option<Rest<'a>> {
        self.format.has_rest_values().then(|| Rest {
            descriptions: words_at(self.bytes, offset, self.descriptions_len()),
            description_len: self.format.description_len(),
        })
    }

    pub(super) fn rest(&self) -> Option<Rest<'a>> {
        self.rest_at(self.offset(Part::Descriptions)?)
    }

    /// Where `part` starts, by the index at the end of the bytes.
    #[inline(never)]
    pub(super) fn offset(&self, part: Part) -> Option<usize> {
        let offset = word_at(
            self.bytes,
            self.bytes
                .len()
                .saturating_sub(INDEX_LEN - 4 * part as usize),
        );
        (self.format.has_metadata() && offset != NONE).then_some(offset.min(SIZE_LIMIT) as usize)
    }

    pub(super) fn descriptions_len(&self) -> usize {
        self.bone_count * self.format.description_len()
    }

    fn key_errors_len(&self) -> usize {
        self.sample_count.min(SIZE_LIMIT) as usize * (self.format.key_error_len() / 4)
    }
}

impl<'a> Rest<'a> {
    /// The floats of one sub-track, with w last in a rotation.
    pub(super) fn floats(&self, bone: usize, kind: Kind) -> &'a [Word] {
        let end = 4 * (bone + 1) * self.description_len;
        kind.floats_in(self.descriptions.as_flattened(), end - RECORD_LEN)
    }
}
