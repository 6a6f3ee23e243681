//! Mixing poses, against glam in `f64`.

use crate::common::{STEP, exact, moved, rotation_gap, transforms, vector};
use glam::{DQuat, DVec3};
use ossicle::fixed::types::I16F16;
use ossicle::playback::{self, CrossFade, Weight};
use ossicle::{Error, Saturation, Skeleton, Transform};
use ossicle_test_support::seeded;
use proptest::prelude::*;

/// The documented error of a quaternion's component after one operation.
const ROTATION_BOUND: f64 = 1.0 / 8192.0;

fn weights() -> impl Strategy<Value = Weight> {
    (0..=1_u16 << 15).prop_map(Weight::from_bits)
}

/// The rotation at the length that it has, where `exact` normalises it.
fn stored(bone: Transform) -> DQuat {
    DQuat::from_array(bone.rotation.map(f64::from))
}

/// Any bits that a damaged file could give, often at the ends of the range.
fn any_length() -> impl Strategy<Value = Transform> {
    let ends = prop::sample::select(&[i16::MIN, -1 << 14, 0, 1 << 14, i16::MAX]);
    let parts = prop_oneof![
        any::<[i16; 4]>(),
        prop::array::uniform4(-9_i16..=9),
        prop::array::uniform4(ends)
    ];
    (parts.prop_filter("zero is no rotation", |parts| *parts != [0; 4]))
        .prop_map(|parts| Transform::from_bits(parts, [0; 3], [1 << 16; 3]))
}

#[test]
fn a_mask_blends_one_branch_and_leaves_the_rest() {
    let skeleton =
        Skeleton::new(&[2, Skeleton::NO_PARENT, 1, 1], &[Transform::IDENTITY; 4]).unwrap();
    let mut mask = [Weight::MAX; 4];
    skeleton.mask_from(2, &mut mask).unwrap();
    mask[0] /= 2;
    let (half, other) = (Weight::ONE / 2, [moved([8, 0, 0]); 4]);
    let expected = [2, 0, 4, 0].map(|x| moved([x, 0, 0]));
    let (mut blended, mut added) = ([Transform::IDENTITY; 4], [Transform::IDENTITY; 4]);
    playback::blend_masked(&mut blended, &other, half, &mask).unwrap();
    playback::add_masked(&mut added, &other, half, &mask).unwrap();
    assert_eq!((blended, added), (expected, expected));
    assert_eq!(
        skeleton.mask_from(4, &mut mask),
        Err(Error::NoSuchBone { index: 4 })
    );
}

#[test]
fn poses_of_different_lengths_are_refused() {
    let (mut two, three) = ([Transform::IDENTITY; 2], [Transform::IDENTITY; 3]);
    let mismatch = Some(Error::BoneCountMismatch {
        expected: 2,
        found: 3,
    });
    let one = Weight::ONE;
    assert_eq!(playback::blend(&mut two, &three, one).err(), mismatch);
    assert_eq!(
        playback::blend_masked(&mut two, &three[..2], one, &[one; 3]).err(),
        mismatch
    );
    assert_eq!(playback::add(&mut two, &three, one).err(), mismatch);
    assert_eq!(
        playback::add_masked(&mut two, &three[..2], one, &[one; 3]).err(),
        mismatch
    );
    assert_eq!(playback::subtract(&mut two, &three).err(), mismatch);
}

#[test]
fn a_cross_fade_moves_evenly_and_then_stays() {
    let mut fade = CrossFade::new(400);
    for (expected, is_finished) in [(0, false), (3, false), (6, false), (8, true), (8, true)] {
        let mut pose = [Transform::IDENTITY];
        fade.apply(&mut pose, &[moved([8, 0, 0])]).unwrap();
        assert_eq!(
            (pose, fade.is_finished()),
            ([moved([expected, 0, 0])], is_finished)
        );
        fade.advance(150);
    }
    assert_eq!(CrossFade::new(0).weight(), Weight::ONE);
}

