//! Undoes what an export and an editor do to a rig without changing how it moves.
//!
//! The file may be scaled, its roots may hang from a transformed wrapper, and each bone's own axes
//! may be turned. There are only a few ways to read these from the rest pose, and the right one is
//! that under which most of the original's first frames come back.

use super::edited::Edited;
use super::noise::{self, Noise};
use super::original::Original;
use crate::error::ImportFault;
use crate::export::usual_scale;
use crate::format::Family;
use crate::gltf::hierarchy::{compose, in_scene, invert};
use crate::gltf::{Animation, decompose};
use crate::measure::same_channels;
use crate::{Note, Result};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Trs};

/// How many takes' first frames decide.
const PROBES: usize = 8;
/// A measured scale this near a known one is that one.
const SCALE_SLACK: f64 = 1e-4;
/// The same where the file has the lengths that the format rounded.
const ROUNDED_SCALE_SLACK: f64 = 1e-2;

/// The part by which a bone's length may differ in the same skeleton.
const LENGTH_SLACK: f64 = 0.02;

/// One way to read the file's poses as the original's.
#[derive(Clone)]
pub(super) struct Alignment<'a> {
    pub(super) edited: &'a Edited<'a>,
    /// What the user should know of it.
    pub(super) notes: Vec<Note>,
    /// For each bone, the radians by which its axes are uncertain.
    pub(super) axis_errors: Vec<f64>,
    /// Applied to the roots from outside.
    outer: Trs,
    /// For each bone, its axes in the file as seen from its axes in the original.
    aims: Vec<DQuat>,
    /// The file's units, after `outer`, to one of the original's.
    pub(super) scale: f64,
}

/// One way to take the wrapper's transform.
struct Space {
    outer: Trs,
    /// How much `outer` shrinks a file that was exported at a known scale.
    shrinkage: f64,
    note: Option<Note>,
}

/// The first frame of an animation, and the take that it stands for.
struct Probe<'a> {
    pose: Vec<Trs>,
    original: &'a Original,
    /// Whether it may have begun as the take's export. If not, its rotations tell nothing.
    is_related: bool,
}

impl<'a> Alignment<'a> {
    pub(super) fn find(
        edited: &'a Edited<'a>,
        pairs: impl Iterator<Item = (&'a Animation, &'a Original, bool)>,
        given_scale: Option<f64>,
    ) -> Result<Self> {
        let nodes = &edited.asset.nodes;
        let probe = |(animation, original, is_related): (&Animation, _, _)| Probe {
            is_related,
            pose: edited.bone_pose(animation.pose(nodes, 0.0)),
            original,
        };
        let probes: Vec<_> = pairs.take(PROBES).map(probe).collect();
        let node_rest = in_scene(nodes, nodes.rest_pose());
        let binds = [bind_pose(edited, node_rest.clone()), node_rest.clone()];

        // An export may have been made without the bind pose, and rest in its first frame or in none.
        let first_frame = probes
            .first()
            .map(|probe| probe.original.motion.pose(0).to_vec());
        let mut rests = vec![edited.rig.rest_pose()];
        rests.extend(
            first_frame
                .into_iter()
                .chain([vec![Trs::IDENTITY; edited.rig.bone_count()]]),
        );
        rests.dedup();

        // With no skin, only the offsets can tell that bones were turned, but FF7 turns every bone.
        let may_be_aimed =
            edited.asset.joints().next().is_some() || edited.format.family() == Family::Ff7;
        let mut best = (None, Self::plain(edited));
        for space in spaces(edited, &node_rest) {
            let plain = Self {
                outer: space.outer,
                notes: Vec::from_iter(space.note),
                ..Self::plain(edited)
            };
            let known = given_scale.unwrap_or(usual_scale(edited.format)) / space.shrinkage;
            for scaled in plain.scalings(known, given_scale.is_some(), &probes) {
                let pairs = rests
                    .iter()
                    .flat_map(|rest| binds.iter().map(move |bind| (rest, bind)));
                let aimed = pairs.map(|(rest, bind)| scaled.aimed(rest, bind));
                let first = (!may_be_aimed).then(|| scaled.clone());
                for candidate in first.into_iter().chain(aimed).chain([scaled.clone()]) {
                    let score = Some(candidate.score(&probes));
                    if score > best.0 {
                        best = (score, candidate);
                    }
                }
            }
        }
        best.1.check_skeleton(&probes)?;
        Ok(best.1)
    }

