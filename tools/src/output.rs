//! What all work that makes files takes and gives.

use crate::staging::Staging;
use crate::{Note, Result, WorstError};
use ossicle::Seam;
use ossicle_encoders::Tolerance;
use ossicle_encoders::glam::DAffine3;
use std::path::{Path, PathBuf};

/// How to write a game file.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// How closely to fit, in model space and the output's units.
    pub tolerance: Tolerance,
    /// Whether to write a file that its game has no room for.
    pub ignores_game_limits: bool,
}

/// New files, and what became of each clip. Nothing is on disk yet.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// Each file's path and content. Those with clips come first, and find the rest beside them.
    /// A new version of a file has that file's path.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// In the order of the input.
    pub clips: Vec<ClipReport>,
    /// What was assumed, adapted or left out.
    pub notes: Vec<Note>,
    /// For each bone of a character that was written as new files, its number there and its axes
    /// in that bone's.
    pub(crate) written_bones: Vec<(usize, DAffine3)>,
}

/// What became of one clip.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClipReport {
    /// Its name in the input.
    pub name: String,
    /// Whether it plays as before.
    pub outcome: Outcome,
    /// Its frames before and after.
    pub frames: (usize, usize),
    /// How it loops, if it does.
    pub seam: Option<Seam>,
    /// How far the written bytes are from what the user gave, unless the stored values were kept.
    pub error: Option<WorstError>,
}

/// Whether a clip plays as before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It keeps its bytes.
    Unchanged,
    /// It is new, or plays differently now.
    Changed,
    /// It was edited only in ways that the format cannot store.
    NotStored,
}

impl From<Tolerance> for WriteOptions {
    fn from(tolerance: Tolerance) -> Self {
        Self {
            tolerance,
            ..Self::default()
        }
    }
}

impl Output {
    /// One file.
    pub(crate) fn of(path: &Path, bytes: Vec<u8>) -> Self {
        Self {
            files: vec![(path.into(), bytes)],
            ..Self::default()
        }
    }

    pub(crate) fn with_notes(mut self, notes: impl IntoIterator<Item = Note>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Takes in the files, clips and notes of `other`, but for those that it has already.
    pub(crate) fn append(&mut self, mut other: Self) {
        other.files.retain(|file| !self.files.contains(file));
        other.notes.retain(|note| !self.notes.contains(note));
        self.files.extend(other.files);
        self.clips.extend(other.clips);
        self.notes.extend(other.notes);
    }

    /// Writes every file or none. The first replaces what is at its path, and an old file in the
    /// way of another is kept as a `.bak`, which the returned notes tell of.
    ///
    /// # Errors
    /// If a file cannot be written, or is write-protected.
    pub fn save(&self) -> Result<Vec<(PathBuf, Note)>> {
        let Some((named, _)) = self.files.first() else {
            return Ok(Vec::new());
        };
        let mut staging = Staging::new(named, false);
        (self.files.iter()).try_for_each(|(path, bytes)| staging.add(path, bytes))?;
        staging.commit()
    }

    /// The worst error of any clip.
    pub fn worst_error(&self) -> Option<&WorstError> {
        let errors = self.clips.iter().filter_map(|clip| clip.error.as_ref());
        errors.max_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

impl ClipReport {
    /// A clip that gained frames between its old ones.
    pub(crate) fn retimed(clip: usize, frames: (usize, usize), seam: Option<Seam>) -> Self {
        Self {
            name: format!("clip {clip}"),
            outcome: Outcome::Changed,
            frames,
            seam,
            error: None,
        }
    }
}
