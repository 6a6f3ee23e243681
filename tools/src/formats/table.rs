//! The skeleton table: what a format has no room for, as a CSV file beside it.

use crate::error::{TableFault, Within, ensure};
use crate::format::Family;
use crate::sheet::{Sheet, cell, uncell};
use crate::text::shown;
use crate::{Format, Result, Source, limits, naming};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Authored, Bone, Character, Rig, Trs, name_to_bytes};
use std::path::{Path, PathBuf};

const EXTENSION: &str = "skeleton.csv";
const COLUMNS: [&str; 3] = ["bone", "parent", "name"];
const BIND_COLUMNS: [&str; 10] = ["tx", "ty", "tz", "qx", "qy", "qz", "qw", "sx", "sy", "sz"];
const LOOPS_COLUMN: &str = "loops";
const NO_LOOPS: &str = "none";
const ROOT: i8 = -1;

#[derive(Clone, Default)]
pub(super) struct Table {
    pub(super) bones: Vec<Bone>,
    /// Whether the bones' rest transforms are given.
    pub(super) has_bind_pose: bool,
    /// The FF7 clips that loop, from the one cell of that column that is filled.
    pub(super) loops: Option<Vec<usize>>,
}

/// Where the header has each column.
struct Columns {
    bone: usize,
    parent: usize,
    name: Option<usize>,
    bind: Option<[usize; 10]>,
    loops: Option<usize>,
    count: usize,
    /// Where commas do not part the cells, a spreadsheet may use one as its decimal point.
    has_decimal_commas: bool,
}

/// `walk.skeleton.csv` for `walk.acl`. A model's table keeps its extension, as in
/// `hero.lzs.skeleton.csv`, since the same character has other bones in another format.
pub(crate) fn path_beside(file: &Path, format: Format) -> PathBuf {
    if format.family() == Family::Acl {
        return file.with_extension(EXTENSION);
    }
    let mut path = file.as_os_str().to_owned();
    path.push(format!(".{EXTENSION}"));
    path.into()
}

pub(super) fn name_beside(source: &Source, format: Format) -> String {
    naming::folded(&path_beside(&source.path, format))
}

pub(crate) fn is_table(path: &Path) -> bool {
    naming::folded(path).ends_with(EXTENSION)
}

impl Table {
    /// The table beside a model whose bones have `parents`, or all but the last few of them.
    pub(super) fn of_model(
        source: &Source,
        format: Format,
        parents: &[Option<usize>],
    ) -> Result<Option<Self>> {
        let read = |file: Source| {
            let check = |table: Self| {
                let listed = table.bones.iter().map(|bone| &bone.parent);
                ensure!(
                    listed.take(parents.len()).eq(parents),
                    TableFault::OtherHierarchy
                );
                Ok(table)
            };
            let table = Self::read(&file.bytes).and_then(check);
            table.within(format_args!("the skeleton {}", shown(&file.path)))
        };
        (source.neighbour(&name_beside(source, format))?.map(read)).transpose()
    }

    /// The bones that were written for `character`, whose `parents` only the written file knows.
    pub(super) fn of_authored(
        character: &Character,
        authored: &Authored,
        parents: impl Iterator<Item = Option<usize>>,
    ) -> Self {
        let parents = parents.chain(std::iter::repeat(None));
        let bone = |(&rest, parent)| Bone {
            name: String::new(),
            parent,
            rest,
        };
        let mut bones: Vec<_> = authored.bind_pose.iter().zip(parents).map(bone).collect();
        for (source, &number) in character.rig.bones().iter().zip(&authored.bone_numbers) {
            bones[number].name.clone_from(&source.name);
        }
        Self {
            bones,
            has_bind_pose: true,
            loops: None,
        }
    }

    /// Its columns and rows may come in any order.
    pub(super) fn read(bytes: &[u8]) -> Result<Self> {
        let sheet = Sheet::new(bytes);
        let mut rows = sheet.rows();
        let columns = Columns::of(&rows.next().ok_or(TableFault::Empty)?.1, sheet.delimiter)?;

        let (mut numbered, mut loops) = (Vec::new(), None);
        for (line, row) in rows {
            let (number, bone) = columns.bone(&row).within(format_args!("line {line}"))?;
            loops = loops.or(columns.loops(&row).within(format_args!("line {line}"))?);
            numbered.push((number, line, bone));
            limits::BONES.check(numbered.len() as u64)?;
        }
        numbered.sort_by_key(|&(number, ..)| number);
        for (expected, &(number, line, _)) in numbered.iter().enumerate() {
            if number < expected {
                return Err(TableFault::RepeatedBone(number)).within(format_args!("line {line}"));
            }
            ensure!(number == expected, TableFault::MissingBone(expected));
        }
        let bones: Vec<_> = numbered.into_iter().map(|(.., bone)| bone).collect();
        Rig::new(bones.clone())?;
        Ok(Self {
            bones,
            has_bind_pose: columns.bind.is_some(),
            loops,
        })
    }

