//! Questions about a linked Arm program, answered by binutils.

use crate::{project, setup};
use anyhow::{Context, Result};
use std::path::Path;
use xshell::cmd;

/// The memory that a program takes before it runs.
pub struct Size {
    /// Code, constants and the first values of statics.
    pub flash_bytes: u32,
    /// Statics, without the stack.
    pub ram_bytes: u32,
}

impl Size {
    pub fn of(elf: &Path) -> Result<Self> {
        setup::arm_binutils()?;
        let sh = project::shell()?;
        let table = cmd!(sh, "arm-none-eabi-size {elf}").read()?;
        let mut numbers = table
            .split_whitespace()
            .filter_map(|word| word.parse::<u32>().ok());
        let mut next = || numbers.next().context("`size` printed too few numbers");
        let (text, data, bss) = (next()?, next()?, next()?);
        Ok(Self {
            flash_bytes: text + data,
            ram_bytes: data + bss,
        })
    }
}

/// For each of `addresses`, the function that holds it and then those inlined there, outermost
/// first.
pub fn inlined_functions(
    elf: &Path,
    addresses: impl Iterator<Item = u32>,
) -> Result<Vec<Vec<String>>> {
    setup::arm_binutils()?;
    let sh = project::shell()?;
    let addresses: String = addresses.map(|address| format!("{address:#x}\n")).collect();
    let lookup = cmd!(sh, "arm-none-eabi-addr2line -a -f -i -C -e {elf}");
    // Each address is echoed, then followed by a function and a source line for each frame.
    let answer = format!("\n{}", lookup.stdin(addresses).read()?);
    let functions = |frames: &str| {
        let mut names: Vec<_> = frames
            .lines()
            .skip(1)
            .step_by(2)
            .map(String::from)
            .collect();
        names.reverse();
        names
    };
    Ok(answer.split("\n0x").skip(1).map(functions).collect())
}

/// The Thumb code of each function, under a line with its name.
pub fn disassembly(elf: &Path) -> Result<Vec<String>> {
    setup::arm_binutils()?;
    let sh = project::shell()?;
    let listing = cmd!(sh, "arm-none-eabi-objdump -d -C --no-show-raw-insn {elf}").read()?;
    Ok(listing.split("\n\n").map(String::from).collect())
}

/// The name of every symbol.
pub fn symbols(elf: &Path) -> Result<Vec<String>> {
    setup::arm_binutils()?;
    let sh = project::shell()?;
    let names = cmd!(sh, "arm-none-eabi-nm -C --format=just-symbols {elf}").read()?;
    Ok(names.lines().map(String::from).collect())
}
