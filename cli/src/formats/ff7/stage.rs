//! A model with its weapon, and each body clip with its weapon clip.

use super::model::Triangles;
use super::{Bones, File};
use crate::document::{self, Embedded, Extent, Stage, Take};
use anyhow::{Context, Result};
use ossicle::{Animation, WideTransform};
use ossicle_encoders::ff7::{self as owned, WEAPON_BONE};
use ossicle_encoders::glam::{DAffine3, DVec3};
use ossicle_encoders::{Bone, Mesh, Model, Motion, Rig, Trs, Vertex};
use std::collections::HashMap;

impl Stage for File {
    fn model(&self) -> Result<Model> {
        let rig = self.rig()?;
        let Bones::Model(model) = &self.bones else {
            let meshes = Vec::new();
            return Ok(Model { rig, meshes });
        };
        let body_bones = self.skeleton()?.bone_count();
        let mut meshes = ["body", WEAPON_BONE].map(|name| Mesh {
            name: format!("{name}_mesh"),
            ..Mesh::default()
        });
        for (bone, (part, rest)) in (model.parts()?.iter().zip(rig.to_model_space(&[]))).enumerate()
        {
            add_part(
                &mut meshes[usize::from(bone == body_bones)],
                part,
                bone,
                rest,
            );
        }
        let meshes = meshes.into_iter().filter(|mesh| !mesh.triangles.is_empty());
        let meshes = meshes.collect();
        Ok(Model { rig, meshes })
    }

    fn takes(&self) -> Result<Vec<Take>> {
        let view = self.view()?;
        let slots = view.slots();
        let (bodies, weapons) = slots.split_at(view.first_weapon_slot());
        let take = |(index, body): (usize, &ossicle::ff7::Slot<'_>)| {
            let is_armed = !body.is_empty() && weapons.get(index).is_some_and(|w| !w.is_empty());
            let weapon = is_armed.then_some(bodies.len() + index);
            Take {
                name: format!("clip_{index:02}"),
                clips: [index].into_iter().chain(weapon).collect(),
                index,
                is_empty: body.is_empty(),
            }
        };
        Ok(bodies.iter().enumerate().map(take).collect())
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.inference());
        warnings.extend(self.missing_meshes());
        if let (Ok(view), Ok(takes)) = (self.view(), self.takes()) {
            let unpaired = view.filled_slots().filter(|&(number, _)| {
                let body = number.checked_sub(view.first_weapon_slot());
                body.is_some_and(|body| takes.get(body).is_none_or(|take| take.is_empty))
            });
            warnings.extend(unpaired.map(|(number, _)| {
                format!("weapon clip {number} has no body clip, and is left out")
            }));
        }
        warnings
    }

    fn extent(&self, take: &Take) -> Result<Extent> {
        let (body, has_weapon) = (self.clip(take.index)?, take.clips.len() > 1);
        Ok(Extent::new(
            body.bone_count() + usize::from(has_weapon),
            body.timeline()?,
        ))
    }

    fn motion(&self, take: &Take) -> Result<Motion> {
        let decode = |clip| document::play(self.clip(clip)?, |cursor| Ok(Motion::decode(cursor)?));
        let body = decode(take.index)?;
        let weapon = take.clips.get(1).copied().map(decode).transpose()?;
        let rest = self.rig()?.rest_pose();
        let transform = |frame: usize, bone: usize| match (body.pose(frame).get(bone), &weapon) {
            (Some(&transform), _) => transform,
            (None, Some(weapon)) => weapon.pose(frame.min(weapon.frame_count() - 1))[0],
            (None, None) => rest[bone],
        };
        let motion = Motion::from_fn(body.rate, body.frame_count(), rest.len(), transform);
        Ok(motion.named(&take.name))
    }

    /// The weapon is left out, since its clip would be a second one.
    fn embed(&self, takes: &[Take]) -> Result<Embedded> {
        let pack = |take: &Take| {
            let clip = owned::Clip::decode(self.clip(take.index)?)?;
            Ok(owned::Pack::new(vec![clip.into()]).encode()?)
        };
        Ok(Embedded {
            rig: Rig::new(self.body_bones()?)?,
            files: takes.iter().map(pack).collect::<Result<_>>()?,
        })
    }
}

impl File {
    /// The skeleton's bones. They rest as the first clip starts, since the files have no rest pose.
    pub(super) fn body_bones(&self) -> Result<Vec<Bone>> {
        let view = self.view()?;
        let first = view.filled_slots().next().map(|(number, _)| number);
        let first = first.filter(|&number| number < view.first_weapon_slot());
        let pose = first.map(|clip| self.first_pose(clip)).transpose()?;
        let bone = |(number, joint): (usize, ossicle::Joint<'_>)| Bone {
            name: match number {
                0 => "root".into(),
                _ => format!("bone_{number:02}"),
            },
            parent: joint.parent.map(usize::from),
            rest: pose.as_ref().map_or(joint.rest.into(), |pose| pose[number]),
        };
        Ok(self.skeleton()?.joints().enumerate().map(bone).collect())
    }

    /// The skeleton, and one more root for the weapon if any take has one.
    fn rig(&self) -> Result<Rig> {
        let mut bones = self.body_bones()?;
        if let Some(&clip) = self.takes()?.iter().find_map(|take| take.clips.get(1)) {
            bones.push(Bone {
                name: WEAPON_BONE.into(),
                parent: None,
                rest: self.first_pose(clip)?[0],
            });
        }
        Ok(Rig::new(bones)?)
    }

    fn first_pose(&self, number: usize) -> Result<Vec<Trs>> {
        let decode = || -> Result<_> {
            let clip = self.view()?.clip(number)?;
            let mut angles = vec![[0; 3]; clip.bone_count()];
            let mut pose = vec![WideTransform::IDENTITY; clip.bone_count()];
            let translation = clip.decoder().next_frame(&mut angles)?.unwrap_or_default();
            clip.skeleton().pose_wide(translation, &angles, &mut pose)?;
            Ok(pose.into_iter().map(Trs::from).collect())
        };
        decode().with_context(|| format!("clip {number}"))
    }
}

/// Adds the triangles of `bone`, which rests at `rest`, and turns their winding round.
fn add_part(mesh: &mut Mesh, part: &Triangles, bone: usize, rest: DAffine3) {
    let mut numbers = HashMap::new();
    for &[a, b, c] in part {
        let triangle = [a, c, b].map(|corner| {
            *numbers.entry(corner).or_insert_with(|| {
                let local = DVec3::from(corner.position.map(|value| value.to_num()));
                let position = rest.transform_point3(local);
                (mesh.vertices).push(Vertex::rigid(position, corner.color, bone as u16));
                mesh.vertices.len() as u32 - 1
            })
        });
        mesh.triangles.push(triangle);
    }
}
