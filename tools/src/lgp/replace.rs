//! Writing an archive again with some members replaced.

use super::{Archive, MEMBER_HEADER_LEN, NAME_LEN, seek_to_data};
use crate::Result;
use crate::error::FileFault;
use std::collections::BTreeMap;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

/// Bytes that take the place of `old_len` bytes of the archive.
struct Splice<'a> {
    old_len: u64,
    word: u32,
    data: &'a [u8],
}

impl<R: Read + Seek> Archive<R> {
    /// Copies the archive to `output` with new content for the members in `replaced`. Only their
    /// lengths, their data and the offsets of the members after them change.
    pub fn write_replacing(
        &self,
        replaced: &BTreeMap<PathBuf, Vec<u8>>,
        output: &mut dyn Write,
    ) -> Result<()> {
        let mut reader = self.lock();
        let mut by_offset: Vec<_> = self.entries.iter().collect();
        by_offset.sort_by_key(|entry| entry.offset);
        replaced
            .keys()
            .try_for_each(|member| self.entry(member).map(drop))?;

        let mut splices = BTreeMap::new();
        let mut growth = 0;
        for entry in by_offset {
            let offset = entry
                .offset
                .checked_add_signed(growth)
                .and_then(|moved| moved.try_into().ok());
            splices.insert(
                entry.offset_field,
                Splice {
                    old_len: 4,
                    word: offset.ok_or(FileFault::ArchiveTooLarge)?,
                    data: &[],
                },
            );
            if let Some(data) = replaced.get(&entry.path) {
                let old_len = seek_to_data(&mut *reader, entry)?;
                let word = data.len().try_into().or(Err(FileFault::ArchiveTooLarge))?;
                let length_field = entry.offset + NAME_LEN as u64;
                let old_end = entry.offset + MEMBER_HEADER_LEN + old_len;
                splices.insert(
                    length_field,
                    Splice {
                        old_len: old_end - length_field,
                        word,
                        data,
                    },
                );
                growth += i64::from(word) - old_len.cast_signed();
            }
        }

        reader.rewind()?;
        let mut copied = 0;
        for (
            offset,
            Splice {
                old_len,
                word,
                data,
            },
        ) in splices
        {
            io::copy(&mut reader.by_ref().take(offset - copied), output)?;
            output.write_all(&word.to_le_bytes())?;
            output.write_all(data)?;
            reader.seek_relative(old_len.cast_signed())?;
            copied = offset + old_len;
        }
        io::copy(&mut *reader, output)?;
        Ok(())
    }
}
