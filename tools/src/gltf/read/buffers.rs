//! Loading buffers: from the container, a data URI, or a file in the document's own folder.

use super::schema;
use crate::error::{FileFault, GltfFault, Within, ensure};
use crate::{Result, Source, limits};
use data_url::DataUrl;
use percent_encoding::percent_decode_str;
use std::fs;
use std::path::{Component, Path, PathBuf};

const SHOWN_URI_LEN: usize = 64;

#[derive(Default)]
pub(super) struct Buffers {
    pub(super) contents: Vec<Vec<u8>>,
    pub(super) total_len: usize,
}

impl Buffers {
    /// With no `document` to look beside, a buffer in a file is refused.
    pub(super) fn load(
        buffers: &[schema::Buffer],
        mut data_chunk: Option<&[u8]>,
        document: Option<&Source>,
    ) -> Result<Self> {
        let mut loaded = Self::default();
        for (number, buffer) in buffers.iter().enumerate() {
            let content = match &buffer.uri {
                Some(uri) => fetch(uri, document).within(uri.get(..SHOWN_URI_LEN).unwrap_or(uri)),
                None => (data_chunk.take().map(Vec::from)).ok_or(GltfFault::NoData.into()),
            };
            let content = content.within(format_args!("buffer {number}"))?;
            loaded.total_len += content.len();
            limits::FILE_BYTES.check(loaded.total_len as u64)?;
            loaded.contents.push(content);
        }
        Ok(loaded)
    }
}

fn fetch(uri: &str, document: Option<&Source>) -> Result<Vec<u8>> {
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
