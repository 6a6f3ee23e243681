use crate::samples::{clips, first_model, pose_at, poses, robot_model, slide, unit_rotations};
use ossicle::fixed::types::U16F16;
use ossicle::math::sgl::{self, CFixed};
use ossicle::x8an::{Clip, ClipFile, Event};
use ossicle::{Animation, Error, Position, Rate, Sample, Transform, WideTransform};
use ossicle_encoders::glam::DVec4;
use ossicle_encoders::x8an::{self as encoder, Key};
use ossicle_test_support::seeded;
use proptest::{collection::vec, prelude::*};

const HALF: u32 = 1 << 31;

/// One bone with these rotation keys, on every second frame from 0.
fn turning(keys: &[[i16; 4]]) -> encoder::Clip {
    let key = |(frame, bits): (u16, &[i16; 4])| Key {
        frame,
        value: bits.map(CFixed::from_bits),
    };
    let mut clip = slide(&[]);
    clip.bones[0].rotation = (0..).step_by(2).zip(keys).map(key).collect();
    clip
}

#[test]
fn positions_count_from_the_first_key_and_hold_at_the_last() {
    let bytes = slide(&[(10, 0), (14, 8), (15, -2)]).encode().unwrap();
    let mut cursor = Clip::parse(&bytes).unwrap().cursor(&mut []).unwrap();
    let places = [(0, 0), (1, HALF), (4, 0), (4, HALF), (u32::MAX, HALF)];
    let x = places.map(|(frame, fraction)| {
        pose_at(&mut cursor, Position::new(frame, fraction))[0].translation[0]
    });
    assert_eq!(x, [0, 3, 8, 3, -2]);
}

#[test]
fn an_empty_channel_is_the_identity() {
    let bytes = slide(&[]).encode().unwrap();
    assert_eq!(poses(Clip::parse(&bytes).unwrap()), [[Transform::IDENTITY]]);
}

#[test]
fn rotation_takes_the_shorter_arc() {
    // No turn, then a quarter turn about X written with the far sign.
    let clip = turning(&[[0, 0, 0, 16384], [-11585, 0, 0, -11585]]);
    let bytes = clip.encode().unwrap();
    let [x, _, _, w] = poses(Clip::parse(&bytes).unwrap())[1][0].rotation;
    assert!((f64::from(x).atan2(w.into()).to_degrees() - 22.5).abs() < 0.01);
}

#[test]
fn a_cut_beside_a_key_that_is_too_long_plays_as_before() {
    let clip = turning(&[[0, 0, 0, 16384], [30000, 30000, 0, 0]]);
    let rotation = |clip: &encoder::Clip, frame: usize| {
        let pose = &poses(Clip::parse(&clip.encode().unwrap()).unwrap())[frame];
        DVec4::from(pose[0].rotation.map(f64::from))
    };
    let cut = clip.cropped(1..=2).unwrap();
    assert!(rotation(&cut, 0).abs_diff_eq(rotation(&clip, 1), 3.0 / 16384.0));
}

#[test]
fn frames_iterate_with_no_scratch() {
    let bytes = slide(&[(3, 0), (5, 4)]).encode().unwrap();
    let clip = Clip::parse(&bytes).unwrap().with_rate(Rate::per_second(60));
    let x = clip
        .cursor(&mut [])
        .unwrap()
        .frames::<1>()
        .unwrap()
        .map(|frame| frame.unwrap().pose()[0].translation[0]);
    assert_eq!(Vec::from_iter(x), [0, 2, 4]);
    assert_eq!(clip.timeline().unwrap().rate, Rate::per_second(60));
    assert_eq!(
        clip.cursor(&mut []).unwrap().frames::<0>().unwrap_err(),
        Error::PoseTooSmall { needed: 1 }
    );
}

#[test]
fn an_action_plays_its_range_with_its_events() {
    let mut model = encoder::Model::decode(first_model(&robot_model())).unwrap();
    let action = &mut model.animation.actions[1];
    let (first, count) = (action.first_frame, action.frame_count);
    let event = |frame, code| Event { frame, code };
    action.events = vec![
        event(first + 4, 6),
        event(first, 7),
        event(first - 1, 8),
        event(first + count, 8),
    ];
    let bytes = model.encode().unwrap();
    let model = first_model(&bytes);
    let clip = model.action_clip(1).unwrap();
    let skipped = usize::from(first - model.clip().first_frame());
    assert_eq!(poses(clip), poses(model.clip())[skipped..][..count.into()]);
    assert_eq!(Vec::from_iter(clip.events()), [event(4, 6), event(0, 7)]);
}

