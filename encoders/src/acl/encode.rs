//! The exact writer of an ACL buffer.

use super::buffer::{Buffer, GROUP_LEN, NONE, interleaved, word};
use super::flags::Switch;
use super::tracks::WIDEST;
use super::{Fault, RAW_WIDTH, Run, Segment, SubTrack, Tracks};
use crate::{Error, bits::BitWriter};
use alloc::{vec, vec::Vec};
use ossicle::acl::{Format, Kind, Slot};

const TAG: u32 = 0xAC11_AC11;
const TRANSFORM_TRACKS: u32 = 12 << 24;
const HEADER_LEN: usize = 0x54;
const TAG_AT: usize = 8;
/// The offsets in the header and in segment headers count from here.
const OFFSET_BASE: usize = 0x20;
const TYPES_PER_WORD: usize = 16;
/// ACL's decoder reads up to this far past the last stream.
const TAIL_PADDING: usize = 15;

/// The bone and kind of each animated sub-track.
type Animated = [(usize, Kind)];

impl Tracks {
    /// The buffer that holds exactly these values, with its size and hash.
    ///
    /// # Errors
    /// A [`Fault`] for values that contradict each other, with the bone where there is one, or
    /// [`Cause::Decode`](crate::Cause::Decode) for whatever the player would refuse.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let animated: Vec<_> = self.animated().collect();
        self.check(&animated)?;

        let mut out = Buffer::default();
        out.zeros(HEADER_LEN);
        if self.segments.len() > 1 {
            out.words((self.spans().map(|(span, _)| span.start as u32)).chain([NONE]));
        }
        let segment_headers_at = out.len();
        let segment_header_len = if self.format.has_stripped_keys() {
            20
        } else {
            16
        };
        out.zeros(self.segments.len() * segment_header_len);
        let types_at = out.len();
        self.write_types(&mut out);
        let constants_at = out.len();
        self.write_constants(&mut out);
        let ranges_at = out.len();
        self.write_ranges(&mut out);
        for (number, segment) in self.segments.iter().enumerate() {
            let header = self.write_segment(segment, &animated, &mut out)?;
            let header = header.into_iter().chain(segment.key_mask);
            out.patch(segment_headers_at + number * segment_header_len, header);
        }
        match &self.metadata {
            Some(metadata) => metadata.write(self, &mut out)?,
            None => out.zeros(TAIL_PADDING),
        }

