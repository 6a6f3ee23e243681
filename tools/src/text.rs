//! Keeps text from files and file names as text, wherever it is shown.

use std::fmt::Display;
use std::path::Path;

/// `text` on one line, with nothing that a terminal would obey.
pub fn printable(text: impl Display) -> String {
    let reorders = |c| matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::new();
    for c in text.to_string().chars() {
        if c.is_control() || reorders(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A path as text, with each byte that is not UTF-8 spelled out. No encoding is guessed.
pub fn shown(path: impl AsRef<Path>) -> String {
    let chunks = path.as_ref().as_os_str().as_encoded_bytes().utf8_chunks();
    let spelled =
        chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()));
    spelled.collect()
}

/// The first few of `names`, quoted, or `None` for none.
pub(crate) fn list(names: impl IntoIterator<Item = impl Display>) -> Option<String> {
    const MOST: usize = 5;
    let mut names = names.into_iter();
    let quoted = names.by_ref().take(MOST).map(|name| format!("`{name}`"));
    let first = Vec::from_iter(quoted).join(", ");
    match names.count() {
        0 => Some(first).filter(|first| !first.is_empty()),
        more => Some(format!("{first} and {more} more")),
    }
}

/// "1 clip", "2 clips".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out_and_letters_kept() {
        assert_eq!(printable("é\x1b[2J\n\u{202E}"), r"é\u{1b}[2J\n\u{202e}");
    }
}
