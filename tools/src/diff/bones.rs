//! Which bone of one rig is which of another.

use super::pair::Side;
use std::collections::{HashMap, HashSet, VecDeque};

/// Pairs of a bone of the first and one of the second, in the first's order.
///
/// They are paired by name, or by the names that they had before a format with none was written.
/// Where names pair no more than half of the smaller rig, and both have as many bones, by number.
/// So are bones that have no name in either.
pub(super) fn pair([a, b]: &[Side<'_>; 2]) -> Vec<(usize, usize)> {
    let names = |side: &Side<'_>| {
        let own = Vec::from_iter(side.rig.bones().iter().map(|bone| bone.name.clone()));
        [own, side.takes.former_names.clone()]
    };
    let ([own_a, former_a], [own_b, former_b]) = (names(a), names(b));
    let candidates = [
        (&former_a, &former_b),
        (&former_a, &own_b),
        (&own_a, &former_b),
        (&own_a, &own_b),
    ];
    let mut pairs = (candidates
        .into_iter()
        .map(|(a, b)| by_name(a, b))
        .max_by_key(Vec::len))
    .unwrap_or_default();
    let counts = (a.rig.bone_count(), b.rig.bone_count());
    pairs.retain(|pair| pair.0 < counts.0 && pair.1 < counts.1);
    if counts.0 != counts.1 {
        return pairs;
    }
    if 2 * pairs.len() <= counts.0 {
        return (0..counts.0).zip(0..).collect();
    }
    let paired: HashSet<_> = pairs.iter().flat_map(|&(a, b)| [a, b]).collect();
    let is_nameless = |bone: usize| own_a[bone].is_empty() && own_b[bone].is_empty();
    let left = (0..counts.0).filter(|bone| is_nameless(*bone) && !paired.contains(bone));
    pairs.extend(left.map(|bone| (bone, bone)));
    pairs.sort_unstable();
    pairs
}

/// A name that repeats is paired in order. Writers number a bone that has none.
fn by_name(a: &[String], b: &[String]) -> Vec<(usize, usize)> {
    let mut unused = HashMap::<_, VecDeque<_>>::new();
    for (bone, name) in b.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        unused.entry(name.as_str()).or_default().push_back(bone);
    }
    let pair = |(bone, name): (usize, &String)| {
        let name = if name.is_empty() {
            &format!("bone_{bone}")
        } else {
            name
        };
        Some((bone, unused.get_mut(name.as_str())?.pop_front()?))
    };
    a.iter().enumerate().filter_map(pair).collect()
}
