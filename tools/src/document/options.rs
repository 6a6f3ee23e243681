//! What a user may know about a file that the file does not say.

use crate::format::Family;
use crate::{Format, Note};
use ossicle::Rate;
use ossicle::fixed::types::U32F32;
use std::path::PathBuf;

/// How to open a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// The format, where the content is not to decide.
    pub format: Option<Format>,
    /// The skeleton or model, where it is not beside the file.
    pub skeleton: Option<PathBuf>,
    /// The group of an x8an file that belongs to the model.
    pub group: Option<usize>,
    /// One action's range of an x8pc clip.
    pub action: Option<usize>,
    /// Frames a second, where the file stores none.
    pub rate: Option<f64>,
    /// Animations of a glTF file that are parts of one motion, and become clip 0; all for none.
    pub joined: Option<Vec<usize>>,
}

/// Which clips run on from their last frame to their first, and so gain frames there when retimed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Looping {
    /// Those that the game plays so, which only FF7 does.
    #[default]
    AsInGame,
    /// Every clip.
    All,
    /// Exactly these.
    Only(Vec<usize>),
}

impl OpenOptions {
    /// A note for each option that means nothing to `format`.
    pub fn idle_for(&self, format: Format) -> Vec<Note> {
        let flags = [
            (
                "--skeleton",
                self.skeleton.is_some()
                    && matches!(format, Format::X8pc | Format::Alo | Format::Gltf),
            ),
            ("--join", self.joined.is_some() && format != Format::Gltf),
            ("--group", self.group.is_some() && format != Format::X8an),
            (
                "--action",
                self.action.is_some() && format.family() != Family::X8an,
            ),
            (
                "--rate",
                self.rate.is_some() && format.fixed_rate().is_none() && format != Format::Gltf,
            ),
        ];
        let idle = flags.into_iter().filter(|&(_, is_idle)| is_idle);
        idle.map(|(flag, _)| Note::IdleFlag(flag, format)).collect()
    }

    /// The rate that was given, which never rounds to zero, or else `usual`.
    pub(crate) fn rate_or(&self, usual: Rate) -> Rate {
        let fixed = |rate| U32F32::saturating_from_num(rate).max(U32F32::DELTA);
        self.rate.map(fixed).map_or(usual, Rate::from_fixed)
    }
}

impl Looping {
    /// The same for a file of its own that holds `clip`, in a game with no loops.
    pub(crate) fn of_clip(&self, clip: usize) -> Self {
        Self::Only(Vec::from_iter(self.includes(clip, false).then_some(0)))
    }

    /// Whether `clip` loops, given whether its game plays it so.
    pub(crate) fn includes(&self, clip: usize, loops_in_game: bool) -> bool {
        match self {
            Self::AsInGame => loops_in_game,
            Self::All => true,
            Self::Only(clips) => clips.contains(&clip),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tiny_rate_does_not_round_to_zero() {
        let options = OpenOptions {
            rate: Some(1e-20),
            ..OpenOptions::default()
        };
        assert_eq!(
            options.rate_or(Rate::per_second(30)).to_fixed(),
            U32F32::DELTA
        );
    }
}
