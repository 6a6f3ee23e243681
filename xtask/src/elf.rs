//! Questions about a linked program. Those that only profiles ask are answered by binutils.

use crate::{project, setup};
use anyhow::{Context, Result, bail};
use object::elf::{SHF_ALLOC, SHF_EXECINSTR, SHF_WRITE};
use object::{Object, ObjectSection, ObjectSymbol, SectionFlags, SectionKind, SymbolKind};
use std::fs;
use std::path::Path;
use xshell::cmd;

/// The memory that a program takes before it runs.
pub struct Size {
    /// Code, constants and the first values of statics.
    pub flash_bytes: u32,
    /// The code among those.
    pub code_bytes: u32,
    /// Statics, without the stack.
    pub ram_bytes: u32,
}

impl Size {
    pub fn of(elf: &Path) -> Result<Self> {
        let bytes = fs::read(elf)?;
        let (mut flash_bytes, mut code_bytes, mut ram_bytes) = (0, 0, 0);
        for section in object::File::parse(&*bytes)?.sections() {
            let size = u32::try_from(section.size())?;
            let SectionFlags::Elf { sh_flags, .. } = section.flags() else {
                bail!("{} is not an ELF file", elf.display());
            };
            if !sh_flags.contains(SHF_ALLOC) {
                continue;
            }
            if section.kind() != SectionKind::UninitializedData {
                flash_bytes += size;
            }
            if sh_flags.contains(SHF_EXECINSTR) {
                code_bytes += size;
            } else if sh_flags.contains(SHF_WRITE) {
                ram_bytes += size;
            }
        }
        Ok(Self {
            flash_bytes,
            code_bytes,
            ram_bytes,
        })
    }
}

/// For each of `addresses`, the function that holds it and then those inlined there, outermost
/// first.
pub fn inlined_functions(
    elf: &Path,
    addresses: impl Iterator<Item = u32>,
) -> Result<Vec<Vec<String>>> {
    setup::ARM_BINUTILS.fetch()?;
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
    setup::ARM_BINUTILS.fetch()?;
    let sh = project::shell()?;
    let listing = cmd!(sh, "arm-none-eabi-objdump -d -C --no-show-raw-insn {elf}").read()?;
    Ok(listing.split("\n\n").map(String::from).collect())
}

/// The name of every symbol, as the linker has it.
pub fn symbols(elf: &Path) -> Result<Vec<String>> {
    let bytes = fs::read(elf)?;
    let file = object::File::parse(&*bytes)?;
    let symbols = file
        .symbols()
        .filter(|symbol| symbol.kind() != SymbolKind::File);
    symbols.map(|symbol| Ok(symbol.name()?.into())).collect()
}

/// The contents of the section `name`.
pub fn section(elf: &Path, name: &str) -> Result<Vec<u8>> {
    let bytes = fs::read(elf)?;
    let file = object::File::parse(&*bytes)?;
    let section = file.section_by_name(name);
    let section = section.with_context(|| format!("{} has no {name}", elf.display()))?;
    Ok(section.data()?.into())
}