#[test]
fn a_sum_past_the_range_is_held_and_reported() {
    let mut pose = [moved([30_000, -30_000, 1])];
    let layer = pose;
    assert_eq!(
        playback::add(&mut pose, &layer, Weight::ONE),
        Ok(Saturation::Saturated)
    );
    assert_eq!(
        pose[0].translation,
        [I16F16::MAX, I16F16::MIN, I16F16::from_num(2)]
    );
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn a_blend_is_within_its_bounds(
        from in transforms(32_000.0, -4.0..4.0),
        to in transforms(32_000.0, -4.0..4.0),
        weight in weights(),
    ) {
        let mut pose = [from];
        playback::blend(&mut pose, &[to], weight).unwrap();
        let rotation = stored(from).lerp(stored(to), weight.into());
        prop_assert!(rotation_gap(pose[0].rotation, rotation) <= ROTATION_BOUND);
        let expected = exact(from).lerp(&exact(to), weight.into());
        prop_assert!(vector(pose[0].translation).abs_diff_eq(expected.translation, STEP));
        prop_assert!(vector(pose[0].scale).abs_diff_eq(expected.scale, STEP));
    }

    #[test]
    fn rotations_of_any_length_blend_along_the_short_arc(
        [from, to] in [any_length(), any_length()],
        weight in 1..1_u16 << 15,
    ) {
        let (mut pose, weight) = ([from], Weight::from_bits(weight));
        playback::blend(&mut pose, &[to], weight).unwrap();
        let (from, to) = (stored(from), stored(to));
        if from.normalize().dot(to.normalize()).abs() < 0.01 {
            return Ok(()); // Both arcs are as short.
        }
        // Whether lengths weigh in is left open.
        let gaps = [(from, to), (from.normalize(), to.normalize())]
            .map(|(from, to)| rotation_gap(pose[0].rotation, from.lerp(to, weight.into())));
        // A short quaternion has few bits.
        let bound = 2.0 * ROTATION_BOUND / from.length().min(to.length()).min(1.0);
        prop_assert!(gaps[0].min(gaps[1]) <= bound, "{gaps:?}");
    }

    #[test]
    fn rotations_of_any_length_add_subtract_and_compose([base, layer] in [any_length(), any_length()]) {
        let (mut added, mut subtracted) = ([base], [base]);
        playback::add(&mut added, &[layer], Weight::ONE).unwrap();
        playback::subtract(&mut subtracted, &[layer]).unwrap();
        let product = exact(base).rotation * exact(layer).rotation;
        let difference = exact(layer).rotation.inverse() * exact(base).rotation;
        for (found, expected) in [(added[0], product), (base.compose(&layer).0, product), (subtracted[0], difference)] {
            prop_assert!(rotation_gap(found.rotation, expected) <= 2.0 * ROTATION_BOUND);
        }
    }

    #[test]
    fn the_ends_of_a_blend_are_exact(from in transforms(9.0, 0.0..4.0), to in transforms(9.0, 0.0..4.0)) {
        for (weight, expected) in [(Weight::ZERO, from), (Weight::ONE, to), (Weight::MAX, to)] {
            let mut pose = [from];
            playback::blend(&mut pose, &[to], weight).unwrap();
            prop_assert_eq!(pose, [expected]);
        }
    }

    #[test]
    fn an_additive_layer_is_within_its_bounds(
        base in transforms(1000.0, 0.5..2.0),
        layer in transforms(1000.0, 0.5..2.0),
        weight in weights(),
    ) {
        let mut pose = [base];
        prop_assert_eq!(playback::add(&mut pose, &[layer], weight), Ok(Saturation::InRange));
        let (base, layer, weight) = (exact(base), exact(layer), f64::from(weight));
        let rotation = base.rotation * DQuat::IDENTITY.lerp(layer.rotation, weight);
        prop_assert!(rotation_gap(pose[0].rotation, rotation) <= 2.0 * ROTATION_BOUND);
        let translation = base.translation + layer.translation * weight;
        prop_assert!(vector(pose[0].translation).abs_diff_eq(translation, STEP));
        let scale = base.scale * DVec3::ONE.lerp(layer.scale, weight);
        prop_assert!(vector(pose[0].scale).abs_diff_eq(scale, 2.5 * STEP));
    }

    #[test]
    fn adding_back_what_was_subtracted_gives_the_pose(
        target in transforms(1000.0, 0.5..2.0),
        reference in transforms(1000.0, 0.5..2.0),
    ) {
        let (mut layer, mut pose) = ([target], [reference]);
        playback::subtract(&mut layer, &[reference]).unwrap();
        let difference = exact(reference).rotation.inverse() * exact(target).rotation;
        prop_assert!(rotation_gap(layer[0].rotation, difference) <= ROTATION_BOUND);
        playback::add(&mut pose, &layer, Weight::ONE).unwrap();
        prop_assert!(rotation_gap(pose[0].rotation, exact(target).rotation) <= 2.0 * ROTATION_BOUND);
        prop_assert_eq!(pose[0].translation, target.translation);
        prop_assert!(vector(pose[0].scale).abs_diff_eq(vector(target.scale), 2.5 * STEP));
    }
}
