//! A material's base colour texture.

use super::schema::{Material, Sampler2d, TextureUse, Whole, item};
use super::{Asset, buffers};
use crate::Result;
use crate::error::Cause;
use crate::textures::{self, Budget, Images, bad};
use ossicle_encoders::glam::{Affine2, Vec2};
use ossicle_encoders::{Alpha, Texture, Wrap};
use std::io::ErrorKind;

const NEAREST: usize = 9728;
const CLAMP_TO_EDGE: usize = 33071;
const MIRRORED_REPEAT: usize = 33648;

/// The texture of `material`, unless its image cannot be found or decoded.
pub(super) fn of(
    asset: &Asset,
    material: &Material,
    images: &mut Images<Option<usize>>,
) -> Result<Option<Texture>> {
    let (root, surface) = (&asset.root, &material.pbr_metallic_roughness);
    let Some(used) = &surface.base_color_texture else {
        return Ok(None);
    };
    let stored = root.textures.get(used.index.0);
    let number = stored.and_then(|texture| texture.source);
    let image = number.and_then(|number| root.images.get(number.0));
    let uri = image.and_then(|image| image.uri.as_deref());
    let file_name = uri
        .filter(|uri| !uri.starts_with("data:"))
        .and_then(|uri| uri.rsplit('/').next());
    let name = file_name.or(image.and_then(|image| image.name.as_deref()));
    let name = name.or(material.name.as_deref()).unwrap_or("texture");
    let read = |budget: &mut Budget| {
        let number = number.ok_or(bad("it has no PNG or JPEG image"))?;
        let pixels = match (uri, item(&root.images, number, "image")?.buffer_view) {
            (None, Some(view)) => textures::decode(asset.buffers.view(root, view)?.0, budget)?,
            (None, None) => return Ok(None),
            (Some(uri), _) => match buffers::fetch(uri, asset.source.as_ref()) {
                Err(error) if matches!(error.cause(), Cause::Io(it) if it.kind() == ErrorKind::NotFound) =>
                {
                    return Ok(None);
                }
                file => textures::decode(&file?, budget)?,
            },
        };
        Ok(Some(pixels))
    };
    let Some(image) = images.get(number.map(|it| it.0), name, read)? else {
        return Ok(None);
    };
    let alpha = match material.alpha_mode.as_deref() {
        Some("MASK") => Alpha::Mask((material.alpha_cutoff.unwrap_or(0.5) * 255.0).ceil() as u8),
        Some("BLEND") => Alpha::Blend,
        _ => Alpha::Opaque,
    };
    let mut texture = Texture::new(image, alpha);
    let sampler = stored.and_then(|it| root.samplers.get(it.sampler?.0));
    if let Some(&Sampler2d {
        mag_filter,
        wrap_s,
        wrap_t,
    }) = sampler
    {
        texture.is_pixelated = mag_filter.0 == NEAREST;
        texture.wrap = [wrap_s, wrap_t].map(|Whole(wrap)| match wrap {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
    }
    Ok(Some(texture))
}

/// The attribute that holds the coordinates for `used`, and the matrix from those to the image's.
pub(super) fn coordinates(used: &TextureUse) -> (String, Affine2) {
    let transform = &used.extensions.transform;
    let matrix = Affine2::from_translation(transform.offset.into())
        // The angle is counter-clockwise in an image whose Y runs down.
        * Affine2::from_angle(-transform.rotation)
        * Affine2::from_scale(transform.scale.map_or(Vec2::ONE, Vec2::from));
    (
        format!(
            "TEXCOORD_{}",
            transform.tex_coord.unwrap_or(used.tex_coord).0
        ),
        matrix,
    )
}
