//! The `bone,parent,name` table.

use crate::limits;
use crate::text::cell;
use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};
use ossicle_encoders::{Bone, Rig};

const COLUMNS: [&str; 3] = ["bone", "parent", "name"];
const ROOT: i8 = -1;

/// Where the header has each column.
struct Columns {
    bone: usize,
    parent: usize,
    name: Option<usize>,
    count: usize,
}

/// The bones of a table whose columns and rows may come in any order.
pub(super) fn read(bytes: &[u8]) -> Result<Vec<Bone>> {
    // The header's titles are plain words, so the first of these is what separates them.
    let delimiter = bytes
        .iter()
        .copied()
        .find(|byte| b",;\t".contains(byte))
        .unwrap_or(b',');
    let mut builder = ReaderBuilder::new();
    let reader = builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All);
    let mut rows = (reader.from_reader(bytes).into_records())
        .map(|row| row.context("save it as UTF-8 text"))
        .filter(|row| !row.as_ref().is_ok_and(|row| row.iter().all(str::is_empty)));
    let columns = Columns::of(&rows.next().context("it is empty")??)?;

    let mut numbered = Vec::new();
    for row in rows {
        let row = row?;
        let line = row.position().map_or(0, csv::Position::line);
        let (number, bone) = columns.bone(&row).with_context(|| format!("line {line}"))?;
        numbered.push((number, line, bone));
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

/// The table of `rig`.
pub(super) fn write(rig: &Rig) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(COLUMNS)?;
    for (number, bone) in rig.bones().iter().enumerate() {
        let parent = bone.parent.map_or(ROOT.into(), |parent| parent as i64);
        table.serialize((number, parent, cell(&bone.name)))?;
    }
    Ok(table.into_inner()?)
}

impl Columns {
    fn of(header: &StringRecord) -> Result<Self> {
        let place = |column: &str| {
            header
                .iter()
                .position(|title| title.eq_ignore_ascii_case(column))
        };
        let [Some(bone), Some(parent), name] = COLUMNS.map(place) else {
            bail!("its first line must be the header {}", COLUMNS.join(","));
        };
        Ok(Self {
            bone,
            parent,
            name,
            count: header.len(),
        })
    }

    /// The bone in `row`, and its number.
    fn bone(&self, row: &StringRecord) -> Result<(usize, Bone)> {
        ensure!(
            row.iter().skip(self.count).all(str::is_empty),
            "it has more cells than the header"
        );
        let parent = row
            .get(self.parent)
            .context("it has no parent: write -1 for a root")?;
        let is_root = parent.is_empty() || parent.parse() == Ok(f64::from(ROOT));
        let name = self.name.and_then(|place| row.get(place));
        let bone = Bone {
            name: unguarded(name.unwrap_or_default()).into(),
            parent: (!is_root).then(|| bone_number(parent)).transpose()?,
            ..Bone::default()
        };
        Ok((bone_number(row.get(self.bone).unwrap_or_default())?, bone))
    }
}

/// Spreadsheets and table libraries may write a whole number as `1.0` or `1E+00`.
fn bone_number(text: &str) -> Result<usize> {
    let whole = text
        .parse()
        .ok()
        .filter(|&number: &f64| number as usize as f64 == number);
    Ok(whole.with_context(|| format!("{text:?} is not the number of a bone"))? as usize)
}

/// A name without the quote that keeps a spreadsheet from running it.
fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'')
        .filter(|name| cell(name) == text)
        .unwrap_or(text)
}
