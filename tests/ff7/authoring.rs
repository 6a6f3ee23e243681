//! Skeletons, meshes and clips from any rig.

use crate::common::*;
use glam::{DAffine3, DQuat, DVec3};
use ossicle::Animation;
use ossicle::ff7::{Clip, Container, Corner, Kind, Pack, PcMesh, Skeleton};
use ossicle_encoders::ff7::{Fault, Platform, Room, WEAPON_BONE, author, check_room};
use ossicle_encoders::{
    Authored, Axes, Bone, Cause, Character, Motion, Note, Rig, Tolerance, Trs, demo,
};
use ossicle_test_support::seeded;
use proptest::prelude::*;

/// Each written bone's model-space matrix on each frame.
fn play(clip: Clip<'_>) -> Vec<Vec<DAffine3>> {
    let rig = Rig::from_joints(clip.skeleton().joints()).unwrap();
    let motion = Motion::decode(clip.cursor(&mut [0; 1024]).unwrap()).unwrap();
    motion
        .poses()
        .map(|pose| rig.to_model_space(pose))
        .collect()
}

fn pack(authored: &Authored) -> Pack<'_> {
    let skeleton = Skeleton::parse(authored.model.as_ref().unwrap()).unwrap();
    Pack::parse(&authored.animations[0], skeleton).unwrap()
}

/// The furthest that a joint of the written files is from the scene's.
fn joint_error(scene: &Character, authored: &Authored, clip: usize) -> f64 {
    let played = play(pack(authored).clip(clip).unwrap());
    assert_eq!(
        played.len(),
        scene.motions[clip].clone().opened().frame_count()
    );
    let frames = scene.motions[clip].poses().zip(played);
    let errors = frames.flat_map(|(pose, played)| {
        let joints = scene.rig.to_model_space(pose).into_iter();
        (joints.zip(&authored.bone_numbers))
            .map(move |(joint, &node)| joint.translation.distance(played[node].translation))
    });
    errors.fold(0.0, f64::max)
}

fn scene_of(bones: Vec<Bone>, frames: usize, mut pose: impl FnMut(usize, Trs) -> Trs) -> Character {
    let motion = Motion::from_fn(15.0, frames, bones.len(), |frame, at| {
        pose(frame, bones[at].rest)
    });
    let mut scene = Character::new(Rig::new(bones).unwrap(), Axes::FF7);
    scene.motions.push(motion);
    scene
}

fn bone(parent: Option<usize>, offset: DVec3) -> Bone {
    Bone {
        parent,
        rest: Trs::new(offset, DQuat::IDENTITY),
        ..Bone::default()
    }
}

fn author_pc(scene: &Character) -> Result<Authored, ossicle_encoders::Error> {
    author(scene, Platform::Pc, Tolerance::default())
}

#[test]
fn the_robots_joints_are_within_the_reported_error() {
    let (scene, authored) = (demo::scene(&Axes::FF7, 15.0), robot(Platform::Pc));
    for (clip, deviation) in authored.deviations.iter().enumerate() {
        assert!(joint_error(&scene, &authored, clip) <= deviation.distance + 1e-4);
        assert!(deviation.distance < 2.5, "{deviation}");
    }
}

#[test]
fn both_platforms_put_every_triangle_where_the_scene_has_it() {
    let (scene, pc, psx) = (
        demo::scene(&Axes::FF7, 15.0),
        robot(Platform::Pc),
        robot(Platform::Psx),
    );
    let (rig, mesh) = (&scene.rig, &scene.meshes[0]);
    let (rest, posed) = (
        rig.to_model_space(&[]),
        rig.to_model_space(scene.motions[2].pose(7)),
    );
    let skinning: Vec<_> = posed
        .iter()
        .zip(rest)
        .map(|(at, rest)| *at * rest.inverse())
        .collect();
    let container = Container::parse(&psx.animations[0]).unwrap();
    let played = play(container.clip(2).unwrap());
    assert_eq!(played, play(pack(&pc).clip(2).unwrap()));
    let mut triangle_count = 0;
    for (node, bytes) in &pc.meshes {
        let wanted = (mesh.triangles.iter())
            .map(|&[a, b, c]| [a, c, b].map(|vertex| mesh.vertices[vertex as usize]))
            .filter(|[first, ..]| pc.bone_numbers[first.main_bone()] == *node);
        let pc = PcMesh::parse(bytes).unwrap().triangles();
        let psx = container.mesh(*node).unwrap().unwrap().triangles();
        for ((wanted, pc), psx) in wanted.zip(pc).zip(psx) {
            triangle_count += 1;
            let corners = [pc.unwrap(), psx.unwrap()].concat();
            for (
                vertex,
                Corner {
                    position, color, ..
                },
            ) in wanted.iter().cycle().zip(corners)
            {
                let place = played[7][*node].transform_point3(position.map(|v| v.to_num()).into());
                assert!(place.distance(vertex.skinned(&skinning)) < 3.0);
                assert_eq!(color, vertex.color);
            }
        }
    }
    assert_eq!(triangle_count, mesh.triangles.len());
}

