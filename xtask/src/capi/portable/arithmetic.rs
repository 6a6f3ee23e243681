//! C expressions for LLVM's integer operations.
//!
//! An integer is held in a `u32`, a `u64` or a `u128`, with zeros above its own bits.

use super::ir::{Type, mask};
use anyhow::{Result, bail};

/// An operand as C: a name, a constant, or something in brackets.
pub struct Term {
    pub text: String,
    pub bits: u32,
    pub number: Option<u128>,
    /// The bits that its value needs as a signed number, and as an unsigned one.
    pub needs: Needs,
}

#[derive(Clone, Copy)]
pub struct Needs {
    pub signed: u32,
    pub unsigned: u32,
}

/// The width of the C type that holds `bits`.
pub fn holder(bits: u32) -> u32 {
    bits.next_power_of_two().max(32)
}

pub fn literal(number: u128, bits: u32) -> String {
    match holder(bits) {
        32 => format!("{number}u"),
        64 => format!("(u64){number}ull"),
        _ => format!("make128({}ull, {}ull)", number >> 64, number as u64),
    }
}

/// `value` cut to `bits`.
pub fn wrap(value: &str, bits: u32) -> String {
    match bits {
        8 | 16 => format!("(u32)(u{bits})({value})"),
        32 | 64 => format!("(u{bits})({value})"),
        _ => format!(
            "((u{})({value}) & {})",
            holder(bits),
            literal(mask(bits), bits)
        ),
    }
}

fn signed(value: &str, bits: u32) -> String {
    let width = holder(bits);
    match bits {
        8 | 16 | 32 | 64 => format!("(s{bits}){value}"),
        _ => format!("((s{width})({value} << {0}) >> {0})", width - bits),
    }
}

/// The result, of type `ty`, of the operation called `name`. For an operation that also tells of
/// overflow, it is the two fields of that pair.
pub fn expression(name: &str, ty: &Type, terms: &[Term]) -> Result<String> {
    let (bits, first) = (ty.bits(), &terms[0]);
    let a = &first.text;
    Ok(match (name, terms) {
        ("freeze", _) => a.clone(),
        ("select", [_, yes, no]) => format!("{a} ? {} : {}", yes.text, no.text),
        _ if first.bits == 128 || *ty == Type::Integer(128) => wide(name, bits, terms)?,
        ("inttoptr", _) => format!("(char *)(u32){a}"),
        ("zext" | "zext.nneg" | "trunc" | "ptrtoint" | "ptrtoaddr", _) => wrap(a, bits),
        ("sext", _) => wrap(&signed(a, first.bits), bits),
        ("abs", _) => wrap(&format!("{} < 0 ? 0 - {a} : {a}", signed(a, bits)), bits),
        ("bswap", _) => format!("swap{0}({a}) >> {1}", holder(bits), holder(bits) - bits),
        ("ctlz", _) => format!("{bits} - length{}({a})", holder(bits)),
        ("cttz", _) => format!("ones({})", wrap(&format!("~{a} & ({a} - 1)"), bits)),
        ("ctpop", _) => format!("ones({a})"),
        ("fshl" | "fshr", [_, b, count]) => {
            let (b, count) = (&b.text, format!("{} % {bits}", count.text));
            let joined = match name {
                "fshl" => format!("{a} << {count} | {b} >> 1 >> ({bits} - 1 - {count})"),
                _ => format!("{b} >> {count} | {a} << 1 << ({bits} - 1 - {count})"),
            };
            wrap(&joined, bits)
        }
        ("scmp" | "ucmp", [a, b]) => {
            let is = |test| binary(&format!("{}{test}", &name[..1]), a, b);
            wrap(&format!("({}) - ({})", is("gt")?, is("lt")?), bits)
        }
        (_, [a, b]) => binary(name, a, b)?,
        _ => bail!("`{name}` is not supported"),
    })
}

