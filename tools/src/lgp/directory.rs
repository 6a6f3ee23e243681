//! The tables at the start of an archive.

use super::{BUCKET_COUNT, ENTRY_LEN, FOLDER_NAME_LEN, NAME_LEN, SIGNATURE};
use crate::Result;
use crate::error::{FileFault, ensure};
use std::collections::HashSet;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

const ENTRIES_OFFSET: u64 = 16;
const LOOKUP_LEN: i64 = BUCKET_COUNT as i64 * 4;

/// Where one member lies.
pub(super) struct Entry {
    pub(super) path: PathBuf,
    /// Its name, and its folder if it shares that name, as they are stored.
    pub(super) name: [u8; NAME_LEN],
    pub(super) folder: Option<Box<[u8; FOLDER_NAME_LEN]>>,
    /// Where the directory holds `offset`.
    pub(super) offset_field: u64,
    pub(super) offset: u64,
    /// The bytes from `offset` to the next member or the end; none if it lies inside the tables.
    pub(super) room: u64,
}

pub(super) fn read(archive: &Path, reader: &mut (impl Read + Seek)) -> Result<Vec<Entry>> {
    let archive_len = reader.seek(SeekFrom::End(0))?;
    reader.rewind()?;
    let mut tables = Tables {
        reader: BufReader::new(reader),
        archive_len,
        offset: 0,
    };
    ensure!(tables.take::<12>()? == *SIGNATURE, FileFault::NoSignature);
    let count = u32::from_le_bytes(tables.take()?);
    // The lookup table numbers members in 16 bits.
    ensure!(
        count <= u32::from(u16::MAX),
        FileFault::TooManyMembers(count as usize)
    );

    let mut entries = Vec::new();
    let mut has_folders = false;
    for number in 0..u64::from(count) {
        let [name @ .., a, b, c, d, _check, conflict_low, conflict_high] =
            tables.take::<ENTRY_LEN>()?;
        has_folders |= [conflict_low, conflict_high] != [0, 0];
        entries.push(Entry {
            path: plain_name(&name).into(),
            name,
            folder: None,
            offset_field: ENTRIES_OFFSET + number * ENTRY_LEN as u64 + NAME_LEN as u64,
            offset: u32::from_le_bytes([a, b, c, d]).into(),
            room: 0,
        });
    }
    if has_folders {
        tables.add_folders(&mut entries)?;
    }
    name_uniquely(archive, &mut entries);
    measure_room(&mut entries, tables.offset, archive_len);
    Ok(entries)
}

struct Tables<R> {
    reader: BufReader<R>,
    archive_len: u64,
    offset: u64,
}

impl<R: Read + Seek> Tables<R> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let offset = self.offset as usize;
        self.offset += N as u64;
        ensure!(
            self.offset <= self.archive_len,
            ossicle::Error::Truncated { offset }
        );
        let mut bytes = [0; N];
        self.reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Members that share a name are told apart by folders, in a table after the lookup table.
    fn add_folders(&mut self, entries: &mut [Entry]) -> Result<()> {
        self.reader.seek_relative(LOOKUP_LEN)?;
        self.offset += LOOKUP_LEN as u64;
        for _ in 0..u16::from_le_bytes(self.take()?) {
            for _ in 0..u16::from_le_bytes(self.take()?) {
                let folder = self.take::<FOLDER_NAME_LEN>()?;
                if let Some(entry) = entries.get_mut(usize::from(u16::from_le_bytes(self.take()?)))
                {
                    entry.path = Path::new(&plain_name(&folder)).join(plain_name(&entry.name));
                    entry.folder = Some(Box::new(folder));
                }
            }
        }
        Ok(())
    }
}

/// A zero-padded name as one path component, which cannot lead out of an output folder.
fn plain_name(field: &[u8]) -> String {
    let stored = field.split(|&byte| byte == 0).next().unwrap_or_default();
    let name = ossicle_encoders::name_from_bytes(stored).replace(['/', '\\', ':'], "_");
    if name.trim_matches('.').is_empty() {
        format!("_{name}")
    } else {
        name
    }
}

/// Joins each name to the archive's path. A repeated one goes in a folder of its entry's number.
fn name_uniquely(archive: &Path, entries: &mut [Entry]) {
    let mut taken = HashSet::new();
    for (number, entry) in entries.iter_mut().enumerate() {
        while !taken.insert(entry.path.clone()) {
            entry.path = Path::new(&number.to_string()).join(&entry.path);
        }
        entry.path = archive.join(&entry.path);
    }
}

/// No byte belongs to two members, so reading them all takes no longer than reading the archive.
fn measure_room(entries: &mut [Entry], tables_end: u64, archive_len: u64) {
    let mut by_offset: Vec<_> = entries
        .iter_mut()
        .filter(|entry| entry.offset >= tables_end)
        .collect();
    by_offset.sort_by_key(|entry| entry.offset);
    by_offset.into_iter().rev().fold(archive_len, |end, entry| {
        entry.room = end.saturating_sub(entry.offset);
        end.min(entry.offset)
    });
}
