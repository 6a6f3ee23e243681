//! glTF files.

use super::{BONES, CLIPS, FRAMES, POSES};
use crate::common::Sandbox;
use ossicle_tools::Format;
use serde_json::{Value, json};

const BUFFER_LEN: usize = 1 << 20;
const CONVERT: [&str; 1] = ["convert FILE --to ala2 -o out.ala"];

/// `joints` nodes, of which the first is held for `seconds`. All else in the buffer is zero.
fn held(sandbox: &Sandbox, joints: usize, seconds: f32) -> Value {
    let mut buffer = vec![0; BUFFER_LEN];
    buffer[4..8].copy_from_slice(&seconds.to_le_bytes());
    sandbox.write("a.bin", buffer);
    json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "a.bin", "byteLength": BUFFER_LEN}],
        "bufferViews": [{"buffer": 0, "byteLength": BUFFER_LEN}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2},
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2},
        ],
        "nodes": vec![json!({}); joints],
        "skins": [{"joints": Vec::from_iter(0..joints)}],
        "animations": [{
            "samplers": [{"input": 0, "output": 1}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }],
    })
}

fn with_clips(mut gltf: Value, count: usize) -> Value {
    gltf["animations"] = vec![gltf["animations"][0].clone(); count].into();
    gltf
}

/// Hangs on the first node a mesh of `primitives`, which all use one accessor of `count` positions.
fn with_mesh(mut gltf: Value, primitives: usize, count: u64) -> Value {
    let positions = json!({"componentType": 5126, "type": "VEC3", "count": count});
    gltf["accessors"].as_array_mut().unwrap().push(positions);
    let primitive = json!({"attributes": {"POSITION": 2}});
    gltf["meshes"] = json!([{"primitives": vec![primitive; primitives]}]);
    gltf["nodes"][0]["mesh"] = 0.into();
    gltf
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, gltf: &Value, commands: &[&str], cause: &str) {
    sandbox.write("a.gltf", gltf.to_string());
    sandbox.assert_refused("a.gltf", commands, cause);
}

#[test]
fn huge_counts_are_refused_by_convert() {
    let sandbox = Sandbox::new();
    let refused = |gltf, cause| assert_refused(&sandbox, &gltf, &CONVERT, cause);
    refused(held(&sandbox, 1, 1e9), FRAMES);
    refused(held(&sandbox, 8193, 1.0), BONES);
    refused(with_clips(held(&sandbox, 30, 30_000.0), 2), POSES);
    let small = held(&sandbox, 1, 1.0);
    // ALA adds a root, and its vertices are large.
    refused(held(&sandbox, 8192, 1.0), BONES);
    refused(
        with_mesh(small.clone(), 40, 99_999),
        "its model: 575994240 bytes in a file is past the limit",
    );
    let rigid =
        |gltf, cause| assert_refused(&sandbox, &gltf, &["convert FILE --to x8pc -o out"], cause);
    rigid(
        with_mesh(small.clone(), 1, 4_000_000),
        "more than the buffers hold",
    );
    rigid(
        with_mesh(small.clone(), 50, 99_999),
        "vertices is past the limit of 4194304",
    );
    let fast = ["convert FILE --to ff7 --rate 1e9 -o out"];
    assert_refused(&sandbox, &small, &fast, FRAMES);
}

#[test]
fn huge_counts_are_refused_on_opening() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ala2, "");
    let commands = [CONVERT[0], "import FILE --into robot.ala -o out.ala"];
    let refused = |gltf, cause| assert_refused(&sandbox, &gltf, &commands, cause);
    refused(
        held(&sandbox, 32_769, 1.0),
        "nodes is past the limit of 32768",
    );
    refused(with_clips(held(&sandbox, 1, 1.0), 4097), CLIPS);

    for (count, cause) in [
        (1 << 30, "bytes in a file is past the limit"),
        (1 << 25, "more than the buffers hold"),
    ] {
        let mut packed = held(&sandbox, 1, 1.0);
        packed["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression":
            {"buffer": 0, "byteLength": 64, "byteStride": 4, "count": count, "mode": "ATTRIBUTES"}});
        refused(packed, cause);
    }

    let mut shared = held(&sandbox, 1, 1.0);
    shared["accessors"][1] = json!({"componentType": 5126, "type": "MAT4", "count": BUFFER_LEN});
    shared["skins"] = vec![json!({"joints": [0], "inverseBindMatrices": 1}); 9].into();
    refused(
        shared,
        "numbers in glTF accessors is past the limit of 134217728",
    );
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let sandbox = Sandbox::new();
    let mut chain = held(&sandbox, 1, 0.1);
    let link = |node: usize| json!({"children": Vec::from_iter(node.checked_sub(1))});
    chain["nodes"] = (0..32_768).map(link).collect();
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let text = (chain.to_string()).replacen('{', &format!("{{\"extras\":{deep},"), 1);
    sandbox.write("a.gltf", text);
    let command = CONVERT[0].replace("FILE", "a.gltf");
    sandbox.run_capped(&command).fine();
}

#[test]
fn a_preview_is_bounded_in_triangles_times_pictures() {
    let sandbox = Sandbox::new();
    let gltf = with_mesh(held(&sandbox, 1, 2000.0), 1, 60_000);
    sandbox.write("a.gltf", gltf.to_string());
    (sandbox.run_capped("convert a.gltf --to ala2 -o a.ala")).fine();
    let cause = "triangles to draw is past the limit of 1073741824";
    sandbox.assert_refused("a.ala", &["preview FILE -o out.gif"], cause);
}
