//! A run of samples whose keys all take the same bits.

use super::Kind;
use super::format::component_bits;
use super::layout::{Layout, bits_at};
use super::tables::Tables;
use core::array;
use core::ops::Range;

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

impl<'a> Segment<'a> {
    pub(super) fn new(tables: Tables<'a>, layout: Layout) -> Self {
        Self { tables, layout }
    }

    /// The samples of the clip that fall in this segment.
    pub fn samples(&self) -> Range<u32> {
        self.layout.first_sample..self.layout.end_sample
    }

    /// With stripped keys, bit 31 − j is set if the segment's sample j is stored.
    pub fn key_mask(&self) -> Option<u32> {
        Some(self.layout.key_mask).filter(|&mask| mask != 0)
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
        let (section, widths) = (*self.tables.header.section(kind), self.widths());
        let ranges = self.tables.bytes.get(self.layout.ranges_at..);
        let ranges = ranges
            .filter(|_| self.tables.header.has_segment_ranges())
            .unwrap_or_default();
        (0..section.slot_count()).map(move |index| {
            let entry = section.segment_range(index);
            Slot {
                width: section.width(widths, 0, index),
                range: array::from_fn(|field| ranges.get(entry.field(field)).copied().unwrap_or(0)),
            }
        })
    }

    /// The integers, or the bits of the floats, of each animated sub-track of `kind` in stored key
    /// number `key`, which must be below [`key_count`](Self::key_count) to yield any. Components
    /// that are not stored are 0.
    pub fn values(
        &self,
        key: u32,
        kind: Kind,
    ) -> impl ExactSizeIterator<Item = [u32; 4]> + use<'a> {
        let (Tables { bytes, header }, layout) = (self.tables, self.layout);
        let (section, widths) = (*header.section(kind), self.widths());
        let count = section.animated_count * u16::from(key < layout.key_count());
        let mut bit = layout.bit_of(key).wrapping_add(layout.kind_start(kind));
        (0..count).map(move |index| {
            let len = u32::from(component_bits(section.width(widths, 0, index.into())));
            let mut components = [0; 4];
            for component in components.iter_mut().take(section.component_count.into()) {
                *component = bits_at(bytes, bit).unbounded_shr(32 - len);
                bit += len;
            }
            components
        })
    }

    fn widths(&self) -> &'a [u8] {
        self.tables
            .bytes
            .get(self.layout.widths_at..)
            .unwrap_or_default()
    }
}