#[test]
fn a_clip_that_starts_no_later_than_its_groups_first_opens_another() {
    let clips = [35, 133, 40, 35, 90, 20].map(|frame| slide(&[(frame, 0)]));
    let bytes = encoder::ClipFile::new(clips.into()).encode().unwrap();
    let groups = ClipFile::parse(&bytes).unwrap().groups();
    assert_eq!(
        Vec::from_iter(groups.map(|group| group.clip_numbers())),
        [0..3, 3..5, 5..6]
    );
}

/// Mostly short steps forward, with jumps both ways, as frames in 16.16.
fn journeys() -> impl Strategy<Value = Vec<u32>> {
    let step = prop_oneof![4 => 0..3 << 16, 2 => Just(1 << 16), 1 => -40 << 16..40 << 16];
    vec(step, 1..60).prop_map(|steps: Vec<i32>| {
        let travel = |time: &mut u32, step| {
            *time = time.saturating_add_signed(step);
            Some(*time)
        };
        steps.into_iter().scan(0, travel).collect()
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_scratch_gives_the_same_bits(
        clip in clips(60, any::<[i16; 4]>()),
        times in journeys(),
        mut scratch in vec(any::<u32>(), 0..200),
    ) {
        let bytes = clip.encode().unwrap();
        let clip = Clip::parse(&bytes).unwrap();
        let (mut warm, mut cold) = (clip.cursor(&mut scratch).unwrap(), clip.cursor(&mut []).unwrap());
        for at in times.into_iter().map(|time| Position::new(time >> 16, time << 16)) {
            prop_assert_eq!(pose_at(&mut warm, at), pose_at(&mut cold, at));
        }
    }

    #[test]
    fn keys_too_long_to_interpolate_are_halved_first(keys: [[i16; 4]; 3], halvings in 0..2) {
        let keys = keys.map(|key| key.map(|bits| bits >> halvings));
        let clip = turning(&keys);
        let keys = keys.map(|key| DVec4::from(key.map(f64::from)) / 16384.0);
        prop_assume!(keys.iter().all(|key| key.length() > 0.5));
        let keys = keys.map(|key| if key.length() > 2.0 { key / 2.0 } else { key });
        let halfway = |from: DVec4, to: DVec4| (from + to * from.dot(to).signum()).normalize();

        let bytes = clip.encode().unwrap();
        let exact = [keys[0], halfway(keys[0], keys[1]), keys[1], halfway(keys[1], keys[2]), keys[2]];
        let found = poses(Clip::parse(&bytes).unwrap());
        prop_assert_eq!(found.len(), exact.len());
        for (pose, exact) in found.iter().zip(exact) {
            let found = DVec4::from(pose[0].rotation.map(f64::from));
            prop_assert!(found.abs_diff_eq(exact, 4.0 / 16384.0), "{found} for {exact}");
        }
    }

    #[test]
    fn cursors_follow_the_rule_in_fixed(
        clip in prop_oneof![clips(60, unit_rotations()), clips(u16::MAX, unit_rotations())],
        times in journeys(),
    ) {
        let bytes = clip.encode().unwrap();
        let clip = Clip::parse(&bytes).unwrap();
        let mut scratch = vec![0; clip.scratch_len()];
        let mut cursor = clip.cursor(&mut scratch).unwrap();
        let mut wide = vec![WideTransform::IDENTITY; clip.bone_count()];
        for time in times.into_iter().map(|time| time.min((clip.frame_count() - 1) << 16)) {
            let at = Position::new(time >> 16, time << 16);
            cursor.sample_wide(at, &mut wide).unwrap();
            let time = U16F16::from_bits(time) + U16F16::from(clip.first_frame());
            for ((bone, found), wide) in clip.bones().zip(pose_at(&mut cursor, at)).zip(&wide) {
                let rule = bone.sample(time);
                prop_assert_eq!((found.translation, found.scale), (rule.translation, rule.scale));
                for ((found, wide), rule) in found.rotation.into_iter().zip(wide.rotation).zip(rule.rotation) {
                    prop_assert!(sgl::widen(found).dist(rule) <= 3.0 / 16384.0);
                    prop_assert!((f64::from(wide) - f64::from(rule)).abs() <= 2.0 / 16384.0);
                }
                // The rule's weight has 16 bits, and keys may be 2¹⁶ units apart.
                for (wide, rule) in wide.translation.into_iter().zip(rule.translation) {
                    prop_assert!((wide.to_num::<f64>() - f64::from(rule)).abs() <= 1.0);
                }
            }
        }
    }
}
