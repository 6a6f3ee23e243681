//! One sampler: keys, and the values between them.

use super::accessor::Accessors;
use super::schema::{Interpolation, Sampler};
use crate::Result;
use crate::error::{GltfFault, ensure};
use ossicle_encoders::glam::{DQuat, DVec4};

/// What an exporter that bakes a constant adds to it.
const NOISE: f64 = 1e-4;

/// How far a key near `seconds` may be from the moment that its writer meant.
pub(super) fn time_slack(seconds: f64) -> f64 {
    (seconds.abs() * 4e-7).max(2e-5)
}

#[derive(Clone, PartialEq)]
pub(super) struct Curve {
    /// At least one, and never falling.
    pub(super) times: Vec<f32>,
    /// One for each time; in a cubic spline, between its two tangents.
    values: Vec<[f32; 4]>,
    interpolation: Interpolation,
    is_rotation: bool,
}

impl Curve {
    pub(super) fn read(
        sampler: &Sampler,
        is_rotation: bool,
        accessors: &mut Accessors<'_>,
    ) -> Result<Self> {
        let times = accessors.read::<1>(sampler.input, &["SCALAR"])?;
        let shape = if is_rotation { "VEC4" } else { "VEC3" };
        let curve = Self {
            times: times.into_flattened(),
            values: accessors.read(sampler.output, &[shape])?,
            interpolation: sampler.interpolation,
            is_rotation,
        };
        let (times, values) = (curve.times.len(), curve.values.len());
        ensure!(times > 0, GltfFault::NoKeys);
        ensure!(curve.times.is_sorted(), GltfFault::KeysOutOfOrder);
        ensure!(
            values == times * curve.values_per_key(),
            GltfFault::KeyCountsDiffer(times, values)
        );
        let has_no_length = |key| is_rotation && curve.key(key) == DVec4::ZERO;
        ensure!(!(0..times).any(has_no_length), GltfFault::ZeroRotation);
        Ok(curve)
    }

    /// The value at `seconds`. The first and last keys hold before and after their times.
    pub(super) fn sample(&self, seconds: f64) -> DVec4 {
        let next = (self.times).partition_point(|&time| f64::from(time) <= seconds);
        let Some(key) = next.checked_sub(1).filter(|_| next < self.times.len()) else {
            return self.key(next.saturating_sub(1));
        };
        let since = seconds - f64::from(self.times[key]);
        let until = f64::from(self.times[next]) - seconds;
        if since.min(until) <= time_slack(seconds) {
            return self.key(if since <= until { key } else { next });
        }
        let (from, to, weight) = (self.key(key), self.key(next), since / (since + until));
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.is_rotation => {
                let [from, to] = [from, to].map(|key| DQuat::from_vec4(key).normalize());
                from.slerp(to, weight).into()
            }
            Interpolation::Linear => from.lerp(to, weight),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (self.value(3 * key + 2), self.value(3 * next));
                from.lerp(to, weight * weight * (3.0 - 2.0 * weight))
                    + (leaving * (1.0 - weight) - arriving * weight) * since * (1.0 - weight)
            }
        }
    }

    /// Whether it changes by more than the noise of a baked constant.
    pub(super) fn varies(&self) -> bool {
        let is_curved = |key: usize| {
            let tangents = [3 * key - 1, 3 * key].map(|number| self.value(number));
            tangents
                .iter()
                .any(|tangent| !tangent.abs_diff_eq(DVec4::ZERO, NOISE))
        };
        (1..self.times.len()).any(|key| {
            !self.starts_at(self.key(key))
                || self.interpolation == Interpolation::CubicSpline && is_curved(key)
        })
    }

    /// Whether its first key is `value`, but for that noise.
    pub(super) fn starts_at(&self, value: DVec4) -> bool {
        let is = |value| self.key(0).abs_diff_eq(value, NOISE);
        is(value) || self.is_rotation && is(-value)
    }

    /// Whether `other` plays the same.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        self == other || !self.varies() && !other.varies() && self.starts_at(other.key(0))
    }

    /// The times at which its value leaps.
    pub(super) fn jumps(&self) -> impl Iterator<Item = f64> {
        let leaps = |&key: &usize| {
            let (before, after) = (self.key(key - 1), self.key(key));
            let is_sudden =
                self.interpolation == Interpolation::Step || self.times[key] == self.times[key - 1];
            is_sudden
                && !before.abs_diff_eq(after, 1e-5)
                && !(self.is_rotation && before.abs_diff_eq(-after, 1e-5))
        };
        (1..self.times.len())
            .filter(leaps)
            .map(|key| self.times[key].into())
    }

    /// The size of its keys as 32-bit floats.
    pub(super) fn bytes(&self) -> usize {
        size_of::<f32>()
            * (self.times.len() + self.values.len() * (3 + usize::from(self.is_rotation)))
    }

    fn values_per_key(&self) -> usize {
        match self.interpolation {
            Interpolation::CubicSpline => 3,
            _ => 1,
        }
    }

    fn key(&self, key: usize) -> DVec4 {
        self.value(key * self.values_per_key() + self.values_per_key() / 2)
    }

    fn value(&self, number: usize) -> DVec4 {
        self.values[number].map(f64::from).into()
    }
}
