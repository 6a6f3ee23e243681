//! What `import` changes, keeps, reports and refuses.

use super::robot::{self, FORMATS, Robot, motions};
use crate::common::ossicle;
use ossicle::Visibility::{Hidden, Visible};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Trs};
use ossicle_test_support::corpus;
use ossicle_test_support::gltf::{Channel, Gltf, find, quat};
use ossicle_tools::Format;
use serde_json::json;

#[test]
fn an_edit_of_one_bone_arrives_in_every_format() {
    for format in FORMATS {
        let robot = Robot::new(format);
        let (mut gltf, limb) = (robot.exported.clone(), robot.limb());
        let turn = DQuat::from_rotation_z(0.3);
        gltf.turn(0, limb, turn);
        let run = robot.import(&gltf, &[]).fine();
        assert!(run.stdout.contains(": changed, worst error 0."), "{run:?}");
        assert!(run.last_line().ends_with(", 1 changed"));

        let (old, new) = (motions(&robot.original), motions(&robot.result));
        assert_eq!(old[1..], new[1..], "{format}");
        let rig = robot::open(&robot.original).model().rig;
        for frame in 0..old[0].frame_count() {
            let time = frame as f64 / old[0].rate;
            let [before, after] =
                [&robot.exported, &gltf].map(|it| it.world(&it.channels(0), time)[limb]);
            let wanted = DQuat::from_mat4(&(after * before.inverse())).normalize();
            let wanted = Axes::GLTF.carry(Trs::new(DVec3::ZERO, wanted), &format.axes());
            let [before, after] =
                [&old, &new].map(|it| rig.to_model_space(it[0].pose(frame))[limb]);
            let miss =
                DQuat::from_affine3(&(after * before.inverse())).angle_between(wanted.rotation);
            assert!(miss < 0.004, "{format}: {miss}");
        }
        for bone in (0..old[0].bone_count()).filter(|&bone| bone != limb) {
            assert!(
                old[0].track(bone).eq(new[0].track(bone)),
                "{format}: bone {bone}"
            );
        }
    }
}

#[test]
fn one_step_on_one_frame_is_an_edit_and_a_fifth_of_one_is_not() {
    let robot = Robot::new(Format::Ff7);
    let limb = robot.limb();
    for (steps, is_edit) in [(1.0, true), (0.2, false)] {
        let mut gltf = robot.exported.clone();
        gltf.edit_animation(0, |channels| {
            let key = &mut find(channels, limb, "rotation").values[3];
            let turn = DQuat::from_rotation_z(steps * std::f64::consts::TAU / 4096.0);
            *key = (quat(key) * turn).to_array().into();
        });
        robot.import(&gltf, &[]).fine();
        let (old, new) = (&motions(&robot.original)[0], &motions(&robot.result)[0]);
        let differing = (0..old.frame_count()).filter(|&frame| old.pose(frame) != new.pose(frame));
        assert_eq!(
            Vec::from_iter(differing),
            Vec::from_iter(is_edit.then_some(3))
        );
    }
}

#[test]
fn any_export_scale_is_recovered() {
    for format in FORMATS {
        let robot = Robot::new(format);
        ossicle!(
            robot.sandbox,
            "export",
            robot.original,
            "-o",
            "big.glb",
            "--scale",
            "3.7"
        )
        .fine();
        let run = robot.import_file("big.glb", &[]).fine();
        assert!(robot.has_original_bytes(), "{format}: {run:?}");
        assert!(run.stderr.contains("measure 3.7"), "{format}: {run:?}");
    }
}

