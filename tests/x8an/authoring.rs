use crate::samples::{first_model, robot, robot_pair};
use ossicle::Animation;
use ossicle::x8an as view;
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::x8an::{self, Fault, Instruction};
use ossicle_encoders::{
    Axes, Bone, Cause, Character, Deviation, Error, Motion, Rig, Tolerance, Trs,
};

fn play(clip: view::Clip<'_>) -> Motion {
    Motion::decode(clip.cursor(&mut []).unwrap()).unwrap()
}

fn one_bone(frames: usize, x: impl Fn(usize) -> f64) -> Motion {
    Motion::from_fn(30.0, frames, 1, |frame, _| {
        Trs::new(DVec3::X * x(frame), DQuat::IDENTITY)
    })
}

/// A still scene on bones with these parents.
fn scene(parents: impl IntoIterator<Item = Option<usize>>, frames: &[usize]) -> Character {
    let bone = |(number, parent)| Bone {
        parent,
        rest: Trs::new(DVec3::Y * number as f64, DQuat::IDENTITY),
        ..Bone::default()
    };
    let rig = Rig::new(parents.into_iter().enumerate().map(bone).collect()).unwrap();
    let still = |&frames: &usize| {
        Motion::from_fn(30.0, frames, rig.bone_count(), |_, bone| {
            rig.bones()[bone].rest
        })
    };
    let motions = frames.iter().map(still).collect();
    let mut scene = Character::new(rig, Axes::X8AN);
    scene.motions = motions;
    scene
}

#[test]
fn a_looser_bound_drops_more_keys_and_each_is_kept() {
    let Character { rig, motions, .. } = robot();
    let sizes = [0.02, 0.1, 1.0].map(|bound| {
        let fitted = x8an::fit(&rig, &motions[0], 35, Tolerance::within(bound)).unwrap();
        let bytes = fitted.clip.encode().unwrap();
        let view = view::Clip::parse(&bytes).unwrap();
        assert_eq!(
            (view.first_frame(), view.frame_count() as usize),
            (35, motions[0].frame_count())
        );
        assert_eq!(
            Deviation::between(&rig, &motions[0], &play(view), rig.shell_distance()),
            fitted.deviation
        );
        assert!(fitted.deviation.distance <= bound);
        view.key_count()
    });
    assert!(sizes[0] > sizes[1] && sizes[1] > sizes[2], "{sizes:?}");
}

#[test]
fn a_straight_line_needs_only_its_corners() {
    let motion = one_bone(5000, |frame| frame.min(3000) as f64 / 8.0);
    let clip = x8an::fit(&Rig::unparented(1), &motion, 0, Tolerance::default())
        .unwrap()
        .clip;
    assert_eq!(
        Vec::from_iter(clip.bones[0].translation.iter().map(|key| key.frame)),
        [0, 3000, 4999]
    );
    assert_eq!(clip.bones[0].rotation.len(), 1);
}

#[test]
fn what_does_not_fit_is_refused_with_its_bone_and_frame() {
    let refusal = |motion, first_frame, tolerance| {
        x8an::fit(&Rig::unparented(1), &motion, first_frame, tolerance).unwrap_err()
    };
    let at = |cause: Cause, frame| Error::from(cause).at_bone(0).at_frame(frame);
    let exact = Tolerance::default();
    assert_eq!(
        refusal(one_bone(5, |frame| frame as f64 * 11e3), 0, exact),
        at(Cause::ValueOutOfRange, 3)
    );
    assert_eq!(
        refusal(one_bone(10, |_| 0.0), 65_530, exact),
        at(Cause::X8an(Fault::FrameOutOfRange), 65_539)
    );
    assert_eq!(
        refusal(
            one_bone(2, |frame| frame as f64 / 3.0),
            0,
            Tolerance::within(1e-9)
        ),
        at(Cause::BoundTooTight(5.09e-6), 1)
    );
}

#[test]
fn each_motion_becomes_an_action_that_plays_it() {
    let scene = robot();
    let authored = x8an::author(&scene, x8an::Layout::X8pc, Tolerance::default()).unwrap();
    let model = first_model(&authored.animations[0]);
    let (clips, paired_model) = robot_pair();
    let groups = Vec::from_iter(view::ClipFile::parse(&clips).unwrap().groups());
    assert_eq!(groups.len(), 1);
    for (action, motion) in scene.motions.iter().enumerate() {
        let (number, paired) = groups[0].pair(&first_model(&paired_model), action).unwrap();
        let played = play(model.action_clip(action).unwrap());
        assert_eq!((number, &play(paired)), (action, &played));
        let in_scene_order = Motion::from_fn(
            30.0,
            played.frame_count(),
            motion.bone_count(),
            |frame, bone| played.pose(frame)[authored.bone_numbers[bone]],
        );
        let deviation = Deviation::between(
            &scene.rig,
            motion,
            &in_scene_order,
            scene.rig.shell_distance(),
        );
        assert_eq!(
            (played.frame_count(), deviation),
            (motion.frame_count(), authored.deviations[action])
        );
        assert!(deviation.distance < 0.01);
    }
}

