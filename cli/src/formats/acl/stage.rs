//! The file as a rig with one take.

use super::{File, skeleton};
use crate::document::{self, Embedded, Extent, Stage, Take};
use anyhow::Result;
use ossicle::{Animation, Position, WideTransform};
use ossicle_encoders::acl::Clip;
use ossicle_encoders::{Bone, Model, Motion, Rig, Trs};

/// The take's name where the file stores none.
const UNNAMED: &str = "clip0";

impl Stage for File {
    fn model(&self) -> Result<Model> {
        Ok(Model {
            rig: self.rig()?,
            meshes: Vec::new(),
        })
    }

    fn takes(&self) -> Result<Vec<Take>> {
        let name = Some(self.name()?).filter(|name| !name.is_empty());
        Ok(vec![Take {
            name: name.unwrap_or(UNNAMED.into()),
            clips: vec![0],
            index: 0,
            is_empty: false,
        }])
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if matches!(self.hierarchy(), Ok(None))
            && self.clip().is_ok_and(|clip| clip.bone_count() > 0)
        {
            warnings.push(format!(
                "no skeleton was found, so the bones have no parents: write {} or pass --skeleton",
                skeleton::path_beside(&self.source.path).display()
            ));
        }
        if matches!(self.tracks(), Ok(Some(tracks)) if !tracks.format().has_unit_default_scale()) {
            warnings.push("the clip is additive, but is taken as plain poses: bones with a scale of 0 do not show, and no error is measured on them".into());
        }
        warnings
    }

    fn extent(&self, _: &Take) -> Result<Extent> {
        let clip = self.clip()?;
        Ok(Extent::new(clip.bone_count(), clip.timeline()?))
    }

    fn motion(&self, take: &Take) -> Result<Motion> {
        self.check_size(1)?;
        let motion = document::play(self.clip()?, |cursor| Ok(Motion::decode(cursor)?))?;
        Ok(motion.named(&take.name))
    }

    fn embed(&self, takes: &[Take]) -> Result<Embedded> {
        let mut clip = self.values()?;
        if let Clip::Bare(tracks) = &mut clip {
            // Descriptions hold the values of default sub-tracks. Nothing else is played.
            tracks
                .metadata
                .take_if(|metadata| metadata.descriptions.is_none());
        }
        Ok(Embedded {
            rig: self.rig()?,
            files: vec![clip.encode()?; takes.len()],
        })
    }
}

impl File {
    /// The bones, at rest in the clip's first pose.
    pub(super) fn rig(&self) -> Result<Rig> {
        let first_pose = document::play(self.clip()?, |cursor| {
            let mut pose = vec![WideTransform::IDENTITY; cursor.bone_count()];
            cursor.sample_wide(Position::START, &mut pose)?;
            Ok(pose)
        })?;
        let mut bones = match (self.hierarchy()?, self.tracks()?) {
            (Some(bones), _) => bones,
            (None, Some(tracks)) => skeleton::from_metadata(tracks),
            (None, None) => vec![Bone::default(); first_pose.len()],
        };
        for (bone, transform) in bones.iter_mut().zip(first_pose) {
            bone.rest = invertible(transform.into());
        }
        Ok(Rig::new(bones)?)
    }

    /// The bones by the metadata, if that has parents.
    pub(super) fn stored_hierarchy(&self) -> Result<Option<Vec<Bone>>> {
        let with_parents = self
            .tracks()?
            .filter(|tracks| tracks.metadata().parents().is_some());
        Ok(with_parents.map(skeleton::from_metadata))
    }

    /// The bones by `--skeleton`, else by the metadata, else by the table beside the file.
    pub(super) fn hierarchy(&self) -> Result<Option<Vec<Bone>>> {
        if let Some(bones) = self.given_skeleton.clone().or(self.stored_hierarchy()?) {
            return Ok(Some(bones));
        }
        let table = skeleton::path_beside(self.source.name().as_ref());
        let (table, bone_count) = (
            self.source.neighbour(&table.to_string_lossy())?,
            self.clip()?.bone_count(),
        );
        table
            .map(|table| skeleton::read(&table, bone_count))
            .transpose()
    }
}

/// `transform`, with one in place of any scale of about zero.
fn invertible(transform: Trs) -> Trs {
    const LEAST_SCALE: f64 = 1e-4;
    Trs {
        translation: transform.translation,
        rotation: transform.unit_rotation(),
        scale: transform.scale.map(|factor| {
            if factor.abs() < LEAST_SCALE {
                1.0
            } else {
                factor
            }
        }),
    }
}
