//! Set-up, tests, benchmarks and cross builds: `cargo xtask --help`.

// Until every suite is written.
#![allow(dead_code)]

mod bench;
mod elf;
mod harness;
mod project;
mod setup;

use clap::Parser;

/// Development tasks. Each sets up the tools that it needs, in `.tools/`.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Counts cycles, stack and flash on an emulated Cortex-M0+
    Bench(bench::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(options) => bench::run(&options),
    }
}
