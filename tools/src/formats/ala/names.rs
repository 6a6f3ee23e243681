//! File names, which are all that ties a clip to its model: `<model>_<type>_<nn>.ala`.

use crate::Source;

/// The kinds of clip that Forces of Corruption looks for. One is misspelt in the game.
const TYPES: &str = "\
    alarm attack attackflinchb attackflinchf attackflinchl attackflinchr attackidle attention \
    block_blaster bombtoss build ca_die celebrate choke chokedeath cinematic close \
    contaiminate_loop contaminate_attack contaminate_release crouchidle crouchmove crouchturnl \
    crouchturnr crushed demolition deploy deployed_ca_die deployed_die die eat_attack eaten_die \
    fb_attack fb_hold fb_release fire_die fire_move fl_attack fl_die flame_attack flinchb \
    flinchf flinchl flinchr flyidle flyland flylanddrop flylandidle force_reveal_begin \
    force_reveal_end force_reveal_loop force_run ftk_attack ftk_die ftk_hold ftk_release \
    fw_attack fw_die hacking hc_draw hc_lose hc_win heal hold idle idle_blockblaster jump land \
    move move_endfour move_endone move_endthree move_endtwo movestart open pad_build pad_sell \
    pound_attack powerdown powerup redirect_blaster repairing rope_drop rope_lift ropeland \
    ropeslide rotate self_destruct shield_off shield_on space_idle special_a special_b special_c \
    spinmove sword_catch sword_control sword_throw swordspin takeoff talk talkgesture \
    talkquestion trans troopdrop turnl turnl_begin turnl_end turnl_half turnl_quarter turnr \
    turnr_begin turnr_end turnr_half turnr_quarter undeploy walk walkmove warning";

/// The names that a clip's model may have, longest first. The model's own name may hold underscores.
pub(super) fn model_names(clip: &Source) -> Vec<String> {
    let name = clip.name();
    let stem = stem(&name);
    let ends = [stem.len()]
        .into_iter()
        .chain(stem.rmatch_indices('_').map(|(end, _)| end));
    ends.map(|end| format!("{}.alo", &stem[..end])).collect()
}

/// The lower-case name of the model that a clip called `name` belongs to, among those `beside` it.
/// Bones cannot tell two such models apart, so it is the one with the longest name.
pub(super) fn owner(name: &str, beside: &Source) -> Option<String> {
    let names = model_names(&Source::from_bytes(name, []));
    (names.into_iter().filter(|_| name.ends_with(".ala"))).find(|model| has(beside, model))
}

/// The lower-case names of the clips that belong to `model`, in order.
pub(super) fn clips_of(model: &Source) -> Vec<String> {
    let own = model.name();
    let is_own = |name: &&str| owner(name, model).is_some_and(|owner| owner == own);
    let names = model.neighbour_names(stem(&own)).filter(is_own);
    names.map(String::from).collect()
}

/// What follows the name of `model` in `name`, or else all of that.
pub(super) fn rest_of<'a>(name: &'a str, model: &Source) -> &'a str {
    let own = model.name();
    let is_model = |&(end, _): &(usize, _)| name[..end].to_lowercase() == stem(&own);
    let end = name.match_indices('_').find(is_model);
    end.map_or(name, |(end, _)| &name[end + 1..])
}

/// Whether `action`, in lower case, is one of the game's types with no number.
pub(super) fn is_type(action: &str) -> bool {
    TYPES.split(' ').any(|known| known == action)
}

/// Whether the game finds `action`, in lower case. It stops at the first number that is not `taken`.
pub(super) fn is_found(action: &str, taken: impl Fn(&str) -> bool) -> bool {
    let Some((kind, _)) = action.rsplit_once('_').filter(|(kind, _)| is_type(kind)) else {
        return false;
    };
    (numbered(kind).take_while(|name| taken(name))).any(|name| name == action)
}

/// `kind_00`, `kind_01` and so on.
pub(super) fn numbered(kind: &str) -> impl Iterator<Item = String> {
    (0..).map(move |number: u32| format!("{kind}_{number:02}"))
}

/// Whether a file with this lower-case `name` is `beside` another.
pub(super) fn has(beside: &Source, name: &str) -> bool {
    beside.neighbour_names(name).next() == Some(name)
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
