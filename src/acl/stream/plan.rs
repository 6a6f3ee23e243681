//! What a file on a device needs in memory.

use crate::acl::container::{CONTAINER_LEN, has_magic};
use crate::acl::header::{HEADER_LEN, Header, RANGE_FIELDS};
use crate::acl::layout::OVERRUN;
use crate::acl::metadata::{INDEX_LEN, Metadata, Part};
use crate::acl::timing::Timing;
use crate::acl::words::RECORD_LEN;
use crate::stream::read_at;
use crate::{Error, StreamError};
use embedded_io::{Read, Seek};

/// The tracks, or the frames of a V0 file, on their device.
#[derive(Debug)]
pub(super) struct Source<D> {
    pub(super) device: D,
    /// Where they start in the file.
    pub(super) base: usize,
    len: usize,
}

/// The parts of the buffer, which holds in order: the tables, the descriptions, the slots of two
/// segments, and two keys. No part is longer than the file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub(super) header: Header,
    pub(super) timing: Timing,
    pub(super) tables_len: usize,
    /// Where the descriptions lie in the tracks, if there are any.
    pub(super) descriptions_at: Option<usize>,
    pub(super) descriptions_len: usize,
    pub(super) slots_len: usize,
    pub(super) key_len: usize,
}

impl<D: Read + Seek> Source<D> {
    /// Reads the headers of the file that is all of `device`.
    pub(super) fn open(mut device: D) -> Result<(Self, Plan), StreamError<D::Error>> {
        let (mut header, mut start) = (Header::EMPTY, [0; CONTAINER_LEN]);
        read_at(&mut device, 0, &mut start)?;
        let container = if has_magic(&start) {
            start.as_slice()
        } else {
            &[]
        };
        let mut source = Self {
            device,
            base: container.len(),
            len: 0,
        };
        let plain_len = if container.is_empty() {
            None
        } else {
            header.read_container(container)?
        };
        if plain_len.is_none() {
            let mut bytes = [0; HEADER_LEN];
            read_at(&mut source.device, source.base, &mut bytes)?;
            header
                .read(&bytes)
                .map_err(|error| error.shifted(source.base))?;
        }
        source.claim(plain_len.unwrap_or(header.size.max(HEADER_LEN)))?;
        let plan = source.plan(header, Timing::new(&header, container))?;
        Ok((source, plan))
    }

    /// Takes `len` as the length, if the device has that much.
    fn claim(&mut self, len: usize) -> Result<(), StreamError<D::Error>> {
        let last = self.base.saturating_add(len).saturating_sub(1);
        match read_at(&mut self.device, last, &mut [0]) {
            Err(StreamError::Data(_)) => return Err(Error::Truncated { offset: self.base }.into()),
            read => read?,
        }
        self.len = len;
        Ok(())
    }

    fn plan(&mut self, header: Header, timing: Timing) -> Result<Plan, StreamError<D::Error>> {
        let mut index = [0; INDEX_LEN];
        if header.format.has_metadata() {
            self.read(self.len.saturating_sub(INDEX_LEN), &mut index)?;
        }
        let metadata = Metadata::new(&header, &index);
        let descriptions_at = metadata.offset(Part::Descriptions);
        let within_file = |offset: usize| self.len.saturating_sub(offset);
        let descriptions_len = descriptions_at
            .map_or(0, within_file)
            .min(4 * metadata.descriptions_len());
        let ranges_len =
            header.slot_count * RANGE_FIELDS * usize::from(header.has_segment_ranges());
        Ok(Plan {
            header,
            timing,
            tables_len: furthest_table_end(&header).min(self.len),
            descriptions_at,
            descriptions_len,
            // The ranges are aligned to two bytes.
            slots_len: (header.slot_count + 1 + ranges_len).min(self.len),
            key_len: self.longest_key(&header)?.min(self.len) + OVERRUN,
        })
    }

    /// The most bytes that a key reaches into.
    fn longest_key(&mut self, header: &Header) -> Result<usize, StreamError<D::Error>> {
        let mut longest = if header.is_plain() {
            header.bone_count * RECORD_LEN
        } else {
            0
        };
        let offsets = (0..header.segment_count).map(|index| header.segment_header_at(index));
        for offset in offsets {
            if offset >= self.len {
                break;
            }
            let mut key_bits = [0; 4];
            self.read(offset, &mut key_bits)?;
            longest = longest.max(u32::from_le_bytes(key_bits) as usize / 8 + 2);
        }
        Ok(longest)
    }

    /// Fills `buffer` from `offset` on, or as much of it as there is to read.
    pub(super) fn read(
        &mut self,
        offset: usize,
        buffer: &mut [u8],
    ) -> Result<(), StreamError<D::Error>> {
        let len = self.len.saturating_sub(offset).min(buffer.len());
        read_at(
            &mut self.device,
            self.base.saturating_add(offset),
            buffer.get_mut(..len).unwrap_or_default(),
        )
    }
}

impl Plan {
    pub(super) fn slots_at(&self) -> usize {
        self.tables_len + self.descriptions_len
    }

    pub(super) fn keys_at(&self) -> usize {
        self.slots_at() + 2 * self.slots_len
    }

    /// The words in the buffer.
    pub(super) fn len(&self) -> usize {
        self.keys_at()
            .saturating_add(self.key_len.saturating_mul(2))
            .div_ceil(4)
    }
}

/// ACL writes the clip ranges last, but offsets may put the tables in any order.
fn furthest_table_end(header: &Header) -> usize {
    if header.is_plain() {
        return header.tables_end;
    }
    let after = |offset: usize, words: usize| offset.saturating_add(words.saturating_mul(4));
    let [.., scales] = &header.sections;
    let segment_header_words = header.segment_header_len() / 4;
    let ends = [
        after(HEADER_LEN + 4, header.segment_count),
        after(
            header.segment_headers_at,
            header.segment_count.saturating_mul(segment_header_words),
        ),
        after(scales.start.types, scales.type_word_count.into()),
        after(scales.start.constants, scales.constants_len()),
    ];
    ends.into_iter().fold(header.tables_end, usize::max)
}
