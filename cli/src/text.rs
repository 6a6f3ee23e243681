//! Keeps text from files and file names as text, wherever it is shown.

use std::fmt::Display;
use std::io::{self, Write};

/// `text` on one line, with nothing that a terminal would obey.
pub(crate) fn printable(text: impl Display) -> String {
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

/// `text` as a CSV cell that a spreadsheet will not take for a formula.
pub(crate) fn cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    format!("{guard}{}", printable(text))
}

/// Writes one line to standard error. If that is closed, there is nobody left to tell.
pub(crate) fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

/// "1 clip", "2 clips".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out_and_letters_kept() {
        assert_eq!(printable("é\x1b[2J\n\u{202E}"), r"é\u{1b}[2J\n\u{202e}");
    }

    #[test]
    fn a_formula_becomes_text() {
        assert_eq!(cell("=1+1"), "'=1+1");
        assert_eq!(cell("a=1"), "a=1");
    }
}
