//! Clips that come in other files go onto a model that already exists.

use super::{KEPT_METRES, input};
use crate::common::Sandbox;
use crate::motion::judge::{Comparison, face_error, faces, key_times};
use ossicle_encoders::Axes;
use ossicle_encoders::demo;
use ossicle_test_support::gltf::{Gltf, number};
use ossicle_test_support::reference::Player;
use serde_json::json;

fn with_reed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .input("reed.glb")
        .line("convert reed.glb --to ala2 -o reed.ala")
        .fine();
    sandbox
}

#[test]
fn a_clip_alone_plays_on_the_model_by_name() {
    let sandbox = with_reed();
    let model = sandbox.read("reed.alo");
    let line = "convert clip-alone.glb --to ala2 --skeleton reed.alo -o reed_lean_00.ala";
    sandbox.input("clip-alone.glb").line(line).fine();
    assert_eq!(sandbox.read("reed.alo"), model);
    sandbox.line("export reed_lean_00.ala -o back.glb").fine();

    let (clip, mut wanted) = (input("clip-alone.glb"), input("reed.glb"));
    let mut channels = clip.channels(0);
    for channel in &mut channels {
        channel.node = wanted.node(clip.json["nodes"][channel.node]["name"].as_str().unwrap());
    }
    wanted.edit_animation(0, |own| own.clone_from(&channels));
    let back = Gltf::parse(&sandbox.read("back.glb"));
    for time in key_times(&channels) {
        assert!(face_error(&faces(&wanted, time), &faces(&back, time)) < 0.001);
    }
}

#[test]
fn a_skeleton_that_is_missing_or_does_not_fit_is_refused() {
    let sandbox = with_reed();
    let line = "convert tip-turn.glb --to ala2 -o out.ala --skeleton";
    sandbox
        .input("tip-turn.glb")
        .line(&format!("{line} absent.alo"))
        .refused("absent.alo");
    sandbox.write("robot.glb", robot().glb());
    sandbox
        .line(&format!("{line} robot.glb"))
        .refused("it does not fit the model robot.glb");
    sandbox.write("notes.txt", "stalk_a");
    sandbox
        .line(&format!("{line} notes.txt"))
        .refused("it is not a model");
    sandbox
        .line(&format!("{line} reed.alo --scale 2"))
        .refused("--scale does not apply");
    assert!(!sandbox.path("out.ala").exists());
}

#[test]
fn the_same_motion_under_other_names_or_rounded_times_imports_to_the_same_bytes() {
    let sandbox = with_reed();
    for name in ["reed.glb", "prefixed-names.glb", "rounded-times.glb"] {
        sandbox
            .input(name)
            .line(&format!("import {name} --into reed.ala -o new.ala --force"))
            .fine();
        assert_eq!(sandbox.read("new.ala"), sandbox.read("reed.ala"), "{name}");
    }
}

/// Our robot with one clip, counted in centimetres under a holder that lies on its back.
fn robot() -> Gltf {
    let mut scene = demo::scene(&Axes::GLTF.with_units_per_metre(100.0), 30.0);
    scene.motions.truncate(1);
    let mut robot = Gltf::parse(&ossicle_tools::gltf::write(&scene).unwrap());
    let half = std::f64::consts::FRAC_1_SQRT_2;
    let holder = json!({"name": "Armature", "scale": [0.01, 0.01, 0.01], "rotation": [half, 0, 0, half],
        "children": robot.json["scenes"][0]["nodes"]});
    robot.json["scenes"][0]["nodes"] = json!([robot.push("nodes", holder)]);
    // FF7 stores no scale, and only its root travels.
    let parents = robot.parents();
    let joints = robot.joints();
    let is_root = |node: usize| parents[node].is_none_or(|parent| !joints.contains(&parent));
    robot.edit_animation(0, |channels| {
        channels.retain(|it| it.path == "rotation" || it.path == "translation" && is_root(it.node));
    });
    robot
}

/// The animation of `whole` with no mesh and no skin, its nodes in reverse and their names prefixed.
fn clip_of(whole: &Gltf) -> Gltf {
    let mut clip = whole.clone();
    let last = clip.list("nodes").len() - 1;
    clip.edit_channels(|channel| channel.node = last - channel.node);
    for node in 0..=last {
        let old = &whole.json["nodes"][last - node];
        clip.json["nodes"][node] = json!({
            "name": format!("mixamorig7:{}", old["name"].as_str().unwrap_or_default()),
            "children": Vec::from_iter(whole.children(last - node).iter().map(|child| last - child)),
        });
        for path in ["translation", "rotation", "scale"] {
            clip.json["nodes"][node][path] = whole.rest(last - node, path).into();
        }
    }
    clip.json["scenes"][0]["nodes"] = json!([last - number(&whole.json["scenes"][0]["nodes"][0])]);
    (clip.json["skins"], clip.json["meshes"]) = (json!([]), json!([]));
    clip.json["animations"][0]["name"] = "mixamo.com".into();
    clip
}

#[test]
fn a_t_pose_becomes_a_model_and_takes_clips_from_other_files_in_every_format() {
    let whole = robot();
    let mut t_pose = whole.clone();
    t_pose.json["animations"] = json!([]);
    let times = Vec::from_iter(key_times(&whole.channels(0)).into_iter().step_by(2));
    for (format, model) in [
        ("ala2", "model.alo"),
        ("ala1", "t-pose.glb"),
        ("acl", "model"),
        ("civ-v1", "model.skeleton.csv"),
        ("x8pc", "model"),
        ("ff7-psx", "model"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("t-pose.glb", t_pose.glb());
        sandbox.write("clip.glb", clip_of(&whole).glb());
        sandbox
            .line(&format!("convert t-pose.glb --to {format} -o model"))
            .fine();
        sandbox
            .line(&format!(
                "convert clip.glb --to {format} --skeleton {model} -o converted"
            ))
            .fine();
        sandbox
            .line("import clip.glb --into model -o model --force")
            .fine();
        for output in ["converted", "model"] {
            let player = Player::open(format, &sandbox.path(output), 0);
            let error = Comparison::new(&whole, &player, &times, |time| time).joint_error(|_| true);
            assert!(error < KEPT_METRES, "{format}, {output}: {error}");
        }
    }
}

#[test]
fn two_bones_of_one_name_are_told_apart() {
    let (sandbox, mut plant) = (Sandbox::new(), input("reed.glb"));
    let twin = plant.node("stalk_d");
    plant.json["nodes"][twin]["name"] = "stalk_b".into();
    sandbox.write("in.glb", plant.glb());
    sandbox.line("convert in.glb --to ala2 -o twins.ala").fine();
    sandbox.line("export twins.ala -o back.glb").fine();
    for file in ["in.glb", "back.glb"] {
        sandbox
            .line(&format!(
                "import {file} --into twins.ala -o new.ala --force"
            ))
            .fine();
        assert_eq!(sandbox.read("new.ala"), sandbox.read("twins.ala"));
        sandbox
            .line(&format!(
                "convert {file} --to ala2 --skeleton twins.alo -o twins_new.ala --force"
            ))
            .fine();
        let output = Player::ala(&sandbox.read("twins_new.ala"), &sandbox.read("twins.alo"));
        let times = key_times(&plant.channels(0));
        assert!(
            Comparison::new(&plant, &output, &times, |time| time).joint_error(|_| true) < 0.001
        );
    }
}
