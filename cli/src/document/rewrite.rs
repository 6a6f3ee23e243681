//! Writing a file again with changes: `import`, `retime` and `convert`.

use super::{Take, positive};
use crate::format::Format;
use anyhow::Result;
use ossicle::Seam;
use ossicle_encoders::{Deviation, Motion, Rig, Tolerance};
use std::path::{Path, PathBuf};

pub use ossicle_encoders::Channels;

/// New motion for one take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edit {
    /// The take to replace or fill.
    pub take: Take,
    /// Every bone of the model, at the take's rate and of any length. Its visibility is what to store.
    pub motion: Motion,
    /// For each bone, the channels that were edited. The others keep their stored values on the
    /// frames that the take already had.
    pub touched: Vec<Channels<bool>>,
}

impl Edit {
    /// As the encoders take it, for a clip that has every bone of `rig`.
    pub(crate) fn on<'a>(
        &'a self,
        rig: &'a Rig,
        options: &FitOptions,
    ) -> ossicle_encoders::Edit<'a> {
        ossicle_encoders::Edit::new(rig, &self.motion, &self.touched)
            .with_tolerance(options.tolerance())
    }
}

/// How closely to fit motion, in formats that can trade size for error.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct FitOptions {
    /// The largest error allowed, in model space and the output's units
    #[arg(long, value_name = "E", value_parser = positive)]
    pub max_error: Option<f64>,
    /// How far from each bone the error is measured
    #[arg(long, value_name = "D", value_parser = positive)]
    pub shell_distance: Option<f64>,
}

impl FitOptions {
    pub(crate) fn tolerance(&self) -> Tolerance {
        let mut tolerance = Tolerance::default();
        (tolerance.max_error, tolerance.shell_distance) = (self.max_error, self.shell_distance);
        tolerance
    }
}

/// Whether retiming adds frames from the last to the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Looping {
    /// Decide for each clip from how near its end is to its start
    #[default]
    Auto,
    /// Every clip loops
    Yes,
    /// No clip loops
    No,
}

impl Looping {
    /// How a clip's end meets its start. `detect` tells whether it has a gap there to fill.
    pub(crate) fn seam(self, detect: impl FnOnce() -> bool) -> Seam {
        match self {
            Self::Yes => Seam::Open,
            Self::Auto if detect() => Seam::Open,
            Self::Auto | Self::No => Seam::Closed,
        }
    }
}

/// A file with changes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rewritten {
    /// The whole new file.
    pub bytes: Vec<u8>,
    /// What was lowered, adapted or could not be stored, a sentence each.
    pub notes: Vec<String>,
}

/// New files, made from a scene or from another file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Created {
    /// Each file's path and content. Those with clips come first, and find the rest beside them.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The worst error of each motion. Empty if nothing was requantised.
    pub deviations: Vec<Deviation>,
    /// What was adapted or could not be stored, a sentence each.
    pub notes: Vec<String>,
}

/// Writing a file again with changes. Bytes that need not move stay as they were.
pub trait Rewrite {
    /// Half a quantisation step of each bone of the model in `take`: units for a component of
    /// translation or scale, radians for rotation. Zero where the file stores floats, or nothing.
    fn tolerances(&self, take: &Take) -> Result<Vec<Channels<f64>>>;

    /// The file with `edits` in place of their takes.
    fn replace(&self, edits: &[Edit], options: &FitOptions) -> Result<Rewritten>;

    /// The file with frame i of every clip as frame i × `factor`, and new frames between.
    fn retime(&self, factor: u32, looping: Looping) -> Result<Rewritten>;

    /// The takes, or for none the whole file, as files of a sister format at and beside the
    /// output, if that format takes the stored values with nothing requantised.
    fn transcode(
        &self,
        _takes: &[Take],
        _to: Format,
        _output: &Path,
        _options: &FitOptions,
    ) -> Result<Option<Created>> {
        Ok(None)
    }
}