    pub(super) fn write(&self) -> Result<Vec<u8>> {
        let mut table = csv::Writer::from_writer(Vec::new());
        let bind_columns = BIND_COLUMNS.into_iter().filter(|_| self.has_bind_pose);
        let loops_column = self.loops.as_ref().map(|_| LOOPS_COLUMN);
        table.write_record(COLUMNS.into_iter().chain(bind_columns).chain(loops_column))?;
        let mut loops = self.loops.as_ref().map(|clips| match &clips[..] {
            [] => NO_LOOPS.into(),
            _ => Vec::from_iter(clips.iter().map(usize::to_string)).join(" "),
        });
        for (number, Bone { name, parent, rest }) in self.bones.iter().enumerate() {
            let parent = parent.map_or(ROOT.into(), |parent| parent as i64);
            let mut row = vec![number.to_string(), parent.to_string(), cell(name)];
            if self.has_bind_pose {
                let rotation = rest.unit_rotation().to_array();
                let values = [
                    &rest.translation.to_array()[..],
                    &rotation,
                    &rest.scale.to_array(),
                ];
                row.extend(
                    values
                        .concat()
                        .into_iter()
                        .map(|value| (value as f32 + 0.0).to_string()),
                );
            }
            row.extend(loops.as_mut().map(std::mem::take));
            table.write_record(row.iter().map(|text| name_to_bytes(text)))?;
        }
        Ok(table
            .into_inner()
            .map_err(csv::IntoInnerError::into_error)?)
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.bones.iter().map(|bone| bone.name.clone()).collect()
    }

    pub(super) fn bind_pose(&self) -> Option<Vec<Trs>> {
        (self.has_bind_pose).then(|| {
            self.bones
                .iter()
                .map(|bone| invertible(bone.rest))
                .collect()
        })
    }
}

impl Columns {
    fn of(header: &[String], delimiter: u8) -> Result<Self> {
        let place = |column: &str| {
            header
                .iter()
                .position(|title| title.eq_ignore_ascii_case(column))
        };
        let [Some(bone), Some(parent), name] = COLUMNS.map(place) else {
            return Err(TableFault::NoHeader.into());
        };
        let bind = Vec::from_iter(BIND_COLUMNS.into_iter().filter_map(place));
        ensure!(
            [0, BIND_COLUMNS.len()].contains(&bind.len()),
            TableFault::PartialBindPose
        );
        Ok(Self {
            bone,
            parent,
            name,
            bind: bind.try_into().ok(),
            loops: place(LOOPS_COLUMN),
            count: header.len(),
            has_decimal_commas: delimiter != b',',
        })
    }

    /// The bone in `row`, and its number.
    fn bone(&self, row: &[String]) -> Result<(usize, Bone)> {
        ensure!(
            row.iter().skip(self.count).all(String::is_empty),
            TableFault::TooManyCells
        );
        let text = |place: usize| row.get(place).map_or("", String::as_str);
        let parent = row.get(self.parent).ok_or(TableFault::NoParent)?;
        let is_root = parent.is_empty() || parent.parse() == Ok(f64::from(ROOT));
        let mut bone = Bone {
            name: uncell(self.name.map_or("", text)).into(),
            parent: (!is_root).then(|| whole(parent, "bone")).transpose()?,
            ..Bone::default()
        };
        if let Some(places) = self.bind {
            let values = places.iter().map(|&place| self.number(text(place)));
            let values = values.collect::<Result<Vec<_>>>()?;
            bone.rest = Trs {
                translation: DVec3::from_slice(&values),
                rotation: DQuat::from_slice(&values[3..]),
                scale: DVec3::from_slice(&values[7..]),
            };
        }
        Ok((whole(text(self.bone), "bone")?, bone))
    }

    fn loops(&self, row: &[String]) -> Result<Option<Vec<usize>>> {
        let text = self.loops.and_then(|place| row.get(place));
        let clips = |text: &String| {
            let words = text
                .split_whitespace()
                .filter(|word| !word.eq_ignore_ascii_case(NO_LOOPS));
            words.map(|word| whole(word, "clip")).collect()
        };
        text.filter(|text| !text.is_empty()).map(clips).transpose()
    }

    fn number(&self, text: &str) -> Result<f64> {
        let pointed = text.replacen(',', ".", self.has_decimal_commas.into());
        let number = pointed
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite());
        Ok(number.ok_or_else(|| TableFault::NotANumber(text.into()))?)
    }
}

/// `transform` with a unit rotation, and one in place of any scale of about zero.
pub(super) fn invertible(transform: Trs) -> Trs {
    const LEAST_SCALE: f64 = 1e-4;
    let is_flat = transform.scale.abs().cmplt(DVec3::splat(LEAST_SCALE));
    Trs {
        translation: transform.translation,
        rotation: transform.unit_rotation(),
        scale: DVec3::select(is_flat, DVec3::ONE, transform.scale),
    }
}

/// Spreadsheets and table libraries may write a whole number as `1.0` or `1E+00`.
fn whole(text: &str, kind: &'static str) -> Result<usize> {
    let number = (text.parse().ok()).filter(|&number: &f64| number as usize as f64 == number);
    Ok(number.ok_or_else(|| TableFault::NotWhole(text.into(), kind))? as usize)
}
