//! Which of a model's two rigs a glTF file has: the posable one of an export, or the stored one.

use super::bones;
use super::edited::Edited;
use super::renames::Renames;
use crate::document::Takes;
use crate::gltf::Asset;
use crate::measure::gaps;
use crate::posable::Posable;
use crate::{Document, Format, Result};
use ossicle_encoders::{Axes, Rig, Trs};

/// The part of a bone's length, and the radians, by which the same rest pose may differ.
const SLACK: f64 = 0.02;

/// How like a rig's rest pose that of the file is.
struct Likeness {
    /// Whether most bones have its lengths.
    has_lengths: bool,
    /// How many offsets and rotations are the same.
    matches: usize,
}

/// The posable rig of `model`, if `asset` has that.
pub(super) fn posable_in(
    asset: &Asset,
    document: &dyn Document,
    model: &Takes,
    map: &[(String, String)],
) -> Result<Option<Posable>> {
    let (posable, format) = (Posable::of(document, model)?, document.format());
    Ok(posable.filter(|posable| is_posable(asset, posable, format, &model.former_names, map)))
}

/// Names tell where the two rigs' differ, and else the rest poses.
pub(crate) fn is_posable(
    asset: &Asset,
    posable: &Posable,
    format: Format,
    former_names: &[String],
    map: &[(String, String)],
) -> bool {
    let likeness = |rig: &Rig, former_names: &[String]| {
        let (renames, stored) = (&mut Renames::new(map), &posable.stored);
        let bone_nodes = bones::pair(asset, rig, stored, former_names, renames, &mut Vec::new());
        Some(Likeness::of(&Edited::new(
            asset,
            rig,
            bone_nodes.ok()?,
            format,
        )))
    };
    match (
        likeness(&posable.rig, &[]),
        likeness(&posable.stored, former_names),
    ) {
        (Some(new), Some(old)) => {
            new.has_lengths && (!old.has_lengths || new.matches > old.matches)
        }
        (None, None) => {
            // The refusal should be in the names that the file has.
            let mut renamed = posable.rig.bones().iter().zip(posable.stored.bones());
            let is_given = |name: &str| asset.nodes.bones().iter().any(|node| node.name == name);
            renamed.any(|(new, old)| {
                new.name != old.name && is_given(&new.name) && !former_names.contains(&new.name)
            })
        }
        (new, _) => new.is_some(),
    }
}

impl Likeness {
    fn of(edited: &Edited<'_>) -> Self {
        let (found, bones) = (
            edited.bone_pose(edited.asset.nodes.rest_pose()),
            edited.rig.bones(),
        );
        let below_roots = (0..bones.len())
            .filter(|&bone| edited.bone_nodes[bone].is_some() && bones[bone].parent.is_some());
        let carried = |bone: usize| edited.format.axes().carry(bones[bone].rest, &Axes::GLTF);
        let pairs = Vec::from_iter(below_roots.map(|bone| [found[bone], carried(bone)]));
        let total =
            |side: usize| -> f64 { pairs.iter().map(|it| it[side].translation.length()).sum() };
        let scale = total(0) / total(1);
        let count = |holds: &dyn Fn(&Trs, &Trs, f64) -> bool| {
            let holds =
                |[found, rest]: &&[Trs; 2]| holds(found, rest, scale * rest.translation.length());
            pairs.iter().filter(holds).count()
        };
        let long = count(&|_, _, length| length > 0.0);
        let lengths =
            count(&|found, _, length| (found.translation.length() - length).abs() < SLACK * length);
        let offsets = count(&|found, rest, length| {
            found.translation.distance(rest.translation * scale) < SLACK * length
        });
        Self {
            has_lengths: 2 * lengths > long,
            matches: offsets + count(&|found, rest, _| gaps(found, rest).rotation < SLACK),
        }
    }
}
