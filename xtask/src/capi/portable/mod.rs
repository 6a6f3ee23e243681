//! Writes `ossicle.c`: the library as C, for processors that Rust cannot compile for.
//!
//! rustc optimises the library for a 32-bit target of each byte order, and LLVM's text of that is
//! translated statement by statement. So pointers are C's own, each access has a known alignment,
//! and functions stay apart for a linker to drop.

mod arithmetic;
mod constant;
mod function;
mod ir;
mod memory;
mod needs;
mod parse;
pub mod probe;
mod symbols;
mod tokens;
mod translate;

use super::{header, library};
use crate::project;
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub struct ByteOrder {
    /// The Rust target that stands for all of this order.
    pub triple: &'static str,
    /// When the preprocessor takes it.
    condition: &'static str,
}

pub const BIG_ENDIAN: ByteOrder = ByteOrder {
    triple: "armebv7r-none-eabi",
    condition: "OSSICLE_BIG_ENDIAN",
};
const LITTLE_ENDIAN: ByteOrder = ByteOrder {
    triple: "riscv32imc-unknown-none-elf",
    condition: "!OSSICLE_BIG_ENDIAN",
};
pub const BYTE_ORDERS: [ByteOrder; 2] = [BIG_ENDIAN, LITTLE_ENDIAN];

/// Writes the comma-separated `formats` for each of `orders` into `folder`, and gives the file.
pub fn write(formats: &str, orders: &[ByteOrder], folder: &Path) -> Result<PathBuf> {
    let (sh, path) = (project::shell()?, folder.join("ossicle.c"));
    let ir = |triple: &str| library::llvm_ir(triple, formats);
    sh.write_file(&path, source(orders, &sh.read_file(header::PATH)?, ir)?)?;
    Ok(path)
}

/// The C that defines the functions of `header`, from the `ir` of each order's target.
fn source(
    orders: &[ByteOrder],
    header: &str,
    ir: impl Fn(&str) -> Result<String>,
) -> Result<String> {
    let mut source = include_str!("prelude.h").to_owned();
    for order in orders {
        let module = translate::module(&ir(order.triple)?, header)?;
        source += &format!("\n#if {}\n{module}#endif\n", order.condition);
    }
    Ok(source)
}
