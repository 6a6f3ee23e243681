//! Compressed tracks as they are stored.

use super::header::{HEADER_LEN, Header, at};
use super::tables::{RANGE_FIELDS, Tables, type_code};
use super::words::{Entry, word};
use super::{Fault, Format, Kind, Metadata, Segment, Storage};
use crate::Error;
use crate::bytes::Reader;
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
        let header = Header::parse(bytes)?;
        let bytes = Reader::new(bytes).take(header.size.max(HEADER_LEN))?;
        let tracks = Self {
            tables: Tables { header, bytes },
        };
        tracks.tables.check()?;
        tracks.check_segments()?;
        tracks.metadata().check()?;
        Ok(tracks)
    }

    fn check_segments(&self) -> Result<(), Error> {
        let Tables { header, bytes } = &self.tables;
        let mut end = header.tables_end();
        for index in 0..header.segment_count {
            let layout = self.tables.layout(index)?;
            end = layout.check_place(header, end)?;
            layout.check_widths(header, bytes.get(layout.widths_at..).unwrap_or_default())?;
        }
        Ok(())
    }

    /// Compares the stored hash with that of the contents, reading all of them.
    ///
    /// # Errors
    /// [`Fault::BadHash`].
    pub fn check_hash(&self) -> Result<(), Error> {
        let stored = word(self.bytes().as_chunks().0, at::HASH / 4);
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
        self.tables.header.bone_count()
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
        let types = self.tables.types(kind);
        (0..self.bone_count()).map(move |bone| match type_code(types, bone) {
            0 => Storage::Default,
            1 => Storage::Constant,
            _ => Storage::Animated,
        })
    }

    /// Each constant sub-track of `kind`: x, y, z, then w or, where that is not stored, 0.
    pub fn constants(&self, kind: Kind) -> impl ExactSizeIterator<Item = [u32; 4]> + use<'a> {
        let (floats, count) = (
            self.tables.constants(kind),
            self.tables.header.constant_count(kind),
        );
        let fields = self.format().component_count(kind);
        (0..count).map(move |index| {
            let entry = Entry::new(kind == Kind::Rotation && fields == 3, index, count, fields);
            array::from_fn(|field| word(floats, entry.field(field)) * u32::from(field < fields))
        })
    }

    /// The clip range of each animated sub-track of `kind`: minimum x, y, z, then extent x, y, z.
    /// There are none if the kind is stored as floats.
    pub fn ranges(&self, kind: Kind) -> impl ExactSizeIterator<Item = [u32; 6]> + use<'a> {
        let (floats, count) = (
            self.tables.ranges(kind),
            self.tables.header.ranged_count(kind),
        );
        (0..count).map(move |index| {
            let entry = Entry::new(kind == Kind::Rotation, index, count, RANGE_FIELDS);
            array::from_fn(|field| word(floats, entry.field(field)))
        })
    }

    /// The unused bytes between the clip ranges and the first segment. ACL leaves zeros there for
    /// bones that it dropped.
    pub fn reserved(&self) -> &'a [u8] {
        let end = self.tables.layout(0).map_or(0, |first| first.widths_at);
        (self.bytes().get(self.tables.header.tables_end()..end)).unwrap_or_default()
    }

    /// The segments in order. There is at least one.
    pub fn segments(&self) -> impl Iterator<Item = Segment<'a>> + use<'a> {
        let tables = self.tables;
        (0..tables.header.segment_count)
            .map_while(move |index| Some(Segment::new(tables, tables.layout(index).ok()?)))
    }

    /// The metadata, which has no parts unless [`Format::has_metadata`].
    pub fn metadata(&self) -> Metadata<'a> {
        Metadata::new(self.tables.header, self.bytes())
    }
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
