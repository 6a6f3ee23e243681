//! A file as one model and what it performs.

use crate::error::{Cause, ensure};
use crate::{Error, Note, Result, limits, naming};
use ossicle::Timeline;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// One performance of the whole model, which glTF calls an animation: a clip, an FF7 body clip
/// with its weapon clip, or one action of an x8pc.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Take {
    /// Unique in the file.
    pub name: String,
    /// The numbers of the clips that it plays, any of which `--clip` selects it by.
    pub clips: Vec<usize>,
    /// What its format knows it by: a slot, an action or a clip.
    pub index: usize,
    /// An empty slot: it has no motion, and an import may fill it.
    pub is_empty: bool,
    /// Whether the game runs on from its last frame to its first.
    pub is_loop: bool,
    /// Whole frames.
    pub frames: u64,
    /// Frames a second.
    pub rate: f64,
    pub(crate) naming: Naming,
    /// What the game plays it for, such as `idle`, where its name does not say.
    pub(crate) role: Option<&'static str>,
    /// The file that holds its keys, if that is not the model's own.
    pub(crate) file: Option<PathBuf>,
}

/// Where a take's name comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Naming {
    #[default]
    Numbered,
    Stored,
    /// The file holds one clip and no name, so it is the file's.
    File,
}

/// Takes of one model.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Takes {
    /// In the file's order.
    pub list: Vec<Take>,
    /// The bones of the model.
    pub bone_count: usize,
    /// If not, the bones have no parents only because none are known.
    pub has_skeleton: bool,
    /// What the user should know about them, such as a skeleton that was not found.
    pub notes: Vec<Note>,
    /// What tells the model from the others of its file, such as `model2`. Empty for the first.
    pub(crate) label: String,
    /// Whether a model beside the file gives these takes too, with the rest of its character's.
    pub(crate) is_lent: bool,
    /// The vertices that its meshes claim, where a small file can claim many.
    pub(crate) vertex_count: u64,
    /// The clips that chose the model.
    pub(crate) chosen_by: Vec<usize>,
    /// What the bones were called before a format that has no names was written. May be empty.
    pub(crate) former_names: Vec<String>,
    /// A weapon that is stored as a root, though a hand carries it.
    pub(crate) held: Option<Held>,
}

/// Two bones of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Held {
    pub(crate) weapon: usize,
    pub(crate) hand: usize,
}

impl Take {
    /// One clip that plays once.
    pub(crate) fn new(name: String, clip: usize, timeline: Timeline) -> Self {
        Self {
            name,
            clips: vec![clip],
            index: clip,
            frames: timeline.frame_count.into(),
            rate: timeline.rate.to_fixed().to_num(),
            ..Self::default()
        }
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name == name || self.label() == name || self.role == Some(name)
    }

    /// Its name in an export, such as `clip_00_idle`.
    pub(crate) fn label(&self) -> String {
        match self.role {
            Some(role) => format!("{}_{role}", self.name),
            None => self.name.clone(),
        }
    }
}

impl Takes {
    /// With only the takes that play any of `clips`, or all for none. Empty slots are left out.
    pub fn selected(mut self, clips: &[usize]) -> Result<Self> {
        self.list.retain(|take| !take.is_empty);
        check_present(clips, self.list.iter().flat_map(|take| take.clips.clone()))?;
        let is_chosen = |take: &Take| take.clips.iter().any(|clip| clips.contains(clip));
        self.list.retain(|take| clips.is_empty() || is_chosen(take));
        ensure!(!self.list.is_empty(), Cause::NothingToPlay);
        Ok(self)
    }

    /// The same model, performing `list`.
    #[must_use]
    pub fn with(&self, list: impl IntoIterator<Item = Take>) -> Self {
        Self {
            list: Vec::from_iter(list),
            notes: self.notes.clone(),
            label: self.label.clone(),
            chosen_by: self.chosen_by.clone(),
            former_names: self.former_names.clone(),
            ..*self
        }
    }

    /// Where the model goes when its file is written to `output`: there for the file's first model,
    /// and to `STEM_model2.EXTENSION` or the like for the others.
    pub fn path_for(&self, output: &Path) -> PathBuf {
        match self.label.as_str() {
            "" => output.into(),
            label => naming::labelled(output, label, output.extension().unwrap_or_default()),
        }
    }

    /// The take that stands where `take` did before the file was rewritten.
    pub(crate) fn successor(&self, take: &Take) -> Result<&Take> {
        let is_same = |new: &&Take| (new.index, &new.file) == (take.index, &take.file);
        Ok(self.list.iter().find(is_same).ok_or(Cause::NothingToPlay)?)
    }

    /// Refuses takes that are too large to decode, alone or together.
    pub(crate) fn check_limits(&self) -> Result<()> {
        limits::BONES.check(self.bone_count as u64)?;
        limits::check_motions(self.sizes())
    }

    /// The bones and frames of each take.
    pub fn sizes(&self) -> impl Iterator<Item = (usize, u64)> {
        self.list.iter().map(|take| (self.bone_count, take.frames))
    }

    /// `error` with the model's name, if it is not the first of its file.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match self.label.as_str() {
            "" => error,
            label => error.within(label),
        }
    }
}

/// Refuses the first of `numbers` that is not `present`.
pub(crate) fn check_present(numbers: &[usize], present: impl Iterator<Item = usize>) -> Result<()> {
    let present = BTreeSet::from_iter(present);
    let Some(&missing) = numbers.iter().find(|number| !present.contains(number)) else {
        return Ok(());
    };
    Err(match present.first().zip(present.last()) {
        Some((&first, &last)) if (first..last).contains(&missing) => Cause::EmptySlot(missing),
        Some((&first, &last)) => Cause::NoSuchClip(missing, first, last),
        None => Cause::NoClips(missing),
    }
    .into())
}
