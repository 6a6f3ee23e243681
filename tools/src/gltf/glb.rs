//! The binary container: a header, a JSON chunk and a chunk of data.

use crate::error::{GltfFault, ensure};
use crate::{Result, limits};

pub(super) const MAGIC: &[u8] = b"glTF";
const VERSION: u32 = 2;
const HEADER_LEN: usize = 12;
const CHUNK_HEADER_LEN: usize = 8;
const JSON: &[u8] = b"JSON";
const DATA: &[u8] = b"BIN\0";

/// A whole `.glb` file. It is refused if it could not be read back.
pub(super) fn join(json: &[u8], data: &[u8]) -> Result<Vec<u8>> {
    let mut file = [MAGIC, &VERSION.to_le_bytes(), &[0; 4]].concat();
    for (kind, content, padding) in [(JSON, json, b' '), (DATA, data, 0)] {
        if content.is_empty() {
            continue;
        }
        let padded_len = content.len().next_multiple_of(4);
        let end = file.len() + CHUNK_HEADER_LEN + padded_len;
        limits::FILE_BYTES.check(end as u64)?;
        file.extend((padded_len as u32).to_le_bytes());
        file.extend(kind);
        file.extend(content);
        file.resize(end, padding);
    }
    let len = file.len() as u32;
    file[8..HEADER_LEN].copy_from_slice(&len.to_le_bytes());
    Ok(file)
}

/// The JSON and the data of a `.glb` file. Whatever follows them is passed over.
pub(super) fn split(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let version = word(file, 4)?;
    ensure!(
        version == VERSION as usize,
        GltfFault::ContainerVersion(version)
    );
    let json = chunk(file, HEADER_LEN, JSON)?.ok_or(GltfFault::NoJson)?;
    let data = chunk(file, HEADER_LEN + CHUNK_HEADER_LEN + json.len(), DATA)?;
    Ok((json, data))
}

fn chunk<'a>(file: &'a [u8], offset: usize, kind: &[u8]) -> Result<Option<&'a [u8]>> {
    let start = offset + CHUNK_HEADER_LEN;
    if file.get(offset + 4..start) != Some(kind) {
        return Ok(None);
    }
    let content = file[start..].get(..word(file, offset)?);
    Ok(Some(content.ok_or(GltfFault::CutChunk(offset))?))
}

fn word(file: &[u8], offset: usize) -> Result<usize> {
    let bytes = file.get(offset..).and_then(<[u8]>::first_chunk);
    Ok(u32::from_le_bytes(*bytes.ok_or(GltfFault::CutHeader)?) as usize)
}
