//! Random clips against the format's formulas in `f64`.

use crate::common::{narrow_pose, random_tracks, seeds, tour, wide_pose};
use glam::DVec4;
use ossicle::acl::{Clip, Kind};
use ossicle::{Animation, WideTransform};
use ossicle_encoders::acl::{RAW_WIDTH, SubTrack, Tracks};
use ossicle_test_support::seeded;
use proptest::prelude::*;

/// The value of animated sub-track number `run` at `sample`, unless that is stripped.
fn stored(tracks: &Tracks, run: usize, sample: usize) -> Option<DVec4> {
    let (bone, kind) = tracks.animated().nth(run)?;
    let SubTrack::Animated { min, extent } = tracks.bones[bone][kind as usize] else {
        return None;
    };
    let (samples, segment) = tracks
        .spans()
        .find(|(samples, _)| samples.contains(&sample))?;
    let key = segment
        .stored_samples()
        .position(|stored| stored == sample - samples.start)?;
    let (slot, keys) = (segment.runs[run].slot, &segment.runs[run].keys);
    if slot.width == RAW_WIDTH {
        return Some(keys[key].map(|bits| f64::from(f32::from_bits(bits))).into());
    }
    let range = slot.range.map(f64::from);
    let component = |axis: usize| {
        let whole = || f64::from(keys[key][axis]) / f64::from((1 << slot.width) - 1);
        let unit = match slot.width {
            0 if kind == Kind::Rotation => {
                (range[2 * axis] * 256.0 + range[2 * axis + 1]) / 65535.0
            }
            0 => (range[2 * axis] + range[2 * axis + 1] * 256.0) / 65535.0,
            _ if tracks.segments.len() == 1 => whole(),
            _ => (whole() * range[3 + axis] + range[axis]) / 255.0,
        };
        unit * f64::from(extent[axis]) + f64::from(min[axis])
    };
    Some(DVec4::new(component(0), component(1), component(2), 0.0))
}

/// The keys on either side of `frames`, and the weight of the second.
fn around(tracks: &Tracks, run: usize, frames: f64) -> ([DVec4; 2], f64) {
    let (samples, last) = (tracks.sample_count(), tracks.frame_count() - 1);
    let key = |frame: usize| {
        Some((
            frame as f64,
            stored(tracks, run, frame.min(last) % samples)?,
        ))
    };
    let frames = frames.min(last as f64);
    let (start, from) = (0..=frames as usize).rev().find_map(key).unwrap();
    let (end, to) = (frames as usize + 1..).find_map(key).unwrap();
    ([from, to], (frames - start) / (end - start))
}

/// `None` where the answer is ill-conditioned, or the keys are nothing like rotations.
fn blend_rotations(keys: [DVec4; 2], weight: f64, drops_w: bool) -> Option<DVec4> {
    let with_w = |key: DVec4| key.with_w((1.0 - key.length_squared()).abs().sqrt());
    let [from, to] = if drops_w { keys.map(with_w) } else { keys };
    let is_fair = |key: DVec4| {
        (0.4..1.5).contains(&key.length()) && (!drops_w || (0.1..=1.0).contains(&key.w))
    };
    let blend = from.lerp(to * from.dot(to).signum(), weight).normalize();
    (is_fair(from) && is_fair(to) && from.dot(to).abs() > 1e-6).then_some(blend)
}

fn value(transform: WideTransform, kind: Kind) -> DVec4 {
    let [x, y, z] = match kind {
        Kind::Rotation => return transform.rotation.map(f64::from).into(),
        Kind::Translation => transform.translation,
        Kind::Scale => transform.scale,
    };
    DVec4::new(x.to_num(), y.to_num(), z.to_num(), 0.0)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn poses_keep_their_bounds(seed in seeds()) {
        // The floats of these clips' vectors are below 512.
        const VECTOR_BOUND: f64 = 512.0 / (1 << 23) as f64;
        let tracks = random_tracks(&seed);
        let bytes = tracks.encode().unwrap();
        let clip = Clip::parse(&bytes).unwrap();
        let drops_w = tracks.format.component_count(Kind::Rotation) == 3;
        let mut cursor = clip.cursor(&mut []).unwrap();
        for at in tour(clip.frame_count()).step_by(3) {
            let (wide, narrow) = (wide_pose(&mut cursor, at), narrow_pose(&mut cursor, at).0);
            for (run, (bone, kind)) in tracks.animated().enumerate() {
                let (keys, weight) = around(&tracks, run, at.to_fixed().to_num());
                let (exact, wide_bound, narrow_bound) = match kind {
                    Kind::Rotation => (blend_rotations(keys, weight, drops_w), 1e-6, 0.8 / 16384.0),
                    _ => (Some(keys[0].lerp(keys[1], weight)), VECTOR_BOUND, VECTOR_BOUND + 0.5 / 65536.0),
                };
                for (found, bound) in [(wide[bone], wide_bound), (narrow[bone].into(), narrow_bound)] {
                    let found = value(found, kind);
                    prop_assert!(exact.is_none_or(|exact| found.abs_diff_eq(exact, bound)), "{found} for {exact:?} in {kind:?} {bone} at {at:?}");
                }
            }
        }
    }
}
