//! Writes a character as a model and its clips.

use super::chunks::Piece;
use super::encode::LONGEST_NAME;
use super::fit::{is_same, leaves_rest};
use super::mesh::{self, Meshes};
use super::{Fault, Version, fit};
use crate::{
    Authored, Bone, Character, Error, Fitted, Motion, Note, Rig, Tolerance, Trs, name_to_bytes,
    resolve_mappings,
};
use alloc::{format, string::String, vec, vec::Vec};
use ossicle::ala::id;

const ROOT_NAME: &str = "Root";
/// What ossicle's own tools read of one file. The largest real models take a few megabytes.
const MOST_MODEL_BYTES: usize = 256 << 20;
const MOST_BONES: usize = u16::MAX as usize;

/// The skeleton to write: one root that never moves, and every parent before its children.
struct Skeleton {
    rig: Rig,
    /// For each bone of the character, its number here.
    numbers: Vec<usize>,
}

/// Writes `character`, in [`Axes::ALA`](crate::Axes::ALA), as an `.alo` with its skeleton and skinned
/// meshes and an `.ala` for each motion, quantised as by [`fit`].
///
/// Bone 0 is a still `Root`, which is added unless the character has one. Bones are reordered if a
/// parent follows its child, and names are made storable. Textures are TGA files in
/// [`Authored::textures`]. The games draw no vertex colours, so a triangle with no texture takes its
/// mean colour from a small one.
///
/// # Errors
/// As [`Character::check`], [`fit`] and [`Clip::encode`](super::Clip::encode), with the clip, or
/// [`Fault::TooManyBones`] or [`Fault::ModelTooLarge`].
pub fn author(
    character: &Character,
    version: Version,
    tolerance: Tolerance,
) -> Result<Authored, Error> {
    character.check()?;
    let tolerance = tolerance.resolved(&character.rig);
    let mut notes = Vec::new();
    let skeleton = Skeleton::new(character, &mut notes)?;
    let mut authored = Authored {
        notes,
        ..Authored::new(skeleton.numbers.clone(), skeleton.rig.rest_pose())
    };
    let skeleton_chunk = Piece::file([skeleton.chunk()?])?;
    let drawn = resolve_mappings(&character.meshes);
    let meshes = Meshes::new(
        character,
        &drawn,
        MOST_MODEL_BYTES.saturating_sub(skeleton_chunk.len()),
    )?;
    skeleton.add_clips(character, version, tolerance, &mut authored)?;
    meshes.write(skeleton_chunk, &mut authored)?;
    Ok(authored)
}

/// As [`author`], for a model that exists already: only the clips, with the bones as `character`
/// numbers and names them.
///
/// # Errors
/// As [`author`].
pub fn author_clips(
    character: &Character,
    version: Version,
    tolerance: Tolerance,
) -> Result<Authored, Error> {
    character.check()?;
    let skeleton = Skeleton {
        rig: character.rig.clone(),
        numbers: Vec::from_iter(0..character.rig.bone_count()),
    };
    let mut authored = Authored::new(skeleton.numbers.clone(), skeleton.rig.rest_pose());
    skeleton.add_clips(character, version, tolerance, &mut authored)?;
    Ok(authored)
}

impl Skeleton {
    fn new(character: &Character, notes: &mut Vec<Note>) -> Result<Self, Error> {
        let source = &character.rig;
        let added = usize::from(!has_root(character));
        if source.bone_count() + added > MOST_BONES {
            return Err(Fault::TooManyBones(source.bone_count() + added).into());
        }
        let mut numbers = vec![0; source.bone_count()];
        let mut bones = vec![
            Bone {
                name: ROOT_NAME.into(),
                ..Bone::default()
            };
            added
        ];
        for &original in source.parents_first() {
            let Bone { name, parent, rest } = &source.bones()[original];
            numbers[original] = bones.len();
            bones.push(Bone {
                name: storable_name(name, original, notes),
                parent: parent
                    .map(|parent| numbers[parent])
                    .or((!bones.is_empty()).then_some(0)),
                rest: *rest,
            });
        }
        Ok(Self {
            rig: Rig::new(bones)?,
            numbers,
        })
    }

    fn add_clips(
        &self,
        character: &Character,
        version: Version,
        tolerance: Tolerance,
        authored: &mut Authored,
    ) -> Result<(), Error> {
        for (number, motion) in character.motions.iter().enumerate() {
            let in_clip = |error: Error| error.in_clip(number);
            let Fitted {
                clip,
                mut deviation,
                notes,
            } = fit(&self.rig, &self.renumber(motion), version, tolerance).map_err(in_clip)?;
            authored.animations.push(clip.encode().map_err(in_clip)?);
            let bone = self.numbers.iter().position(|&it| it == deviation.bone);
            deviation.bone = bone.unwrap_or(0);
            authored.record(deviation, notes);
        }
        Ok(())
    }

    fn renumber(&self, motion: &Motion) -> Motion {
        let (frame_count, bone_count) = (motion.frame_count(), self.rig.bone_count());
        let mut renumbered =
            Motion::from_fn(motion.rate, frame_count, bone_count, |_, _| Trs::IDENTITY);
        for frame in 0..frame_count {
            for (original, &number) in self.numbers.iter().enumerate() {
                renumbered.pose_mut(frame)[number] = motion.pose(frame)[original];
                renumbered.visibility_mut(frame)[number] = motion.visibility(frame)[original];
            }
        }
        renumbered.seam = motion.seam;
        renumbered
    }

    fn chunk(&self) -> Result<Piece, Error> {
        let mut chunks = vec![mesh::header(
            id::SKELETON_HEADER,
            [self.rig.bone_count() as u32],
        )];
        for (number, bone) in self.rig.bones().iter().enumerate() {
            chunks.push(bone_chunk(bone).map_err(|error| error.at_bone(number))?);
        }
        Piece::container(id::SKELETON, chunks)
    }
}

/// Whether bone 0 is already what the format wants there.
fn has_root(character: &Character) -> bool {
    let rig = &character.rig;
    rig.bones().first().is_some_and(|first| {
        first.name.eq_ignore_ascii_case(ROOT_NAME)
            && first.parent.is_none()
            && is_same(&Trs::IDENTITY, &first.rest)
            && !character
                .motions
                .iter()
                .any(|motion| leaves_rest(rig, motion, 0, 0))
    })
}

fn storable_name(name: &str, bone: usize, notes: &mut Vec<Note>) -> String {
    let mut stored: String = name.replace('\0', "_").chars().take(LONGEST_NAME).collect();
    while name_to_bytes(&stored).len() > LONGEST_NAME {
        stored.pop();
    }
    if stored != name {
        notes.push(Note::NameChanged.at_bone(bone));
    }
    if stored.is_empty() {
        format!("bone_{bone}")
    } else {
        stored
    }
}

fn bone_chunk(bone: &Bone) -> Result<Piece, Error> {
    const IS_VISIBLE: u32 = 1;
    const NO_BILLBOARD: u32 = 0;
    let parent = bone.parent.map_or(u32::MAX, |parent| parent as u32);
    let columns = bone.rest.to_affine().to_cols_array_2d();
    let matrix = mesh::floats((0..3).flat_map(|row| columns.map(|column| column[row])))?;
    let pose = [parent, IS_VISIBLE, NO_BILLBOARD].into_iter().chain(matrix);
    let chunks = [
        Piece::text(id::MODEL_BONE_NAME, name_to_bytes(&bone.name)),
        Piece::longs(id::BIND_POSE, pose),
    ];
    Piece::container(id::MODEL_BONE, chunks)
}
