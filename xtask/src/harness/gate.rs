//! The recorded costs, which no change may exceed by more than 3%.

use super::Figure;
use crate::project;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

const ALLOWED_GROWTH: f64 = 1.03;

/// Each suite's costs by name.
#[derive(Default)]
pub struct Record(BTreeMap<String, BTreeMap<String, f64>>);

impl Record {
    /// Real files and the demo character cost different amounts, so each has a record.
    fn path() -> PathBuf {
        let inputs = project::corpus().map_or("demo", |_| "corpus");
        project::root().join(format!("xtask/recorded/{inputs}.json"))
    }

    pub fn load() -> Result<Self> {
        let path = Self::path();
        let text = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        Ok(Self(serde_json::from_str(&text)?))
    }

    pub fn save(&self) -> Result<()> {
        let text = serde_json::to_string_pretty(&self.0)? + "\n";
        Ok(fs::write(Self::path(), text)?)
    }

    /// Replaces the costs of `suite`.
    pub fn set(&mut self, suite: &str, figures: &[Figure]) {
        self.0.insert(suite.into(), costs(figures));
    }

    /// A line for each cost of `suite` that grew too much, appeared or disappeared.
    pub fn regressions(&self, suite: &str, figures: &[Figure]) -> Vec<String> {
        let mut recorded = self.0.get(suite).cloned().unwrap_or_default();
        let mut lines = Vec::new();
        for (name, now) in costs(figures) {
            match recorded.remove(&name) {
                Some(before) if now <= before * ALLOWED_GROWTH => {}
                Some(before) => lines.push(format!("{name} grew from {before} to {now}")),
                None => lines.push(format!("{name} is not recorded")),
            }
        }
        lines.extend(
            recorded
                .keys()
                .map(|name| format!("{name} is no longer measured")),
        );
        lines
    }
}

fn costs(figures: &[Figure]) -> BTreeMap<String, f64> {
    let gated = figures.iter().filter(|figure| figure.gated);
    gated
        .map(|figure| (figure.name.clone(), figure.rounded()))
        .collect()
}
