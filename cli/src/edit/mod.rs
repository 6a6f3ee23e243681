//! Export, import, conversion and comparison, the same for every format. Nothing is written to disk.

mod convert;
mod diff;
mod export;
mod import;

pub use convert::{ConvertOptions, Converted, convert};
pub use diff::{Change, Difference, diff};
pub use export::{export, export_scale};
pub use import::{ImportOptions, Imported, Outcome, TakeReport, import};

use crate::document::{Document, Take, check_takes};
use crate::format::Format;
use anyhow::{Context, Result};
use ossicle_encoders::{Axes, Scene};

/// How far from each bone an error is measured, unless the user says.
const SHELL_METRES: f64 = 0.1;

fn shell_distance(format: Format) -> f64 {
    SHELL_METRES * format.axes().units_per_metre
}

/// The axes of `format`, with the unit that makes one of its units `scale` of glTF's.
fn scaled_axes(format: Format, scale: f64) -> Axes {
    format.axes().with_units_per_metre(scale.recip())
}

/// The model of `document` and the motion of `takes`, in its own axes.
fn scene(document: &dyn Document, takes: &[Take]) -> Result<Scene> {
    check_takes(document, takes)?;
    let model = document.model()?;
    let motion = |take: &Take| document.motion(take).with_context(|| take.name.clone());
    let motions = takes.iter().map(motion).collect::<Result<_>>()?;
    Ok(Scene { model, motions })
}
