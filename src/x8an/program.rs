//! The skeleton: a byte code that drives a matrix stack.

use super::layout::fixed_values;
use super::{Fault, Placement};
use crate::Error;
use crate::bytes::Reader;
use crate::math::sgl::Fixed;
use core::iter;

/// The deepest that bones may nest. The game's reach 9.
pub const MAX_DEPTH: usize = 128;

const OPEN: u8 = 0xFD;
const CLOSE: u8 = 0xFE;
const WEAPON: u8 = 0x30;

/// One step of a skeleton program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Instruction {
    /// Opens the next bone as a child of the current one.
    Open,
    /// Closes the current bone.
    Close,
    /// Hangs the next body mesh on the current bone.
    Mesh {
        /// `0x00` or `0x80`.
        opcode: u8,
    },
    /// Marks a point on the current bone.
    Tag {
        /// Reportedly `0x09` is the chest, `0x10` and `0x11` the weapon's base and tip, and `0x20`
        /// the hand. `0x01`, `0x12`, `0x21` and `0x22` are tags too.
        opcode: u8,
        /// In the bone's space.
        point: [Fixed; 3],
    },
    /// Hangs the weapon's mesh on the current bone.
    Weapon(Placement),
}

/// Runs a program, and knows which bones are open.
#[derive(Clone, Debug)]
struct Machine<'a> {
    reader: Reader<'a>,
    chunk_offset: usize,
    open_bones: heapless::Vec<u16, MAX_DEPTH>,
    bone_count: u16,
}

/// A program that is known to end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Program<'a> {
    start: Reader<'a>,
    chunk_offset: usize,
    pub(super) bone_count: u16,
}

impl Instruction {
    /// The byte that stands for it. `None` for a mesh or tag whose opcode is not one of theirs.
    pub fn opcode(&self) -> Option<u8> {
        match *self {
            Self::Open => Some(OPEN),
            Self::Close => Some(CLOSE),
            Self::Mesh { opcode } => is_mesh(opcode).then_some(opcode),
            Self::Tag { opcode, .. } => is_tag(opcode).then_some(opcode),
            Self::Weapon(_) => Some(WEAPON),
        }
    }
}

impl<'a> Program<'a> {
    pub(super) fn read(start: Reader<'a>, chunk_offset: usize) -> Result<Self, Error> {
        let mut machine = Machine::new(start, chunk_offset);
        let unclosed = |error| match error {
            Error::Truncated { .. } => Fault::UnclosedSkeleton.at(start.offset()),
            other => other,
        };
        while machine.step().map_err(unclosed)?.is_some() {}
        Ok(Self {
            start,
            chunk_offset,
            bone_count: machine.bone_count,
        })
    }

    /// Each instruction, with the bone that is current before it.
    pub(super) fn run(self) -> impl Iterator<Item = (Option<u16>, Instruction)> + Clone {
        let mut machine = Machine::new(self.start, self.chunk_offset);
        let step = move || Some((machine.open_bones.last().copied(), machine.step().ok()??));
        iter::from_fn(step).fuse()
    }
}

impl<'a> Machine<'a> {
    fn new(reader: Reader<'a>, chunk_offset: usize) -> Self {
        Self {
            reader,
            chunk_offset,
            open_bones: heapless::Vec::new(),
            bone_count: 0,
        }
    }

    /// `None` at the end: a close with no bone open.
    fn step(&mut self) -> Result<Option<Instruction>, Error> {
        let offset = self.reader.offset();
        Ok(Some(match self.reader.u8()? {
            OPEN => self.open().ok_or(Fault::SkeletonTooLarge.at(offset))?,
            CLOSE => return Ok(self.open_bones.pop().map(|_| Instruction::Close)),
            opcode if is_mesh(opcode) => Instruction::Mesh { opcode },
            opcode if is_tag(opcode) => Instruction::Tag {
                opcode,
                point: self.operands()?,
            },
            WEAPON => Instruction::Weapon(Placement {
                translation: self.operands()?,
                rotation: self.operands()?,
                scale: self.operands()?,
            }),
            opcode => return Err(Fault::UnknownOpcode(opcode).at(offset)),
        }))
    }

    fn open(&mut self) -> Option<Instruction> {
        self.open_bones.push(self.bone_count).ok()?;
        self.bone_count = self.bone_count.checked_add(1)?;
        Some(Instruction::Open)
    }

    /// Operands start on a multiple of 4 from the chunk's start.
    fn operands<const N: usize>(&mut self) -> Result<[Fixed; N], Error> {
        let padding = self.chunk_offset.wrapping_sub(self.reader.offset()) % 4;
        self.reader.take(padding)?;
        fixed_values(&mut self.reader)
    }
}

const fn is_mesh(opcode: u8) -> bool {
    matches!(opcode, 0x00 | 0x80)
}

const fn is_tag(opcode: u8) -> bool {
    matches!(opcode, 0x01 | 0x09 | 0x10..=0x12 | 0x20..=0x22)
}
