//! Meshes land where glTF puts them, and stay visible.

use super::{Converted, KEPT_METRES, input};
use crate::motion::judge::{face_error, faces, key_times};
use ossicle_test_support::gltf::Gltf;
use serde_json::json;

#[track_caller]
fn assert_same_faces(wanted: &Gltf, found: &Gltf, times: &[f64]) {
    for &time in times {
        let (wanted, found) = (faces(wanted, time), faces(found, time));
        assert_eq!(wanted.len(), found.len());
        let error = face_error(&wanted, &found);
        assert!(error < KEPT_METRES, "{error} m at {time} s");
    }
}

#[test]
fn ala_has_the_faces_of_every_frame_and_the_rigid_formats_of_the_first() {
    for name in [
        "reed",
        "saved-bent",
        "saved-squashed",
        "six-weights",
        "still-pot",
        "two-scenes",
        "shape-key-on",
    ] {
        let name = &format!("{name}.glb");
        let plant = input(name);
        println!("{name}");
        assert_same_faces(
            &plant,
            &Converted::new(name, "ala2").exported(),
            &key_times(&plant.channels(0)),
        );
        for format in ["x8pc", "ff7-psx"] {
            assert_same_faces(&plant, &Converted::new(name, format).exported(), &[0.0]);
        }
    }
}

#[test]
fn a_vertex_with_no_usable_weights_stays_near_the_rest() {
    let reed = input("reed.glb");
    for name in ["nan-weight.glb", "part-without-weights.glb"] {
        let converted = Converted::new(name, "ala2");
        assert!(converted.run.stderr.contains("no usable weights"));
        let (plant, back) = (input(name), converted.exported());
        for time in key_times(&reed.channels(0)) {
            let (mut wanted, found) = (faces(&plant, time), faces(&back, time));
            assert_eq!(wanted.len(), found.len());
            assert!(found.iter().flatten().all(|corner| corner.length() < 3.0));
            // The evaluator gives those vertices no place, or the origin.
            wanted.retain(|face| face.iter().all(|corner| corner.length() > 0.0));
            assert!(wanted.len() >= 3 && face_error(&wanted, &found) < KEPT_METRES);
        }
    }
}

#[test]
fn compressed_files_give_the_same_model() {
    let plain = Converted::new("reed.glb", "ala2");
    let meshopt = Converted::new("meshopt.glb", "ala2");
    for name in ["out", "out.alo"] {
        assert_eq!(meshopt.sandbox.read(name), plain.sandbox.read(name));
    }
    let reed = input("reed.glb");
    assert_same_faces(
        &reed,
        &Converted::new("draco.glb", "ala2").exported(),
        &key_times(&reed.channels(0)),
    );
}

#[test]
fn a_double_sided_face_is_seen_from_behind_unless_its_shape_is_closed() {
    let mut plant = input("reed.glb");
    let corners =
        [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|it| Vec::from(it.map(f64::from)));
    let solid = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3].map(|corner| corners[corner].clone());
    let solid = json!({"primitives": [{"attributes": {"POSITION": plant.add_floats(&solid)}, "material": 0}]});
    let node = json!({"mesh": plant.push("meshes", solid)});
    let (node, root) = (plant.push("nodes", node), plant.joints()[0]);
    plant.json["nodes"][root]["children"] = [plant.children(root), vec![node]].concat().into();
    plant.json["materials"] = json!([{"doubleSided": true}]);
    plant.json["meshes"][0]["primitives"][0]["material"] = 0.into();

    let backs = faces(&input("reed.glb"), 0.0)
        .into_iter()
        .map(|[a, b, c]| [a, c, b]);
    let wanted = Vec::from_iter(faces(&plant, 0.0).into_iter().chain(backs));
    for format in ["ala2", "x8pc", "ff7-psx"] {
        let found = faces(&Converted::of(&plant.glb(), format).exported(), 0.0);
        assert_eq!(found.len(), wanted.len(), "{format}");
        assert!(face_error(&wanted, &found) < KEPT_METRES, "{format}");
    }
}

#[test]
fn a_character_with_no_animation_is_written_at_rest() {
    for format in ["ala2", "x8pc", "ff7-psx"] {
        assert_same_faces(
            &input("t-pose.glb"),
            &Converted::new("t-pose.glb", format).exported(),
            &[0.0],
        );
    }
    let Converted { sandbox, .. } = Converted::new("t-pose.glb", "ala2");
    sandbox
        .line("convert in.glb --to ala2 -o alone/plant.alo")
        .fine();
    assert_eq!(sandbox.read("alone/plant.alo"), sandbox.read("out.alo"));
    assert!(!sandbox.path("alone/plant.ala").exists());
}
