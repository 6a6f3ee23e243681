//! Trimming, reversing, speeding up and mirroring, and what `refit` keeps of the result.

use ossicle::{Animation, Visibility};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{
    Axes, Bone, Cause, Channels, Character, Deviation, Edit, Error, Motion, Rig, Symmetry,
    Tolerance, Trs, Vertex, acl, ala, demo, ff7, x8an,
};
use std::collections::BTreeMap;

fn played(clip: impl Animation) -> Motion {
    Motion::decode(clip.cursor(&mut []).unwrap()).unwrap()
}

fn x8an_motion(clip: &x8an::Clip) -> Motion {
    played(ossicle::x8an::Clip::parse(&clip.encode().unwrap()).unwrap())
}

fn gap(rig: &Rig, a: &Motion, b: &Motion) -> f64 {
    assert_eq!(a.frame_count(), b.frame_count());
    Deviation::between(rig, a, b, rig.shell_distance()).distance / rig.size()
}

#[test]
fn edits_count_from_the_start_and_remember_their_frames() {
    let at = |frame: usize, _| Trs::new(DVec3::X * frame as f64, DQuat::IDENTITY);
    let motion = Motion::from_fn(30.0, 20, 1, at);
    let edited = motion
        .trimmed(5..=15)
        .unwrap()
        .reversed()
        .sped_up(2.5)
        .unwrap();
    let places = Vec::from_iter(edited.track(0).map(|it| it.translation.x));
    assert_eq!(
        (places, edited.rate),
        (vec![15.0, 12.5, 10.0, 7.5, 5.0], 30.0)
    );
    assert_eq!(
        [0, 2, 4].map(|frame| edited.source_frame(frame)),
        [15, 10, 5]
    );
    assert!(!motion.reversed().reversed().is_rearranged());
    assert_eq!(
        motion.trimmed(5..=20).unwrap_err().cause,
        Cause::BadFrames(5, 20, 19)
    );
    for speed in [0.0, -1.0, f64::NAN] {
        assert_eq!(motion.sped_up(speed).unwrap_err().cause, Cause::BadSpeed);
    }
}

#[test]
fn an_x8an_clip_is_cropped_from_its_start_and_spliced_only_if_it_still_pairs() {
    let robot = demo::scene(&Axes::X8AN, 30.0);
    let fit = |first| {
        x8an::fit(&robot.rig, &robot.motions[0], first, Tolerance::default())
            .unwrap()
            .clip
    };
    let (clip, bytes) = (fit(200), fit(200).encode().unwrap());
    let cropped = clip.cropped(5..=15).unwrap();
    let wanted = x8an_motion(&clip).trimmed(5..=15).unwrap();
    assert!(gap(&robot.rig, &x8an_motion(&cropped), &wanted) < 1e-4);
    assert_eq!(
        clip.cropped(205..=215).unwrap_err().cause,
        Cause::BadFrames(205, 215, 36)
    );

    let file = ossicle::x8an::ClipFile::parse(&bytes).unwrap();
    let splice = |clip| x8an::ClipFile::splice(file, &BTreeMap::from([(0, clip)]));
    assert_eq!(splice(fit(0)).unwrap(), bytes);
    assert_eq!(
        splice(cropped).unwrap_err().cause,
        Cause::X8an(x8an::Fault::Unpairs(37))
    );
}

/// `refit` gives the error of an edit of the clip that plays as `stored`.
fn check_front_trim(
    rig: &Rig,
    stored: &Motion,
    refit: impl Fn(&Edit<'_>) -> Result<Deviation, Error>,
) {
    let (touched, trimmed) = (
        vec![Channels::NONE; rig.bone_count()],
        stored.trimmed(5..=15).unwrap(),
    );
    let deviation = refit(&Edit::new(rig, &trimmed, &touched)).unwrap();
    assert!(deviation.distance < 1e-4 * rig.size(), "{deviation}");

    let by_hand = trimmed.detached();
    let edit = Edit::new(rig, &by_hand, &touched);
    assert_eq!(refit(&edit).unwrap_err().cause, Cause::NotTouched);
    let error = refit(&edit.with_tolerance(Tolerance::within(rig.size() / 100.0))).unwrap_err();
    assert!(matches!(error.cause, Cause::BoundTooTight(_)), "{error}");
}

#[test]
fn after_a_trim_at_the_front_refit_is_right_or_fails() {
    let robot = demo::scene(&Axes::FF7, 15.0);
    let (rig, walk, usual) = (&robot.rig, &robot.motions[0], Tolerance::default());
    let clip = ff7::fit(rig, walk, usual).unwrap().clip;
    let mut stored = walk.clone();
    for (frame, (translation, angles)) in clip.frames().enumerate() {
        stored.pose_mut(frame)[0].translation = translation.map(f64::from).into();
        for (bone, angles) in stored.pose_mut(frame).iter_mut().zip(angles) {
            let [x, y, z] = angles.map(|it| f64::from(it) * std::f64::consts::TAU / 4096.0);
            bone.rotation =
                DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x) * DQuat::from_rotation_z(z);
        }
    }
    check_front_trim(rig, &stored, |edit| Ok(clip.refit(edit)?.deviation));
    let clip = x8an::fit(rig, walk, 100, usual).unwrap().clip;
    check_front_trim(rig, &x8an_motion(&clip), |edit| {
        Ok(clip.refit(edit)?.deviation)
    });
    let clip = ala::fit(rig, walk, ala::Version::Two, usual).unwrap().clip;
    check_front_trim(rig, &clip.motion(rig).unwrap(), |edit| {
        Ok(clip.refit(edit)?.deviation)
    });
    let bytes = acl::author(&robot, acl::Layout::Named, usual)
        .unwrap()
        .animations
        .remove(0);
    let view = ossicle::acl::Clip::parse(&bytes).unwrap();
    check_front_trim(rig, &played(view), |edit| {
        Ok(acl::Clip::decode(view).refit(edit)?.deviation)
    });
}