#[test]
fn a_rig_of_the_formats_own_kind_is_written_as_it_is() {
    let first = robot(Platform::Pc);
    let clip = pack(&first).clip(0).unwrap();
    let rig = Rig::from_joints(clip.skeleton().joints()).unwrap();
    let mut scene = Character::new(rig, Axes::FF7);
    scene
        .motions
        .push(Motion::decode(clip.cursor(&mut []).unwrap()).unwrap());
    let second = author_pc(&scene).unwrap();
    assert_eq!(second.bone_numbers, Vec::from_iter(0..clip.bone_count()));
    assert_eq!(second.notes, []);
    assert!(second.deviations[0].distance < 1e-3);
}

#[test]
fn one_or_two_bones_read_back_from_a_pc_skeleton() {
    for count in [1, 2] {
        let bones = [bone(None, DVec3::Y), bone(Some(0), DVec3::ZERO)];
        let scene = scene_of(bones[..count].into(), 3, |_, rest| rest);
        assert_eq!(joint_error(&scene, &author_pc(&scene).unwrap(), 0), 0.0);
    }
}

#[test]
fn a_bone_may_slide_straight_through_its_parent() {
    for offset in (1..20).map(|n| DVec3::new(-174.0, 9.0 * f64::from(n), 97.0)) {
        let bones = vec![bone(None, DVec3::ZERO), bone(Some(0), offset)];
        let scene = scene_of(bones, 9, |frame, rest| {
            Trs::new(
                rest.translation * (1.0 - 0.25 * frame as f64),
                rest.rotation,
            )
        });
        assert!(joint_error(&scene, &author_pc(&scene).unwrap(), 0) < 1.0);
    }
}

#[test]
fn a_weapon_gets_clips_of_its_own() {
    let weapon = Bone {
        name: WEAPON_BONE.into(),
        ..bone(None, DVec3::X * 50.0)
    };
    let bones = vec![
        bone(None, DVec3::ZERO),
        bone(Some(0), DVec3::Y * 9.0),
        weapon,
    ];
    let mut scene = scene_of(bones, 2, |_, rest| rest);
    let expected = Ok(vec![([50, 0, 0], vec![[0; 3]]); 2]);
    assert_eq!(
        raw_frames(&pack(&author_pc(&scene).unwrap()).clip(1).unwrap()),
        expected
    );
    for (clips, kind) in [(16, Kind::ArmedEnemy), (17, Kind::Player)] {
        scene.motions.resize(clips, scene.motions[0].clone());
        let authored = author(&scene, Platform::Psx, Tolerance::default()).unwrap();
        let container = Container::parse(&authored.animations[0]).unwrap();
        assert_eq!(
            (container.kind(), container.clips().count()),
            (kind, 2 * clips)
        );
        assert_eq!(
            raw_frames(&container.clip(container.first_weapon_slot()).unwrap()),
            expected
        );
    }
}

#[test]
fn scale_and_visibility_that_are_lost_are_reported() {
    let grow = |frame, rest| Trs {
        scale: DVec3::splat(1.0 + frame as f64),
        ..rest
    };
    let mut scene = scene_of(vec![bone(None, DVec3::ZERO)], 2, grow);
    scene.motions[0].visibility_mut(1)[0] = ossicle::Visibility::Hidden;
    let authored = author_pc(&scene).unwrap();
    let scale = Note::AtBone(0, Note::ScaleLeftOut.into());
    let notes = [scale, Note::VisibilityLeftOut].map(|note| Note::InClip(0, note.into()));
    assert_eq!(authored.notes, notes);
    assert_eq!(
        (
            authored.deviations[0].distance,
            authored.deviations[0].frame
        ),
        (scene.rig.shell_distance(), 1)
    );
}

