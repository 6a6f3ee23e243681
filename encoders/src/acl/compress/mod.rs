//! The compressor. It searches with a floating-point model of the player, and then proves the
//! result by encoding it and playing it.

mod bound;
mod constants;
mod metric;
mod probe;
mod widths;
mod window;

pub(super) use bound::Bound;
pub use bound::usual_tolerance;
pub(super) use metric::ErrorMetric;

use super::flags::{self, Switch};
use super::quantize::{self, Quantizer};
use super::split::{check_motion, key_mask, segments};
use super::{Segment, SubTrack, Tracks, value};
use crate::{Cause, Deviation, Error, Fitted, Motion, Note, Rig, Tolerance};
use alloc::vec::Vec;
use constants::Constants;
use core::ops::Range;
use ossicle::acl::{Format, Kind};
use window::Window;

/// The share of the bound that the search may use. The rest is for the players' own rounding.
const SEARCH_SHARE: f64 = 0.995;
/// The shares of the budget that are tried for constant tracks and the closing of a loop.
const CONSTANT_SHARES: [f64; 2] = [0.7, 0.1];
/// The shares of the budget that are tried for stripping keys. What is left buys narrow widths.
const STRIP_SHARES: [f64; 3] = [0.25, 0.6, 0.9];
/// What a segment's budget is further divided by, each time that it misses the bound when played.
const RETREATS: [f64; 7] = [1.0, 1.03, 1.1, 1.5, 2.0, 4.0, 16.0];
/// A usual bound that cannot be kept becomes this many times the least that can, to stay compact.
const LOOSENING: f64 = 2.0;
/// The bytes that a key mask adds to every segment's header.
const KEY_MASK_LEN: usize = 4;

/// Compresses `motion` so that it keeps `tolerance`, on its frames and between them, whether it is
/// decoded exactly or in floats as ACL does. Only ACL's variable formats are written.
///
/// With no largest error it keeps [`usual_tolerance`]. Near a half turn, floats may be too coarse
/// for that, and a note then tells the bound that it keeps.
///
/// A loop is closed. A last frame that repeats the first makes a looping clip, and keys that
/// blending reproduces are stripped. Time is linear in frames and in bones. A motion of no bones
/// gives ACL's empty clip, which has no frames.
///
/// # Errors
/// As [`Edit::check`](crate::Edit::check); [`Fault::TooManyBones`](super::Fault::TooManyBones),
/// [`Cause::ValueOutOfRange`]; or [`Cause::BoundTooTight`] with the bone and the frame.
pub fn fit(rig: &Rig, motion: &Motion, tolerance: Tolerance) -> Result<Fitted<Tracks>, Error> {
    tolerance.check()?;
    check_motion(rig, motion)?;
    if rig.bone_count() == 0 {
        return Ok(Fitted::new(Tracks::default(), Deviation::default()));
    }
    let motion = &motion.clone().closed();
    let bound = Bound::of(tolerance, rig, motion);
    let metric = ErrorMetric::new(rig, motion, bound.shell_distance);
    prove(&metric, bound.max_error).or_else(|error| match (error.cause, tolerance.max_error) {
        (Cause::BoundTooTight(least), None) => {
            let mut fitted = prove(&metric, LOOSENING * least)?;
            fitted.notes.push(Note::BoundLoosened(LOOSENING * least));
            Ok(fitted)
        }
        _ => Err(error),
    })
}

/// Searches until the played clip keeps `max_error`, with a smaller budget wherever it did not.
fn prove(metric: &ErrorMetric<'_>, max_error: f64) -> Result<Fitted<Tracks>, Error> {
    let budget = max_error * SEARCH_SHARE;
    let mut floats = None;
    for constant_share in CONSTANT_SHARES {
        let mut draft = Draft::new(metric, budget * constant_share, budget);
        for retreat in RETREATS {
            let tracks = draft.tracks();
            let deviations = metric.deviations(&tracks.encode()?)?;
            let worst = (deviations.iter().copied()).fold(Deviation::default(), Deviation::max);
            if worst.distance <= max_error {
                return Ok(Fitted::new(tracks, worst));
            }
            if floats.is_none() {
                floats = Some(in_floats(metric, max_error)?);
            }
            draft.retreat(&deviations, max_error, retreat);
        }
    }
    floats.map_or_else(|| in_floats(metric, max_error), Ok)
}

/// The most exact clip that there is, if that keeps `max_error`.
fn in_floats(metric: &ErrorMetric<'_>, max_error: f64) -> Result<Fitted<Tracks>, Error> {
    let tracks = Draft::new(metric, 0.0, 0.0).tracks();
    match metric.deviation(&tracks.encode()?)? {
        deviation if deviation.distance <= max_error => Ok(Fitted::new(tracks, deviation)),
        deviation => Err(deviation.too_tight()),
    }
}

/// Tracks whose segments are each coded within a budget of their own.
struct Draft<'a> {
    metric: &'a ErrorMetric<'a>,
    constants: Constants,
    outline: Tracks,
    quantizers: Vec<Quantizer>,
    codings: Vec<Coding>,
}

