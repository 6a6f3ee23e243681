//! Code that qemu runs rightly, and a PlayStation or its SDK does not.

use std::fmt;

/// The instructions that must come between reading a product and starting the next.
pub const PRODUCT_GAP: usize = 2;
const GLOBAL_POINTER: u32 = 28;

/// A place in little-endian MIPS I code, as a byte offset.
#[derive(Debug, PartialEq)]
pub enum Hazard {
    /// The branch's target may read the register before the load has landed.
    LoadInDelaySlot(usize),
    /// The instruction after a load reads the register's old value.
    EarlyUse(usize),
    /// A multiplication or division just after `mfhi` or `mflo` may spoil what that reads.
    EarlyMultiply(usize),
    /// C that is compiled with `-G8` expects `$gp` never to change.
    GlobalPointerWritten(usize),
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (what, offset) = match self {
            Self::LoadInDelaySlot(offset) => ("a load in a delay slot", offset),
            Self::EarlyUse(offset) => ("a register read just after its load", offset),
            Self::EarlyMultiply(offset) => ("mult or div just after mflo or mfhi", offset),
            Self::GlobalPointerWritten(offset) => ("a write to $gp", offset),
        };
        write!(f, "{what} at .text+{offset:#x}")
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Branch,
    Load,
    ReadProduct,
    Multiply,
    Other,
}

/// Finds the hazards in machine code.
pub fn scan(code: &[u8]) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    let (mut before, mut loading) = ([Class::Other; PRODUCT_GAP], None);
    for (index, &word) in code.as_chunks().0.iter().enumerate() {
        let (instruction, offset) = (u32::from_le_bytes(word), 4 * index);
        let class = classify(instruction);
        if class == Class::Load && before[1] == Class::Branch {
            hazards.push(Hazard::LoadInDelaySlot(offset));
        }
        if loading.is_some_and(|register| reads(instruction, register)) {
            hazards.push(Hazard::EarlyUse(offset));
        }
        if class == Class::Multiply && before.contains(&Class::ReadProduct) {
            hazards.push(Hazard::EarlyMultiply(offset));
        }
        if destination(instruction) == Some(GLOBAL_POINTER) {
            hazards.push(Hazard::GlobalPointerWritten(offset));
        }
        before = [before[1], class];
        loading = destination(instruction).filter(|_| class == Class::Load);
    }
    hazards
}

fn classify(instruction: u32) -> Class {
    let (opcode, function) = (instruction >> 26, instruction & 0x3F);
    match (opcode, function) {
        // jr and jalr; then bltz and its kin, j, jal, beq, bne, blez and bgtz.
        (0, 0x08 | 0x09) | (0x01..=0x07, _) => Class::Branch,
        (0, 0x10 | 0x12) => Class::ReadProduct,
        (0, 0x18..=0x1B) => Class::Multiply,
        (0x20..=0x26, _) => Class::Load,
        _ => Class::Other,
    }
}

/// `lwl` and `lwr` read their destination too, but need not wait for it.
fn reads(instruction: u32, register: u32) -> bool {
    let [first, second] = [21, 16].map(|shift| instruction >> shift & 31 == register);
    match instruction >> 26 {
        // j and jal; then operations on registers, beq, bne and the stores.
        0x02 | 0x03 => false,
        0 | 0x04 | 0x05 | 0x28..=0x2E => first || second,
        _ => first,
    }
}

/// The register that an operation on registers, an operation on a constant or a load writes.
fn destination(instruction: u32) -> Option<u32> {
    match instruction >> 26 {
        0 => Some(instruction >> 11 & 31),
        0x08..=0x0F | 0x20..=0x26 => Some(instruction >> 16 & 31),
        _ => None,
    }
}
