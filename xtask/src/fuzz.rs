//! `cargo xtask fuzz`: builds the targets of `fuzz/` on stable, seeds them, and runs each in turn.
//!
//! It passes the compiler what `cargo fuzz run -s none` would, and so needs no tool installed.

use crate::project;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::{fs, process};
use xshell::{Shell, cmd};

const INSTRUMENTATION: [&str; 6] = [
    "--cfg=fuzzing",
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=4",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
];
/// An input that takes longer, or asks for more at once, is a finding.
const LIMITS: [&str; 3] = ["-max_len=16384", "-timeout=20", "-malloc_limit_mb=256"];

#[derive(Clone, Copy)]
enum Mode {
    /// Runs each seed once. The build shares its dependencies with the tests, and so is quick.
    Replay,
    /// Searches for this many seconds, in a build that is optimised and reports its coverage.
    Search(u32),
}

#[derive(clap::Args)]
pub struct Options {
    /// How long to run each target
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// The targets to run, from fuzz/fuzz_targets [default: all]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
}

/// Goes on from the inputs that earlier runs left in `fuzz/corpus`.
pub fn run(options: &Options) -> Result<()> {
    let mut targets = targets()?;
    for name in &options.targets {
        let known = targets.join(", ");
        ensure!(targets.contains(name), "no target `{name}` among {known}");
    }
    targets.retain(|name| project::is_chosen(name, &options.targets));
    let corpus = project::root().join("fuzz/corpus");
    fuzz(&targets, Mode::Search(options.seconds), &corpus)
}

/// The step of `cargo xtask test`: every target, on its seeds alone.
pub fn check() -> Result<()> {
    let corpus = tempfile::tempdir()?;
    fuzz(&targets()?, Mode::Replay, corpus.path())
}

fn targets() -> Result<Vec<String>> {
    let files = project::shell()?.read_dir("fuzz/fuzz_targets")?;
    let stems = files.iter().filter_map(|file| file.file_stem()?.to_str());
    Ok(stems.map(String::from).collect())
}

fn fuzz(targets: &[String], mode: Mode, corpus: &Path) -> Result<()> {
    let sh = project::shell()?;
    let programs = build(&sh, targets, mode)?;
    let real_files = project::corpus().ok();
    cmd!(sh, "{programs}/examples/seeds {corpus} {real_files...}").run()?;

    let mut failed = Vec::new();
    for target in targets {
        let artifacts = sh.create_dir(format!("fuzz/artifacts/{target}"))?;
        let log = artifacts.join("log");
        let seeds = sh.read_dir(corpus.join(target))?;
        ensure!(!seeds.is_empty(), "{target} has no seeds");
        let fuzzer = cmd!(sh, "{programs}/{target} {LIMITS...}")
            .arg(format!("-artifact_prefix=fuzz/artifacts/{target}/"));
        let fuzzer = match mode {
            Mode::Replay => fuzzer.args(&seeds),
            Mode::Search(seconds) => {
                (fuzzer.arg(format!("-max_total_time={seconds}"))).arg(corpus.join(target))
            }
        };
        let mut fuzzer = process::Command::from(fuzzer);
        let status = fuzzer.stderr(fs::File::create(&log)?).status()?;
        let log = String::from_utf8_lossy(&fs::read(log)?).into_owned();
        if status.success() {
            let summary = log.lines().rfind(|line| line.starts_with("Done"));
            println!(
                "{target:<10} {} seeds. {}",
                seeds.len(),
                summary.unwrap_or("Replayed")
            );
        } else {
            let is_progress =
                |line: &&str| line.starts_with(['#', '\t']) || line.starts_with("Executed");
            let report: Vec<_> = log.lines().filter(|line| !is_progress(line)).collect();
            println!("{target:<10} FAILED\n{}", report.join("\n"));
            failed.push(target.as_str());
        }
    }
    let (failed, programs) = (failed.join(", "), programs.display());
    ensure!(
        failed.is_empty(),
        "findings in {failed}; to see one again: {programs}/TARGET INPUT"
    );
    Ok(())
}

/// Returns the folder of the programs.
fn build(sh: &Shell, targets: &[String], mode: Mode) -> Result<PathBuf> {
    let build = cmd!(sh, "cargo build --quiet --locked")
        .args(["--manifest-path=fuzz/Cargo.toml", "--example=seeds"])
        .args(targets.iter().map(|target| format!("--bin={target}")));
    let (build, folder) = match mode {
        Mode::Replay => (build, project::target_dir().join("debug")),
        Mode::Search(_) => {
            // Naming the host keeps the instrumentation out of build scripts.
            let host = cmd!(sh, "rustc --print host-tuple").read()?;
            let output = project::target_dir().join("fuzz");
            let build = (build.args(["--release", "--target", &host]))
                .env("CARGO_TARGET_DIR", &output)
                .env("RUSTFLAGS", INSTRUMENTATION.join(" "));
            (build, output.join(host).join("release"))
        }
    };
    let context = "building the fuzz targets, for which libFuzzer needs a C++ compiler";
    build.run().context(context)?;
    Ok(folder)
}
