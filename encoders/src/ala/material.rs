//! The material of a model's meshes. Its shader draws no vertex colours, so they go in a texture.

use super::chunks::Piece;
use crate::Error;
use alloc::{collections::BTreeMap, format, string::String, vec, vec::Vec};
use ossicle::ala::id;

const SHADER: &str = "RSkinGloss.fx";
const FLOAT_PARAMETER: u32 = 0x1_0103;
const TEXTURE_PARAMETER: u32 = 0x1_0105;
/// Some loaders take no smaller texture.
const LEAST_SIDE: usize = 4;

/// A square texture with a pixel for each colour.
pub(super) struct Swatches {
    places: BTreeMap<[u8; 3], usize>,
    side: usize,
    /// It follows from the content, so models in one folder never disagree about a name.
    pub name: String,
    /// A TGA file.
    pub file: Vec<u8>,
}

impl Swatches {
    pub fn new(colors: impl Iterator<Item = [u8; 3]>) -> Self {
        let mut places = BTreeMap::new();
        for color in colors {
            let next = places.len();
            places.entry(color).or_insert(next);
        }
        let side = (places.len().saturating_sub(1).isqrt() + 1).next_power_of_two();
        let side = side.max(LEAST_SIDE);
        let mut pixels = vec![[u8::MAX; 4]; side * side];
        for (&[red, green, blue], &place) in &places {
            // The file has its bottom row first.
            pixels[(side - 1 - place / side) * side + place % side] = [blue, green, red, u8::MAX];
        }
        let [low, high] = (side as u16).to_le_bytes();
        // Uncompressed true colour, of 32 bits with 8 of them for alpha.
        let header = [
            0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, low, high, low, high, 32, 8,
        ];
        let file = [&header, pixels.as_flattened()].concat();
        Self {
            places,
            side,
            name: format!("colors_{:08x}.tga", ossicle::acl::hash(&file)),
            file,
        }
    }

    /// The texture coordinates of the middle of the pixel that has `color`.
    pub fn coordinates(&self, color: [u8; 3]) -> [f32; 2] {
        let place = self.places[&color];
        [place % self.side, place / self.side].map(|pixel| (pixel as f32 + 0.5) / self.side as f32)
    }

    /// A matt material that shows the texture, with the parameters that the games' own all have.
    pub fn material(&self) -> Result<Piece, Error> {
        let floats = |values: &[f32]| {
            Piece::longs(id::PARAMETER_VALUE, values.iter().map(|it| it.to_bits()))
        };
        let parameter =
            |id, name, value| Piece::of_fields(id, [Piece::text(id::PARAMETER_NAME, name), value]);
        let chunks = [
            Piece::text(id::SHADER, SHADER),
            parameter(id::VECTOR_PARAMETER, "Emissive", floats(&[0.0; 4]))?,
            parameter(
                id::VECTOR_PARAMETER,
                "Diffuse",
                floats(&[1.0, 1.0, 1.0, 0.0]),
            )?,
            parameter(id::VECTOR_PARAMETER, "Specular", floats(&[0.0; 4]))?,
            parameter(FLOAT_PARAMETER, "Shininess", floats(&[32.0]))?,
            parameter(
                TEXTURE_PARAMETER,
                "BaseTexture",
                Piece::text(id::PARAMETER_VALUE, &self.name),
            )?,
        ];
        Piece::container(id::MATERIAL, chunks)
    }
}
