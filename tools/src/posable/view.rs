//! A document seen through its posable rig, so that whatever works on documents works on that.

use super::Posable;
use crate::document::{Cursor, Replacement, Summary, Take, Takes};
use crate::measure::{same_channels, select};
use crate::{Document, Format, Note, Output, Result, Textures};
use ossicle_encoders::{Channels, Mesh, Motion, Rig, Tolerance};

/// The one model of `document` that `posable` was made for.
pub(super) struct View<'a> {
    pub(super) document: &'a dyn Document,
    pub(super) posable: &'a Posable,
}

impl Document for View<'_> {
    fn format(&self) -> Format {
        self.document.format()
    }

    fn summary(&self) -> Result<Summary> {
        self.document.summary()
    }

    fn play(
        &self,
        clip: usize,
        visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        self.document.play(clip, visit)
    }

    fn takes(&self, clips: &[usize]) -> Result<Takes> {
        self.document.takes(clips)
    }

    fn selection(&self, clips: &[usize]) -> Result<Vec<Takes>> {
        self.document.selection(clips)
    }

    fn take_for(&self, name: &str, takes: &Takes) -> Result<Option<Take>> {
        self.document.take_for(name, takes)
    }

    fn rig(&self, _: &Takes) -> Result<Rig> {
        Ok(self.posable.rig.clone())
    }

    fn meshes(
        &self,
        takes: &Takes,
        _: &Rig,
        textures: Textures,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Mesh>> {
        let mut meshes = self
            .document
            .meshes(takes, &self.posable.stored, textures, notes)?;
        self.posable.rebind(&mut meshes);
        Ok(meshes)
    }

    fn decode(&self, take: &Take, _: &Rig) -> Result<Motion> {
        Ok(self
            .posable
            .posed_motion(self.document.decode(take, &self.posable.stored)?))
    }

    fn half_steps(&self, take: &Take, _: &Rig) -> Result<Vec<Channels<f64>>> {
        self.document.half_steps(take, &self.posable.stored)
    }

    fn replace(
        &self,
        _: &Rig,
        replacements: &[Replacement],
        tolerance: Tolerance,
    ) -> Result<Output> {
        let restored = replacements.iter().map(|it| self.restored(it));
        let restored: Vec<_> = restored.collect::<Result<_>>()?;
        self.document
            .replace(&self.posable.stored, &restored, tolerance)
    }
}

impl View<'_> {
    /// The same on the stored rig. A value that does not depend on any edit is the stored one
    /// exactly, and not what two conversions make of it.
    fn restored(&self, replacement: &Replacement) -> Result<Replacement> {
        let (posable, take) = (self.posable, &replacement.take);
        let original = (!take.is_empty).then(|| self.document.decode(take, &posable.stored));
        let (original, mut motion) = (original.transpose()?, replacement.motion.clone());
        let mut touched = vec![Channels::ALL.map(|_| take.is_empty); motion.bone_count()];
        for frame in 0..motion.frame_count() {
            let mut pose = posable.restored(motion.pose(frame));
            if let Some(original) = original.as_ref().filter(|it| frame < it.frame_count()) {
                let stored = original.pose(frame);
                let unedited = posable.restored(&posable.posed(stored));
                for (bone, local) in pose.iter_mut().enumerate() {
                    let is_same = same_channels(local, &unedited[bone]);
                    *local = select(is_same, &stored[bone], local);
                    touched[bone] = touched[bone]
                        .zip(is_same)
                        .map(|(touched, same)| touched || !same);
                }
            }
            motion.pose_mut(frame).copy_from_slice(&pose);
        }
        Ok(Replacement {
            take: take.clone(),
            motion,
            touched,
        })
    }
}
