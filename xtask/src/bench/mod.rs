//! `cargo xtask bench`: a module for each suite, measuring the program of the same name in
//! `xtask/guest`, or the firmware.

mod acl;
mod ala;
mod compression;
mod console;
mod draw;
mod ff7;
mod frame;
mod pose;
mod x8an;

use crate::console::CONSOLES;
use crate::harness::{Bench, Record};
use crate::project;
use crate::setup::{Tool, Unavailable};
use anyhow::{Result, bail, ensure};
use clap::builder::PossibleValuesParser;
use std::collections::BTreeMap;

type Suite = fn(&mut Bench) -> Result<()>;

const SUITES: [(&str, Suite); 9] = [
    ("frame", frame::measure),
    ("flash", frame::measure_flash),
    ("draw", draw::measure),
    ("ff7", ff7::measure),
    ("x8an", x8an::measure),
    ("ala", ala::measure),
    ("acl", acl::measure),
    ("pose", pose::measure),
    ("compression", compression::measure),
];

#[derive(clap::Args, Default)]
pub struct Options {
    /// The suites to run [default: all]
    #[arg(value_name = "SUITE", value_parser = PossibleValuesParser::new(names()))]
    suites: Vec<String>,
    /// Print one flat JSON object of names and numbers
    #[arg(long)]
    json: bool,
    /// Show each span's cycles by function, inlined ones too
    #[arg(long)]
    profile: bool,
    /// Show the Thumb code of the span NAME, or of functions with NAME in theirs
    #[arg(long, value_name = "NAME")]
    asm: Option<String>,
    /// Fail if a count or size is more than 3% over its record in xtask/recorded
    #[arg(long)]
    check: bool,
    /// Record the counts and sizes
    #[arg(long, conflicts_with = "check")]
    record: bool,
}

/// Each console is a suite too.
fn names() -> impl Iterator<Item = &'static str> {
    let consoles = CONSOLES.iter().map(|console| console.name);
    SUITES.iter().map(|suite| suite.0).chain(consoles)
}

/// Holds every suite to its record, but for the consoles, which have steps of their own.
pub fn check() -> Result<()> {
    check_suites(&SUITES.map(|suite| suite.0))
}

/// Holds the suites of these `names` to their records.
pub fn check_suites(names: &[&str]) -> Result<()> {
    run(&Options {
        suites: names.iter().map(ToString::to_string).collect(),
        check: true,
        ..Options::default()
    })
}

/// Runs the chosen suites, going on past one that fails.
pub fn run(options: &Options) -> Result<()> {
    let mut values = BTreeMap::new();
    let mut failures = Vec::new();
    type Measure = Box<dyn Fn(&mut Bench) -> Result<()>>;
    let mut suites: Vec<(_, Measure)> = Vec::new();
    for (name, suite) in SUITES {
        suites.push((name, Box::new(suite)));
    }
    for console in CONSOLES {
        let name = console.name;
        if options.suites.is_empty() && !console.tools.iter().all(Tool::is_present) {
            eprintln!("leaving out {name}: run `cargo xtask setup {name}`");
        } else {
            suites.push((name, Box::new(|bench| console::measure(console, bench))));
        }
    }
    for (name, suite) in suites {
        if !project::is_chosen(name, &options.suites) {
            continue;
        }
        let mut bench = Bench::default();
        let measured = suite(&mut bench);
        for figure in &bench.figures {
            values.insert(figure.name.clone(), figure.rounded());
            if !options.json {
                println!("{figure}");
            }
        }
        if let Err(error) = measured.and_then(|()| review(name, &bench, options)) {
            eprintln!("{name}: {error:#}");
            failures.push(error.context(format!("the suite {name} failed")));
        }
    }
    if options.json {
        println!("{}", serde_json::to_string_pretty(&values)?);
    }
    // A suite that only lacks a tool must not hide one that is broken.
    let worst = failures
        .into_iter()
        .min_by_key(|error| error.is::<Unavailable>());
    worst.map_or(Ok(()), Err)
}

/// Does what the options ask with one suite's measurements.
fn review(suite: &str, bench: &Bench, options: &Options) -> Result<()> {
    if let Some(figure) = bench
        .figures
        .iter()
        .find(|figure| !figure.value.is_finite())
    {
        bail!("{} is not a number", figure.name);
    }
    if options.profile {
        bench.profile.print_functions()?;
    }
    if let Some(pattern) = &options.asm {
        bench.profile.print_code(pattern)?;
    }
    if options.record {
        let mut record = Record::load()?;
        record.set(suite, &bench.figures);
        record.save()?;
    }
    if options.check {
        let regressions = Record::load()?.regressions(suite, &bench.figures);
        ensure!(
            regressions.is_empty(),
            "{}\nIf that is intended, run `cargo xtask bench --record {suite}`.",
            regressions.join("\n")
        );
    }
    Ok(())
}