#[test]
fn a_rig_that_is_empty_or_too_large_is_refused() {
    let cause = |bones| {
        author_pc(&scene_of(bones, 1, |_, rest| rest))
            .unwrap_err()
            .cause
    };
    assert_eq!(cause(Vec::new()), Cause::Ff7(Fault::BadBoneCount(0)));
    let long = vec![bone(None, DVec3::ZERO), bone(Some(0), DVec3::X * 40_000.0)];
    assert_eq!(cause(long), Cause::ValueOutOfRange);
}

/// A chain of 41 bones, of which every fourth slides by `slide` units each way.
fn sliding_chain(slide: f64) -> Character {
    let bones = (0..41_usize).map(|number| bone(number.checked_sub(1), DVec3::Y * 25.0));
    let mut slides = (0..41).map(|number| number % 4 == 3).cycle();
    scene_of(bones.collect(), 5, |frame, rest| {
        let slide = if slides.next().unwrap() { slide } else { 0.0 };
        let offset = DVec3::Y * slide * [-1.0, 1.0][frame % 2];
        Trs::new(
            rest.translation + offset,
            DQuat::from_rotation_x(std::f64::consts::TAU / 512.0 * frame as f64),
        )
    })
}

#[test]
fn helper_bones_are_spared_only_where_the_game_needs_that_and_the_joints_allow_it() {
    let scene = sliding_chain(0.7);
    let authored = author_pc(&scene).unwrap();
    assert_eq!(check_room(&authored.animations[0]), Ok(()));
    let error = joint_error(&scene, &authored, 0);
    assert!(error < 0.01 * scene.rig.size(), "{error}");

    let scene = sliding_chain(9.0);
    let (pc, psx) = (
        author_pc(&scene).unwrap(),
        author(&scene, Platform::Psx, Tolerance::default()).unwrap(),
    );
    assert!(joint_error(&scene, &pc, 0) < 0.01 * scene.rig.size());
    let (what, needed, most) = (Room::Bones, 62, 50);
    for file in [
        &pc.animations[0],
        pc.model.as_ref().unwrap(),
        &psx.animations[0],
    ] {
        assert_eq!(
            check_room(file),
            Err(Fault::NoRoom { what, needed, most }.into())
        );
    }
}

#[test]
fn bones_that_stand_at_their_parent_or_at_a_sibling_need_no_helper() {
    let places = [
        DVec3::ZERO,
        DVec3::X * 40.0,
        DVec3::Y * 30.0,
        DVec3::Y * 30.0,
    ];
    let bones = [bone(None, DVec3::ZERO), bone(Some(0), DVec3::ZERO)].into_iter();
    let bones = bones.chain(places.map(|place| bone(Some(1), place)));
    let scene = scene_of(bones.collect(), 4, |frame, rest| {
        Trs::new(rest.translation, DQuat::from_rotation_z(0.3 * frame as f64))
    });
    let authored = author_pc(&scene).unwrap();
    assert!(matches!(
        authored.notes[..],
        [Note::RigAdapted { helpers: 1, .. }]
    ));
    assert!(joint_error(&scene, &authored, 0) < 0.2);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn joints_follow_any_rig_with_several_roots_scales_and_sliding_bones(
        shapes in prop::collection::vec((0..8_usize, any::<[i8; 3]>(), 0.8..1.2, any::<bool>()), 1..7),
    ) {
        let bones = shapes.iter().enumerate().map(|(number, &(parent, offset, scale, _))| {
            // Parents follow their children.
            let parent = Some(number + 1 + parent / 3).filter(|&parent| parent < shapes.len());
            let mut bone = bone(parent, offset.map(f64::from).into());
            bone.rest.scale = DVec3::splat(scale);
            bone
        });
        let mut slides = shapes.iter().map(|shape| shape.3).cycle();
        let scene = scene_of(bones.collect(), 6, |frame, rest| {
            let slide = if slides.next().unwrap() { 0.3 * frame as f64 } else { 0.0 };
            let rotation = DQuat::from_scaled_axis(rest.translation * 0.01 * frame as f64);
            Trs { translation: rest.translation * (1.0 - slide) + 20.0 * slide, rotation, ..rest }
        });
        let authored = author_pc(&scene)?;
        prop_assert!(joint_error(&scene, &authored, 0) < 4.0);
        prop_assert!(authored.deviations[0].distance < 4.0, "{}", authored.deviations[0]);
    }
}
