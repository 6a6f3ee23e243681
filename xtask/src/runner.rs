//! `cargo xtask test`: runs the steps, goes on past a failure, and sums up.

use crate::setup::Unavailable;
use crate::steps::{self, Kind, STEPS, Step};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::Instant;
use std::{env, fmt};
use tempfile::{NamedTempFile, TempPath};

#[derive(clap::Args)]
pub struct Options {
    /// The steps to run [default: those that need only rustup]
    #[arg(value_name = "STEP", value_parser = steps::names())]
    steps: Vec<String>,
    /// Add the slower steps, and those that need the tools of `cargo xtask setup`
    #[arg(long, conflicts_with = "steps")]
    all: bool,
    /// Leave out the default steps, as when they have just passed
    #[arg(long, requires = "all")]
    without_default: bool,
    /// Fail a step that lacks a tool or the corpus, which is otherwise skipped
    #[arg(long)]
    no_skip: bool,
    /// Write the results there as JSON, in place of a summary
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl Options {
    fn has(&self, step: &Step) -> bool {
        match step.kind {
            _ if !self.steps.is_empty() => self.steps.iter().any(|name| name == step.name),
            Kind::Basic => !self.without_default,
            Kind::Desk | Kind::Device => self.all,
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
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

/// A step's name, the seconds that it took, and how it went.
type Results = Vec<(String, u64, Outcome)>;

pub fn run(options: &Options) -> Result<()> {
    let start = Instant::now();
    let chosen = || STEPS.iter().filter(|step| options.has(step));
    for tool in steps::tools(chosen().filter(|step| step.kind == Kind::Basic)) {
        if let Err(error) = tool.fetch() {
            eprintln!("{error:#}");
        }
    }

    let (aside, here): (Vec<_>, Vec<_>) =
        chosen().partition(|step| options.all && step.kind == Kind::Device);
    let aside = (!aside.is_empty()).then(|| Aside::start(&aside, options.no_skip));
    let aside = aside.transpose()?;
    let mut results = Results::new();
    for step in here {
        println!("\n==== {}: {}", step.name, step.about);
        let start = Instant::now();
        let result = has_tools(step).and_then(|()| (step.run)());
        let outcome = Outcome::of(result, !options.no_skip);
        results.push((step.name.into(), start.elapsed().as_secs(), outcome));
    }
    if let Some(aside) = aside {
        results.extend(aside.finish()?);
    }
    if let Some(path) = &options.report {
        return Ok(fs::write(path, serde_json::to_vec(&results)?)?);
    }

    println!("\n==== summary");
    for (name, seconds, outcome) in &results {
        println!("{name:<10} {seconds:4} s  {outcome}");
    }
    println!("{:<10} {:4} s", "in all", start.elapsed().as_secs());

    results.retain(|(.., outcome)| matches!(outcome, Outcome::Failed(_)));
    let failed = Vec::from_iter(results.iter().map(|(name, ..)| name.as_str())).join(" ");
    ensure!(
        failed.is_empty(),
        "to run the failed steps again: cargo xtask test {failed}"
    );
    Ok(())
}

fn has_tools(step: &Step) -> Result<()> {
    let missing = step.tools.iter().filter(|tool| !tool.is_present());
    let missing = Vec::from_iter(missing.map(ToString::to_string)).join(", ");
    let advice = format!("{missing}: run `cargo xtask setup {}`", step.name);
    ensure!(missing.is_empty(), Unavailable(advice));
    Ok(())
}

/// Steps that run in another process, whose output is held back so that it stays in one piece.
struct Aside {
    process: Child,
    log: File,
    report: TempPath,
}

impl Aside {
    fn start(steps: &[&Step], no_skip: bool) -> Result<Self> {
        let (log, report) = (
            tempfile::tempfile()?,
            NamedTempFile::new()?.into_temp_path(),
        );
        let process = Command::new(env::current_exe()?)
            .args(["test", "--report"])
            .arg(&report)
            .args(no_skip.then_some("--no-skip"))
            .args(steps.iter().map(|step| step.name))
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?)
            .spawn()?;
        Ok(Self {
            process,
            log,
            report,
        })
    }

    fn finish(mut self) -> Result<Results> {
        println!("\n==== waiting for the steps that run beside these");
        let status = self.process.wait()?;
        self.log.rewind()?;
        io::copy(&mut self.log, &mut io::stdout())?;
        ensure!(status.success(), "those steps ended with {status}");
        Ok(serde_json::from_slice(&fs::read(&self.report)?)?)
    }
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
