//! The part of LLVM's language that the library needs: integers, pointers and constant data.

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    /// With its bits.
    Integer(u32),
    Pointer,
    Array(u32, Box<Type>),
    Struct {
        fields: Vec<Type>,
        is_packed: bool,
    },
}

#[derive(Clone, Debug)]
pub enum Value<'a> {
    Local(&'a str),
    /// A function or a constant, and an offset from it.
    Global(&'a str, u32),
    /// An integer or an address. Undefined values and empty aggregates are 0.
    Number(u128),
    Aggregate(Vec<Operand<'a>>),
}

#[derive(Clone, Debug)]
pub struct Operand<'a> {
    pub ty: Type,
    pub value: Value<'a>,
}

/// A pointer, and the alignment that it is known to have.
pub struct Place<'a> {
    pub address: Operand<'a>,
    pub align: u32,
}

pub enum Operation<'a> {
    /// Arithmetic, a comparison, a cast or an intrinsic, by its name.
    Pure(&'a str, Vec<Operand<'a>>),
    /// A base, and indices with their strides.
    Address {
        base: Operand<'a>,
        steps: Vec<(Operand<'a>, u32)>,
        offset: u32,
        is_in_bounds: bool,
    },
    Allocate {
        size: u32,
        align: u32,
    },
    Load(Place<'a>),
    Store(Place<'a>, Operand<'a>),
    /// `memcpy`, `memmove` or `memset`.
    Bulk(&'a str, Vec<Place<'a>>),
    Extract(Operand<'a>, u32),
    Insert(Operand<'a>, Operand<'a>, u32),
    Call(Value<'a>, Vec<Operand<'a>>),
    /// A value for each block that leads here.
    Phi(Vec<(Operand<'a>, &'a str)>),
    Jump(&'a str),
    Branch(Operand<'a>, [&'a str; 2]),
    Switch(Operand<'a>, &'a str, Vec<(Operand<'a>, &'a str)>),
    Return(Option<Operand<'a>>),
    Unreachable,
}

pub struct Instruction<'a> {
    pub result: Option<&'a str>,
    pub ty: Type,
    pub operation: Operation<'a>,
}

pub struct Block<'a> {
    pub label: String,
    pub instructions: Vec<Instruction<'a>>,
}

pub struct Function<'a> {
    pub name: &'a str,
    pub result: Type,
    pub parameters: Vec<(Type, &'a str)>,
    pub is_cold: bool,
    pub blocks: Vec<Block<'a>>,
}

pub struct Constant<'a> {
    pub name: &'a str,
    pub contents: Operand<'a>,
    pub align: u32,
}

#[derive(Default)]
pub struct Module<'a> {
    pub is_big_endian: bool,
    pub constants: Vec<Constant<'a>>,
    pub functions: Vec<Function<'a>>,
    /// Names, and the functions that they stand for.
    pub aliases: Vec<(&'a str, &'a str)>,
}

impl Type {
    pub fn bits(&self) -> u32 {
        match self {
            Self::Integer(bits) => *bits,
            _ => 8 * self.size(),
        }
    }

    /// The distance between two in an array.
    pub fn size(&self) -> u32 {
        let used = match self {
            Self::Void => 0,
            Self::Integer(bits) => bits.div_ceil(8),
            Self::Pointer => 4,
            Self::Array(len, element) => len * element.size(),
            Self::Struct { fields, .. } => self.offset_of(fields.len()),
        };
        used.next_multiple_of(self.align())
    }

    /// Where an element or a field starts. One past the last gives the end of that.
    pub fn offset_of(&self, index: usize) -> u32 {
        match self {
            Self::Array(_, element) => element.size() * index as u32,
            Self::Struct { fields, is_packed } => {
                let start = |end: u32, field: Option<&Self>| match field {
                    Some(field) if !is_packed => end.next_multiple_of(field.align()),
                    _ => end,
                };
                let before = fields.iter().take(index);
                let end = before.fold(0, |end, field| start(end, Some(field)) + field.size());
                start(end, fields.get(index))
            }
            _ => 0,
        }
    }

    fn align(&self) -> u32 {
        match self {
            Self::Integer(bits) => bits.div_ceil(8).next_power_of_two().min(8),
            Self::Pointer => 4,
            Self::Array(_, element) => element.align(),
            Self::Struct { fields, is_packed } if !is_packed => {
                fields.iter().map(Self::align).max().unwrap_or(1)
            }
            _ => 1,
        }
    }
}

impl Operand<'_> {
    pub fn number(&self) -> Option<u128> {
        match self.value {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }
}

/// The low `bits` bits, set.
pub fn mask(bits: u32) -> u128 {
    u128::MAX >> (128 - bits)
}
