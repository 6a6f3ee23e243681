//! A file clip by clip, as it numbers them.

use super::check_present;
use crate::{Note, Result};
use serde::Serialize;

/// What `info` tells of a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// In order, without the empty slots.
    pub clips: Vec<ClipInfo>,
    /// What is unusual about the file, a phrase each.
    pub oddities: Vec<String>,
    /// What had to be guessed in order to decode the clips.
    pub guess: Option<Note>,
}

/// One clip of a file.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ClipInfo {
    /// Its number in the file, empty slots counted.
    pub clip: usize,
    /// Its stored name, or its role such as "weapon". May be empty.
    pub name: String,
    /// Transforms in a pose.
    pub bones: usize,
    /// Whole frames.
    pub frames: u32,
    /// Frames a second.
    pub rate: f64,
    /// Its size in the file, unpacked.
    pub bytes: usize,
    /// What is unusual about it, a phrase each.
    pub oddities: Vec<String>,
}

/// The result of encoding a file again from its decoded values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// How many clips were decoded.
    pub clips: usize,
    /// The numbers of the clips whose bytes came out different.
    pub differing_clips: Vec<usize>,
    /// The first byte at which the whole file came out different.
    pub first_difference: Option<usize>,
}

impl Summary {
    pub(crate) fn new(clips: Vec<ClipInfo>, oddities: impl IntoIterator<Item = String>) -> Self {
        Self {
            clips,
            oddities: Vec::from_iter(oddities),
            guess: None,
        }
    }

    /// With only the clips of these `numbers`, or all for none.
    pub fn selected(mut self, numbers: &[usize]) -> Result<Self> {
        check_present(numbers, self.clips.iter().map(|info| info.clip))?;
        (self.clips).retain(|info| numbers.is_empty() || numbers.contains(&info.clip));
        Ok(self)
    }
}

impl Verdict {
    /// For a file that is one clip.
    pub(crate) fn of_one_clip(original: &[u8], rebuilt: &[u8]) -> Self {
        let first_difference = Self::compare(original, rebuilt);
        Self {
            clips: 1,
            differing_clips: Vec::from_iter(first_difference.map(|_| 0)),
            first_difference,
        }
    }

    /// The offset of the first byte that differs, or at which the shorter one ends.
    pub(crate) fn compare(original: &[u8], rebuilt: &[u8]) -> Option<usize> {
        let same = original.iter().zip(rebuilt).take_while(|(a, b)| a == b);
        (original != rebuilt).then(|| same.count())
    }
}
