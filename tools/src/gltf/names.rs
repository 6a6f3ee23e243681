//! Names that come back from Blender as they went in.

use std::collections::HashSet;

/// Starts the name of a joint whose scale, one or zero, is its parent's visibility.
pub(crate) const VISIBILITY_PREFIX: &str = "visibility:";

/// Blender cuts names at 63 bytes, and may need four of them for `.001`.
pub(crate) const MOST_BYTES: usize = 59;

/// A distinct, short, printable name for each of `names`. An empty one becomes `kind_N`.
pub(crate) fn distinct<'a>(names: impl IntoIterator<Item = &'a str>, kind: &str) -> Vec<String> {
    let mut taken = HashSet::new();
    let rename = |(number, name): (usize, &str)| {
        let stem = match name {
            "" => format!("{kind}_{number}"),
            _ => name.replace(char::is_control, "_"),
        };
        let mut candidate = shortened(&stem, "");
        let mut attempt = 0;
        while !taken.insert(candidate.clone()) {
            candidate = match attempt {
                0 => shortened(&stem, &format!("_{number}")),
                _ => shortened(&stem, &format!("_{number}_{attempt}")),
            };
            attempt += 1;
        }
        candidate
    };
    names.into_iter().enumerate().map(rename).collect()
}

fn shortened(stem: &str, suffix: &str) -> String {
    let fitting = (stem.char_indices())
        .take_while(|(start, letter)| start + letter.len_utf8() + suffix.len() <= MOST_BYTES);
    let letters = fitting.map(|(_, letter)| letter);
    letters.chain(suffix.chars()).collect()
}

/// `name` without the `.001` by which Blender tells a copy from its original.
pub(crate) fn without_copy_number(name: &str) -> &str {
    let is_number = |text: &str| text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_digit());
    match name.rsplit_once('.') {
        Some((stem, number)) if is_number(number) => stem,
        _ => name,
    }
}

/// What two sets of names for the same bones each put before every name, as in `mixamorig:Hips`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prefixes<'a> {
    given: &'a str,
    known: &'a str,
}

impl<'a> Prefixes<'a> {
    /// Those under which the most of `given` are `known`. The first known name may lack its prefix,
    /// as a root that a format adds does.
    pub(crate) fn between(
        given: impl Iterator<Item = &'a str> + Clone,
        known: &'a [String],
    ) -> Self {
        let all: HashSet<_> = known.iter().map(String::as_str).collect();
        let known = shared_prefixes(known.iter().skip(1).map(String::as_str));
        let candidates = shared_prefixes(given.clone()).into_iter();
        let candidates =
            candidates.flat_map(|given| known.iter().map(move |&known| Self { given, known }));
        let found = |prefixes: &Self| {
            given
                .clone()
                .filter_map(|name| prefixes.find(name, |name| all.get(name)))
                .count()
        };
        candidates.rev().max_by_key(found).unwrap_or_default()
    }

    /// What `find` gives for the known name that `name` stands for.
    pub(crate) fn find<T>(self, name: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
        let bare = name.strip_prefix(self.given).unwrap_or(name);
        find(&format!("{}{bare}", self.known)).or_else(|| find(bare))
    }
}

/// Whether any of `given` is one of `known`, but for a prefix. Empty names do not count.
pub(crate) fn any_shared<'a>(
    mut given: impl Iterator<Item = &'a str> + Clone,
    known: &[String],
) -> bool {
    let known = Vec::from_iter(known.iter().filter(|name| !name.is_empty()).cloned());
    let (all, given_too) = (
        HashSet::<_>::from_iter(known.iter().map(String::as_str)),
        Vec::from_iter(given.clone()),
    );
    let prefixes = Prefixes::between(given_too.into_iter(), &known);
    given.any(|name| prefixes.find(name, |name| all.get(name)).is_some())
}

/// The starts of words that all of `names` share, from none to the longest.
fn shared_prefixes<'a>(mut names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let first = names.next().unwrap_or_default();
    let shared = names.fold(first, |shared, name| {
        let same = shared.chars().zip(name.chars()).take_while(|(a, b)| a == b);
        &shared[..same.map(|(letter, _)| letter.len_utf8()).sum()]
    });
    let breaks = shared.match_indices(|letter: char| !letter.is_alphanumeric());
    let ends = breaks.map(|(at, text)| at + text.len()).take(8);
    let mut prefixes = Vec::from_iter(
        [0].into_iter()
            .chain(ends)
            .chain([shared.len()])
            .map(|end| &shared[..end]),
    );
    prefixes.dedup();
    prefixes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_repeated_and_unprintable_names_are_told_apart() {
        let names = distinct(["", "arm", "arm_3", "arm", "a\nb"], "bone");
        assert_eq!(names, ["bone_0", "arm", "arm_3", "arm_3_1", "a_b"]);
    }

    #[test]
    fn long_names_are_cut_between_letters() {
        let long = "é".repeat(40);
        let names = distinct([long.as_str(); 2], "bone");
        assert_eq!(names, ["é".repeat(29), "é".repeat(28) + "_1"]);
    }
}
