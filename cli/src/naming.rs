//! Names for the files that one output becomes.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// `STEM_LABEL.EXTENSION` beside `path`, with no dot if `extension` is empty.
pub(crate) fn labelled(path: &Path, label: &str, extension: impl AsRef<OsStr>) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{label}"));
    if !extension.as_ref().is_empty() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}
