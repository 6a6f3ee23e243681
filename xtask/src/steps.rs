//! The steps of `cargo xtask test`, and what each needs.

use crate::project::THUMBV6M;
use crate::setup::{self, Tool};
use crate::{bench, capi, checks, console, firmware, fuzz, manual, no_panic, package, suite};
use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser};

pub struct Step {
    pub name: &'static str,
    pub about: &'static str,
    pub kind: Kind,
    pub tools: &'static [Tool],
    pub run: fn() -> Result<()>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Runs by default, and needs only rustup.
    Basic,
    /// Runs with `--all`.
    Desk,
    /// Runs with `--all`. Link-time optimisation and emulators keep only one core busy, so these
    /// run beside the others.
    Device,
}

const CORTEX_M0: Tool = Tool::Target(THUMBV6M);
const PINNED: &[Tool] = &[Tool::PinnedRust, CORTEX_M0];
const GXX: &[Tool] = &[setup::GXX];
const WORKSPACES: &[Tool] = &[Tool::PinnedRust, CORTEX_M0, setup::GXX];
const VALIDATOR: &[Tool] = &[setup::NODE, setup::NPM, setup::VALIDATOR];
const BLENDER: &[Tool] = &[setup::PYTHON, Tool::Blender];
const OLDEST: &[Tool] = &[Tool::Rust(package::OLDEST_RUST, &[])];
const DESKTOPS: &[Tool] = &[Tool::Rust(package::DESKTOP_RUST, package::DESKTOPS)];
const BENCH: &[Tool] = &[
    Tool::PinnedRust,
    CORTEX_M0,
    setup::NODE,
    setup::NPM,
    setup::EMULATOR,
    setup::VALGRIND,
    setup::ARM_BINUTILS,
    setup::ELF2UF2,
    setup::DEFMT_PRINT,
];
const FIRMWARE: &[Tool] = &[
    CORTEX_M0,
    setup::NODE,
    setup::NPM,
    setup::EMULATOR,
    setup::ELF2UF2,
    setup::DEFMT_PRINT,
];

#[rustfmt::skip]
pub const STEPS: &[Step] = {
    use Kind::{Basic, Desk, Device};
    &[
        step(Basic, "format", "rustfmt, in every workspace", &[], checks::format),
        step(Basic, "corpus", "The real files that tests and benchmarks use", &[], checks::corpus),
        step(Basic, "tests", "Unit, integration and documentation tests", &[], suite::run),
        step(Basic, "examples", "Runs each program of examples/", &[], checks::examples),
        step(Basic, "clippy", "Clippy with no warnings, in the main workspace", &[Tool::PinnedRust], checks::clippy),
        step(Basic, "doc", "rustdoc with no warnings", &[], checks::doc),
        step(Basic, "no-panic", "The library links with no panic, heap or float", PINNED, no_panic::check),
        step(Desk, "check", "cargo check of every target and feature", &[], checks::check),
        step(Desk, "workspaces", "Clippy with no warnings, in the other workspaces", WORKSPACES, checks::workspaces),
        step(Desk, "features", "Each feature alone, for the Cortex-M0+", PINNED, checks::features),
        step(Desk, "validator", "Exports through Khronos's glTF validator", VALIDATOR, checks::validator),
        step(Desk, "blender", "Edits through Blender and back", BLENDER, checks::blender),
        step(Desk, "fuzz", "Each fuzz target, on its seeds", GXX, fuzz::check),
        step(Desk, "package", "Packages, installed outside the checkout", &[CORTEX_M0], package::check),
        step(Desk, "oldest", "The oldest Rust that the packages claim", OLDEST, package::check_oldest_rust),
        step(Desk, "desktops", "cargo check for Windows and macOS", DESKTOPS, package::check_desktops),
        step(Desk, "manual", "The manual's commands, programs and links", &[CORTEX_M0], manual::check),
        step(Device, "bench", "Cycles and sizes against their record", BENCH, bench::check),
        step(Device, "firmware", "The demo's UF2 in the emulator, against the host", FIRMWARE, firmware::check),
        step(Device, "clips", "The firmware on real files", FIRMWARE, firmware::check_real_files),
        step(Device, "capi", "The C library under AddressSanitizer, on five targets and as portable C", capi::TOOLS, check_capi),
        step(Device, "gba", "The Game Boy Advance example in mGBA, against the host and its record", console::GBA.tools, || check_console("gba")),
        step(Device, "psx", "The PlayStation example in Mednafen, against the host and its record", console::PSX.tools, || check_console("psx")),
        step(Device, "saturn", "The Saturn example in Mednafen, against the host and its record", console::SATURN.tools, || check_console("saturn")),
        step(Device, "harness", "The benchmark harness, on work of known cost", BENCH, checks::harness),
    ]
};

const fn step(
    kind: Kind,
    name: &'static str,
    about: &'static str,
    tools: &'static [Tool],
    run: fn() -> Result<()>,
) -> Step {
    Step {
        name,
        about,
        kind,
        tools,
        run,
    }
}

fn check_capi() -> Result<()> {
    capi::check()?;
    manual::check_homebrew(manual::HOST)
}

fn check_console(name: &'static str) -> Result<()> {
    bench::check_suites(&[name])?;
    manual::check_homebrew(name)
}

/// Reads a step's name on the command line.
pub fn names() -> PossibleValuesParser {
    let described = |step: &Step| {
        let note = if step.kind == Kind::Basic {
            ""
        } else {
            " (--all)"
        };
        PossibleValue::new(step.name).help(format!("{}{note}", step.about))
    };
    PossibleValuesParser::new(STEPS.iter().map(described))
}

/// What `steps` need, each tool once.
pub fn tools<'a>(steps: impl Iterator<Item = &'a Step>) -> Vec<Tool> {
    let mut tools = Vec::new();
    for tool in steps.flat_map(|step| step.tools) {
        if !tools.contains(tool) {
            tools.push(*tool);
        }
    }
    tools
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_steps_need_only_what_rustup_has() {
        let basic = STEPS.iter().filter(|step| step.kind == Kind::Basic);
        assert_eq!(tools(basic), PINNED);
    }
}