/// One segment with all its keys, and at its smallest with a key mask.
struct Coding {
    span: Range<usize>,
    budget: f64,
    whole: Coded,
    stripped: Coded,
}

#[derive(Clone, Default)]
struct Coded {
    segment: Segment,
    stream_len: usize,
    /// A lone segment chooses the clip ranges.
    own_quantizers: Option<Vec<Quantizer>>,
}

impl<'a> Draft<'a> {
    fn new(metric: &'a ErrorMetric<'a>, constant_budget: f64, budget: f64) -> Self {
        let constants = Constants::choose(metric, constant_budget);
        let outline = outline(metric, &constants, constant_budget);
        let mut draft = Self {
            metric,
            constants,
            quantizers: outline.quantizers(),
            outline,
            codings: Vec::new(),
        };
        let spans = draft.outline.spans();
        draft.codings = spans.map(|(span, _)| draft.code(span, budget)).collect();
        draft
    }

    /// Codes again each segment that has a part in a frame whose error is past `max_error`.
    fn retreat(&mut self, deviations: &[Deviation], max_error: f64, retreat: f64) {
        for number in 0..self.codings.len() {
            let Coding { span, budget, .. } = &self.codings[number];
            let leading_in = span
                .start
                .checked_sub(1)
                .unwrap_or(self.outline.sample_count() - 1);
            let frames = span.clone().chain([leading_in]);
            let error = frames
                .map(|frame| deviations[frame].distance)
                .fold(0.0, f64::max);
            if error > max_error {
                self.codings[number] =
                    self.code(span.clone(), budget * max_error / error / retreat);
            }
        }
    }

    fn code(&self, span: Range<usize>, budget: f64) -> Coding {
        let (quantizers, wraps) = (&self.quantizers, self.outline.format.wraps());
        let window = Window::new(self.metric, &self.constants, span.clone(), wraps, budget);
        let code = |keys: &Vec<usize>| {
            let (runs, quantizers) = widths::search(&window, quantizers, keys, budget);
            let segment = Segment {
                sample_count: span.len() as u32,
                key_mask: Some(key_mask(keys.iter().copied())),
                runs,
                ..Segment::default()
            };
            Coded {
                stream_len: stream_len(&segment, &quantizers),
                segment,
                own_quantizers: window.is_whole_clip.then_some(quantizers),
            }
        };
        let mut choices = Vec::from([(0..span.len()).collect()]);
        if !quantizers.is_empty() {
            choices.extend(STRIP_SHARES.map(|share| window.needed_keys(budget * share)));
        }
        choices.dedup();

        let mut whole = code(&choices[0]);
        let stripped = choices[1..].iter().map(code).chain([whole.clone()]);
        let stripped = stripped.min_by_key(|coded| coded.stream_len);
        whole.segment.key_mask = None;
        Coding {
            span,
            budget,
            whole,
            stripped: stripped.unwrap_or_default(),
        }
    }

    fn tracks(&self) -> Tracks {
        let saved = |it: &Coding| it.whole.stream_len - it.stripped.stream_len;
        let masks_pay =
            self.codings.iter().map(saved).sum::<usize>() > self.codings.len() * KEY_MASK_LEN;
        let mut tracks = self.outline.clone();
        tracks.format = tracks.format.with(Format::STRIPPED_KEYS, masks_pay);
        for (segment, coding) in tracks.segments.iter_mut().zip(&self.codings) {
            let coded = if masks_pay {
                &coding.stripped
            } else {
                &coding.whole
            };
            segment.clone_from(&coded.segment);
            for quantizer in coded.own_quantizers.iter().flatten() {
                tracks.bones[quantizer.bone][quantizer.kind as usize] = quantizer.sub_track();
            }
        }
        tracks
    }
}

/// The tracks with everything but the runs of their segments.
fn outline(metric: &ErrorMetric<'_>, constants: &Constants, budget: f64) -> Tracks {
    let motion = metric.motion;
    let last = motion.frame_count() - 1;
    let wraps = last > 0 && constants.reach(metric, 0, last, budget);
    let sample_count = motion.frame_count() - usize::from(wraps);

    let sub_track = |bone, kind| {
        let samples = value::track(motion, bone, kind).take(sample_count);
        constants
            .stored(bone, kind)
            .unwrap_or_else(|| quantize::animated(samples))
    };
    let bones: Vec<_> = (0..motion.bone_count())
        .map(|bone| Kind::ALL.map(|kind| sub_track(bone, kind)))
        .collect();
    let has_scale = bones.iter().any(|[.., scale]| *scale != SubTrack::Default);
    Tracks {
        format: flags::QUANTIZED
            .with(Format::WRAPS, wraps)
            .with(Format::HAS_SCALE, has_scale),
        rate: motion.rate as f32,
        bones,
        segments: segments(sample_count),
        ..Tracks::default()
    }
}

fn stream_len(segment: &Segment, quantizers: &[Quantizer]) -> usize {
    let runs = segment.runs.iter().zip(quantizers);
    let bits = runs.map(|(run, quantizer)| {
        usize::from(run.slot.width) * quantizer.component_count() * run.keys.len()
    });
    bits.sum::<usize>().div_ceil(8)
}
