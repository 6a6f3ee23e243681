//! Rotations, composing and inverse kinematics, against glam in `f64`.

use crate::common::{STEP, exact, rotation_gap, transforms, vector};
use glam::{DAffine3, DQuat, DVec3};
use ossicle::fixed::types::I16F16;
use ossicle::math::quaternion;
use ossicle::{Angle, Axis, Error, Saturation, Skeleton, Transform};
use ossicle_test_support::seeded;
use proptest::prelude::*;
use std::f64::consts::TAU;

const BOUND: f64 = 1.0 / 8192.0;
const CHAIN: [u16; 4] = [Skeleton::NO_PARENT, 0, 1, 2];

fn radians(angle: Angle) -> f64 {
    f64::from(angle.to_bits()) / 65536.0 * TAU
}

fn axes() -> impl Strategy<Value = Axis> {
    prop::sample::select(&[
        Axis::X,
        Axis::Y,
        Axis::Z,
        Axis::MinusX,
        Axis::MinusY,
        Axis::MinusZ,
    ])
}

fn points() -> impl Strategy<Value = [I16F16; 3]> {
    transforms(100.0, 0.0..1.0).prop_map(|random| random.translation)
}

fn evenly_scaled() -> impl Strategy<Value = Transform> {
    transforms(50.0, 0.8..1.25).prop_map(|it| Transform {
        scale: [it.scale[0]; 3],
        ..it
    })
}

fn in_model(pose: &[Transform], bone: usize) -> DAffine3 {
    pose[..=bone]
        .iter()
        .map(|&local| exact(local).to_affine())
        .fold(DAffine3::IDENTITY, |a, b| a * b)
}

#[test]
fn degrees_are_the_nearest_step_and_wrap() {
    for degrees in -720..=720 {
        let steps = (f64::from(degrees) / 360.0 * 65536.0).round() as i32;
        assert_eq!(Angle::degrees(degrees).to_bits(), steps as i16);
    }
    assert_eq!(
        (Angle::degrees(135) + Angle::degrees(90)).to_degrees(),
        -135
    );
    assert_eq!(
        quaternion::about(Axis::Y, Angle::ZERO),
        Transform::IDENTITY.rotation
    );
}

#[test]
fn a_limb_must_hang_together() {
    let mut pose = [Transform::IDENTITY; 4];
    let skeleton = Skeleton::new(&CHAIN, &[Transform::IDENTITY; 4]).unwrap();
    let nowhere = [I16F16::ZERO; 3];
    assert_eq!(
        skeleton.reach(&mut pose, [2, 1, 3], nowhere, nowhere),
        Err(Error::BadParent { bone: 1 })
    );
    assert_eq!(
        skeleton.aim(&mut pose, 4, Axis::X, nowhere),
        Err(Error::NoSuchBone { index: 4 })
    );
    assert_eq!(
        skeleton.reach(&mut pose, [1, 2, 3], nowhere, nowhere),
        Ok(Saturation::InRange)
    );
    assert_eq!(pose, [Transform::IDENTITY; 4]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_bone_rotates_about_its_own_axis(mut bone in evenly_scaled(), axis in axes(), steps: i16) {
        let (angle, before) = (Angle::from_bits(steps), exact(bone).rotation);
        let turn = DQuat::from_axis_angle(vector(axis.vector()), radians(angle));
        prop_assert!(rotation_gap(quaternion::about(axis, angle), turn) < BOUND);
        bone.rotate(axis, angle);
        prop_assert!(rotation_gap(bone.rotation, before * turn) < 2.0 * BOUND);
    }

    #[test]
    fn an_axis_and_an_angle_go_both_ways(axis in points(), steps: i16) {
        let angle = Angle::from_bits(steps);
        let expected = DQuat::from_axis_angle(vector(axis).normalize(), radians(angle));
        let rotation = quaternion::from_axis_angle(axis, angle);
        prop_assert!(rotation_gap(rotation, expected) < BOUND);
        let (axis, angle) = quaternion::to_axis_angle(rotation);
        prop_assert!(rotation_gap(rotation, DQuat::from_axis_angle(vector(axis), radians(angle))) < BOUND);
    }

    #[test]
    fn a_twist_is_within_a_step(bone in evenly_scaled(), axis in axes()) {
        let rotation = exact(bone).rotation;
        let expected = 2.0 * rotation.xyz().dot(vector(axis.vector())).atan2(rotation.w);
        let turns = (radians(quaternion::twist(bone.rotation, axis)) - expected) / TAU;
        prop_assert!((turns - turns.round()).abs() <= STEP);
    }

    #[test]
    fn the_rotation_between_two_directions_joins_them(from in points(), to in points(), is_opposite: bool) {
        let to = if is_opposite { from.map(|part| -part) } else { to };
        let (turned, _) = quaternion::rotate(quaternion::between(from, to), from);
        prop_assert!(vector(turned).normalize().distance(vector(to).normalize()) < 4.0 * BOUND);
    }

    #[test]
    fn transforms_compose_and_undo(outer in evenly_scaled(), inner in evenly_scaled()) {
        let (both, expected) = (outer.compose(&inner).0, in_model(&[outer, inner], 1));
        let offset = expected.translation.distance(vector(outer.translation));
        prop_assert!(rotation_gap(both.rotation, exact(outer).rotation * exact(inner).rotation) < BOUND);
        prop_assert!(vector(both.translation).distance(expected.translation) <= 2.0 * BOUND * offset + 2.0 * STEP);
        prop_assert!(in_model(&[outer, outer.inverse().0], 1).abs_diff_eq(DAffine3::IDENTITY, 0.02));
    }

    #[test]
    fn a_bone_aims_at_its_target(mut pose in prop::array::uniform4(evenly_scaled()), forward in axes(), target in points()) {
        Skeleton::new(&CHAIN, &[Transform::IDENTITY; 4])?.aim(&mut pose, 2, forward, target)?;
        let bone = in_model(&pose, 2);
        let (found, wanted) = (bone.transform_vector3(vector(forward.vector())), vector(target) - bone.translation);
        prop_assert!(found.angle_between(wanted) < 3.0 / 1024.0);
    }

    #[test]
    fn a_limb_reaches_as_near_as_it_can_and_bends_toward_its_pole(
        mut pose in prop::array::uniform4(evenly_scaled()), target in points(), pole in points(),
    ) {
        Skeleton::new(&CHAIN, &[Transform::IDENTITY; 4])?.reach(&mut pose, [1, 2, 3], target, pole)?;
        let [shoulder, elbow, wrist] = [1, 2, 3].map(|bone| in_model(&pose, bone).translation);
        let (upper, lower, way) = (shoulder.distance(elbow), elbow.distance(wrist), vector(target) - shoulder);
        let nearest = shoulder + way.clamp_length((upper - lower).abs(), upper + lower);
        let bound = (upper + lower) * 4.0 / 1024.0;
        prop_assert!(wrist.distance(nearest) < bound);
        let side = (vector(pole) - shoulder).reject_from(way).normalize_or(DVec3::ZERO);
        let bend = (elbow - shoulder).reject_from(way);
        prop_assert!(bend.distance(side * bend.length()) < 4.0 * bound);
    }
}
