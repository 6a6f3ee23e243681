//! CSV as spreadsheets and shells save it.

use crate::text::printable;
use csv::{ReaderBuilder, Trim};
use encoding_rs::Encoding;
use ossicle_encoders::name_from_bytes;
use std::borrow::Cow;

/// The text of a CSV file.
pub(crate) struct Sheet<'a> {
    bytes: Cow<'a, [u8]>,
    pub(crate) delimiter: u8,
}

impl<'a> Sheet<'a> {
    /// With no byte order mark the bytes stay as they are, as a game's names need not be UTF-8.
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let decoded = Encoding::for_bom(bytes).map(|(encoding, _)| encoding.decode(bytes).0);
        let bytes = decoded.map_or(bytes.into(), |text| {
            Cow::from(text.into_owned().into_bytes())
        });
        // The header's titles are plain words, so the first of these is what separates them.
        let delimiter = (bytes.iter().copied().find(|byte| b",;\t".contains(byte))).unwrap_or(b',');
        Self { bytes, delimiter }
    }

    /// Each row that is not blank, with its line. It has at least one cell.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (u64, Vec<String>)> {
        let mut builder = ReaderBuilder::new();
        let reader = builder
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All);
        let records = reader
            .from_reader(&*self.bytes)
            .into_byte_records()
            .flatten();
        (records.filter(|row| !row.as_slice().is_empty())).map(|row| {
            let line = row.position().map_or(0, csv::Position::line);
            (line, Vec::from_iter(row.iter().map(name_from_bytes)))
        })
    }
}

/// `text` as a cell that a spreadsheet will not take for a formula, nor a map file for a comment.
pub(crate) fn cell(text: &str) -> String {
    let is_special = text.trim_start().starts_with(['=', '+', '-', '@', '#']);
    format!("{}{}", if is_special { "'" } else { "" }, printable(text))
}

/// What [`cell`] made `text` from.
pub(crate) fn uncell(text: &str) -> &str {
    (text.strip_prefix('\'').filter(|name| cell(name) == text)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_becomes_text() {
        assert_eq!(cell("=1+1"), "'=1+1");
        assert_eq!(cell("a=1"), "a=1");
    }
}
