//! Where a segment lies, and whether that and its widths make sense.

use super::format::{FLOAT_BITS, WIDEST, component_bits};
use super::header::{HEADER_LEN, Header, RANGE_FIELDS, SIZE_LIMIT, Section, offset_at};
use super::tables::Tables;
use super::words::{NONE, require_words, word_at};
use super::{Fault, Kind};
use crate::Error;

/// The bytes that follow the last key. The decoder reads some of them, as ACL does.
pub(super) const OVERRUN: usize = 15;

/// The byte offset of each field in a segment's header.
mod at {
    pub const KEY_BITS: usize = 0;
    pub const ROTATION_BITS: usize = 4;
    pub const TRANSLATION_BITS: usize = 8;
    pub const DATA: usize = 12;
    pub const KEY_MASK: usize = 16;
}

/// A segment's header and samples, and where its parts lie in the tracks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Layout {
    pub(super) header_at: usize,
    pub(super) first_sample: u32,
    pub(super) end_sample: u32,
    /// Bit 31 − j is set if sample j is stored. Zero if keys are not stripped.
    pub(super) key_mask: u32,
    pub(super) key_bits: u32,
    /// The bit of a key at which each kind starts.
    pub(super) kind_starts: [u32; 3],
    pub(super) widths_at: usize,
    pub(super) ranges_at: usize,
    pub(super) keys_at: usize,
}

/// The sample and the byte at which the next segment may start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frontier {
    sample: u32,
    offset: usize,
}

impl Header {
    /// Where the header of segment `index` lies. It starts with the bits of a key.
    pub(super) fn segment_header_at(&self, index: usize) -> usize {
        self.segment_headers_at + index * self.segment_header_len()
    }

    pub(super) fn segment_header_len(&self) -> usize {
        if self.format.has_stripped_keys() {
            at::KEY_MASK + 4
        } else {
            at::KEY_MASK
        }
    }
}

impl Tables<'_> {
    /// The first sample of segment `index`, or after the last segment `NONE`.
    #[inline(never)]
    pub(super) fn segment_start(&self, index: usize) -> u32 {
        match index {
            _ if self.header.has_segment_ranges() => word_at(self.bytes, HEADER_LEN + 4 * index),
            0 => 0,
            _ => NONE,
        }
    }

    /// The header of segment `index`, unchecked.
    #[inline]
    pub(super) fn layout(&self, index: usize) -> Layout {
        let mut layout = Layout::default();
        self.read_layout(index, &mut layout);
        layout
    }

    /// As [`layout`](Self::layout), in place, over nothing or another of this clip's segments.
    #[inline(never)]
    pub(super) fn read_layout(&self, index: usize, layout: &mut Layout) {
        let (header, header_at) = (&self.header, self.header.segment_header_at(index));
        let field = |offset: usize| word_at(self.bytes, header_at + offset);
        let ranges_len =
            header.slot_count * RANGE_FIELDS * usize::from(header.has_segment_ranges());
        layout.header_at = header_at;
        layout.widths_at = offset_at(self.bytes, header_at + at::DATA);
        layout.ranges_at = (layout.widths_at + header.slot_count + 1) & !1;
        layout.keys_at = (layout.ranges_at + ranges_len + 3) & !3;
        layout.first_sample = self.segment_start(index);
        layout.end_sample = self.segment_start(index + 1).min(header.sample_count);
        layout.key_bits = field(at::KEY_BITS);
        let [_, translations, scales] = &mut layout.kind_starts;
        *translations = field(at::ROTATION_BITS);
        *scales = translations.wrapping_add(field(at::TRANSLATION_BITS));
        if header.format.has_stripped_keys() {
            layout.key_mask = field(at::KEY_MASK);
        }
    }

    /// Checks that the segment headers are there, and returns where the first segment may start.
    #[inline]
    pub(super) fn check_segment_headers(&self) -> Result<Frontier, Error> {
        let Self { bytes, header } = self;
        let count = header.segment_count.min(SIZE_LIMIT as usize);
        require_words(
            bytes,
            header.segment_headers_at,
            count * (header.segment_header_len() / 4),
        )?;
        Fault::BadSegmentStart.unless(self.segment_start(count) == NONE, HEADER_LEN + 4 * count)?;
        Ok(Frontier {
            sample: 0,
            offset: header.tables_end,
        })
    }

    /// Checks the samples and the place of segment `index`, and moves `frontier` past it. If
    /// segments could share their bytes, opening a clip would be quadratic.
    #[inline(never)]
    pub(super) fn check_place(
        &self,
        index: usize,
        layout: &Layout,
        frontier: &mut Frontier,
    ) -> Result<(), Error> {
        let header = &self.header;
        let has_samples = layout.first_sample < layout.end_sample || !header.has_segment_ranges();
        Fault::BadSegmentStart.unless(
            has_samples && layout.first_sample == frontier.sample,
            HEADER_LEN + 4 * index,
        )?;
        let is_masked = header.format.has_stripped_keys();
        Fault::BadKeyMask.unless(
            !is_masked || layout.mask_fits(),
            layout.header_at + at::KEY_MASK,
        )?;
        Fault::BadOffset.unless(
            layout.widths_at >= frontier.offset,
            layout.header_at + at::DATA,
        )?;
        let bits = layout.key_count().saturating_mul(layout.key_bits);
        frontier.sample = layout.end_sample;
        frontier.offset = layout.keys_at + bits.div_ceil(8) as usize;
        if frontier.offset + OVERRUN > header.size {
            return Err(Error::Truncated {
                offset: layout.widths_at,
            });
        }
        Ok(())
    }
}

