//! Which bone of the source drives each bone of the target.

use super::performer::Performer;
use crate::Result;
use crate::error::{RetargetFault, ensure};
use crate::gltf::names::Prefixes;
use ossicle_encoders::Humanoid;
use std::collections::{BTreeMap, HashMap};

/// For each bone of the target, the source's bone, if any.
pub(super) type Pairs = Vec<Option<usize>>;

/// What the user's map says, in bones.
#[derive(Default)]
pub(super) struct Map {
    /// For some bones of the target, their source or that they have none.
    sources: BTreeMap<usize, Option<usize>>,
    /// Bones of the source that drive only what the map gives them.
    unused: Vec<usize>,
}

impl Map {
    /// `names` are pairs of the source's bone and the target's. An empty one leaves the other unpaired.
    pub(super) fn new(
        names: &[(String, String)],
        source: &Performer,
        target: &Performer,
    ) -> Result<Self> {
        let find = |side: &Performer, which, name: &String| match name.trim() {
            "" => Ok(None),
            name => side
                .bone(name)
                .map(Some)
                .ok_or(RetargetFault::NoSuchBone(which, name.into())),
        };
        let mut map = Self::default();
        for (from, to) in names {
            match (find(source, "source", from)?, find(target, "target", to)?) {
                (from, Some(bone)) => ensure!(
                    *map.sources.entry(bone).or_insert(from) == from,
                    RetargetFault::PairedTwice(to.clone())
                ),
                (from, None) => map.unused.extend(from),
            }
        }
        Ok(map)
    }

    /// Whether it says nothing that `pairs` do not.
    pub(super) fn agrees_with(&self, pairs: &Pairs) -> bool {
        self.unused.is_empty()
            && self
                .sources
                .iter()
                .all(|(&bone, &from)| pairs[bone] == from)
    }

    /// A side that is no plain humanoid, or was misread, gets its limbs from the other.
    fn lend_limbs(&self, source: &mut Performer, target: &mut Performer) {
        if let (None, Some(humanoid)) = (&source.humanoid, &target.humanoid) {
            source.adopt_limbs(humanoid, |bone| *self.sources.get(&bone)?);
        }
        if let Some(humanoid) = source
            .humanoid
            .as_ref()
            .filter(|_| !self.sources.is_empty())
        {
            let order = target.rig().parents_first().to_vec();
            let is_driven = |bone: &usize, from| self.sources.get(bone) == Some(&Some(from));
            target.adopt_limbs(humanoid, |from| {
                order.iter().copied().find(|bone| is_driven(bone, from))
            });
        }
    }
}

/// By the map, then by the parts of two humanoids, then by names. Unless both end up humanoids, neither does.
pub(super) fn pair(source: &mut Performer, target: &mut Performer, map: &Map) -> Result<Pairs> {
    map.lend_limbs(source, target);
    let (mut pairs, namesakes) = (
        vec![None; target.rig().bone_count()],
        namesakes(source, target),
    );
    if let (Some(from), Some(to)) = (&source.humanoid, &target.humanoid) {
        parts(to, from).for_each(|(bone, from)| pairs[bone] = Some(from));
        // Fingers and the like, where both rigs come from one tool.
        for &bone in target.rig().parents_first() {
            let parent = target.rig().bones()[bone]
                .parent
                .and_then(|parent| pairs[parent]);
            let is_below =
                |&from: &usize| parent.is_some() && source.rig().bones()[from].parent == parent;
            pairs[bone] = pairs[bone].or(namesakes[bone].filter(is_below));
        }
    } else {
        let which = match (source.humanoid.take(), target.humanoid.take()) {
            (None, None) => "the source and the target",
            (None, _) => "the source",
            _ => "the target",
        };
        if 2 * namesakes.iter().flatten().count() > pairs.len() {
            pairs = namesakes;
        } else {
            ensure!(
                map.sources.values().any(Option::is_some),
                RetargetFault::NeedsMap(which)
            );
        }
    }
    for pair in &mut pairs {
        pair.take_if(|from| map.unused.contains(from));
    }
    map.sources
        .iter()
        .for_each(|(&bone, &from)| pairs[bone] = from);
    Ok(pairs)
}

/// Each part of `to`, with the same of `from`. A part that `from` lacks moves with the one it hangs on.
fn parts<'a>(to: &'a Humanoid, from: &'a Humanoid) -> impl Iterator<Item = (usize, usize)> + 'a {
    // The ends of two chains go together, and the bones before them by their share of the way.
    let along = |to: &'a [usize], from: &'a [usize], base: usize| {
        let source =
            move |place: usize| ((place + 1) * from.len()).div_ceil(to.len()).checked_sub(1);
        (to.iter().enumerate())
            .map(move |(place, &bone)| (bone, source(place).map_or(base, |it| from[it])))
    };
    let limbs = [
        (&to.arms, &from.arms, from.chest()),
        (&to.legs, &from.legs, from.hips),
    ];
    let limbs = limbs.into_iter().flat_map(|(to, from, holder)| {
        to.iter().zip(from).flat_map(move |(to, from)| {
            to.girdle
                .iter()
                .map(move |&bone| (bone, holder))
                .chain(to.paired_with(from))
        })
    });
    (to.pelvis.iter().map(|&bone| (bone, from.hips)))
        .chain(along(&to.spine, &from.spine, from.hips))
        .chain(along(&to.neck, &from.neck, from.chest()))
        .chain(to.head.zip(from.head))
        .chain(limbs)
}

/// For each bone of the target, the source's of the same name, but for a prefix on all.
fn namesakes(source: &Performer, target: &Performer) -> Pairs {
    let known = source.given_names();
    let mut numbers: HashMap<_, _> = known.iter().map(String::as_str).zip(0..).collect();
    numbers.remove("");
    let given = target.given_names().iter().map(String::as_str);
    let prefixes = Prefixes::between(given.clone(), known);
    let mut pairs =
        Vec::from_iter(given.map(|name| prefixes.find(name, |name| numbers.get(name).copied())));
    pairs.resize(target.rig().bone_count(), None);
    pairs
}
