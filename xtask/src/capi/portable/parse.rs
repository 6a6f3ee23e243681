//! Reads LLVM's text. What it does not know, it refuses by name.

use super::ir::{Block, Constant, Function, Instruction, Module, Operation, Place, Type, Value};
use super::tokens::Tokens;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;

/// Calls that only inform an optimiser. The first is what `black_box` leaves.
const HINTS: [&str; 4] = [
    r#"call void asm sideeffect "","#,
    "@llvm.assume",
    "@llvm.lifetime.",
    "@llvm.experimental.noalias.",
];

pub fn module(text: &str) -> Result<Module<'_>> {
    let types = HashMap::from_iter(text.lines().filter_map(|line| {
        line.split_once(" = type ")
            .filter(|_| line.starts_with('%'))
    }));
    let cold_groups = Vec::from_iter(text.lines().filter_map(|line| {
        let (group, attributes) = line.strip_prefix("attributes ")?.split_once(" = ")?;
        attributes.contains(" cold ").then_some(group)
    }));
    let mut module = Module::default();
    for statement in statements(text) {
        let mut tokens = Tokens::new(statement, &types);
        let read = read(&mut module, &mut tokens, statement, &cold_groups);
        read.with_context(|| format!("cannot translate `{}`", statement.trim()))?;
    }
    Ok(module)
}

/// Lines, but for a `switch`, which runs to its closing bracket.
fn statements(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match text.trim_start_matches(' ').starts_with("switch ") {
            true => text.find(" ]")? + 2 + text[text.find(" ]")? + 2..].find('\n')?,
            false => text.find('\n')?,
        };
        let statement = &text[..end];
        text = &text[end + 1..];
        Some(statement)
    })
}

fn read<'a>(
    module: &mut Module<'a>,
    tokens: &mut Tokens<'a, '_>,
    statement: &'a str,
    cold_groups: &[&str],
) -> Result<()> {
    let first = tokens.peek();
    if let Some(layout) = statement.strip_prefix("target datalayout = \"") {
        let is_known = ["-p:32:32", "-i64:64"].iter().all(|it| layout.contains(it));
        ensure!(
            is_known && !layout.contains("i128"),
            "the layout is unknown"
        );
        module.is_big_endian = layout.starts_with('E');
    } else if first == "define" {
        let is_cold = statement.split(' ').any(|word| cold_groups.contains(&word));
        module.functions.push(signature(tokens, is_cold)?);
    } else if first.starts_with('@') {
        global(module, tokens, statement)?;
    } else if let Some(function) = module.functions.last_mut() {
        if let Some(label) = first.strip_suffix(':') {
            // The first block needs no label.
            function.blocks.retain(|it| !it.instructions.is_empty());
            function.blocks.push(block(label.into()));
        } else if statement.starts_with(' ') && !HINTS.iter().any(|it| statement.contains(it)) {
            let block = function.blocks.last_mut().context("there is no block")?;
            block.instructions.push(instruction(tokens)?);
        }
    }
    Ok(())
}

fn block<'a>(label: String) -> Block<'a> {
    let instructions = Vec::new();
    Block {
        label,
        instructions,
    }
}

fn global<'a>(module: &mut Module<'a>, tokens: &mut Tokens<'a, '_>, line: &'a str) -> Result<()> {
    let name = &tokens.next()[1..];
    tokens.expect("=")?;
    tokens.skip_to(|word| matches!(word, "alias" | "constant" | "global"))?;
    match tokens.next() {
        "alias" => {
            let (_, target) = line.rsplit_once('@').context("it names nothing")?;
            module.aliases.push((name, target));
        }
        "constant" => module.constants.push(Constant {
            name,
            contents: tokens.operand()?,
            align: tokens.align()?,
        }),
        _ => bail!("the library may have no variables"),
    }
    Ok(())
}

fn signature<'a>(tokens: &mut Tokens<'a, '_>, is_cold: bool) -> Result<Function<'a>> {
    let (result, name) = (tokens.ty()?, &tokens.next()[1..]);
    tokens.expect("(")?;
    let parameters = tokens.list(")", |tokens| {
        let parameter = tokens.operand()?;
        match parameter.value {
            Value::Local(name) => Ok((parameter.ty, name)),
            _ => bail!("a parameter has no name"),
        }
    })?;
    // Parameters and blocks that have no name are numbered in one sequence.
    let numbered = parameters.iter().filter(|it| it.1.parse::<u32>().is_ok());
    Ok(Function {
        blocks: vec![block(numbered.count().to_string())],
        name,
        result,
        parameters,
        is_cold,
    })
}

fn instruction<'a>(tokens: &mut Tokens<'a, '_>) -> Result<Instruction<'a>> {
    let result = tokens.peek().strip_prefix('%');
    if result.is_some() {
        tokens.next();
        tokens.expect("=")?;
    }
    let (ty, operation) = match tokens.next() {
        "tail" | "notail" | "call" => call(tokens)?,
        opcode @ ("br" | "switch" | "ret" | "unreachable") => (Type::Void, exit(opcode, tokens)?),
        opcode @ ("alloca" | "getelementptr" | "load" | "store") => access(opcode, tokens)?,
        opcode => computation(opcode, tokens)?,
    };
    Ok(Instruction {
        result,
        ty,
        operation,
    })
}