#[test]
fn changed_ff7_values_encode_without_the_first_writers_choices() {
    let angles = (0..30).map(|frame| [16 * frame, 2032, -2048]).collect();
    let mut first = ff7::Clip::new(vec![[0; 3]; 30], angles).unwrap();
    first.choices.stated_frame_count = ff7::StatedFrameCount::Wrong(99);
    (first.choices.long_codes, first.choices.tail) = (vec![4, 9], Some(vec![7]));
    let bytes = first.encode().unwrap();
    let decode = |bytes: &[u8]| {
        ff7::Clip::decode(ossicle::ff7::Clip::parse(bytes, ossicle::ff7::Skeleton::WEAPON).unwrap())
            .unwrap()
    };
    assert_eq!(decode(&bytes).encode().unwrap(), bytes);

    let mirror = |[x, y, z]: [i16; 3]| [x, -y, -z];
    let turn = |[x, y, z]: [i16; 3]| [x, y + 1001, z];
    for change in [mirror, turn] {
        let mut slot = ff7::Slot::from(decode(&bytes));
        let ff7::Content::Clip(clip) = &mut slot.content else {
            unreachable!()
        };
        clip.angles = clip.angles[..20].iter().copied().map(change).collect();
        clip.translations.truncate(20);
        let (wanted, new) = (clip.angles.clone(), decode(&clip.encode().unwrap()));
        let turns =
            |angles: &[[i16; 3]]| Vec::from_iter(angles.as_flattened().iter().map(|it| it & 4095));
        assert_eq!(
            (turns(&new.angles), new.choices),
            (turns(&wanted), ff7::Choices::default())
        );
        assert_eq!(
            ff7::Pack::new(vec![slot]).encode().unwrap()[8..12],
            20_u32.to_le_bytes()
        );
    }
}

/// The robot with each bone's axes turned in a way of its own, and a sword in its right hand.
fn with_odd_axes(robot: &Character) -> Character {
    let turn =
        |bone: usize| DQuat::from_scaled_axis(DVec3::new(1.0, bone as f64, -0.7 * bone as f64));
    let mut bones = robot.rig.bones().to_vec();
    let parent = bones.iter().position(|it| it.name == "right_hand");
    bones.push(Bone {
        name: "sword".into(),
        parent,
        rest: Trs::new(DVec3::Z / 5.0, DQuat::IDENTITY),
    });
    let turned = |bone: usize, local: Trs| {
        let back = bones[bone].parent.map_or(DQuat::IDENTITY, turn).conjugate();
        Trs::new(back * local.translation, back * local.rotation * turn(bone))
    };
    let rest = |(number, bone): (usize, &Bone)| Bone {
        rest: turned(number, bone.rest),
        ..bone.clone()
    };
    let mut odd = Character::new(
        Rig::new(bones.iter().enumerate().map(rest).collect()).unwrap(),
        robot.axes,
    );
    odd.motions.extend(robot.motions.iter().map(|old| {
        Motion::from_fn(old.rate, old.frame_count(), bones.len(), |frame, bone| {
            turned(
                bone,
                *old.pose(frame).get(bone).unwrap_or(&bones[bone].rest),
            )
        })
    }));
    odd
}

