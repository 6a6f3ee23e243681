//! The role that the game gives an action, told from its clip's name.

use alloc::{string::String, vec::Vec};

/// What the game's list calls an extra: it plays in no turn of a battle.
const NEUTRAL: u16 = 0xF0;

/// Each role and the words that name it. The first that a name has wins, as in `idle_hit`.
const KINDS: [(u16, &[&str]); 10] = [
    (0xE0, &["death", "die", "dies", "dying", "dead"]),
    (0x10, &["hurt", "hit", "damage", "damaged", "flinch"]),
    (0x20, &["block", "blocking", "guard", "defend", "parry"]),
    (0x70, &["counter", "counterattack"]),
    (0x00, &["idle"]),
    (0x80, &["special"]),
    (0x40, &["magic", "cast", "casting", "spell", "spellcast"]),
    (0x50, &["item"]),
    (0x60, &["shoot", "shooting", "throw", "ranged"]),
    (0x30, &["attack", "melee", "slash", "punch", "kick"]),
];

/// The kind of action for a clip called `name`, such as `Armature|HitReact_02`.
pub(super) fn of(name: &str) -> u16 {
    let words = words(name);
    let is_named = |names: &[&str]| words.iter().any(|word| names.contains(&word.as_str()));
    (KINDS.iter().find(|(_, names)| is_named(names))).map_or(NEUTRAL, |&(kind, _)| kind)
}

/// In lower case. A word ends at anything but a letter, and before a capital after a small letter.
fn words(name: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for letter in name.chars() {
        if !previous.is_alphabetic() || previous.is_lowercase() && letter.is_uppercase() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.push(letter.to_ascii_lowercase());
        }
        previous = letter;
    }
    words
}
