//! Each game's idea of up, forward and a unit of length.

use super::{Character, Motion, Trs};
use glam::{DMat3, DQuat, DVec3};

/// A right-handed space, described by how it lies in glTF's: Y up, facing +Z, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    /// A signed permutation, so that carrying a value across loses nothing but the unit's rounding.
    to_gltf: DMat3,
    /// No game records its unit: the defaults are powers of two that give a person a likely height.
    pub units_per_metre: f64,
}

const Y_DOWN: DMat3 = DMat3::from_cols(DVec3::X, DVec3::NEG_Y, DVec3::NEG_Z);
const Z_UP: DMat3 = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);

impl Axes {
    /// glTF, and ACL, which records no axes of its own.
    pub const GLTF: Self = Self {
        to_gltf: DMat3::IDENTITY,
        units_per_metre: 1.0,
    };
    /// Final Fantasy VII: Y down, facing −Z.
    pub const FF7: Self = Self {
        to_gltf: Y_DOWN,
        units_per_metre: 512.0,
    };
    /// Shining Force III: Y down, facing −Z.
    pub const X8AN: Self = Self {
        to_gltf: Y_DOWN,
        units_per_metre: 16.0,
    };
    /// Petroglyph: Z up, facing −Y.
    pub const ALA: Self = Self {
        to_gltf: Z_UP,
        units_per_metre: 8.0,
    };

    /// The same directions with another unit.
    #[must_use]
    pub const fn with_units_per_metre(self, units_per_metre: f64) -> Self {
        Self {
            units_per_metre,
            ..self
        }
    }

    /// A direction of glTF's space, such as +Y for up, in this one.
    pub fn direction(&self, in_gltf: DVec3) -> DVec3 {
        self.to_gltf.transpose() * in_gltf
    }

    /// A point of this space, in `target`.
    pub fn carry_point(&self, point: DVec3, target: &Self) -> DVec3 {
        self.turn_to(target) * point * (target.units_per_metre / self.units_per_metre)
    }

    /// A local transform of this space, in `target`. Every bone's own axes turn with the space.
    pub fn carry(&self, transform: Trs, target: &Self) -> Trs {
        let turn = self.turn_to(target);
        let axis = turn * transform.rotation.xyz();
        Trs {
            translation: self.carry_point(transform.translation, target),
            rotation: DQuat::from_vec4(axis.extend(transform.rotation.w)),
            scale: turn.abs() * transform.scale,
        }
    }

    fn turn_to(&self, target: &Self) -> DMat3 {
        target.to_gltf.transpose() * self.to_gltf
    }
}

/// The axis, forwards or backwards, that `direction` is nearest to.
pub fn nearest_axis(direction: DVec3) -> DVec3 {
    let axis = direction.abs().max_position();
    DVec3::AXES[axis] * direction[axis].signum()
}

impl Motion {
    /// The same motion, moved from one space to another.
    #[must_use]
    pub fn carried(mut self, from: &Axes, to: &Axes) -> Self {
        for transform in &mut self.transforms {
            *transform = from.carry(*transform, to);
        }
        self
    }
}

impl Character {
    /// The same character, moved from its own space to another.
    #[must_use]
    pub fn carried(mut self, to: &Axes) -> Self {
        let from = core::mem::replace(&mut self.axes, *to);
        for bone in &mut self.rig.bones {
            bone.rest = from.carry(bone.rest, to);
        }
        for vertex in self.meshes.iter_mut().flat_map(|mesh| &mut mesh.vertices) {
            vertex.position = from.carry_point(vertex.position, to);
        }
        let motions = self.motions.into_iter();
        self.motions = motions.map(|motion| motion.carried(&from, to)).collect();
        self
    }
}
