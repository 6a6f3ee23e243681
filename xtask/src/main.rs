//! Set-up, tests, benchmarks and cross builds: `cargo xtask --help`.

mod bench;
mod capi;
mod checks;
mod console;
mod elf;
mod firmware;
mod fuzz;
mod harness;
mod manual;
mod no_panic;
mod package;
mod project;
mod runner;
mod scaling;
mod setup;
mod steps;
mod suite;

use clap::Parser;

/// Development tasks. docs/contributing.md has more.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs the checks that need only rustup, or all, or the named ones
    Test(runner::Options),
    /// Installs the emulators, Blender and the other tools of `test --all`
    Setup {
        /// Install only what these steps need
        #[arg(value_name = "STEP", value_parser = steps::names())]
        steps: Vec<String>,
    },
    /// Counts cycles, stack and flash on an emulated Cortex-M0+
    Bench(bench::Options),
    /// Builds the C library, in target/capi/TARGET
    Capi(capi::Options),
    /// Builds the C example for a console, runs it in an emulator and writes a picture
    Console(console::Options),
    /// Builds the RP2040 demo, runs it in the emulator and writes what it showed as a GIF
    Firmware(firmware::Options),
    /// Fuzzes every parser and encoder, or the named targets
    Fuzz(fuzz::Options),
    /// Measures what ten times the frames, bones or files cost the command line
    Scaling,
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    setup::pin();
    task.run()
}

impl Task {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Task::Test(options) => runner::run(&options),
            Task::Setup { steps: names } => {
                let is_chosen = |step: &&steps::Step| project::is_chosen(step.name, &names);
                let mut tools = steps::tools(steps::STEPS.iter().filter(is_chosen));
                tools.extend(names.is_empty().then_some(setup::GNU_TIME));
                setup::run(&tools)
            }
            Task::Bench(options) => {
                if let Err(error) = setup::Tool::PinnedRust.fetch() {
                    eprintln!("{error:#}\nThese counts cannot be compared with the recorded ones.");
                }
                bench::run(&options)
            }
            Task::Capi(options) => capi::run(&options),
            Task::Console(options) => console::run(&options),
            Task::Firmware(options) => firmware::run(&options),
            Task::Fuzz(options) => fuzz::run(&options),
            Task::Scaling => scaling::run(),
        }
    }
}
