//! A game's rig as an animator wants it, and the way back to the stored one.
//!
//! It moves every vertex as the stored rig does on every frame. But each bone starts at its joint and
//! has +Y along it, a weapon hangs from its hand, and a humanoid has names and a symmetric bind pose.

mod axes;
mod view;

use crate::document::{Held, Takes};
use crate::format::Family;
use crate::gltf::hierarchy::{compose, invert};
use crate::{Document, Result, Textures};
use ossicle_encoders::glam::DAffine3;
use ossicle_encoders::{Bone, Character, Figure, Humanoid, Mesh, Motion, Rig, Trs};
use view::View;

/// A scale that differs from axis to axis by less than this part is even, but for rounding.
const SCALE_NOISE: f64 = 1e-4;

/// The posable rig of one model. Its bones have the stored ones' numbers.
pub(crate) struct Posable {
    pub(crate) rig: Rig,
    pub(crate) stored: Rig,
    /// Each bone's origin and axes, in the stored bone's space.
    frames: Vec<Trs>,
    held: Option<Held>,
    /// The pose of the stored rig in which this one rests.
    bind_pose: Vec<Trs>,
}

impl Posable {
    /// `None` where the mesh is in some other file, which needs the bones' own axes.
    pub(crate) fn of(document: &dyn Document, takes: &Takes) -> Result<Option<Self>> {
        let family = document.format().family();
        if !takes.has_skeleton || matches!(family, Family::Acl | Family::Gltf) {
            return Ok(None);
        }
        let mut character = Character::new(document.rig(takes)?, document.format().axes());
        // An FF7 pack is often copied without its meshes, and must have the same rig then.
        if family != Family::Ff7 {
            character.meshes =
                document.meshes(takes, &character.rig, Textures::Skip, &mut Vec::new())?;
            if character.meshes.is_empty() {
                return Ok(None);
            }
        }

        let humanoid = humanoid_of(&mut character, takes)?;
        let stored = &character.rig;
        let has_names = family == Family::Ala;
        let has_bind_pose = has_names || !takes.former_names.is_empty();
        let mut figure = match has_bind_pose {
            true => Figure::at_rest(&character),
            false => Figure::of(&character),
        };
        if let Some(humanoid) = humanoid
            .as_ref()
            .filter(|it| !has_bind_pose && !it.is_symmetric)
        {
            figure = figure.in_pose(humanoid.t_pose(&figure));
        }
        let frames = match family {
            Family::Ff7 => axes::along_lengths(&figure, &character.axes),
            _ => {
                let is_stretched = stretched_bones(document, takes, stored);
                axes::towards_children(&figure, humanoid.as_ref(), &character.axes, &is_stretched)
            }
        };
        let mut bind_pose = figure.pose().to_vec();
        if let Some(humanoid) = humanoid
            .as_ref()
            .filter(|_| family == Family::X8an && !has_bind_pose)
        {
            let first = takes.with(takes.list.first().cloned());
            for motion in document.motions(&first, stored).unwrap_or_default() {
                place_props(&mut bind_pose, &figure, humanoid, motion.pose(0));
            }
        }
        if let Some(held) = takes.held {
            let grip = held.grip(stored, &stored.rest_pose());
            bind_pose[held.weapon] = compose(&in_model_space(stored, &bind_pose, held.hand), &grip);
        }

        let mut posable = Self {
            rig: Rig::default(),
            stored: stored.clone(),
            frames,
            held: takes.held,
            bind_pose,
        };
        let rests = posable.posed(&posable.bind_pose).into_iter();
        let mut bones = Vec::from_iter(rests.enumerate().map(|(bone, rest)| Bone {
            name: stored.bones()[bone].name.clone(),
            parent: posable.parent(bone),
            rest,
        }));
        for (bone, name) in humanoid
            .iter()
            .filter(|_| !has_names)
            .flat_map(Humanoid::names)
        {
            if !matches!(&*bones[bone].name, "root" | "weapon") {
                bones[bone].name = name;
            }
        }
        posable.rig = Rig::new(bones)?;
        Ok(Some(posable))
    }

    /// `document`, whose model this was made for, with this rig.
    pub(crate) fn view<'a>(&'a self, document: &'a dyn Document) -> Box<dyn Document + 'a> {
        Box::new(View {
            document,
            posable: self,
        })
    }

    fn parent(&self, bone: usize) -> Option<usize> {
        let held = self.held.filter(|held| held.weapon == bone);
        held.map(|held| held.hand)
            .or(self.stored.bones()[bone].parent)
    }

    fn parent_frame(&self, bone: usize) -> Trs {
        self.parent(bone)
            .map_or(Trs::IDENTITY, |parent| self.frames[parent])
    }

    /// A pose of the stored rig, as one of this.
    fn posed(&self, stored: &[Trs]) -> Vec<Trs> {
        let mut pose = stored.to_vec();
        if let Some(held) = self.held {
            pose[held.weapon] = held.grip(&self.stored, stored);
        }
        let framed = |(bone, local): (usize, &Trs)| {
            let outer = compose(&invert(&self.parent_frame(bone)), &unit(local));
            compose(&outer, &self.frames[bone])
        };
        pose.iter().enumerate().map(framed).collect()
    }

