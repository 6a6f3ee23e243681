//! The optional names, parents and descriptions at the end of compressed tracks.

use super::header::Header;
use super::words::{NONE, Record, Word, check_record, until_nul, word, words_at};
use super::{Fault, Format};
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
    header: Header,
    /// The tracks up to the index.
    bytes: &'a [u8],
    index: &'a [Word],
}

/// The rest values in the bones' descriptions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rest<'a> {
    descriptions: &'a [Word],
    description_len: usize,
}

impl<'a> Rest<'a> {
    /// `None` if there are no descriptions, or they are too old to hold rest values.
    pub(super) fn new(format: Format, descriptions: &'a [Word]) -> Option<Self> {
        let description_len = format.description_len();
        (format.version() > 7 && !descriptions.is_empty()).then_some(Self {
            descriptions,
            description_len,
        })
    }

    /// The rest value of `bone`, with w last in its rotation.
    pub(super) fn of(&self, bone: usize) -> Option<&'a Record> {
        self.descriptions.get(..self.end_of(bone))?.last_chunk()
    }

    /// Checks the values, for descriptions that lie at `offset`.
    pub(super) fn check(&self, offset: usize) -> Result<(), Error> {
        let mut bone = 0;
        while let Some(record) = self.of(bone) {
            check_record(record, offset + 4 * self.end_of(bone) - size_of::<Record>())?;
            bone += 1;
        }
        Ok(())
    }

    fn end_of(&self, bone: usize) -> usize {
        bone.wrapping_add(1).wrapping_mul(self.description_len)
    }
}

impl Part {
    /// Where the part starts, by the `index`.
    pub(super) fn offset(self, index: &[Word]) -> Option<usize> {
        let offset = u32::from_le_bytes(*index.get(self as usize)?);
        (offset != NONE).then_some(offset as usize)
    }
}

impl<'a> Metadata<'a> {
    /// Finds the index at the end of `tracks`, if there is one.
    pub(super) fn new(header: Header, tracks: &'a [u8]) -> Self {
        let (bytes, index) = match tracks.split_last_chunk::<INDEX_LEN>() {
            Some((bytes, index)) if header.format.has_metadata() => (bytes, index.as_chunks().0),
            _ => (tracks, [].as_slice()),
        };
        Self {
            header,
            bytes,
            index,
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if let Some(offset) = Part::Name.offset(self.index) {
            Fault::BadName.unless(self.name().is_some(), offset)?;
        }
        for part in [
            Part::BoneNames,
            Part::Parents,
            Part::Descriptions,
            Part::KeyErrors,
        ] {
            self.words(part)?;
        }
        for bone in 0..self.header.bone_count() {
            if let Some(offset) = Part::BoneNames.offset(self.index) {
                Fault::BadName.unless(self.bone_name(bone).is_some(), offset + 4 * bone)?;
            }
            if let Some(offset) = Part::Parents.offset(self.index) {
                let parent = word(self.words(Part::Parents)?, bone);
                let known = parent == NONE || (parent as usize) < self.header.bone_count();
                Fault::BadParent.unless(known, offset + 4 * bone)?;
            }
        }
        let offset = Part::Descriptions.offset(self.index).unwrap_or(0);
        self.rest().map_or(Ok(()), |rest| rest.check(offset))
    }

    pub(super) fn rest(&self) -> Option<Rest<'a>> {
        Rest::new(self.header.format, self.stored(Part::Descriptions)?)
    }

    pub(super) fn parent(&self, bone: usize) -> Option<u16> {
        u16::try_from(u32::from_le_bytes(*self.stored(Part::Parents)?.get(bone)?)).ok()
    }

    /// The clip's name, without its NUL.
    pub fn name(&self) -> Option<&'a [u8]> {
        until_nul(self.bytes.get(Part::Name.offset(self.index)?..)?)
    }

    /// Each bone's name, without its NUL.
    pub fn bone_names(&self) -> Option<impl ExactSizeIterator<Item = &'a [u8]> + use<'a>> {
        let metadata = *self;
        let bones = 0..self.stored(Part::BoneNames)?.len();
        Some(bones.map(move |bone| metadata.bone_name(bone).unwrap_or_default()))
    }

    /// Each bone's parent, or `None` for a root. A parent may follow its child.
    pub fn parents(&self) -> Option<impl ExactSizeIterator<Item = Option<u16>> + use<'a>> {
        let metadata = *self;
        Some((0..self.stored(Part::Parents)?.len()).map(move |bone| metadata.parent(bone)))
    }

    /// The bits of the floats that describe the bones,
    /// [`Format::description_len`](super::Format::description_len) to each.
    pub fn descriptions(&self) -> Option<impl ExactSizeIterator<Item = u32> + use<'a>> {
        Some(
            self.stored(Part::Descriptions)?
                .iter()
                .map(|float| u32::from_le_bytes(*float)),
        )
    }

    /// The records that compression tools keep,
    /// [`Format::key_error_len`](super::Format::key_error_len) bytes to each sample.
    pub fn key_errors(&self) -> Option<&'a [u8]> {
        self.stored(Part::KeyErrors).map(<[Word]>::as_flattened)
    }

    /// A name ends before the next one starts, so reading them all takes linear time.
    pub(super) fn bone_name(&self, bone: usize) -> Option<&'a [u8]> {
        let part = self.bytes.get(Part::BoneNames.offset(self.index)?..)?;
        let starts = self.stored(Part::BoneNames)?;
        let start = |bone: usize| {
            starts
                .get(bone)
                .map(|start| u32::from_le_bytes(*start) as usize)
        };
        until_nul(part.get(start(bone)?..start(bone + 1).unwrap_or(part.len()))?)
    }

    pub(super) fn stored(&self, part: Part) -> Option<&'a [Word]> {
        part.offset(self.index).and(self.words(part).ok())
    }

    /// The words of a part whose length follows from the header; none if it is absent.
    fn words(&self, part: Part) -> Result<&'a [Word], Error> {
        let Header {
            format,
            sample_count,
            ..
        } = self.header;
        let len = match part {
            Part::Descriptions => self.header.bone_count() * format.description_len(),
            Part::KeyErrors => (sample_count as usize).saturating_mul(format.key_error_len() / 4),
            _ => self.header.bone_count(),
        };
        (part.offset(self.index)).map_or(Ok(&[]), |offset| words_at(self.bytes, offset, len))
    }
}
