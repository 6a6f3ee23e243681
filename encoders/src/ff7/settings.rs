//! What a model's settings and slot numbers tell: which clips loop, what each is for, and the weapon's
//! hand.
//!
//! No clip says that it loops, and its poses are a poor guide. A loop is [open](ossicle::Seam::Open), and a weapon clip goes with its body clip. The clips of
//! limit breaks and effects play once.

use alloc::vec::Vec;

/// Where a player's settings name the node that carries the weapon.
const WEAPON_HAND: usize = 0x18;
/// Where the offsets of the action scripts start in a model's settings.
const SCRIPT_TABLE: usize = 0x68;
/// A player has this many scripts, and an enemy 32.
const MOST_SCRIPTS: usize = 74;
/// A byte below this plays that body slot once.
const FIRST_COMMAND: u8 = 0x8E;
/// Other commands have arguments that could pass for a loop's ending, but not in so short a script.
const LONGEST_LOOP_SCRIPT: usize = 8;
/// Only a player has more slots, counting those of its weapon.
const MOST_ENEMY_SLOTS: usize = 64;

/// The body slots that the action scripts loop, in order, or `None` if there are no scripts.
///
/// `settings` is the second section of a PlayStation player or enemy, or a PC `??ab` file.
pub fn loops_by_scripts(settings: &[u8]) -> Option<Vec<usize>> {
    let mut starts = script_starts(settings)?;
    starts.push(settings.len());
    starts.sort_unstable();
    let scripts = starts.windows(2).map(|ends| &settings[ends[0]..ends[1]]);
    let mut slots: Vec<usize> = scripts.filter_map(looped_slot).collect();
    slots.sort_unstable();
    slots.dedup();
    Some(slots)
}

/// The body slots that usually loop in a model with `slot_count` slots, its weapon's included:
/// a player's two idles, its run and its heavy hit, or an enemy's idle.
pub const fn loops_by_slot_numbers(slot_count: usize) -> &'static [usize] {
    if slot_count > MOST_ENEMY_SLOTS {
        &[0, 1, 7, 16]
    } else {
        &[0]
    }
}

/// What the game plays a body slot for, in a model with `slot_count` slots, where that is known.
pub const fn role_of_slot(slot: usize, slot_count: usize) -> Option<&'static str> {
    Some(match (slot, slot_count > MOST_ENEMY_SLOTS) {
        (0, _) => "idle",
        (1, false) | (15, true) => "hurt",
        (1, true) => "near_death",
        (2, true) => "victory",
        (3, true) => "step_forward",
        (4, true) => "step_back",
        (6, true) => "dead",
        (7, true) => "run_away",
        (8, true) => "cover",
        (9, true) => "item",
        (10, true) => "item_or_throw",
        (12, true) => "cast_start",
        (13, true) => "cast",
        (14, true) => "cast_end",
        (26, true) => "attack_start",
        (27, true) => "attack_approach",
        (28, true) => "attack_leave",
        (29, true) => "attack_land",
        (30, true) => "attack_strike",
        _ => return None,
    })
}

/// The bone that carries the weapon, if `settings` are a player's. An enemy's weapon follows none.
pub fn weapon_hand(settings: &[u8]) -> Option<usize> {
    let is_player = script_starts(settings)?.len() == MOST_SCRIPTS;
    let node = *settings.get(WEAPON_HAND)?;
    (is_player && node != 0).then_some(node.into())
}

/// Nothing counts the scripts, so the table ends where the first of them starts.
fn script_starts(settings: &[u8]) -> Option<Vec<usize>> {
    let words = settings.get(SCRIPT_TABLE..)?.as_chunks().0;
    let mut starts = Vec::new();
    for &word in words.iter().take(MOST_SCRIPTS) {
        let (start, at) = (
            u32::from_le_bytes(word) as usize,
            SCRIPT_TABLE + 4 * starts.len(),
        );
        if starts.contains(&at) {
            break;
        }
        starts.push(Some(start).filter(|&start| at < start && start <= settings.len())?);
    }
    (!starts.is_empty()).then_some(starts)
}

/// The slot that `script` plays just before it starts the idle script again.
fn looped_slot(script: &[u8]) -> Option<usize> {
    let len = script.iter().rposition(|&byte| byte != 0)? + 1;
    match script[..len] {
        [.., slot, 0xFE, 0xC0] | [.., slot, 0xC1] => {
            (slot < FIRST_COMMAND && len <= LONGEST_LOOP_SCRIPT).then_some(slot.into())
        }
        _ => None,
    }
}
