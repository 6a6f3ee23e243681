//! What a module's functions, constants and types are called in C.

use super::arithmetic::{holder, literal};
use super::ir::{Module, Operand, Type, Value};
use anyhow::{Context, Result, bail};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

pub struct Symbols<'a> {
    pub is_big_endian: bool,
    functions: HashMap<&'a str, String>,
    constants: HashMap<&'a str, String>,
    /// The definitions of the structs that [`Self::type_name`] has named.
    structs: RefCell<BTreeSet<String>>,
}

impl<'a> Symbols<'a> {
    pub fn new(module: &Module<'a>) -> Self {
        let mut functions = HashMap::new();
        for (number, function) in module.functions.iter().enumerate() {
            let name = format!("f{number}_{}", readable(function.name));
            functions.insert(function.name, name);
        }
        for (alias, target) in &module.aliases {
            functions.extend(functions.get(target).cloned().map(|name| (*alias, name)));
        }
        let constants = module.constants.iter().enumerate();
        Self {
            is_big_endian: module.is_big_endian,
            functions,
            constants: HashMap::from_iter(constants.map(|(at, it)| (it.name, format!("c{at}")))),
            structs: RefCell::default(),
        }
    }

    pub fn function(&self, name: &str) -> Option<&String> {
        self.functions.get(name)
    }

    pub fn constant(&self, name: &str) -> Result<&String> {
        let found = self.constants.get(name);
        found.with_context(|| format!("the library imports {name}"))
    }

    pub fn structs(&self) -> String {
        self.structs.borrow().iter().map(String::as_str).collect()
    }

    pub fn type_name(&self, ty: &Type) -> Result<String> {
        Ok(match ty {
            Type::Void => "void".into(),
            Type::Pointer => "ptr".into(),
            Type::Integer(bits) => format!("u{}", holder(*bits)),
            Type::Struct { fields, .. } => {
                let (mut name, mut members) = ("with".to_string(), String::new());
                for (number, field) in fields.iter().enumerate() {
                    if matches!(field, Type::Struct { .. }) {
                        bail!("a value of nested structs is not supported");
                    }
                    let field = self.type_name(field)?;
                    name += &format!("_{field}");
                    members += &format!("{field} m{number}; ");
                }
                let definition = format!("typedef struct {{ {members}}} {name};\n");
                self.structs.borrow_mut().insert(definition);
                name
            }
            Type::Array(..) => bail!("a value that is an array is not supported"),
        })
    }

    /// `operand` as C, in which `local` names a function's own values.
    pub fn value(
        &self,
        operand: &Operand,
        local: &dyn Fn(&str) -> Result<String>,
    ) -> Result<String> {
        let ty = self.type_name(&operand.ty)?;
        Ok(match (&operand.value, &operand.ty) {
            (Value::Local(name), _) => local(name)?,
            (Value::Global(name, offset), _) => match self.function(name) {
                Some(function) => format!("(({ty})((u32){function} + {offset}u))"),
                None => {
                    let offset = offset.cast_signed();
                    format!("(({ty})((ptr)&{} + {offset}))", self.constant(name)?)
                }
            },
            (Value::Number(number), Type::Integer(bits)) => literal(*number, *bits),
            (Value::Number(number), Type::Pointer) => format!("((ptr){number}u)"),
            (Value::Number(_), _) => format!("(({ty}){{0}})"),
            (Value::Aggregate(fields), _) => {
                let fields = fields.iter().map(|field| self.value(field, local));
                let fields = fields.collect::<Result<Vec<_>>>()?;
                format!("(({ty}){{{}}})", fields.join(", "))
            }
        })
    }
}

/// The last words of a mangled name, for a debugger or a profile.
fn readable(name: &str) -> String {
    let path = name.rsplit_once("17h").map_or(name, |(path, _hash)| path);
    let words = path.split(|letter: char| !letter.is_ascii_alphabetic() && letter != '_');
    let words = Vec::from_iter(words.filter(|word| word.len() > 2));
    words[words.len().saturating_sub(2)..].join("_")
}
