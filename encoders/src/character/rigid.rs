//! Skinned meshes cut into parts that follow one bone each.

use super::{Character, Motion, Note, Rig, Vertex, bake_textures};
use alloc::vec::Vec;
use glam::{DAffine3, DVec3};

/// A share this small does not make a triangle bend.
const NEGLIGIBLE_WEIGHT: f32 = 0.01;
/// A bone with less than this share of its greatest volume is shrunk to hide it.
const COLLAPSED_VOLUME: f64 = 1e-3;

/// A pose that the clips really take, in which meshes are cut and their outside is judged.
///
/// It is the first frame of the first clip, or the bind pose if there is none. A bone that is
/// collapsed there has no shape to tell, so it is taken from the frame on which it is largest.
pub(crate) struct ReferencePose {
    /// Each bone's matrix in model space.
    pub matrices: Vec<DAffine3>,
    inverse_binds: Vec<DAffine3>,
    /// The skinning matrices of the first frame.
    skinning: Vec<DAffine3>,
    is_collapsed: Vec<bool>,
}

/// A triangle that follows one bone.
pub(crate) struct RigidTriangle {
    pub bone: usize,
    /// In the bone's space. Placed by the reference pose, they wind counter-clockwise from outside.
    pub corners: [DVec3; 3],
    pub colors: [[u8; 3]; 3],
}

impl ReferencePose {
    /// Of a character that has been checked.
    pub fn of(character: &Character) -> Self {
        let rig = &character.rig;
        let mut poses = character.motions.iter().flat_map(Motion::poses);
        let first = rig.to_model_space(poses.next().unwrap_or_default());
        let mut largest = first.clone();
        for pose in poses {
            for (largest, matrix) in largest.iter_mut().zip(rig.to_model_space(pose)) {
                if volume(&matrix) > volume(largest) {
                    *largest = matrix;
                }
            }
        }
        let pairs = || first.iter().zip(&largest);
        let collapses = |(first, largest)| volume(first) <= COLLAPSED_VOLUME * volume(largest);
        let inverse_binds = inverse_binds(rig);
        Self {
            matrices: (pairs().map(|pair| if collapses(pair) { *pair.1 } else { *pair.0 }))
                .collect(),
            skinning: (first
                .iter()
                .zip(&inverse_binds)
                .map(|(at, to_bone)| *at * *to_bone))
            .collect(),
            is_collapsed: pairs().map(collapses).collect(),
            inverse_binds,
        }
    }

    /// Whether the axes of `bone` are left-handed.
    pub fn is_mirrored(&self, bone: usize) -> bool {
        self.matrices[bone].matrix3.determinant() < 0.0
    }

    /// `corners`, in the order that winds counter-clockwise from outside in this pose. That is the
    /// other one if their bone is mirrored here or in the bind pose, but not in both.
    pub fn wound(&self, vertices: &[Vertex], corners: [u32; 3]) -> [usize; 3] {
        let [a, b, c] = corners.map(|corner| corner as usize);
        let bone = owner([a, b, c].map(|corner| &vertices[corner]));
        let is_bound_mirrored = self.inverse_binds[bone].matrix3.determinant() < 0.0;
        if self.is_mirrored(bone) == is_bound_mirrored {
            [a, b, c]
        } else {
            [a, c, b]
        }
    }

    /// Every triangle of `character` in vertex colours, given to the bone with the largest share in it.
    pub fn cut(&self, character: &Character) -> Vec<RigidTriangle> {
        let meshes = bake_textures(&character.meshes);
        Vec::from_iter(meshes.iter().flat_map(|mesh| {
            mesh.triangles.iter().map(move |&corners| {
                let corners = self.wound(&mesh.vertices, corners);
                self.rigid(corners.map(|corner| &mesh.vertices[corner]))
            })
        }))
    }

    fn rigid(&self, corners: [&Vertex; 3]) -> RigidTriangle {
        let bone = owner(corners);
        let in_bone = |vertex: &Vertex| match self.is_collapsed[bone] {
            true => self.inverse_binds[bone].transform_point3(vertex.position),
            false => {
                (self.matrices[bone].inverse()).transform_point3(vertex.skinned(&self.skinning))
            }
        };
        RigidTriangle {
            bone,
            corners: corners.map(in_bone),
            colors: corners.map(|vertex| vertex.color),
        }
    }
}

impl Character {
    /// What cutting the meshes loses.
    pub(crate) fn notes_on_cutting(&self) -> impl Iterator<Item = Note> {
        let corners = self.meshes.iter().flat_map(|mesh| {
            let vertex = |corner: u32| &mesh.vertices[corner as usize];
            mesh.triangles
                .iter()
                .map(move |corners| corners.map(vertex))
        });
        let triangles = corners.filter(|&corners| bends(corners)).count();
        let is_textured = self.meshes.iter().any(|mesh| mesh.texture.is_some());
        ((triangles > 0)
            .then_some(Note::MeshesMadeRigid { triangles })
            .into_iter())
        .chain(is_textured.then_some(Note::TexturesBaked))
    }
}

/// A bone that is bound with no volume has no inverse, and is taken to be only moved.
fn inverse_binds(rig: &Rig) -> Vec<DAffine3> {
    let inverse = |bind: &DAffine3| match volume(bind).is_normal() {
        true => bind.inverse(),
        false => DAffine3::from_translation(-bind.translation),
    };
    rig.to_model_space(&[]).iter().map(inverse).collect()
}

fn volume(matrix: &DAffine3) -> f64 {
    matrix.matrix3.determinant().abs()
}

/// The bone with the largest share in the corners.
fn owner(corners: [&Vertex; 3]) -> usize {
    let total = |bone| -> f32 {
        let own = shares(corners).filter(|&(other, _)| other == bone);
        own.map(|(_, weight)| weight).sum()
    };
    let totals = shares(corners).map(|(bone, _)| (bone, total(bone)));
    (totals.max_by(|a, b| a.1.total_cmp(&b.1))).map_or(0, |(bone, _)| bone.into())
}

fn bends(corners: [&Vertex; 3]) -> bool {
    let mut bones = shares(corners).filter(|&(_, weight)| weight > NEGLIGIBLE_WEIGHT);
    (bones.next()).is_some_and(|(first, _)| bones.any(|(bone, _)| bone != first))
}

fn shares(corners: [&Vertex; 3]) -> impl Iterator<Item = (u16, f32)> {
    (corners.into_iter()).flat_map(|vertex| vertex.bones.into_iter().zip(vertex.weights))
}
