//! Writing an archive with members that it did not have, which needs new tables.

use super::{
    Archive, BUCKET_COUNT, ENTRY_LEN, FOLDER_NAME_LEN, MEMBER_HEADER_LEN, NAME_LEN, SIGNATURE,
    seek_to_data,
};
use crate::Result;
use crate::error::{FileFault, ensure};
use crate::text::shown;
use std::collections::BTreeMap;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

const ENTRY_MARK: u8 = 14;
const TRAILER: &[u8] = b"FINAL FANTASY7";

struct Member<'a> {
    name: [u8; NAME_LEN],
    folder: Option<&'a [u8; FOLDER_NAME_LEN]>,
    len: u64,
    content: Content<'a>,
}

enum Content<'a> {
    New(&'a [u8]),
    Kept(&'a Path),
}

/// Writes an archive of `members`, which are named without a folder.
pub fn write_new(members: &BTreeMap<PathBuf, Vec<u8>>, output: &mut dyn Write) -> Result<()> {
    let members = members.iter().map(|(name, bytes)| Member::new(name, bytes));
    write(members.collect::<Result<_>>()?, |_| Ok(Vec::new()), output)
}

impl<R: Read + Seek> Archive<R> {
    /// Copies the archive to `output` with `members`, which are named from its top, replaced or added.
    pub fn write_with(
        &self,
        members: BTreeMap<PathBuf, Vec<u8>>,
        output: &mut dyn Write,
    ) -> Result<()> {
        let (mut replaced, mut added) = (BTreeMap::new(), Vec::new());
        for (name, bytes) in members {
            match self.find(&name) {
                Some(member) => drop(replaced.insert(member.to_owned(), bytes)),
                None => added.push((name, bytes)),
            }
        }
        if added.is_empty() {
            return self.write_replacing(&replaced, output);
        }
        let mut members = Vec::new();
        for entry in &self.entries {
            let (len, content) = match replaced.get(&entry.path) {
                Some(bytes) => (bytes.len() as u64, Content::New(bytes)),
                None => (
                    seek_to_data(&mut *self.lock(), entry)?,
                    Content::Kept(&entry.path),
                ),
            };
            let (name, folder) = (entry.name, entry.folder.as_deref());
            members.push(Member {
                name,
                folder,
                len,
                content,
            });
        }
        for (name, bytes) in &added {
            members.push(Member::new(name, bytes)?);
        }
        write(members, |member| self.read(member), output)
    }
}

impl<'a> Member<'a> {
    fn new(path: &Path, bytes: &'a [u8]) -> Result<Self> {
        let text = path.as_os_str().as_encoded_bytes();
        let is_plain =
            |byte: &u8| (byte.is_ascii_graphic() || *byte == b' ') && !b"/\\".contains(byte);
        let fits = text.len() <= NAME_LEN && text.iter().all(is_plain) && bucket(text).is_some();
        ensure!(fits, FileFault::BadMemberName(shown(path)));
        let mut name = [0; NAME_LEN];
        name[..text.len()].copy_from_slice(text);
        Ok(Self {
            name,
            folder: None,
            len: bytes.len() as u64,
            content: Content::New(bytes),
        })
    }
}

/// Where the game looks for a name, by its first two characters.
fn bucket(name: &[u8]) -> Option<usize> {
    let value = |byte: u8| match byte.to_ascii_lowercase() {
        letter @ b'a'..=b'z' => Some(usize::from(letter - b'a')),
        digit @ b'0'..=b'9' => Some(usize::from(digit - b'0')),
        b'_' => Some(10),
        b'-' => Some(11),
        _ => None,
    };
    match *name {
        [first, b'.', ..] => Some(30 * value(first)?),
        [first, second, ..] => Some(30 * value(first)? + value(second)? + 1),
        _ => None,
    }
}

fn write(
    mut members: Vec<Member<'_>>,
    read: impl Fn(&Path) -> Result<Vec<u8>>,
    output: &mut dyn Write,
) -> Result<()> {
    let count = u16::try_from(members.len()).or(Err(FileFault::TooManyMembers(members.len())))?;
    members.sort_by_key(|member| bucket(&member.name));
    let (tables, conflict_numbers) = tables(&members);

    output.write_all(SIGNATURE)?;
    output.write_all(&u32::from(count).to_le_bytes())?;
    let mut offset = (SIGNATURE.len() + 4 + ENTRY_LEN * members.len() + tables.len()) as u64;
    for (member, conflict) in members.iter().zip(conflict_numbers) {
        let start = (offset as u32).to_le_bytes();
        output.write_all(
            &[
                &member.name[..],
                &start,
                &[ENTRY_MARK],
                &conflict.to_le_bytes(),
            ]
            .concat(),
        )?;
        offset += MEMBER_HEADER_LEN + member.len;
        ensure!(offset <= u64::from(u32::MAX), FileFault::ArchiveTooLarge);
    }
    output.write_all(&tables)?;
    for member in &members {
        output.write_all(&member.name)?;
        output.write_all(&(member.len as u32).to_le_bytes())?;
        match member.content {
            Content::New(bytes) => output.write_all(bytes)?,
            Content::Kept(path) => output.write_all(&read(path)?)?,
        }
    }
    Ok(output.write_all(TRAILER)?)
}

/// The lookup table and the table of names that several folders share; and each member's row in
/// that, counted from 1.
fn tables(members: &[Member<'_>]) -> (Vec<u8>, Vec<u16>) {
    let mut buckets = [[0_u16; 2]; BUCKET_COUNT];
    let mut conflicts = BTreeMap::<_, Vec<_>>::new();
    for (member, index) in members.iter().zip(0_u16..) {
        if let Some([first, count]) = bucket(&member.name).map(|bucket| &mut buckets[bucket]) {
            *first = if *count == 0 { index + 1 } else { *first };
            *count += 1;
        }
        if let Some(folder) = member.folder {
            let sharers = conflicts.entry(member.name.to_ascii_lowercase());
            sharers.or_default().push((folder, index));
        }
    }
    let words = buckets
        .into_iter()
        .flatten()
        .chain([conflicts.len() as u16]);
    let mut tables = Vec::from_iter(words.flat_map(u16::to_le_bytes));
    let mut numbers = vec![0; members.len()];
    for (sharers, number) in conflicts.into_values().zip(1..) {
        tables.extend((sharers.len() as u16).to_le_bytes());
        for (folder, index) in sharers {
            tables.extend(folder.iter().chain(&index.to_le_bytes()));
            numbers[usize::from(index)] = number;
        }
    }
    (tables, numbers)
}
