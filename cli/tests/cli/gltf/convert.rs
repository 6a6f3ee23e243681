//! `convert`, from glTF and between formats.

use super::robot::{self, Robot, motions};
use crate::common::{Sandbox, ossicle};
use crate::library::read_gltf;
use ossicle_encoders::glam::DVec3;
use ossicle_encoders::{Axes, Motion, Rig, demo};
use ossicle_test_support::corpus;
use ossicle_test_support::gltf::{Channel, Gltf};
use ossicle_tools::Format;
use ossicle_tools::gltf;
use std::path::{Path, PathBuf};

fn robot_glb() -> Vec<u8> {
    gltf::write(&demo::scene(&Axes::GLTF, 30.0)).unwrap()
}

/// Converts the first clip, and returns the path of the file that holds it.
fn convert(sandbox: &Sandbox, input: &Path, format: Format, flags: &[&str]) -> PathBuf {
    let output = sandbox
        .path(format.to_string())
        .join(format.usual_name("model"));
    let mut command = sandbox.command();
    command
        .arg("convert")
        .arg(input)
        .arg("-o")
        .arg(&output)
        .args(flags);
    command.args(["--clip", "0", "--to", &format.to_string()]);
    crate::common::Run::of(&mut command).fine();
    output
}

fn joint_places(rig: &Rig, motion: &Motion, frame: usize) -> Vec<DVec3> {
    let matrices = rig.to_model_space(motion.pose(frame)).into_iter();
    matrices.map(|matrix| matrix.translation).collect()
}

/// At its start and its end, the converted file has a joint wherever the glTF file has one,
/// to a fiftieth of the model's size. Formats that must add bones may have more.
fn assert_same_joints(glb: &[u8], output: &Path, format: Format, scale: f64) {
    let scene = read_gltf(glb, &[0]).unwrap();
    let (wanted, stored) = (&scene.motions[0], &motions(output)[0]);
    let rig = robot::open(output).model().rig;
    let axes = format.axes().with_units_per_metre(scale);
    let stored = &stored.clone().closed();
    for (a, b) in [(0, 0), (wanted.frame_count() - 1, stored.frame_count() - 1)] {
        let (wanted, stored) = (
            joint_places(&scene.rig, wanted, a),
            joint_places(&rig, stored, b),
        );
        let size = wanted
            .iter()
            .map(|place| place.length())
            .fold(0.0, f64::max);
        for (bone, place) in wanted.iter().enumerate() {
            let misses = stored
                .iter()
                .map(|&at| axes.carry_point(at, &Axes::GLTF).distance(*place));
            let miss = misses.fold(f64::INFINITY, f64::min);
            assert!(miss < size / 50.0, "{format}: bone {bone} is {miss} off");
        }
    }
}

fn assert_converts_to_every_format(glb: &[u8], scale_for: impl Fn(Format) -> f64) {
    let sandbox = Sandbox::new();
    sandbox.write("model.glb", glb);
    for format in Format::GAMES {
        let output = convert(&sandbox, "model.glb".as_ref(), format, &[]);
        ossicle!(sandbox, "verify", output).fine();
        assert_same_joints(glb, &output, format, scale_for(format));
    }
}

#[test]
fn the_robot_converts_to_every_format() {
    assert_converts_to_every_format(&robot_glb(), |format| format.axes().units_per_metre);
}

#[test]
#[ignore = "needs the corpus"]
fn cesium_man_converts_to_every_format() {
    let glb = corpus("gltf").read("CesiumMan.glb");
    assert_converts_to_every_format(&glb, |format| format.axes().units_per_metre);
}

#[test]
#[ignore = "needs the corpus"]
fn the_fox_converts_to_every_format_and_shrinks_for_ff7() {
    assert_converts_to_every_format(&corpus("gltf").read("Fox.glb"), |format| match format {
        Format::Ff7 | Format::Ff7Psx => 256.0,
        _ => format.axes().units_per_metre,
    });
}

#[test]
fn a_model_too_large_is_shrunk_unless_a_scale_is_given() {
    let sandbox = Sandbox::new();
    let giant = gltf::write(&demo::scene(&Axes::GLTF.with_units_per_metre(100.0), 30.0)).unwrap();
    sandbox.write("giant.glb", &giant);
    let run = ossicle!(
        sandbox,
        "convert",
        "giant.glb",
        "--to",
        "ff7-psx",
        "-o",
        "a.lzs"
    )
    .fine();
    assert!(run.stderr.contains("scaled by 128,"), "{run:?}");
    assert_same_joints(&giant, &sandbox.path("a.lzs"), Format::Ff7Psx, 128.0);
    let run = ossicle!(
        sandbox,
        "convert",
        "giant.glb",
        "--to",
        "ff7-psx",
        "-o",
        "b.lzs",
        "--scale",
        "900"
    );
    assert_eq!(run.status, Some(1), "{run:?}");
    assert!(!sandbox.path("b.lzs").exists());
}