fn binary(name: &str, first: &Term, second: &Term) -> Result<String> {
    let (a, b, bits) = (&first.text, &second.text, first.bits);
    // The operands of an operation whose name starts with `s` are signed.
    let (x, y) = match name.starts_with('s') {
        true => (signed(a, bits), signed(b, bits)),
        false => (a.clone(), b.clone()),
    };
    let (highest, lowest) = (
        literal(mask(bits) >> 1, bits),
        literal(1 << (bits - 1), bits),
    );
    Ok(match name {
        "add" => wrap(&format!("{a} + {b}"), bits),
        "sub" => wrap(&format!("{a} - {b}"), bits),
        "mul" => wrap(&product(first, second), bits),
        "and" => format!("{a} & {b}"),
        "or" => format!("{a} | {b}"),
        "xor" => format!("{a} ^ {b}"),
        "shl" | "lshr" | "ashr" => shift(name, first, second),
        "udiv" | "sdiv" => wrap(&format!("{x} / {y}"), bits),
        "urem" | "srem" => wrap(&format!("{x} % {y}"), bits),
        "eq" => format!("{a} == {b}"),
        "ne" => format!("{a} != {b}"),
        "ult" | "slt" => format!("{x} < {y}"),
        "ule" | "sle" => format!("{x} <= {y}"),
        "ugt" | "sgt" => format!("{x} > {y}"),
        "uge" | "sge" => format!("{x} >= {y}"),
        "umin" | "smin" => format!("{x} < {y} ? {a} : {b}"),
        "umax" | "smax" => format!("{x} > {y} ? {a} : {b}"),
        _ => {
            let Some((operation, kind)) = name.split_once('.') else {
                bail!("`{name}` is not supported");
            };
            let result = binary(&operation[1..], first, second)?;
            let overflows = overflow(operation, first, second, &result)?;
            let limit = match operation {
                "uadd" => literal(mask(bits), bits),
                "usub" => literal(0, bits),
                _ => format!("{x} < 0 ? {lowest} : {highest}"),
            };
            match kind {
                "with.overflow" => format!("{result}, {overflows}"),
                "sat" => format!("{overflows} ? ({limit}) : {result}"),
                _ => bail!("`{name}` is not supported"),
            }
        }
    })
}

/// A 32-bit processor multiplies 32 bits by 32 far faster than 64 by 64.
fn product(first: &Term, second: &Term) -> String {
    let (a, b) = (&first.text, &second.text);
    let half = holder(first.bits) / 2;
    if first.needs.signed.max(second.needs.signed) <= half && first.bits > half {
        format!("(s{})(s{half}){a} * (s{half}){b}", 2 * half)
    } else if first.needs.unsigned.max(second.needs.unsigned) <= half {
        format!("(u{})(u{half}){a} * (u{half}){b}", 2 * half)
    } else {
        format!("{a} * {b}")
    }
}

fn shift(name: &str, first: &Term, count: &Term) -> String {
    let (bits, width) = (first.bits, holder(first.bits));
    let value = match name {
        "ashr" => signed(&first.text, bits),
        _ => first.text.clone(),
    };
    let sign = if name == "shl" { "<<" } else { ">>" };
    let shifted = match count.number {
        Some(count) if name == "ashr" && width == 32 => format!("SHIFT_DOWN({value}, {count})"),
        Some(count) => format!("{value} {sign} {count}"),
        // LLVM may shift too far and then drop the result, which C does not allow.
        None => format!("{value} {sign} ((u32){} & {})", count.text, width - 1),
    };
    wrap(&shifted, bits)
}

fn overflow(operation: &str, first: &Term, second: &Term, result: &str) -> Result<String> {
    let (a, b, bits) = (&first.text, &second.text, first.bits);
    let is_negative = |value: String| format!("{} < 0", signed(&format!("({value})"), bits));
    let (x, y) = (signed(a, bits), signed(b, bits));
    Ok(match (operation, bits) {
        ("uadd", _) => format!("{result} < {a}"),
        ("usub", _) => format!("{a} < {b}"),
        ("sadd", _) => is_negative(format!("({a} ^ {result}) & ({b} ^ {result})")),
        ("ssub", _) => is_negative(format!("({a} ^ {result}) & ({a} ^ {b})")),
        ("umul", ..=32) => format!("(u64){a} * {b} != {result}"),
        ("smul", ..=32) => format!("(s64){x} * {y} != {}", signed(result, bits)),
        ("umul", 64) => format!("mul128(make128(0, {a}), make128(0, {b})).high != 0"),
        ("smul", 64) => {
            format!("mul128(sext128({x}), sext128({y})).high != sext128({result}).high")
        }
        _ => bail!("`{operation}` of {bits} bits is not supported"),
    })
}

/// An operation that takes or gives 128 bits, for which `prelude.h` has functions.
fn wide(name: &str, bits: u32, terms: &[Term]) -> Result<String> {
    let a = &terms[0].text;
    Ok(match (name, terms) {
        ("zext" | "zext.nneg", _) => format!("make128(0, {a})"),
        ("sext", [from]) => format!("sext128({})", signed(a, from.bits)),
        ("trunc", _) => wrap(&format!("{a}.low"), bits),
        ("add" | "sub" | "mul" | "and" | "shl" | "lshr", [_, b]) => {
            format!("{name}128({a}, {})", b.text)
        }
        _ => bail!("`{name}` of 128 bits is not supported"),
    })
}
