//! New tracks for a changed motion, with as many of the old stored values as still apply.

use crate::Motion;
use crate::acl::flags::Switch;
use crate::acl::quantize::{self, Quantizer};
use crate::acl::split::{key_mask, segments};
use crate::acl::value::{self, Form, Value};
use crate::acl::{RAW_WIDTH, Run, Segment, SubTrack, Tracks};
use alloc::{collections::BTreeMap, vec::Vec};
use core::ops::Range;
use ossicle::acl::{Format, Kind};

/// What is wanted of one sub-track.
#[derive(Clone, Copy)]
pub(super) struct Wish {
    /// If not, it keeps its stored values, or floats where its keys must move.
    pub is_changed: bool,
    /// Values this close count as the same: in radians or units.
    pub tolerance: f64,
}

/// One rewriting of tracks.
pub(super) struct Recoder<'a> {
    pub old: &'a Tracks,
    pub motion: &'a Motion,
    /// For each bone and kind.
    pub wishes: &'a [[Wish; 3]],
    /// The old format, but for how rotations are stored and whether keys are stripped or loop.
    pub format: Format,
    /// The frames of the motion to store.
    pub sample_count: usize,
    /// How many samples there are for each old one. Those between are blends.
    pub factor: usize,
    /// Whether the old samples are still where they were, so that their segments may serve.
    pub keeps_order: bool,
}

