//! Seeing a file as one model and what it performs: `export`, `convert`, `preview` and `embed`.

use anyhow::Result;
use ossicle::Timeline;
use ossicle_encoders::{Model, Motion, Rig};

/// One performance of the whole model, which glTF calls an animation: a clip, an FF7 body clip
/// with its weapon clip, or one action of an x8pc.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Take {
    /// Unique in the file, and the same however the file is called or edited.
    pub name: String,
    /// The numbers of the clips that it plays, any of which `--clip` selects it by.
    pub clips: Vec<usize>,
    /// Its place among all of the model's takes.
    pub index: usize,
    /// An empty slot: it has no motion, and an import may fill it.
    pub is_empty: bool,
}

/// How much motion a take holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Extent {
    /// The bones of the model.
    pub bones: usize,
    /// The take's frames.
    pub frames: u64,
    /// Frames a second.
    pub rate: f64,
}

impl Extent {
    pub(crate) fn new(bones: usize, timeline: Timeline) -> Self {
        Self {
            bones,
            frames: timeline.frame_count.into(),
            rate: timeline.rate.to_fixed().to_num(),
        }
    }
}

/// Clips cut down to what a microcontroller needs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Embedded {
    /// The skeleton that the clips are bound to when they play.
    pub rig: Rig,
    /// For each take, an unpacked file with that one clip and no mesh, for `ossicle::any`.
    pub files: Vec<Vec<u8>>,
}

/// Seeing a file as one model and its takes.
pub trait Stage {
    /// The rig and meshes. Bone names are stable, and every rest transform has an inverse.
    fn model(&self) -> Result<Model>;

    /// What the model performs, empty slots included.
    fn takes(&self) -> Result<Vec<Take>>;

    /// What the user should know about the model and takes, such as a skeleton that was not found.
    fn warnings(&self) -> Vec<String>;

    /// The size of [`motion`](Self::motion), found without making it.
    fn extent(&self, take: &Take) -> Result<Extent>;

    /// Every frame of `take` for every bone of the model, at full precision and under its name.
    fn motion(&self, take: &Take) -> Result<Motion>;

    /// The skeleton and `takes`, for a program to carry.
    fn embed(&self, takes: &[Take]) -> Result<Embedded>;
}
