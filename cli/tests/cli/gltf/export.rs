//! What `export` writes.

use super::robot::{FORMATS, Robot};
use crate::common::ossicle;
use crate::library::read_gltf;
use ossicle_encoders::glam::DVec3;
use ossicle_encoders::{Axes, Character, Deviation, demo};
use ossicle_test_support::gltf::{Gltf, quat};
use ossicle_tools::Format;
use ossicle_tools::gltf;

/// The corners of the box around the meshes as `frame` of the first motion poses them.
fn bounds(scene: &Character, frame: usize) -> [DVec3; 2] {
    let rig = &scene.rig;
    let posed = rig.to_model_space(scene.motions[0].pose(frame)).into_iter();
    let skinning = Vec::from_iter(
        posed
            .zip(rig.to_model_space(&[]))
            .map(|(a, b)| a * b.inverse()),
    );
    let vertices = scene.meshes.iter().flat_map(|mesh| &mesh.vertices);
    let points = vertices.map(|vertex| vertex.skinned(&skinning));
    [DVec3::min, DVec3::max].map(|pick| points.clone().reduce(pick).unwrap())
}

fn read(glb: &[u8]) -> Character {
    read_gltf(glb, &[]).unwrap()
}

#[test]
fn a_scene_comes_back_with_its_rig_colours_and_motion() {
    let scene = demo::scene(&Axes::GLTF, 30.0);
    let back = read(&gltf::write(&scene).unwrap());
    for (a, b) in scene.rig.bones().iter().zip(back.rig.bones()) {
        assert_eq!((&a.name, a.parent), (&b.name, b.parent));
    }
    let (mesh, mesh_back) = (&scene.meshes[0], &back.meshes[0]);
    assert_eq!(mesh.triangles, mesh_back.triangles);
    for (a, b) in mesh.vertices.iter().zip(&mesh_back.vertices) {
        assert_eq!((a.color, a.bones, a.weights), (b.color, b.bones, b.weights));
        assert!(a.position.abs_diff_eq(b.position, 1e-6));
    }
    assert_eq!(back.motions.len(), 3);
    for (a, b) in scene.motions.iter().zip(&back.motions) {
        assert_eq!(
            (&a.name, a.rate, a.frame_count()),
            (&b.name, b.rate, b.frame_count())
        );
        assert!(Deviation::between(&scene.rig, a, b, 1.0).distance < 1e-6);
    }
}

#[test]
fn game_models_stand_upright_unmirrored_and_in_metres() {
    let expected = bounds(&demo::scene(&Axes::GLTF, 15.0), 3);
    for (format, frame) in [(Format::Ff7, 3), (Format::X8pc, 6), (Format::Ala2, 6)] {
        let found = bounds(&read(&Robot::new(format).exported.glb()), frame);
        for (found, expected) in found.into_iter().zip(expected) {
            assert!(
                found.abs_diff_eq(expected, 0.02),
                "{format}: {found} for {expected}"
            );
        }
    }
}

#[test]
fn quaternions_are_unit_and_keep_their_sign() {
    for format in FORMATS {
        let channels = Robot::new(format).exported.channels(0);
        for channel in channels.iter().filter(|channel| channel.path == "rotation") {
            assert!(
                channel
                    .values
                    .iter()
                    .all(|key| (quat(key).length() - 1.0).abs() < 1e-6)
            );
            assert!(
                channel
                    .values
                    .is_sorted_by(|a, b| quat(a).dot(quat(b)) >= 0.0)
            );
        }
    }
    let mut scene = demo::scene(&Axes::GLTF, 30.0);
    let plain = gltf::write(&scene).unwrap();
    let flipped = &mut scene.motions[0].pose_mut(1)[0].rotation;
    *flipped = -*flipped;
    assert_eq!(gltf::write(&scene).unwrap(), plain);
}

#[test]
fn the_scale_is_stated_and_adjustable() {
    let Robot {
        sandbox, original, ..
    } = Robot::new(Format::Ff7);
    let run = ossicle!(sandbox, "export", original, "-o", "big.glb", "--scale", "1").fine();
    assert_eq!(
        run.last_line(),
        "big.glb: 3 animations at 15 frames a second, scale 1"
    );
    let [big, usual] =
        ["big.glb", "robot.glb"].map(|name| bounds(&read(&sandbox.read(name)), 0)[1]);
    assert!(big.abs_diff_eq(usual * 512.0, 1e-3));
}

#[test]
fn chosen_clips_keep_their_names_in_a_file_each() {
    let Robot {
        sandbox,
        original,
        exported,
        ..
    } = Robot::new(Format::Ff7);
    ossicle!(
        sandbox, "export", original, "-o", "out.glb", "--split", "--clip", "2", "--clip", "1"
    )
    .fine();
    for clip in 0..3 {
        let name = &exported.json["animations"][clip]["name"];
        let path = sandbox.path(format!("out_{}.glb", name.as_str().unwrap()));
        assert_eq!(path.exists(), clip > 0);
        if clip > 0 {
            let mut split = Gltf::parse(&sandbox.read(path));
            assert_eq!(split.list("animations").len(), 1);
            assert_eq!(&split.json["animations"][0]["name"], name);
        }
    }
    ossicle!(sandbox, "export", original, "-o", "x.glb", "--clip", "9").refused("no clip 9");
}
