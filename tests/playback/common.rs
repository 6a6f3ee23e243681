//! A clip that is known exactly, random poses, and the same values in `f64`.

use glam::{DAffine3, DQuat, DVec3};
use ossicle::fixed::types::{I2F14, I16F16};
use ossicle::math::sgl;
use ossicle::{
    Error, Position, Rate, Sample, Saturation, Seam, Timeline, Transform, WideTransform,
};
use ossicle_encoders::Trs;
use proptest::array::{uniform3, uniform4};
use proptest::prelude::*;
use std::ops::Range;

/// One step of a 16.16 value.
pub const STEP: f64 = 1.0 / 65536.0;

/// One bone that moves one unit a frame along X and Y, and back to zero across an open seam.
pub struct Ramp(Timeline);

pub fn ramp(frame_count: u32, rate: u32, seam: Seam) -> Ramp {
    Ramp(Timeline::new(frame_count, Rate::per_second(rate), seam))
}

impl Sample for Ramp {
    type Error = Error;

    fn bone_count(&self) -> usize {
        1
    }

    fn timeline(&self) -> Timeline {
        self.0
    }

    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Error> {
        let (at, end) = (frames(at), frames(self.0.end()));
        let along = I16F16::from_num(if at > end { end * (end + 1.0 - at) } else { at });
        pose[0].translation = [along, along, I16F16::ZERO];
        Ok(Saturation::InRange)
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Error> {
        let mut narrow = [Transform::IDENTITY];
        self.sample(at, &mut narrow)
            .inspect(|_| pose[0] = narrow[0].into())
    }
}

pub fn frames(position: Position) -> f64 {
    position.to_fixed().to_num()
}

/// Any rotation, a translation within ±`reach`, and scales in `scales`.
pub fn transforms(reach: f64, scales: Range<f64>) -> impl Strategy<Value = Transform> {
    let scale = prop_oneof![Just([1.0; 3]), uniform3(scales)];
    (uniform4(-1.0..1.0), uniform3(-reach..reach), scale).prop_map(
        |(rotation, translation, scale)| Transform {
            rotation: DQuat::from_array(rotation)
                .normalize()
                .to_array()
                .map(I2F14::from_num),
            translation: translation.map(I16F16::from_num),
            scale: scale.map(I16F16::from_num),
        },
    )
}

pub fn moved(translation: [i32; 3]) -> Transform {
    Transform {
        translation: translation.map(I16F16::from_num),
        ..Transform::IDENTITY
    }
}

pub fn exact(transform: Transform) -> Trs {
    Trs {
        rotation: DQuat::from_array(transform.rotation.map(f64::from)).normalize(),
        translation: vector(transform.translation),
        scale: vector(transform.scale),
    }
}

pub fn vector(parts: [I16F16; 3]) -> DVec3 {
    parts.map(f64::from).into()
}

pub fn affine(matrix: &sgl::Matrix) -> DAffine3 {
    DAffine3::from_cols_array_2d(&matrix.rows.map(|row| row.map(f64::from)))
}

/// The largest difference between components, of the two signs of `expected` the nearer.
pub fn rotation_gap(found: [I2F14; 4], expected: DQuat) -> f64 {
    let found = DQuat::from_array(found.map(f64::from));
    let gap = found - expected * found.dot(expected).signum();
    gap.to_array().map(f64::abs).into_iter().fold(0.0, f64::max)
}
