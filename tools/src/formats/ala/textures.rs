//! What a sub-mesh's shader does with its base texture, and where the game finds that.

use crate::textures::{self, Budget, Images};
use crate::{Result, Source, naming};
use ossicle::ala::SubMesh;
use ossicle_encoders::ala::SWATCHES_PREFIX;
use ossicle_encoders::{Alpha, Texture, name_from_bytes};

/// A file's name in lower case, and the team colour that it is given.
pub(super) type Key = (String, Option<[u8; 3]>);

/// The first of these words in a shader's name says what its texture's alpha means.
const ALPHAS: [(&str, Alpha); 4] = [
    ("additive", Alpha::Add),
    ("shield", Alpha::Add),
    ("alpha", Alpha::Blend),
    ("tree", Alpha::Mask(128)),
];

/// The base texture of `sub_mesh`, if it has one that can be found from `model`.
pub(super) fn of(
    sub_mesh: &SubMesh<'_>,
    model: &Source,
    images: &mut Images<Key>,
) -> Result<Option<Texture>> {
    let stored = name_from_bytes(
        sub_mesh
            .texture_parameter(b"BaseTexture")
            .unwrap_or_default(),
    );
    // The game takes no notice of a folder in the name.
    let name = stored.rsplit(['/', '\\']).next().unwrap_or_default();
    let folded = naming::fold(name.as_ref());
    if name.is_empty() || folded == "none" || is_of_vertex_colors(&folded) {
        return Ok(None);
    }
    let shader = shader(sub_mesh);
    let alpha = ALPHAS.iter().find(|(word, _)| shader.contains(word));
    let team =
        color(sub_mesh, b"Colorization").filter(|_| alpha.is_none() && shader.contains("colorize"));
    let read = |budget: &mut Budget| {
        let Some(file) = find(model, &folded)? else {
            return Ok(None);
        };
        let (width, mut pixels) = textures::decode(&file.bytes, budget)?;
        if let Some(team) = team {
            pixels.iter_mut().for_each(|pixel| colorize(pixel, team));
        }
        Ok(Some((width, pixels)))
    };
    let image = images.get((folded.clone(), team), name, read)?;
    Ok(image.map(|image| Texture::new(image, alpha.map_or(Alpha::Opaque, |&(_, alpha)| alpha))))
}

/// The name of its shader, in lower case.
pub(super) fn shader(sub_mesh: &SubMesh<'_>) -> String {
    String::from_utf8_lossy(sub_mesh.shader()).to_lowercase()
}

/// The shader parameter `name`, as a colour.
pub(super) fn color(sub_mesh: &SubMesh<'_>, name: &[u8]) -> Option<[u8; 3]> {
    sub_mesh.vector_parameter(name).map(rgb)
}

/// The first three of the bits of four `f32`s, as bytes.
pub(super) fn rgb([red, green, blue, _]: [u32; 4]) -> [u8; 3] {
    [red, green, blue].map(|bits| (f32::from_bits(bits) * 255.0).round() as u8)
}

/// Whether ossicle made it from the vertex colours, which are finer and are in the model too.
fn is_of_vertex_colors(name: &str) -> bool {
    let hash = name
        .strip_prefix(SWATCHES_PREFIX)
        .and_then(|rest| rest.strip_suffix(".tga"));
    hash.is_some_and(|hash| hash.len() == 8 && u32::from_str_radix(hash, 16).is_ok())
}

/// Only the names in two folders are compared with `name`, so it cannot lead anywhere else.
fn find(model: &Source, name: &str) -> Result<Option<Source>> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    for place in [Some(model.clone()), model.in_textures_folder()]
        .iter()
        .flatten()
    {
        for name in [name.into(), format!("{stem}.tga"), format!("{stem}.dds")] {
            if let Some(file) = place.neighbour(&name)? {
                return Ok(Some(file));
            }
        }
    }
    Ok(None)
}

/// The pixel's alpha is its share of the team colour.
fn colorize([red, green, blue, alpha]: &mut [u8; 4], team: [u8; 3]) {
    for (level, team) in [red, green, blue].into_iter().zip(team) {
        let tint = 255 * 255 - u32::from(*alpha) * u32::from(255 - team);
        *level = ((u32::from(*level) * tint + 255 * 255 / 2) / (255 * 255)) as u8;
    }
}
