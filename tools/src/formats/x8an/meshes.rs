//! A model's quads and its weapon, as coloured triangles that each follow one bone.

use super::textures::Palette;
use crate::error::GameFault;
use crate::{Note, Result, limits};
use ossicle::x8an::{self, Instruction, Model, Placement};
use ossicle_encoders::glam::{DAffine3, DQuat, DVec3};
use ossicle_encoders::{Mesh, Rig, Trs, Vertex};

/// A stored mesh, and where it hangs.
struct Attached<'a> {
    name: String,
    mesh: x8an::Mesh<'a>,
    bone: u16,
    to_bone: DAffine3,
}

pub(super) fn of(model: &Model<'_>, rig: &Rig) -> Result<Vec<Mesh>> {
    let attached = attached(model);
    let corners = attached
        .iter()
        .map(|it| (4 * it.mesh.polygons().len() + it.mesh.vertices().len()) as u64);
    limits::VERTICES.check(corners.sum())?;
    let (palette, rest) = (Palette::of(model), rig.to_model_space(&[]));
    attached
        .into_iter()
        .map(|it| it.triangulate(&palette, &rest))
        .collect()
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
    /// Every quad gets corners of its own, since colours belong to polygons.
    fn triangulate(self, palette: &Palette, rest: &[DAffine3]) -> Result<Mesh> {
        let to_model = rest[usize::from(self.bone)] * self.to_bone;
        let place = |vertex: [_; 3]| to_model.transform_point3(DVec3::from(vertex.map(f64::from)));
        let positions: Vec<_> = self.mesh.vertices().map(place).collect();
        let mut mesh = Mesh::default();
        for polygon in self.mesh.polygons() {
            let (first, color) = (
                mesh.vertices.len() as u32,
                palette.color(&polygon.attributes),
            );
            for number in polygon.vertices {
                let position = (positions.get(usize::from(number)))
                    .ok_or_else(|| GameFault::NoSuchVertex(self.name.clone(), number))?;
                mesh.vertices
                    .push(Vertex::rigid(*position, color, self.bone));
            }
            for corners in [[0, 1, 2], [0, 2, 3]] {
                let [a, b, c] = corners.map(|corner| polygon.vertices[corner]);
                if a != b && b != c && c != a {
                    mesh.triangles
                        .push(corners.map(|corner| first + corner as u32));
                }
            }
        }
        Ok(Mesh {
            name: self.name,
            ..mesh
        })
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
