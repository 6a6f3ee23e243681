//! New files from a scene: one for each motion.

use super::{skeleton, table};
use crate::document::{Created, FitOptions};
use crate::format::Format;
use crate::naming;
use anyhow::{Result, ensure};
use ossicle_encoders::acl::{Layout, author, usual_tolerance};
use ossicle_encoders::{Motion, Rig, Scene};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The most characters of a motion's name that go into a file's name.
const NAME_LEN: usize = 48;

pub(in crate::formats) fn create(
    scene: &Scene,
    format: Format,
    output: &Path,
    options: &FitOptions,
) -> Result<Created> {
    ensure!(!scene.motions.is_empty(), "there is no clip to write");
    let layout = match format {
        Format::CivV0 => Layout::CivV0,
        Format::CivV1 => Layout::CivV1,
        // Whoever sets the error is trading it for size, and names would add to that.
        _ if options.max_error.is_some() => Layout::Bare,
        _ => Layout::Named,
    };
    let rig = &scene.model.rig;
    let mut tolerance = options.tolerance();
    let is_bounded = layout != Layout::CivV0 || options.max_error.is_some();
    if is_bounded {
        tolerance = tolerance.or(usual_tolerance(rig, &scene.motions[0]));
    }
    let authored = author(scene, layout, tolerance)?;

    let mut notes = authored.notes;
    if let (Some(max_error), Some(shell_distance)) = (tolerance.max_error, tolerance.shell_distance)
        && tolerance != options.tolerance()
    {
        notes.push(format!(
            "kept --max-error {max_error} at --shell-distance {shell_distance}; what was not given suits the rig's size"
        ));
    }
    let paths = paths(output, &scene.motions);
    let tables = if layout == Layout::Named {
        Vec::new()
    } else {
        tables(&paths, rig)?
    };
    let files = paths
        .into_iter()
        .zip(authored.animations)
        .chain(tables)
        .collect();
    Ok(Created {
        files,
        deviations: authored.deviations,
        notes,
    })
}

/// `output` for the first motion, then `STEM_NAME.EXTENSION`, numbered where names clash.
fn paths(output: &Path, motions: &[Motion]) -> Vec<PathBuf> {
    let mut taken = HashSet::new();
    let path = |(clip, motion): (usize, &Motion)| {
        let safe = |c: char| {
            if c.is_alphanumeric() || c == '-' {
                c
            } else {
                '_'
            }
        };
        let mut label: String = motion.name.chars().take(NAME_LEN).map(safe).collect();
        while label.is_empty() || !taken.insert(label.to_lowercase()) {
            label += &clip.to_string();
        }
        naming::labelled(output, &label, output.extension().unwrap_or_default())
    };
    let later = motions.iter().enumerate().skip(1).map(path);
    [output.into()].into_iter().chain(later).collect()
}

/// The skeleton's table beside each of `clips`, unless it is there already or would say nothing.
pub(super) fn tables(clips: &[PathBuf], rig: &Rig) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let table = table::write(rig)?;
    let says_nothing = rig
        .bones()
        .iter()
        .all(|bone| bone.parent.is_none() && bone.name.is_empty());
    let is_wanted = |path: &PathBuf| {
        if path.exists() {
            !skeleton::is_written(path, rig)
        } else {
            !says_nothing
        }
    };
    let paths = clips
        .iter()
        .map(|clip| skeleton::path_beside(clip))
        .filter(is_wanted);
    Ok(paths.map(|path| (path, table.clone())).collect())
}
