//! The integer arithmetic, against `f64`.

use crate::common::sample;
use ossicle::ala::{Clip, Version};
use ossicle::{Position, Saturation};
use ossicle_encoders::ala::{self as encoder, Bone, Vectors};
use ossicle_test_support::seeded;
use proptest::prelude::*;

const NARROW_UNIT: f64 = 1.0 / 65536.0;
const WIDE_UNIT: f64 = NARROW_UNIT / 256.0;

/// One bone that slides along X from the first key to the second.
fn slide(offset: f32, step: f32, keys: [u16; 2]) -> Vec<u8> {
    let mut clip = encoder::Clip::new(Version::Two, 2, 30.0);
    clip.bones = vec![Bone::new("slide", 1), Bone::new("still", 2)];
    clip.bones[0].translation = Vectors {
        offset: [offset, 1.0, 0.0],
        step: [step, 0.0, 0.0],
        keys: Some(keys.map(|key| [key, 0, 0]).into()),
    };
    clip.encode().unwrap()
}

/// Checks `found` against `exact` held to ±`limit`, and that saturation is reported past it.
fn check(found: f64, saturation: Saturation, exact: f64, limit: f64, tolerance: f64) {
    if exact.abs() < limit - tolerance - NARROW_UNIT {
        assert!((found - exact).abs() <= tolerance, "{found} is not {exact}");
        assert_eq!(saturation, Saturation::InRange);
    } else if exact.abs() > limit + tolerance {
        assert!(
            (found - limit.copysign(exact)).abs() <= NARROW_UNIT,
            "{found} is not held"
        );
        assert_eq!(saturation, Saturation::Saturated);
    }
}

fn floats() -> impl Strategy<Value = f32> {
    let any_finite = any::<u32>()
        .prop_map(f32::from_bits)
        .prop_filter("finite", |it| it.is_finite());
    let likely = (-1.0..1.0_f32, -30..24).prop_map(|(size, power)| size * 2_f32.powi(power));
    prop_oneof![1 => any_finite, 4 => likely, 1 => prop::sample::select(&[0.0, -0.0, 32768.0, -32768.0, f32::MAX])]
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn any_finite_range_rounds_to_nearest_or_saturates(
        offset in floats(),
        step in floats(),
        key in prop_oneof![any::<u16>(), Just(0), Just(u16::MAX)],
    ) {
        let file = slide(offset, step, [key; 2]);
        let found = sample(Clip::parse(&file).unwrap(), Position::START);
        let exact = f64::from(offset) + f64::from(key) * f64::from(step);
        // Large terms leave fewer fraction bits for their sum.
        let lost = f64::from(offset).abs().max(f64::from(step).abs() * 65536.0) * 2_f64.powi(-46);
        let (narrow, wide) = (found.narrow[0].translation, found.wide[0].translation);
        check(narrow[0].to_num(), found.saturation, exact, 32768.0, 0.51 * NARROW_UNIT + lost);
        check(wide[0].to_num(), found.wide_saturation, exact, 2_f64.powi(39), 0.51 * WIDE_UNIT + lost);
        prop_assert_eq!(narrow[1], 1);
    }

    #[test]
    fn between_frames_the_error_is_that_of_a_16_bit_weight(
        offset in -30000.0..0.0_f32,
        step in 0.0..0.45_f32,
        keys: [u16; 2],
        fraction: u32,
    ) {
        let file = slide(offset, step, keys);
        let found = sample(Clip::parse(&file).unwrap(), Position::new(0, fraction));
        let [from, to] = keys.map(|key| f64::from(offset) + f64::from(key) * f64::from(step));
        let exact = from + (to - from) * f64::from(fraction) / 2_f64.powi(32);
        let narrow_error = found.narrow[0].translation[0].to_num::<f64>() - exact;
        prop_assert!(narrow_error.abs() <= (1.51 + (to - from).abs()) * NARROW_UNIT);
        prop_assert!((found.wide[0].translation[0].to_num::<f64>() - exact).abs() <= 1.51 * WIDE_UNIT);
    }
}

#[test]
fn a_far_offset_can_have_keys_in_range() {
    let file = slide(-1_048_576.0, 32.0, [32769, 0]);
    let clip = Clip::parse(&file).unwrap();
    let (near, far) = (
        sample(clip, Position::START),
        sample(clip, Position::at_frame(1)),
    );
    assert_eq!(
        (near.narrow[0].translation[0].to_num(), near.saturation),
        (32, Saturation::InRange)
    );
    assert_eq!(
        (far.narrow[0].translation[0].to_bits(), far.saturation),
        (i32::MIN, Saturation::Saturated)
    );
    assert_eq!(far.wide[0].translation[0], -1_048_576);
    assert_eq!(far.narrow[1], near.narrow[1]);
}

#[test]
fn a_still_bone_past_the_range_saturates_too() {
    let mut clip = encoder::Clip::new(Version::One, 1, 30.0);
    clip.bones.push(Bone::new("far", 1));
    clip.bones[0].translation.offset = [1e5, -1e30, 2.5];
    let found = sample(
        Clip::parse(&clip.encode().unwrap()).unwrap(),
        Position::START,
    );
    assert_eq!(
        found.narrow[0].translation.map(|it| it.to_bits()),
        [i32::MAX, i32::MIN, 5 << 15]
    );
    assert_eq!(
        found.wide[0].translation.map(|it| it.to_bits()),
        [100_000 << 24, i64::MIN, 5 << 23]
    );
    assert_eq!(
        [found.saturation, found.wide_saturation],
        [Saturation::Saturated; 2]
    );
}

#[test]
fn every_rotation_word_rounds_to_nearest() {
    let words: Vec<i16> = (-i16::MAX..=i16::MAX).chain([0]).collect();
    let keys = words.as_chunks::<4>().0;
    let mut clip = encoder::Clip::new(Version::One, keys.len() as u32, 30.0);
    clip.bones.push(Bone::new("spin", 1));
    clip.bones[0].rotation.keys = Some(keys.into());
    let file = clip.encode().unwrap();
    let clip = Clip::parse(&file).unwrap();
    for (frame, key) in (0..).zip(keys) {
        let found = sample(clip, Position::at_frame(frame));
        let rounded = |bits| {
            key.map(|word| (f64::from(word) * f64::from(1 << bits) / 32767.0).round() as i32)
        };
        assert_eq!(
            found.narrow[0].rotation.map(|it| i32::from(it.to_bits())),
            rounded(14)
        );
        assert_eq!(found.wide[0].rotation.map(|it| it.to_bits()), rounded(30));
    }
}
