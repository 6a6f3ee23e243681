//! Compressed tracks as they are stored.

use super::header::{HEADER_LEN, RANGE_FIELDS, at};
use super::tables::Tables;
use super::words::{Entry, Word, word_at};
use super::{Fault, Format, Kind, Metadata, Segment, Storage};
use crate::Error;
use core::array;

/// The stored values of ACL compressed tracks, with floats as their bits.
///
/// Unless a method says otherwise, it and each item of its iterator take constant time.
#[derive(Clone, Copy, Debug)]
pub struct Tracks<'a> {
    pub(super) tables: Tables<'a>,
}

impl<'a> Tracks<'a> {
    /// Checks every table and every segment's widths, but not the keys or the hash. `bytes` may
    /// lie at any address, and go on after the tracks.
    ///
    /// # Errors
    /// [`Error::Truncated`], or [`Error::Acl`] with what is wrong or not supported.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut tables = Tables::EMPTY;
        tables.open(bytes)?;
        Ok(Self { tables })
    }

    /// Compares the stored hash with that of the contents, reading all of them.
    ///
    /// # Errors
    /// [`Fault::BadHash`].
    pub fn check_hash(&self) -> Result<(), Error> {
        let stored = word_at(self.bytes(), at::HASH);
        Fault::BadHash.unless(stored == hash(self.bytes()), at::HASH)
    }

    /// The tracks, without any input that followed them.
    pub fn bytes(&self) -> &'a [u8] {
        self.tables.bytes
    }

    /// The version and the flags.
    pub fn format(&self) -> Format {
        self.tables.header.format
    }

    /// The number of bones, at most 65,535.
    pub fn bone_count(&self) -> usize {
        self.tables.header.bone_count
    }

    /// The number of samples, which leaves out the frame that closes a loop.
    pub fn sample_count(&self) -> u32 {
        self.tables.header.sample_count
    }

    /// The bits of the float that gives the samples a second.
    pub fn rate_bits(&self) -> u32 {
        self.tables.header.rate_bits
    }

    /// How each bone stores its sub-track of `kind`.
    pub fn storage(&self, kind: Kind) -> impl ExactSizeIterator<Item = Storage> + use<'a> {
        let tables = self.tables;
        (0..self.bone_count()).map(move |bone| {
            match tables.type_code(tables.header.section(kind), bone) {
                0 => Storage::Default,
                1 => Storage::Constant,
                _ => Storage::Animated,
            }
        })
    }

    /// Each constant sub-track of `kind`: x, y, z, then w or, where that is not stored, 0.
    pub fn constants(&self, kind: Kind) -> impl ExactSizeIterator<Item = [u32; 4]> + use<'a> {
        let section = *self.tables.header.section(kind);
        let (floats, fields) = (
            self.tables.constants(&section),
            section.component_count.into(),
        );
        (0..section.constant_count)
            .map(move |index| gather(floats, section.constant(index.into()), fields))
    }

    /// The clip range of each animated sub-track of `kind`: minimum x, y, z, then extent x, y, z.
    /// There are none if the kind is stored as floats.
    pub fn ranges(&self, kind: Kind) -> impl ExactSizeIterator<Item = [u32; 6]> + use<'a> {
        let section = *self.tables.header.section(kind);
        let floats = self.tables.clip_ranges(&section);
        (0..section.ranged_count)
            .map(move |index| gather(floats, section.clip_range(index.into()), RANGE_FIELDS))
    }

    /// The unused bytes between the clip ranges and the first segment. ACL leaves zeros there for
    /// bones that it dropped.
    pub fn reserved(&self) -> &'a [u8] {
        let unused = self.tables.header.tables_end..self.tables.layout(0).widths_at;
        self.bytes().get(unused).unwrap_or_default()
    }

    /// The segments in order. There is at least one.
    pub fn segments(&self) -> impl ExactSizeIterator<Item = Segment<'a>> + use<'a> {
        let tables = self.tables;
        (0..tables.header.segment_count)
            .map(move |index| Segment::new(tables, tables.layout(index)))
    }

    /// The metadata, which has no parts unless [`Format::has_metadata`].
    pub fn metadata(&self) -> Metadata<'a> {
        Metadata::new(&self.tables.header, self.bytes())
    }
}

impl<'a> Tables<'a> {
    /// Does the work of [`Tracks::parse`] in place, which spares the stack.
    #[inline(never)]
    pub(super) fn open(&mut self, bytes: &'a [u8]) -> Result<(), Error> {
        self.header.read(bytes)?;
        let size = self.header.size.max(HEADER_LEN);
        self.bytes = bytes.get(..size).ok_or(Error::Truncated { offset: 0 })?;
        self.check()?;
        self.check_segments()?;
        Metadata::new(&self.header, self.bytes).check()
    }

    #[inline(never)]
    fn check_segments(&self) -> Result<(), Error> {
        let mut frontier = self.check_segment_headers()?;
        for index in 0..self.header.segment_count {
            let layout = self.layout(index);
            self.check_place(index, &layout, &mut frontier)?;
            layout.check_widths(
                &self.header,
                self.bytes.get(layout.widths_at..).unwrap_or_default(),
            )?;
        }
        Ok(())
    }
}

/// The first `fields` of an entry, then zeros.
fn gather<const N: usize>(floats: &[Word], entry: Entry, fields: usize) -> [u32; N] {
    array::from_fn(|field| match floats.get(entry.field(field)) {
        Some(float) if field < fields => u32::from_le_bytes(*float),
        _ => 0,
    })
}

/// The hash that belongs at byte 4 of `tracks`: 32-bit FNV-1a of all that follows it.
pub fn hash(tracks: &[u8]) -> u32 {
    const OFFSET_BASIS: u32 = 2_166_136_261;
    const PRIME: u32 = 16_777_619;
    let hashed = tracks.iter().skip(at::TAG);
    hashed.fold(OFFSET_BASIS, |hash, &byte| {
        (hash ^ u32::from(byte)).wrapping_mul(PRIME)
    })
}
