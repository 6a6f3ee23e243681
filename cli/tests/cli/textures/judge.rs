//! What a viewer shows of a flat card, in an export and in a preview.

use crate::common::Sandbox;
use ossicle_encoders::glam::{DMat3, DVec2, DVec3};
use ossicle_test_support::gltf::{Gltf, number};
use serde_json::Value;
use zune_png::PngDecoder;
use zune_png::zune_core::bytestream::ZCursor;

/// A `.glb` file, seen along Z.
pub struct Front {
    pub file: Gltf,
    corners: [DVec2; 2],
}

impl Front {
    /// The export of `name`, and what was said about it.
    pub fn of(sandbox: &Sandbox, name: &str) -> (Self, String) {
        let said = sandbox
            .line(&format!("export {name} -o export.glb"))
            .fine()
            .stderr;
        let file = Gltf::parse(&sandbox.read("export.glb"));
        let points = file.vertices(&file.world(&[], 0.0));
        let corners = [DVec2::min, DVec2::max]
            .map(|end| points.iter().map(|it| it.truncate()).reduce(end).unwrap());
        (Self { file, corners }, said)
    }

    /// The colours in the middles of the card's quarters, row by row from the top.
    pub fn quarters(&self) -> [Option<[u8; 3]>; 4] {
        [[0.24, 0.27], [0.74, 0.27], [0.24, 0.77], [0.74, 0.77]].map(|point| self.at(point))
    }

    /// The colour at these shares of the width and height from the top left, unless there is a hole.
    /// Surfaces at one depth would flicker, so they fail the test.
    pub fn at(&self, [x, y]: [f64; 2]) -> Option<[u8; 3]> {
        let [least, most] = self.corners;
        let point = least + (most - least) * DVec2::new(x, 1.0 - y);
        let meshes = self.file.json["meshes"].as_array().unwrap().iter();
        let parts = meshes.flat_map(|mesh| mesh["primitives"].as_array().unwrap());
        let mut hits = Vec::from_iter(parts.flat_map(|part| self.hits(part, point)));
        hits.sort_by(|a, b| b.0.total_cmp(&a.0));
        assert!(hits.len() < 2 || hits[0].0 > hits[1].0, "{hits:?}");
        hits.first().map(|hit| hit.1)
    }

    /// The depth and colour of each triangle of `part` that faces the viewer at `point`.
    fn hits(&self, part: &Value, point: DVec2) -> Vec<(f64, [u8; 3])> {
        let attribute = |name: &str| self.file.floats(&part["attributes"][name]);
        let (positions, colors) = (attribute("POSITION"), attribute("COLOR_0"));
        let material = &self.file.json["materials"][number(&part["material"])];
        let hit = |corners: &[Vec<f64>; 3]| {
            let corners = corners.each_ref().map(|it| it[0] as usize);
            let matrix = DMat3::from_cols_array_2d(
                &corners.map(|it| [positions[it][0], positions[it][1], 1.0]),
            );
            let shares = (matrix.determinant() > 0.0).then(|| matrix.inverse() * point.extend(1.0));
            let shares = shares.filter(|shares| shares.min_element() >= 0.0)?;
            let mixed = |values: &[Vec<f64>], at: usize| {
                DVec3::from(corners.map(|it| values[it][at])).dot(shares)
            };
            let mut texel = [255; 4];
            if let Some(texture) = material["pbrMetallicRoughness"].get("baseColorTexture") {
                let uvs = attribute("TEXCOORD_0");
                texel = self.texel(
                    number(&texture["index"]),
                    [0, 1].map(|axis| mixed(&uvs, axis)),
                );
            }
            let color = [0, 1, 2].map(|at| srgb(mixed(&colors, at) * linear(texel[at])));
            (material["alphaMode"].is_null() || texel[3] >= 128)
                .then(|| (mixed(&positions, 2), color))
        };
        self.file
            .floats(&part["indices"])
            .as_chunks()
            .0
            .iter()
            .filter_map(hit)
            .collect()
    }

    pub fn texel(&self, texture: usize, [u, v]: [f64; 2]) -> [u8; 4] {
        let json = &self.file.json;
        let image = &json["images"][number(&json["textures"][texture]["source"])];
        let view = &json["bufferViews"][number(&image["bufferView"])];
        let png = &self.file.data[number(&view["byteOffset"])..][..number(&view["byteLength"])];
        let mut decoder = PngDecoder::new(ZCursor::new(png));
        let (bytes, (width, height)) =
            (decoder.decode_raw().unwrap(), decoder.dimensions().unwrap());
        let [column, row] =
            [(u, width), (v, height)].map(|(at, len)| (at.rem_euclid(1.0) * len as f64) as usize);
        let pixel = bytes
            .chunks(bytes.len() / (width * height))
            .nth(row * width + column)
            .unwrap();
        [0, 1, 2, 3].map(|channel| pixel.get(channel).copied().unwrap_or(255))
    }
}

fn linear(level: u8) -> f64 {
    let value = f64::from(level) / 255.0;
    if value <= 0.04045 {
        value / 12.92
    } else {
        ((value + 0.055) / 1.055).powf(2.4)
    }
}

fn srgb(value: f64) -> u8 {
    let distance = |level: &u8| (linear(*level) - value).abs();
    (0..=255)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap()
}

/// The colours of the card's quarters in the preview of `name`, each channel rounded to none or
/// full. The pale background and the shadow are white.
pub fn previewed_quarters(sandbox: &Sandbox, name: &str) -> [[u8; 3]; 4] {
    sandbox.line(&format!("preview {name} -o card.gif")).fine();
    let (_, pixels) = crate::outputs::decode_gif(&sandbox.read("card.gif"));
    [(110, 110), (210, 100), (110, 220), (210, 210)].map(|(x, y)| {
        let [red, green, blue, _] = pixels[y * 320 + x];
        [red, green, blue].map(|level| if level > 100 { 255 } else { 0 })
    })
}
