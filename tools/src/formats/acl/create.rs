//! New files from a character: one for each motion.

use crate::error::GameFault;
use crate::formats::table::{self, Table};
use crate::formats::{Files, Plan};
use crate::{Format, Result, naming};
use ossicle_encoders::acl::{self, Layout};
use ossicle_encoders::{Authored, Character, Motion, Rig};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(in crate::formats) fn author(
    character: &Character,
    plan: Plan<'_>,
) -> Result<(Files, Authored)> {
    let layout = match plan.format {
        Format::Pxd => return Err(GameFault::NewPxd.into()),
        Format::CivV0 => Layout::CivV0,
        Format::CivV1 => Layout::CivV1,
        _ if plan.is_compact => Layout::Bare,
        _ => Layout::Named,
    };
    let mut authored = acl::author(character, layout, plan.tolerance)?;
    let paths = paths(plan.output, &character.motions);
    let mut files = Vec::from_iter(paths.into_iter().zip(authored.animations.drain(..)));
    if layout != Layout::Named {
        let tables = files
            .iter()
            .map(|(clip, _)| table_beside(clip, &character.rig));
        let tables = tables.collect::<Result<Vec<_>>>()?;
        files.extend(tables.into_iter().flatten());
    }
    Ok((files, authored))
}

/// `output` for the first motion, then `STEM_NAME.EXTENSION`, numbered where names clash.
fn paths(output: &Path, motions: &[Motion]) -> Vec<PathBuf> {
    let mut taken = HashSet::new();
    let path = |(clip, motion): (usize, &Motion)| {
        let mut label = naming::label(&motion.name);
        while label.is_empty() || !taken.insert(label.to_lowercase()) {
            label += &clip.to_string();
        }
        naming::labelled(output, &label, output.extension().unwrap_or_default())
    };
    let later = motions.iter().enumerate().skip(1).map(path);
    [output.into()].into_iter().chain(later).collect()
}

/// The table of `rig` beside `clip`, unless it would say nothing and need not displace another.
pub(super) fn table_beside(clip: &Path, rig: &Rig) -> Result<Option<(PathBuf, Vec<u8>)>> {
    let (path, bones) = (table::path_beside(clip, Format::Acl), rig.bones().to_vec());
    if bones
        .iter()
        .all(|bone| bone.parent.is_none() && bone.name.is_empty())
        && !path.exists()
    {
        return Ok(None);
    }
    let table = Table {
        bones,
        has_bind_pose: true,
        loops: None,
    };
    Ok(Some((path, table.write()?)))
}
