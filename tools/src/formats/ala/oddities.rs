//! What is unusual about a clip.

use crate::text::count;
use ossicle::ala::Channel;
use ossicle_encoders::ala::{Clip, Pool, Vectors};
use std::collections::HashSet;

/// Where 16.16 ends.
const NARROW_LIMIT: f64 = 32768.0;

pub(super) fn of(clip: &Clip) -> Vec<String> {
    let mut names = HashSet::new();
    let bones = || clip.bones.iter();
    let counted = [
        (
            bones()
                .filter(|it| is_far(&it.translation) || is_far(&it.scale))
                .count(),
            "with values past 16.16",
        ),
        (
            bones().filter(|it| it.scale.keys.is_some()).count(),
            "with a scale track",
        ),
        (
            bones().filter(|it| it.steps.is_some()).count(),
            "with a step track",
        ),
        (
            bones().filter(|it| it.flag.is_none()).count(),
            "with no flag",
        ),
        (
            bones().filter(|it| !names.insert(&it.name)).count(),
            "with a repeated name",
        ),
    ];
    let counted = (counted.into_iter().filter(|&(number, _)| number > 0))
        .map(|(number, what)| format!("{} {what}", count(number, "bone")));
    let arrangements = || {
        let of_bones = bones().flat_map(|bone| [&bone.chunks, &bone.fields]);
        of_bones.chain([&clip.chunks, &clip.fields])
    };
    let order = if arrangements().any(|it| it.has_unknown()) {
        Some("unknown chunks")
    } else {
        arrangements()
            .any(|it| !it.0.is_empty())
            .then_some("chunks in an unusual order")
    };
    (counted
        .chain(clip.pools.iter().map(pool_oddity))
        .chain(order.map(Into::into)))
    .collect()
}

fn pool_oddity(pool: &Pool) -> String {
    let channel = match pool.channel {
        Channel::Translation => "translation",
        Channel::Rotation => "rotation",
        Channel::Scale => "scale",
    };
    if !pool.spare.is_empty() {
        format!("unused words in the {channel} pool")
    } else if pool.slots.iter().any(Option::is_some) {
        format!("{channel} slots out of bone order")
    } else {
        format!("an empty {channel} pool of width {}", pool.width)
    }
}

fn is_far(vectors: &Vectors) -> bool {
    let frames = 0..vectors.keys.as_ref().map_or(1, Vec::len);
    (frames.flat_map(|frame| vectors.value(frame).to_array()))
        .any(|value| !(-NARROW_LIMIT..NARROW_LIMIT).contains(&value))
}
