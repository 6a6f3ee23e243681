//! Materials, with their images as PNG files in the data chunk.

use super::buffer::Buffer;
use crate::{Result, textures};
use ossicle_encoders::{Alpha, Mesh, Texture, Wrap};
use serde_json::{Value, json};

const UNLIT: &str = "KHR_materials_unlit";
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

/// The distinct materials so far: a texture or none, and whether both sides are drawn.
#[derive(Default)]
pub(super) struct Materials<'a>(Vec<(Option<&'a Texture>, bool)>);

impl<'a> Materials<'a> {
    pub(super) fn number_for(&mut self, mesh: &'a Mesh) -> usize {
        number_in(&mut self.0, (mesh.texture.as_ref(), mesh.is_double_sided))
    }

    /// Adds the lists of materials, textures, samplers and images to `document`.
    pub(super) fn write(&self, document: &mut Value, buffer: &mut Buffer) -> Result<()> {
        let mut textures = Vec::new();
        let mut material = |&(texture, is_double_sided): &(Option<&'a Texture>, bool)| {
            let mut material =
                json!({"name": "vertex colours", "pbrMetallicRoughness": {"metallicFactor": 0}});
            if is_double_sided {
                material["doubleSided"] = true.into();
            }
            if let Some(texture) = texture {
                paint(&mut material, texture, number_in(&mut textures, texture));
            }
            material
        };
        document["materials"] = self.0.iter().map(&mut material).collect();
        let mut image = |texture: &&Texture| {
            let view = buffer.file(&textures::png(texture)?)?;
            Ok(json!({"name": texture.image.name, "mimeType": "image/png", "bufferView": view}))
        };
        document["images"] = textures.iter().map(&mut image).collect::<Result<_>>()?;
        document["samplers"] = textures.iter().map(|texture| sampler(texture)).collect();
        document["textures"] = (0..textures.len())
            .map(|it| json!({"source": it, "sampler": it}))
            .collect();
        if textures.iter().any(|texture| texture.alpha == Alpha::Add) {
            document["extensionsUsed"] = json!([UNLIT]);
        }
        Ok(())
    }
}

/// The place of `item` in `list`, which gains it if need be.
fn number_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter()
        .position(|known| *known == item)
        .unwrap_or_else(|| {
            list.push(item);
            list.len() - 1
        })
}

fn paint(material: &mut Value, texture: &Texture, number: usize) {
    material["name"] = texture.image.name.as_str().into();
    material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": number});
    match texture.alpha {
        Alpha::Opaque => {}
        Alpha::Mask(_) => material["alphaMode"] = "MASK".into(),
        Alpha::Blend | Alpha::Add => material["alphaMode"] = "BLEND".into(),
    }
    if texture.alpha == Alpha::Add {
        material["extensions"] = json!({UNLIT: {}});
    }
}

fn sampler(texture: &Texture) -> Value {
    let [across, down] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => 10497,
        Wrap::Mirror => 33648,
        Wrap::Clamp => 33071,
    });
    let (near, far) = if texture.is_pixelated {
        (NEAREST, NEAREST)
    } else {
        (LINEAR, LINEAR_MIPMAP_LINEAR)
    };
    json!({"magFilter": near, "minFilter": far, "wrapS": across, "wrapT": down})
}
