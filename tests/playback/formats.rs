//! One piece of code that plays the demo character from every format.

use crate::cast::{CAST, Character, character};
use crate::common::{STEP, exact, rotation_gap, vector};
use glam::DVec3;
use ossicle::math::sgl;
use ossicle::playback::{Mode, Player};
use ossicle::{
    Animation, Position, Sample, Saturation, Skeleton, SkeletonBuffer, Transform, WideTransform,
    any, x8an,
};
use ossicle_encoders::{self as encoders, Axes, Trs, demo};

const MOST_BONES: usize = 64;
/// A whole number of frames at each format's rate.
const FIFTH_OF_A_SECOND: u32 = 200_000;
/// What 2.14 rotations and 16.16 matrices add down a limb of the character.
const PLAYBACK_ERROR_METRES: f64 = 0.0005;

/// Where each joint is, every fifth of a second for four seconds.
fn play(clip: impl Animation, skeleton: Skeleton<'_>) -> Vec<Vec<DVec3>> {
    let mut scratch = vec![0; clip.scratch_len()];
    let mut player = Player::new(clip.cursor(&mut scratch).unwrap(), Mode::PingPong);
    let mut pose = [Transform::IDENTITY; MOST_BONES];
    let mut matrices = [sgl::Matrix::IDENTITY; MOST_BONES];
    let moment = |_| {
        let saturation = player.sample(&mut pose).unwrap()
            | skeleton.sgl_matrices(&pose, &mut matrices).unwrap();
        assert_eq!(saturation, Saturation::InRange);
        player.advance(FIFTH_OF_A_SECOND);
        matrices
            .iter()
            .map(|matrix| vector(matrix.rows[3]))
            .collect()
    };
    (0..20).map(moment).collect()
}

fn each_clip(check: impl Fn(&Character, usize, any::Clip<'_>, Skeleton<'_>)) {
    for character in &*CAST {
        let mut buffer = SkeletonBuffer::<MOST_BONES>::new();
        let skeleton = buffer.fill(character.joints()).unwrap();
        for number in 0..character.scene.motions.len() {
            check(
                character,
                number,
                character.clip(number).bind(skeleton).unwrap(),
                skeleton,
            );
        }
    }
}

#[test]
fn the_joints_of_every_format_agree_within_its_stated_error() {
    let original = demo::scene(&Axes::GLTF, 5.0);
    each_clip(|character, number, clip, skeleton| {
        let Character {
            name, axes, files, ..
        } = character;
        let stated = files.deviations[number].distance / axes.units_per_metre;
        assert!(stated < 0.01, "{name} states an error of {stated} m");
        let motion = &original.motions[number];
        let last = motion.frame_count() - 1;
        for (moment, joints) in play(clip, skeleton).iter().enumerate() {
            let frame = last - last.abs_diff(moment % (2 * last));
            let expected = original.rig.to_model_space(motion.pose(frame));
            for (bone, (expected, &stored)) in expected.iter().zip(&files.bone_numbers).enumerate()
            {
                let error = axes
                    .carry_point(joints[stored], &Axes::GLTF)
                    .distance(expected.translation);
                assert!(
                    error <= stated + PLAYBACK_ERROR_METRES,
                    "{name}: clip {number}, frame {frame}, bone {bone} is {error} m off, not {stated}"
                );
            }
        }
    });
}

#[test]
fn a_pose_between_frames_is_within_its_bounds_of_the_exact_blend() {
    each_clip(|character, number, clip, _| {
        let mut scratch = vec![0; clip.scratch_len()];
        let mut cursor = clip.cursor(&mut scratch).unwrap();
        let mut pose = vec![Transform::IDENTITY; clip.bone_count()];
        let [mut before, mut after] = [(); 2].map(|()| vec![WideTransform::IDENTITY; pose.len()]);
        for frame in 0..cursor.timeline().end().frame() {
            let fraction = frame.wrapping_mul(0x9E37_79B9);
            cursor
                .sample_wide(Position::at_frame(frame), &mut before)
                .unwrap();
            cursor
                .sample(Position::new(frame, fraction), &mut pose)
                .unwrap();
            cursor
                .sample_wide(Position::at_frame(frame + 1), &mut after)
                .unwrap();
            for (bone, &found) in pose.iter().enumerate() {
                let place = format!(
                    "{}: clip {number}, frame {frame}, bone {bone}",
                    character.name
                );
                let (before, after) = (Trs::from(before[bone]), Trs::from(after[bone]));
                let expected = before.lerp(&after, f64::from(fraction) / 2_f64.powi(32));
                assert!(
                    rotation_gap(found.rotation, expected.rotation) <= 1.0 / 4096.0,
                    "{place}"
                );
                let bound = |from: DVec3, to| (3.0 + from.distance(to)) * STEP;
                let found = exact(found);
                let gaps = [
                    (
                        found.translation - expected.translation,
                        bound(before.translation, after.translation),
                    ),
                    (
                        found.scale - expected.scale,
                        bound(before.scale, after.scale),
                    ),
                ];
                assert!(
                    gaps.iter()
                        .all(|(gap, bound)| gap.abs().max_element() <= *bound),
                    "{place}: {gaps:?}"
                );
            }
        }
    });
}

#[test]
fn the_events_of_an_x8pc_action_come_once_in_every_loop() {
    let bytes = &character("x8pc").files.animations[0];
    let mut file =
        encoders::x8an::ModelFile::decode(x8an::ModelFile::parse(bytes).unwrap()).unwrap();
    let action = &mut file.models[0].animation.actions[1];
    let (first, last) = (
        action.first_frame,
        action.first_frame + action.frame_count - 1,
    );
    action.events = [(last, 3), (first, 1), (first + 5, 2)]
        .map(|(frame, code)| x8an::Event { frame, code })
        .into();

    let bytes = file.encode().unwrap();
    let clip = x8an::ModelFile::parse(&bytes)
        .unwrap()
        .model(0)
        .unwrap()
        .action_clip(1)
        .unwrap();
    let mut player = Player::new(clip.cursor(&mut []).unwrap(), Mode::Loop);
    let lap_micros = (clip.frame_count() - 1) * 1_000_000 / 30;
    let steps = [1, lap_micros / 2, 2 * lap_micros].map(|micros| {
        let events = player
            .advance(micros)
            .events(clip.events(), |event| event.frame.into());
        events.map(|event| event.code).collect::<Vec<_>>()
    });
    assert_eq!(steps, [&[1][..], &[2], &[3, 1, 2, 3, 1, 2]]);
}
