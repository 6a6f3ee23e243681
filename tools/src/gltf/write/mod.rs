//! A character as one `.glb` file.

mod animation;
mod buffer;
mod mesh;
mod skin;

use super::glb;
use crate::Result;
use buffer::Buffer;
use ossicle_encoders::Character;
use serde_json::{Value, json};
use skin::Skin;

/// Encodes `character`, already in glTF's axes and units, as a `.glb` file.
///
/// Node N is bone N, and all bones are joints of one skin. A bone that some motion shows or hides
/// gets a child joint, `visibility:NAME`, which carries its rigid meshes and is scaled to zero to
/// hide them. A motion with no frames or no bones is left out, as glTF cannot hold one.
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
    let mut meshes = Vec::new();
    for mesh in &character.meshes {
        mesh.check(rig)?;
        if !mesh.triangles.is_empty() {
            let name = format!("mesh:{}", mesh.name);
            roots.push(nodes.len());
            nodes.push(json!({"name": name, "mesh": meshes.len(), "skin": 0}));
            meshes.push(mesh::write(mesh, &skin, &mut buffer)?);
        }
    }
    let material = json!({"name": "vertex colours", "pbrMetallicRoughness": {"metallicFactor": 0}});
    let document = without_empty_lists(json!({
        "asset": {"version": "2.0", "generator": concat!("ossicle ", env!("CARGO_PKG_VERSION"))},
        "scene": 0,
        "scenes": [{"nodes": roots}],
        "nodes": nodes,
        "materials": Vec::from_iter((!meshes.is_empty()).then_some(material)),
        "meshes": meshes,
        "skins": Vec::from_iter(skin.write(&mut buffer)?),
        "animations": animation::write_all(&motions, &skin, &mut buffer)?,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": Vec::from_iter((!buffer.data.is_empty()).then(|| json!({"byteLength": buffer.data.len()}))),
    }));
    glb::join(document.to_string().as_bytes(), &buffer.data)
}

/// glTF forbids an empty list where it allows none.
fn without_empty_lists(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, field| !field.as_array().is_some_and(Vec::is_empty));
    }
    object
}
