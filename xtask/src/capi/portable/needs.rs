//! How many bits a value can need, which says when a narrower multiplication will do.

use super::arithmetic::Needs;
use super::ir::{Instruction, Operand, Operation, Value, mask};
use std::collections::HashMap;

/// How many operations back to look.
const DEPTH: u32 = 6;

pub type Definitions<'a> = HashMap<&'a str, &'a Instruction<'a>>;

pub fn of(operand: &Operand, definitions: &Definitions) -> Needs {
    within(operand, definitions, DEPTH)
}

fn within(operand: &Operand, definitions: &Definitions, depth: u32) -> Needs {
    let bits = operand.ty.bits();
    let length = |number: u128| u128::BITS - number.leading_zeros();
    let found = match operand.value {
        Value::Number(number) if bits <= 128 => {
            Some((length(number.min(number ^ mask(bits))) + 1, length(number)))
        }
        Value::Local(name) if depth > 0 => definitions
            .get(name)
            .and_then(|definition| after(definition, &|part| within(part, definitions, depth - 1))),
        _ => None,
    };
    let (signed, unsigned) = found.unwrap_or((bits, bits));
    Needs {
        signed: signed.min(unsigned + 1).min(bits),
        unsigned: unsigned.min(bits),
    }
}

/// The signed and the unsigned bits of a result, which may be more than its type has.
fn after(definition: &Instruction, of: &dyn Fn(&Operand) -> Needs) -> Option<(u32, u32)> {
    let bits = definition.ty.bits();
    let either = |a: Needs, b: Needs| (a.signed.max(b.signed), a.unsigned.max(b.unsigned));
    let (name, operands) = match &definition.operation {
        Operation::Pure(name, operands) => (*name, operands.as_slice()),
        _ => return None,
    };
    Some(match (name, operands) {
        ("zext", [a]) => (bits, of(a).unsigned),
        ("zext.nneg", [a]) => (of(a).signed, of(a).unsigned),
        ("sext", [a]) => (of(a).signed, bits),
        ("trunc", [a]) => (of(a).signed, of(a).unsigned),
        ("select", [_, a, b]) | ("or" | "xor", [a, b]) => either(of(a), of(b)),
        ("and", [a, b]) => {
            let (a, b) = (of(a), of(b));
            (either(a, b).0, a.unsigned.min(b.unsigned))
        }
        ("add" | "sub", [a, b]) => {
            let (signed, unsigned) = either(of(a), of(b));
            (signed + 1, if name == "add" { unsigned + 1 } else { bits })
        }
        ("mul", [a, b]) => {
            let (a, b) = (of(a), of(b));
            (a.signed + b.signed, a.unsigned + b.unsigned)
        }
        ("shl" | "lshr" | "ashr", [a, count]) => {
            let (count, a) = (count.number()? as u32, of(a));
            match name {
                "shl" => (a.signed + count, a.unsigned + count),
                "lshr" => (bits, a.unsigned.saturating_sub(count)),
                _ => (a.signed.saturating_sub(count).max(1), bits),
            }
        }
        _ => return None,
    })
}