#[test]
fn a_mirrored_bone_deforms_its_skin_as_its_twins_reflection() {
    let named = with_odd_axes(&demo::scene(&Axes::GLTF, 15.0));
    let mut nameless = named.clone();
    let bones = named.rig.bones().iter().map(|bone| Bone {
        name: String::new(),
        ..bone.clone()
    });
    nameless.rig = Rig::new(bones.collect()).unwrap();
    let (rig, sword) = (&named.rig, named.rig.bone_count() - 1);
    let twin = |bone: usize| match bone {
        0..4 => bone,
        4..10 => bone + 6,
        _ => bone - 6,
    };
    let bind = rig.to_model_space(&[]);
    for (character, old) in [(&named, 0), (&named, 1), (&nameless, 1)] {
        let (symmetry, mut old) = (Symmetry::of(character).unwrap(), named.motions[old].clone());
        old.visibility_mut(2)[5] = Visibility::Hidden;
        let new = old.mirrored(&symmetry).unwrap();
        for (old, new) in old.poses().zip(new.poses()) {
            assert_eq!(old[sword], new[sword]);
            let [old, new] = [old, new].map(|pose| rig.to_model_space(pose));
            for (bone, point) in (0..sword).flat_map(|bone| DVec3::AXES.map(|it| (bone, it))) {
                let image = (old[twin(bone)] * bind[twin(bone)].inverse())
                    .transform_point3(point.reflect(DVec3::X));
                let found = (new[bone] * bind[bone].inverse()).transform_point3(point);
                assert!(
                    found.distance(image.reflect(DVec3::X)) < 1e-9,
                    "bone {bone}"
                );
            }
        }
        assert_eq!(new.visibility(2)[11], Visibility::Hidden);
        assert!(gap(rig, &new.mirrored(&symmetry).unwrap(), &old) < 1e-12);
    }
}

#[test]
fn mirroring_twice_gives_the_motion_back_when_the_limbs_do_not_match() {
    let mut robot = demo::scene(&Axes::GLTF, 15.0);
    let mut bones = robot.rig.bones().to_vec();
    // The limbs are then found by their shape, and the hands by their names.
    bones[8].name = "weapon".into();
    bones[9].rest.scale = DVec3::splat(-4.0);
    bones.push(Bone {
        name: "pad".into(),
        parent: Some(10),
        rest: Trs::new(DVec3::new(0.08, -0.22, -0.02), DQuat::IDENTITY),
    });
    (robot.rig, robot.meshes) = (Rig::new(bones).unwrap(), Vec::new());
    let (walk, rest) = (&robot.motions[0], robot.rig.rest_pose());
    let old = Motion::from_fn(walk.rate, 3, rest.len(), |frame, bone| Trs {
        scale: rest[bone].scale,
        ..*walk.pose(frame).get(bone).unwrap_or(&rest[bone])
    });
    let symmetry = Symmetry::of(&robot).unwrap();
    let twice = old
        .mirrored(&symmetry)
        .unwrap()
        .mirrored(&symmetry)
        .unwrap();
    assert!(gap(&robot.rig, &twice, &old) < 1e-12);
}

#[test]
fn a_nameless_plant_has_sides_only_if_most_of_it_does() {
    let plant = |leaves: &[f64]| {
        let leaf = |&x: &f64| Bone {
            parent: Some(0),
            rest: Trs::new(DVec3::new(x, 1.0, 0.0), DQuat::IDENTITY),
            ..Bone::default()
        };
        let bones = [Bone::default()].into_iter().chain(leaves.iter().map(leaf));
        Symmetry::of(&Character::new(
            Rig::new(bones.collect()).unwrap(),
            Axes::GLTF,
        ))
    };
    assert_eq!(plant(&[1.0, 0.0, -1.0]).unwrap().twin(1), Some(3));
    for leaves in [&[0.0][..], &[1.0, 2.0], &[1.0, -1.0, 2.0, 3.0]] {
        assert_eq!(plant(leaves).unwrap_err().cause, Cause::NoSides);
    }
}

#[test]
fn a_weapon_stays_in_its_hand_unless_both_hands_hold_it() {
    let mut robot = demo::scene(&Axes::GLTF, 15.0);
    let (mut bones, (left, right, staff)) = (robot.rig.bones().to_vec(), (6, 12, 16));
    bones.push(Bone {
        parent: Some(right),
        ..Bone::default()
    });
    robot.rig = Rig::new(bones).unwrap();
    let (rig, rest) = (&robot.rig, robot.rig.rest_pose());
    // It runs from the right hand across to the left, and on.
    let corners = [DVec3::new(0.0, -0.05, -0.01), DVec3::new(1.0, 0.05, 0.01)];
    let grip = rig.to_model_space(&[])[right].translation;
    (robot.meshes[0].vertices)
        .extend(corners.map(|it| Vertex::rigid(grip + it, [0; 3], staff as u16)));
    let symmetry = Symmetry::of(&robot).unwrap();

    let mut motion = Motion::from_fn(15.0, 2, rest.len(), |_, bone| rest[bone]);
    let mirrored = motion.mirrored(&symmetry).unwrap();
    let tip = rig.to_model_space(mirrored.pose(0))[staff].transform_point3(DVec3::X);
    assert!(tip.distance((grip + DVec3::X).reflect(DVec3::X)) < 1e-9);
    assert!(gap(rig, &mirrored.mirrored(&symmetry).unwrap(), &motion) < 1e-12);

    motion.pose_mut(1)[left - 2].rotation = DQuat::from_rotation_x(2.0);
    assert!(
        motion
            .mirrored(&symmetry)
            .unwrap()
            .track(staff)
            .eq(motion.track(staff))
    );
}
