//! Rigs, meshes and motion in floating point: what every format is fitted from.

mod axes;
mod baking;
mod deviation;
mod editing;
mod figure;
mod fitting;
mod humanoid;
mod mapping;
mod mesh;
mod motion;
mod name;
mod note;
mod resampling;
mod rig;
mod rigid;
mod symmetry;
mod texture;
mod timing;
mod trs;

pub use axes::{Axes, nearest_axis};
pub use baking::bake_textures;
pub use deviation::Deviation;
pub use figure::Figure;
pub use fitting::{Authored, Channels, Edit, Fitted, Retimed, Tolerance};
pub use humanoid::{Humanoid, Limb};
pub use mapping::resolve_mappings;
pub use mesh::{Mesh, Vertex};
pub use motion::Motion;
pub use name::{name_from_bytes, name_to_bytes};
pub use note::Note;
pub use rig::{Bone, Rig};
pub use symmetry::Symmetry;
pub use texture::{Alpha, Image, Mapping, Texture, Wrap};
pub use trs::Trs;
pub(crate) use {
    deviation::separation,
    mesh::mean_color,
    resampling::Resampling,
    rigid::{ReferencePose, RigidTriangle},
};

use crate::Error;
use alloc::vec::Vec;

/// A skeleton with its bind pose, what hangs on it, and how it moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// The bones.
    pub rig: Rig,
    /// Geometry, in model space at the bind pose.
    pub meshes: Vec<Mesh>,
    /// The clips. Each has a transform for every bone of the rig.
    pub motions: Vec<Motion>,
    /// The space that all of these are in.
    pub axes: Axes,
}

impl Character {
    /// A skeleton with no meshes and no motions yet.
    pub const fn new(rig: Rig, axes: Axes) -> Self {
        Self {
            rig,
            meshes: Vec::new(),
            motions: Vec::new(),
            axes,
        }
    }

    /// Checks that every motion and mesh fits the rig and holds only finite numbers.
    ///
    /// # Errors
    /// As [`Motion::check`], with the clip, and as [`Mesh::check`].
    pub fn check(&self) -> Result<(), Error> {
        let rig = &self.rig;
        self.meshes.iter().try_for_each(|mesh| mesh.check(rig))?;
        (self.motions.iter().enumerate())
            .try_for_each(|(clip, motion)| motion.check(rig).map_err(|error| error.in_clip(clip)))
    }
}
