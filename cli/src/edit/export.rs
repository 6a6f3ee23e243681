//! A game file as glTF.

use crate::document::{Document, Take};
use crate::format::Format;
use crate::gltf;
use anyhow::Result;
use ossicle_encoders::Axes;

/// Metres to one unit of `format`, unless the user says.
pub fn export_scale(format: Format) -> f64 {
    format.axes().units_per_metre.recip()
}

/// A `.glb` file of the model and `takes`, upright, with every length multiplied by `scale`.
///
/// # Errors
/// The document's, and as [`gltf::write()`].
pub fn export(document: &dyn Document, takes: &[Take], scale: f64) -> Result<Vec<u8>> {
    let axes = super::scaled_axes(document.format(), scale);
    gltf::write(&super::scene(document, takes)?.carried(&axes, &Axes::GLTF))
}
