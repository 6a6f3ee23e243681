//! Broken and oversized glTF files are refused by name, and nothing panics.

use crate::common::{Sandbox, ossicle};
use crate::library::read_gltf;
use ossicle_encoders::{Axes, demo};
use ossicle_test_support::gltf::Gltf;
use ossicle_tools::gltf;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use std::sync::LazyLock;

static ROBOT: LazyLock<Gltf> = LazyLock::new(|| {
    let mut scene = demo::scene(&Axes::GLTF, 5.0);
    scene.motions.truncate(1);
    scene.meshes[0].triangles.truncate(2);
    scene.meshes[0].vertices.truncate(8);
    Gltf::parse(&gltf::write(&scene).unwrap())
});

fn read(bytes: &[u8]) -> Result<(), String> {
    read_gltf(bytes, &[])
        .map(drop)
        .map_err(|error| format!("{error:#}"))
}

#[test]
fn each_bad_field_is_named() {
    read(&ROBOT.glb()).unwrap();
    let times = &ROBOT.json["animations"][0]["samplers"][0]["input"];
    let times = format!("/accessors/{times}");
    for (parent, key, value, cause) in [
        ("/asset", "version", json!("1.0"), "only 2.0 is read"),
        ("/asset", "minVersion", json!("2.1"), "only 2.0 is read"),
        (
            "",
            "extensionsRequired",
            json!(["EXT_mesh_gpu_instancing"]),
            "the extension EXT_mesh_gpu_instancing",
        ),
        ("", "scene", json!(7), "there is no scene 7"),
        ("/nodes/3", "children", json!([999]), "there is no node 999"),
        ("/nodes/3", "children", json!([1]), "node 1 has two parents"),
        (
            "/nodes/3",
            "children",
            json!([ROBOT.node("Armature")]),
            "do not lead to a root",
        ),
        (
            "/skins/0",
            "joints",
            json!([999]),
            "skin 0: there is no node 999",
        ),
        (
            "/animations/0/channels/0",
            "sampler",
            json!(999),
            "there is no sampler 999",
        ),
        (&times, "count", json!(2.5), "2.5 is not a whole number"),
        (
            "/animations/0/samplers/0",
            "interpolation",
            json!("CUBICSPLINE"),
            "key times and",
        ),
        (
            "/animations/0/samplers/0",
            "output",
            json!(0),
            "it is VEC3, not VEC4",
        ),
        (&times, "count", json!(0), "it has no keys"),
        (&times, "count", json!(99), "runs past buffer view"),
        (
            &times,
            "count",
            json!(u64::MAX),
            "more than the buffers hold",
        ),
        (
            &times,
            "byteOffset",
            json!(u64::MAX),
            "runs past buffer view",
        ),
        (&times, "componentType", json!(1), "not a component type"),
        (&times, "bufferView", json!(0), "key times go backwards"),
        (
            "/bufferViews/0",
            "byteLength",
            json!(u64::MAX),
            "runs past its buffer",
        ),
        (
            "/meshes/0/primitives/0",
            "material",
            json!(99),
            "mesh 0: there is no material 99",
        ),
    ] {
        let mut gltf = ROBOT.clone();
        gltf.json.pointer_mut(parent).unwrap()[key] = value;
        let message = read(&gltf.glb()).unwrap_err();
        assert!(message.contains(cause), "{parent}/{key}: {message}");
    }
}

#[test]
fn keys_that_are_not_finite_or_days_apart_are_refused() {
    for (time, cause) in [(f64::NAN, "not a finite number"), (1e30, "past the limit")] {
        let mut gltf = ROBOT.clone();
        gltf.edit_channels(|channel| *channel.times.last_mut().unwrap() = time);
        assert!(read(&gltf.glb()).unwrap_err().contains(cause));
    }
}

#[test]
fn every_cut_is_refused_and_trailing_bytes_are_not() {
    let glb = ROBOT.glb();
    for len in (0..40).chain((40..glb.len()).step_by(199)) {
        assert!(read(&glb[..len]).is_err(), "cut at {len}");
    }
    read(&[&glb[..], b"trailing bytes"].concat()).unwrap();
}

#[test]
fn buffers_outside_the_files_folder_are_not_loaded() {
    let sandbox = Sandbox::new();
    sandbox.write("outside.bin", &ROBOT.data);
    let absolute = sandbox.path("outside.bin").display().to_string();
    let uris = [
        "../outside.bin",
        "%2E%2E/outside.bin",
        &absolute,
        "file:outside.bin",
        #[cfg(unix)]
        "link.bin",
    ];
    sandbox.write("in/robot.gltf", "");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&absolute, sandbox.path("in/link.bin")).unwrap();
    for uri in uris {
        sandbox.write("in/robot.gltf", ROBOT.text(uri));
        ossicle!(
            sandbox,
            "convert",
            "in/robot.gltf",
            "--to",
            "ala1",
            "-o",
            "out.ala"
        )
        .refused("only files inside the glTF file's own folder");
    }
    assert!(
        read(ROBOT.text("outside.bin").as_bytes())
            .unwrap_err()
            .contains("own folder")
    );
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

proptest! {
    #![proptest_config(ossicle_test_support::seeded(300))]

    #[test]
    fn any_numbers_give_a_checked_scene_or_an_error(
        changes in prop::collection::vec((any::<Index>(), prop_oneof![0..40_u64, Just(u64::MAX)]), 1..4),
    ) {
        let mut gltf = ROBOT.clone();
        let mut numbers = numbers(&mut gltf.json);
        for (place, value) in changes {
            **place.get_mut(&mut numbers) = value.into();
        }
        if let Ok(scene) = read_gltf(&gltf.glb(), &[]) {
            prop_assert!(scene.check().is_ok());
        }
    }
}
