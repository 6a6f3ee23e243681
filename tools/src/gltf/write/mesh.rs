//! Skinned triangles. With no normals, viewers shade them flat.

use super::{buffer::Buffer, skin::Skin};
use crate::Result;
use crate::gltf::color;
use ossicle_encoders::{Mesh, Vertex};
use serde_json::{Value, json};

pub(super) fn primitive(
    mesh: &Mesh,
    material: usize,
    skin: &Skin<'_>,
    buffer: &mut Buffer,
) -> Result<Value> {
    let vertices = mesh.vertices.iter();
    let positions: Vec<_> = (vertices.clone().map(|vertex| vertex.position.to_array())).collect();
    let colors = (vertices.clone()).map(|vertex| vertex.color.map(color::to_linear));
    let (mut joints, weights): (Vec<_>, Vec<_>) = vertices.map(influences).unzip();

    let [bone, ..] = joints[0];
    let is_rigid = joints.iter().all(|&joints| joints == [bone, 0, 0, 0])
        && weights.iter().all(|weights| weights[1] == 0.0);
    if let Some(switch) = skin.switch(bone.into()).filter(|_| is_rigid) {
        joints.fill([switch as u16, 0, 0, 0]);
    }

    let mut attributes = json!({});
    let uvs = mesh.vertices.iter().map(|vertex| vertex.uv.map(f64::from));
    let uvs = mesh
        .texture
        .as_ref()
        .map(|_| buffer.floats(uvs))
        .transpose()?;
    for (name, accessor) in [
        ("POSITION", buffer.bounded_floats(&positions)?),
        ("COLOR_0", buffer.floats(colors)?),
        ("JOINTS_0", buffer.shorts(&joints)?),
        ("WEIGHTS_0", buffer.floats(weights)?),
    ]
    .into_iter()
    .chain(uvs.map(|accessor| ("TEXCOORD_0", accessor)))
    {
        buffer.mark_as_vertex_data(accessor);
        attributes[name] = accessor.into();
    }
    let indices = buffer.indices(&mesh.triangles)?;
    Ok(json!({"attributes": attributes, "indices": indices, "material": material}))
}

/// Joints and weights as glTF demands them: each joint once, and a sum of one.
fn influences(vertex: &Vertex) -> ([u16; 4], [f64; 4]) {
    let (mut joints, mut weights, mut used) = ([0; 4], [0.0; 4], 0);
    let shares = vertex.bones.into_iter().zip(vertex.weights);
    for (bone, weight) in shares.filter(|&(_, weight)| weight > 0.0) {
        let place = joints[..used].iter().position(|&joint| joint == bone);
        let place = place.unwrap_or(used);
        joints[place] = bone;
        weights[place] += f64::from(weight);
        used = used.max(place + 1);
    }
    if used == 0 {
        return ([vertex.bones[0], 0, 0, 0], [1.0, 0.0, 0.0, 0.0]);
    }
    let sum: f64 = weights.iter().sum();
    (joints, weights.map(|weight| weight / sum))
}
