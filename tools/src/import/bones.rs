//! Which node is which bone, by name.

use super::renames::{Renames, numbered, surest};
use crate::error::{ImportFault, ensure};
use crate::gltf::hierarchy::is_switch;
use crate::gltf::{Animation, Asset, names};
use crate::text::list;
use crate::{Note, Result};
use ossicle_encoders::{Bone, Rig, Trs};
use std::collections::{BTreeSet, HashMap};
use std::mem;

/// How surely a name in the glTF file means one of the original's. The surest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Decorated,
    Exact,
    Mapped,
}

/// Each bone's node. A bone may lack one only if it was plainly deleted, with all below it, or is
/// one that a format adds: a root, or a helper. A format that stores no names may have `former_names`.
/// A map may also call a bone what the `stored` rig does.
pub(super) fn pair(
    asset: &Asset,
    rig: &Rig,
    stored: &Rig,
    former_names: &[String],
    renames: &mut Renames<'_>,
    notes: &mut Vec<Note>,
) -> Result<Vec<Option<usize>>> {
    let animated = asset.animations.iter().flat_map(Animation::nodes);
    let mut posed = BTreeSet::from_iter(asset.joints().chain(animated));
    posed.retain(|&node| !is_switch(&asset.nodes, node));
    let nodes = asset.nodes.bones();
    let given = posed.iter().map(|&node| nodes[node].name.as_str());
    let former = former_names
        .get(..rig.bone_count())
        .filter(|former| goes_by(former, rig, given.clone()));
    let is_helper = |bone: usize| former.is_some_and(|names| names[bone].is_empty());
    let names = match former {
        Some(former) => names::distinct(former.iter().map(String::as_str), "helper"),
        None => exported_names(rig),
    };
    let numbers = numbered(&names);
    let stored = exported_names(stored);
    let stored = numbered(&stored);
    let find = |name: &str| numbers.get(name).copied();
    let known = (0..names.len())
        .filter(|&bone| !is_helper(bone))
        .map(|bone| names[bone].clone());
    let known = Vec::from_iter(known);
    let prefixes = names::Prefixes::between(given, &known);

    let mut claims = vec![Vec::new(); names.len()];
    for (node, Bone { name, .. }) in nodes
        .iter()
        .enumerate()
        .filter(|&(node, _)| asset.in_scene[node])
    {
        let claim = (renames
            .resolve(name, |name| {
                find(name).or_else(|| stored.get(name).copied())
            })
            .map(|bone| (bone, Likeness::Mapped)))
        .or_else(|| Some((prefixes.find(name, find)?, Likeness::Exact)))
        .or_else(|| {
            Some((
                prefixes.find(names::without_copy_number(name), find)?,
                Likeness::Decorated,
            ))
        });
        if let Some((bone, likeness)) = claim {
            // A mesh or an empty may share a joint's name.
            claims[bone].push(((posed.contains(&node), likeness), node));
        }
    }
    part_namesakes(&mut claims, rig, nodes);
    let surest = |(claims, name): (Vec<_>, &String)| match surest(claims)[..] {
        [a, b, ..] => Err(ImportFault::AmbiguousBone(a, b, name.clone()).into()),
        ref one => Ok(one.first().copied()),
    };
    let bone_nodes: Vec<_> = (claims.into_iter().zip(&names).map(surest)).collect::<Result<_>>()?;

    let paired = BTreeSet::from_iter(bone_nodes.iter().flatten().copied());
    let has_added_root = (rig.bones().first()).is_some_and(|root| {
        root.name.eq_ignore_ascii_case("root") && root.rest == Trs::IDENTITY && !paired.is_empty()
    });
    let is_missing = |&bone: &usize| {
        bone_nodes[bone].is_none() && !(bone == 0 && has_added_root) && !is_helper(bone)
    };
    let Some(missing) = list((0..names.len()).filter(is_missing).map(|bone| &names[bone])) else {
        return Ok(bone_nodes);
    };
    if let Some(strays) = list(posed.difference(&paired).map(|&node| &nodes[node].name)) {
        return Err(ImportFault::UnpairedBones(missing, strays).into());
    }
    let is_orphan = |(bone, node): (&Bone, &Option<usize>)| {
        node.is_some() && bone.parent.as_ref().is_some_and(is_missing)
    };
    let has_orphans = rig.bones().iter().zip(&bone_nodes).any(is_orphan);
    ensure!(
        !paired.is_empty() && !has_orphans,
        ImportFault::MissingBones(missing)
    );
    notes.push(Note::DeletedBones(missing));
    Ok(bone_nodes)
}

/// Bones of one name are told apart by their parents' names, where their nodes share that name too.
fn part_namesakes<T: Copy>(claims: &mut [Vec<(T, usize)>], rig: &Rig, nodes: &[Bone]) {
    let (bones, mut firsts, mut by_parent) = (rig.bones(), HashMap::new(), HashMap::new());
    for (number, bone) in bones.iter().enumerate() {
        let first = *firsts.entry(&bone.name).or_insert(number);
        if let Some(parent) = bone.parent {
            by_parent
                .entry((first, &bones[parent].name))
                .or_insert(number);
        }
    }
    for first in firsts.into_values() {
        for (likeness, node) in mem::take(&mut claims[first]) {
            let parent = nodes[node]
                .parent
                .filter(|_| nodes[node].name == bones[first].name);
            let bone = parent.and_then(|parent| by_parent.get(&(first, &nodes[parent].name)));
            claims[*bone.unwrap_or(&first)].push((likeness, node));
        }
    }
}

fn exported_names(rig: &Rig) -> Vec<String> {
    names::distinct(rig.bones().iter().map(|bone| bone.name.as_str()), "bone")
}

/// Whether the `given` names are the `former` ones of the bones, and not those of an export.
fn goes_by<'a>(former: &[String], rig: &Rig, given: impl Iterator<Item = &'a str> + Clone) -> bool {
    let exported = exported_names(rig);
    let exported = numbered(&exported);
    let in_export = given.clone().filter(|name| exported.contains_key(name));
    2 * in_export.count() <= given.clone().count() && names::any_shared(given, former)
}
