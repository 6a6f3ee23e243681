//! The animator, on the demo character in every format and on clips whose motion is known.

use crate::cast::{CAST, Character, character};
use crate::common::{STEP, affine, exact, rotation_gap, vector};
use glam::{DAffine3, DQuat, DVec3};
use ossicle::embedded::{self, Axes, Batch, Clip, Event, Indexed, Influence, Mesh};
use ossicle::fixed::types::I16F16;
use ossicle::math::{psx, sgl};
use ossicle::playback::{InverseBind, Mode, Player, Weight};
use ossicle::{
    Angle, Animation, Animator, Axis, Error, Fade, Position, Saturation, Seam, Skeleton,
    SkeletonBuffer, Transform, Visibility, any,
};
use ossicle_encoders::{self as encoders, Motion, Rig, Tolerance, Trs};
use ossicle_test_support::seeded;
use proptest::prelude::*;

const BONES: usize = 64;
const TICK: u32 = 16_667;
type Whole = embedded::Character<'static, BONES, 2048>;

fn embed(
    skeleton: Skeleton<'static>,
    file: &'static [u8],
    clip: any::Clip<'static>,
) -> Clip<'static> {
    let mut index = Vec::new();
    let it = Indexed::new(clip, None, skeleton, &mut |word| index.push(word)).unwrap();
    Clip::new("clip", it.timeline, it.decoder, file, index.leak())
}

