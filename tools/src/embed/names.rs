//! The constants that clips and bones are called by.

use super::Constants;
use std::collections::{HashMap, HashSet};

/// The other constants of either language.
const RESERVED: [&str; 22] = [
    "ANIMATIONS",
    "ANIMATOR_WORDS",
    "BATCHES",
    "BONE_COUNT",
    "BONE_NAMES",
    "CHARACTER",
    "CLIPS",
    "CLIP_COUNT",
    "EMBEDDED_H",
    "FILES",
    "INFLUENCES",
    "INFLUENCE_BATCHES",
    "INVERSE_BIND",
    "MESH",
    "PARENTS",
    "POSITIONS",
    "PSX_UNITS",
    "REST",
    "SCRATCH_WORDS",
    "SKELETON",
    "TRIANGLES",
    "VERTEX_COUNT",
];

/// A different identifier in capitals for each clip and each bone.
pub(super) struct Names {
    pub(super) clips: Vec<String>,
    pub(super) bones: Vec<String>,
}

impl Names {
    pub(super) fn new(constants: &Constants) -> Self {
        let mut taken = HashSet::from(RESERVED.map(String::from));
        let clips = constants
            .clips
            .iter()
            .map(|clip| words(clip.name.as_bytes()));
        let bones = constants.bone_names.iter().map(|name| words(name));
        Self {
            clips: identifiers(clips.collect(), "CLIP", &mut taken),
            bones: identifiers(shortened(bones.collect()), "BONE", &mut taken),
        }
    }
}

/// The ASCII words of `name` in capitals. A capital after a small letter starts a word.
fn words(name: &[u8]) -> Vec<String> {
    let runs = name.split(|byte| !byte.is_ascii_alphanumeric());
    let words = runs
        .flat_map(|run| run.chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase())));
    words
        .map(|word| String::from_utf8_lossy(word).to_uppercase())
        .collect()
}

/// Drops a first word that most bones share and then a last one that is a number, wherever the
/// rest still tells the bone. So `b_Head_05` and `mixamorig:Head` are both `HEAD`.
fn shortened(mut names: Vec<Vec<String>>) -> Vec<Vec<String>> {
    let firsts = tally(names.iter().filter_map(|name| name.first().cloned()));
    let prefix = firsts
        .into_iter()
        .find(|&(_, count)| 4 * count > 3 * names.len())
        .map(|(word, _)| word);
    let is_number = |word: &String| word.bytes().all(|byte| byte.is_ascii_digit());
    for drops_number in [false, true] {
        let shorter = |name: &Vec<String>| match &name[..] {
            [rest @ .., last] if drops_number && is_number(last) => rest.to_vec(),
            [first, rest @ ..] if !drops_number && Some(first) == prefix.as_ref() => rest.to_vec(),
            whole => whole.to_vec(),
        };
        let counts = tally(names.iter().map(shorter));
        for name in &mut names {
            let short = shorter(name);
            if counts[&short] == 1 && starts_with_letter(&short.join("_")) {
                *name = short;
            }
        }
    }
    names
}

fn tally<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

fn starts_with_letter(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_ascii_alphabetic())
}

/// A name that is taken or unusable gets its `kind`, and then its number.
fn identifiers(names: Vec<Vec<String>>, kind: &str, taken: &mut HashSet<String>) -> Vec<String> {
    let identifier = |(number, words): (usize, Vec<String>)| {
        let name = words.join("_");
        let own = [name.clone(), format!("{name}_{kind}")]
            .into_iter()
            .filter(|_| starts_with_letter(&name));
        let numbered = (0..).map(|extra| format!("{kind}_{number}{}", "_".repeat(extra)));
        own.chain(numbered)
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default()
    };
    names.into_iter().enumerate().map(identifier).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bones(names: &[&str]) -> Vec<String> {
        let names = shortened(names.iter().map(|name| words(name.as_bytes())).collect());
        identifiers(
            names,
            "BONE",
            &mut HashSet::from(RESERVED.map(String::from)),
        )
    }

    #[test]
    fn a_shared_prefix_and_a_serial_number_are_dropped() {
        let found = bones(&[
            "b_Head_05",
            "b_RightHand_08",
            "b_Toe_1",
            "b_Toe_2",
            "_rootJoint",
        ]);
        assert_eq!(
            found,
            ["HEAD", "RIGHT_HAND", "TOE_1", "TOE_2", "ROOT_JOINT"]
        );
    }

    #[test]
    fn every_name_becomes_an_identifier_of_its_own() {
        let found = bones(&["mesh", "arm", "Arm", "ARM", "3d", "頭", "bone 5"]);
        assert_eq!(
            found,
            [
                "MESH_BONE",
                "ARM",
                "ARM_BONE",
                "BONE_3",
                "BONE_4",
                "BONE_5",
                "BONE"
            ]
        );
    }
}
