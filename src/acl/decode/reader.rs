//! Reading the animated sub-tracks of one kind, key by key.

use super::floats::{BadFloat, Floats, read_value};
use super::key::Key;
use super::number::Value;
use super::track::{SHORT_WIDTH, Track};
use crate::acl::format::{FLOAT_BITS, WIDEST};
use crate::acl::header::Section;
use crate::acl::layout::bits_at;
use crate::acl::tables::Tables;
use crate::acl::words::Entry;

/// What the keys of one kind share.
pub(super) struct Reader<'r> {
    bytes: &'r [u8],
    section: &'r Section,
    clip_ranges: Floats<'r>,
    has_segment_ranges: bool,
}

impl<'r> Reader<'r> {
    #[inline]
    pub(super) fn new(tables: &Tables<'r>, section: &'r Section) -> Self {
        Self {
            bytes: tables.bytes,
            section,
            clip_ranges: Floats::new(tables.clip_ranges(section)),
            has_segment_ranges: tables.header.has_segment_ranges(),
        }
    }

    /// The bit at which this kind starts in `key`.
    #[inline]
    pub(super) fn start(&self, key: &Key) -> u32 {
        (key.at as u32)
            .wrapping_mul(8)
            .wrapping_add(*self.section.kind.pick(&key.bits))
    }

    /// The bit after sub-track `index` of `key`, which starts at `bit`.
    #[inline(never)]
    pub(super) fn skip(&self, key: &Key, index: usize, bit: u32) -> u32 {
        bit.wrapping_add(self.section.value_bits(self.width(key, index)))
    }

    /// Sets `track` up for sub-track `index` in the segment of `key`.
    #[inline(never)]
    pub(super) fn fold(&self, track: &mut Track, key: &Key, index: usize) {
        track.width = self.width(key, index);
        if track.width > WIDEST {
            return;
        }
        track.set_clip_range(&self.clip_ranges, self.section, index);
        if self.has_segment_ranges {
            self.apply_segment_range(track, key, index);
        }
        track.stretch();
    }

    /// `None` if the table ends early, which opening the clip has ruled out.
    #[inline(never)]
    fn apply_segment_range(&self, track: &mut Track, key: &Key, index: usize) -> Option<()> {
        let Entry { first, stride } = self.section.segment_range(index);
        let stored = self.bytes.get(key.ranges_at + first..)?;
        match track.width {
            0 => track.hold(stored, stride),
            _ => track.narrow(stored, stride),
        }
    }

    /// Reads the sub-track at `bit`, for which `track` is set up, and returns the bit after it.
    #[inline]
    pub(super) fn read(&self, track: &Track, value: &mut Value, bit: u32) -> Result<u32, BadFloat> {
        let offset = bit as usize / 8;
        match self
            .bytes
            .get(offset..offset + 7)
            .and_then(<[u8]>::first_chunk)
        {
            Some(window) if track.width <= SHORT_WIDTH => {
                track.read_short(value, window, bit % 8);
                Ok(bit.wrapping_add(3 * u32::from(track.width)))
            }
            _ => self.read_wide(track, value, bit),
        }
    }

    #[cold]
    #[inline(never)]
    fn read_wide(&self, track: &Track, value: &mut Value, bit: u32) -> Result<u32, BadFloat> {
        if track.width <= WIDEST {
            track.read_long(value, self.bytes, bit);
        } else {
            let (mut floats, count) = ([0; 4], self.section.component_count);
            for (float, index) in floats.iter_mut().zip(0..u32::from(count)) {
                *float = bits_at(self.bytes, bit.wrapping_add(index * u32::from(FLOAT_BITS)));
            }
            read_value(value, self.section.kind, &floats, count == 4)
                .ok_or(BadFloat(bit as usize / 8))?;
        }
        Ok(bit.wrapping_add(self.section.value_bits(track.width)))
    }

    #[inline]
    fn width(&self, key: &Key, index: usize) -> u8 {
        self.section.width(self.bytes, key.widths_at, index)
    }
}
