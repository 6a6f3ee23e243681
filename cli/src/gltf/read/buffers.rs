//! Loading buffers: from the container, a data URI, or a file in the document's own folder.

use super::schema;
use crate::limits;
use crate::source::Source;
use anyhow::{Context, Result, anyhow, ensure};
use data_url::DataUrl;
use percent_encoding::percent_decode_str;
use std::fs;
use std::path::{Component, Path, PathBuf};

#[derive(Default)]
pub(super) struct Buffers {
    pub(super) contents: Vec<Vec<u8>>,
    pub(super) total_len: usize,
    /// The files that were read.
    pub(super) files: Vec<PathBuf>,
}

impl Buffers {
    /// With no `folder`, a buffer in a file is refused.
    pub(super) fn load(
        buffers: &[schema::Buffer],
        mut data_chunk: Option<&[u8]>,
        folder: Option<&Path>,
    ) -> Result<Self> {
        let mut loaded = Self::default();
        for (number, buffer) in buffers.iter().enumerate() {
            let content = match &buffer.uri {
                Some(uri) => loaded.fetch(uri, folder),
                None => (data_chunk.take().map(Vec::from)).context("it has no data"),
            };
            let content = content.with_context(|| format!("buffer {number}"))?;
            loaded.total_len += content.len();
            limits::FILE_BYTES.check(loaded.total_len as u64)?;
            loaded.contents.push(content);
        }
        Ok(loaded)
    }

    fn fetch(&mut self, uri: &str, folder: Option<&Path>) -> Result<Vec<u8>> {
        if let Ok(url) = DataUrl::process(uri) {
            let decoded = url.decode_to_vec();
            return Ok(decoded
                .map_err(|_| anyhow!("its data URI is not base64"))?
                .0);
        }
        let path = locate(uri, folder).with_context(|| uri.to_owned())?;
        let source = Source::read(&path).with_context(|| uri.to_owned())?;
        self.files.push(path);
        Ok(source.bytes.to_vec())
    }
}

fn locate(uri: &str, folder: Option<&Path>) -> Result<PathBuf> {
    const OUTSIDE: &str = "only files inside the glTF file's own folder are loaded";
    let relative = PathBuf::from(&*percent_decode_str(uri).decode_utf8()?);
    let leads_down = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    let is_inside = !uri.contains(':') && relative.components().all(leads_down);
    let folder = fs::canonicalize(folder.filter(|_| is_inside).context(OUTSIDE)?)?;
    // A link can still lead out.
    let path = fs::canonicalize(folder.join(relative))?;
    ensure!(path.starts_with(folder), OUTSIDE);
    ensure!(path.is_file(), "it is not a regular file");
    Ok(path)
}
