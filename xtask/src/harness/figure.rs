//! A named result and its target.

use std::fmt;

/// One line of the benchmark's output.
pub struct Figure {
    pub name: String,
    pub value: f64,
    /// Whether growth over the recorded value fails the check.
    pub gated: bool,
    target: Option<Target>,
}

#[derive(Clone, Copy)]
enum Target {
    AtMost(f64),
    AtLeast(f64),
}

impl Figure {
    pub(super) fn new(name: String, value: f64, gated: bool) -> Self {
        Self {
            name,
            value,
            gated,
            target: None,
        }
    }

    /// Sets a target that the value should not exceed.
    pub fn at_most(&mut self, target: f64) {
        self.target = Some(Target::AtMost(target));
    }

    /// Sets a target that the value should reach.
    pub fn at_least(&mut self, target: f64) {
        self.target = Some(Target::AtLeast(target));
    }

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
        write!(f, "{:<52} {:>12}", self.name, self.rounded())?;
        let (relation, target, met) = match self.target {
            Some(Target::AtMost(target)) => ("at most", target, self.value <= target),
            Some(Target::AtLeast(target)) => ("at least", target, self.value >= target),
            None => return Ok(()),
        };
        let verdict = if met { "met" } else { "MISSED" };
        write!(f, "  {verdict}: {relation} {}", round(target))
    }
}
