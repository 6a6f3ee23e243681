//! `cargo xtask test`: runs every check, goes on past a failure, and sums up.

use crate::setup::Unavailable;
use crate::{bench, capi, checks, firmware, no_panic, package, project, suite};
use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use std::fmt;
use std::time::Instant;

struct Step {
    name: &'static str,
    about: &'static str,
    run: fn() -> Result<()>,
}

const fn step(name: &'static str, about: &'static str, run: fn() -> Result<()>) -> Step {
    Step { name, about, run }
}

#[rustfmt::skip]
const STEPS: &[Step] = &[
    step("format", "rustfmt, in every workspace", checks::format),
    step("corpus", "The real files that tests and benchmarks use", checks::corpus),
    step("tests", "Unit, integration and documentation tests", suite::run),
    step("examples", "Runs each program of examples/", checks::examples),
    step("clippy", "Clippy with no warnings, in every workspace", checks::clippy),
    step("features", "Each feature alone, for the Cortex-M0+", checks::features),
    step("no-panic", "The library links with no panic, heap or float", no_panic::check),
    step("doc", "rustdoc with no warnings", checks::doc),
    step("validator", "Exports through Khronos's glTF validator", checks::validator),
    step("blender", "Edits through Blender and back", checks::blender),
    step("package", "Packages, installed outside the checkout", package::check),
    step("oldest", "The oldest Rust that the packages claim", package::check_oldest_rust),
    step("harness", "The benchmark harness, on work of known cost", checks::harness),
    step("bench", "Cycles and sizes against their record", bench::check),
    step("capi", "The C library under AddressSanitizer and on five targets", capi::check),
    step("firmware", "The demo's UF2 in the emulator, against the host", firmware::check),
    step("clips", "The firmware on a real file of each format", firmware::check_real_files),
    step("fuzz", "Each fuzz target, briefly and with a fixed seed", crate::fuzz::check),
];

#[derive(clap::Args)]
pub struct Options {
    /// The steps to run [default: all]
    #[arg(value_name = "STEP", value_parser = step_names())]
    steps: Vec<String>,
    /// Fail a step that lacks a tool or the corpus, which is otherwise skipped
    #[arg(long)]
    no_skip: bool,
}

fn step_names() -> PossibleValuesParser {
    let described = |step: &Step| PossibleValue::new(step.name).help(step.about);
    PossibleValuesParser::new(STEPS.iter().map(described))
}

#[derive(Debug, PartialEq)]
enum Outcome {
    Passed,
    Skipped(String),
    Failed(String),
}

impl Outcome {
    fn of(result: Result<()>, may_skip: bool) -> Self {
        let Err(error) = result else {
            return Self::Passed;
        };
        match error.downcast_ref::<Unavailable>() {
            Some(need) if may_skip => Self::Skipped(need.to_string()),
            _ => Self::Failed(format!("{error:#}")),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Passed => write!(f, "passed"),
            Self::Skipped(why) => write!(f, "skipped: {why}"),
            Self::Failed(why) => write!(f, "FAILED: {why}"),
        }
    }
}

pub fn run(options: &Options) -> Result<()> {
    let is_chosen = |step: &&Step| project::is_chosen(step.name, &options.steps);
    let mut results = Vec::new();
    for step in STEPS.iter().filter(is_chosen) {
        println!("\n==== {}: {}", step.name, step.about);
        let start = Instant::now();
        let outcome = Outcome::of((step.run)(), !options.no_skip);
        results.push((step.name, start.elapsed().as_secs_f64(), outcome));
    }

    println!("\n==== summary");
    for (name, seconds, outcome) in &results {
        println!("{name:<10} {seconds:4.0} s  {outcome}");
    }
    let seconds: f64 = results.iter().map(|result| result.1).sum();
    println!("{:<10} {seconds:4.0} s", "total");

    let failed = results
        .iter()
        .filter(|result| matches!(result.2, Outcome::Failed(_)));
    let failed: Vec<_> = failed.map(|result| result.0).collect();
    ensure!(
        failed.is_empty(),
        "to run the failed steps again: cargo xtask test {}",
        failed.join(" ")
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use anyhow::{Context, anyhow};

    #[test]
    fn only_a_missing_tool_is_skipped_and_only_if_allowed() {
        let missing = || Err(Unavailable("Blender".into())).context("a step");
        assert_eq!(
            Outcome::of(missing(), true),
            Outcome::Skipped("needs Blender".into())
        );
        assert!(matches!(Outcome::of(missing(), false), Outcome::Failed(_)));
        assert!(matches!(
            Outcome::of(Err(anyhow!("wrong")), true),
            Outcome::Failed(_)
        ));
    }
}