fn computation<'a>(opcode: &'a str, tokens: &mut Tokens<'a, '_>) -> Result<(Type, Operation<'a>)> {
    if opcode == "phi" {
        let (ty, mut sources) = (tokens.ty()?, Vec::new());
        while tokens.take("[") {
            let value = tokens.value_of(&ty)?;
            tokens.expect(",")?;
            sources.push((value, &tokens.next()[1..]));
            tokens.expect("]")?;
            tokens.take(",");
        }
        return Ok((ty, Operation::Phi(sources)));
    }
    let name = match opcode {
        "icmp" => {
            tokens.take("samesign");
            tokens.next()
        }
        // LLVM makes this of a sum when it trusts an alignment, which C's stack need not have.
        "or" if tokens.take("disjoint") => "add",
        "zext" if tokens.take("nneg") => "zext.nneg",
        _ => opcode,
    };
    let first = tokens.operand()?;
    tokens.take(",");
    Ok(match opcode {
        "freeze" => (first.ty.clone(), Operation::Pure(name, vec![first])),
        "zext" | "sext" | "trunc" | "ptrtoint" | "ptrtoaddr" | "inttoptr" => {
            (tokens.ty()?, Operation::Pure(name, vec![first]))
        }
        "select" => {
            let (yes, _, no) = (tokens.operand()?, tokens.expect(",")?, tokens.operand()?);
            (no.ty.clone(), Operation::Pure(name, vec![first, yes, no]))
        }
        "extractvalue" => {
            let (field, Type::Struct { fields, .. }) = (tokens.number()?, &first.ty) else {
                bail!("only a struct's fields are supported");
            };
            let ty = fields[field as usize].clone();
            (ty, Operation::Extract(first, field))
        }
        "insertvalue" => {
            let (value, _, field) = (tokens.operand()?, tokens.expect(",")?, tokens.number()?);
            (first.ty.clone(), Operation::Insert(first, value, field))
        }
        _ => {
            let second = tokens.value_of(&first.ty)?;
            let ty = match opcode {
                "icmp" => Type::Integer(1),
                _ => first.ty.clone(),
            };
            (ty, Operation::Pure(name, vec![first, second]))
        }
    })
}

fn access<'a>(opcode: &str, tokens: &mut Tokens<'a, '_>) -> Result<(Type, Operation<'a>)> {
    let place = |tokens: &mut Tokens<'a, '_>| {
        tokens.expect(",")?;
        let (address, align) = (tokens.operand()?, tokens.align()?);
        anyhow::Ok(Place { address, align })
    };
    Ok(match opcode {
        "alloca" => {
            let (size, align) = (tokens.ty()?.size(), tokens.align()?);
            (Type::Pointer, Operation::Allocate { size, align })
        }
        "load" => (tokens.ty()?, Operation::Load(place(tokens)?)),
        "store" => {
            let value = tokens.operand()?;
            (Type::Void, Operation::Store(place(tokens)?, value))
        }
        _ => (Type::Pointer, tokens.address()?),
    })
}

fn call<'a>(tokens: &mut Tokens<'a, '_>) -> Result<(Type, Operation<'a>)> {
    let ty = tokens.ty()?;
    let callee = tokens.value_of(&Type::Pointer)?.value;
    tokens.expect("(")?;
    let arguments = tokens.list(")", Tokens::argument)?;
    let intrinsic = match callee {
        Value::Global(name, _) => name.strip_prefix("llvm."),
        _ => None,
    };
    // Its name ends in the types that it takes.
    let is_type = |part: &&str| part[1..].parse::<u32>().is_ok();
    let intrinsic = intrinsic.map(|name| {
        let types = name.rsplit('.').take_while(is_type);
        &name[..name.len() - types.map(|part| part.len() + 1).sum::<usize>()]
    });
    let operands = |arguments: Vec<Place<'a>>| arguments.into_iter().map(|it| it.address).collect();
    let operation = match intrinsic {
        Some(name @ ("memcpy" | "memmove" | "memset")) => Operation::Bulk(name, arguments),
        Some(name) => Operation::Pure(name, operands(arguments)),
        None => Operation::Call(callee, operands(arguments)),
    };
    Ok((ty, operation))
}

fn exit<'a>(opcode: &str, tokens: &mut Tokens<'a, '_>) -> Result<Operation<'a>> {
    Ok(match opcode {
        "br" if tokens.peek() == "label" => Operation::Jump(tokens.label()?),
        "br" => Operation::Branch(tokens.operand()?, [tokens.label()?, tokens.label()?]),
        "switch" => {
            let (value, default) = (tokens.operand()?, tokens.label()?);
            tokens.expect("[")?;
            let cases = tokens.list("]", |tokens| Ok((tokens.operand()?, tokens.label()?)))?;
            Operation::Switch(value, default, cases)
        }
        "ret" if tokens.peek() == "void" => Operation::Return(None),
        "ret" => Operation::Return(Some(tokens.operand()?)),
        _ => Operation::Unreachable,
    })
}
