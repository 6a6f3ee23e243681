//! Whole files from a scene.

use super::channel::{Channel, Value, each_channel, frame_number};
use super::clip_file::each_clip;
use super::rigid_meshes::RigidMeshes;
use super::{
    Action, AnimationChunk, Bone, Clip, ClipFile, Fault, Instruction, MeshChunk, Model, fit,
};
use crate::{Authored, Deviation, Error, Motion, Rig, Scene, Tolerance};
use alloc::{format, vec, vec::Vec};
use core::mem;
use glam::DVec3;
use ossicle::math::sgl::Fixed;

/// The game's timelines start here.
const FIRST_FRAME: u16 = 1;

/// The game's kinds of action are this far apart, from idle at zero.
const KIND_STEP: usize = 0x10;

/// A table of no textures, which is only its header's length, and pixels that end at once.
const NO_TEXTURES: [u8; 20] = {
    let mut header = [0; 20];
    header[3] = header.len() as u8;
    header
};
const NO_PIXELS: [u8; 4] = [0x80, 0, 0, 0];

/// Which files to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// An x8an file with a clip for each motion, and as the model an x8pc file whose actions are
    /// all external and pair with them.
    X8an,
    /// One x8pc file with the skeleton, the meshes, and an action for each motion.
    X8pc,
}

/// Writes `scene`, in [`Axes::X8AN`](crate::Axes::X8AN), with each motion quantised as by [`fit`].
///
/// Bones are renumbered depth first, and each triangle follows one bone and takes one colour. The
/// format has no rest pose, so vertices are stored in their bone's own space. It has no rate
/// either: frames are stored as they come, and play at 30 a second unless the player is told.
///
/// # Errors
/// As [`Scene::check`] and [`fit`], or [`Fault::SkeletonTooLarge`]. For x8an, [`Fault::Empty`] with
/// no motion; for x8pc, [`Fault::ActionOutOfRange`] if the motions before the last have over 4,094
/// frames.
pub fn author(scene: &Scene, layout: Layout, tolerance: Tolerance) -> Result<Authored, Error> {
    match layout {
        Layout::X8an => clips_and_model(scene, tolerance),
        Layout::X8pc => lone_model(scene, tolerance),
    }
}

fn clips_and_model(scene: &Scene, tolerance: Tolerance) -> Result<Authored, Error> {
    let mut draft = Draft::new(scene, tolerance)?;
    let clips = each_clip(&scene.motions, |number, motion| {
        // A clip that starts no later than the first would open another group.
        draft.add_action(motion, FIRST_FRAME + u16::from(number > 0), true)
    })?;
    let rest = Motion::from_fn(1.0, 1, scene.model.rig.bone_count(), |_, bone| {
        scene.model.rig.bones()[bone].rest
    });
    draft.model.animation.clip = draft.fit(&rest, FIRST_FRAME)?.0;
    Ok(Authored {
        animations: vec![ClipFile::new(clips).encode()?],
        model: Some(draft.model.encode()?),
        ..draft.authored
    })
}

fn lone_model(scene: &Scene, tolerance: Tolerance) -> Result<Authored, Error> {
    let mut draft = Draft::new(scene, tolerance)?;
    let mut timeline = Clip {
        bones: vec![Bone::default(); scene.model.rig.bone_count()],
    };
    let mut last_frame = FIRST_FRAME - 1;
    each_clip(&scene.motions, |_, motion| {
        let mut clip =
            draft.add_action(motion, frame_number(usize::from(last_frame) + 1)?, false)?;
        let end = clip.frames().map_or(last_frame, |frames| *frames.end());
        for (bone, added) in timeline.bones.iter_mut().zip(&mut clip.bones) {
            each_channel!(keys in bone, added in added => append(&mut keys, last_frame, &mut added));
        }
        last_frame = end;
        Ok(())
    })?;
    timeline.span(&(FIRST_FRAME..=last_frame.max(FIRST_FRAME)));
    draft.model.animation.clip = timeline;
    Ok(Authored {
        animations: vec![draft.model.encode()?],
        ..draft.authored
    })
}

/// A model that has its skeleton and meshes, and gains actions one by one.
struct Draft<'a> {
    rig: &'a Rig,
    tolerance: Tolerance,
    /// The scene's bone numbers, in the order of the skeleton program.
    order: Vec<usize>,
    model: Model,
    authored: Authored,
}

