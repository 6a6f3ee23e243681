//! What several commands have in common.

use crate::document::{Document, OpenOptions};
use crate::output::Outputs;
use crate::source::Source;
use crate::{formats, text};
use anyhow::{Context, Result};
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// How a command ended when it ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Fine,
    RefusedOrDiffers,
}

/// Where a command writes.
#[derive(clap::Args)]
pub(super) struct Destination {
    /// What to write
    #[arg(short, long, value_name = "OUT")]
    pub(super) output: PathBuf,
    /// Allow an input to be overwritten
    #[arg(long)]
    pub(super) force: bool,
}

impl Outcome {
    pub(super) fn fine_if(is_fine: bool) -> Self {
        if is_fine {
            Self::Fine
        } else {
            Self::RefusedOrDiffers
        }
    }
}

impl Destination {
    /// Outputs that spare the skeleton that `options` names.
    pub(super) fn outputs(&self, options: &OpenOptions) -> Outputs {
        let mut outputs = Outputs::new(self.force);
        outputs.protect(&options.skeleton);
        outputs
    }
}

/// Opens one file for `work`. Any error gets the file's name.
pub(super) fn with_document<T>(
    path: &Path,
    options: &OpenOptions,
    work: impl FnOnce(&Source, &dyn Document) -> Result<T>,
) -> Result<T> {
    let open_and_work = |source| work(&source, &*formats::open(&source, options)?);
    Source::read(path)
        .and_then(open_and_work)
        .with_context(|| path.display().to_string())
}

/// Says each of `notes` about `path` on standard error.
pub(super) fn mention(path: &Path, notes: impl IntoIterator<Item = impl Display>) {
    for note in notes {
        text::say(format_args!("{}: {note}", path.display()));
    }
}
