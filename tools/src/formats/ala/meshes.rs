//! The geometry of a model that a player of the game sees.

use super::textures::{self, color, rgb, shader};
use crate::error::{Cause, Within};
use crate::textures::Images;
use crate::{Note, Result, Source, Textures, limits};
use ossicle::ala::{self, SubMesh};
use ossicle_encoders::glam::{DAffine3, Vec3};
use ossicle_encoders::{Alpha, Mesh, Rig, Vertex, name_from_bytes};
use std::collections::HashMap;

/// Shaders with these words in their names draw nothing of the model itself.
const UNSEEN_SHADERS: [&str; 2] = ["shadow", "collision"];
/// Stands in for a missing texture that a diffuse colour would tint.
const TEXTURE_GREY: f32 = 0.75;

/// The bone that a rigid mesh hangs on.
struct Anchor {
    bone: u16,
    to_model_space: DAffine3,
}

/// The meshes of the `.alo` file `source` in model space, in their finest level of detail and
/// undamaged. Hidden ones, shadow volumes and collision shapes are left out.
pub(super) fn visible(
    source: &Source,
    rig: &Rig,
    textures: Textures,
    notes: &mut Vec<Note>,
) -> Result<Vec<Mesh>> {
    let model = ala::Model::parse(&source.bytes)?;
    let connections = model
        .connections()
        .map(|it| it.map(|it| (it.object, it.bone)));
    let bones: HashMap<_, _> = connections.collect::<Result<_, _>>()?;
    let rest = rig.to_model_space(&[]);
    let mut shown = Vec::new();
    for stored in model.meshes() {
        let stored = stored?;
        let parts = stored.sub_meshes().filter(|_| !stored.is_hidden());
        let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
        parts.retain(|part| part.triangles().len() > 0 && is_seen(part));
        let name = name_from_bytes(stored.name());
        if !parts.is_empty() && tag(&name, "_ALT").unwrap_or(0) == 0 {
            shown.push((name, stored.object(), parts));
        }
    }
    let finest = shown
        .iter()
        .filter_map(|(name, ..)| tag(name, "_LOD"))
        .max();
    shown.retain(|(name, ..)| tag(name, "_LOD").is_none_or(|level| Some(level) == finest));
    let parts = shown.iter().flat_map(|(.., parts)| parts);
    limits::VERTICES.check(parts.map(|part| part.vertices().len() as u64).sum())?;

    let (mut meshes, mut images) = (Vec::<Mesh>::new(), Images::new(textures));
    for (name, object, parts) in shown {
        let bone = bones.get(&object).copied().unwrap_or(0);
        let to_model_space = *rest.get(usize::from(bone)).ok_or(Cause::NoBones)?;
        let first = meshes.len();
        for part in parts {
            let texture = textures::of(&part, source, &mut images)?;
            let is_started = meshes.len() > first;
            let open = meshes.pop_if(|last| is_started && last.texture == texture);
            let mut mesh = open.unwrap_or_else(|| Mesh {
                texture,
                ..Mesh::named(&name)
            });
            append(
                &mut mesh,
                &part,
                &Anchor {
                    bone,
                    to_model_space,
                },
            );
            meshes.push(mesh);
        }
        let checked = meshes[first..].iter().try_for_each(|mesh| mesh.check(rig));
        checked.within(format_args!("mesh `{name}`"))?;
    }
    notes.extend(images.notes());
    Ok(meshes)
}

/// The number after `word` in the name of a mesh, as in `hull_LOD2`.
fn tag(name: &str, word: &str) -> Option<u32> {
    let name = name.to_ascii_uppercase();
    let (_, rest) = name.split_once(word)?;
    rest.split(|letter: char| !letter.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

fn is_seen(sub_mesh: &SubMesh<'_>) -> bool {
    let shader = shader(sub_mesh);
    !UNSEEN_SHADERS.iter().any(|word| shader.contains(word))
}

fn append(mesh: &mut Mesh, sub_mesh: &SubMesh<'_>, anchor: &Anchor) {
    let is_rigid = sub_mesh.palette().len() == 0;
    let is_mirrored = is_rigid && anchor.to_model_space.matrix3.determinant() < 0.0;
    let first = mesh.vertices.len() as u32;
    mesh.triangles.extend(sub_mesh.triangles().map(|[a, b, c]| {
        if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| first + u32::from(corner))
    }));
    // Vertices that a shader does not colour are white or all but black, unless they repeat a
    // texture of plain colours.
    let is_tinted =
        |vertex: ala::Vertex| !matches!(rgb(vertex.color), [255, 255, 255] | [0..=1, 0..=1, 0..=1]);
    let has_colors = (sub_mesh.vertex_format().to_ascii_lowercase()).ends_with(b"c")
        || mesh.texture.is_none() && sub_mesh.vertices().any(is_tinted);
    let tint = |name: &[u8]| color(sub_mesh, name).unwrap_or([u8::MAX; 3]);
    let material = match mesh.texture.as_ref().map(|texture| texture.alpha) {
        Some(Alpha::Add) => tint(b"Color"),
        Some(_) => tint(b"Diffuse"),
        None => tint(b"Diffuse").map(|level| (f32::from(level) * TEXTURE_GREY).round() as u8),
    };
    mesh.vertices.extend(sub_mesh.vertices().map(|stored| {
        let position = Vec3::from(stored.position.map(f32::from_bits)).as_dvec3();
        let color = if has_colors {
            rgb(stored.color)
        } else {
            material
        };
        let vertex = if is_rigid {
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
        };
        // Coordinates that no shader reads may be junk.
        let uv = stored
            .uv
            .map(f32::from_bits)
            .map(|it| if it.is_finite() { it } else { 0.0 });
        Vertex { uv, ..vertex }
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
