//! The one measure of error: how far one performance strays from another in model space.

use ossicle_encoders::glam::{DAffine3, DVec3};
use ossicle_encoders::{Channels, Rig, Trs};
use rayon::prelude::*;
use std::fmt;

/// The steps in which the time between two keys is searched.
const STEPS: usize = 4;
/// The same, around the worst moments that this finds.
const FINE_STEPS: usize = 32;
const FINE_SEARCHES: usize = 4;
/// Keys that are nearer than this part of their time are one moment, rounded in two ways.
const TIME_SLACK: f64 = 1e-6;

/// The furthest that a bone's joint, or a point on one of its axes, is from where it should be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorstError {
    /// In model space. It is infinite where a value is not a number.
    pub distance: f64,
    /// The bone's name, or its number if it has none.
    pub bone: String,
    /// From the clip's start.
    pub seconds: f64,
    /// How far from the joint those points are.
    pub shell_distance: f64,
}

/// Measures the bones of one rig at one shell distance.
#[derive(Clone, Copy)]
pub(crate) struct Measure<'a> {
    pub(crate) rig: &'a Rig,
    pub(crate) shell_distance: f64,
}

/// The worst bone at one moment.
#[derive(Clone, Copy, Default)]
struct Miss {
    distance: f64,
    bone: usize,
    seconds: f64,
}

/// The matrices of the rig's bones at a moment: as they should be, and as they are.
pub(crate) type Poses = [Vec<DAffine3>; 2];

impl Measure<'_> {
    /// The worst error at `times`.
    pub(crate) fn at(self, times: &[f64], poses: impl Fn(f64) -> Poses + Sync) -> WorstError {
        let misses = times.par_iter().map(|&seconds| self.miss(seconds, &poses));
        self.named(misses.reduce(Miss::default, Miss::max))
    }

    /// The worst error at `key_times`, which may come in any order, and between them.
    pub(crate) fn throughout(
        self,
        key_times: Vec<f64>,
        poses: impl Fn(f64) -> Poses + Sync,
    ) -> WorstError {
        let times = distinct(key_times);
        let search = |span: &[f64], steps: usize| {
            let moment = |step| span[0] + (span[1] - span[0]) * step as f64 / steps as f64;
            let misses = (0..steps).map(|step| self.miss(moment(step), &poses));
            misses.fold(Miss::default(), Miss::max)
        };
        let spans = times.par_windows(2);
        let mut coarse: Vec<_> = spans.map(|span| (search(span, STEPS), span)).collect();
        coarse.sort_by(|(a, _), (b, _)| b.distance.total_cmp(&a.distance));
        let fine = (coarse.iter().take(FINE_SEARCHES)).map(|(_, span)| search(span, FINE_STEPS));
        let last = times.last().map(|&end| self.miss(end, &poses));
        self.named(fine.chain(last).fold(Miss::default(), Miss::max))
    }

    fn miss(self, seconds: f64, poses: &impl Fn(f64) -> Poses) -> Miss {
        let [wanted, found] = poses(seconds);
        let bone_miss = |(bone, (a, b)): (usize, (&DAffine3, &DAffine3))| {
            let (joint, axes) = (a.translation - b.translation, a.matrix3 - b.matrix3);
            let offsets = [DVec3::ZERO, axes.x_axis, axes.y_axis, axes.z_axis];
            let squares =
                offsets.map(|offset| (joint + offset * self.shell_distance).length_squared());
            let worse = |a: f64, b: f64| if b.is_nan() { f64::INFINITY } else { a.max(b) };
            Miss {
                distance: squares.into_iter().fold(0.0, worse).sqrt(),
                bone,
                seconds,
            }
        };
        let bones = wanted.iter().zip(&found).enumerate();
        bones.map(bone_miss).fold(Miss::default(), Miss::max)
    }

    fn named(self, miss: Miss) -> WorstError {
        WorstError {
            distance: miss.distance,
            bone: bone_label(self.rig, miss.bone),
            seconds: miss.seconds,
            shell_distance: self.shell_distance,
        }
    }
}

/// A bone's name in quotes, or its number if it has none.
pub(crate) fn bone_label(rig: &Rig, bone: usize) -> String {
    match rig.bones().get(bone).map(|bone| bone.name.as_str()) {
        None | Some("") => bone.to_string(),
        Some(name) => format!("`{name}`"),
    }
}

/// The moment just before a leap at `seconds`, at which frames that slide towards it are furthest off.
pub(crate) fn just_before(seconds: f64) -> f64 {
    (seconds - 1e-4_f64.max(seconds * 4.0 * TIME_SLACK)).max(0.0)
}

fn distinct(mut times: Vec<f64>) -> Vec<f64> {
    times.sort_by(f64::total_cmp);
    times.dedup_by(|later, earlier| *later - *earlier <= *later * TIME_SLACK);
    times
}

impl Miss {
    /// The worse of the two; `self` if they are equal.
    fn max(self, other: Self) -> Self {
        if other.distance > self.distance {
            other
        } else {
            self
        }
    }
}

impl WorstError {
    /// The worse of the two; `self` if they are equal.
    pub(crate) fn max(self, other: Self) -> Self {
        if other.distance > self.distance {
            other
        } else {
            self
        }
    }
}

impl fmt::Display for WorstError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            distance,
            bone,
            seconds,
            shell_distance,
        } = self;
        write!(
            formatter,
            "worst error {distance:.6} at bone {bone}, {seconds:.3} s, shell distance {shell_distance}"
        )
    }
}

/// How far apart two translations are on any axis, two rotations in radians, and two scales.
pub(crate) fn gaps(a: &Trs, b: &Trs) -> Channels<f64> {
    // Twice the chord is the angle while that is small, where an arc cosine would be all noise.
    let (p, q) = (a.unit_rotation(), b.unit_rotation());
    Channels {
        translation: (a.translation - b.translation).abs().max_element(),
        rotation: 2.0 * (p - q).length().min((p + q).length()),
        scale: (a.scale - b.scale).abs().max_element(),
    }
}

/// The translation, rotation and scale of `a` where `is_a` says so, and of `b` elsewhere.
pub(crate) fn select(is_a: Channels<bool>, a: &Trs, b: &Trs) -> Trs {
    let pick = |is_a| if is_a { a } else { b };
    Trs {
        translation: pick(is_a.translation).translation,
        rotation: pick(is_a.rotation).rotation,
        scale: pick(is_a.scale).scale,
    }
}

/// Which of the three are equal.
pub(crate) fn same_channels(a: &Trs, b: &Trs) -> Channels<bool> {
    Channels {
        translation: a.translation == b.translation,
        rotation: a.rotation == b.rotation,
        scale: a.scale == b.scale,
    }
}
