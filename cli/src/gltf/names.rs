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
