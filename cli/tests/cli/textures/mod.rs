//! Textures, on a square card whose quarters are red, green, blue and yellow.

mod alamo;
mod consoles;
mod gltf;
mod judge;

use crate::common::Sandbox;
use ossicle_test_support::gltf::Gltf;
use ossicle_test_support::textured::{self, longs, quarter_numbers};
use serde_json::json;
use zune_png::PngEncoder;
use zune_png::zune_core::{bit_depth::BitDepth, colorspace::ColorSpace, options::EncoderOptions};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const YELLOW: [u8; 3] = [255, 255, 0];
const WHITE: [u8; 3] = [255; 3];
/// Row by row from the top.
const QUARTERS: [[u8; 3]; 4] = [RED, GREEN, BLUE, YELLOW];

/// The image as a PNG file, with an alpha of zero in its last quarter.
fn png() -> Vec<u8> {
    let pixel = |quarter: usize| {
        QUARTERS[quarter]
            .into_iter()
            .chain([255 * u8::from(quarter < 3)])
    };
    let (pixels, mut file) = (
        Vec::from_iter(quarter_numbers(4).flat_map(pixel)),
        Vec::new(),
    );
    let options = EncoderOptions::new(4, 4, ColorSpace::RGBA, BitDepth::Eight);
    PngEncoder::new(&pixels, options).encode(&mut file).unwrap();
    file
}

/// The card, facing +Z, with two triangles in each quarter and its image inside the file.
fn card() -> Gltf {
    let mut file =
        Gltf::new(json!({"scenes": [{"nodes": [0]}], "nodes": [{"name": "card", "mesh": 0}]}));
    let corners = [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]];
    let uvs = (0..4).flat_map(|quarter| corners.map(|[u, v]| [u + quarter % 2, v + quarter / 2]));
    let uvs = Vec::from_iter(uvs.map(|uv| uv.map(|it| f64::from(it) / 2.0).to_vec()));
    let positions = file.add_floats(&Vec::from_iter(
        uvs.iter().map(|uv| vec![uv[0], 1.0 - uv[1], 0.0]),
    ));
    let attributes = json!({"POSITION": positions, "TEXCOORD_0": file.add_floats(&uvs)});
    file.json["meshes"] =
        json!([{"name": "card", "primitives": [{"attributes": attributes, "material": 0}]}]);
    file.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    file.json["textures"] = json!([{"source": 0}]);
    file.json["images"] = json!([{"name": "Face", "bufferView": file.add_view(&png())}]);
    file
}

/// A folder with `file` as `card.glb`, converted to `format` at `output`.
fn converted(file: &Gltf, format: &str, output: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("card.glb", file.glb());
    sandbox
        .line(&format!("convert card.glb --to {format} -o {output}"))
        .fine();
    sandbox
}
