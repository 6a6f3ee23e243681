//! A function as C: a variable for each value, and a label for each block.

use super::arithmetic::{self, Term};
use super::ir::{Block, Function, Instruction, Operand, Operation, Place, Type, Value};
use super::memory::{self, Access};
use super::needs::{self, Definitions};
use super::symbols::Symbols;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;

/// The declaration, and the definition.
pub fn translate(function: &Function, symbols: &Symbols) -> Result<[String; 2]> {
    let instructions = || function.blocks.iter().flat_map(|block| &block.instructions);
    let results = || instructions().filter_map(|it| Some((it.result?, it)));
    let parameters = function.parameters.iter().map(|parameter| parameter.1);
    let names = parameters.chain(results().map(|result| result.0));
    let labels = function.blocks.iter().map(|block| block.label.as_str());
    let writer = Writer {
        symbols,
        definitions: results().collect(),
        variables: names.zip(0..).collect(),
        blocks: labels.zip(function.blocks.iter().enumerate()).collect(),
    };

    let signature = writer.signature(function)?;
    let mut text = format!("{signature} {{\n");
    for (name, instruction) in results() {
        text += &writer.declaration(&writer.variable(name)?, instruction)?;
    }
    for (number, block) in function.blocks.iter().enumerate() {
        if number > 0 {
            text += &format!("b{number}:\n");
        }
        for instruction in &block.instructions {
            text += &format!("  {}\n", writer.statement(instruction, &block.label)?);
        }
    }
    Ok([signature + ";\n", text + "}\n"])
}

struct Writer<'a> {
    symbols: &'a Symbols<'a>,
    definitions: Definitions<'a>,
    variables: HashMap<&'a str, usize>,
    blocks: HashMap<&'a str, (usize, &'a Block<'a>)>,
}

