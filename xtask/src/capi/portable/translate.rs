//! A whole module as C, behind the header's own prototypes.

use super::ir::{Module, Type};
use super::symbols::Symbols;
use super::{constant, function, parse};
use anyhow::{Context, Result, ensure};

/// The C for LLVM's `text`, which `prelude.h` must come before.
pub fn module(text: &str, header: &str) -> Result<String> {
    let module = parse::module(text)?;
    let symbols = Symbols::new(&module);
    let mut parts = Vec::new();
    for constant in &module.constants {
        parts.push(constant::translate(constant, &symbols)?);
    }
    for function in &module.functions {
        parts.push(function::translate(function, &symbols).context(function.name.to_string())?);
    }
    let [declarations, definitions] =
        [0, 1].map(|half| String::from_iter(parts.iter().map(|part| part[half].as_str())));
    let exports = exports(&module, &symbols, header)?;
    Ok([symbols.structs(), declarations, definitions, exports].join("\n"))
}

/// A definition for each of the header's functions that this build has.
fn exports(module: &Module, symbols: &Symbols, header: &str) -> Result<String> {
    let is_code = |line: &&str| !line.starts_with(['/', '#']) && !line.starts_with("extern");
    let code = Vec::from_iter(header.lines().filter(is_code).map(str::trim)).join(" ");
    let mut text = String::new();
    for prototype in code.split(';').map(str::trim) {
        let Some((start, parameters)) = prototype.split_once('(') else {
            continue;
        };
        let name = last_word(start);
        let Some(callee) = symbols.function(name) else {
            continue;
        };
        let mut functions = module.functions.iter();
        let function = functions.find(|it| symbols.function(it.name) == Some(callee));
        let types = &function.context("an alias names no function")?.parameters;
        let names = Vec::from_iter(parameters.trim_end_matches(')').split(',').map(last_word));
        ensure!(names.len() == types.len(), "{name} differs from the header");
        let arguments = types.iter().zip(names).map(|((ty, _), name)| match ty {
            Type::Integer(bits) => format!("(u{bits}){name}"),
            _ => format!("(ptr){name}"),
        });
        let (result, arguments) = (
            &start[..start.len() - name.len()],
            Vec::from_iter(arguments),
        );
        let call = format!("{callee}({})", arguments.join(", "));
        text += &format!("{prototype} {{\n  return ({}){call};\n}}\n", result.trim());
    }
    Ok(text)
}

fn last_word(declaration: &str) -> &str {
    declaration.rsplit([' ', '*']).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_has_no_translation_is_refused_by_name() {
        for (statement, cause) in [
            ("%b = fadd float 1.0, 2.0", "`float`"),
            ("%b = load volatile i32, ptr %a, align 4", "`volatile`"),
            ("%b = load <4 x i32>, ptr %a, align 4", "vectors"),
            ("%b = load i96, ptr %a, align 4", "`i96`"),
            ("%b = call i32 @llvm.bitreverse.i32(i32 1)", "`bitreverse`"),
            ("%b = call ptr @malloc(i32 1)", "imports malloc"),
            (r#"call void asm sideeffect "nop", ""()"#, "asm"),
        ] {
            let text = format!("define void @f(ptr %a) {{\n  {statement}\n  ret void\n}}\n");
            let error = format!("{:#}", super::module(&text, "").unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}
