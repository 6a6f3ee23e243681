//! How the files of a PC model are named: `??da`, `??aa` and `??am` on in `battle.lgp`, and
//! `NAME.a00`, `NAME.d` and `NAME.p00` on in `magic.lgp`.

/// Suffixes count in two letters, from `aa` as 0.
const FIRST_TEXTURE: usize = 2;
const FIRST_MESH: usize = 12;
/// Weapons run from `ck` to `cz`.
const FIRST_WEAPON: usize = 62;
pub(super) const WEAPON_COUNT: usize = 16;

/// The two letters of a model, if `name` is those and `suffix` in any letter case.
pub(super) fn battle_prefix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (prefix, rest) = name.split_at_checked(2)?;
    let is_word = prefix.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (is_word && rest.eq_ignore_ascii_case(suffix)).then_some(prefix)
}

/// The skeleton that goes with `pack`.
pub(super) fn skeleton(pack: &str) -> String {
    match battle_prefix(pack, "da") {
        Some(prefix) => format!("{prefix}aa"),
        None => format!("{}.d", stem(pack)),
    }
}

/// The mesh of `bone`. The root has none, unless it is the only bone.
pub(super) fn mesh(skeleton: &str, bone: usize) -> String {
    let index = bone.saturating_sub(1);
    match battle_prefix(skeleton, "aa") {
        Some(prefix) => lettered(prefix, FIRST_MESH + index),
        None => format!("{}.p{index:02}", stem(skeleton)),
    }
}

/// The mesh of weapon `index`. In `magic.lgp`'s scheme, weapons follow the meshes of the bones.
pub(super) fn weapon(skeleton: &str, bone_count: usize, index: usize) -> String {
    match battle_prefix(skeleton, "aa") {
        Some(prefix) => lettered(prefix, FIRST_WEAPON + index),
        None => mesh(skeleton, bone_count.max(2) + index),
    }
}

/// Texture `index`: `??ac` on, or `NAME.t00` on.
pub(super) fn texture(skeleton: &str, index: usize) -> String {
    match battle_prefix(skeleton, "aa") {
        Some(prefix) => lettered(prefix, index.saturating_add(FIRST_TEXTURE)),
        None => format!("{}.t{index:02}", stem(skeleton)),
    }
}

/// The most bones whose meshes have names of their own beside `skeleton`.
pub(super) fn most_bones(skeleton: &str) -> usize {
    battle_prefix(skeleton, "aa").map_or(usize::MAX, |_| 1 + FIRST_WEAPON - FIRST_MESH)
}

fn lettered(prefix: &str, index: usize) -> String {
    let [high, low] = [index / 26, index].map(|digit| char::from(b'a' + (digit % 26) as u8));
    format!("{prefix}{high}{low}")
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
