//! The link proof of `xtask/no-panic`: no panic, no heap and no floating point in `src/`.

mod entry_points;

use crate::project::{self, THUMBV6M};
use crate::{elf, setup};
use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

const FOLDER: &str = "xtask/no-panic";
/// What the panic handler calls, and nothing defines.
const UNDEFINED_SYMBOL: &str = "something_can_panic";

pub fn check() -> Result<()> {
    let sh = setup::cross_target(THUMBV6M)?;
    sh.change_dir(FOLDER);
    let count = entry_points::check(&sh)?;
    prove(&sh, "library")?;
    println!("{count} functions and trait implementations: no panic, no heap, no floating point");

    for (program, cause) in [
        ("planted_index", UNDEFINED_SYMBOL),
        ("planted_float", "__aeabi_fdiv"),
    ] {
        let error = (prove(&sh, program).err()).with_context(|| format!("{program} passed"))?;
        ensure!(error.to_string().contains(cause), "{program}: {error}");
        println!("{program} fails, as it must");
    }
    Ok(())
}

fn prove(sh: &Shell, program: &str) -> Result<()> {
    project::capture(cmd!(
        sh,
        "cargo build --quiet --locked --release --target {THUMBV6M} --bin {program}"
    ))?;
    let folder = project::target_dir().join(THUMBV6M).join("release");
    let mut symbols = elf::symbols(&folder.join(program))?;
    symbols.retain(|symbol| is_allocator(symbol) || is_soft_float(symbol));
    ensure!(symbols.is_empty(), "{program} holds {}", symbols.join(", "));
    Ok(())
}

fn is_allocator(symbol: &str) -> bool {
    symbol.contains("alloc")
}

/// Whether `symbol` is a routine for floats, by Arm's names or by libgcc's.
fn is_soft_float(symbol: &str) -> bool {
    const ARM_STARTS: [&str; 5] = ["f", "d", "h2", "cf", "cd"];
    const LIBGCC_MODES: [&str; 4] = ["hf", "sf", "df", "tf"];
    if let Some(name) = symbol.strip_prefix("__aeabi_") {
        return ARM_STARTS.iter().any(|start| name.starts_with(start))
            || name.ends_with("2f")
            || name.ends_with("2d");
    }
    symbol.starts_with("__") && LIBGCC_MODES.iter().any(|mode| symbol.contains(mode))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn float_routines_are_told_from_integer_ones() {
        for float in ["__aeabi_dmul", "__aeabi_ui2f", "__addsf3", "__fixdfsi"] {
            assert!(is_soft_float(float), "{float}");
        }
        for other in ["__aeabi_uldivmod", "__aeabi_memcpy4", "__clzsi2", "halfway"] {
            assert!(!is_soft_float(other), "{other}");
        }
    }
}
