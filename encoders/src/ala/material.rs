//! The materials of a model's meshes. Their shaders draw no vertex colours, so those go in a texture.

use super::chunks::Piece;
use crate::{Alpha, Error, Mesh, Texture};
use alloc::{collections::BTreeMap, format, string::String, vec, vec::Vec};
use glam::{DVec3, Vec3};
use ossicle::ala::id;

const FLOAT_PARAMETER: u32 = 0x1_0103;
/// Some loaders take no smaller texture.
const LEAST_SIDE: usize = 4;
/// What the name of a texture of vertex colours starts with.
pub const SWATCHES_PREFIX: &str = "colors_";
const LONGEST_STEM: usize = 32;

/// A TGA file. Its name follows from its content, so models in one folder never disagree about one.
pub(super) struct TextureFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A square texture with a pixel for each colour.
pub(super) struct Swatches {
    places: BTreeMap<[u8; 3], usize>,
    side: usize,
}

impl TextureFile {
    pub fn of(texture: &Texture) -> Result<Self, Error> {
        let letters = texture
            .image
            .name
            .chars()
            .filter(char::is_ascii_alphanumeric);
        let stem = String::from_iter(letters.take(LONGEST_STEM)).to_ascii_lowercase();
        let shown = |&pixel| match texture.alpha {
            Alpha::Add => pixel,
            alpha => alpha.resolve(pixel),
        };
        let pixels = Vec::from_iter(texture.image.pixels().iter().map(shown));
        let prefix = match stem.as_str() {
            "" | "colors" => "texture_".into(),
            stem => format!("{stem}_"),
        };
        Self::new(&prefix, texture.image.size(), &pixels)
    }

    fn new(prefix: &str, [width, height]: [usize; 2], pixels: &[[u8; 4]]) -> Result<Self, Error> {
        // Uncompressed true colour, of 32 bits with 8 of them for alpha, and the bottom row first.
        let mut bytes = vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        for side in [width, height] {
            bytes.extend(
                u16::try_from(side)
                    .or(Err(crate::Cause::ValueOutOfRange))?
                    .to_le_bytes(),
            );
        }
        bytes.extend([32, 8]);
        for &[red, green, blue, alpha] in pixels.rchunks(width).flatten() {
            bytes.extend([blue, green, red, alpha]);
        }
        Ok(Self {
            name: format!("{prefix}{:08x}.tga", ossicle::acl::hash(&bytes)),
            bytes,
        })
    }
}

impl Swatches {
    pub fn new(colors: impl Iterator<Item = [u8; 3]>) -> Self {
        let mut places = BTreeMap::new();
        for color in colors {
            let next = places.len();
            places.entry(color).or_insert(next);
        }
        let side = (places.len().saturating_sub(1).isqrt() + 1).next_power_of_two();
        Self {
            places,
            side: side.max(LEAST_SIDE),
        }
    }

    pub fn file(&self) -> Result<TextureFile, Error> {
        let mut pixels = vec![[u8::MAX; 4]; self.side * self.side];
        for (&[red, green, blue], &place) in &self.places {
            pixels[place] = [red, green, blue, u8::MAX];
        }
        TextureFile::new(SWATCHES_PREFIX, [self.side; 2], &pixels)
    }

    /// The texture coordinates of the middle of the pixel that has `color`.
    pub fn coordinates(&self, color: [u8; 3]) -> [f32; 2] {
        let place = self.places[&color];
        [place % self.side, place / self.side].map(|pixel| (pixel as f32 + 0.5) / self.side as f32)
    }
}

/// A matt material that shows the file `texture` on `mesh`, with the parameters that the games' own
/// all have. A mesh's own texture is tinted by the mean of its vertex colours.
pub(super) fn material(mesh: &Mesh, texture: &str) -> Result<Piece, Error> {
    let floats =
        |values: &[f32]| Piece::longs(id::PARAMETER_VALUE, values.iter().map(|it| it.to_bits()));
    let parameter =
        |id, name, value| Piece::of_fields(id, [Piece::text(id::PARAMETER_NAME, name), value]);
    let vector = |name, rgb: Vec3, alpha| {
        parameter(
            id::VECTOR_PARAMETER,
            name,
            floats(&rgb.extend(alpha).to_array()),
        )
    };
    let lit = |shader, tint, alpha| {
        Ok::<_, Error>(vec![
            Piece::text(id::SHADER, shader),
            vector("Emissive", Vec3::ZERO, 0.0)?,
            vector("Diffuse", tint, alpha)?,
            vector("Specular", Vec3::ZERO, 0.0)?,
            parameter(FLOAT_PARAMETER, "Shininess", floats(&[32.0]))?,
        ])
    };
    let mut chunks = match mesh.texture.as_ref().map(|it| it.alpha) {
        None => lit("RSkinGloss.fx", Vec3::ONE, 0.0)?,
        Some(Alpha::Opaque) => lit("RSkinGloss.fx", tint(mesh), 0.0)?,
        Some(Alpha::Mask(_) | Alpha::Blend) => lit("RSkinAlpha.fx", tint(mesh), 1.0)?,
        Some(Alpha::Add) => vec![
            Piece::text(id::SHADER, "RSkinAdditive.fx"),
            vector("Color", tint(mesh), 1.0)?,
        ],
    };
    let name = Piece::text(id::PARAMETER_VALUE, texture);
    chunks.push(parameter(id::TEXTURE_PARAMETER, "BaseTexture", name)?);
    Piece::container(id::MATERIAL, chunks)
}

fn tint(mesh: &Mesh) -> Vec3 {
    let colors = (mesh.vertices.iter()).map(|vertex| DVec3::from(vertex.color.map(f64::from)));
    (colors.sum::<DVec3>() / (255 * mesh.vertices.len().max(1)) as f64).as_vec3()
}
