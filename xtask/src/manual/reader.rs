//! Does what the blocks of a page say, in a folder that starts empty.

use super::HOST;
use super::page::Block;
use crate::console::CONSOLES;
use crate::project::{self, THUMBV6M, capture};
use crate::{Task, setup};
use anyhow::{Result, bail, ensure};
use clap::Parser;
use clap::error::ErrorKind;
use std::env;
use std::path::Path;
use tempfile::TempDir;
use xshell::{Shell, cmd};

/// Where the manual takes the reader's clone to be.
const CLONE: &str = "../ossicle";
/// For a page that has Rust, and makes no package of its own.
const MANIFEST: &str = r#"[package]
name = "example"
edition = "2024"

[dependencies]
embedded-io = "0.7"
ossicle = { path = "../ossicle", features = ["embedded-io"] }
ossicle-encoders = { path = "../ossicle/encoders", features = ["demo"] }
ossicle-tools = { path = "../ossicle/tools" }
"#;
/// In output, this stands for any text.
const GAP: char = '…';

pub struct Reader {
    sh: Shell,
    /// The machine whose C tools the reader has.
    machine: Option<&'static str>,
    _folder: TempDir,
}

impl Reader {
    /// A reader who has installed the program `ossicle`.
    pub fn new(ossicle: &Path, machine: Option<&'static str>) -> Result<Self> {
        let (sh, folder) = (setup::cross_target(THUMBV6M)?, TempDir::new()?);
        let installed = ossicle.parent().map(Path::to_path_buf).into_iter();
        let path = sh.var("PATH")?;
        sh.set_var(
            "PATH",
            env::join_paths(installed.chain(env::split_paths(&path)))?,
        );
        sh.set_var("CARGO_TERM_QUIET", "true");
        sh.change_dir(folder.path());
        Ok(Self {
            sh,
            machine,
            _folder: folder,
        })
    }

    pub fn follow(&mut self, Block { info, text, .. }: &Block) -> Result<()> {
        let (language, mark) = info.split_once(' ').unwrap_or((info, ""));
        if let Some(file) = mark.strip_prefix("from:") {
            return check_excerpt(text, &self.sh.read_file(project::root().join(file))?);
        }
        if let Some(machine) = mark.strip_prefix("for:") {
            let is_known = machine == HOST || CONSOLES.iter().any(|it| it.name == machine);
            ensure!(is_known, "no step runs the blocks for `{machine}`");
            return match self.machine == Some(machine) {
                true => self.build(text),
                false => Ok(()),
            };
        }
        match (language, mark) {
            ("sh" | "console", "no-run") => (text.lines()).try_for_each(check_task),
            ("sh", "") => text.lines().try_for_each(|command| self.run(command, None)),
            ("console", "") => format!("\n{text}")
                .split("\n$ ")
                .skip(1)
                .try_for_each(|part| {
                    let (command, shown) = part.split_once('\n').unwrap_or((part, ""));
                    self.run(command, Some(shown))
                }),
            ("toml", "") => {
                let manifest = self.sh.read_file("Cargo.toml")?;
                self.write_manifest(&manifest.replace("[dependencies]\n", text))
            }
            ("rust", "") => self.compile(text),
            ("text" | "csv", "") => Ok(()),
            _ => bail!("nothing checks a block of `{info}`"),
        }
    }

    /// A command may fail only if the page shows what it then prints.
    fn run(&self, command: &str, shown: Option<&str>) -> Result<()> {
        if command.starts_with("cargo xtask") {
            return check_task(command);
        }
        if let Some(folder) = command.strip_prefix("cd ") {
            ensure!(self.sh.path_exists(folder), "there is no {folder}");
            self.sh.change_dir(folder);
            return Ok(());
        }
        let script = format!("exec 2>&1; {}", with_real_clone(command));
        let output = cmd!(self.sh, "sh -c {script}").ignore_status().output()?;
        let printed = String::from_utf8(output.stdout)?;
        let is_right = shown.map_or(output.status.success(), |shown| fits(shown, &printed));
        ensure!(is_right, "`{command}` printed:\n{printed}");
        Ok(())
    }

    /// Runs a task, or a whole script that uses what the task built.
    fn build(&self, script: &str) -> Result<()> {
        match parse_task(script) {
            Some(task) => task?.run(),
            None => self.run(&format!("set -e; {script}"), None),
        }
    }

    fn write_manifest(&self, manifest: &str) -> Result<()> {
        Ok((self.sh).write_file("Cargo.toml", with_real_clone(manifest))?)
    }

    /// A program stays as `src/main.rs`, for the page to run.
    fn compile(&self, source: &str) -> Result<()> {
        if !self.sh.path_exists("Cargo.toml") {
            self.write_manifest(MANIFEST)?;
        }
        let (file, other, target) = match source.contains("fn main(") {
            true => ("src/main.rs", "src/lib.rs", "--bins"),
            false => ("src/lib.rs", "src/main.rs", "--lib"),
        };
        self.sh.remove_path(other)?;
        self.sh.write_file(file, source)?;
        capture(cmd!(self.sh, "cargo rustc {target} -- -D warnings")).map(drop)
    }
}

fn with_real_clone(text: &str) -> String {
    text.replace(CLONE, &project::root().to_string_lossy())
}

fn parse_task(command: &str) -> Option<Result<Task, clap::Error>> {
    let (_, task) = command.split_once("cargo xtask")?;
    let words = task.split_whitespace().take_while(|&word| word != "#");
    Some(Task::try_parse_from(["xtask"].into_iter().chain(words)))
}

/// Other steps run these tasks, so only their arguments are checked.
fn check_task(command: &str) -> Result<()> {
    match parse_task(command) {
        Some(Err(error)) if error.kind() != ErrorKind::DisplayHelp => Err(error.into()),
        _ => Ok(()),
    }
}

/// Each line must be in `file`, in order, but for the reader's own comments.
fn check_excerpt(excerpt: &str, file: &str) -> Result<()> {
    let mut lines = file.lines().map(str::trim);
    for line in excerpt.lines().map(str::trim) {
        let is_found = line.is_empty() || line.starts_with("//") || lines.any(|it| it == line);
        ensure!(is_found, "its file does not have `{line}`");
    }
    Ok(())
}

fn fits(shown: &str, printed: &str) -> bool {
    let (shown, printed) = (shown.trim_end(), printed.trim_end());
    let Some((start, rest)) = shown.split_once(GAP) else {
        return shown == printed;
    };
    let (middle, end) = rest.rsplit_once(GAP).unwrap_or(("", rest));
    let between = (printed.strip_prefix(start)).and_then(|after| after.strip_suffix(end));
    let mut parts = middle.split(GAP);
    between
        .and_then(|text| parts.try_fold(text, |text, part| Some(text.split_once(part)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_must_be_whole_but_for_its_gaps() {
        for shown in ["a b c", "a…", "…c", "a…b…c"] {
            assert!(fits(shown, "a b c\n"), "{shown}");
        }
        for shown in ["", "a b", "b…", "…b", "a…x…c", "a b…b c"] {
            assert!(!fits(shown, "a b c\n"), "{shown}");
        }
    }

    #[test]
    fn a_stale_excerpt_or_task_is_a_fault() {
        assert!(check_excerpt("a\n// Then:\nc", "  a\nb\nc").is_ok());
        assert!(check_excerpt("c\na", "a\nb\nc").is_err());
        assert!(check_task("cargo xtask test --all # everything").is_ok());
        assert!(check_task("cargo xtask test --everything").is_err());
    }
}
