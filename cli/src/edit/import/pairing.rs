//! Which node is which bone, and which animation which take, by name.

use crate::document::Take;
use crate::gltf::hierarchy::is_switch;
use crate::gltf::{Animation, Asset, names};
use anyhow::{Result, bail, ensure};
use ossicle_encoders::Rig;
use std::collections::{BTreeSet, HashMap};

/// The most names that one message lists.
const NAMES_SHOWN: usize = 5;

/// What `--map` says, and which of it has found a use.
pub(super) struct Renames<'a> {
    pairs: &'a [(String, String)],
    is_used: Vec<bool>,
}

/// How surely a name in the glTF file means one of the original's. The surest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Decorated,
    Exact,
    Mapped,
}

pub(super) fn parse_rename(text: &str) -> Result<(String, String), &'static str> {
    let (edited, original) = text.rsplit_once('=').ok_or("expected A=B")?;
    Ok((edited.into(), original.into()))
}

impl<'a> Renames<'a> {
    pub(super) fn new(pairs: &'a [(String, String)]) -> Self {
        let is_used = vec![false; pairs.len()];
        Self { pairs, is_used }
    }

    /// What `name` is paired with, among the things that `find` knows. Either order is understood.
    fn resolve(&mut self, name: &str, find: impl Fn(&str) -> Option<usize>) -> Option<usize> {
        let forwards = self.pairs.iter().map(|(a, b)| (a, b)).enumerate();
        let backwards = self.pairs.iter().map(|(a, b)| (b, a)).enumerate();
        let backwards = backwards.filter(|_| find(name).is_none());
        let (pair, found) = (forwards.chain(backwards))
            .filter(|(_, (edited, _))| *edited == name)
            .find_map(|(pair, (_, original))| Some((pair, find(original)?)))?;
        self.is_used[pair] = true;
        Some(found)
    }

    pub(super) fn check_all_used(&self) -> Result<()> {
        match self
            .pairs
            .iter()
            .zip(&self.is_used)
            .find(|(_, used)| !**used)
        {
            Some(((a, b), _)) => bail!("--map {a}={b} names no bone or clip of each file"),
            None => Ok(()),
        }
    }
}

/// Each bone's node. A bone may lack one only if it was plainly deleted, with all below it.
pub(super) fn bones(
    asset: &Asset,
    rig: &Rig,
    renames: &mut Renames<'_>,
    notes: &mut Vec<String>,
) -> Result<Vec<Option<usize>>> {
    let names = names::distinct(rig.bones().iter().map(|bone| bone.name.as_str()), "bone");
    let numbers = numbered(&names);
    let find = |name: &str| numbers.get(name).copied();
    let animated = asset.animations.iter().flat_map(Animation::nodes);
    let posed = BTreeSet::from_iter(asset.joints().chain(animated));
    let nodes = asset.nodes.bones();

    let mut claims = vec![Vec::new(); names.len()];
    for (node, stored) in nodes.iter().enumerate() {
        let name = &stored.name;
        let claim = (renames
            .resolve(name, find)
            .map(|bone| (bone, Likeness::Mapped)))
        .or_else(|| Some((find(name)?, Likeness::Exact)))
        .or_else(|| Some((find(names::without_copy_number(name))?, Likeness::Decorated)));
        if let Some((bone, likeness)) = claim {
            // A mesh or an empty may share a joint's name.
            claims[bone].push(((posed.contains(&node), likeness), node));
        }
    }
    let surest = |(claims, name): (Vec<_>, &String)| match surest(claims)[..] {
        [a, b, ..] => bail!("nodes {a} and {b} could both be bone `{name}`: export one armature"),
        ref one => Ok(one.first().copied()),
    };
    let bone_nodes: Vec<_> = (claims.into_iter().zip(&names).map(surest)).collect::<Result<_>>()?;

    let missing = (bone_nodes.iter().zip(&names)).filter(|(node, _)| node.is_none());
    let Some(missing) = list(missing.map(|(_, name)| name)) else {
        return Ok(bone_nodes);
    };
    let paired = BTreeSet::from_iter(bone_nodes.iter().flatten().copied());
    let strays = (posed.difference(&paired)).filter(|&&node| !is_switch(&asset.nodes, node));
    if let Some(strays) = list(strays.map(|&node| &nodes[node].name)) {
        bail!(
            "no node is bone {missing}, and no bone is node {strays}: pair them with --map NODE=BONE"
        );
    }
    let is_orphan = |(bone, node): (&ossicle_encoders::Bone, &Option<usize>)| {
        node.is_some()
            && bone
                .parent
                .is_some_and(|parent| bone_nodes[parent].is_none())
    };
    ensure!(
        !paired.is_empty() && !rig.bones().iter().zip(&bone_nodes).any(is_orphan),
        "no node is bone {missing}: export every bone"
    );
    notes.push(format!(
        "no node is bone {missing}, whose motion stays as it was"
    ));
    Ok(bone_nodes)
}

