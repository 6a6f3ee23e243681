//! The compressor. It searches with a floating-point model of the player, and then proves the
//! result by encoding it and playing it.

mod bound;
mod gauge;
mod probe;
mod stills;
mod widths;
mod window;

pub(super) use bound::Bound;
pub use bound::usual_tolerance;
pub(super) use gauge::Gauge;

use super::flags::{self, Switch};
use super::quantize::{self, Quantizer};
use super::split::{check_motion, key_mask, segments};
use super::{Fault, Segment, SubTrack, Tracks, value};
use crate::{Deviation, Error, Fitted, Motion, Rig, Tolerance};
use alloc::vec::Vec;
use ossicle::acl::{Format, Kind};
use stills::Stills;
use window::Window;

/// The share of the bound that the search may use. The rest is for the players' own rounding.
const SEARCH_SHARE: f64 = 0.995;
/// The share of the budget that stills and the closing of a loop may use before quantising.
const STILL_SHARE: f64 = 0.7;
/// The shares of the budget that are tried for stripping keys. What is left buys narrow widths.
const STRIP_SHARES: [f64; 3] = [0.25, 0.6, 0.9];
/// What the budget is further divided by, each time that the played clip misses the bound.
const RETREATS: [f64; 5] = [1.1, 1.5, 2.0, 4.0, 16.0];
/// The bytes that a key mask adds to every segment's header.
const KEY_MASK_LEN: usize = 4;

/// Compresses `motion` so that it keeps `tolerance`, or else [`usual_tolerance`], on every whole
/// frame, as wide samples.
///
/// A last frame that repeats the first makes a looping clip, and keys that blending reproduces are
/// stripped. Where rebuilding w is too coarse for the bound, as it can be near a half turn,
/// rotations are stored as four floats. Time is linear in frames and in bones. A motion of no
/// bones gives ACL's empty clip, which has no frames.
///
/// # Errors
/// As [`Edit::check`](crate::Edit::check); [`Fault::TooManyBones`], [`Fault::ValueOutOfRange`];
/// or [`Fault::BoundTooTight`] with the bone and the frame.
pub fn fit(rig: &Rig, motion: &Motion, tolerance: Tolerance) -> Result<Fitted<Tracks>, Error> {
    tolerance.check()?;
    check_motion(rig, motion)?;
    if rig.bone_count() == 0 {
        return Ok(Fitted::new(Tracks::default(), Deviation::default()));
    }
    let bound = Bound::of(tolerance, rig, motion);
    let gauge = Gauge::new(rig, motion, bound.shell_distance);
    let with_full_rotations = flags::QUANTIZED.with(flags::QUANTIZED_ROTATION, false);
    prove(&gauge, flags::QUANTIZED, bound.max_error).or_else(|_| {
        let mut fitted = prove(&gauge, with_full_rotations, bound.max_error)?;
        let note = "rotations take four floats each, since the error bound is too tight for fewer";
        fitted.notes.push(note.into());
        Ok(fitted)
    })
}

/// Searches with ever smaller budgets until the played clip keeps `max_error`.
fn prove(gauge: &Gauge<'_>, format: Format, max_error: f64) -> Result<Fitted<Tracks>, Error> {
    let attempt = |budget| {
        let clip = compress(gauge, format, budget);
        let deviation = gauge.deviation(&clip.to_motion()?);
        Ok::<_, Error>(Fitted::new(clip, deviation))
    };
    let mut budget = max_error * SEARCH_SHARE;
    let mut fitted = attempt(budget)?;
    if fitted.deviation.distance <= max_error {
        return Ok(fitted);
    }
    let floats = attempt(0.0)?;
    if floats.deviation.distance > max_error {
        return Err(too_tight(floats.deviation));
    }
    for retreat in RETREATS {
        budget *= max_error / fitted.deviation.distance / retreat;
        fitted = attempt(budget)?;
        if fitted.deviation.distance <= max_error {
            return Ok(fitted);
        }
    }
    Ok(floats)
}

