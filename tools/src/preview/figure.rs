//! A model in one pose, as triangles.

use ossicle::Visibility;
use ossicle_encoders::glam::{DAffine3, DVec3};
use ossicle_encoders::{Character, Mesh, Motion, Texture};

const BONE_COLOR: [u8; 3] = [32, 144, 160];
const JOINT_COLOR: [u8; 3] = [248, 168, 48];
/// A joint's radius, as a share of the skeleton's size.
const JOINT_RADIUS: f64 = 0.011;

/// A triangle in model space.
pub(super) struct Face<'a> {
    pub(super) corners: [DVec3; 3],
    pub(super) colors: [[u8; 3]; 3],
    pub(super) uvs: [[f32; 2]; 3],
    pub(super) texture: Option<&'a Texture>,
}

pub(super) struct Figure<'a> {
    character: &'a Character,
    inverse_rest: Vec<DAffine3>,
    joint_radius: f64,
}

impl<'a> Figure<'a> {
    pub(super) fn new(character: &'a Character) -> Self {
        let rig = &character.rig;
        let first_pose = rig.to_model_space(
            character
                .motions
                .first()
                .map_or(&[], |motion| motion.pose(0)),
        );
        let joints = first_pose.iter().map(|matrix| matrix.translation);
        let size =
            joints.clone().fold(DVec3::MIN, DVec3::max) - joints.fold(DVec3::MAX, DVec3::min);
        Self {
            character,
            inverse_rest: rig
                .to_model_space(&[])
                .iter()
                .map(DAffine3::inverse)
                .collect(),
            joint_radius: JOINT_RADIUS
                * Some(size.length())
                    .filter(|size| size.is_normal())
                    .unwrap_or(1.0),
        }
    }

    pub(super) fn faces(&self, motion: &Motion, frame: usize) -> Vec<Face<'a>> {
        let matrices = self.character.rig.to_model_space(motion.pose(frame));
        let visibility = motion.visibility(frame);
        let mut faces = if self
            .character
            .meshes
            .iter()
            .all(|mesh| mesh.triangles.is_empty())
        {
            self.bones(&matrices, visibility)
        } else {
            let skinning: Vec<_> = matrices
                .iter()
                .zip(&self.inverse_rest)
                .map(|(&posed, &rest)| posed * rest)
                .collect();
            self.character
                .meshes
                .iter()
                .flat_map(|mesh| skin(mesh, &skinning, visibility))
                .collect()
        };
        faces.retain(|face| face.corners.iter().all(|corner| corner.is_finite()));
        faces
    }

    fn bones(&self, matrices: &[DAffine3], visibility: &[Visibility]) -> Vec<Face<'a>> {
        let mut faces = Vec::new();
        for ((bone, matrix), visibility) in self
            .character
            .rig
            .bones()
            .iter()
            .zip(matrices)
            .zip(visibility)
        {
            if *visibility == Visibility::Hidden {
                continue;
            }
            let (joint, radius) = (matrix.translation, self.joint_radius);
            faces.extend(octahedron(
                joint - DVec3::Y * radius,
                joint + DVec3::Y * radius,
                0.5,
                radius,
                JOINT_COLOR,
            ));
            if let Some(parent) = bone.parent {
                let start = matrices[parent].translation;
                let radius = (0.12 * start.distance(joint)).min(2.0 * radius);
                faces.extend(octahedron(start, joint, 0.2, radius, BONE_COLOR));
            }
        }
        faces
    }
}

fn skin<'a>(
    mesh: &'a Mesh,
    skinning: &[DAffine3],
    visibility: &[Visibility],
) -> impl Iterator<Item = Face<'a>> {
    let positions: Vec<_> = mesh
        .vertices
        .iter()
        .map(|vertex| vertex.skinned(skinning))
        .collect();
    let triangles = mesh
        .triangles
        .iter()
        .map(|triangle| triangle.map(|corner| corner as usize));
    triangles
        .filter(|&[first, ..]| visibility[mesh.vertices[first].main_bone()] != Visibility::Hidden)
        .map(move |triangle| Face {
            corners: triangle.map(|corner| positions[corner]),
            colors: triangle.map(|corner| mesh.vertices[corner].color),
            uvs: triangle.map(|corner| mesh.vertices[corner].uv),
            texture: mesh.texture.as_ref(),
        })
}

/// A double pyramid from `start` to `end`, widest at `waist` of the way. Nothing if they meet.
fn octahedron(
    start: DVec3,
    end: DVec3,
    waist: f64,
    radius: f64,
    color: [u8; 3],
) -> impl Iterator<Item = Face<'static>> {
    (end - start)
        .try_normalize()
        .into_iter()
        .flat_map(move |direction| {
            let (across, up) = direction.any_orthonormal_pair();
            let ring =
                [across, up, -across, -up].map(|side| start.lerp(end, waist) + side * radius);
            let sides = (0..4).flat_map(move |side| {
                [start, end].map(|tip| [tip, ring[side], ring[(side + 1) % 4]])
            });
            sides.map(move |corners| Face {
                corners,
                colors: [color; 3],
                uvs: Default::default(),
                texture: None,
            })
        })
}
