//! A model's quads and its weapon, as triangles that each follow one bone.

use super::textures::{Atlas, is_textured};
use crate::error::GameFault;
use crate::textures::{Images, console_color};
use crate::{Note, Result, Textures, limits};
use ossicle::x8an::{self, Instruction, Model, Placement, Polygon};
use ossicle_encoders::glam::{DAffine3, DQuat, DVec3};
use ossicle_encoders::{Mesh, Rig, Trs, Vertex};
use std::collections::BTreeMap;

/// What a textured quad may be cut into.
const GRID_VERTICES: usize = 25;
/// For a textured quad whose texture is left out.
const GREY: [u8; 3] = [128; 3];

/// A stored mesh, and where it hangs.
struct Attached<'a> {
    name: String,
    mesh: x8an::Mesh<'a>,
    bone: u16,
    to_bone: DAffine3,
}

pub(super) fn of(
    model: &Model<'_>,
    rig: &Rig,
    textures: Textures,
    notes: &mut Vec<Note>,
) -> Result<Vec<Mesh>> {
    let attached = attached(model);
    let corners = (attached.iter())
        .map(|it| (4 * it.mesh.polygons().len() + it.mesh.vertices().len()) as u64);
    limits::VERTICES.check(corners.sum())?;
    let attributes = attached
        .iter()
        .flat_map(|it| it.mesh.polygons())
        .map(|it| it.attributes);
    let used = Vec::from_iter(attributes.filter(is_textured).map(|it| it.texture));
    limits::VERTICES.check((GRID_VERTICES * used.len()) as u64)?;
    let mut images = Images::new(textures);
    let atlas = Atlas::of(model, used.into_iter().collect(), &mut images)?;
    notes.extend(images.notes());
    let (mut meshes, rest) = (Vec::new(), rig.to_model_space(&[]));
    for part in attached {
        meshes.extend(part.triangulate(atlas.as_ref(), &rest)?);
    }
    Ok(meshes)
}

/// Says so if the skeleton gives some of the meshes no bone.
pub(super) fn left_out(model: &Model<'_>) -> Option<Note> {
    let stored = model.meshes().chain(model.weapon().into_iter().flatten());
    let (stored, shown) = (stored.count(), attached(model).len());
    (shown < stored).then(|| Note::LooseMeshes(stored - shown, stored))
}

/// A mesh outside every bone could not move, and is left out. The weapon hangs on its first tag.
fn attached<'a>(model: &Model<'a>) -> Vec<Attached<'a>> {
    let (mut body, mut weapon) = (model.meshes().enumerate(), model.weapon());
    let mut attached = Vec::new();
    for (bone, instruction) in model.program() {
        let mut attach = |name, mesh, to_bone| {
            attached.extend(bone.map(|bone| Attached {
                name,
                mesh,
                bone,
                to_bone,
            }));
        };
        match instruction {
            Instruction::Mesh { .. } => {
                if let Some((number, mesh)) = body.next() {
                    attach(format!("mesh{number:02}"), mesh, DAffine3::IDENTITY);
                }
            }
            Instruction::Weapon(placement) => {
                for mesh in weapon.take().into_iter().flatten() {
                    attach("weapon".into(), mesh, to_affine(placement));
                }
            }
            _ => {}
        }
    }
    attached
}

impl Attached<'_> {
    /// A mesh for each way in which its quads are drawn. Every quad gets corners of its own, since
    /// colours and textures belong to polygons.
    fn triangulate(self, atlas: Option<&Atlas>, rest: &[DAffine3]) -> Result<Vec<Mesh>> {
        let to_model = rest[usize::from(self.bone)] * self.to_bone;
        let place = |vertex: [_; 3]| to_model.transform_point3(DVec3::from(vertex.map(f64::from)));
        let positions: Vec<_> = self.mesh.vertices().map(place).collect();
        let mut meshes = BTreeMap::new();
        for Polygon {
            vertices,
            attributes,
            ..
        } in self.mesh.polygons()
        {
            let atlas = atlas.filter(|_| is_textured(&attributes));
            let [red, green, blue, _] = console_color(attributes.color);
            let (color, uvs) = match atlas {
                Some(atlas) => ([u8::MAX; 3], atlas.corners(&attributes)),
                None if is_textured(&attributes) => (GREY, Default::default()),
                None => ([red, green, blue], Default::default()),
            };
            let is_double_sided = attributes.plane == 1;
            let mesh = meshes
                .entry((atlas.is_some(), is_double_sided))
                .or_insert_with(|| Mesh {
                    texture: atlas.map(|atlas| atlas.texture.clone()),
                    is_double_sided,
                    ..Mesh::named(&self.name)
                });
            let first = mesh.vertices.len() as u32;
            for (number, uv) in vertices.into_iter().zip(uvs) {
                let position = (positions.get(usize::from(number)))
                    .ok_or_else(|| GameFault::NoSuchVertex(self.name.clone(), number))?;
                mesh.vertices.push(Vertex {
                    uv,
                    ..Vertex::rigid(*position, color, self.bone)
                });
            }
            for corners in [[0, 1, 2], [0, 2, 3]] {
                let [a, b, c] = corners.map(|corner| vertices[corner]);
                if a != b && b != c && c != a {
                    mesh.triangles
                        .push(corners.map(|corner| first + corner as u32));
                }
            }
        }
        Ok(meshes.into_values().collect())
    }
}

fn to_affine(placement: Placement) -> DAffine3 {
    let transform = Trs {
        translation: placement.translation.map(f64::from).into(),
        rotation: DQuat::from_array(placement.rotation.map(f64::from)),
        scale: placement.scale.map(f64::from).into(),
    };
    transform.to_affine()
}
