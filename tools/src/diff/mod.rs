//! Which clips of two files differ, and by how much.

mod bones;
mod factor;
mod pair;

use crate::document::{OpenOptions, Takes};
use crate::error::Within;
use crate::gltf::Asset;
use crate::import::is_posable;
use crate::posable::Posable;
use crate::{Document, Format, Result, Source, WorstError, formats, limits};
use pair::{Pair, Side};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// How one clip differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// Its number in the first file that has it.
    pub clip: usize,
    /// The take in which it differs, if it has several.
    pub take: Option<String>,
    /// At least one.
    pub changes: Vec<Change>,
}

/// One way in which a clip differs. Pairs are the first file's value, then the second's.
#[derive(Clone, Debug, PartialEq, displaydoc::Display)]
#[non_exhaustive]
pub enum Change {
    /// only in the first
    Removed,
    /// only in the second
    Added,
    /// {0} bones against {1}
    Bones(usize, usize),
    /// {0} frames against {1}
    Frames(usize, usize),
    /// {0:.3} s against {1:.3} s
    Duration(f64, f64),
    /// visibility of bone {0} at {1:.3} s
    Visibility(String, f64),
    /// {0}
    Poses(WorstError),
}

/// What to compare, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// The second file should be the first at this many times the rate.
    pub factor: Option<u32>,
    /// How far from each bone the error is measured, in the first file's units.
    pub shell_distance: Option<f64>,
    /// How both files were opened.
    pub open: OpenOptions,
}

/// An opened file.
pub type Opened<'a> = (&'a Source, &'a dyn Document);

