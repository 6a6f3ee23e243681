//! Loading buffers: from the container, a data URI, or a file in the document's own folder.

use super::compression;
use super::schema::{Root, View, Whole, item};
use crate::error::{FileFault, GltfFault, Within, ensure};
use crate::{Result, Source, limits};
use data_url::DataUrl;
use percent_encoding::percent_decode_str;
use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

const SHOWN_URI_LEN: usize = 64;

#[derive(Default)]
pub(super) struct Buffers {
    contents: Vec<Vec<u8>>,
    /// The content of each compressed view.
    unpacked: HashMap<usize, Vec<u8>>,
    /// Of both.
    pub(super) total_len: usize,
}

impl Buffers {
    /// With no `document` to look beside, a buffer in a file is refused.
    pub(super) fn load(
        root: &Root,
        mut data_chunk: Option<&[u8]>,
        document: Option<&Source>,
    ) -> Result<Self> {
        let mut loaded = Self::default();
        let is_packed = |view: &View| view.extensions.meshopt.is_some();
        let has_packed_views = root.buffer_views.iter().any(is_packed);
        for (number, buffer) in root.buffers.iter().enumerate() {
            let is_fallback = (buffer.extensions.meshopt.as_ref()).is_some_and(|it| it.fallback);
            let content = match &buffer.uri {
                _ if is_fallback => Ok(Vec::new()),
                None if has_packed_views && data_chunk.is_none() => Ok(Vec::new()),
                Some(uri) => fetch(uri, document).within(uri.get(..SHOWN_URI_LEN).unwrap_or(uri)),
                None => (data_chunk.take().map(Vec::from)).ok_or(GltfFault::NoData.into()),
            };
            let content = content.within(format_args!("buffer {number}"))?;
            loaded.total_len += content.len();
            limits::FILE_BYTES.check(loaded.total_len as u64)?;
            loaded.contents.push(content);
        }
        for (number, view) in root.buffer_views.iter().enumerate() {
            let Some(packed) = &view.extensions.meshopt else {
                continue;
            };
            let len = packed.count.0.saturating_mul(packed.byte_stride.0);
            loaded.total_len = loaded.total_len.saturating_add(len);
            limits::FILE_BYTES.check(loaded.total_len as u64)?;
            let stored = loaded.slice(
                number,
                packed.buffer,
                packed.byte_offset,
                packed.byte_length,
            )?;
            let content = compression::meshopt(stored, packed)
                .within(format_args!("buffer view {number}"))?;
            loaded.unpacked.insert(number, content);
        }
        Ok(loaded)
    }

    /// The bytes of a buffer view, and its stride or zero.
    pub(super) fn view(&self, root: &Root, number: Whole) -> Result<(&[u8], usize)> {
        let view = item(&root.buffer_views, number, "buffer view")?;
        let bytes = match self.unpacked.get(&number.0) {
            Some(unpacked) => unpacked,
            None => self.slice(number.0, view.buffer, view.byte_offset, view.byte_length)?,
        };
        Ok((bytes, view.byte_stride.unwrap_or_default().0))
    }

    fn slice(&self, view: usize, buffer: Whole, offset: Whole, len: Whole) -> Result<&[u8]> {
        let tail = item(&self.contents, buffer, "buffer")?.get(offset.0..);
        Ok((tail.and_then(|tail| tail.get(..len.0))).ok_or(GltfFault::ViewOverruns(view))?)
    }
}

/// The content of a data URI, or of a file in the folder of `document`.
pub(super) fn fetch(uri: &str, document: Option<&Source>) -> Result<Vec<u8>> {
    if let Ok(url) = DataUrl::process(uri) {
        return Ok(url.decode_to_vec().or(Err(GltfFault::BadDataUri))?.0);
    }
    let document = document.ok_or(GltfFault::OutsideFolder)?;
    Ok(document
        .companion(&locate(uri, &document.path)?)?
        .bytes
        .to_vec())
}

fn locate(uri: &str, document: &Path) -> Result<PathBuf> {
    let relative = PathBuf::from(&*percent_decode_str(uri).decode_utf8_lossy());
    let leads_down = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    ensure!(
        !uri.contains(':') && relative.components().all(leads_down),
        GltfFault::OutsideFolder
    );
    let folder = fs::canonicalize(Path::new(".").join(document).with_file_name("."))?;
    // A link can still lead out.
    let path = fs::canonicalize(folder.join(relative))?;
    ensure!(path.starts_with(folder), GltfFault::OutsideFolder);
    ensure!(path.is_file(), FileFault::NotRegular);
    Ok(path)
}
