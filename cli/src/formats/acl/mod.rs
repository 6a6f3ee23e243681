//! The adapter.

use crate::document::{Created, Document, FitOptions, OpenOptions};
use crate::format::Format;
use crate::source::Source;
use anyhow::{Result, bail};
use ossicle_encoders::Scene;
use std::path::Path;

pub(super) fn by_content(_source: &Source) -> Option<Format> {
    None
}

pub(super) fn by_name(_source: &Source) -> Option<Format> {
    None
}

pub(super) fn open(
    _source: &Source,
    format: Format,
    _options: &OpenOptions,
) -> Result<Box<dyn Document>> {
    bail!("{format} is not implemented")
}

pub(super) fn create(
    _scene: &Scene,
    format: Format,
    _output: &Path,
    _options: &FitOptions,
) -> Result<Created> {
    bail!("{format} is not implemented")
}
