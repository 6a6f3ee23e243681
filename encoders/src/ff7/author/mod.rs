//! A whole character as a skeleton, meshes and clips.

mod meshes;
mod nodes;
mod pc;
mod placement;
mod plan;
mod port;
mod psx;

pub use port::Model;

use super::fit::fit_measuring;
use super::{Clip, Slot};
use crate::{Authored, Character, Deviation, Error, Motion, Note, Rig, Tolerance};
use alloc::vec::Vec;
use meshes::Triangle;
use nodes::Nodes;
use placement::Placements;

/// The name of a last bone, with no parent and no children, that gets weapon clips of its own.
pub const WEAPON_BONE: &str = "weapon";

/// Which game's files to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Platform {
    /// A pack, a skeleton file and a mesh file for each bone that has triangles.
    Pc,
    /// One container, which [`lzs::pack`](super::lzs::pack) compresses. It has no action scripts
    /// and no texture.
    Psx,
}

/// What both platforms store.
struct Parts {
    nodes: Nodes,
    /// The triangles of each node.
    meshes: Vec<Vec<Triangle>>,
    body_slots: Vec<Slot>,
    weapon: Option<Weapon>,
}

struct Weapon {
    /// The triangles of each weapon that the model may hold; at least one.
    meshes: Vec<Vec<Triangle>>,
    slots: Vec<Slot>,
}

/// Writes any character in FF7's axes, frame for frame: motion i becomes clip i.
///
/// In this format only the root translates, and a bone's children all stand at one point of its
/// Z axis. So bones are aimed at their first child, and helper bones reach the other children and
/// any that slide. Each triangle follows one bone. Scale that does not change is baked in.
///
/// In [`Authored::bone_numbers`] and [`Authored::meshes`], a [weapon](WEAPON_BONE) has the number
/// after the skeleton's last.
///
/// # Errors
/// [`Cause::ValueOutOfRange`](crate::Cause::ValueOutOfRange), [`Fault::BadBoneCount`](super::Fault::BadBoneCount),
/// [`Fault::MeshTooLarge`](super::Fault::MeshTooLarge), or as [`Character::check`] and [`fit`](super::fit).
pub fn author(
    character: &Character,
    platform: Platform,
    tolerance: Tolerance,
) -> Result<Authored, Error> {
    tolerance.check()?;
    character.check()?;
    let rig = &character.rig;
    let tolerance = tolerance.resolved(rig);
    let has_room = platform == Platform::Pc || character.motions.len() <= psx::MOST_ARMED_CLIPS;
    let weapon_bone = weapon_bone(rig).filter(|_| has_room);
    let placements = Placements::new(character);
    let owners = meshes::owners(character);
    let nodes = plan::plan(rig, &placements, weapon_bone, &owners)?;
    let mut authored = Authored {
        bone_numbers: nodes.bone_numbers(),
        bone_frames: (rig
            .to_model_space(&[])
            .iter()
            .zip(&placements.rest)
            .enumerate())
        .map(|(bone, (bind, at))| {
            let node = crate::Trs::new(at.translation, at.rotation * nodes.aim(bone));
            node.to_affine().inverse() * *bind
        })
        .collect(),
        bind_pose: {
            let rest = Motion::from_fn(1.0, 1, rig.bone_count(), |_, bone| placements.rest[bone]);
            let weapon = weapon_bone.map(|bone| placements.rest[bone]);
            nodes
                .follow(&rest)
                .pose(0)
                .iter()
                .copied()
                .chain(weapon)
                .collect()
        },
        notes: [nodes.notes(), meshes::notes(character), lost(character)].concat(),
        ..Authored::default()
    };
    let mut meshes = meshes::split(character, &owners, &nodes, &placements.rest);
    let mut parts = Parts {
        weapon: weapon_bone.and_then(|_| meshes.pop()).map(|mesh| Weapon {
            meshes: alloc::vec![mesh],
            slots: Vec::new(),
        }),
        nodes,
        meshes,
        body_slots: Vec::new(),
    };
    for (clip, motion) in placements.motions.iter().enumerate() {
        let mut notes = Vec::new();
        let deviation = parts.add_clips(motion, tolerance, &mut notes);
        authored.record(deviation.map_err(|error| error.in_clip(clip))?, notes);
    }
    parts.write(platform, &mut authored)?;
    Ok(authored)
}

impl Parts {
    fn write(self, platform: Platform, authored: &mut Authored) -> Result<(), Error> {
        match platform {
            Platform::Pc => pc::write(self, authored),
            Platform::Psx => psx::write(self, authored),
        }
    }

    /// Fits the body and the weapon to `placed`, the model-space motion of the character's bones.
    fn add_clips(
        &mut self,
        placed: &Motion,
        tolerance: Tolerance,
        notes: &mut Vec<Note>,
    ) -> Result<Deviation, Error> {
        let shell_distance = tolerance.shell_distance.unwrap_or_default();
        let measure = |clip: &Clip| self.nodes.deviation(placed, clip, shell_distance);
        let body = fit_measuring(&self.nodes.follow(placed), tolerance, measure)?;
        notes.extend(body.notes);
        self.body_slots.push(body.clip.into());
        let Some(weapon) = &mut self.weapon else {
            return Ok(body.deviation);
        };
        let bone = placed.bone_count() - 1;
        let alone = Motion::from_fn(placed.rate, placed.frame_count(), 1, |frame, _| {
            placed.pose(frame)[bone]
        });
        let fitted = super::fit(&Rig::unparented(1), &alone, tolerance)
            .map_err(|error| error.at_bone(bone))?;
        notes.extend(fitted.notes);
        weapon.slots.push(fitted.clip.into());
        Ok(body.deviation.max(Deviation {
            bone,
            ..fitted.deviation
        }))
    }
}

fn weapon_bone(rig: &Rig) -> Option<usize> {
    let (last, others) = rig.bones().split_last()?;
    let is_leaf = others.iter().all(|bone| bone.parent != Some(others.len()));
    (last.name == WEAPON_BONE && last.parent.is_none() && is_leaf && !others.is_empty())
        .then_some(others.len())
}

/// A sentence for each kind of motion that the format has no place for.
fn lost(character: &Character) -> Vec<Note> {
    let rig = &character.rig;
    let mut notes = Vec::new();
    for (clip, motion) in character.motions.iter().enumerate() {
        let scales = |&bone: &usize| {
            let rest = rig.bones()[bone].rest.scale;
            (motion.track(bone)).any(|at| (at.scale - rest).length() > 1e-3 * rest.length())
        };
        if let Some(bone) = (0..rig.bone_count()).find(scales) {
            notes.push(Note::ScaleLeftOut.at_bone(bone).in_clip(clip));
        }
        if motion.hides_bones() {
            notes.push(Note::VisibilityLeftOut.in_clip(clip));
        }
    }
    notes
}
