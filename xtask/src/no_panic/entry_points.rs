//! Keeps the proof whole: it must name everything that rustdoc shows as callable.

use crate::project;
use anyhow::{Result, ensure};
use rustdoc_types::{Crate, Id, Impl, Item, ItemEnum, Type};
use std::collections::{BTreeSet, HashMap};
use xshell::{Shell, cmd};

/// Traits that are derived, have no methods of their own, or serve only for debugging.
const EXEMPT_TRAITS: [&str; 13] = [
    "Clone",
    "Copy",
    "Debug",
    "Eq",
    "ErrorType",
    "FusedIterator",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
    "Pod",
    "StructuralPartialEq",
    "Zeroable",
];

/// The list that an item belongs in (`functions`, `iterators` or a trait's), and its path.
type Entry = (String, String);

/// Fails unless the proof's lists are exactly the public items, and returns how many those are.
pub fn check(sh: &Shell) -> Result<usize> {
    let public = public_entries()?;
    let mut listed = BTreeSet::new();
    let files = sh.read_dir("src/bin/library")?;
    for file in files.iter().filter(|file| !file.ends_with("main.rs")) {
        listed.extend(listed_entries(&sh.read_file(file)?));
    }
    for (entries, others, fault) in [
        (&public, &listed, "missing from the proof"),
        (&listed, &public, "in the proof, but not found by rustdoc"),
    ] {
        let odd = entries.difference(others);
        let odd = Vec::from_iter(odd.map(|(list, path)| format!("{path} ({list})")));
        ensure!(odd.is_empty(), "{fault}: {}", odd.join(", "));
    }
    Ok(public.len())
}

fn public_entries() -> Result<BTreeSet<Entry>> {
    let sh = project::unstable_shell()?;
    // In release, the macros are built once for this and for the sanitized C library.
    let doc = cmd!(
        sh,
        "cargo rustdoc --quiet --locked --release --lib --package ossicle"
    );
    let json = ["-Zunstable-options", "--output-format=json"];
    project::capture(doc.arg("--features=embedded-io").args(json))?;
    let json = sh.read_file(sh.var("CARGO_TARGET_DIR")? + "/doc/ossicle.json")?;
    let library: Crate = serde_json::from_str(&json)?;

    let mut paths = HashMap::new();
    name_items(&library, library.root, "", &mut paths);
    let mut entries = BTreeSet::new();
    for (id, path) in &paths {
        let item = &library.index[id];
        let blocks = match &item.inner {
            ItemEnum::Struct(it) => &it.impls[..],
            ItemEnum::Enum(it) => &it.impls,
            _ => &[],
        };
        entries.extend(function(path.clone(), item));
        for block in blocks {
            // `From<This> for Other` is listed under both.
            if let ItemEnum::Impl(block) = &library.index[block].inner
                && matches!(&block.for_, Type::ResolvedPath(it) if it.id == *id)
            {
                entries.extend(entries_of_block(&library, block, path));
            }
        }
    }
    Ok(entries)
}

/// Gives each public item of `module` its path: where it is defined, else where it is re-exported.
fn name_items(library: &Crate, module: Id, prefix: &str, paths: &mut HashMap<Id, String>) {
    let Some(ItemEnum::Module(module)) = library.index.get(&module).map(|item| &item.inner) else {
        return;
    };
    for item in module.items.iter().map(|id| &library.index[id]) {
        match (&item.inner, &item.name) {
            (ItemEnum::Use(import), _) => match import.id {
                Some(id) if import.is_glob => name_items(library, id, prefix, paths),
                Some(id) if library.index.contains_key(&id) => {
                    let path = format!("{prefix}{}", import.name);
                    name_items(library, id, &format!("{path}::"), paths);
                    paths.entry(id).or_insert(path);
                }
                _ => {}
            },
            (_, Some(name)) => {
                name_items(library, item.id, &format!("{prefix}{name}::"), paths);
                paths.insert(item.id, format!("{prefix}{name}"));
            }
            _ => {}
        }
    }
}

/// The methods of an `impl` block of the type at `path`, or its trait.
fn entries_of_block(library: &Crate, block: &Impl, path: &str) -> Vec<Entry> {
    let Some(implemented) = &block.trait_ else {
        let items = block.items.iter().map(|id| &library.index[id]);
        let method = |item: &Item| function(format!("{path}::{}", item.name.as_ref()?), item);
        return items.filter_map(method).collect();
    };
    let is_ours = !block.is_synthetic && block.blanket_impl.is_none();
    match &library.paths[&implemented.id].path[..] {
        // Unlike `embedded_io::Error`, it has only provided methods.
        [origin, .., name] if origin == "core" && name == "Error" => Vec::new(),
        [.., name] if is_ours && !EXEMPT_TRAITS.contains(&name.as_str()) => {
            vec![(name.to_lowercase(), path.into())]
        }
        _ => Vec::new(),
    }
}

/// A function whose result has no name can only be followed into it by the macros for iterators.
fn function(path: String, item: &Item) -> Option<Entry> {
    let ItemEnum::Function(function) = &item.inner else {
        return None;
    };
    let is_opaque = format!("{:?}", function.sig.output).contains("ImplTrait(");
    let list = if is_opaque { "iterators" } else { "functions" };
    Some((list.into(), path))
}

/// The items of each `list![a, b]` and `implementations![trait: A, B]` in `source`.
fn listed_entries(source: &str) -> Vec<Entry> {
    let code = String::from_iter(source.lines().map(|line| before(line, "//")));
    let code = without_brackets(&code.replace("->", ""));
    let mut entries = Vec::new();
    for statement in code.split(';') {
        let (name, items) = (before(statement, "!["), after(statement, "!["));
        let (list, items) = match items.split_once(": ") {
            Some((name, types)) => (name.trim().replace('_', ""), types),
            None if name.ends_with("iterators") => ("iterators".into(), items),
            None => ("functions".into(), items),
        };
        let paths = (items.split([',', ']'])).filter_map(|item| item.split_whitespace().next());
        let tidy = |path: &str| path.replace("::::", "::").trim_end_matches(':').into();
        entries.extend(paths.map(|path| (list.clone(), tidy(path))));
    }
    entries
}

/// `code` without generic arguments and parameter lists.
fn without_brackets(code: &str) -> String {
    let mut depth = 0;
    let is_outside = |&letter: &char| {
        depth += i32::from(matches!(letter, '<' | '('));
        let is_outside = depth == 0;
        depth -= i32::from(matches!(letter, '>' | ')'));
        is_outside
    };
    code.chars().filter(is_outside).collect()
}

/// `text` up to `mark`, or all of it.
fn before<'a>(text: &'a str, mark: &str) -> &'a str {
    text.split_once(mark).map_or(text, |(head, _)| head)
}

/// `text` after `mark`, or nothing.
fn after<'a>(text: &'a str, mark: &str) -> &'a str {
    text.split_once(mark).map_or("", |(_, tail)| tail)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_read_without_generics_casts_and_comments() {
        let source = "pub fn keep() {
            functions![
                // a::gone,
                a::B::<u16, 3>::get,
                a::fill as fn(_, u8) -> _,
            ];
            wrapped_iterators![a::frames::<N>];
            implementations![try_from<a::C>: a::D<&mut [u32]>];
        }";
        let expected = [
            ("functions", "a::B::get"),
            ("functions", "a::fill"),
            ("iterators", "a::frames"),
            ("tryfrom", "a::D"),
        ];
        let expected = expected.map(|(list, path)| (list.to_owned(), path.to_owned()));
        assert_eq!(listed_entries(source), expected);
    }
}
