//! Rigs, meshes and motion in floating point: what every format is fitted from.

mod axes;
mod deviation;
mod fitting;
mod mesh;
mod motion;
mod rig;
mod trs;

pub use axes::Axes;
pub use deviation::Deviation;
pub use fitting::{Channels, Edit, Fitted, Retimed, Tolerance};
pub use mesh::{Mesh, Vertex};
pub use motion::Motion;
pub use rig::{Bone, Rig};
pub use trs::Trs;

use crate::Error;
use alloc::{format, string::String, vec::Vec};

/// A skeleton and what hangs on it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The bones.
    pub rig: Rig,
    /// Geometry, in model space at the rig's rest pose.
    pub meshes: Vec<Mesh>,
}

/// A model and its clips.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// What moves.
    pub model: Model,
    /// How it moves: each has a transform for every bone of the model.
    pub motions: Vec<Motion>,
}

/// A [`Scene`] as the files of one format.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Authored {
    /// One file with every clip, or a file for each where the format holds only one.
    pub animations: Vec<Vec<u8>>,
    /// The skeleton's file, where the format keeps it apart from the clips.
    pub model: Option<Vec<u8>>,
    /// Mesh files and their bones, where the format keeps them apart from the skeleton.
    pub meshes: Vec<(usize, Vec<u8>)>,
    /// For each bone of the scene, its number in the written skeleton, which may have more.
    pub bone_numbers: Vec<usize>,
    /// The worst error of each motion.
    pub deviations: Vec<Deviation>,
    /// What was adapted or could not be stored, a sentence each.
    pub notes: Vec<String>,
}

impl Authored {
    /// Takes the error of the next motion, and the notes on it.
    pub(crate) fn record(&mut self, deviation: Deviation, notes: &[String]) {
        let clip = self.deviations.len();
        self.deviations.push(deviation);
        (self.notes).extend(notes.iter().map(|note| format!("clip {clip}: {note}")));
    }
}

impl Scene {
    /// Checks that every motion and mesh fits the rig and holds only finite numbers.
    ///
    /// # Errors
    /// As [`Motion::check`], with the clip, and as [`Mesh::check`].
    pub fn check(&self) -> Result<(), Error> {
        let rig = &self.model.rig;
        self.model
            .meshes
            .iter()
            .try_for_each(|mesh| mesh.check(rig))?;
        (self.motions.iter().enumerate())
            .try_for_each(|(clip, motion)| motion.check(rig).map_err(|error| error.in_clip(clip)))
    }
}
