//! The geometry of a model that a player of the game sees.

use crate::error::{Cause, Within};
use crate::{Result, limits};
use ossicle::ala::{self, SubMesh};
use ossicle_encoders::glam::{DAffine3, Vec3};
use ossicle_encoders::{Mesh, Rig, Vertex, name_from_bytes};
use std::collections::HashMap;

/// Shaders with these words in their names draw nothing of the model itself.
const UNSEEN_SHADERS: [&str; 2] = ["shadow", "collision"];
/// Stands in for the texture that a diffuse colour would tint.
const TEXTURE_GREY: f32 = 0.75;

/// The bone that a rigid mesh hangs on.
struct Anchor {
    bone: u16,
    to_model_space: DAffine3,
}

/// The meshes in model space, without the hidden ones, shadow volumes and collision shapes.
pub(super) fn visible(model: &ala::Model<'_>, rig: &Rig) -> Result<Vec<Mesh>> {
    let connections = model
        .connections()
        .map(|it| it.map(|it| (it.object, it.bone)));
    let bones: HashMap<_, _> = connections.collect::<Result<_, _>>()?;
    let rest = rig.to_model_space(&[]);
    let (mut meshes, mut vertex_count) = (Vec::new(), 0);
    for stored in model.meshes() {
        let stored = stored?;
        let bone = bones.get(&stored.object()).copied().unwrap_or(0);
        let to_model_space = *rest.get(usize::from(bone)).ok_or(Cause::NoBones)?;
        let mut mesh = Mesh {
            name: name_from_bytes(stored.name()),
            ..Mesh::default()
        };
        for sub_mesh in stored.sub_meshes().filter(|_| !stored.is_hidden()) {
            let sub_mesh = sub_mesh?;
            if is_seen(&sub_mesh) {
                vertex_count += sub_mesh.vertices().len() as u64;
                limits::VERTICES.check(vertex_count)?;
                append(
                    &mut mesh,
                    &sub_mesh,
                    &Anchor {
                        bone,
                        to_model_space,
                    },
                );
            }
        }
        mesh.check(rig)
            .within(format_args!("mesh `{}`", mesh.name))?;
        meshes.extend((!mesh.triangles.is_empty()).then_some(mesh));
    }
    Ok(meshes)
}

fn is_seen(sub_mesh: &SubMesh<'_>) -> bool {
    let shader = String::from_utf8_lossy(sub_mesh.shader()).to_lowercase();
    !UNSEEN_SHADERS.iter().any(|word| shader.contains(word))
}

fn append(mesh: &mut Mesh, sub_mesh: &SubMesh<'_>, anchor: &Anchor) {
    let is_rigid = sub_mesh.palette().len() == 0;
    let is_mirrored = is_rigid && anchor.to_model_space.matrix3.determinant() < 0.0;
    let first = mesh.vertices.len() as u32;
    mesh.triangles.extend(sub_mesh.triangles().map(|[a, b, c]| {
        if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| first + u32::from(corner))
    }));
    // Vertices that a shader does not colour are white, unless they repeat a texture of plain colours.
    let is_tinted = |vertex: ala::Vertex| {
        !matches!(
            rgb(vertex.color.map(f32::from_bits)),
            [255, 255, 255] | [0, 0, 0]
        )
    };
    let has_colors = (sub_mesh.vertex_format().to_ascii_lowercase()).ends_with(b"c")
        || sub_mesh.vertices().any(is_tinted);
    let diffuse =
        (sub_mesh.vector_parameter(b"Diffuse")).map_or([1.0; 4], |it| it.map(f32::from_bits));
    let material = rgb(diffuse.map(|level| level * TEXTURE_GREY));
    mesh.vertices.extend(sub_mesh.vertices().map(|stored| {
        let position = Vec3::from(stored.position.map(f32::from_bits)).as_dvec3();
        let color = if has_colors {
            rgb(stored.color.map(f32::from_bits))
        } else {
            material
        };
        if is_rigid {
            Vertex::rigid(
                anchor.to_model_space.transform_point3(position),
                color,
                anchor.bone,
            )
        } else {
            skinned(
                Vertex::rigid(position, color, stored.bones[0].unwrap_or(0)),
                &stored,
            )
        }
    }));
}

/// `vertex` with the shares of `stored` made to sum to one, if it has any.
fn skinned(mut vertex: Vertex, stored: &ala::Vertex) -> Vertex {
    let shares = [0, 1, 2, 3].map(|slot| {
        let share = stored.bones[slot].map(|bone| (bone, f32::from_bits(stored.weights[slot])));
        share
            .filter(|&(_, weight)| weight > 0.0)
            .unwrap_or_default()
    });
    let total: f32 = shares.iter().map(|&(_, weight)| weight).sum();
    if total.is_normal() {
        vertex.bones = shares.map(|(bone, _)| bone);
        vertex.weights = shares.map(|(_, weight)| weight / total);
    }
    vertex
}

fn rgb([red, green, blue, _]: [f32; 4]) -> [u8; 3] {
    [red, green, blue].map(|level| (level * 255.0).round() as u8)
}