/// The takes that the file has an animation for, in order.
pub(super) fn takes<'a>(
    asset: &'a Asset,
    takes: &'a [Take],
    renames: &mut Renames<'_>,
    notes: &mut Vec<String>,
) -> Result<Vec<(&'a Take, &'a Animation)>> {
    let names = names::distinct(takes.iter().map(|take| take.name.as_str()), "clip");
    let numbers = numbered(&names);
    let by_name_or_clip = |name: &str| {
        let by_clip = |clip| takes.iter().position(|take| take.clips.contains(&clip));
        (numbers.get(name).copied()).or_else(|| by_clip(name.parse().ok()?))
    };
    let animations = &asset.animations;
    ensure!(!animations.is_empty(), "the glTF file has no animation");
    let only_take = (takes.len() == 1 && animations.len() == 1).then_some(0);

    let mut claims = vec![Vec::new(); takes.len()];
    for (number, Animation { name, .. }) in animations.iter().enumerate() {
        let claim = match renames.resolve(name, by_name_or_clip) {
            Some(take) => Some((take, true)),
            None => named_within(name, &numbers)
                .or(only_take)
                .map(|take| (take, false)),
        };
        // A decorated name is as likely to be the edit as the plain one, so only `--map` decides.
        if let Some((take, is_mapped)) = claim {
            claims[take].push((is_mapped, number));
        }
    }
    let mut pairs = Vec::new();
    let mut unpaired = BTreeSet::from_iter(0..animations.len());
    for ((take, name), claims) in takes.iter().zip(&names).zip(claims) {
        match surest(claims)[..] {
            [] => {}
            [number] => {
                unpaired.remove(&number);
                pairs.push((take, &animations[number]));
            }
            [a, b, ..] => {
                let (a, b) = (&animations[a].name, &animations[b].name);
                bail!(
                    "`{a}` and `{b}` could both be `{name}`: choose one with --map ANIMATION={name}"
                );
            }
        }
    }
    if let Some(unpaired) = list(unpaired.iter().map(|&number| &animations[number].name)) {
        let known = list(names.iter()).unwrap_or_default();
        let advice = format!("pair it with one of {known} by --map ANIMATION=CLIP");
        ensure!(!pairs.is_empty(), "no clip is called {unpaired}: {advice}");
        notes.push(format!("left out {unpaired}: to import one, {advice}"));
    }
    Ok(pairs)
}

fn numbered(names: &[String]) -> HashMap<&str, usize> {
    names.iter().map(String::as_str).zip(0..).collect()
}

/// The claimants that share the highest rank.
fn surest<Rank: Ord + Copy>(claims: Vec<(Rank, usize)>) -> Vec<usize> {
    let highest = claims.iter().map(|&(rank, _)| rank).max();
    let surest = claims
        .into_iter()
        .filter(|&(rank, _)| Some(rank) == highest);
    surest.map(|(_, claimant)| claimant).collect()
}

/// The longest known name that is a run of whole words in `name`, as in `Armature|walk_Armature.001`.
fn named_within(name: &str, known: &HashMap<&str, usize>) -> Option<usize> {
    let breaks = name.match_indices(|letter: char| !letter.is_alphanumeric());
    let breaks: Vec<_> = breaks.take(names::MOST_BYTES).collect();
    let starts = [0]
        .into_iter()
        .chain(breaks.iter().map(|(at, text)| at + text.len()));
    let ends = breaks.iter().map(|&(at, _)| at).chain([name.len()]);
    let runs = starts.flat_map(|start| ends.clone().filter_map(move |end| name.get(start..end)));
    runs.filter(|run| run.len() <= names::MOST_BYTES)
        .filter_map(|run| Some((run.len(), *known.get(run)?)))
        .max()
        .map(|(_, number)| number)
}

/// The first few of `names`, quoted, or `None` for none.
pub(super) fn list<'a>(mut names: impl Iterator<Item = &'a String>) -> Option<String> {
    let quoted = names
        .by_ref()
        .take(NAMES_SHOWN)
        .map(|name| format!("`{name}`"));
    let shown = Vec::from_iter(quoted).join(", ");
    match names.count() {
        0 => Some(shown).filter(|shown| !shown.is_empty()),
        more => Some(format!("{shown} and {more} more")),
    }
}
