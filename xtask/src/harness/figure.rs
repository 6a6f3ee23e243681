//! A named result.

use std::fmt;

/// One line of the benchmark's output.
pub struct Figure {
    pub name: String,
    pub value: f64,
    /// Whether growth over the recorded value fails the check.
    pub gated: bool,
}

impl Figure {
    /// The value as it is printed and recorded.
    pub fn rounded(&self) -> f64 {
        round(self.value)
    }
}

/// Keeps two decimals, or five significant digits of a value below one.
fn round(value: f64) -> f64 {
    let text = if value.abs() < 1.0 {
        format!("{value:.4e}")
    } else {
        format!("{value:.2}")
    };
    text.parse().expect("a formatted number parses")
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:<52} {:>12}", self.name, self.rounded())
    }
}