    pub(super) fn noise(&self) -> Noise<'_> {
        Noise {
            edited: self.edited,
            axis_errors: &self.axis_errors,
        }
    }

    /// Refuses a file in which many bones have another parent, or another offset both at rest and
    /// as each probe starts. A few may have been edited.
    fn check_skeleton(&self, probes: &[Probe<'_>]) -> Result<()> {
        let Edited {
            asset,
            rig,
            bone_nodes,
            hierarchy,
            ..
        } = self.edited;
        let at_rest = self.offsets(
            &self.edited.bone_pose(asset.nodes.rest_pose()),
            &rig.rest_pose(),
        );
        let in_motion = probes
            .iter()
            .map(|probe| self.offsets(&probe.pose, probe.original.motion.pose(0)));
        let offsets = Vec::from_iter(in_motion.chain([at_rest]));
        let least = rig.size() * LENGTH_SLACK / 100.0;
        let (mut telling, mut others) = (0, Vec::new());
        for (bone, node) in (0..bone_nodes.len()).filter_map(|bone| Some((bone, bone_nodes[bone]?)))
        {
            let mut offsets = offsets
                .iter()
                .map(|offsets| offsets[bone])
                .filter(|[a, b]| a.length().max(b.length()) > least)
                .peekable();
            let has_length = self.edited.parent(bone).is_some() && offsets.peek().is_some();
            let has_other_parent = hierarchy.anchors[node] != self.edited.parent(bone);
            telling += usize::from(has_length || has_other_parent);
            if has_other_parent
                || has_length
                    && offsets.all(|[a, b]| a.distance(b) > LENGTH_SLACK * b.length() + least)
            {
                others.push(&asset.nodes.bones()[node].name);
            }
        }
        match others[..] {
            [first, _, ..] if 3 * others.len() > telling => {
                Err(ImportFault::OtherSkeleton(others.len(), telling, first.clone()).into())
            }
            _ => Ok(()),
        }
    }

    /// A pose from [`Edited::bone_pose`], in the original's axes and units.
    pub(super) fn apply(&self, pose: Vec<Trs>) -> Vec<Trs> {
        let mut pose = self.carry(pose);
        for (bone, local) in pose.iter_mut().enumerate() {
            if let Some(helpers) = self.edited.helpers(bone) {
                *local = compose(&invert(&helpers), local);
            }
        }
        if self.edited.has_added_mover() {
            self.edited.move_added_root(&mut pose);
        }
        pose
    }

    fn carry(&self, mut pose: Vec<Trs>) -> Vec<Trs> {
        let axes = (self.edited.format.axes()).with_units_per_metre(self.scale.recip());
        let turn = |rotation| Trs::new(DVec3::ZERO, rotation);
        for (bone, (local, aim)) in pose.iter_mut().zip(&self.aims).enumerate() {
            let outer =
                (self.edited.parent(bone)).map_or(self.outer, |parent| turn(self.aims[parent]));
            let unaimed = compose(&compose(&outer, local), &turn(aim.conjugate()));
            *local = Axes::GLTF.carry(unaimed, &axes);
        }
        pose
    }

    fn plain(edited: &'a Edited<'a>) -> Self {
        let bone_count = edited.rig.bone_count();
        Self {
            edited,
            notes: Vec::new(),
            axis_errors: vec![0.0; bone_count],
            outer: Trs::IDENTITY,
            aims: vec![DQuat::IDENTITY; bone_count],
            scale: 1.0,
        }
    }

    /// The same at each likely scale. Bone lengths tell it best; a rig that has none at rest may
    /// have them in its takes.
    fn scalings(&self, known: f64, is_given: bool, probes: &[Probe<'_>]) -> Vec<Self> {
        let Edited { asset, rig, .. } = self.edited;
        let at_rest = self.edited.bone_pose(asset.nodes.rest_pose());
        let in_motion = (probes.iter())
            .flat_map(|probe| self.offsets(&probe.pose, probe.original.motion.pose(0)));
        let scales = match median_ratio(self.offsets(&at_rest, &rig.rest_pose())) {
            _ if is_given => [Some(known), None],
            Some(measured) => [Some(measured), Some(known)],
            None => [Some(known), median_ratio(in_motion.collect())],
        };
        let slack = if self.edited.has_added_mover() {
            ROUNDED_SCALE_SLACK
        } else {
            SCALE_SLACK
        };
        let at = |scale: f64| {
            let mut scaled = self.clone();
            scaled.scale = known;
            if (scale / known - 1.0).abs() > slack {
                scaled.scale = scale;
                scaled.notes.push(Note::MeasuredScale(scale as f32));
            }
            scaled
        };
        scales.into_iter().flatten().map(at).collect()
    }

    /// Each bone's offset from its parent, in `pose` and in `original`.
    fn offsets(&self, pose: &[Trs], original: &[Trs]) -> Vec<[DVec3; 2]> {
        let offsets = |(bone, (found, original)): (usize, (Trs, &Trs))| {
            let helpers = self.edited.helpers(bone).unwrap_or(Trs::IDENTITY);
            [
                found.translation,
                helpers.to_affine().transform_point3(original.translation),
            ]
        };
        let pairs = self.carry(pose.to_vec()).into_iter().zip(original);
        pairs.enumerate().map(offsets).collect()
    }

    /// The same with each bone's axes turned from `rest` to `bind`, which has every node in scene space.
    fn aimed(&self, rest: &[Trs], bind: &[Trs]) -> Self {
        let Edited { rig, format, .. } = self.edited;
        let upright = |rest: Trs| {
            let rotation = rest.unit_rotation();
            format.axes().carry(Trs { rotation, ..rest }, &Axes::GLTF)
        };
        let original = in_scene(rig, rest.iter().copied().map(upright).collect());
        let aim = |(original, node): (&Trs, &Option<usize>)| {
            let found = compose(&self.outer, &bind[(*node)?]);
            let aim = (original.rotation.conjugate() * found.rotation).normalize();
            Some((aim, noise::axis_error(aim, found.translation.length())))
        };
        let aims = original.iter().zip(&self.edited.bone_nodes).map(aim);
        let (aims, axis_errors) = aims.map(Option::unwrap_or_default).unzip();
        Self {
            axis_errors,
            aims,
            ..self.clone()
        }
    }

    /// How many channels of the probes it reads as unedited.
    fn score(&self, probes: &[Probe<'_>]) -> usize {
        let unedited = |Probe {
                            pose,
                            original,
                            is_related,
                        }: &Probe<'_>| {
            let mut pose = self.apply(pose.clone());
            let expected = (self.noise())
                .settle(
                    &original.motion,
                    &original.half_steps,
                    0.0,
                    &mut pose,
                    &mut [],
                )
                .pose;
            let same = |(a, b)| {
                let mut same = same_channels(a, b);
                same.rotation &= is_related;
                same.into_array().into_iter().filter(|&same| same).count()
            };
            pose.iter().zip(&expected).map(same).sum::<usize>()
        };
        probes.iter().map(unedited).sum()
    }
}

/// The wrapper may be a change of units, be undone by the roots, or be no part of the motion.
fn spaces(edited: &Edited<'_>, node_rest: &[Trs]) -> Vec<Space> {
    let space = |outer, shrinkage, note| Space {
        outer,
        shrinkage,
        note,
    };
    let as_it_is = space(Trs::IDENTITY, 1.0, None);
    let is_transformed =
        |&node: &usize| node_rest[node] != Trs::IDENTITY && invert(&node_rest[node]).is_finite();
    let Some(wrapper) = edited.wrapper().filter(is_transformed) else {
        return vec![as_it_is];
    };
    let size = node_rest[wrapper].scale.abs().max_element();
    let shrink = Trs {
        scale: DVec3::splat(size.recip()),
        ..Trs::IDENTITY
    };
    let name = &edited.asset.nodes.bones()[wrapper].name;
    let note = Note::PlacementLeftOut(name.clone());
    vec![
        space(shrink, size, None),
        as_it_is,
        space(invert(&node_rest[wrapper]), 1.0, Some(note)),
    ]
}

/// Every node in scene space, with the joints where their skins bind them.
fn bind_pose(edited: &Edited<'_>, mut node_rest: Vec<Trs>) -> Vec<Trs> {
    for (node, inverse) in edited.asset.skins.iter().flatten() {
        node_rest[*node] = decompose(&inverse.inverse());
    }
    node_rest
}

/// The median of found over original length, among the longer half of the bones: rounding blurs
/// the short ones.
fn median_ratio(offsets: Vec<[DVec3; 2]>) -> Option<f64> {
    let mut lengths = Vec::from_iter(
        offsets
            .iter()
            .map(|[found, original]| (found.length(), original.length())),
    );
    let ratio = |&(found, original): &(f64, f64)| found / original;
    lengths.retain(|pair| ratio(pair).is_normal());
    lengths.sort_by(|a, b| b.1.total_cmp(&a.1));
    lengths.truncate(lengths.len().div_ceil(2).max(5));
    lengths.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    lengths.get(lengths.len() / 2).map(ratio)
}
