//! Names the files of a new model and its clips.

use super::version_of;
use crate::document::{Created, FitOptions};
use crate::format::Format;
use crate::naming;
use anyhow::{Context, Result, ensure};
use ossicle_encoders::{Scene, ala};
use std::collections::HashMap;
use std::path::Path;

const LONGEST_ACTION: usize = 64;

/// The first motion goes to `output`, the others to `<stem>_<action>_<nn>.ala`, and the model to
/// `<stem>.alo`.
pub(in crate::formats) fn create(
    scene: &Scene,
    format: Format,
    output: &Path,
    options: &FitOptions,
) -> Result<Created> {
    let model_path = output.with_extension("alo");
    let is_model_name = output
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("alo"));
    ensure!(
        !is_model_name,
        "{} is the name for the model: name the clip .ala",
        output.display()
    );
    ensure!(!scene.motions.is_empty(), "there is no animation to write");
    let authored = ala::author(
        scene,
        version_of(format).context("not an ALA format")?,
        options.tolerance(),
    )?;

    let mut uses = HashMap::new();
    let later_paths = scene.motions[1..].iter().map(|motion| {
        let action = action(&motion.name);
        let number = uses
            .entry(action.clone())
            .and_modify(|it| *it += 1)
            .or_insert(0);
        naming::labelled(output, &format!("{action}_{number:02}"), "ala")
    });
    let paths = [output.into()].into_iter().chain(later_paths);
    let model = authored.model.map(|bytes| (model_path, bytes));
    Ok(Created {
        files: paths.zip(authored.animations).chain(model).collect(),
        deviations: authored.deviations,
        notes: authored.notes,
    })
}

/// What of a motion's name can stand between underscores in a file name on any system.
fn action(name: &str) -> String {
    let kept = name
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(LONGEST_ACTION);
    match kept.collect::<String>() {
        action if action.is_empty() => "clip".into(),
        action => action.to_ascii_lowercase(),
    }
}