impl Layout {
    /// Whether the first and the last sample are stored, and nothing after them.
    fn mask_fits(&self) -> bool {
        let last = (self.end_sample - self.first_sample).wrapping_sub(1);
        self.key_mask >> 31 == 1 && self.key_mask.unbounded_shl(last) == 1 << 31
    }

    pub(super) fn key_count(&self) -> u32 {
        self.keys_before(self.end_sample)
    }

    /// Whether `sample`, which lies in the segment, is not stored.
    pub(super) fn is_stripped(&self, sample: u32) -> bool {
        self.key_mask != 0
            && self
                .key_mask
                .wrapping_shl(sample.wrapping_sub(self.first_sample))
                >> 31
                == 0
    }

    /// How many of the segment's samples before `sample` are stored.
    #[inline(never)]
    pub(super) fn keys_before(&self, sample: u32) -> u32 {
        let samples = sample.wrapping_sub(self.first_sample);
        match self.key_mask {
            0 => samples,
            mask => (mask & !u32::MAX.unbounded_shr(samples)).count_ones(),
        }
    }

    /// The bit of the tracks at which the segment's stored key number `key` starts.
    pub(super) fn bit_of(&self, key: u32) -> u32 {
        (self.keys_at as u32)
            .wrapping_mul(8)
            .wrapping_add(key.wrapping_mul(self.key_bits))
    }

    /// Checks the segment's `widths`, and the bit counts that they add up to.
    #[inline(never)]
    pub(super) fn check_widths(&self, header: &Header, widths: &[u8]) -> Result<(), Error> {
        (header.sections.iter()).try_for_each(|section| self.check_section(header, section, widths))
    }

    #[inline]
    fn check_section(
        &self,
        header: &Header,
        section: &Section,
        widths: &[u8],
    ) -> Result<(), Error> {
        let mut bits = 0;
        for index in 0..section.animated_count.into() {
            let width = section.width(widths, 0, index);
            let is_legal = match width {
                0 => header.has_segment_ranges(),
                1..=WIDEST => true,
                _ => width == header.format.raw_width() || section.ranged_count == 0,
            };
            Fault::BadWidth(width).unless(is_legal, self.widths_at + section.start.slot + index)?;
            bits += section.value_bits(width);
        }
        let [_, translation, scale] = self.kind_starts;
        let end = *section.kind.pick(&[translation, scale, self.key_bits]);
        Fault::BadBitCount.unless(
            end.wrapping_sub(self.kind_start(section.kind)) == bits,
            self.header_at,
        )
    }

    pub(super) fn kind_start(&self, kind: Kind) -> u32 {
        *kind.pick(&self.kind_starts)
    }
}

impl Section {
    /// The width of animated sub-track `index` in the segment whose widths start at `widths_at`:
    /// 32 if the kind is stored as floats.
    #[inline]
    pub(super) fn width(&self, bytes: &[u8], widths_at: usize, index: usize) -> u8 {
        match bytes.get(widths_at + self.start.slot + index) {
            Some(&width) if self.ranged_count > 0 => width,
            _ => FLOAT_BITS,
        }
    }

    /// The bits that a sub-track of this `width` takes in a key.
    #[inline]
    pub(super) fn value_bits(&self, width: u8) -> u32 {
        u32::from(component_bits(width)) * u32::from(self.component_count)
    }
}

/// The 32 bits from `bit` on. Keys are packed most significant bit first.
#[inline(never)]
pub(super) fn bits_at(bytes: &[u8], bit: u32) -> u32 {
    let (offset, skipped) = (bit as usize / 8, bit % 8);
    let last = bytes.get(offset + 4).map_or(0, |&byte| u32::from(byte));
    word_at(bytes, offset).swap_bytes() << skipped | last >> (8 - skipped)
}
