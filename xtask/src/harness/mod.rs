//! What a benchmark suite works with: programs to run, and figures to report.

mod figure;
mod gate;
mod profile;
mod program;
mod run;

use crate::{elf, project};
use anyhow::Result;
pub use figure::Figure;
pub use gate::Record;
use ossicle_test_support::{Corpus, corpus};
pub use profile::Profile;
use program::Programs;
pub use run::Run;

/// One suite's measurements.
#[derive(Default)]
pub struct Bench {
    programs: Programs,
    /// In the order in which they were reported.
    pub figures: Vec<Figure>,
    /// Where the cycles of all runs went.
    pub profile: Profile,
}

impl Bench {
    /// A folder of the corpus. Without one, says that the demo character is measured instead.
    pub fn corpus(&self, folder: &str) -> Option<Corpus> {
        let corpus = project::corpus().ok().map(|_| corpus(folder));
        if corpus.is_none() {
            eprintln!("measuring the demo character instead of real files");
        }
        corpus
    }

    /// Runs `guest/src/bin/PROGRAM.rs` on the emulated Cortex-M0+, with `inputs` in its flash.
    pub fn run(&mut self, program: &str, inputs: &[impl AsRef<[u8]>]) -> Result<Run> {
        let elf = self.programs.for_emulator(program)?;
        let run = Run::emulate(&elf, inputs)?;
        self.profile.add(&elf, &run);
        Ok(run)
    }

    /// The bytes of code and constants in `guest/src/bin/PROGRAM.rs`, once linked.
    pub fn flash_bytes(&mut self, program: &str) -> Result<f64> {
        let size = elf::Size::of(&self.programs.for_emulator(program)?)?;
        Ok(size.flash_bytes.into())
    }

    /// The instructions that all calls of `span` take when `program` runs on this machine.
    pub fn host_instructions(
        &mut self,
        program: &str,
        inputs: &[impl AsRef<[u8]>],
        span: &str,
    ) -> Result<f64> {
        run::count_instructions(&self.programs.for_host(program)?, inputs, span)
    }

    /// Reports a deterministic count or size, which may not grow past its recorded value.
    pub fn cost(&mut self, name: impl Into<String>, value: f64) {
        self.report(name.into(), value, true);
    }

    /// Reports a figure that is not held to a record: a baseline, a ratio, a count on the host.
    pub fn note(&mut self, name: impl Into<String>, value: f64) {
        self.report(name.into(), value, false);
    }

    fn report(&mut self, name: String, value: f64, gated: bool) {
        self.figures.push(Figure { name, value, gated });
    }
}

#[cfg(test)]
mod tests;
