//! File names: comparing them, and making those of the files that one output becomes.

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

/// As much of a clip's name as can stand in a file's name on any system, in any script.
pub(crate) fn label(name: &str) -> String {
    const MOST_BYTES: usize = 64;
    let letters = name
        .char_indices()
        .take_while(|&(start, _)| start < MOST_BYTES);
    let is_safe = |letter: char| letter.is_alphanumeric() || letter == '-';
    (letters.map(|(_, letter)| if is_safe(letter) { letter } else { '_' })).collect()
}

/// A file's name with no folder, in one letter case. Bytes that are not UTF-8 are kept.
pub(crate) fn folded(path: &Path) -> String {
    fold(path.file_name().unwrap_or_default())
}

/// `name` in one letter case.
pub(crate) fn fold(name: &OsStr) -> String {
    if let Some(text) = name.to_str() {
        return text.to_lowercase();
    }
    // In a two-byte code page, a letter after a high byte is the rest of that character.
    let mut bytes = name.as_encoded_bytes().to_vec();
    let mut is_inside = false;
    for byte in &mut bytes {
        if !is_inside {
            byte.make_ascii_lowercase();
        }
        is_inside = !byte.is_ascii();
    }
    ossicle_encoders::name_from_bytes(&bytes)
}
