//! What the commands know of an opened file, whatever its format.

mod inspect;
mod looping;
mod rewrite;
mod select;
mod stage;

pub(crate) use inspect::play;
pub use inspect::{ClipInfo, Cursor, Inspect, RawTable, Verdict};
pub use rewrite::{Channels, Created, Edit, FitOptions, Looping, Rewrite, Rewritten};
pub use select::{check_takes, select_clips, select_takes};
pub use stage::{Embedded, Extent, Stage, Take};

use crate::format::Format;
use ossicle::Rate;
use ossicle::fixed::types::U32F32;
use std::path::PathBuf;

/// An opened file that holds clips. [`crate::formats::open`] makes one.
///
/// Everything is in the format's own axes and units. An error does not repeat the file's name.
pub trait Document: Inspect + Stage + Rewrite + Send + Sync {}

impl<T: Inspect + Stage + Rewrite + Send + Sync> Document for T {}

/// What a file cannot say about itself.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading")]
#[non_exhaustive]
pub struct OpenOptions {
    /// The format, where the content is not to decide
    #[arg(long)]
    pub format: Option<Format>,
    /// The skeleton or model, where it is not beside the file
    #[arg(long, value_name = "FILE")]
    pub skeleton: Option<PathBuf>,
    /// The group of an x8an file that belongs to the model [default: from the model's letter]
    #[arg(long, value_name = "G")]
    pub group: Option<usize>,
    /// One action's range of an x8pc clip
    #[arg(long, value_name = "A")]
    pub action: Option<usize>,
    /// Frames a second, where the file stores none [default: FF7 15, Shining Force III 30]
    #[arg(long, value_name = "R", value_parser = positive)]
    pub rate: Option<f64>,
    /// The clips that will be asked for. In a file of several models they choose the model.
    #[arg(skip)]
    pub wanted_clips: Vec<usize>,
}

impl OpenOptions {
    /// The same options, for a command that will ask for `clips`.
    #[must_use]
    pub fn wanting(&self, clips: &[usize]) -> Self {
        Self {
            wanted_clips: clips.into(),
            ..self.clone()
        }
    }

    /// The rate that was given, which never rounds to zero, or else `usual`.
    pub(crate) fn rate_or(&self, usual: Rate) -> Rate {
        let fixed = |rate| U32F32::saturating_from_num(rate).max(U32F32::DELTA);
        self.rate.map(fixed).map_or(usual, Rate::from_fixed)
    }
}

/// Parses a flag's value that must be above zero.
pub(crate) fn positive(text: &str) -> Result<f64, String> {
    let number = text
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite() && *number > 0.0);
    number.ok_or_else(|| "expected a number above zero".into())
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