#[test]
fn a_clip_may_get_shorter_or_longer() {
    for format in FORMATS {
        let robot = Robot::new(format);
        let old = &motions(&robot.original)[0];
        for frames in [4, old.frame_count() + 3] {
            let mut gltf = robot.exported.clone();
            let times = Vec::from_iter((0..frames).map(|frame| frame as f64 / old.rate));
            gltf.edit_animation(0, |channels| {
                for channel in channels {
                    channel.values = times.iter().map(|&time| channel.at(time)).collect();
                    channel.times = times.clone();
                }
            });
            let run = robot.import(&gltf, &[]).fine();
            let change = format!("changed from {} to {frames} frames", old.frame_count());
            assert!(run.stdout.contains(&change), "{format}: {run:?}");
            let new = &motions(&robot.result)[0];
            assert_eq!(new.frame_count(), frames);
            let rig = robot::open(&robot.original).model().rig;
            let miss = ossicle_encoders::Deviation::between(&rig, old, new, 0.1).distance;
            assert!(miss < 0.02, "{format}: {miss}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_new_clip_fills_an_empty_slot() {
    let corpus = corpus("ff7");
    let sandbox = crate::common::Sandbox::new();
    let original = corpus.path("derived/awda");
    let takes = robot::open(&original).takes();
    let slot = takes.iter().find(|take| take.is_empty).unwrap();
    sandbox.write("awaa", corpus.read("derived/awaa"));
    ossicle!(sandbox, "export", original, "--clip", "0", "-o", "one.glb").fine();

    let map = format!("clip_00_idle={}", slot.clips[0]);
    let run = ossicle!(
        sandbox, "import", "one.glb", "--into", original, "-o", "awda", "--map", map
    );
    assert!(run.fine().stdout.contains("changed from 0 to"));
    let new = robot::open(&sandbox.path("awda"));
    let takes = new.takes();
    let [copy, source] = [slot.index, 0].map(|take| new.motion(&takes[take]));
    assert_eq!(copy.frame_count(), source.frame_count());
    for (copy, source) in copy.poses().flatten().zip(source.poses().flatten()) {
        assert!(copy.to_affine().abs_diff_eq(source.to_affine(), 0.002));
    }
}

#[test]
fn visibility_is_kept_and_can_be_edited() {
    let mut scene = robot::scene(Format::Ala2);
    for frame in 0..scene.motions[0].frame_count() {
        scene.motions[0].visibility_mut(frame)[2] = if frame < 5 { Visible } else { Hidden };
    }
    let robot = Robot::performing(Format::Ala2, &scene);
    robot.import(&robot.exported, &[]).fine();
    assert!(robot.has_original_bytes());

    let name = &scene.rig.bones()[2].name;
    let (bone, mut gltf) = (robot.exported.node(name), robot.exported.clone());
    let switch = gltf.node(&format!("visibility:{name}"));
    gltf.edit_animation(0, |channels| {
        find(channels, switch, "scale").times[1] = 9.0 / 30.0
    });
    robot.import(&gltf, &[]).fine();
    let new = &motions(&robot.result)[0];
    let shown = (0..new.frame_count()).filter(|&frame| new.visibility(frame)[bone] == Visible);
    assert_eq!(Vec::from_iter(shown), Vec::from_iter(0..9));
    assert!(new.poses().eq(motions(&robot.original)[0].poses()));
}

#[test]
fn a_trembling_channel_that_was_flattened_is_no_edit() {
    let mut scene = robot::scene(Format::Ala2);
    scene.motions[0].pose_mut(4)[2].rotation *= DQuat::from_rotation_x(1.5e-4);
    let robot = Robot::performing(Format::Ala2, &scene);
    let mut gltf = robot.exported.clone();
    let head = gltf.node(&scene.rig.bones()[2].name);
    gltf.edit_animation(0, |channels| {
        let keys = &mut find(channels, head, "rotation").values;
        assert_ne!(keys[4], keys[0]);
        keys[4] = keys[0].clone();
    });
    robot.import(&gltf, &[]).fine();
    assert!(robot.has_original_bytes());
}

#[test]
fn a_turn_at_a_scale_of_zero_is_an_edit_unless_blender_wrote_it() {
    let mut scene = robot::scene(Format::CivV0);
    for frame in 0..scene.motions[0].frame_count() {
        scene.motions[0].pose_mut(frame)[2].scale = DVec3::ZERO;
    }
    let robot = Robot::performing(Format::CivV0, &scene);
    let mut gltf = robot.exported.clone();
    gltf.turn(0, 2, DQuat::from_rotation_x(0.2));
    assert_eq!(
        robot.import(&gltf, &[]).fine().last_line(),
        "1 clip, 1 changed"
    );

    gltf.json["asset"]["generator"] = "Khronos glTF Blender I/O v3.4.50".into();
    assert!(
        robot
            .import(&gltf, &[])
            .fine()
            .stderr
            .contains("a scale of zero")
    );
    assert!(robot.has_original_bytes());
}

#[test]
fn motion_that_the_format_cannot_store_is_reported() {
    let robot = Robot::new(Format::Ff7);
    let (mut gltf, limb) = (robot.exported.clone(), robot.limb());
    let prop = gltf.push("nodes", json!({"name": "prop"}));
    gltf.json["scenes"][0]["nodes"]
        .as_array_mut()
        .unwrap()
        .push(prop.into());
    gltf.edit_animation(0, |channels| {
        channels.push(Channel::constant(limb, "scale", &[0.0], vec![2.0; 3]));
        let moving = find(channels, limb, "rotation").clone();
        channels.push(Channel {
            node: prop,
            ..moving
        });
    });
    let channels = gltf.json["animations"][0]["channels"]
        .as_array_mut()
        .unwrap();
    channels.push(json!({"sampler": 0, "target": {"node": prop, "path": "weights"}}));
    let run = robot.import(&gltf, &[]).fine();
    assert!(
        run.stdout.contains("the format cannot store the edit"),
        "{run:?}"
    );
    assert!(
        !run.stdout.lines().next().unwrap().contains("error 0."),
        "{run:?}"
    );
    for cause in ["scale", "the motion of `prop`", "shape keys"] {
        assert!(run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_bone_given_another_parent_keeps_its_place_in_the_scene() {
    let robot = Robot::new(Format::Ala2);
    let mut gltf: Gltf = robot.exported.clone();
    let (parent, armature) = (robot.limb(), gltf.node("Armature"));
    let child = gltf.children(parent)[0];
    gltf.json["nodes"][parent]["children"] = json!([]);
    gltf.json["nodes"][armature]["children"]
        .as_array_mut()
        .unwrap()
        .push(child.into());
    gltf.edit_animation(0, |channels| {
        channels.retain(|channel| channel.node != child);
        channels.push(Channel::constant(
            child,
            "translation",
            &[0.0],
            vec![1.0, 2.0, 3.0],
        ));
    });
    robot.import(&gltf, &[]).fine();
    let rig = robot::open(&robot.result).model().rig;
    for pose in motions(&robot.result)[0].poses() {
        let place = Axes::ALA.carry_point(rig.to_model_space(pose)[child].translation, &Axes::GLTF);
        assert!(
            place.abs_diff_eq(DVec3::new(1.0, 2.0, 3.0), 2e-3),
            "{place}"
        );
    }
}

#[test]
fn an_input_is_overwritten_only_by_force() {
    let Robot {
        sandbox, original, ..
    } = Robot::new(Format::Ala1);
    for output in [&original, &sandbox.path("robot.glb")] {
        ossicle!(
            sandbox,
            "import",
            "robot.glb",
            "--into",
            original,
            "-o",
            output
        )
        .refused("--force");
    }
    ossicle!(sandbox, "export", original, "-o", original).refused("--force");
    ossicle!(sandbox, "convert", original, "--to", "ala2", "-o", original).refused("--force");
    ossicle!(
        sandbox,
        "import",
        "robot.glb",
        "--into",
        original,
        "-o",
        original,
        "--force"
    )
    .fine();
}