impl<'a> Draft<'a> {
    fn new(scene: &'a Scene, tolerance: Tolerance) -> Result<Self, Error> {
        scene.check()?;
        let rig = &scene.model.rig;
        if rig.bone_count() == 0 {
            return Err(Fault::Empty.into());
        }
        let mut authored = Authored::default();
        let rigid = RigidMeshes::of(&scene.model)?;
        if rigid.stiffened > 0 {
            let count = rigid.stiffened;
            (authored.notes).push(format!(
                "meshes are rigid: {count} skinned triangles now follow one bone each"
            ));
        }
        let (meshes, order) = skeleton(rig, rigid);
        authored.bone_numbers = vec![0; order.len()];
        for (number, &bone) in order.iter().enumerate() {
            authored.bone_numbers[bone] = number;
        }
        let model = Model {
            textures: NO_TEXTURES.into(),
            pixels: NO_PIXELS.into(),
            meshes,
            animation: AnimationChunk {
                bounds: bounds(&scene.model),
                ..AnimationChunk::default()
            },
            ..Model::default()
        };
        Ok(Self {
            rig,
            tolerance,
            order,
            model,
            authored,
        })
    }

    fn add_action(
        &mut self,
        motion: &Motion,
        first_frame: u16,
        is_external: bool,
    ) -> Result<Clip, Error> {
        let number = self.model.animation.actions.len();
        let (clip, deviation) = self.fit(motion, first_frame)?;
        if motion.hides_bones() {
            let note = format!("clip {number} hides bones, which the format cannot store");
            self.authored.notes.push(note);
        }
        self.authored.deviations.push(deviation);
        self.model.animation.actions.push(Action {
            first_frame,
            frame_count: frame_number(motion.frame_count())?,
            is_external,
            kind: (number * KIND_STEP) as u16,
            ..Action::default()
        });
        Ok(clip)
    }

    fn fit(&self, motion: &Motion, first_frame: u16) -> Result<(Clip, Deviation), Error> {
        let mut fitted = fit(self.rig, motion, first_frame, self.tolerance)?;
        let bones = (self.order.iter()).map(|&bone| mem::take(&mut fitted.clip.bones[bone]));
        Ok((
            Clip {
                bones: bones.collect(),
            },
            fitted.deviation,
        ))
    }
}

/// The program that walks `rig` depth first, and the order in which it meets the bones.
fn skeleton(rig: &Rig, mut meshes: RigidMeshes) -> (MeshChunk, Vec<usize>) {
    // Each list is last bone first, to come off the stack in order. `None` there closes a bone.
    let (mut children, mut stack) = (vec![Vec::new(); rig.bone_count()], Vec::new());
    for (number, bone) in rig.bones().iter().enumerate().rev() {
        (bone
            .parent
            .map_or(&mut stack, |parent| &mut children[parent]))
        .push(Some(number));
    }
    let (mut chunk, mut order) = (MeshChunk::default(), Vec::new());
    while let Some(step) = stack.pop() {
        let Some(bone) = step else {
            chunk.program.push(Instruction::Close);
            continue;
        };
        order.push(bone);
        chunk.program.push(Instruction::Open);
        for mesh in meshes.by_bone[bone].drain(..) {
            chunk.program.push(Instruction::Mesh { opcode: 0 });
            chunk.body.push(mesh);
        }
        stack.push(None);
        stack.append(&mut children[bone]);
    }
    (chunk, order)
}

/// The centre and half-extents of the vertices and bones at rest.
fn bounds(model: &crate::Model) -> [Fixed; 6] {
    let bones = model
        .rig
        .to_model_space(&[])
        .into_iter()
        .map(|matrix| matrix.translation);
    let vertices = model.meshes.iter().flat_map(|mesh| &mesh.vertices);
    let (low, high) = (vertices.map(|vertex| vertex.position).chain(bones))
        .fold((DVec3::MAX, DVec3::MIN), |(low, high), point| {
            (low.min(point), high.max(point))
        });
    let (centre, half) = (low.midpoint(high), (high - low) / 2.0);
    [centre.x, centre.y, centre.z, half.x, half.y, half.z]
        .map(|value| Fixed::checked_from_num(value).unwrap_or(Fixed::MAX))
}

/// Holds `channel` up to `last_frame`, then goes on with `added`, unless that changes nothing.
fn append<V: Value>(channel: &mut Channel<'_, V>, last_frame: u16, added: &mut Channel<'_, V>) {
    if let Some(&held) = channel.keys.last() {
        if added.keys.iter().all(|key| key.value == held.value) {
            return;
        }
        channel.pin(last_frame);
    }
    channel.keys.append(added.keys);
}
