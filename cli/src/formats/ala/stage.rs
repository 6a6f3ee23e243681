//! The clip on its model, or on unparented bones when there is none.

use super::model::model_names;
use super::{Ala, meshes};
use crate::document::{Embedded, Extent, Stage, Take};
use crate::limits;
use anyhow::{Context, Result};
use ossicle::{Animation, ala};
use ossicle_encoders::ala::Clip;
use ossicle_encoders::{Bone, Model, Motion, Rig};

/// A clip's own name is only that of its file, which may change.
const TAKE_NAME: &str = "clip0";

impl Stage for Ala {
    fn model(&self) -> Result<Model> {
        let rig = self.rig()?;
        let Some(found) = self.found_model()? else {
            return Ok(Model {
                rig,
                meshes: Vec::new(),
            });
        };
        let meshes = meshes::visible(&ala::Model::parse(&found.source.bytes)?, &rig)
            .with_context(|| format!("the model {}", found.source.path.display()))?;
        Ok(Model { rig, meshes })
    }

    fn takes(&self) -> Result<Vec<Take>> {
        Ok(vec![Take {
            name: TAKE_NAME.into(),
            clips: vec![0],
            index: 0,
            is_empty: false,
        }])
    }

    fn warnings(&self) -> Vec<String> {
        let Ok(None) = self.found_model() else {
            return Vec::new();
        };
        let names = model_names(&self.source).join(", ");
        vec![format!(
            "no model is beside it ({names}), so its bones are unparented; --skeleton names one"
        )]
    }

    fn extent(&self, _: &Take) -> Result<Extent> {
        Ok(Extent::new(
            self.rig()?.bone_count(),
            self.view().timeline()?,
        ))
    }

    fn motion(&self, take: &Take) -> Result<Motion> {
        let (clip, rig) = self.staged()?;
        Ok(clip.motion(&rig)?.named(&take.name))
    }

    fn embed(&self, takes: &[Take]) -> Result<Embedded> {
        let mut bones = match self.found_model()? {
            Some(found) => found.rig.bones().to_vec(),
            None => self.bones_by_index()?,
        };
        // Binding compares bytes, so a name that lost some on its way to text must not be compared.
        for bone in &mut bones {
            if bone.name.contains(char::REPLACEMENT_CHARACTER) {
                bone.name.clear();
            }
        }
        Ok(Embedded {
            rig: Rig::new(bones)?,
            files: takes.iter().map(|_| self.source.bytes.to_vec()).collect(),
        })
    }
}

impl Ala {
    /// The model's rig, or else the clip's bones as roots.
    pub(super) fn rig(&self) -> Result<Rig> {
        Ok(match self.found_model()? {
            Some(found) => found.rig.clone(),
            None => Rig::new(self.view().bones().map(|bone| root(&bone)).collect())?,
        })
    }

    /// The [`rig`](Self::rig), and the clip with that rig's numbers as its indices.
    pub(super) fn staged(&self) -> Result<(Clip, Rig)> {
        let (mut clip, rig) = (self.decode()?, self.rig()?);
        limits::check_motion(rig.bone_count(), clip.frame_count.into())?;
        if self.found_model()?.is_none() {
            (clip.bones.iter_mut().zip(0..)).for_each(|(bone, place)| bone.index = place);
        }
        Ok((clip, rig))
    }

    /// Roots that the clip can be bound to.
    fn bones_by_index(&self) -> Result<Vec<Bone>> {
        let view = self.view();
        let len = view
            .bones()
            .map(|bone| u64::from(bone.index()) + 1)
            .max()
            .unwrap_or(0);
        limits::BONES.check(len)?;
        let mut bones = vec![Bone::default(); len as usize];
        view.bones()
            .for_each(|bone| bones[bone.index() as usize] = root(&bone));
        Ok(bones)
    }
}

fn root(bone: &ala::Bone<'_>) -> Bone {
    Bone {
        name: String::from_utf8_lossy(bone.name()).into_owned(),
        ..Bone::default()
    }
}
