//! Set-up, tests, benchmarks and cross builds: `cargo xtask --help`.

mod bench;
mod capi;
mod checks;
mod elf;
mod firmware;
mod fuzz;
mod harness;
mod no_panic;
mod package;
mod project;
mod scaling;
mod setup;
mod steps;
mod suite;

use clap::Parser;

/// Development tasks. Each sets up the tools that it needs, in `.tools/`.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs every check, or the named ones
    Test(steps::Options),
    /// Counts cycles, stack and flash on an emulated Cortex-M0+
    Bench(bench::Options),
    /// Builds the C library, in target/capi/TARGET
    Capi(capi::Options),
    /// Builds the RP2040 demo, runs it in the emulator and writes what it showed as a GIF
    Firmware(firmware::Options),
    /// Fuzzes every parser and encoder, or the named targets
    Fuzz(fuzz::Options),
    /// Measures what ten times the frames, bones or files cost the command line
    Scaling,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Test(options) => steps::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Capi(options) => capi::run(&options),
        Task::Firmware(options) => firmware::run(&options),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::Scaling => scaling::run(),
    }
}