        let size = word(out.len())?;
        let offsets = [segment_headers_at, types_at, constants_at, ranges_at];
        let offsets = offsets.map(|offset| (offset - OFFSET_BASE) as u32);
        out.patch(TAG_AT, self.header(&animated).chain(offsets));
        out.patch(0, [size, ossicle::acl::hash(&out.0)]);
        ossicle::acl::Tracks::parse(&out.0)?;
        Ok(out.0)
    }

    /// Finds what writing would silently lose. The player's own checks find the rest.
    fn check(&self, animated: &Animated) -> Result<(), Error> {
        word(self.sample_count())?;
        let scaled = (self.sub_tracks(Kind::Scale)).position(|track| track != SubTrack::Default);
        if let Some(bone) = scaled.filter(|_| !self.format.has_scale()) {
            return Err(Error::from(Fault::UnflaggedScale).at_bone(bone));
        }
        for (number, (span, segment)) in self.spans().enumerate() {
            if segment.key_mask.is_some() != self.format.has_stripped_keys() {
                return Err(Fault::BadKeyMasks.into());
            }
            if segment.runs.len() != animated.len() {
                return Err(Fault::RunCountMismatch(number).into());
            }
            for (run, &(bone, kind)) in segment.runs.iter().zip(animated) {
                self.check_run(run, kind, segment.key_count())
                    .map_err(|fault| Error::from(fault).at_bone(bone).at_frame(span.start))?;
            }
        }
        Ok(())
    }

    fn check_run(&self, run: &Run, kind: Kind, key_count: usize) -> Result<(), Fault> {
        let width = run.slot.width;
        let overflows = |&value: &u32| value.unbounded_shr(width.into()) != 0;
        if width != RAW_WIDTH && (width > WIDEST || !self.format.is_variable(kind)) {
            Err(Fault::BadWidth(width))
        } else if run.keys.len() != if width == 0 { 0 } else { key_count } {
            Err(Fault::KeyCountMismatch)
        } else if run.keys.as_flattened().iter().any(overflows) {
            Err(Fault::ValueTooWide(width))
        } else {
            Ok(())
        }
    }

    /// The words from the tag to the database offset.
    fn header(&self, animated: &Animated) -> impl Iterator<Item = u32> {
        let animated_count = |kind| animated.iter().filter(|track| track.1 == kind).count();
        let slot_count = (Kind::ALL.into_iter())
            .filter(|&kind| self.format.is_variable(kind))
            .map(|kind| animated_count(kind).next_multiple_of(group_len(kind)))
            .sum::<usize>();
        let format = self
            .format
            .with(Format::HAS_METADATA, self.metadata.is_some());
        let fixed = [
            TAG,
            TRANSFORM_TRACKS | u32::from(format.version()),
            self.bone_count() as u32,
            self.sample_count() as u32,
            self.rate.to_bits(),
            format.flags(),
            self.segments.len() as u32,
            slot_count as u32,
        ];
        (fixed.into_iter())
            .chain(Kind::ALL.map(|kind| animated_count(kind) as u32))
            .chain(Kind::ALL.map(|kind| self.constants(kind).len() as u32))
            .chain([NONE])
    }

    fn write_types(&self, out: &mut Buffer) {
        let kind_count = if self.format.has_scale() { 3 } else { 2 };
        for kind in 0..kind_count {
            out.words(self.bones.chunks(TYPES_PER_WORD).map(|bones| {
                let codes = bones.iter().map(|bone| match bone[kind] {
                    SubTrack::Default => 0,
                    SubTrack::Constant(_) => 1,
                    SubTrack::Animated { .. } => 2,
                });
                let placed = codes.zip((0..TYPES_PER_WORD).rev());
                placed.map(|(code, place)| code << (2 * place)).sum::<u32>()
            }));
        }
    }

    fn constants(&self, kind: Kind) -> Vec<[f32; 4]> {
        let constant = |track| match track {
            SubTrack::Constant(value) => Some(value),
            _ => None,
        };
        self.sub_tracks(kind).filter_map(constant).collect()
    }

    fn write_constants(&self, out: &mut Buffer) {
        for kind in Kind::ALL {
            let field_count = self.format.component_count(kind);
            let group_len = if field_count == 4 { 1 } else { group_len(kind) };
            out.floats(interleaved(&self.constants(kind), field_count, group_len));
        }
    }

    fn write_ranges(&self, out: &mut Buffer) {
        let range = |track| match track {
            SubTrack::Animated { min, extent } => {
                Some([min[0], min[1], min[2], extent[0], extent[1], extent[2]])
            }
            _ => None,
        };
        for kind in Kind::ALL {
            if self.format.is_variable(kind) {
                let ranges: Vec<_> = self.sub_tracks(kind).filter_map(range).collect();
                out.floats(interleaved(&ranges, 6, group_len(kind)));
            }
        }
        out.bytes(self.reserved.iter().copied());
    }

    /// Appends a segment's widths, ranges and stream, and returns its header.
    fn write_segment(
        &self,
        segment: &Segment,
        animated: &Animated,
        out: &mut Buffer,
    ) -> Result<[u32; 4], Error> {
        let runs = || {
            segment
                .runs
                .iter()
                .zip(animated.iter().map(|track| track.1))
        };
        let runs_of = |kind| runs().filter(move |run| run.1 == kind).map(|run| run.0);
        let offset = word(out.len() - OFFSET_BASE)?;

        let slots = Kind::ALL.map(|kind| self.stored_slots(kind, runs_of(kind), segment));
        out.bytes(slots.iter().flatten().map(|slot| slot.width));
        out.align(2);
        if self.segments.len() > 1 {
            for (slots, kind) in slots.iter().zip(Kind::ALL) {
                let ranges: Vec<_> = slots.iter().map(|slot| slot.range).collect();
                out.bytes(interleaved(&ranges, 6, group_len(kind)));
            }
        }
        out.align(4);

        let [rotation_bits, translation_bits, scale_bits] = Kind::ALL.map(|kind| {
            let widths = runs_of(kind).map(|run| usize::from(run.slot.width));
            widths.sum::<usize>() * self.format.component_count(kind)
        });
        let pose_bits = rotation_bits + translation_bits + scale_bits;
        let key_count = if pose_bits == 0 {
            0
        } else {
            segment.key_count()
        };
        let mut stream = vec![0; (pose_bits * key_count).div_ceil(8)];
        let mut bits = BitWriter::new(&mut stream);
        let moving: Vec<_> = runs().filter(|(run, _)| run.slot.width != 0).collect();
        for key in 0..key_count {
            for &(run, kind) in &moving {
                for &value in &run.keys[key][..self.format.component_count(kind)] {
                    bits.push(value, run.slot.width.into())?;
                }
            }
        }
        out.bytes(stream);
        Ok([
            word(pose_bits)?,
            rotation_bits as u32,
            translation_bits as u32,
            offset,
        ])
    }

    /// The slots of one kind as the file has them: padded, and with the version's code for raw.
    fn stored_slots<'a>(
        &self,
        kind: Kind,
        runs: impl Iterator<Item = &'a Run>,
        segment: &Segment,
    ) -> Vec<Slot> {
        if !self.format.is_variable(kind) {
            return Vec::new();
        }
        let coded = |run: &Run| match run.slot.width {
            RAW_WIDTH => Slot {
                width: self.format.raw_width(),
                ..run.slot
            },
            _ => run.slot,
        };
        let mut slots: Vec<_> = runs.map(coded).collect();
        let padding_len = slots.len().next_multiple_of(group_len(kind)) - slots.len();
        slots.extend(&segment.padding[..padding_len]);
        slots
    }
}

fn group_len(kind: Kind) -> usize {
    if kind == Kind::Rotation { GROUP_LEN } else { 1 }
}
