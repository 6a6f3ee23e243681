//! Which animation is which take, by name.

use super::edited::Edited;
use super::renames::{Renames, numbered, surest};
use crate::document::{Naming, Take, Takes, check_present};
use crate::error::{ImportFault, ensure};
use crate::gltf::{Animation, Asset, names};
use crate::text::list;
use crate::{Note, Result, Source};
use std::collections::HashMap;

/// What glTF format 1 calls the clip of a file that stores no name.
const UNNAMED: &str = "clip0";

/// An animation, and the take that it goes into.
pub(super) struct Pair<'a> {
    pub(super) take: &'a Take,
    pub(super) animation: &'a Animation,
    /// Whether it has the take's name, and so began as its export.
    pub(super) is_export: bool,
}

/// The take that an animation asks for.
#[derive(Clone, Copy)]
struct Claim {
    take: usize,
    is_mapped: bool,
    is_export: bool,
}

/// The takes that the file has an animation for, in order: of `clips`, or for none of all.
pub(super) fn pair<'a>(
    edited: &Edited<'a>,
    source: &Source,
    model: &'a Takes,
    clips: &[usize],
    renames: &mut Renames<'_>,
    notes: &mut Vec<Note>,
) -> Result<Vec<Pair<'a>>> {
    let (animations, takes) = (&edited.asset.animations, &model.list);
    ensure!(!animations.is_empty(), ImportFault::NoAnimation);
    check_present(clips, takes.iter().flat_map(|take| take.clips.clone()))?;
    clips
        .iter()
        .try_for_each(|&clip| take_of(takes, clip).transpose().map(drop))?;
    let names = take_names(takes);
    let claims = claims(animations, source, takes, &names, renames)?;

    // A decorated name is as likely to be the edit as the plain one, so only `--map` decides.
    let mut claimants = vec![Vec::new(); takes.len()];
    for (number, claim) in claims.iter().enumerate() {
        claim.inspect(|claim| claimants[claim.take].push((claim.is_mapped, number)));
    }
    let mut pairs = Vec::new();
    for ((take, name), claimants) in takes.iter().zip(&names).zip(claimants) {
        match surest(claimants)[..] {
            _ if !clips.is_empty() && !clips.contains(&take.clips[0]) => {}
            [] => {}
            [number] => pairs.push(Pair {
                take,
                animation: &animations[number],
                is_export: claims[number].is_some_and(|claim| claim.is_export),
            }),
            [a, b, ..] => {
                let [a, b] = [a, b].map(|number| animations[number].name.clone());
                return Err(ImportFault::AmbiguousClip(a, b, name.clone()).into());
            }
        }
    }
    let is_unserved = |take: &&Take| {
        clips.contains(&take.clips[0])
            && pairs.iter().all(|pair| pair.take.clips[0] != take.clips[0])
    };
    if let Some(take) = takes.iter().find(is_unserved) {
        return Err(ImportFault::NoAnimationFor(take.name.clone()).into());
    }
    let unpaired =
        (animations.iter().zip(&claims)).filter(|(_, claim)| claim.is_none() && clips.is_empty());
    let carriers = edited.hierarchy.carriers();
    let (lost, strays): (Vec<_>, Vec<_>) = (unpaired.map(|(animation, _)| animation))
        .partition(|animation| pairs.is_empty() || animation.nodes().any(|node| carriers[node]));
    if let Some(lost) = list(lost.iter().map(|animation| &animation.name)) {
        return Err(ImportFault::UnpairedClips(lost, list(&names).unwrap_or_default()).into());
    }
    notes.extend(list(strays.iter().map(|animation| &animation.name)).map(Note::StrayAnimations));
    Ok(pairs)
}

/// The clips of the takes of `model` that the animations of `asset` are meant for.
pub(super) fn claimed(
    asset: &Asset,
    source: &Source,
    model: &Takes,
    map: &[(String, String)],
) -> Vec<usize> {
    let claims = claims(
        &asset.animations,
        source,
        &model.list,
        &take_names(&model.list),
        &mut Renames::new(map),
    );
    let claims = claims.into_iter().flatten().flatten();
    claims
        .map(|claim| model.list[claim.take].clips[0])
        .collect()
}

pub(super) fn take_names(takes: &[Take]) -> Vec<String> {
    names::distinct(takes.iter().map(|take| take.name.as_str()), "clip")
}

fn claims(
    animations: &[Animation],
    source: &Source,
    takes: &[Take],
    names: &[String],
    renames: &mut Renames<'_>,
) -> Result<Vec<Option<Claim>>> {
    let mut numbers = numbered(names);
    if takes
        .first()
        .is_some_and(|take| take.naming == Naming::File)
    {
        numbers.entry(UNNAMED).or_insert(0);
    }
    let by_name_or_clip = |name: &str| {
        let with_role = |take: &Take| take.role.is_some() && take.is_called(name);
        let named = (numbers.get(name).copied()).or_else(|| takes.iter().position(with_role));
        named.map(Ok).or_else(|| take_of(takes, name.parse().ok()?))
    };
    let claim = |Animation { name, .. }: &Animation| {
        // A model at rest waits for any clip.
        let is_foreign = matches!(takes, [only] if only.frames > 1 && is_another_clip(name, only, &names[0], source));
        let named = named_within(name, &numbers).filter(|_| !is_foreign);
        let mapped = renames.resolve(name, by_name_or_clip).transpose()?;
        let is_alone = animations.len() == 1
            && matches!(takes, [only] if only.naming != Naming::Stored || only.frames <= 1);
        Ok(mapped
            .or(named)
            .or((is_alone && !is_foreign).then_some(0))
            .map(|take| Claim {
                take,
                is_mapped: mapped.is_some(),
                is_export: named == Some(take),
            }))
    };
    animations.iter().map(claim).collect()
}

/// The first take that plays `clip`, which must not be a weapon's.
fn take_of(takes: &[Take], clip: usize) -> Option<Result<usize>> {
    let place = takes.iter().position(|take| take.clips.contains(&clip))?;
    Some(match takes[place].clips[0] {
        body if body == clip => Ok(place),
        body => Err(ImportFault::WeaponSlot(clip, body).into()),
    })
}

/// Whether `name` is plainly that of another clip than `only`, which is exported as `own`.
fn is_another_clip(name: &str, only: &Take, own: &str, source: &Source) -> bool {
    let plain = undecorated(name).to_lowercase();
    if only.naming == Naming::Numbered {
        let is_numbered = ["clip", "model"].iter().any(|word| plain.starts_with(word))
            && plain.ends_with(|it: char| it.is_ascii_digit());
        return is_numbered && plain != own;
    }
    // The clips of one model share the start of their names.
    let (own, file) = (own.to_lowercase(), source.name());
    let sibling = plain.clone() + file.rfind('.').map_or("", |dot| &file[dot..]);
    let is_related = plain.split('_').next() == own.split('_').next()
        || source.neighbour_names(&sibling).next() == Some(&sibling);
    only.naming == Naming::File && plain != own && plain != UNNAMED && is_related
}

/// `name` without what Blender adds to an action's.
pub(super) fn undecorated(name: &str) -> &str {
    let plain = names::without_copy_number(name.rsplit('|').next().unwrap_or(name));
    plain.strip_suffix("_Armature").unwrap_or(plain)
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
