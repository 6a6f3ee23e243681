//! A run of samples whose keys all take the same bits.

use super::format::{FLOAT_BITS, WIDEST, component_bits};
use super::header::{HEADER_LEN, Header, from_start};
use super::tables::{RANGE_FIELDS, Tables};
use super::words::{Entry, NONE, Word, word, words_at};
use super::{Fault, Kind};
use crate::Error;
use core::array;
use core::ops::Range;

/// The bytes that follow the last key. The decoder reads some of them, as ACL does.
pub(super) const OVERRUN: usize = 15;

/// What a segment holds for one animated sub-track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Slot {
    /// The bits of a component, or [`Format::raw_width`](super::Format::raw_width) for floats.
    pub width: u8,
    /// Minimum and extent in 255ths of the clip range, or at width 0 the value. Zeros in a lone
    /// segment, which stores none.
    pub range: [u8; 6],
}

/// The stored values of one segment. Each item of its iterators takes constant time.
#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    tables: Tables<'a>,
    layout: Layout,
}

/// A segment's header and samples, and where its parts lie in the tracks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) header_at: usize,
    pub(super) first_sample: u32,
    pub(super) sample_count: u32,
    /// Bit 31 − j is set if sample j is stored. `None` if keys are not stripped.
    pub(super) key_mask: Option<u32>,
    pub(super) key_bits: u32,
    /// Where translations and scales start in a key.
    kind_starts: [u32; 2],
    pub(super) widths_at: usize,
    /// The distance to the ranges, which are aligned.
    pub(super) widths_len: usize,
    pub(super) keys_at: usize,
}

/// A segment's widths and ranges for one kind.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slots<'a> {
    /// Empty if the kind is stored as floats.
    pub(super) widths: &'a [u8],
    /// Empty in a lone segment too.
    pub(super) ranges: &'a [u8],
}

impl<'a> Tables<'a> {
    /// The first sample of each segment, then `NONE`. Empty with a lone segment.
    pub(super) fn segment_starts(&self) -> Result<&'a [Word], Error> {
        let count = self.header.segment_count;
        let len = if count > 1 {
            count.saturating_add(1)
        } else {
            0
        };
        words_at(self.bytes, HEADER_LEN, len)
    }

    /// Reads the header of segment `index`, and checks it against the segment starts.
    pub(super) fn layout(&self, index: usize) -> Result<Layout, Error> {
        let header = &self.header;
        let samples = self.samples_of(index)?;
        let len = header.segment_header_len();
        let header_at = (header.segment_headers_at).saturating_add(index.wrapping_mul(len));
        let layout = Layout::new(
            header,
            words_at(self.bytes, header_at, len / 4)?,
            header_at,
            samples,
        );
        Fault::BadKeyMask.unless(layout.mask_fits(), header_at + 16)?;
        Ok(layout)
    }

    fn samples_of(&self, index: usize) -> Result<Range<u32>, Error> {
        let sample_count = self.header.sample_count;
        let starts = self.segment_starts()?;
        if starts.is_empty() {
            return Ok(0..sample_count);
        }
        let (start, next) = (word(starts, index), word(starts, index + 1));
        let is_last = index + 2 == starts.len();
        let end = if is_last { sample_count } else { next };
        let offset = HEADER_LEN + 4 * index;
        Fault::BadSegmentStart.unless(index > 0 || start == 0, offset)?;
        let ends_well = if is_last {
            next == NONE
        } else {
            next < sample_count
        };
        Fault::BadSegmentStart.unless(ends_well && start < end, offset + 4)?;
        Ok(start..end)
    }
}

impl Header {
    /// The bytes in the header of a segment.
    pub(super) fn segment_header_len(&self) -> usize {
        if self.format.has_stripped_keys() {
            20
        } else {
            16
        }
    }
}

impl Layout {
    fn new(header: &Header, words: &[Word], header_at: usize, samples: Range<u32>) -> Self {
        let slot_count = header.total_slot_count();
        let ranges_len = slot_count * RANGE_FIELDS * usize::from(header.has_segment_ranges());
        let widths_at = from_start(word(words, 3));
        let ranges_at = widths_at.saturating_add(slot_count + 1) & !1;
        Self {
            header_at,
            first_sample: samples.start,
            sample_count: samples.end - samples.start,
            key_mask: words.get(4).map(|mask| u32::from_le_bytes(*mask)),
            key_bits: word(words, 0),
            kind_starts: [word(words, 1), word(words, 1).wrapping_add(word(words, 2))],
            widths_at,
            widths_len: ranges_at.wrapping_sub(widths_at),
            keys_at: ranges_at.saturating_add(ranges_len + 3) & !3,
        }
    }

    /// Whether the first and the last sample are stored, and nothing after them.
    fn mask_fits(&self) -> bool {
        self.key_mask.is_none_or(|mask| {
            let from_last = mask.unbounded_shl(self.sample_count.wrapping_sub(1));
            mask >> 31 == 1 && from_last == 1 << 31
        })
    }

    pub(super) fn key_count(&self) -> u32 {
        self.key_mask.map_or(self.sample_count, u32::count_ones)
    }

    /// Where the keys end, held at the largest offset.
    pub(super) fn end(&self) -> usize {
        let bits = self.key_count().checked_mul(self.key_bits);
        bits.map_or(usize::MAX, |bits| {
            self.keys_at.saturating_add(bits.div_ceil(8) as usize)
        })
    }

    /// The bit of a key at which `kind` starts.
    pub(super) fn kind_start(&self, kind: Kind) -> u32 {
        let [translation, scale] = self.kind_starts;
        kind.pick([0, translation, scale])
    }