pub(super) fn too_tight(reached: Deviation) -> Error {
    let exponent = libm::ceil(libm::log10(reached.distance)) as i32;
    reached.blame(Fault::BoundTooTight(exponent))
}

fn compress(gauge: &Gauge<'_>, format: Format, budget: f64) -> Tracks {
    let stills = Stills::choose(gauge, format, budget * STILL_SHARE);
    let mut tracks = outline(gauge, format, &stills, budget * STILL_SHARE);
    let quantizers = tracks.quantizers();
    let (whole, stripped): (Vec<_>, Vec<_>) = (tracks.spans())
        .map(|(span, _)| Window::new(gauge, &stills, span, tracks.format.wraps()))
        .map(|window| code_segment(&window, &quantizers, budget))
        .unzip();
    let len = |segments: &[Segment]| -> usize {
        segments
            .iter()
            .map(|segment| stream_len(segment, &quantizers))
            .sum()
    };
    let masks_pay = len(&stripped) + stripped.len() * KEY_MASK_LEN < len(&whole);
    tracks.format = tracks.format.with(Format::STRIPPED_KEYS, masks_pay);
    tracks.segments = if masks_pay { stripped } else { whole };
    tracks
}

/// The tracks with everything but the runs of their segments.
fn outline(gauge: &Gauge<'_>, format: Format, stills: &Stills, budget: f64) -> Tracks {
    let motion = gauge.motion;
    let last = motion.frame_count() - 1;
    let first_pose = stills.applied_to(motion.pose(0));
    let wraps = last > 0 && gauge.keeps(&first_pose, &gauge.targets(last), budget);
    let sample_count = motion.frame_count() - usize::from(wraps);

    let sub_track = |bone, kind| {
        let samples = value::track(motion, bone, kind).take(sample_count);
        stills
            .stored(bone, kind)
            .unwrap_or_else(|| quantize::animated(samples))
    };
    let bones: Vec<_> = (0..motion.bone_count())
        .map(|bone| Kind::ALL.map(|kind| sub_track(bone, kind)))
        .collect();
    let has_scale = bones.iter().any(|[.., scale]| *scale != SubTrack::Default);
    Tracks {
        format: format
            .with(Format::WRAPS, wraps)
            .with(Format::HAS_SCALE, has_scale),
        rate: motion.rate as f32,
        bones,
        segments: segments(sample_count),
        ..Tracks::default()
    }
}

/// One segment with all its keys, and at its smallest with a key mask.
fn code_segment(window: &Window<'_>, quantizers: &[Quantizer], budget: f64) -> (Segment, Segment) {
    let sample_count = window.poses.len();
    let code = |keys: &Vec<usize>| Segment {
        sample_count: sample_count as u32,
        key_mask: Some(key_mask(keys.iter().copied())),
        runs: widths::search(window, quantizers, keys, budget),
        ..Segment::default()
    };
    let mut choices = Vec::from([(0..sample_count).collect()]);
    if !quantizers.is_empty() {
        choices.extend(STRIP_SHARES.map(|share| window.needed_keys(budget * share)));
    }
    choices.dedup();

    let whole = code(&choices[0]);
    let stripped = choices[1..].iter().map(code).chain([whole.clone()]);
    let smallest = stripped.min_by_key(|segment| stream_len(segment, quantizers));
    (
        Segment {
            key_mask: None,
            ..whole
        },
        smallest.unwrap_or_default(),
    )
}

fn stream_len(segment: &Segment, quantizers: &[Quantizer]) -> usize {
    let runs = segment.runs.iter().zip(quantizers);
    let bits = runs.map(|(run, quantizer)| {
        usize::from(run.slot.width) * quantizer.component_count() * run.keys.len()
    });
    bits.sum::<usize>().div_ceil(8)
}
