//! The words of one statement of LLVM's text, and the types and values that they spell.

use super::ir::{Operand, Operation, Place, Type, Value, mask};
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;

const PUNCTUATION: &str = "()[]{}<>,=";
/// These change what a statement means, so they are never passed over as other attributes are.
const REFUSED: [&str; 6] = ["atomic", "byval", "double", "float", "half", "volatile"];

pub struct Tokens<'a, 'm> {
    rest: &'a str,
    /// The text of each named type.
    types: &'m HashMap<&'a str, &'a str>,
}

impl<'a, 'm> Tokens<'a, 'm> {
    pub fn new(text: &'a str, types: &'m HashMap<&'a str, &'a str>) -> Self {
        let rest = text.trim_start();
        Self { rest, types }
    }

    /// Empty at the end.
    pub fn peek(&self) -> &'a str {
        let mut is_quoted = false;
        let end = self.rest.find(|letter: char| {
            is_quoted ^= letter == '"';
            !is_quoted && (letter.is_whitespace() || PUNCTUATION.contains(letter))
        });
        &self.rest[..end.map_or(self.rest.len(), |end| end.max(1))]
    }

    pub fn next(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_start();
        token
    }

    pub fn take(&mut self, token: &str) -> bool {
        self.peek() == token && self.next() == token
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        ensure!(self.take(token), "`{}` is not `{token}`", self.peek());
        Ok(())
    }

    pub fn number(&mut self) -> Result<u32> {
        Ok(self.next().parse()?)
    }

    /// What `item` reads between commas, up to `end`.
    pub fn list<T>(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(item(self)?);
            self.take(",");
        }
        Ok(items)
    }

    /// Passes over flags and attributes up to a token that `is_wanted`, and gives any `align`.
    pub fn skip_to(&mut self, is_wanted: impl Fn(&str) -> bool) -> Result<u32> {
        let mut align = 1;
        while !is_wanted(self.peek()) {
            let word = self.next();
            ensure!(
                word.starts_with(char::is_alphabetic) && !REFUSED.contains(&word),
                "`{word}` is not supported here"
            );
            if word == "align" {
                align = self.number()?;
            }
            let mut depth = u32::from(self.take("("));
            while depth > 0 && !self.rest.is_empty() {
                let token = self.next();
                depth = depth + u32::from(token == "(") - u32::from(token == ")");
            }
        }
        Ok(align)
    }

    pub fn ty(&mut self) -> Result<Type> {
        let bits = |word: &str| word.strip_prefix('i')?.parse().ok();
        self.skip_to(|word| {
            matches!(word, "void" | "ptr" | "[" | "{" | "<")
                || word.starts_with('%')
                || bits(word).is_some()
        })?;
        Ok(match self.next() {
            "void" => Type::Void,
            "ptr" => Type::Pointer,
            "[" => {
                let len = self.number()?;
                self.expect("x")?;
                let element = self.ty()?.into();
                self.expect("]")?;
                Type::Array(len, element)
            }
            opening @ ("{" | "<") => Type::Struct {
                fields: self.fields(opening, Self::ty)?,
                is_packed: opening == "<",
            },
            word => match bits(word) {
                Some(bits @ (1..=64 | 128)) => Type::Integer(bits),
                _ => {
                    let text = self.types.get(word);
                    let text = text.with_context(|| format!("`{word}` is not supported"))?;
                    Self::new(text, self.types).ty()?
                }
            },
        })
    }

    /// The rest of `{ … }` or `<{ … }>`.
    fn fields<T>(&mut self, opening: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        ensure!(
            opening == "{" || self.take("{"),
            "vectors are not supported"
        );
        let fields = self.list("}", item)?;
        if opening == "<" {
            self.expect(">")?;
        }
        Ok(fields)
    }

    pub fn operand(&mut self) -> Result<Operand<'a>> {
        Ok(self.argument()?.address)
    }

    /// An operand with its attributes.
    pub fn argument(&mut self) -> Result<Place<'a>> {
        const WORDS: &str = "true false null undef poison zeroinitializer \
            getelementptr inttoptr ptrtoint";
        let ty = self.ty()?;
        let align = self.skip_to(|word| {
            !word.starts_with(char::is_alphabetic)
                || word.starts_with("c\"")
                || WORDS.split(' ').any(|known| known == word)
        })?;
        let address = self.value_of(&ty)?;
        Ok(Place { address, align })
    }

    pub fn value_of(&mut self, ty: &Type) -> Result<Operand<'a>> {
        let value = match self.next() {
            "true" => Value::Number(1),
            "false" | "null" | "undef" | "poison" | "zeroinitializer" => Value::Number(0),
            "[" => Value::Aggregate(self.list("]", Self::operand)?),
            opening @ ("{" | "<") => Value::Aggregate(self.fields(opening, Self::operand)?),
            "inttoptr" | "ptrtoint" => {
                self.expect("(")?;
                let from = self.operand()?;
                let is_whole = from.ty.bits() == 32 && self.ty()?.bits() == 32;
                ensure!(is_whole, "a constant address changes its width");
                self.expect(")")?;
                from.value
            }
            "getelementptr" => {
                while !matches!(self.next(), "(" | "") {}
                let Operation::Address { base, offset, .. } = self.address()? else {
                    unreachable!("it gives only addresses");
                };
                self.expect(")")?;
                match base.value {
                    Value::Global(name, start) => Value::Global(name, start.wrapping_add(offset)),
                    Value::Number(start) => Value::Number((start + u128::from(offset)) & mask(32)),
                    _ => bail!("a constant address has no constant base"),
                }
            }
            word if word.starts_with('%') => Value::Local(&word[1..]),
            word if word.starts_with('@') => Value::Global(&word[1..], 0),
            word if word.starts_with("c\"") => Value::Aggregate(bytes(&word[2..word.len() - 1])?),
            word => Value::Number(word.parse::<i128>()?.cast_unsigned() & mask(ty.bits())),
        };
        let ty = ty.clone();
        Ok(Operand { ty, value })
    }

    /// The rest of a `getelementptr`.
    pub fn address(&mut self) -> Result<Operation<'a>> {
        let is_in_bounds = self.take("inbounds");
        let mut outer = Type::Array(0, self.ty()?.into());
        self.expect(",")?;
        let (base, mut steps, mut offset) = (self.operand()?, Vec::new(), 0_u32);
        while self.take(",") && !self.peek().starts_with('!') {
            let index = self.operand()?;
            ensure!(index.ty.bits() == 32, "an index is not of 32 bits");
            let distance;
            (distance, outer) = match (&outer, index.number()) {
                (Type::Struct { fields, .. }, Some(field)) => {
                    let field = field as usize;
                    (outer.offset_of(field), fields[field].clone())
                }
                (Type::Array(_, element), Some(count)) => (
                    (count as u32).wrapping_mul(element.size()),
                    *element.clone(),
                ),
                (Type::Array(_, element), None) => {
                    steps.push((index, element.size()));
                    (0, *element.clone())
                }
                _ => bail!("{outer:?} has no such part"),
            };
            offset = offset.wrapping_add(distance);
        }
        Ok(Operation::Address {
            base,
            steps,
            offset,
            is_in_bounds,
        })
    }

    /// `, align N`.
    pub fn align(&mut self) -> Result<u32> {
        self.expect(",")?;
        self.expect("align")?;
        self.number()
    }

    /// `label %name`, after any comma.
    pub fn label(&mut self) -> Result<&'a str> {
        self.take(",");
        self.expect("label")?;
        Ok(&self.next()[1..])
    }
}

/// The bytes of a string in which `\5C` and `\\` are escapes.
fn bytes<'a>(mut text: &str) -> Result<Vec<Operand<'a>>> {
    let mut bytes = Vec::new();
    while !text.is_empty() {
        let (byte, len) = match text.as_bytes() {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', ..] => (u8::from_str_radix(&text[1..3], 16)?, 3),
            plain => (plain[0], 1),
        };
        let (ty, value) = (Type::Integer(8), Value::Number(byte.into()));
        bytes.push(Operand { ty, value });
        text = &text[len..];
    }
    Ok(bytes)
}
