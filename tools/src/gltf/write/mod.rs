//! A character as one `.glb` file.

mod animation;
mod buffer;
mod material;
mod mesh;
mod skin;

use super::glb;
use crate::Result;
use buffer::Buffer;
use material::Materials;
use ossicle_encoders::{Character, resolve_mappings};
use serde_json::{Value, json};
use skin::Skin;

/// Encodes `character`, already in glTF's axes and units, as a `.glb` file.
///
/// Node N is bone N, and all bones are joints of one skin. A bone that some motion shows or hides
/// gets a child joint, `visibility:NAME`, which carries its rigid meshes and is scaled to zero to
/// hide them. A motion with no frames or no bones is left out, as glTF cannot hold one. Textures are
/// PNG images inside the file.
///
/// # Errors
/// If the character fails [`Character::check`], a number is too large for an `f32`, or the file would be
/// past [`crate::limits::FILE_BYTES`].
pub fn write(character: &Character) -> Result<Vec<u8>> {
    let rig = &character.rig;
    let motions: Vec<_> = (character.motions.iter())
        .filter(|motion| motion.frame_count() > 0 && motion.bone_count() > 0)
        .collect();
    motions.iter().try_for_each(|motion| motion.check(rig))?;

    let skin = Skin::new(rig, &motions);
    let mut buffer = Buffer::default();
    let mut nodes = skin.nodes()?;
    let mut roots = vec![nodes.len() - 1];
    character
        .meshes
        .iter()
        .try_for_each(|mesh| mesh.check(rig))?;
    let parts = resolve_mappings(&character.meshes);
    let parts = Vec::from_iter(parts.iter().filter(|mesh| !mesh.triangles.is_empty()));
    let (mut meshes, mut materials) = (Vec::new(), Materials::default());
    for parts in parts.chunk_by(|a, b| a.name == b.name) {
        let name = &parts[0].name;
        roots.push(nodes.len());
        nodes.push(json!({"name": format!("mesh:{name}"), "mesh": meshes.len(), "skin": 0}));
        let mut primitives = Vec::new();
        for &part in parts {
            primitives.push(mesh::primitive(
                part,
                materials.number_for(part),
                &skin,
                &mut buffer,
            )?);
        }
        meshes.push(json!({"name": name, "primitives": primitives}));
    }
    let mut document = json!({
        "asset": {"version": "2.0", "generator": concat!("ossicle ", env!("CARGO_PKG_VERSION"))},
        "scene": 0,
        "scenes": [{"nodes": roots}],
        "nodes": nodes,
        "meshes": meshes,
        "skins": Vec::from_iter(skin.write(&mut buffer)?),
        "animations": animation::write_all(&motions, &skin, &mut buffer)?,
    });
    materials.write(&mut document, &mut buffer)?;
    let buffers = (!buffer.data.is_empty()).then(|| json!({"byteLength": buffer.data.len()}));
    (document["accessors"], document["bufferViews"]) =
        (buffer.accessors.into(), buffer.views.into());
    document["buffers"] = buffers.into_iter().collect();
    glb::join(
        without_empty_lists(document).to_string().as_bytes(),
        &buffer.data,
    )
}

/// glTF forbids an empty list where it allows none.
fn without_empty_lists(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, field| !field.as_array().is_some_and(Vec::is_empty));
    }
    object
}