impl Writer<'_> {
    fn signature(&self, function: &Function) -> Result<String> {
        let parameters = list(&function.parameters, |(ty, name)| {
            let ty = self.symbols.type_name(ty)?;
            Ok(format!("{ty} {}", self.variable(name)?))
        })?;
        // LLVM has done the inlining. Only an exported function's wrapper is left.
        let kind = match function.name.starts_with("ossicle_") {
            true => "static",
            false if function.is_cold => "COLD",
            false => "APART",
        };
        let result = self.symbols.type_name(&function.result)?;
        let name = self.symbols.function(function.name).context("no name")?;
        Ok(format!("{kind} {result} {name}({})", or_void(parameters)))
    }

    fn declaration(&self, name: &str, instruction: &Instruction) -> Result<String> {
        let ty = self.symbols.type_name(&instruction.ty)?;
        Ok(match instruction.operation {
            Operation::Allocate { size, align } => {
                ensure!(align <= 8, "a variable is aligned too far");
                let (bits, len) = (8 * align, size.div_ceil(align).max(1));
                format!("  u{bits} {name}_room[{len}]; ptr {name};\n")
            }
            Operation::Phi(_) => format!("  {ty} {name}, {name}_next;\n"),
            _ => format!("  {ty} {name};\n"),
        })
    }

    fn variable(&self, name: &str) -> Result<String> {
        let number = self.variables.get(name);
        Ok(format!("v{}", number.context("a value is not defined")?))
    }

    fn value(&self, operand: &Operand) -> Result<String> {
        self.symbols.value(operand, &|name| self.variable(name))
    }

    fn statement(&self, instruction: &Instruction, block: &str) -> Result<String> {
        let result = instruction.result.map(|name| self.variable(name));
        let (result, ty) = (result.transpose()?.unwrap_or_default(), &instruction.ty);
        let value = match &instruction.operation {
            Operation::Pure(name, operands) => self.pure(name, ty, operands)?,
            Operation::Address {
                base,
                steps,
                offset,
                is_in_bounds,
            } => {
                let (base, mut distance) = (self.value(base)?, format!("{offset}u"));
                for (index, stride) in steps {
                    distance += &format!(" + {} * {stride}u", self.value(index)?);
                }
                match is_in_bounds {
                    true => format!("{base} + (s32)({distance})"),
                    false => format!("(ptr)((u32){base} + {distance})"),
                }
            }
            Operation::Allocate { .. } => format!("(ptr){result}_room"),
            Operation::Load(place) if *ty == Type::Pointer && place.align >= 4 => {
                format!("AT(ptr, {}, 0)", self.value(&place.address)?)
            }
            Operation::Load(place) => {
                let loaded = self.access(place, ty)?.load();
                format!("({}){loaded}", self.symbols.type_name(ty)?)
            }
            Operation::Extract(from, field) => format!("{}.m{field}", self.value(from)?),
            Operation::Insert(into, part, field) => {
                let (into, part) = (self.value(into)?, self.value(part)?);
                format!("{into}; {result}.m{field} = {part}")
            }
            Operation::Call(callee, arguments) => self.call(callee, ty, arguments)?,
            Operation::Phi(_) => format!("{result}_next"),
            effect => return self.effect(effect, block),
        };
        Ok(match result.is_empty() {
            true => format!("{value};"),
            false => format!("{result} = {value};"),
        })
    }

    fn pure(&self, name: &str, ty: &Type, operands: &[Operand]) -> Result<String> {
        let keeps_type = matches!(name, "select" | "freeze");
        let terms = operands.iter().map(|operand| {
            let text = self.value(operand)?;
            Ok(Term {
                text: match operand.ty {
                    Type::Pointer if !keeps_type => format!("(u32){text}"),
                    _ => text,
                },
                bits: operand.ty.bits(),
                number: operand.number(),
                needs: needs::of(operand, &self.definitions),
            })
        });
        ensure!(!operands.is_empty(), "`{name}` is not supported");
        let value = arithmetic::expression(name, ty, &terms.collect::<Result<Vec<_>>>()?)?;
        Ok(match ty {
            Type::Struct { .. } if !keeps_type => {
                format!("({}){{{value}}}", self.symbols.type_name(ty)?)
            }
            _ => value,
        })
    }

    fn access(&self, place: &Place, ty: &Type) -> Result<Access> {
        let is_scalar = matches!(ty, Type::Pointer | Type::Integer(..=64));
        ensure!(is_scalar, "{ty:?} in memory is not supported");
        Ok(Access {
            address: self.value(&place.address)?,
            align: place.align,
            bits: ty.bits(),
            is_big_endian: self.symbols.is_big_endian,
        })
    }

    fn call(&self, callee: &Value, result: &Type, arguments: &[Operand]) -> Result<String> {
        let callee = match callee {
            Value::Global(name @ ("memcmp" | "bcmp"), _)
                if self.symbols.function(name).is_none() =>
            {
                "(u32)memcmp".into()
            }
            Value::Global(name, _) => {
                let function = self.symbols.function(name).cloned();
                function.with_context(|| format!("the library imports {name}"))?
            }
            Value::Local(name) => {
                let types = or_void(list(arguments, |it| self.symbols.type_name(&it.ty))?);
                let (result, address) = (self.symbols.type_name(result)?, self.variable(name)?);
                format!("(({result} (*)({types}))(u32){address})")
            }
            _ => bail!("{callee:?} is not a function"),
        };
        Ok(format!(
            "{callee}({})",
            list(arguments, |it| self.value(it))?
        ))
    }

    /// A statement that gives no value.
    fn effect(&self, operation: &Operation, block: &str) -> Result<String> {
        Ok(match operation {
            Operation::Store(place, value) => match (&value.ty, self.value(value)?) {
                (Type::Pointer, text) if place.align >= 4 => {
                    format!("AT(ptr, {}, 0) = {text};", self.value(&place.address)?)
                }
                (Type::Pointer, text) => self
                    .access(place, &value.ty)?
                    .store(&format!("(u32){text}")),
                (ty, text) => self.access(place, ty)?.store(&text),
            },
            Operation::Bulk(name, arguments) => self.bulk(name, &arguments[..3])?,
            Operation::Jump(to) => self.jump(block, to)?,
            Operation::Branch(test, [yes, no]) => {
                let (yes, no) = (self.jump(block, yes)?, self.jump(block, no)?);
                format!("if ({}) {{ {yes} }} {no}", self.value(test)?)
            }
            Operation::Switch(value, default, cases) => {
                let mut text = format!("switch ({}) {{\n", self.value(value)?);
                for (case, to) in cases {
                    text += &format!("  case {}: {}\n", self.value(case)?, self.jump(block, to)?);
                }
                format!("{text}  default: {} }}", self.jump(block, default)?)
            }
            Operation::Return(None) => "return;".into(),
            Operation::Return(Some(value)) => format!("return {};", self.value(value)?),
            _ => "UNREACHABLE;".into(),
        })
    }

    fn bulk(&self, name: &str, arguments: &[Place]) -> Result<String> {
        if let ("memcpy", [to, from, len]) = (name, arguments)
            && let Some(len) = len.address.number()
        {
            let align = to.align.min(from.align);
            let (to, from) = (self.value(&to.address)?, self.value(&from.address)?);
            if let Some(copy) = memory::short_copy(&to, &from, len as u32, align) {
                return Ok(copy);
            }
        }
        let arguments = list(arguments, |argument| {
            let (text, align) = (self.value(&argument.address)?, argument.align.min(4));
            Ok(match argument.address.ty {
                Type::Pointer => format!("ALIGNED({text}, {align})"),
                _ => format!("(u32){text}"),
            })
        })?;
        Ok(format!("BUILTIN({name})({arguments});"))
    }

    /// Leaves the values that the block `to` takes from the block `from`, and goes there.
    fn jump(&self, from: &str, to: &str) -> Result<String> {
        let (number, block) = self.blocks.get(to).context("a block is not defined")?;
        let mut text = String::new();
        for instruction in &block.instructions {
            if let (Operation::Phi(sources), Some(name)) =
                (&instruction.operation, instruction.result)
            {
                let source = sources.iter().find(|source| source.1 == from);
                let value = self.value(&source.context("a phi lacks a source")?.0)?;
                text += &format!("{}_next = {value}; ", self.variable(name)?);
            }
        }
        Ok(format!("{text}goto b{number};"))
    }
}

fn list<T>(items: &[T], text: impl Fn(&T) -> Result<String>) -> Result<String> {
    let texts = items.iter().map(text).collect::<Result<Vec<_>>>()?;
    Ok(texts.join(", "))
}

fn or_void(list: String) -> String {
    if list.is_empty() { "void".into() } else { list }
}
