//! The glTF evaluator, against values worked out on paper.

use glam::{DMat4, DQuat, DVec3};
use ossicle_test_support::gltf::{Channel, Gltf};
use serde_json::json;
use std::f64::consts::FRAC_PI_2;

#[track_caller]
fn assert_near(found: DVec3, expected: [f64; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-6), "{found}");
}

fn channel(path: &str, interpolation: &'static str, values: &[&[f64]]) -> Channel {
    Channel {
        interpolation,
        values: values.iter().map(|&value| value.into()).collect(),
        ..Channel::constant(1, path, &[1.0, 3.0], Vec::new())
    }
}

#[test]
fn each_interpolation_holds_its_ends_and_fills_between() {
    let at = |channel: Channel| [0.0, 1.5, 3.0, 4.0].map(|time| channel.at(time)[0]);
    let ends: [&[f64]; 2] = [&[2.0], &[6.0]];
    assert_eq!(at(channel("scale", "STEP", &ends)), [2.0, 2.0, 6.0, 6.0]);
    assert_eq!(at(channel("scale", "LINEAR", &ends)), [2.0, 3.0, 6.0, 6.0]);
    // t³, which a spline with its slopes follows exactly.
    let cube: [&[f64]; 6] = [&[99.0], &[1.0], &[3.0], &[27.0], &[27.0], &[99.0]];
    assert_eq!(
        at(channel("scale", "CUBICSPLINE", &cube)),
        [1.0, 3.375, 27.0, 27.0]
    );
}

#[test]
fn a_rotation_goes_the_short_way_at_an_even_pace() {
    let end = (-DQuat::from_rotation_z(2.0)).to_array();
    let found = channel("rotation", "LINEAR", &[&[0.0, 0.0, 0.0, 1.0], &end]).at(1.5);
    assert!(DQuat::from_slice(&found).abs_diff_eq(DQuat::from_rotation_z(0.5), 1e-12));
}

/// An arm along X under a holder that is twice as tall. One vertex hangs on the hand, and one is
/// shared by the shoulder and the hand.
fn arm() -> Gltf {
    let mut gltf = Gltf::new(json!({
        "scenes": [{"nodes": [3, 0]}],
        "nodes": [
            {"children": [1], "scale": [1, 2, 1]},
            {"children": [2]},
            {"translation": [1, 0, 0], "mesh": 0},
            {"translation": [9, 9, 9], "mesh": 0, "skin": 0},
            {"name": "in no scene", "mesh": 0},
        ],
    }));
    let inverses =
        [0.0, -1.0].map(|x| DMat4::from_translation(DVec3::X * x).to_cols_array().into());
    gltf.json["skins"] =
        json!([{"joints": [1, 2], "inverseBindMatrices": gltf.add_floats(&inverses)}]);
    let view = gltf.add_view(&[0, 1, 0, 0, 51, 204, 0, 0]);
    let mut bytes = |offset: usize, is_normalized: bool| {
        let accessor = json!({"bufferView": view, "byteOffset": offset, "componentType": 5121,
            "normalized": is_normalized, "count": 1, "type": "VEC4"});
        gltf.push("accessors", accessor)
    };
    let (joints, weights) = (bytes(0, false), bytes(4, true));
    let [position, offset] = [1.0, 4.0].map(|x| gltf.add_floats(&[vec![x, 0.0, 0.0]]));
    gltf.json["meshes"] = json!([{"weights": [0.25], "primitives": [{
        "attributes": {"POSITION": position, "JOINTS_0": joints, "WEIGHTS_0": weights},
        "targets": [{"POSITION": offset}],
    }]}]);
    Gltf::parse(&gltf.glb())
}

#[test]
fn an_uneven_scale_stretches_what_turns_below_it() {
    let raised = DQuat::from_rotation_z(FRAC_PI_2).to_array().into();
    let world = arm().world(&[Channel::constant(1, "rotation", &[0.0], raised)], 0.0);
    assert_near(world[2].transform_point3(DVec3::ZERO), [0.0, 2.0, 0.0]);
    assert_near(world[2].transform_point3(DVec3::Y), [-1.0, 2.0, 0.0]);
}

#[test]
fn vertices_follow_their_node_or_their_joints() {
    let (arm, raised) = (arm(), DQuat::from_rotation_z(FRAC_PI_2).to_array().into());
    let world = arm.world(&[Channel::constant(2, "rotation", &[0.0], raised)], 0.0);
    let [rigid, skinned] = arm.vertices(&world)[..] else {
        panic!("the scene has two vertices");
    };
    // The morph target puts the vertex at x = 2.
    assert_near(rigid, [1.0, 4.0, 0.0]);
    assert_near(skinned, [0.2 * 2.0 + 0.8, 0.8 * 2.0, 0.0]);
}
