//! The model, with its actions or its group's clips as takes.

use super::{Opened, meshes};
use crate::document::{self, Embedded, Extent, Stage, Take};
use crate::format::Format;
use crate::limits;
use anyhow::{Context, Result};
use ossicle::Animation;
use ossicle::x8an::Clip;
use ossicle_encoders::{Bone, Model, Motion, Rig, Trs, x8an as encoder};

impl Opened {
    pub(super) fn rig(&self) -> Result<Rig> {
        let mut parents = vec![None; self.cast.bone_count];
        if let Some((file, number)) = &self.cast.model {
            parents = file
                .model(*number)?
                .joints()
                .map(|joint| joint.parent)
                .collect();
        }
        let bone = |(number, parent): (usize, Option<u16>)| Bone {
            name: format!("bone{number:02}"),
            parent: parent.map(usize::from),
            rest: Trs::IDENTITY,
        };
        Ok(Rig::new(
            parents.into_iter().enumerate().map(bone).collect(),
        )?)
    }

    /// The number of the clip that `take` plays in an x8an file, or of its action in an x8pc file.
    pub(super) fn number_of(&self, take: &Take) -> Result<usize> {
        let number = self.cast.takes.get(take.index).copied();
        number.with_context(|| format!("there is no {}", take.name))
    }

    pub(super) fn clip_of(&self, take: &Take) -> Result<Clip<'_>> {
        let number = self.number_of(take)?;
        let clip = match self.own_model() {
            Some(model) => self.file.action_clip(model, number)?,
            None => self.file.clip(number)?,
        };
        Ok(clip.with_rate(self.rate))
    }

    /// In an x8pc file, the number of the model on stage.
    pub(super) fn own_model(&self) -> Option<usize> {
        let (_, number) = self.cast.model.as_ref()?;
        (self.file.format == Format::X8pc).then_some(*number)
    }
}

impl Stage for Opened {
    fn model(&self) -> Result<Model> {
        let meshes = match &self.cast.model {
            Some((file, number)) => meshes::of(&file.model(*number)?)?,
            None => Vec::new(),
        };
        Ok(Model {
            rig: self.rig()?,
            meshes,
        })
    }

    fn takes(&self) -> Result<Vec<Take>> {
        let take = |(index, &number): (usize, &usize)| {
            let (name, clip) = match self.own_model() {
                Some(model) => (format!("model{model}_action{number:02}"), model),
                None => (format!("clip{number:02}"), number),
            };
            Take {
                name,
                clips: vec![clip],
                index,
                is_empty: false,
            }
        };
        Ok(self.cast.takes.iter().enumerate().map(take).collect())
    }

    fn warnings(&self) -> Vec<String> {
        let model = self.cast.model.as_ref();
        let left_out =
            model.and_then(|(file, number)| meshes::left_out(&file.model(*number).ok()?));
        self.cast.warnings.iter().cloned().chain(left_out).collect()
    }

    fn extent(&self, take: &Take) -> Result<Extent> {
        Ok(Extent::new(
            self.cast.bone_count,
            self.clip_of(take)?.timeline()?,
        ))
    }

    fn motion(&self, take: &Take) -> Result<Motion> {
        let clip = self.clip_of(take)?;
        limits::check_motion(self.cast.bone_count, clip.frame_count().into())?;
        let motion = document::play(clip, |cursor| Ok(Motion::decode(cursor)?))?;
        Ok(with_bone_count(&motion, self.cast.bone_count).named(&take.name))
    }

    fn embed(&self, takes: &[Take]) -> Result<Embedded> {
        // Each action is cut from a copy of all its model's keys.
        let key_count = |take| Ok(self.clip_of(take)?.key_count());
        limits::KEYS.check(takes.iter().map(key_count).sum::<Result<_>>()?)?;
        let file = |take| {
            let view = self.clip_of(take)?;
            let last_frame = u32::from(view.first_frame()) + view.frame_count() - 1;
            let frames = view.first_frame()..=last_frame.try_into().unwrap_or(u16::MAX);
            let mut clip = encoder::Clip::decode(view)?.cropped(frames)?;
            clip.bones
                .resize(self.cast.bone_count, encoder::Bone::default());
            Ok(clip.encode()?)
        };
        Ok(Embedded {
            rig: self.rig()?,
            files: takes.iter().map(file).collect::<Result<_>>()?,
        })
    }
}

/// `motion` without its last bones, or with more that stay still.
pub(super) fn with_bone_count(motion: &Motion, bone_count: usize) -> Motion {
    Motion::from_fn(
        motion.rate,
        motion.frame_count(),
        bone_count,
        |frame, bone| motion.pose(frame).get(bone).copied().unwrap_or_default(),
    )
}
