//! A model's parts and its weapon, as meshes in the bind pose.

use super::model::{ModelFile, Triangles};
use crate::Result;
use ossicle_encoders::ff7::WEAPON_BONE;
use ossicle_encoders::glam::{DAffine3, DVec3};
use ossicle_encoders::{Mesh, Rig, Vertex};
use std::collections::HashMap;

pub(super) fn of(model: &ModelFile, rig: &Rig) -> Result<Vec<Mesh>> {
    let body_bones = model.skeleton()?.bone_count();
    let mut meshes = ["body", WEAPON_BONE].map(|name| Mesh {
        name: format!("{name}_mesh"),
        ..Mesh::default()
    });
    for (bone, (part, rest)) in model
        .parts()?
        .iter()
        .zip(rig.to_model_space(&[]))
        .enumerate()
    {
        add_part(
            &mut meshes[usize::from(bone == body_bones)],
            part,
            bone,
            rest,
        );
    }
    Ok(meshes
        .into_iter()
        .filter(|mesh| !mesh.triangles.is_empty())
        .collect())
}

/// Adds the triangles of `bone`, which rests at `rest`, and turns their winding round.
fn add_part(mesh: &mut Mesh, part: &Triangles, bone: usize, rest: DAffine3) {
    let mut numbers = HashMap::new();
    for &[a, b, c] in part {
        let triangle = [a, c, b].map(|corner| {
            *numbers.entry(corner).or_insert_with(|| {
                let local = DVec3::from(corner.position.map(|value| value.to_num()));
                let position = rest.transform_point3(local);
                (mesh.vertices).push(Vertex::rigid(position, corner.color, bone as u16));
                mesh.vertices.len() as u32 - 1
            })
        });
        mesh.triangles.push(triangle);
    }
}
