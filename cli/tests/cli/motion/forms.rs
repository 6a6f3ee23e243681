//! The same character, written in each of the ways that exporters have, keeps its joints and faces.

use super::input::{Keys, Recipe, Rig, Seam};
use super::judge::{Comparison, face_error, faces};
use crate::common::Sandbox;
use ossicle_encoders::glam::{DMat4, DQuat, DVec3};
use ossicle_test_support::gltf::{Gltf, number, quat};
use ossicle_test_support::reference::Player;
use ossicle_test_support::seeded;
use proptest::prelude::RngExt;
use proptest::test_runner::{TestRng, TestRunner};
use serde_json::{Value, json};

const KEPT_METRES: f64 = 0.01;

type Change = fn(&mut Gltf, &mut TestRng);

/// These change the figure, in ways that the evaluator follows.
const FIGURES: [(&str, Change); 7] = [
    ("saved in a pose", save_in_a_pose),
    ("heaviest weights last", spread_weights),
    ("mirrored", |gltf, _| {
        gltf.json["nodes"][0]["scale"] = json!([-1, 1, 1])
    }),
    ("props", add_props),
    ("shape key", add_shape_key),
    ("draft scene", add_draft_scene),
    ("centimetres", bind_in_centimetres),
];

/// These change only how it is written.
const SPELLINGS: [(&str, Change); 5] = [
    ("pointers", point_at_nodes),
    ("channels twice", |gltf, _| {
        let channels = gltf.json["animations"][0]["channels"]
            .as_array_mut()
            .unwrap();
        channels.extend(channels.clone());
    }),
    ("an animation a channel", split_animation),
    ("no positions", |gltf, _| {
        let parts = gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap();
        parts.push(json!({"attributes": {}}));
    }),
    ("whole floats", |gltf, _| write_as_floats(&mut gltf.json)),
];

fn point(random: &mut TestRng, reach: f64) -> Vec<f64> {
    Vec::from([(); 3].map(|()| random.random_range(-reach..reach)))
}

fn attribute<'a>(gltf: &'a mut Gltf, name: &str) -> &'a mut Value {
    &mut gltf.json["meshes"][0]["primitives"][0]["attributes"][name]
}

fn save_in_a_pose(gltf: &mut Gltf, random: &mut TestRng) {
    for node in gltf.joints() {
        let turn = DQuat::from_scaled_axis(DVec3::from_slice(&point(random, 1.5)));
        gltf.json["nodes"][node]["rotation"] =
            json!((quat(&gltf.rest(node, "rotation")) * turn).to_array());
    }
}

/// Each vertex keeps its own joint in the second set, and shares a little with the first two joints.
fn spread_weights(gltf: &mut Gltf, _: &mut TestRng) {
    let count = 3 * gltf.joints().len();
    let joints = json!({"bufferView": gltf.add_view(&[0, 1, 0, 1].repeat(count)), "componentType": 5121,
        "count": count, "type": "VEC4"});
    *attribute(gltf, "JOINTS_1") = attribute(gltf, "JOINTS_0").clone();
    *attribute(gltf, "JOINTS_0") = gltf.push("accessors", joints).into();
    *attribute(gltf, "WEIGHTS_0") = gltf.add_floats(&vec![vec![0.05; 4]; count]).into();
    *attribute(gltf, "WEIGHTS_1") = gltf
        .add_floats(&vec![vec![0.8, 0.0, 0.0, 0.0]; count])
        .into();
}

/// One on a bone and mirrored, and two that never move.
fn add_props(gltf: &mut Gltf, random: &mut TestRng) {
    let corners = gltf.add_floats(&[(); 3].map(|()| point(random, 0.3)));
    let mesh = gltf.push(
        "meshes",
        json!({"primitives": [{"attributes": {"POSITION": corners}}]}),
    );
    let [held, first, second] = [-1, 1, -1].map(|side| {
        gltf.push(
            "nodes",
            json!({"mesh": mesh, "translation": point(random, 0.5), "scale": [side, 1, 1]}),
        )
    });
    let hand = gltf.joints()[1];
    gltf.json["nodes"][hand]["children"] = [gltf.children(hand), vec![held]].concat().into();
    gltf.json["scenes"][0]["nodes"] = json!([0, 1, first, second]);
}

fn add_shape_key(gltf: &mut Gltf, random: &mut TestRng) {
    let offsets = Vec::from_iter((0..3 * gltf.joints().len()).map(|_| point(random, 0.1)));
    gltf.json["meshes"][0]["primitives"][0]["targets"] =
        json!([{"POSITION": gltf.add_floats(&offsets)}]);
    gltf.json["meshes"][0]["weights"] = json!([0.1]);
    gltf.json["nodes"][1]["weights"] = json!([0.7]);
}

