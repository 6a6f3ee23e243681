//! Keeps the proof whole: it must name everything that rustdoc shows as callable.

use crate::project;
use anyhow::{Result, ensure};
use std::collections::BTreeSet;
use xshell::{Shell, cmd};

/// Traits that are derived, have no methods of their own, or serve only for debugging.
const EXEMPT_TRAITS: [&str; 14] = [
    "Clone",
    "Copy",
    "Debug",
    "Eq",
    "ErrorType",
    "Format",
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
    let sh = project::shell()?;
    let target = project::root().join("target");
    let doc = cmd!(sh, "cargo doc --quiet --locked --no-deps --all-features");
    project::capture(
        doc.args(["--package", "ossicle", "--target-dir"])
            .arg(&target),
    )?;
    let folder = target.join("doc/ossicle");
    let index = sh.read_file(folder.join("all.html"))?;
    let mut entries = BTreeSet::new();
    for link in index.split("<li><a href=\"").skip(1) {
        let (page, path) = (before(link, "\""), before(after(link, ">"), "<"));
        let html = || sh.read_file(folder.join(page));
        match before(page.rsplit('/').next().unwrap_or(page), ".") {
            "fn" => entries.extend([function(path.into(), after(&html()?, "item-decl"))]),
            "struct" | "enum" => entries.extend(entries_of_type(path, &html()?)),
            _ => {}
        }
    }
    Ok(entries)
}

/// The methods and traits on the page of one type.
fn entries_of_type(path: &str, html: &str) -> Vec<Entry> {
    let section = |id: &str| before(after(html, &format!("<h2 id=\"{id}\"")), "<h2 ");
    let methods = (section("implementations").split("<section id=\"method."))
        .skip(1)
        .map(|method| function(format!("{path}::{}", before(method, "\"")), method));
    let traits = (section("trait-implementations").split("<section id=\"impl-"))
        .skip(1)
        .map(|block| before(block, "</section>"))
        // `From<This> for Other` is on both pages.
        .filter(|header| implementor(header) == path)
        // Unlike `embedded_io::Error`, it has only provided methods.
        .filter(|header| !before(header, " for <a").contains("core::error::Error"))
        .map(|header| before(before(header, "-"), "%"))
        .filter(|name| !EXEMPT_TRAITS.contains(name))
        .map(|name| (name.to_lowercase(), path.into()));
    methods.chain(traits).collect()
}

/// The path of the type that `header` implements a trait for.
fn implementor(header: &str) -> &str {
    before(after(after(header, " for <a"), " ossicle::"), "\"")
}

/// A function whose result has no name can only be followed into it by the macros for iterators.
fn function(path: String, html: &str) -> Entry {
    let signature = before(before(html, "</section>"), "</pre>");
    let is_opaque = after(signature, "-&gt;").contains("impl ");
    let list = if is_opaque { "iterators" } else { "functions" };
    (list.into(), path)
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
