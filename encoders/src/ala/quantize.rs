//! From values to keys, keeping as much of a stored channel as still serves.

use super::track::ROTATION_ONE;
use super::{Rotations, Vectors};
use crate::{Cause, Error};
use alloc::vec::Vec;
use core::array;
use glam::{DQuat, DVec3, DVec4};

const LAST_KEY: f64 = u16::MAX as f64;
/// How far a trip through a modelling tool can move a value that nobody edited: this much of the
/// length of its vector, or of `NOISE_FLOOR` if that is more.
const TOOL_NOISE: f64 = 1e-5;
const NOISE_FLOOR: f64 = 10.0;

/// The meaning of the keys on one axis.
#[derive(Clone, Copy)]
struct Axis {
    offset: f32,
    step: f32,
}

impl Vectors {
    /// Stores `values`, taking a spread below `noise` times their size as no movement. An axis keeps
    /// its floats if they hold its values and are at least half as fine as new ones would be.
    pub(super) fn fitted(&self, values: &[DVec3], noise: f64) -> Result<Self, Error> {
        let noise = noise
            * values
                .iter()
                .map(|it| it.abs().max_element())
                .fold(0.0, f64::max);
        let axes = array::from_fn(|axis| {
            let values = values.iter().map(|value| value[axis]);
            let (old, new) = (self.axis(axis), Axis::spanning(values.clone(), noise));
            let is_fine = old.step.abs() <= new.step * 2.0;
            if is_fine && old.holds(values, noise) {
                old
            } else {
                new
            }
        });
        self.with_keys(
            axes,
            values.iter().map(|value| key(axes, *value)).collect(),
            false,
        )
    }

    /// Keeps the stored keys of the first `kept` frames, and takes the others from `values`. An axis
    /// whose floats cannot hold those is quantised again.
    pub(super) fn continued(&self, values: &[DVec3], kept: usize) -> Result<Self, Error> {
        let added = values.iter().skip(kept);
        let values: Vec<_> = (0..kept)
            .map(|frame| self.value(frame))
            .chain(added.clone().copied())
            .collect();
        let serves: [bool; 3] = array::from_fn(|axis| {
            let values = added.clone().map(|value| value[axis]);
            self.axis(axis).holds(values, tool_noise(self.value(kept)))
        });
        let axes = array::from_fn(|axis| match serves[axis] {
            true => self.axis(axis),
            false => Axis::spanning(values.iter().map(|value| value[axis]), 0.0),
        });
        let keys = values.iter().enumerate().map(|(frame, value)| {
            let (old, new) = (self.key(frame), key(axes, *value));
            array::from_fn(|axis| {
                if frame < kept && serves[axis] {
                    old[axis]
                } else {
                    new[axis]
                }
            })
        });
        self.with_keys(axes, keys.collect(), self.keys.is_some())
    }

    fn axis(&self, axis: usize) -> Axis {
        Axis {
            offset: self.offset[axis],
            step: self.resolution()[axis] as f32,
        }
    }

    fn with_keys(
        &self,
        axes: [Axis; 3],
        keys: Vec<[u16; 3]>,
        keeps_track: bool,
    ) -> Result<Self, Error> {
        if !axes
            .iter()
            .all(|axis| axis.offset.is_finite() && axis.step.is_finite())
        {
            return Err(Cause::ValueOutOfRange.into());
        }
        let has_track = keeps_track || keys.iter().any(|&key| key != [0; 3]);
        Ok(Self {
            offset: axes.map(|axis| axis.offset),
            step: if has_track {
                axes.map(|axis| axis.step)
            } else {
                self.step
            },
            keys: has_track.then_some(keys),
        })
    }
}

impl Axis {
    /// Rounds the offset down and the step up, so that every value is within half a step of a key.
    fn spanning(values: impl Iterator<Item = f64> + Clone, noise: f64) -> Self {
        let least = values.clone().fold(f64::INFINITY, f64::min);
        let most = values.fold(f64::NEG_INFINITY, f64::max);
        if most - least <= noise {
            let offset = least.midpoint(most) as f32;
            return Self { offset, step: 0.0 };
        }
        let offset = -rounded_up(-least);
        let step = rounded_up((most - f64::from(offset)) / LAST_KEY);
        Self { offset, step }
    }

    fn key(self, value: f64) -> u16 {
        match f64::from(self.step) {
            0.0 => 0,
            step => libm::round((value - f64::from(self.offset)) / step) as u16,
        }
    }

    fn holds(self, mut values: impl Iterator<Item = f64>, noise: f64) -> bool {
        let (offset, step) = (f64::from(self.offset), f64::from(self.step));
        let tolerance = noise.max(step.abs() / 2.0);
        values.all(|value| (offset + f64::from(self.key(value)) * step - value).abs() <= tolerance)
    }
}

impl Rotations {
    /// Keeps the stored keys of the first `kept` frames, and of any later one that they still fit.
    pub(super) fn fitted(&self, values: &[DQuat], kept: usize) -> Self {
        let mut previous = self.value(0);
        let keys = values.iter().enumerate().map(|(frame, &value)| {
            let stored = self.value(frame);
            if frame < kept || is_near(stored, value) {
                previous = stored;
                return self.key(frame);
            }
            previous = if previous.dot(value) < 0.0 {
                -value
            } else {
                value
            };
            rotation_key(previous)
        });
        let keys: Vec<_> = keys.collect();
        let moves = keys.iter().any(|key| *key != keys[0]);
        Self {
            default: if kept > 0 { self.default } else { keys[0] },
            keys: (moves || (kept > 0 && self.keys.is_some())).then_some(keys),
        }
    }
}

pub(super) fn rotation_key(unit: DQuat) -> [i16; 4] {
    (unit.to_array()).map(|value| libm::round(value * ROTATION_ONE) as i16)
}

/// Whether two unit rotations are within half a step. The angle is twice the chord between them.
pub(super) fn is_near(a: DQuat, b: DQuat) -> bool {
    let (a, b) = (DVec4::from(a), DVec4::from(b));
    2.0 * a.distance(b).min(a.distance(-b)) <= Rotations::RESOLUTION / 2.0
}

pub(super) fn tool_noise(vector: DVec3) -> f64 {
    TOOL_NOISE * vector.length().max(NOISE_FLOOR)
}

fn key(axes: [Axis; 3], value: DVec3) -> [u16; 3] {
    array::from_fn(|axis| axes[axis].key(value[axis]))
}

fn rounded_up(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) < value {
        nearest.next_up()
    } else {
        nearest
    }
}
