//! Whole files from a character.

use super::channel::{Channel, Value, each_channel, frame_number};
use super::clip_file::each_clip;
use super::fit::fit_at;
use super::mirror::{Mirror, signs};
use super::{
    Action, AnimationChunk, Bone, Clip, ClipFile, Fault, Instruction, Mesh, MeshChunk, Model,
};
use super::{action_kind, rigid_meshes};
use crate::character::ReferencePose;
use crate::{Authored, Character, Deviation, Error, Motion, Note, Rig, Tolerance};
use alloc::{vec, vec::Vec};
use core::mem;
use glam::{DAffine3, DVec3};
use ossicle::math::sgl::Fixed;
use ossicle::x8an::DEFAULT_RATE;

/// The game's timelines start here.
const FIRST_FRAME: u16 = 1;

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

/// Writes `character`, in [`Axes::X8AN`](crate::Axes::X8AN), with each motion quantised as by
/// [`fit`](super::fit), at 30 frames a second.
///
/// Bones are renumbered depth first, and a mirrored one has its X axis reversed. Each triangle
/// follows one bone, takes one colour, and has the shape that it has on the first frame. An action
/// is idle, hurt, an attack and so on where a word of its motion's name says so, and else an extra.
///
/// # Errors
/// As [`Character::check`] and [`fit`](super::fit), or [`Fault::SkeletonTooLarge`]. For x8an,
/// [`Fault::Empty`] with no motion; for x8pc, [`Fault::ActionOutOfRange`] if the motions before the
/// last have over 4,094 frames.
pub fn author(
    character: &Character,
    layout: Layout,
    tolerance: Tolerance,
) -> Result<Authored, Error> {
    author_at(
        character,
        layout,
        tolerance,
        DEFAULT_RATE.to_fixed().to_num(),
    )
}

/// As [`author`], for a game or a player that runs at `rate` frames a second.
///
/// # Errors
/// As [`author`], or [`Cause::BadRate`](crate::Cause::BadRate).
pub fn author_at(
    character: &Character,
    layout: Layout,
    tolerance: Tolerance,
    rate: f64,
) -> Result<Authored, Error> {
    let draft = Draft::new(character, tolerance, rate)?;
    match layout {
        Layout::X8an => clips_and_model(character, draft),
        Layout::X8pc => lone_model(character, draft),
    }
}

fn clips_and_model(character: &Character, mut draft: Draft<'_>) -> Result<Authored, Error> {
    let clips = each_clip(&character.motions, |number, motion| {
        // A clip that starts no later than the first would open another group.
        draft.add_action(motion, FIRST_FRAME + u16::from(number > 0), true)
    })?;
    let rest = Motion::from_fn(1.0, 1, character.rig.bone_count(), |_, bone| {
        character.rig.bones()[bone].rest
    });
    draft.model.animation.clip = draft.fit(&rest, FIRST_FRAME)?.0;
    Ok(Authored {
        animations: vec![ClipFile::new(clips).encode()?],
        model: Some(draft.model.encode()?),
        ..draft.authored
    })
}

fn lone_model(character: &Character, mut draft: Draft<'_>) -> Result<Authored, Error> {
    let mut timeline = Clip {
        bones: vec![Bone::default(); character.rig.bone_count()],
    };
    let mut last_frame = FIRST_FRAME - 1;
    each_clip(&character.motions, |_, motion| {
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
    rate: f64,
    /// The character's bone numbers, in the order of the skeleton program, with their mirroring.
    order: Vec<(usize, Mirror)>,
    model: Model,
    authored: Authored,
}

impl<'a> Draft<'a> {
    fn new(character: &'a Character, tolerance: Tolerance, rate: f64) -> Result<Self, Error> {
        character.check()?;
        let rig = &character.rig;
        if rig.bone_count() == 0 {
            return Err(Fault::Empty.into());
        }
        let reference = ReferencePose::of(character);
        let (meshes, order) = skeleton(rig, rigid_meshes::by_bone(character, &reference)?);
        let mirror = |bone: usize| Mirror {
            own: reference.is_mirrored(bone),
            parent: (rig.bones()[bone].parent).is_some_and(|parent| reference.is_mirrored(parent)),
        };
        let order = Vec::from_iter(order.into_iter().map(|bone| (bone, mirror(bone))));
        let mut authored = Authored::new(vec![0; order.len()], Vec::new());
        for (number, &(bone, mirror)) in order.iter().enumerate() {
            authored.bone_numbers[bone] = number;
            authored.bone_frames[bone] = DAffine3::from_scale(signs(mirror.own));
            (authored.bind_pose).push(mirror.transform(rig.bones()[bone].rest));
        }
        authored.notes.extend(character.notes_on_cutting());
        let model = Model {
            textures: NO_TEXTURES.into(),
            pixels: NO_PIXELS.into(),
            meshes,
            animation: AnimationChunk {
                bounds: bounds(character),
                ..AnimationChunk::default()
            },
            ..Model::default()
        };
        Ok(Self {
            rig,
            tolerance,
            rate,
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
        let (clip, deviation) = self.fit(motion, first_frame)?;
        let hides = motion.hides_bones().then_some(Note::VisibilityLeftOut);
        self.authored.record(deviation, hides);
        self.model.animation.actions.push(Action {
            first_frame,
            frame_count: frame_number(clip.frames().map_or(0, |frames| frames.len()))?,
            is_external,
            kind: action_kind::of(&motion.name),
            ..Action::default()
        });
        Ok(clip)
    }

    fn fit(&self, motion: &Motion, first_frame: u16) -> Result<(Clip, Deviation), Error> {
        let mut fitted = fit_at(self.rig, motion, first_frame, self.tolerance, self.rate)?;
        let keys = |&(bone, mirror): &(usize, Mirror)| {
            mirror.keys(mem::take(&mut fitted.clip.bones[bone]))
        };
        let bones = self.order.iter().map(keys).collect();
        Ok((Clip { bones }, fitted.deviation))
    }
}

/// The program that walks `rig` depth first, and the order in which it meets the bones.
fn skeleton(rig: &Rig, mut meshes: Vec<Vec<Mesh>>) -> (MeshChunk, Vec<usize>) {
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
        for mesh in meshes[bone].drain(..) {
            chunk.program.push(Instruction::Mesh { opcode: 0 });
            chunk.body.push(mesh);
        }
        stack.push(None);
        stack.append(&mut children[bone]);
    }
    (chunk, order)
}

/// The centre and half-extents of the vertices and bones at rest.
fn bounds(model: &Character) -> [Fixed; 6] {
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
