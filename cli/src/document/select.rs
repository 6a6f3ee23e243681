//! What `--clip` chooses.

use super::{ClipInfo, Document, Extent, Take};
use crate::limits;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeSet;

/// The clips with these `numbers` in file order, or all of them for none.
pub fn select_clips(document: &dyn Document, numbers: &[usize]) -> Result<Vec<ClipInfo>> {
    let mut clips = document.clips()?;
    check_present(numbers, clips.iter().map(|info| info.clip).collect())?;
    clips.retain(|info| numbers.is_empty() || numbers.contains(&info.clip));
    Ok(clips)
}

/// The takes that play any clip of `numbers`, or all for none. Empty slots are left out.
pub fn select_takes(document: &dyn Document, numbers: &[usize]) -> Result<Vec<Take>> {
    let mut takes = document.takes()?;
    takes.retain(|take| !take.is_empty);
    check_present(
        numbers,
        takes.iter().flat_map(|take| take.clips.clone()).collect(),
    )?;
    takes.retain(|take| numbers.is_empty() || take.clips.iter().any(|clip| numbers.contains(clip)));
    ensure!(!takes.is_empty(), "it has no clip that can be played");
    Ok(takes)
}

/// The extent of each of `takes` that is not empty, unless together they are past the limits.
pub fn check_takes<'a>(
    document: &dyn Document,
    takes: impl IntoIterator<Item = &'a Take>,
) -> Result<Vec<Extent>> {
    let extents = (takes.into_iter().filter(|take| !take.is_empty))
        .map(|take| document.extent(take).with_context(|| take.name.clone()))
        .collect::<Result<Vec<_>>>()?;
    limits::check_motions(extents.iter().map(|extent| (extent.bones, extent.frames)))?;
    Ok(extents)
}

fn check_present(numbers: &[usize], present: BTreeSet<usize>) -> Result<()> {
    let Some(missing) = numbers.iter().find(|number| !present.contains(number)) else {
        return Ok(());
    };
    match present.first().zip(present.last()) {
        Some((first, last)) if (first..last).contains(&missing) => {
            bail!("clip {missing} is an empty slot")
        }
        Some((first, last)) => {
            bail!("there is no clip {missing} to play: they run from {first} to {last}")
        }
        None => bail!("there is no clip {missing}: the file has none"),
    }
}
