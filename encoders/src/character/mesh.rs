//! Coloured, textured, skinned triangles.

use super::{Rig, Texture};
use crate::{Cause, Error};
use alloc::{string::String, vec, vec::Vec};
use glam::{DAffine3, DVec3};

/// One corner of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// In model space, at the bind pose.
    pub position: DVec3,
    /// Red, green and blue, in sRGB.
    pub color: [u8; 3],
    /// Where it is in its mesh's texture.
    pub uv: [f32; 2],
    /// The bones that move it.
    pub bones: [u16; 4],
    /// Their shares, which sum to one.
    pub weights: [f32; 4],
}

/// Triangles that wind counter-clockwise seen from outside, in the bind pose. Where clips mirror
/// them, the encoders keep that side outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// May be empty. Meshes in a row that share a name are the parts of one object.
    pub name: String,
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three vertex numbers each.
    pub triangles: Vec<[u32; 3]>,
    /// What multiplies the colours of the vertices.
    pub texture: Option<Texture>,
    /// Whether it is also drawn from behind.
    pub is_double_sided: bool,
}

impl Vertex {
    /// A vertex that follows one bone.
    pub const fn rigid(position: DVec3, color: [u8; 3], bone: u16) -> Self {
        Self {
            position,
            color,
            uv: [0.0; 2],
            bones: [bone, 0, 0, 0],
            weights: [1.0, 0.0, 0.0, 0.0],
        }
    }

    /// The bone with the largest share.
    pub fn main_bone(&self) -> usize {
        let shares = self.bones.into_iter().zip(self.weights).rev();
        shares
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |(bone, _)| bone.into())
    }

    /// Where it is, given each bone's model-space matrix times the inverse of that at rest.
    pub fn skinned(&self, skinning: &[DAffine3]) -> DVec3 {
        let share = |(bone, weight): (u16, f32)| {
            Some(
                skinning
                    .get(usize::from(bone))?
                    .transform_point3(self.position)
                    * f64::from(weight),
            )
        };
        self.bones
            .into_iter()
            .zip(self.weights)
            .filter(|&(_, weight)| weight != 0.0)
            .filter_map(share)
            .sum()
    }
}

impl Mesh {
    /// A mesh with nothing in it yet.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// The way that each vertex faces, in which larger triangles count for more. Zero if it faces none.
    pub(crate) fn normals(&self) -> Vec<DVec3> {
        let mut sums = vec![DVec3::ZERO; self.vertices.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|corner| self.vertices[corner as usize].position);
            (triangle.iter()).for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
        }
        sums.into_iter().map(DVec3::normalize_or_zero).collect()
    }

    /// Checks that it refers only to vertices that it has and bones of `rig`.
    ///
    /// # Errors
    /// [`Cause::BadMesh`] or [`Cause::NotFinite`].
    pub fn check(&self, rig: &Rig) -> Result<(), Error> {
        let mut corners = self.triangles.as_flattened().iter();
        let mut bones = self.vertices.iter().flat_map(|vertex| vertex.bones);
        if corners.any(|&corner| corner as usize >= self.vertices.len())
            || bones.any(|bone| usize::from(bone) >= rig.bone_count())
        {
            return Err(Cause::BadMesh.into());
        }
        let is_finite = |vertex: &Vertex| {
            vertex.position.is_finite()
                && (vertex.weights.iter().chain(&vertex.uv)).all(|it| it.is_finite())
        };
        self.vertices
            .iter()
            .all(is_finite)
            .then_some(())
            .ok_or(Cause::NotFinite.into())
    }
}

/// The mean of a triangle's colours, rounded to nearest.
pub(crate) fn mean_color(corners: [[u8; 3]; 3]) -> [u8; 3] {
    let sum = |channel: usize| -> u16 { corners.iter().map(|it| u16::from(it[channel])).sum() };
    [0, 1, 2].map(|channel| ((sum(channel) + 1) / 3) as u8)
}