    /// A pose of this rig, as one of the stored.
    pub(crate) fn restored(&self, pose: &[Trs]) -> Vec<Trs> {
        let unframed = |(bone, local): (usize, &Trs)| {
            let outer = compose(&self.parent_frame(bone), &unit(local));
            compose(&outer, &invert(&self.frames[bone]))
        };
        let mut stored = Vec::from_iter(pose.iter().enumerate().map(unframed));
        if let Some(Held { weapon, hand }) = self.held {
            stored[weapon] = compose(
                &in_model_space(&self.stored, &stored, hand),
                &stored[weapon],
            );
        }
        stored
    }

    pub(crate) fn posed_motion(&self, mut motion: Motion) -> Motion {
        for frame in 0..motion.frame_count() {
            let pose = self.posed(motion.pose(frame));
            motion.pose_mut(frame).copy_from_slice(&pose);
        }
        motion
    }

    /// Moves meshes of the stored rig to this one's bind pose.
    fn rebind(&self, meshes: &mut [Mesh]) {
        if self.bind_pose == self.stored.rest_pose() {
            return;
        }
        let [old, new] = [&[], &self.bind_pose[..]].map(|pose| self.stored.to_model_space(pose));
        let moves = old.iter().zip(new).map(|(old, new)| new * old.inverse());
        let moves: Vec<DAffine3> = moves.collect();
        for vertex in meshes.iter_mut().flat_map(|mesh| &mut mesh.vertices) {
            vertex.position = vertex.skinned(&moves);
        }
    }
}

impl Held {
    /// The weapon as the hand sees it in `pose`.
    pub(crate) fn grip(self, rig: &Rig, pose: &[Trs]) -> Trs {
        compose(
            &invert(&in_model_space(rig, pose, self.hand)),
            &unit(&pose[self.weapon]),
        )
    }
}

/// A shield or the like may be modelled anywhere, so it goes where the `first` frame has it.
fn place_props(bind_pose: &mut [Trs], figure: &Figure<'_>, humanoid: &Humanoid, first: &[Trs]) {
    let parts = Vec::from_iter(humanoid.names().into_iter().map(|(bone, _)| bone));
    let is_prop = |bone: &usize| figure.children(*bone).is_empty() && !parts.contains(bone);
    for bone in (0..bind_pose.len()).filter(is_prop) {
        let Some(tip) = figure.tip(bone) else {
            continue;
        };
        let tip = figure.matrices()[bone].inverse().transform_point3(tip);
        let (middle, rotation) = (
            tip.midpoint(figure.pivot(bone)),
            first[bone].unit_rotation(),
        );
        let place = first[bone].to_affine().transform_point3(middle);
        // A part that only bends at its joint, as fingers do, is in its place already.
        let pivot_in = |pose: &[Trs]| pose[bone].to_affine().transform_point3(figure.pivot(bone));
        if pivot_in(first).distance(pivot_in(bind_pose)) > tip.distance(middle) {
            bind_pose[bone] = Trs::new(place - rotation * middle, rotation);
        }
    }
}

/// The parts of `character`, told by the names that its bones had, if its format dropped them.
pub(crate) fn humanoid_of(character: &mut Character, takes: &Takes) -> Result<Option<Humanoid>> {
    let mut bones = character.rig.bones().to_vec();
    (bones.iter_mut().zip(&takes.former_names)).for_each(|(bone, name)| bone.name.clone_from(name));
    let stored = std::mem::replace(&mut character.rig, Rig::new(bones)?);
    let humanoid = Humanoid::find(character);
    character.rig = stored;
    Ok(humanoid)
}

pub(crate) fn in_model_space(rig: &Rig, pose: &[Trs], bone: usize) -> Trs {
    (rig.lineage(bone)).fold(Trs::IDENTITY, |inner, bone| {
        compose(&unit(&pose[bone]), &inner)
    })
}

fn unit(local: &Trs) -> Trs {
    Trs {
        rotation: local.unit_rotation(),
        ..*local
    }
}

/// For each bone, whether any take scales it unevenly. A damaged take spoils no other.
fn stretched_bones(document: &dyn Document, takes: &Takes, rig: &Rig) -> Vec<bool> {
    let is_uneven = |local: &Trs| {
        let scale = local.scale;
        scale.max_element() - scale.min_element() > SCALE_NOISE * scale.abs().max_element()
    };
    let mut is_stretched = Vec::from_iter(rig.bones().iter().map(|bone| is_uneven(&bone.rest)));
    // Takes that are too large together cannot all be in one export.
    let list = takes.check_limits().map_or(&[][..], |()| &takes.list);
    let each = list.iter().map(|take| takes.with([take.clone()]));
    for motion in each.flat_map(|take| document.motions(&take, rig).unwrap_or_default()) {
        for (bone, flag) in is_stretched.iter_mut().enumerate() {
            *flag = *flag || motion.track(bone).any(|local| is_uneven(&local));
        }
    }
    is_stretched
}
