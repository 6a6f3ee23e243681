//! Two performers with one skeleton, between which motion passes as it is.

use super::pairs::Pairs;
use super::performer::Performer;
use crate::format::Family;
use crate::gltf::names;
use crate::measure::gaps;
use crate::posable::Posable;
use ossicle_encoders::{Axes, Motion, Rig};
use std::collections::HashMap;

/// The part of the figure's size, and the radians, that a trip through glTF may blur.
const SLACK: f64 = 1e-3;

pub(super) struct SameSkeleton<'a> {
    pub(super) pairs: Pairs,
    /// The source's space, and the target's with the unit that makes the two one size.
    axes: [Axes; 2],
    /// The target's posable rig, if the source has that.
    posable: Option<&'a Posable>,
}

impl<'a> SameSkeleton<'a> {
    pub(super) fn find(source: &Performer, target: &'a Performer) -> Option<Self> {
        let as_exported = || Self::on(source, target, Some(target.posable.as_ref()?));
        Self::on(source, target, None).or_else(as_exported)
    }

    fn on(source: &Performer, target: &Performer, posable: Option<&'a Posable>) -> Option<Self> {
        let (from, to) = (source.rig(), posable.map_or(target.rig(), |it| &it.rig));
        let names = |rig: &Rig| names::distinct(rig.bones().iter().map(|it| &*it.name), "bone");
        let numbers: HashMap<_, _> = names(from).into_iter().zip(0..).collect();
        let sources: Option<Vec<usize>> = names(to)
            .iter()
            .map(|name| numbers.get(name).copied())
            .collect();
        let sources = sources?;
        let bones =
            (to.bones().iter().zip(&sources)).map(|(own, &source)| [own, &from.bones()[source]]);

        let below_roots = bones.clone().filter(|[own, _]| own.parent.is_some());
        let length = |side: usize| -> f64 {
            below_roots
                .clone()
                .map(|it| it[side].rest.translation.length())
                .sum()
        };
        let (from_axes, to_axes) = (source.character.axes, target.character.axes);
        let scale = [
            from_axes.units_per_metre.recip() * to_axes.units_per_metre,
            1.0,
            length(0) / length(1),
        ];
        let scale = scale
            .into_iter()
            .find(|scale| (scale * length(1) - length(0)).abs() <= SLACK * length(0))?;
        let axes = [
            from_axes,
            to_axes.with_units_per_metre(from_axes.units_per_metre * scale),
        ];

        // Two FF7 files of one model rest in different clips.
        let rests_differ =
            posable.is_none() && source.family == Family::Ff7 && target.family == Family::Ff7;
        let size = to.size();
        let is_same = bones.clone().all(|[own, other]| {
            let gaps = gaps(&own.rest, &axes[0].carry(other.rest, &axes[1]));
            own.parent.map(|parent| sources[parent]) == other.parent
                && (gaps.translation <= SLACK * size || rests_differ && own.parent.is_none())
                && (gaps.rotation <= SLACK && gaps.scale <= SLACK || rests_differ)
        });
        is_same.then(|| Self {
            pairs: sources.iter().copied().map(Some).collect(),
            axes,
            posable,
        })
    }

    pub(super) fn transfer(&self, motion: &Motion) -> Motion {
        let sources = Vec::from_iter(self.pairs.iter().flatten().copied());
        let mut copy = Motion::from_fn(
            motion.rate,
            motion.frame_count(),
            sources.len(),
            |frame, bone| self.axes[0].carry(motion.pose(frame)[sources[bone]], &self.axes[1]),
        );
        for frame in 0..copy.frame_count() {
            if let Some(posable) = self.posable {
                let pose = posable.restored(copy.pose(frame));
                copy.pose_mut(frame).copy_from_slice(&pose);
            }
            for (shown, &source) in copy.visibility_mut(frame).iter_mut().zip(&sources) {
                *shown = motion.visibility(frame)[source];
            }
        }
        copy
    }
}
