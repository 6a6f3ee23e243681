//! Animations that are none of the original's clips, where the format can gain clips.

use super::clips::{take_names, undecorated};
use super::edited::Edited;
use crate::document::Takes;
use crate::{Document, Result, limits};

/// Gives `model` a take under the name that each animation asks for, by `map` or else its own.
pub(super) fn make_room(
    edited: &Edited<'_>,
    document: &dyn Document,
    model: &mut Takes,
    map: &[(String, String)],
) -> Result<()> {
    let (carriers, known) = (edited.hierarchy.carriers(), take_names(&model.list));
    let animations = edited.asset.animations.iter();
    for animation in animations.filter(|it| it.nodes().any(|node| carriers[node])) {
        let mapped = map.iter().find_map(|(from, to)| match &animation.name {
            name if name == from => Some(to),
            name => (name == to && known.contains(from)).then_some(from),
        });
        let name = match mapped {
            Some(name) if name.parse::<usize>().is_ok() => continue,
            Some(name) => name,
            None if known.contains(&animation.name) => continue,
            None => undecorated(&animation.name),
        };
        if known.iter().any(|known| known == name) {
            continue;
        }
        let Some(mut take) = document.take_for(name, model)? else {
            break;
        };
        match model.list.iter_mut().find(|old| old.clips == take.clips) {
            Some(old) => old.name = take.name,
            None => {
                take.rate = animation.key_rate.unwrap_or(take.rate);
                model.list.push(take);
                limits::CLIPS.check(model.list.len() as u64)?;
            }
        }
    }
    Ok(())
}