fn skeleton(joints: Vec<ossicle::Joint<'static>>) -> Skeleton<'static> {
    Box::leak(Box::new(SkeletonBuffer::<BONES>::new()))
        .fill(joints)
        .unwrap()
}

fn whole(skeleton: Skeleton<'static>, clips: Vec<Clip<'static>>) -> Whole {
    Whole::new(
        skeleton,
        clips.leak(),
        Axes::new(Axis::Y, Axis::Z, I16F16::ONE),
    )
}

/// The walk, the wave and the jump.
fn robot(character: &'static Character) -> Whole {
    let (skeleton, files) = (skeleton(character.joints()), &character.files.animations);
    let clip = |number: usize| {
        embed(
            skeleton,
            &files[number.min(files.len() - 1)],
            character.clip(number),
        )
    };
    whole(skeleton, (0..3).map(clip).collect())
}

/// ALA clips at 10 frames a second, in which bone 1 hangs from a root that lies on its side.
fn one_bone(clips: &[(usize, &dyn Fn(f64) -> Trs)]) -> Whole {
    let root = Trs::new(DVec3::ZERO, DQuat::from_rotation_x(1.0));
    let rest = [root, Trs::IDENTITY].map(|bone| bone.to_wide().narrow().0);
    let skeleton = Skeleton::new(&[Skeleton::NO_PARENT, 0], Vec::from(rest).leak()).unwrap();
    let clips = clips.iter().map(|(frames, in_model)| {
        let motion = Motion::from_fn(10.0, *frames, 2, |frame, bone| {
            let (at, undo) = (in_model(frame as f64), root.rotation.inverse());
            [root, Trs::new(undo * at.translation, undo * at.rotation)][bone]
        });
        let fitted = encoders::ala::fit(
            &Rig::unparented(2),
            &motion,
            ossicle::ala::Version::Two,
            Tolerance::default(),
        );
        let mut clip = fitted.unwrap().clip;
        (clip.bones.iter_mut().zip(0..)).for_each(|(bone, index)| bone.index = index);
        let file = clip.encode().unwrap().leak();
        embed(
            skeleton,
            file,
            any::File::parse(file).unwrap().clip(0).unwrap(),
        )
    });
    whole(skeleton, clips.collect())
}

fn along_x(x: f64) -> Trs {
    Trs::new(DVec3::X * x, DQuat::IDENTITY)
}

fn playing(character: &Whole, clip: &Clip<'static>) -> Animator<BONES, 2048> {
    let mut animator = Animator::new(character);
    animator.fade_to(clip, Fade::CUT).unwrap();
    animator
}

fn x_after(animator: &mut Animator<BONES, 2048>, micros: u32) -> f64 {
    animator.advance(micros).unwrap();
    animator.pose()[1].translation[0].into()
}

#[test]
fn it_gives_the_poses_of_a_player_in_every_format_mode_and_direction() {
    for character in &*CAST {
        let robot = robot(character);
        let mut animator = Animator::<BONES, 2048>::new(&robot);
        assert_eq!(animator.pose(), robot.skeleton.rest());
        for (number, mode, speed) in [
            (0, Mode::Loop, 1),
            (1, Mode::PingPong, 3),
            (2, Mode::Once, -1),
            (0, Mode::Loop, -2),
        ] {
            let (clip, speed) = (
                character.clip(number).bind(robot.skeleton).unwrap(),
                I16F16::from_num(speed),
            );
            let mut scratch = vec![0; clip.scratch_len()];
            let mut player =
                Player::new(clip.cursor(&mut scratch).unwrap(), mode).with_speed(speed);
            let mut pose = robot.skeleton.rest().to_vec();
            animator.set_speed(speed);
            animator
                .fade_to(&robot.clips[number].with_mode(mode), Fade::CUT)
                .unwrap();
            for micros in [0, TICK, TICK, 200_000, 1, 31_000].repeat(10) {
                player.advance(micros);
                assert_eq!(animator.advance(micros), player.sample(&mut pose));
                assert_eq!(
                    (animator.position(), animator.is_finished()),
                    (player.position(), player.is_finished())
                );
                for (found, expected) in animator.pose().iter().zip(&pose) {
                    assert!(
                        rotation_gap(found.rotation, exact(*expected).rotation) < 1.0 / 8192.0,
                        "{}",
                        character.name
                    );
                    assert_eq!(
                        (found.translation, found.scale),
                        (expected.translation, expected.scale)
                    );
                }
                // A change lasts for one frame.
                animator
                    .pose_mut()
                    .fill(Transform::from_bits([9; 4], [9; 3], [9; 3]));
            }
        }
    }
}

#[test]
fn an_animator_can_be_a_static_and_refuses_another_skeletons_clip() {
    const ROOT: Skeleton<'_> = match Skeleton::new(&[Skeleton::NO_PARENT], &[Transform::IDENTITY]) {
        Ok(skeleton) => skeleton,
        Err(_) => panic!("one root is a hierarchy"),
    };
    static LONE: embedded::Character<1, 0> =
        embedded::Character::new(ROOT, &[], Axes::new(Axis::Y, Axis::Z, I16F16::ONE));
    static ANIMATOR: std::sync::Mutex<Animator<1, 0>> = std::sync::Mutex::new(Animator::new(&LONE));
    let robot = robot(character("acl"));
    let refused = ANIMATOR.lock().unwrap().fade_to(&robot.clips[0], Fade::CUT);
    assert_eq!(
        refused,
        Err(Error::BoneCountMismatch {
            expected: 16,
            found: 1
        })
    );

    let understated = embedded::Character::<16, 8>::new(robot.skeleton, robot.clips, robot.axes);
    let refused = Animator::<16, 8>::new(&understated).fade_to(&robot.clips[0], Fade::CUT);
    assert!(matches!(refused, Err(Error::BufferTooSmall { .. })));
}

#[test]
fn a_fade_is_even_and_an_interrupted_one_goes_on_from_where_it_was() {
    let it = one_bone(&[
        (2, &|_| along_x(8.0)),
        (2, &|_| along_x(16.0)),
        (2, &|_| along_x(-10.0)),
    ]);
    let mut animator = Animator::new(&it);
    let mut xs = Vec::new();
    for (clip, steps) in [(0, [2, 2]), (1, [1, 0]), (2, [2, 3])] {
        animator.pose_mut()[1].translation[0] = I16F16::MAX;
        animator
            .fade_to(&it.clips[clip], Fade::millis(400))
            .unwrap();
        xs.extend(steps.map(|tenths| x_after(&mut animator, tenths * 100_000).round()));
    }
    assert_eq!(xs, [4.0, 8.0, 10.0, 10.0, 0.0, -10.0]);
    assert!(!animator.is_fading());
}