    /// Checks that the segment lies between `free` and the end of the tracks, and returns its end.
    /// Segments that could share their bytes would make opening a clip quadratic.
    pub(super) fn check_place(&self, header: &Header, free: usize) -> Result<usize, Error> {
        Fault::BadOffset.unless(self.widths_at >= free, self.header_at + 12)?;
        let (offset, end) = (self.widths_at, self.end());
        if end > header.size.saturating_sub(OVERRUN) {
            return Err(Error::Truncated { offset });
        }
        Ok(end)
    }

    /// Checks the widths in `data`, which starts at them, and the bit counts that they add up to.
    pub(super) fn check_widths(&self, header: &Header, data: &[u8]) -> Result<(), Error> {
        let narrowest = u8::from(!header.has_segment_ranges());
        let mut bits = 0;
        for kind in Kind::ALL {
            Fault::BadBitCount.unless(bits == self.kind_start(kind), self.header_at)?;
            let slots = Slots::new(header, data, self.widths_len, kind);
            let first_at = self.widths_at + kind.start(|kind| header.slot_count(kind));
            for index in 0..header.animated_count(kind) {
                let width = slots.width(index);
                let legal =
                    (narrowest..=WIDEST).contains(&width) || width == header.format.raw_width();
                Fault::BadWidth(width)
                    .unless(legal || slots.widths.is_empty(), first_at + index)?;
                bits +=
                    u32::from(component_bits(width)) * header.format.component_count(kind) as u32;
            }
        }
        Fault::BadBitCount.unless(bits == self.key_bits, self.header_at)
    }
}

impl<'a> Slots<'a> {
    /// The slots of `kind`, padding included, in `data`, which starts at a segment's widths.
    pub(super) fn new(header: &Header, data: &'a [u8], widths_len: usize, kind: Kind) -> Self {
        let first = kind.start(|kind| header.slot_count(kind));
        let count = header.slot_count(kind);
        let part = |start: usize, len| data.get(start..).and_then(|rest| rest.get(..len));
        let ranges_len = count * RANGE_FIELDS * usize::from(header.has_segment_ranges());
        let ranges = part(widths_len.wrapping_add(first * RANGE_FIELDS), ranges_len);
        Self {
            widths: part(first, count).unwrap_or_default(),
            ranges: ranges.unwrap_or_default(),
        }
    }

    /// The width of sub-track `index`: 32 if its kind is stored as floats.
    #[inline]
    pub(super) fn width(&self, index: usize) -> u8 {
        self.widths.get(index).copied().unwrap_or(FLOAT_BITS)
    }

    fn slot(&self, kind: Kind, index: usize) -> Slot {
        let entry = Entry::new(
            kind == Kind::Rotation,
            index,
            self.widths.len(),
            RANGE_FIELDS,
        );
        Slot {
            width: self.width(index),
            range: array::from_fn(|field| {
                self.ranges.get(entry.field(field)).copied().unwrap_or(0)
            }),
        }
    }
}

impl<'a> Segment<'a> {
    pub(super) fn new(tables: Tables<'a>, layout: Layout) -> Self {
        Self { tables, layout }
    }

    /// The samples of the clip that fall in this segment.
    pub fn samples(&self) -> Range<u32> {
        self.layout.first_sample..self.layout.first_sample + self.layout.sample_count
    }

    /// With stripped keys, bit 31 − j is set if the segment's sample j is stored.
    pub fn key_mask(&self) -> Option<u32> {
        self.layout.key_mask
    }

    /// The number of samples that are stored.
    pub fn key_count(&self) -> u32 {
        self.layout.key_count()
    }

    /// A slot for each animated sub-track of `kind`; none if the kind is stored as floats.
    ///
    /// Rotations are followed by their padding, up to a multiple of four. It means nothing, and
    /// before version 10 it holds junk.
    pub fn slots(&self, kind: Kind) -> impl ExactSizeIterator<Item = Slot> + use<'a> {
        let slots = self.slots_of(kind);
        (0..slots.widths.len()).map(move |index| slots.slot(kind, index))
    }

    /// The integers, or the bits of the floats, of each animated sub-track of `kind` in stored key
    /// number `key`, which must be below [`key_count`](Self::key_count) to yield any. Components
    /// that are not stored are 0.
    pub fn values(
        &self,
        key: u32,
        kind: Kind,
    ) -> impl ExactSizeIterator<Item = [u32; 4]> + use<'a> {
        let Self { tables, layout } = *self;
        let slots = self.slots_of(kind);
        let keys = tables.bytes.get(layout.keys_at..).unwrap_or_default();
        let stored = tables.header.format.component_count(kind);
        let count = tables.header.animated_count(kind) * usize::from(key < layout.key_count());
        let mut bit = (key.wrapping_mul(layout.key_bits)).wrapping_add(layout.kind_start(kind));
        (0..count).map(move |index| {
            array::from_fn(|component| {
                let len =
                    u32::from(component_bits(slots.width(index))) * u32::from(component < stored);
                let value = bits_at(keys, bit).unwrap_or(0).unbounded_shr(32 - len);
                bit = bit.wrapping_add(len);
                value
            })
        })
    }

    fn slots_of(&self, kind: Kind) -> Slots<'a> {
        let data = self
            .tables
            .bytes
            .get(self.layout.widths_at..)
            .unwrap_or_default();
        Slots::new(&self.tables.header, data, self.layout.widths_len, kind)
    }
}

/// The 32 bits from `bit` on. Keys are packed most significant bit first.
pub(super) fn bits_at(keys: &[u8], bit: u32) -> Option<u32> {
    let &[a, b, c, d, e] = keys.get(bit as usize / 8..)?.first_chunk()?;
    Some(u32::from_be_bytes([a, b, c, d]) << (bit % 8) | u32::from(e) >> (8 - bit % 8))
}
