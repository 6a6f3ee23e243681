//! A whole character as a skeleton, meshes and clips.

mod meshes;
mod nodes;
mod pc;
mod placement;
mod plan;
mod port;
mod psx;

pub use port::Model;

use super::fit::{fit_measuring, resampling};
use super::{Clip, Slot};
use crate::character::{ReferencePose, Resampling};
use crate::{Authored, Character, Deviation, Error, Motion, Note, Rig, Tolerance, Trs};
use alloc::{vec, vec::Vec};
use glam::DAffine3;
use meshes::Triangle;
use nodes::Nodes;
use ossicle::ff7::DEFAULT_RATE;
use placement::{all_placed, placed, rigid_part};
use plan::Plan;

/// To save helper bones, a joint may stray by this share of the figure's size, or by half of the
/// largest error if that is less. It leaves the rest of a hundredth for the rounding of angles.
const SPARING_SHARE: f64 = 0.0075;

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

/// Writes any character in FF7's axes, at the game's 15 frames a second: motion i becomes clip i,
/// quantised as by [`fit`](super::fit).
///
/// In this format only the root translates, and a bone's children all stand at one point of its
/// Z axis. So bones are aimed at their first child, and helper bones reach the other children and
/// any that slide. Where that takes more than the game's 50 bones, the helpers that matter least
/// are left out, if every joint then stays within 0.75% of the figure's size and half the bound.
/// [`check_room`](super::check_room) tells whether it was enough.
///
/// Each triangle follows one bone, and has the shape and size that it has on the first frame.
///
/// In [`Authored`], a [weapon](WEAPON_BONE) has the number after the skeleton's last.
///
/// # Errors
/// [`Fault::BadBoneCount`](super::Fault::BadBoneCount), [`Fault::MeshTooLarge`](super::Fault::MeshTooLarge),
/// or as [`Character::check`] and [`fit`](super::fit).
pub fn author(
    character: &Character,
    platform: Platform,
    tolerance: Tolerance,
) -> Result<Authored, Error> {
    author_at(
        character,
        platform,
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
    platform: Platform,
    tolerance: Tolerance,
    rate: f64,
) -> Result<Authored, Error> {
    tolerance.check()?;
    character.check()?;
    let Character { rig, motions, .. } = character;
    let has_room = platform == Platform::Pc || motions.len() <= psx::MOST_ARMED_CLIPS;
    let weapon = weapon_bone(rig).filter(|_| has_room);
    let resampled = |(clip, motion)| resampling(motion, rate).map_err(|error| error.in_clip(clip));
    let clips: Vec<_> = motions
        .iter()
        .enumerate()
        .map(resampled)
        .collect::<Result<_, _>>()?;
    let reference = ReferencePose::of(character);
    let triangles = reference.cut(character);
    let mut has_mesh = vec![false; rig.bone_count()];
    triangles.iter().for_each(|it| has_mesh[it.bone] = true);

    let plan = Plan {
        rig,
        poses: &all_placed(rig, clips.iter().map(|frames| &*frames.stored)),
        weapon,
        has_mesh: &has_mesh,
    };
    let size = rig.size_in(motions.first().map_or(&[], |motion| motion.pose(0)));
    let half_bound = tolerance.max_error.unwrap_or(f64::INFINITY) / 2.0;
    let nodes = plan.nodes(half_bound.min(SPARING_SHARE * size))?;
    let mut authored = described(character, &nodes, &reference, weapon);
    let mut meshes = meshes::split(&triangles, authored.bind_pose.len(), &authored);
    let mut parts = Parts {
        weapon: weapon.and_then(|_| meshes.pop()).map(|mesh| Weapon {
            meshes: vec![mesh],
            slots: Vec::new(),
        }),
        nodes,
        meshes,
        body_slots: Vec::new(),
    };
    let tolerance = tolerance.resolved(rig);
    for (clip, frames) in clips.iter().enumerate() {
        (parts.add_clips(rig, frames, tolerance, &mut authored))
            .map_err(|error| error.in_clip(clip))?;
    }
    parts.write(platform, &mut authored)?;
    Ok(authored)
}

/// How `nodes` stand for the character's bones, with no files yet.
fn described(
    character: &Character,
    nodes: &Nodes,
    reference: &ReferencePose,
    weapon: Option<usize>,
) -> Authored {
    let frame = |(bone, matrix): (usize, &DAffine3)| {
        let at = rigid_part(matrix);
        let node = Trs::new(at.translation, at.rotation * nodes.aim(bone));
        node.to_affine().inverse() * *matrix
    };
    let bound = placed(&character.rig, &[]);
    let mut bind_pose = nodes.follow(&bound);
    bind_pose.extend(weapon.map(|bone| bound[bone]));
    Authored {
        bone_numbers: nodes.bone_numbers(),
        bone_frames: reference.matrices.iter().enumerate().map(frame).collect(),
        bind_pose,
        notes: nodes
            .note()
            .into_iter()
            .chain(character.notes_on_cutting())
            .collect(),
        ..Authored::default()
    }
}

impl Parts {
    fn write(self, platform: Platform, authored: &mut Authored) -> Result<(), Error> {
        match platform {
            Platform::Pc => pc::write(self, authored),
            Platform::Psx => psx::write(self, authored),
        }
    }

    /// Fits the body and the weapon to a motion of `rig`, and records their error.
    fn add_clips(
        &mut self,
        rig: &Rig,
        frames: &Resampling<'_>,
        tolerance: Tolerance,
        authored: &mut Authored,
    ) -> Result<(), Error> {
        let (stored, nodes) = (&*frames.stored, &self.nodes);
        let poses = Vec::from_iter(stored.poses().map(|pose| placed(rig, pose)));
        // Fits the nodes of `written`, numbered from `first`. Other bones count as exact.
        let fit = |written: &Rig, first: usize, follow: &dyn Fn(&[Trs]) -> Vec<Trs>| {
            let mut motion =
                Motion::from_fn(stored.rate, poses.len(), written.bone_count(), |_, _| {
                    Trs::IDENTITY
                });
            for (frame, pose) in poses.iter().enumerate() {
                motion.pose_mut(frame).copy_from_slice(&follow(pose));
            }
            let both = |(wanted, played): (&[Trs], &[Trs])| {
                let (wanted, played) = (rig.to_model_space(wanted), written.to_model_space(played));
                let found = (0..wanted.len()).map(|bone| {
                    let node = authored.bone_numbers[bone].checked_sub(first);
                    let matrix = node.and_then(|node| played.get(node));
                    matrix.map_or(wanted[bone], |matrix| *matrix * authored.bone_frames[bone])
                });
                (found.collect(), wanted)
            };
            let between = |wanted: &Motion, played: &Motion| {
                let frames = wanted.poses().zip(played.poses()).map(both);
                Deviation::in_model_space(frames, tolerance.shell_distance_for(rig))
            };
            fit_measuring(&motion, tolerance, |clip: &Clip| {
                frames.deviation(clip.to_motion(written), between)
            })
        };
        let body = fit(&nodes.rig, 0, &|pose| nodes.follow(pose))?;
        let (mut deviation, mut notes) = (body.deviation, body.notes);
        self.body_slots.push(body.clip.into());
        if let Some(weapon) = &mut self.weapon {
            let bone = rig.bone_count() - 1;
            let fitted = fit(&Rig::unparented(1), nodes.nodes.len(), &|pose| {
                vec![pose[bone]]
            });
            let fitted = fitted.map_err(|error| error.at_bone(bone))?;
            deviation = deviation.max(fitted.deviation);
            notes.extend(fitted.notes);
            weapon.slots.push(fitted.clip.into());
        }
        notes.extend(lost(rig, stored, &authored.bone_frames));
        authored.record(deviation, notes);
        Ok(())
    }
}

fn weapon_bone(rig: &Rig) -> Option<usize> {
    let (last, others) = rig.bones().split_last()?;
    let is_leaf = others.iter().all(|bone| bone.parent != Some(others.len()));
    (last.name == WEAPON_BONE && last.parent.is_none() && is_leaf && !others.is_empty())
        .then_some(others.len())
}

/// What of `motion` the format has no place for. The meshes have the scale of `bone_frames`.
fn lost(
    rig: &Rig,
    motion: &Motion,
    bone_frames: &[DAffine3],
) -> impl Iterator<Item = Note> + use<> {
    let is_resized = |(matrix, frame): (&DAffine3, &DAffine3)| {
        (0..3).any(|axis| {
            let [now, stored] = [matrix, frame].map(|it| it.matrix3.col(axis).length());
            (now - stored).abs() > 1e-3 * stored
        })
    };
    let resized = |pose| {
        rig.to_model_space(pose)
            .iter()
            .zip(bone_frames)
            .position(is_resized)
    };
    let scale = (motion.poses().find_map(resized)).map(|bone| Note::ScaleLeftOut.at_bone(bone));
    (scale.into_iter()).chain(motion.hides_bones().then_some(Note::VisibilityLeftOut))
}