#[test]
fn keeping_the_phase_holds_a_long_clip_and_a_short_one_in_step() {
    let it = one_bone(&[
        (21, &|frame| along_x(frame / 20.0)),
        (6, &|frame| along_x(frame / 5.0)),
    ]);
    let mut animator = playing(&it, &it.clips[0]);
    x_after(&mut animator, 800_000);
    animator
        .fade_to(&it.clips[1], Fade::millis(1000).keep_phase())
        .unwrap();
    assert_eq!(animator.position(), Position::new(1, u32::MAX - 1));
    for phase in [0.6, 0.8] {
        assert!((x_after(&mut animator, 100_000) - phase).abs() < 1e-3);
    }
}

#[test]
fn events_come_once_a_lap_and_a_layer_moves_only_its_mask() {
    let robot = robot(character("x8an"));
    let walk = robot.clips[0].with_events(&[Event { frame: 3, code: 7 }]);
    let (mut body, mut arms) = (playing(&robot, &walk), playing(&robot, &robot.clips[1]));
    let lap = walk.timeline.loop_end().frame() * 1_000_000 / 30;
    let counts = [TICK, 100_000, TICK, 2 * lap].map(|micros| {
        body.advance(micros).unwrap();
        body.events().filter(|event| event.code == 7).count()
    });
    assert_eq!(counts, [0, 1, 0, 2]);

    arms.advance(500_000).unwrap();
    let (mut expected, mut mask) = (body.pose().to_vec(), vec![Weight::ZERO; body.pose().len()]);
    body.skeleton().mask_from(4, &mut mask).unwrap();
    for ((bone, layer), _) in expected
        .iter_mut()
        .zip(arms.pose())
        .zip(&mask)
        .filter(|(_, share)| **share > 0)
    {
        *bone = *layer;
    }
    assert_ne!(body.pose(), expected);
    body.layer(&arms, Weight::ONE, &mask).unwrap();
    assert_eq!(body.pose(), expected);
}

#[test]
fn visibility_follows_an_ala_clip() {
    let mut scene = character("ala2").scene.clone();
    scene.motions.truncate(1);
    (0..scene.motions[0].frame_count()).for_each(|frame| {
        scene.motions[0].visibility_mut(frame)[3] =
            [Visibility::Visible, Visibility::Hidden][usize::from(frame >= 9)];
    });
    let files = Box::leak(Box::new(
        encoders::ala::author(&scene, ossicle::ala::Version::Two, Tolerance::default()).unwrap(),
    ));
    let skeleton = skeleton(
        ossicle::ala::Model::parse(files.model.as_ref().unwrap())
            .unwrap()
            .joints()
            .collect(),
    );
    let clip = embed(
        skeleton,
        &files.animations[0],
        any::File::parse(&files.animations[0])
            .unwrap()
            .clip(0)
            .unwrap(),
    );
    let (mut animator, mut bones) = (
        playing(&whole(skeleton, Vec::new()), &clip),
        [Visibility::Untracked; BONES],
    );
    for expected in [Visibility::Visible, Visibility::Hidden] {
        animator.advance(200_000).unwrap();
        animator.visibility(&mut bones).unwrap();
        assert_eq!(bones[files.bone_numbers[3]], expected);
    }
}

#[test]
fn root_motion_carries_a_character_round_a_circle_lap_after_lap() {
    // A sixth of a circle a lap, at a height that bounces.
    let on_circle = |frame: f64| {
        let turn = DQuat::from_rotation_y(frame * std::f64::consts::PI / 60.0);
        Trs::new(
            turn * DVec3::new(5.0, 1.0 + (frame % 2.0), 0.0),
            turn * DQuat::from_rotation_z(0.3),
        )
    };
    let it = one_bone(&[(21, &on_circle), (20, &on_circle)]);
    let mut open = it.clips[1];
    open.timeline.seam = Seam::Open;
    for (clip, speed) in [(it.clips[0], 1), (it.clips[0], -1), (open, 1)] {
        let mut animator = playing(&it, &clip);
        animator.set_speed(I16F16::from_num(speed));
        animator.take_root_motion(1, true).unwrap();
        let (mut world, mut frame) = (DAffine3::IDENTITY, 0.0);
        for frames in [2, 0, 16, 4, 44, 6] {
            animator.advance(frames * 100_000).unwrap();
            frame += f64::from(frames) * f64::from(speed);
            world *= exact(animator.travel().to_transform(Axis::Y)).to_affine();
            let held = affine(&animator.sgl_matrices().unwrap().0[1]);
            assert!(held.abs_diff_eq(on_circle(0.0).to_affine(), 0.01), "{held}");
            assert!(
                (world * held).abs_diff_eq(on_circle(frame).to_affine(), 0.02),
                "frame {frame}"
            );
        }
    }
}

