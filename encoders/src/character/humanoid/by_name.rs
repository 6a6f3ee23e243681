//! Limbs by the names that Mixamo, Rigify, 3ds Max Biped, Unreal, VRM and ALAMO give their bones.

use super::{Limb, Limbs};
use crate::{Character, Figure};
use alloc::{string::String, vec, vec::Vec};

/// What the upper, lower and end bones of a limb are called, the surest name first.
type Words = [&'static [&'static str]; 3];

const ARM: Words = [
    &[
        "upperarm", "armupper", "uparm", "bicep", "humerus", "arm", "shoulder",
    ],
    &["forearm", "lowerarm", "armlower", "elbow", "radius", "arm"],
    &["hand", "wrist", "arm"],
];
const LEG: Words = [
    &[
        "thigh", "upleg", "upperleg", "legupper", "femur", "leg", "hip",
    ],
    &[
        "shin", "calf", "lowerleg", "leglower", "knee", "tibia", "leg",
    ],
    &["foot", "ankle", "leg"],
];
/// Words that say nothing of which bone it is.
const FILLERS: [&str; 7] = ["bone", "joint", "jnt", "bind", "def", "c", "j"];
/// A rig with more bones of one part's name than this is no plain humanoid.
const MOST_NAMESAKES: usize = 16;

/// What a bone's name says.
pub(super) struct Label {
    /// 0 for the left and 1 for the right.
    side: Option<usize>,
    /// Its other words, in lower case.
    words: Vec<String>,
}

impl Label {
    pub(super) fn of(name: &str) -> Self {
        let (mut words, mut previous) = (Vec::<String>::new(), ' ');
        let mut letters = name.chars().peekable();
        while let Some(letter) = letters.next() {
            let leads_a_word = letters.peek().is_some_and(|next| next.is_lowercase());
            let is_capital = letter.is_uppercase() && (previous.is_lowercase() || leads_a_word);
            if letter.is_alphabetic() {
                if !previous.is_alphabetic() || is_capital {
                    words.push(String::new());
                }
                if let Some(word) = words.last_mut() {
                    word.extend(letter.to_lowercase());
                }
            }
            previous = letter;
        }
        let side_of = |word: &String| match word.as_str() {
            "l" | "left" | "lf" => Some(0),
            "r" | "right" | "rt" => Some(1),
            _ => None,
        };
        let side = words.iter().rev().find_map(side_of);
        words.retain(|word| side_of(word).is_none() && !FILLERS.contains(&word.as_str()));
        Self { side, words }
    }

    /// The place in `names` of its last two words, or else of its last.
    pub(super) fn rank(&self, names: &[&str]) -> Option<usize> {
        [2, 1].into_iter().find_map(|count| {
            let ending = self.words[self.words.len().checked_sub(count)?..].concat();
            names.iter().position(|&name| name == ending)
        })
    }
}

/// The side in a bone's `name`, 0 for the left, and what its twin's name has in common with it.
pub(in crate::character) fn side_and_rest(name: &str) -> Option<(usize, String)> {
    let Label { side, words } = Label::of(name);
    let digits = String::from_iter(name.chars().filter(char::is_ascii_digit));
    Some((side?, words.concat() + &digits))
}

pub(super) fn limbs(figure: &Figure<'_>, character: &Character) -> Option<Limbs> {
    let rig = figure.rig();
    let labels = Vec::from_iter(rig.bones().iter().map(|bone| Label::of(&bone.name)));
    let mut is_skinned = vec![false; labels.len()];
    for vertex in character.meshes.iter().flat_map(|mesh| &mesh.vertices) {
        if let Some(flag) = is_skinned.get_mut(vertex.main_bone()) {
            *flag = true;
        }
    }
    let limb = |words: &Words, side: usize| {
        // A control rig repeats the names on bones that move no vertex.
        let [uppers, lowers, ends] = words.map(|names| {
            let on_side = rig.parents_first().iter().copied();
            let on_side = on_side.filter(|&bone| labels[bone].side == Some(side));
            let mut named = Vec::from_iter(on_side.filter(|&it| labels[it].rank(names).is_some()));
            named.sort_by_key(|&bone| (!is_skinned[bone], labels[bone].rank(names)));
            named.truncate(MOST_NAMESAKES);
            named
        });
        let below = |above: usize, bones: &[usize]| {
            let is_below = |&bone: &usize| rig.lineage(bone).skip(1).any(|it| it == above);
            bones.iter().copied().find(is_below)
        };
        uppers.iter().find_map(|&upper| {
            let lower = below(upper, &lowers)?;
            let only_child = <[usize; 1]>::try_from(figure.children(lower)).ok();
            let end = below(lower, &ends).or(only_child.map(|[child]| child));
            Some(Limb::new(upper, lower, end))
        })
    };
    Some([
        limb(&ARM, 0)?,
        limb(&ARM, 1)?,
        limb(&LEG, 0)?,
        limb(&LEG, 1)?,
    ])
}