fn add_draft_scene(gltf: &mut Gltf, _: &mut TestRng) {
    let draft = gltf.push("nodes", json!({"mesh": 0, "translation": [3, 0, 0]}));
    gltf.list("scenes").insert(0, json!({"nodes": [draft]}));
    gltf.json["scene"] = 1.into();
}

/// The vertices have units and an origin of their own, which the inverse bind matrices undo.
fn bind_in_centimetres(gltf: &mut Gltf, _: &mut TestRng) {
    let space = DMat4::from_scale_rotation_translation(
        DVec3::splat(100.0),
        DQuat::from_rotation_x(1.6),
        DVec3::splat(20.0),
    );
    let positions = attribute(gltf, "POSITION").clone();
    let moved = |it: &Vec<f64>| {
        space
            .transform_point3(DVec3::from_slice(it))
            .to_array()
            .into()
    };
    *attribute(gltf, "POSITION") = gltf
        .add_floats(&Vec::from_iter(gltf.floats(&positions).iter().map(moved)))
        .into();
    let inverses = gltf.floats(&gltf.json["skins"][0]["inverseBindMatrices"]);
    let undone = |it: &Vec<f64>| {
        (DMat4::from_cols_slice(it) * space.inverse())
            .to_cols_array()
            .into()
    };
    gltf.json["skins"][0]["inverseBindMatrices"] = gltf
        .add_floats(&Vec::from_iter(inverses.iter().map(undone)))
        .into();
}

fn point_at_nodes(gltf: &mut Gltf, _: &mut TestRng) {
    gltf.json["extensionsRequired"] = json!(["KHR_animation_pointer", "KHR_materials_unlit"]);
    for channel in gltf.json["animations"][0]["channels"]
        .as_array_mut()
        .unwrap()
    {
        let Value::Object(target) = channel["target"].take() else {
            panic!("no target")
        };
        let pointer = format!(
            "/nodes/{}/{}",
            number(&target["node"]),
            target["path"].as_str().unwrap()
        );
        channel["target"] = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    }
}

fn split_animation(gltf: &mut Gltf, _: &mut TestRng) {
    let whole = gltf.json["animations"][0].take();
    let part = |channel| json!({"samplers": whole["samplers"], "channels": [channel]});
    gltf.json["animations"] = whole["channels"]
        .as_array()
        .unwrap()
        .iter()
        .map(part)
        .collect();
}

fn write_as_floats(value: &mut Value) {
    match value {
        Value::Number(number) => *value = number.as_f64().into(),
        Value::Array(items) => items.iter_mut().for_each(write_as_floats),
        Value::Object(fields) => fields.values_mut().for_each(write_as_floats),
        _ => {}
    }
}

pub fn assert_reads_every_form(format: &str) {
    let mut runner = TestRunner::new(seeded(2));
    let random = runner.rng();
    let recipe = Recipe {
        keys: Keys::Linear,
        seam: Seam::Once,
        rig: Rig::Rigid,
        rate: 15.0,
    };
    // Each form alone, and then in random company.
    for case in 0..2 * FIGURES.len() {
        let (mut input, mut forms) = (recipe.make(random), Vec::new());
        let mut apply = |gltf: &mut Gltf, changes: &[(&'static str, Change)]| {
            for (place, (name, change)) in changes.iter().enumerate() {
                if place == case % changes.len() || case >= FIGURES.len() && random.random_bool(0.5)
                {
                    change(gltf, random);
                    forms.push(*name);
                }
            }
        };
        apply(&mut input, &FIGURES);
        let mut spelled = input.clone();
        apply(&mut spelled, &SPELLINGS);

        let sandbox = Sandbox::new();
        sandbox.write("in.glb", spelled.glb());
        sandbox
            .line(&format!("convert in.glb --join --to {format} -o out"))
            .fine();
        let output = Player::open(format, &sandbox.path("out"), 0);
        let times = &input.channels(0)[0].times;
        let joint_error =
            Comparison::new(&input, &output, times, |time| time).joint_error(|_| true);
        assert!(
            joint_error < KEPT_METRES,
            "{forms:?}: a joint strays {joint_error}"
        );

        // ALA skins its vertices. A rigid format has them right where a bone has them to itself.
        let times = match format {
            "acl" | "civ-v0" | "civ-v1" => continue,
            "ala1" | "ala2" => times,
            _ if forms.contains(&"heaviest weights last") => &times[..1],
            _ => &times[..],
        };
        sandbox.line("export out -o back.glb").fine();
        let back = Gltf::parse(&sandbox.read("back.glb"));
        for &time in times {
            let (wanted, found) = (faces(&input, time), faces(&back, time));
            let error = face_error(&wanted, &found).max(face_error(&found, &wanted));
            assert!(
                error < KEPT_METRES,
                "{forms:?}: at {time} s a face strays {error}"
            );
        }
    }
}