#[test]
fn meshes_stand_where_they_were_modelled_in_the_rest_pose() {
    let (scene, (_, bytes)) = (robot(), robot_pair());
    let model = first_model(&bytes);
    let at_rest = Rig::from_joints(model.joints())
        .unwrap()
        .to_model_space(play(model.clip()).pose(0));
    let modelled = Vec::from_iter(scene.meshes.iter().flat_map(|mesh| &mesh.vertices));
    let bones = model
        .program()
        .filter(|(_, step)| matches!(step, Instruction::Mesh { .. }));
    for ((bone, _), mesh) in bones.zip(model.meshes()) {
        for vertex in mesh.vertices() {
            let placed =
                at_rest[usize::from(bone.unwrap())].transform_point3(vertex.map(f64::from).into());
            assert!(
                modelled
                    .iter()
                    .any(|vertex| vertex.position.distance(placed) < 0.01)
            );
        }
    }
    let triangles: usize = scene.meshes.iter().map(|mesh| mesh.triangles.len()).sum();
    assert_eq!(
        model
            .meshes()
            .map(|mesh| mesh.polygons().len())
            .sum::<usize>(),
        triangles
    );
}

#[test]
fn bones_in_any_order_are_renumbered_depth_first() {
    let authored = x8an::author(
        &scene([Some(2), None, None, Some(1), Some(0)], &[3]),
        x8an::Layout::X8pc,
        Tolerance::default(),
    )
    .unwrap();
    assert_eq!(authored.bone_numbers, [3, 0, 2, 1, 4]);
    let model = first_model(&authored.animations[0]);
    assert_eq!(
        Vec::from_iter(model.joints().map(|joint| joint.parent)),
        [None, Some(0), None, Some(2), Some(3)]
    );
    let heights = play(model.clip())
        .pose(2)
        .iter()
        .map(|bone| bone.translation.y)
        .collect::<Vec<_>>();
    assert_eq!(heights, [1.0, 3.0, 2.0, 0.0, 4.0]);
}

#[test]
fn still_clips_of_equal_length_keep_it_and_pair_in_order() {
    let authored = x8an::author(
        &scene([None], &[5000, 7, 7, 1]),
        x8an::Layout::X8an,
        Tolerance::default(),
    )
    .unwrap();
    let group = view::ClipFile::parse(&authored.animations[0])
        .unwrap()
        .groups()
        .next()
        .unwrap();
    let model = first_model(authored.model.as_ref().unwrap());
    let paired = (0..4).map(|action| {
        group
            .pair(&model, action)
            .map(|(number, clip)| (number, clip.frame_count()))
    });
    assert_eq!(
        Vec::from_iter(paired.flatten()),
        [(0, 5000), (1, 7), (2, 7), (3, 1)]
    );
}

#[test]
fn a_scene_that_the_format_cannot_hold_is_refused_by_name() {
    let cause = |scene| {
        x8an::author(&scene, x8an::Layout::X8pc, Tolerance::default())
            .unwrap_err()
            .cause
    };
    let chain = (0..=view::MAX_DEPTH).map(|bone| bone.checked_sub(1));
    assert_eq!(
        cause(scene(chain, &[1])),
        Cause::X8an(Fault::SkeletonTooLarge)
    );
    assert_eq!(
        cause(scene([None], &[4095, 1])),
        Cause::X8an(Fault::ActionOutOfRange(1))
    );
    assert_eq!(cause(scene([], &[1])), Cause::X8an(Fault::Empty));
}

#[test]
fn an_actions_kind_follows_from_its_name() {
    let kinds = [
        ("Idle_01", 0x00),
        ("Armature|HitReact", 0x10),
        ("sword attack2", 0x30),
        ("DEATH", 0xE0),
        ("white soldier", 0xF0),
        ("", 0xF0),
    ];
    let mut scene = scene([None], &[2; 6]);
    for (motion, (name, _)) in scene.motions.iter_mut().zip(kinds) {
        motion.name = name.into();
    }
    let authored = x8an::author(&scene, x8an::Layout::X8pc, Tolerance::default()).unwrap();
    let actions = first_model(&authored.animations[0]).actions();
    assert_eq!(
        Vec::from_iter(actions.map(|it| it.kind())),
        kinds.map(|it| it.1)
    );
}
