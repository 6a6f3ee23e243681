//! Runs the tests of the main workspace.
//!
//! A test that needs more than Rust says so, as in `#[ignore = "needs Blender and the corpus"]`.
//! Plain `cargo test` reports it as ignored, and it is run from here once its needs are met.

use crate::project;
use anyhow::{Result, ensure};
use std::path::PathBuf;
use xshell::{Cmd, Shell, cmd};

const CORPUS: &str = "the corpus";

/// Every step that builds the main workspace selects the same, so that it is built once.
pub const EVERYTHING: [&str; 2] = ["--locked", "--workspace"];

#[derive(Debug, PartialEq)]
struct Ignored {
    name: String,
    needs: Vec<String>,
}

/// Runs all the tests that need no tool.
pub fn run() -> Result<()> {
    let sh = project::shell()?;
    let tests = cmd!(sh, "cargo test {EVERYTHING...} --no-fail-fast");
    if project::corpus().is_err() {
        return Ok(tests.run()?);
    }
    let mut with_tools = ignored(&sh)?;
    with_tools.retain(|test| test.needs != [CORPUS]);
    let skips = with_tools.iter().flat_map(|test| ["--skip", &test.name]);
    let tests = tests.args(["--", "--include-ignored", "--exact"]);
    project::run_aside(tests.args(skips))
}

/// Runs the tests that need `tool`.
pub fn run_needing(tool: &str) -> Result<()> {
    let sh = &project::shell()?;
    let has_corpus = project::corpus().is_ok();
    let mut names = Vec::new();
    for Ignored { name, needs } in ignored(sh)? {
        let needs = |thing| needs.iter().any(|need| need == thing);
        if needs(tool) && needs(CORPUS) && !has_corpus {
            println!("test {name} ... ignored, needs {CORPUS}");
        } else if needs(tool) {
            names.push(name);
        }
    }
    ensure!(!names.is_empty(), "no test needs {tool}");
    project::run_aside(test_programs(sh).args(["--ignored", "--exact"]).args(names))
}

/// The command line as the tests build it. The examples bring in the tests' features, without which
/// it would be built again.
pub fn command_line() -> Result<PathBuf> {
    let sh = project::shell()?;
    project::capture(cmd!(
        sh,
        "cargo build {EVERYTHING...} --bin ossicle --examples"
    ))?;
    Ok(project::target_dir().join("debug/ossicle"))
}

fn test_programs(sh: &Shell) -> Cmd<'_> {
    cmd!(sh, "cargo test {EVERYTHING...} --tests --no-fail-fast --")
}

fn ignored(sh: &Shell) -> Result<Vec<Ignored>> {
    // Asked for benchmarks, a test program runs no test. Unlike `--list`, it prints the reasons.
    let listing = test_programs(sh)
        .args(["--bench", "--color=never"])
        .read()?;
    Ok(listing.lines().filter_map(Ignored::parse).collect())
}

impl Ignored {
    fn parse(line: &str) -> Option<Self> {
        let line = line.strip_prefix("test ")?;
        let (name, needs) = line.split_once(" ... ignored, needs ")?;
        Some(Self {
            name: name.into(),
            needs: needs.split(" and ").map(String::from).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_may_need_several_things_or_nothing() {
        let test = Ignored::parse("test a::b ... ignored, needs Blender and the corpus").unwrap();
        assert_eq!(test.name, "a::b");
        assert_eq!(test.needs, ["Blender", CORPUS]);
        assert_eq!(Ignored::parse("test a::b ... ignored"), None);
    }
}