impl Recoder<'_> {
    pub fn recode(&self) -> Tracks {
        let bones: Vec<_> = (0..self.old.bone_count())
            .map(|bone| Kind::ALL.map(|kind| self.sub_track(bone, kind)))
            .collect();
        let is_scaled = bones.iter().any(|[.., scale]| *scale != SubTrack::Default);
        let mut tracks = Tracks {
            format: self
                .format
                .with(Format::HAS_SCALE, is_scaled || self.format.has_scale()),
            rate: self.motion.rate as f32,
            bones,
            segments: self.split(),
            reserved: self.old.reserved.clone(),
            metadata: self.old.metadata.clone(),
        };
        if let (Some(metadata), false) = (&mut tracks.metadata, self.keeps_samples()) {
            metadata.key_errors = None;
        }

        let quantizers = tracks.quantizers();
        let old_places = self
            .old
            .animated()
            .map(|(bone, kind)| (bone, kind as usize))
            .zip(0..)
            .collect();
        // A lone segment has no ranges, so its runs mean something else among several.
        let ranges_match = (self.old.segments.len() > 1) == (tracks.segments.len() > 1);
        let mut old_spans = self
            .old
            .spans()
            .filter(|_| ranges_match && self.factor == 1 && self.keeps_order);
        tracks.segments = (tracks.spans())
            .map(|(span, _)| {
                let old = old_spans.next().filter(|(old_span, _)| *old_span == span);
                self.segment(
                    &span,
                    old.map(|(_, segment)| segment),
                    &quantizers,
                    &old_places,
                )
            })
            .collect();
        tracks
    }

    fn keeps_samples(&self) -> bool {
        self.keeps_order && self.sample_count == self.old.sample_count()
    }

    /// Segments with only their lengths.
    fn split(&self) -> Vec<Segment> {
        let empty = |sample_count| Segment {
            sample_count,
            ..Segment::default()
        };
        let has_ranges = Kind::ALL.iter().any(|&kind| self.format.is_variable(kind));
        if self.keeps_samples() {
            self.old
                .segments
                .iter()
                .map(|old| empty(old.sample_count))
                .collect()
        } else if has_ranges || self.format.has_stripped_keys() {
            segments(self.sample_count)
        } else {
            Vec::from([empty(self.sample_count as u32)])
        }
    }

    fn sub_track(&self, bone: usize, kind: Kind) -> SubTrack {
        let wish = self.wishes[bone][kind as usize];
        let values = value::track(self.motion, bone, kind).take(self.sample_count);
        let stays_near = |still| {
            values
                .clone()
                .all(|value| value::distance(kind, still, value) <= wish.tolerance)
        };
        let middle = value::middle(kind, values.clone());
        let form = Form::of(kind, self.format);
        match self.old.bones[bone][kind as usize] {
            old @ SubTrack::Animated { .. } if !wish.is_changed => old,
            _ if !stays_near(middle) => quantize::animated(values),
            _ if wish.is_changed => SubTrack::Constant(form.floats(middle)),
            SubTrack::Constant(_) if !self.keeps_form(kind) => {
                SubTrack::Constant(form.floats(middle))
            }
            old => old,
        }
    }

    fn keeps_form(&self, kind: Kind) -> bool {
        Form::of(kind, self.format) == Form::of(kind, self.old.format)
    }

    /// The segment over `span`. `old` is the one that had the same samples.
    fn segment(
        &self,
        span: &Range<usize>,
        old: Option<&Segment>,
        quantizers: &[Quantizer],
        old_places: &BTreeMap<(usize, usize), usize>,
    ) -> Segment {
        let old = old.filter(|old| self.keys_suffice(span, old, quantizers));
        let interval = if self.format.has_stripped_keys() {
            self.factor
        } else {
            1
        };
        let keys: Vec<_> = match old {
            Some(old) => old.stored_samples().collect(),
            None => (0..span.len())
                .filter(|&key| {
                    key == 0 || key == span.len() - 1 || (span.start + key).is_multiple_of(interval)
                })
                .collect(),
        };
        let run = |quantizer: &Quantizer| {
            let Quantizer { bone, kind, .. } = *quantizer;
            let wish = self.wishes[bone][kind as usize];
            match old.zip(old_places.get(&(bone, kind as usize))) {
                Some((old, &place)) if !wish.is_changed && self.keeps_form(kind) => {
                    old.runs[place].clone()
                }
                _ => {
                    let values: Vec<_> = keys
                        .iter()
                        .map(|key| self.value(quantizer, span.start + key))
                        .collect();
                    narrowest_run(quantizer, &values, wish)
                }
            }
        };
        Segment {
            sample_count: span.len() as u32,
            key_mask: self
                .format
                .has_stripped_keys()
                .then(|| key_mask(keys.iter().copied())),
            runs: quantizers.iter().map(run).collect(),
            padding: old.map(|old| old.padding).unwrap_or_default(),
        }
    }

    /// Whether the keys of `old` can carry the new motion over `span`.
    fn keys_suffice(&self, span: &Range<usize>, old: &Segment, quantizers: &[Quantizer]) -> bool {
        let keys = || old.stored_samples().map(|key| span.start + key);
        let blends_well = |quantizer: &Quantizer, from: usize, to: usize| {
            let Quantizer { bone, kind, .. } = *quantizer;
            let value = |frame| self.value(quantizer, frame);
            (from + 1..to).all(|frame| {
                let weight = (frame - from) as f64 / (to - from) as f64;
                let blended = value::lerp(kind, value(from), value(to), weight);
                value::distance(kind, blended, value(frame))
                    <= self.wishes[bone][kind as usize].tolerance
            })
        };
        (keys().zip(keys().skip(1))).all(|(from, to)| {
            quantizers
                .iter()
                .all(|quantizer| blends_well(quantizer, from, to))
        })
    }

    fn value(&self, quantizer: &Quantizer, frame: usize) -> Value {
        value::get(&self.motion.pose(frame)[quantizer.bone], quantizer.kind)
    }
}

fn narrowest_run(quantizer: &Quantizer, values: &[Value], wish: Wish) -> Run {
    let widths = quantizer.widths().filter(|_| wish.is_changed);
    (widths.map(|width| quantizer.run(values, width)))
        .find(|run| quantizer.error(run, values) <= wish.tolerance)
        .unwrap_or_else(|| quantizer.run(values, RAW_WIDTH))
}
