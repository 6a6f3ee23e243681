//! The tools that tasks need, and `cargo xtask setup`.
//!
//! Only `setup` installs system packages. All else goes into `.tools/` or comes from rustup, and a
//! task that is asked for by name, such as `bench`, fetches that by itself.

mod compiler;
mod cross;
mod superh;
mod system;
mod tool;

use anyhow::{Result, ensure};
pub use compiler::{other_rust, pin};
pub use cross::{cross_target, flags_variable};
use std::{error, fmt, thread};
pub use tool::*;

/// Something that this machine lacks.
#[derive(Debug)]
pub struct Unavailable(pub String);

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "needs {}", self.0)
    }
}

impl error::Error for Unavailable {}

/// Installs each of `tools` that is missing, going on past one that fails.
pub fn run(tools: &[Tool]) -> Result<()> {
    let install = |is_wanted: fn(&Tool) -> bool| {
        let wanted = tools.iter().filter(|tool| is_wanted(tool));
        Vec::from_iter(wanted.filter_map(|tool| tool.fetch().err()))
    };
    // Targets are added to the compiler that is in use.
    let mut failures = install(|tool| *tool == Tool::PinnedRust);
    // Unpacking takes one core, which leaves the others for compiling.
    thread::scope(|scope| {
        let builds = scope.spawn(|| install(Tool::is_built));
        failures.extend(system::install(tools).err());
        failures.extend(install(|tool| {
            !tool.is_built() && *tool != Tool::PinnedRust
        }));
        failures.extend(builds.join().expect("installing does not panic"));
    });
    for failure in &failures {
        eprintln!("{failure:#}");
    }
    ensure!(failures.is_empty(), "some tools are still missing");
    println!("All the tools are in place.");
    Ok(())
}
