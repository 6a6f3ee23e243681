//! Constant data as C: runs of bytes, with addresses between them.

use super::ir::{Constant, Operand, Type, Value};
use super::symbols::Symbols;
use anyhow::{Result, bail, ensure};

/// The declaration, and the definition.
pub fn translate(constant: &Constant, symbols: &Symbols) -> Result<[String; 2]> {
    let mut image = Image {
        bytes: vec![0; constant.contents.ty.size().max(1) as usize],
        addresses: Vec::new(),
        is_big_endian: symbols.is_big_endian,
    };
    image.place(&constant.contents, 0)?;

    let (mut members, mut values, mut start) = (String::new(), Vec::new(), 0);
    let addresses = image
        .addresses
        .iter()
        .map(|&(at, name, by)| (at, Some((name, by))));
    for (end, address) in addresses.chain([(image.bytes.len(), None)]) {
        if start < end {
            members += &format!("u8 m{start}[{}]; ", end - start);
            let lines = image.bytes[start..end].chunks(32).map(|line| {
                let bytes = line.iter().map(|byte| format!("{byte},"));
                bytes.collect::<String>()
            });
            values.push(format!("{{{}}}", Vec::from_iter(lines).join("\n")));
        }
        let Some((name, offset)) = address else { break };
        ensure!(end % 4 == 0, "{} has a misaligned address", constant.name);
        if let Some(function) = symbols.function(name) {
            members += &format!("code m{end}; ");
            values.push(format!("(code){function}"));
        } else {
            members += &format!("const char *m{end}; ");
            let target = symbols.constant(name)?;
            values.push(format!("(const char *)&{target} + {offset}"));
        }
        start = end + 4;
    }
    ensure!(constant.align <= 8, "{} is aligned too far", constant.name);
    let (name, bits) = (symbols.constant(constant.name)?, 8 * constant.align);
    Ok([
        format!(
            "static const union {name} {{ struct {{ {members}}} m; u{bits} aligned; }} {name};\n"
        ),
        format!(
            "static const union {name} {name} = {{{{{}}}}};\n",
            values.join(", ")
        ),
    ])
}

struct Image<'a> {
    bytes: Vec<u8>,
    /// Where each is, what it names, and its offset from that.
    addresses: Vec<(usize, &'a str, i32)>,
    is_big_endian: bool,
}

impl<'a> Image<'a> {
    fn place(&mut self, operand: &Operand<'a>, at: usize) -> Result<()> {
        match (&operand.value, &operand.ty) {
            (Value::Number(number), Type::Integer(_) | Type::Pointer) => {
                let len = operand.ty.bits().div_ceil(8) as usize;
                let bytes = &mut self.bytes[at..at + len];
                bytes.copy_from_slice(&number.to_le_bytes()[..len]);
                if self.is_big_endian {
                    bytes.reverse();
                }
            }
            (Value::Number(_), _) => {}
            (Value::Global(name, offset), _) => {
                self.addresses.push((at, name, offset.cast_signed()));
            }
            (Value::Aggregate(parts), ty) => {
                for (index, part) in parts.iter().enumerate() {
                    self.place(part, at + ty.offset_of(index) as usize)?;
                }
            }
            (Value::Local(name), _) => bail!("{name} is not constant"),
        }
        Ok(())
    }
}
