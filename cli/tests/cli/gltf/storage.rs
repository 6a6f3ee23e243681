//! The same numbers, stored in each way that glTF allows, give the same result.

use super::forms::gives_the_same_result;
use super::robot::Robot;
use ossicle_test_support::gltf::Gltf;
use ossicle_tools::Format;
use serde_json::{Value, json};

/// Replaces the output accessor of every rotation by what `store` makes of its values.
fn store_rotations(gltf: &mut Gltf, store: impl Fn(&mut Gltf, &[Vec<f64>]) -> Value) {
    for animation in 0..gltf.list("animations").len() {
        for (sampler, channel) in gltf.channels(animation).iter().enumerate() {
            if channel.path == "rotation" {
                let mut accessor = store(gltf, &channel.values);
                accessor["count"] = channel.values.len().into();
                accessor["type"] = "VEC4".into();
                let accessor = gltf.push("accessors", accessor);
                gltf.json["animations"][animation]["samplers"][sampler]["output"] = accessor.into();
            }
        }
    }
}

#[test]
fn rotations_as_normalised_shorts() {
    let robot = Robot::new(Format::Ff7);
    let mut gltf = robot.exported.clone();
    store_rotations(&mut gltf, |gltf, keys| {
        let shorts = keys
            .iter()
            .flatten()
            .map(|part| (part * 32767.0).round() as i16);
        let view = gltf.add_view(&Vec::from_iter(shorts.flat_map(i16::to_le_bytes)));
        json!({"bufferView": view, "componentType": 5122, "normalized": true})
    });
    robot.import(&gltf, &[]).fine();
    assert!(robot.has_original_bytes());
}

#[test]
fn sparse_accessors() {
    gives_the_same_result(|gltf| {
        store_rotations(gltf, |gltf, keys| {
            let indices = gltf.add_view(&Vec::from_iter(0..keys.len() as u8));
            let values = gltf.add_floats(keys);
            json!({"componentType": 5126, "sparse": {
                "count": keys.len(),
                "indices": {"bufferView": indices, "componentType": 5121},
                "values": {"bufferView": gltf.json["accessors"][values]["bufferView"]},
            }})
        });
    });
}

#[test]
fn interleaved_accessors() {
    gives_the_same_result(|gltf| {
        store_rotations(gltf, |gltf, keys| {
            let padded = keys.iter().flat_map(|key| [9.0].iter().chain(key));
            let view = gltf.add_view(&Vec::from_iter(
                padded.flat_map(|&v| (v as f32).to_le_bytes()),
            ));
            gltf.json["bufferViews"][view]["byteStride"] = 20.into();
            json!({"bufferView": view, "byteOffset": 4, "componentType": 5126})
        });
    });
}

fn base64(bytes: &[u8]) -> String {
    let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digit = |group: &[u8], place: usize| {
        let bits = (0..3).fold(0, |bits, n| {
            bits << 8 | usize::from(*group.get(n).unwrap_or(&0))
        });
        let is_used = place <= group.len();
        if is_used {
            char::from(digits[bits >> (18 - 6 * place) & 63])
        } else {
            '='
        }
    };
    (bytes
        .chunks(3)
        .flat_map(|group| (0..4).map(move |place| digit(group, place))))
    .collect()
}

#[test]
fn text_with_a_bin_file_or_a_data_uri_as_windows_saves_it() {
    let robot = Robot::new(Format::Ff7);
    let (sandbox, gltf) = (&robot.sandbox, &robot.exported);
    sandbox.write("text/data/my robot.bin", &gltf.data);
    let data_uri = format!(
        "data:application/octet-stream;base64,{}",
        base64(&gltf.data)
    );
    for uri in ["data/my%20robot.bin", "./data/my robot.bin", &data_uri] {
        let text = format!("\u{FEFF}{}\r\n", gltf.text(uri).replace('\n', "\r\n"));
        sandbox.write("text/ROBOT.GLTF", text);
        robot.import_file("text/ROBOT.GLTF", &[]).fine();
        assert!(robot.has_original_bytes());
    }
}
