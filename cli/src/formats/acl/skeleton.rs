//! Names and parents: from a clip's metadata, or from a `bone,parent,name` table.

use crate::limits;
use crate::source::Source;
use crate::text::cell;
use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};
use ossicle::acl::{self, Tracks};
use ossicle_encoders::{Bone, Rig};
use std::path::{Path, PathBuf};

const COLUMNS: [&str; 3] = ["bone", "parent", "name"];
const ROOT: &str = "-1";

/// Where the table of the clip at `clip` is looked for: `walk.skeleton.csv` for `walk.acl`.
pub(super) fn path_beside(clip: &Path) -> PathBuf {
    clip.with_extension("skeleton.csv")
}

/// Reads what `--skeleton` names, for a clip of `bone_count` bones.
pub(super) fn read_given(path: &Path, bone_count: usize) -> Result<Vec<Bone>> {
    let source = Source::read(path).with_context(|| path.display().to_string())?;
    read(&source, bone_count)
}

/// Reads a table, or tracks with metadata, for a clip of `bone_count` bones.
pub(super) fn read(source: &Source, bone_count: usize) -> Result<Vec<Bone>> {
    let read = || {
        let bones = if acl::recognize(&source.bytes) {
            let tracks = Tracks::parse(&source.bytes)?;
            ensure!(
                tracks.metadata().parents().is_some(),
                "it stores no parents"
            );
            from_metadata(tracks)
        } else {
            from_table(&source.bytes)?
        };
        ensure!(
            bones.len() == bone_count,
            "it has {} bones, and the clip has {bone_count}",
            bones.len()
        );
        Rig::new(bones.clone())?;
        Ok(bones)
    };
    read().with_context(|| format!("the skeleton {}", source.path.display()))
}

/// The bones of `tracks`, with whichever of names and parents they store.
pub(super) fn from_metadata(tracks: Tracks<'_>) -> Vec<Bone> {
    let mut bones = vec![Bone::default(); tracks.bone_count()];
    for (bone, name) in bones
        .iter_mut()
        .zip(tracks.metadata().bone_names().into_iter().flatten())
    {
        bone.name = String::from_utf8_lossy(name).into_owned();
    }
    for (bone, parent) in bones
        .iter_mut()
        .zip(tracks.metadata().parents().into_iter().flatten())
    {
        bone.parent = parent.map(usize::from);
    }
    bones
}

/// Columns and rows may come in any order.
fn from_table(bytes: &[u8]) -> Result<Vec<Bone>> {
    let mut reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(bytes);
    let is_blank = |row: &StringRecord| row.iter().all(str::is_empty);
    let mut rows = reader
        .records()
        .filter(|row| !row.as_ref().is_ok_and(is_blank));
    let header = rows
        .next()
        .context("it is empty")?
        .context("save it as UTF-8 text")?;
    let place = |column: &str| {
        header
            .iter()
            .position(|title| title.eq_ignore_ascii_case(column))
    };
    let [Some(number_at), Some(parent_at), name_at] = COLUMNS.map(place) else {
        bail!(
            "its first line must be the header {}, with commas",
            COLUMNS.join(",")
        );
    };

    let mut numbered = Vec::new();
    for row in rows {
        let row = row.context("save it as UTF-8 text")?;
        let line = row.position().map_or(0, csv::Position::line);
        let read = || {
            ensure!(
                row.iter().skip(header.len()).all(str::is_empty),
                "it has more cells than the header"
            );
            let parent = row
                .get(parent_at)
                .context("it has no parent: write -1 for a root")?;
            let is_root = parent.is_empty() || whole(parent) == ROOT;
            let parent = (!is_root).then(|| bone_number(parent)).transpose()?;
            let name = unguarded(name_at.and_then(|place| row.get(place)).unwrap_or_default());
            let bone = Bone {
                name: name.into(),
                parent,
                ..Bone::default()
            };
            Ok((
                bone_number(row.get(number_at).unwrap_or_default())?,
                line,
                bone,
            ))
        };
        numbered.push(read().with_context(|| format!("line {line}"))?);
        limits::BONES.check(numbered.len() as u64)?;
    }
    numbered.sort_by_key(|&(number, ..)| number);
    for (expected, &(number, line, _)) in numbered.iter().enumerate() {
        ensure!(
            number >= expected,
            "line {line}: bone {number} is listed twice"
        );
        ensure!(number == expected, "bone {expected} is missing");
    }
    Ok(numbered.into_iter().map(|(.., bone)| bone).collect())
}

/// Table libraries write a column of integers with a gap in it as `1.0`.
fn whole(number: &str) -> &str {
    number.strip_suffix(".0").unwrap_or(number)
}

fn bone_number(text: &str) -> Result<usize> {
    whole(text)
        .parse()
        .ok()
        .with_context(|| format!("{text:?} is not the number of a bone"))
}

/// A name without the quote that keeps a spreadsheet from running it.
fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'')
        .filter(|name| cell(name) == text)
        .unwrap_or(text)
}

/// The table of `rig`.
pub(super) fn to_table(rig: &Rig) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(COLUMNS)?;
    for (number, bone) in rig.bones().iter().enumerate() {
        let parent = bone.parent.map_or(ROOT.into(), |parent| parent.to_string());
        table.write_record([number.to_string(), parent, cell(&bone.name)])?;
    }
    Ok(table.into_inner()?)
}

/// Whether the file at `path` already says what the table of `rig` would.
pub(super) fn is_written(path: &Path, rig: &Rig) -> bool {
    let same = |(a, b): (&Bone, &Bone)| (&a.name, a.parent) == (&b.name, b.parent);
    path.is_file()
        && read_given(path, rig.bone_count())
            .is_ok_and(|bones| bones.iter().zip(rig.bones()).all(same))
}