#[test]
fn the_rate_is_the_keys_own_unless_the_target_stores_none() {
    let sandbox = Sandbox::new();
    let scene = demo::scene(&Axes::GLTF, 25.0);
    sandbox.write("robot.glb", gltf::write(&scene).unwrap());
    let seconds = (scene.motions[0].frame_count() - 1) as f64 / 25.0;
    for (format, flags, rate) in [
        (Format::Ala2, &[][..], 25.0),
        (Format::Ff7, &[], 15.0),
        (Format::Ff7, &["--rate", "60"], 60.0),
    ] {
        let output = convert(&sandbox, "robot.glb".as_ref(), format, flags);
        assert_eq!(
            motions(&output)[0].clone().closed().frame_count(),
            (seconds * rate).round() as usize + 1
        );
    }
}

#[test]
fn sparse_keys_are_sampled_by_their_interpolation() {
    // From 0 to 1 in two seconds, seen at half a second. The spline leaves at 2 a second.
    for (interpolation, keys, expected) in [
        ("STEP", &[0.0, 1.0][..], 0.0),
        ("LINEAR", &[0.0, 1.0], 0.25),
        ("CUBICSPLINE", &[9.0, 0.0, 2.0, -1.0, 1.0, 9.0], 0.8125),
    ] {
        let mut gltf = Gltf::parse(&robot_glb());
        let channel = Channel {
            interpolation,
            values: keys.iter().map(|&key| vec![key; 3]).collect(),
            ..Channel::constant(0, "translation", &[1.0, 3.0], vec![])
        };
        gltf.edit_animation(0, |channels| *channels = vec![channel]);
        let scene = read_gltf(&gltf.glb(), &[0]).unwrap();
        assert_eq!(scene.motions[0].frame_count(), 61);
        assert_eq!(
            scene.motions[0].pose(15)[0].translation,
            DVec3::splat(expected)
        );
    }
}

#[test]
fn an_armatures_scale_goes_into_the_lengths() {
    let mut gltf = Gltf::parse(&robot_glb());
    let armature = gltf.node("Armature");
    gltf.json["nodes"][armature]["scale"] = vec![0.25; 3].into();
    let [small, usual] = [gltf.glb(), robot_glb()].map(|glb| read_gltf(&glb, &[0]).unwrap());
    for (small, usual) in small.motions[0]
        .pose(4)
        .iter()
        .zip(usual.motions[0].pose(4))
    {
        assert_eq!(
            (small.translation * 4.0, small.scale),
            (usual.translation, usual.scale)
        );
    }
}

#[test]
fn one_game_converts_to_another_upright_and_at_its_rate() {
    let robot = Robot::new(Format::Ala2);
    let output = convert(&robot.sandbox, &robot.original, Format::Ff7, &[]);
    assert_same_joints(&robot.exported.glb(), &output, Format::Ff7, 512.0);
    assert_eq!(
        motions(&output)[0].frame_count() + 1,
        robot::scene(Format::Ff7).motions[0].frame_count()
    );
}

#[test]
fn sister_formats_keep_their_stored_values() {
    let Robot {
        sandbox,
        original,
        result,
        ..
    } = Robot::new(Format::Ala1);
    ossicle!(sandbox, "convert", original, "--to", "ala2", "-o", result).fine();
    assert_eq!(robot::open(&result).document.format(), Format::Ala2);
    assert_eq!(motions(&result), motions(&original));
}

#[test]
fn a_folder_converts_in_one_call_past_bad_files() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.glb", robot_glb());
    sandbox.write("in/deep/b.GLB", robot_glb());
    sandbox.write("in/cut.glb", &robot_glb()[..100]);
    sandbox.write("in/notes.txt", "not a model");
    let run = ossicle!(sandbox, "convert", "in", "--to", "x8pc", "-o", "out");
    assert!(
        run.refused("cut.glb: the file ends")
            .stderr
            .contains("skipped 1 file")
    );
    assert_eq!(sandbox.read("out/a.x8pc"), sandbox.read("out/deep/b.x8pc"));
    assert_eq!(motions(&sandbox.path("out/a.x8pc")).len(), 3);
}