#[test]
fn all_kinds_of_matrix_follow_the_pose_as_it_was_changed() {
    let robot = robot(character("ala2"));
    let (mut animator, count) = (
        playing(&robot, &robot.clips[2]),
        robot.skeleton.bone_count(),
    );
    animator.advance(300_000).unwrap();
    animator.sgl_matrices().unwrap();
    animator.pose_mut()[2].rotate(Axis::Z, Angle::degrees(40));
    let [mut model, mut inverses, mut skinning] =
        [(); 3].map(|()| vec![sgl::Matrix::IDENTITY; count]);
    robot
        .skeleton
        .sgl_matrices(animator.pose(), &mut model)
        .unwrap();
    assert_eq!(
        animator.sgl_matrices(),
        Ok((&model[..], Saturation::InRange))
    );

    let mut for_gte = vec![psx::Matrix::IDENTITY; count];
    animator
        .psx_matrices(I16F16::from_num(64), &mut for_gte)
        .unwrap();
    robot.skeleton.inverse_bind_matrices(&mut inverses).unwrap();
    let prepared = Vec::from_iter(
        inverses
            .iter()
            .map(|it| InverseBind::from_bits(it.rows.map(|row| row.map(I16F16::to_bits)))),
    );
    animator
        .skinning_matrices(&prepared, &mut skinning)
        .unwrap();
    for bone in 0..count {
        let origin = DVec3::from(for_gte[bone].translation.map(f64::from));
        assert!(origin.abs_diff_eq(vector(model[bone].rows[3]) * 64.0, 0.51));
        assert!(
            affine(&skinning[bone])
                .abs_diff_eq(affine(&model[bone]) * affine(&inverses[bone]), 2e-3)
        );
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_vertex_on_four_bones_is_within_its_bound(
        pose in prop::array::uniform4(prop_oneof![crate::common::transforms(100.0, 0.1..40.0), crate::common::transforms(30_000.0, 0.9..1.1)]),
        positions in any::<[[i16; 3]; 4]>(),
        weights in any::<[u16; 3]>(),
        fraction_bits in 0..=16_u16,
    ) {
        let mut model = [sgl::Matrix::IDENTITY; 4];
        Skeleton::new(&[Skeleton::NO_PARENT; 4], &pose)?.sgl_matrices(&pose, &mut model)?;
        let batches = [0, 1, 2, 3].map(|bone| Batch { bone, len: 1, fraction_bits });
        let influences = [0, 1, 2].map(|rank| Influence { position: positions[rank + 1], vertex: 0, weight: weights[rank] });
        let mesh = Mesh::new(&[], &positions[..1], &batches[..1]).with_influences(&influences, &batches[1..]);
        let mut found = [[I16F16::ZERO; 3]];
        let saturation = mesh.skin(&model, &mut found)?;

        let (mut expected, mut reach, mut fits) = (DVec3::ZERO, 0.0_f64, true);
        for (bone, position) in positions.iter().enumerate() {
            let position = DVec3::from(position.map(f64::from)) / f64::from(fraction_bits).exp2();
            let placed = affine(&model[bone]).transform_point3(position);
            expected = expected.lerp(placed, bone.checked_sub(1).map_or(1.0, |rank| f64::from(weights[rank]) / 65536.0));
            reach = reach.max(position.length() * vector(pose[bone].scale).max_element());
            fits &= placed.abs().max_element() < 32768.0;
        }
        prop_assert_eq!(saturation == Saturation::InRange, fits);
        prop_assert!(!fits || (vector(found[0]) - expected).abs().max_element() <= reach / 8192.0 + 8.0 * STEP);
    }
}
