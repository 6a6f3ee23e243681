//! A glTF file's animations as new clips of a model that is in another file.

use super::alignment::Alignment;
use super::bones;
use super::edited::Edited;
use super::original::Original;
use super::renames::Renames;
use super::rigs::is_posable;
use crate::curves::{Curves, sample_evenly};
use crate::document::Take;
use crate::formats::Model;
use crate::gltf::{Animation, Asset};
use crate::posable::Posable;
use crate::{Note, Result};
use ossicle::Seam;
use ossicle_encoders::glam::DAffine3;
use ossicle_encoders::{Channels, Motion, Trs};

/// One animation on the model's bones, in its axes and units.
struct Performance<'a> {
    alignment: &'a Alignment<'a>,
    animation: &'a Animation,
    /// The rig that the file has, if that is not the model's own.
    posable: Option<&'a Posable>,
}

/// Lends `visit` each of `animations` as `model` performs it. Bones are paired by name, and those
/// with no node rest.
pub(crate) fn onto<T>(
    asset: &Asset,
    animations: &[&Animation],
    model: &Model,
    notes: &mut Vec<Note>,
    visit: impl FnOnce(Vec<Box<dyn Curves + '_>>) -> T,
) -> Result<T> {
    let (stored, former_names) = (&model.character.rig, &model.former_names);
    let posable = (model.posable.as_ref())
        .filter(|it| is_posable(asset, it, model.format, former_names, &[]));
    let rig = posable.map_or(stored, |posable| &posable.rig);
    let bone_nodes = bones::pair(
        asset,
        rig,
        stored,
        if posable.is_some() { &[] } else { former_names },
        &mut Renames::new(&[]),
        notes,
    )?;
    let edited = Edited::new(asset, rig, bone_nodes, model.format);
    notes.extend(edited.unstorable(animations.iter().copied()));
    let at_rest = Original {
        take: Take::default(),
        motion: Motion::from_fn(1.0, 1, rig.bone_count(), |_, bone| rig.bones()[bone].rest),
        half_steps: vec![Channels::default(); rig.bone_count()],
    };
    let probes = animations
        .iter()
        .map(|&animation| (animation, &at_rest, false));
    let alignment = &Alignment::find(&edited, probes, None)?;
    notes.extend_from_slice(&alignment.notes);
    let perform = |&animation| {
        Box::new(Performance {
            alignment,
            animation,
            posable,
        }) as Box<dyn Curves>
    };
    Ok(visit(animations.iter().map(perform).collect()))
}

impl Performance<'_> {
    fn bone_pose(&self, node_pose: Vec<Trs>) -> Vec<Trs> {
        let edited = self.alignment.edited;
        let mut pose = self.alignment.apply(edited.bone_pose(node_pose));
        edited.fill_deleted(&mut pose, &edited.rig.rest_pose());
        self.posable.map(|it| it.restored(&pose)).unwrap_or(pose)
    }
}

impl Curves for Performance<'_> {
    fn key_times(&self) -> Vec<f64> {
        self.animation.key_times().collect()
    }

    fn matrices(&self, seconds: f64) -> Vec<DAffine3> {
        let Edited { asset, rig, .. } = self.alignment.edited;
        let rig = self.posable.map_or(*rig, |posable| &posable.stored);
        rig.to_model_space(&self.bone_pose(self.animation.pose(&asset.nodes, seconds)))
    }

    fn sampled(&self, rate: f64, seam: Option<Seam>) -> Motion {
        let Edited {
            asset,
            rig,
            hierarchy,
            ..
        } = self.alignment.edited;
        let size = (self.animation.duration(), rig.bone_count());
        sample_evenly(size, rate, seam, |seconds, visibility| {
            let pose = self.animation.pose(&asset.nodes, seconds);
            hierarchy.read_visibility(&pose, visibility);
            self.bone_pose(pose)
        })
    }

    fn jumps(&self) -> Vec<f64> {
        (self.animation).jumps(|node| self.alignment.edited.hierarchy.bones[node].is_some())
    }
}
