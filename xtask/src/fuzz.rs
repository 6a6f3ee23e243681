//! `cargo xtask fuzz`: builds the targets of `fuzz/` on stable, and runs each in turn.
//!
//! It builds as `cargo fuzz run -s none` does and in the same place, and needs no tool installed.

use crate::project;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const RUSTFLAGS: &str = "-Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares \
    --cfg fuzzing \
    -Cllvm-args=-simplifycfg-branch-fold-threshold=0";
const LINUX_RUSTFLAGS: &str = "-Cllvm-args=-sanitizer-coverage-stack-depth";
const LAST_RUSTFLAGS: &str = "-Cdebug-assertions -Ccodegen-units=1";
/// An input that takes longer, or asks for more at once, is a finding.
const LIMITS: [&str; 2] = ["-timeout=20", "-malloc_limit_mb=256"];
/// Runs a command with its output in the file `$0`, and prints its user and system time.
const TIMED: &str = r#"LC_ALL=C; TIMEFORMAT="%3U %3S"; time "$@" >"$0" 2>&1"#;

#[derive(clap::Args)]
pub struct Options {
    /// How long to run each target
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// The targets to run, from fuzz/fuzz_targets [default: all]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
}

/// What one target did.
struct Report {
    /// All that libFuzzer printed.
    log: String,
    cpu_seconds: f64,
    has_passed: bool,
}

/// Goes on from the inputs that earlier runs left in `fuzz/corpus`.
pub fn run(options: &Options) -> Result<()> {
    let sh = project::shell()?;
    let mut targets = targets(&sh)?;
    for name in &options.targets {
        let known = targets.join(", ");
        ensure!(targets.contains(name), "no target `{name}` among {known}");
    }
    targets.retain(|name| project::is_chosen(name, &options.targets));
    let programs = build_instrumented(&sh, &targets)?;

    println!("target           runs  CPU s  runs/CPU s  coverage  finding");
    let (length, mut failures) = (format!("-max_total_time={}", options.seconds), Vec::new());
    for target in &targets {
        let corpus = sh.create_dir(format!("fuzz/corpus/{target}"))?;
        let report = Report::of(&sh, &programs, target, &length, &corpus)?;
        let (runs, coverage) = (
            report.number_after("number_of_executed_units:"),
            report.number_after(" cov:"),
        );
        let (seconds, finding) = (report.cpu_seconds, report.finding());
        let speed = runs as f64 / seconds;
        println!("{target:<10} {runs:>10} {seconds:>6.0} {speed:>11.0} {coverage:>9}  {finding}");
        failures.extend((!report.has_passed).then_some((target, report)));
    }
    conclude(&failures, &programs)
}

/// The step of `cargo xtask test`: every target, on its seeds alone. The build is not instrumented,
/// and shares its dependencies with the tests.
pub fn check() -> Result<()> {
    let sh = project::shell()?;
    let (targets, programs) = (targets(&sh)?, project::target_dir().join("debug"));
    build(cmd!(sh, "cargo build"), &targets)?;
    let mut failures = Vec::new();
    for target in &targets {
        let corpus = tempfile::tempdir()?;
        let report = Report::of(&sh, &programs, target, "-runs=0", corpus.path())?;
        let seed_count = sh.read_dir(corpus.path())?.len();
        let has_run_all = report.number_after("number_of_executed_units:") > seed_count as u64;
        ensure!(
            !report.has_passed || seed_count > 0 && has_run_all,
            "{target} ran no seeds"
        );
        println!(
            "{target:<10} {seed_count:>3} seeds, finding: {}",
            report.finding()
        );
        failures.extend((!report.has_passed).then_some((target, report)));
    }
    conclude(&failures, &programs)
}

impl Report {
    /// The target writes its seeds into `corpus` as it starts.
    fn of(sh: &Shell, programs: &Path, target: &str, length: &str, corpus: &Path) -> Result<Self> {
        let log = sh
            .create_dir(format!("fuzz/artifacts/{target}"))?
            .join("log");
        let timed = cmd!(
            sh,
            "bash -c {TIMED} {log} {programs}/{target} {LIMITS...} {length} {corpus}"
        )
        .arg(format!("-artifact_prefix=fuzz/artifacts/{target}/"))
        .arg("-print_final_stats=1")
        .ignore_status()
        .output()?;
        let times = String::from_utf8_lossy(&timed.stderr);
        let times = times.lines().last().unwrap_or_default().split(' ');
        Ok(Self {
            log: String::from_utf8_lossy(&fs::read(log)?).into(),
            cpu_seconds: times.map(str::parse::<f64>).sum::<Result<_, _>>()?,
            has_passed: timed.status.success(),
        })
    }

    fn word_after(&self, label: &str) -> Option<&str> {
        self.log.rsplit_once(label)?.1.split_whitespace().next()
    }

    /// A target that fails on a seed has printed no coverage yet.
    fn number_after(&self, label: &str) -> u64 {
        (self.word_after(label).and_then(|word| word.parse().ok())).unwrap_or(0)
    }

    /// A slow input is written out too, but is no finding.
    fn finding(&self) -> &str {
        match self.has_passed {
            true => "none",
            false => self
                .word_after("Test unit written to")
                .unwrap_or("it did not start"),
        }
    }
}

fn conclude(failures: &[(&String, Report)], programs: &Path) -> Result<()> {
    for (target, report) in failures {
        let is_progress = |line: &&str| {
            line.starts_with(['#', '\t']) || line.starts_with("INFO:") || line.starts_with("stat::")
        };
        let lines = report.log.lines().filter(|line| !is_progress(line));
        println!("\n{target}:\n{}", Vec::from_iter(lines).join("\n"));
    }
    let failed = Vec::from_iter(failures.iter().map(|(target, _)| target.as_str()));
    ensure!(
        failed.is_empty(),
        "findings in {}; to see one again: {}/TARGET INPUT",
        failed.join(", "),
        programs.display()
    );
    Ok(())
}

fn targets(sh: &Shell) -> Result<Vec<String>> {
    let files = sh.read_dir("fuzz/fuzz_targets")?;
    let stems = files.iter().filter_map(|file| file.file_stem()?.to_str());
    Ok(stems.map(String::from).collect())
}

/// Returns the folder of the programs.
fn build_instrumented(sh: &Shell, targets: &[String]) -> Result<PathBuf> {
    // Naming the host keeps the instrumentation out of build scripts.
    let host = cmd!(sh, "rustc --print host-tuple").read()?;
    let for_host = if host.contains("-linux-") {
        LINUX_RUSTFLAGS
    } else {
        ""
    };
    let output = project::root().join("fuzz/target");
    let cargo = cmd!(sh, "cargo build --release --target {host}")
        .env("CARGO_TARGET_DIR", &output)
        .env("CARGO_PROFILE_RELEASE_DEBUG", "line-tables-only")
        .env("RUSTFLAGS", [RUSTFLAGS, for_host, LAST_RUSTFLAGS].join(" "));
    build(cargo, targets)?;
    Ok(output.join(host).join("release"))
}

fn build(cargo: xshell::Cmd<'_>, targets: &[String]) -> Result<()> {
    cargo
        .args(["--quiet", "--locked", "--manifest-path=fuzz/Cargo.toml"])
        .args(targets.iter().map(|target| format!("--bin={target}")))
        .quiet()
        .run()
        .context("building the fuzz targets, for which libFuzzer needs a C++ compiler")
}