/// Compares two files as they play, in the axes and units of the first: bones by name, and frames
/// by time. How the values are stored makes no difference.
///
/// An edited copy seldom has the skeleton beside it, so it is given the other side's.
///
/// # Errors
/// If a clip cannot be decoded, or is past [`limits`].
pub fn diff(a: Opened<'_>, b: Opened<'_>, options: &DiffOptions) -> Result<Vec<Difference>> {
    let sources =
        [a, b].map(|(source, document)| (document.format() == Format::Gltf).then_some(source));
    let (lent_a, lent_b) = (
        on_skeleton_of(b, a, &options.open),
        on_skeleton_of(a, b, &options.open),
    );
    let (a, b) = (
        lent_a.as_deref().unwrap_or(a.1),
        lent_b.as_deref().unwrap_or(b.1),
    );
    let (posable_a, posable_b) = (posable_for(a, sources[1])?, posable_for(b, sources[0])?);
    let (view_a, view_b) = (
        posable_a.as_ref().map(|it| it.view(a)),
        posable_b.as_ref().map(|it| it.view(b)),
    );
    let (a, b) = (
        view_a.as_deref().unwrap_or(a),
        view_b.as_deref().unwrap_or(b),
    );
    let [clips_a, clips_b] = [clip_numbers(a)?, clip_numbers(b)?];
    let (models_a, models_b) = (a.models()?, b.models()?);
    let mut differences = Vec::new();
    if !numbers_alike(a.format(), b.format()) {
        // Takes are paired in their order.
        let each = |models: &[Takes]| {
            let single = |takes: &Takes| {
                Vec::from_iter(takes.list.iter().map(|take| takes.with([take.clone()])))
            };
            Vec::from_iter(models.iter().flat_map(single))
        };
        let (takes_a, takes_b) = (each(&models_a), each(&models_b));
        for (takes_a, takes_b) in takes_a.iter().zip(&takes_b) {
            let sides = [Side::new(a, takes_a)?, Side::new(b, takes_b)?];
            let take = &takes_a.list[0];
            let changes = Pair::new(&sides, options).takes(take, &takes_b.list[0], None);
            differences.extend(Difference::new(
                take.clips[0],
                Some(take.name.clone()),
                changes.within(&take.name)?,
            ));
        }
        let unpaired = |takes: &Takes, change| {
            Difference::new(
                takes.list[0].clips[0],
                Some(takes.list[0].name.clone()),
                vec![change],
            )
        };
        differences.extend(
            takes_a
                .iter()
                .skip(takes_b.len())
                .filter_map(|takes| unpaired(takes, Change::Removed)),
        );
        differences.extend(
            takes_b
                .iter()
                .skip(takes_a.len())
                .filter_map(|takes| unpaired(takes, Change::Added)),
        );
        return Ok(differences);
    }

    let homes = |models: &[Takes]| -> BTreeMap<_, _> {
        let clips = |(model, takes): (usize, &Takes)| {
            Vec::from_iter(
                takes
                    .list
                    .iter()
                    .flat_map(|take| &take.clips)
                    .map(|&clip| (clip, model)),
            )
        };
        models.iter().enumerate().flat_map(clips).collect()
    };
    let (homes_a, homes_b) = (homes(&models_a), homes(&models_b));
    let mut sides: Option<((usize, usize), [Side<'_>; 2])> = None;
    for &clip in clips_a.union(&clips_b) {
        if !(clips_a.contains(&clip) && clips_b.contains(&clip)) {
            let change = if clips_a.contains(&clip) {
                Change::Removed
            } else {
                Change::Added
            };
            differences.extend(Difference::new(clip, None, vec![change]));
            continue;
        }
        let found = match homes_a.get(&clip).copied().zip(homes_b.get(&clip).copied()) {
            Some(home) => {
                if sides.as_ref().is_none_or(|(current, _)| *current != home) {
                    sides = Some((
                        home,
                        [
                            Side::new(a, &models_a[home.0])?,
                            Side::new(b, &models_b[home.1])?,
                        ],
                    ));
                }
                (sides.iter())
                    .map(|(_, sides)| on_model(clip, sides, options))
                    .next()
                    .transpose()
            }
            None => Ok(None),
        };
        // A clip may hold more than its takes play, or be in none.
        let found = match found.within(format_args!("clip {clip}"))? {
            Some(found) if found.is_some() || a.format() != Format::X8pc => found,
            _ => Difference::new(
                clip,
                None,
                pair::clips(clip, [a, b], options).within(format_args!("clip {clip}"))?,
            ),
        };
        differences.extend(found);
    }
    Ok(differences)
}

/// The posable rig of the one model of `document`, if the `other` file is glTF that has it.
fn posable_for(document: &dyn Document, other: Option<&Source>) -> Result<Option<Posable>> {
    let (Some(other), false) = (other, document.format() == Format::Gltf) else {
        return Ok(None);
    };
    let [model] = &document.models()?[..] else {
        return Ok(None);
    };
    let (asset, format) = (Asset::open(other)?, document.format());
    let posable = Posable::of(document, model)?;
    Ok(posable.filter(|it| is_posable(&asset, it, format, &model.former_names, &[])))
}

/// How `clip` differs in the takes that play it: in the one where it is furthest off.
fn on_model(
    clip: usize,
    sides: &[Side<'_>; 2],
    options: &DiffOptions,
) -> Result<Option<Difference>> {
    let [takes_a, takes_b] = sides.each_ref().map(|side| {
        let playing = side
            .takes
            .list
            .iter()
            .filter(|take| take.clips.contains(&clip));
        BTreeMap::from_iter(playing.map(|take| (take.index, take)))
    });
    let pair = Pair::new(sides, options);
    let mut worst: Option<Difference> = None;
    for index in BTreeSet::from_iter(takes_a.keys().chain(takes_b.keys())) {
        let (take, changes) = match (takes_a.get(index), takes_b.get(index)) {
            (Some(a), Some(b)) => (a, pair.takes(a, b, Some(clip))?),
            // Keys in another file are missing only because that file is.
            (Some(take), None) | (None, Some(take)) if take.file.is_some() => continue,
            (Some(a), None) => (a, vec![Change::Removed]),
            (None, _) => (&takes_b[index], vec![Change::Added]),
        };
        let name = (takes_a.len().max(takes_b.len()) > 1).then(|| take.name.clone());
        let found = Difference::new(clip, name, changes);
        if found.as_ref().map(Difference::distance) > worst.as_ref().map(Difference::distance) {
            worst = found;
        }
    }
    Ok(worst)
}

/// Whether a clip's number means the same in both formats.
fn numbers_alike(a: Format, b: Format) -> bool {
    let is_model = |format| matches!(format, Format::X8pc | Format::Alo);
    a.family() == b.family() && is_model(a) == is_model(b)
}

fn clip_numbers(document: &dyn Document) -> Result<BTreeSet<usize>> {
    let clips = document.summary()?.clips;
    limits::check_motions(clips.iter().map(|info| (info.bones, info.frames.into())))?;
    Ok(clips.iter().map(|info| info.clip).collect())
}

/// `borrower` opened in the place of `lender`, if only that finds it a skeleton that fits.
fn on_skeleton_of(
    lender: Opened<'_>,
    borrower: Opened<'_>,
    options: &OpenOptions,
) -> Option<Box<dyn Document>> {
    let has_skeleton =
        |document: &dyn Document| document.takes(&[]).is_ok_and(|takes| takes.has_skeleton);
    if has_skeleton(borrower.1) || lender.1.format().family() != borrower.1.format().family() {
        return None;
    }
    let mut options = options.clone();
    options.format = Some(borrower.1.format());
    let is_model = matches!(lender.1.format(), Format::Ff7Psx | Format::X8pc)
        || ossicle::acl::Tracks::parse(&lender.0.bytes)
            .is_ok_and(|tracks| tracks.metadata().parents().is_some());
    if is_model {
        (options.skeleton).get_or_insert_with(|| lender.0.path.clone());
    }
    let moved = formats::open(&lender.0.with_bytes(borrower.0.bytes.clone()), &options).ok()?;
    (has_skeleton(&*moved) && moved.summary().is_ok()).then_some(moved)
}

impl Difference {
    fn new(clip: usize, take: Option<String>, changes: Vec<Change>) -> Option<Self> {
        (!changes.is_empty()).then_some(Self {
            clip,
            take,
            changes,
        })
    }

    fn distance(&self) -> f64 {
        let distance = |change: &Change| match change {
            Change::Poses(error) => error.distance,
            _ => 0.0,
        };
        self.changes.iter().map(distance).fold(0.0, f64::max)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changes: Vec<_> = self.changes.iter().map(Change::to_string).collect();
        write!(
            formatter,
            "clip {} differs: {}",
            self.clip,
            changes.join("; ")
        )?;
        (self.take.iter()).try_for_each(|take| write!(formatter, ", in {take}"))
    }
}
