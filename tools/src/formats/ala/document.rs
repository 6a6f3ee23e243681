//! The clip by itself, with its bones in the order of the file; and on its model, as one take.

use super::names::{model_names, owner};
use super::{Ala, format_of, meshes, oddities, rewrite, version_of};
use crate::document::{
    self, ClipInfo, Cursor, Looping, Naming, Replacement, Summary, Table, Take, Takes, Verdict,
};
use crate::error::Within;
use crate::text::shown;
use crate::{ClipReport, Document, Format, Note, Output, Result, Textures, limits};
use ossicle::ala::{self, Bits};
use ossicle::{Animation, Seam};
use ossicle_encoders::ala::{Rotations, Vectors};
use ossicle_encoders::{Bone, Channels, Mesh, Motion, Rig, Tolerance, name_from_bytes};
use std::path::Path;

impl Document for Ala {
    fn format(&self) -> Format {
        format_of(self.view().version())
    }

    fn summary(&self) -> Result<Summary> {
        let view = self.view();
        let info = ClipInfo {
            clip: 0,
            name: String::new(),
            bones: view.bone_count(),
            frames: view.frame_count(),
            rate: f32::from_bits(view.rate_bits()).into(),
            bytes: self.source.bytes.len(),
            oddities: (self.values()).map_or_else(
                |past_limit| vec![past_limit.to_string()],
                |clip| oddities::of(&clip),
            ),
        };
        Ok(Summary::new(vec![info], None))
    }

    fn play(
        &self,
        clip: usize,
        visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        document::play(self.visitable(clip)?, visit)
    }

    fn dump_raw(&self, clip: usize, table: &mut Table<'_>) -> Result<()> {
        self.visitable(clip)?;
        self.write_keys(clip, table)
    }

    fn verify(&self) -> Result<Verdict> {
        Ok(Verdict::of_one_clip(
            &self.source.bytes,
            &self.values()?.encode()?,
        ))
    }

    fn takes(&self, _: &[usize]) -> Result<Takes> {
        let (view, model) = (self.view(), self.found_model()?);
        let take = Take::new(self.source.stem(), 0, view.timeline()?);
        let no_model = || Note::NoAloModel(model_names(&self.source).join(", "));
        Ok(Takes {
            list: vec![Take {
                naming: Naming::File,
                ..take
            }],
            bone_count: model.map_or(view.bone_count(), |model| model.rig.bone_count()),
            has_skeleton: model.is_some(),
            is_lent: model.is_some_and(|model| {
                owner(&self.source.name(), &self.source) == Some(model.source.name())
            }),
            notes: Vec::from_iter(model.is_none().then(no_model)),
            ..Takes::default()
        })
    }

    /// With no model, the clip's bones as roots.
    fn rig(&self, _: &Takes) -> Result<Rig> {
        Ok(match self.found_model()? {
            Some(found) => found.rig.clone(),
            None => Rig::new(self.view().bones().map(|bone| root(&bone)).collect())?,
        })
    }

    fn meshes(
        &self,
        _: &Takes,
        rig: &Rig,
        textures: Textures,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Mesh>> {
        let Some(found) = self.found_model()? else {
            return Ok(Vec::new());
        };
        let meshes = meshes::visible(&found.source, rig, textures, notes);
        meshes.within(format_args!("the model {}", shown(&found.source.path)))
    }

    fn decode(&self, _: &Take, rig: &Rig) -> Result<Motion> {
        Ok(self.values_on_rig()?.motion(rig)?)
    }

    fn half_steps(&self, _: &Take, rig: &Rig) -> Result<Vec<Channels<f64>>> {
        let half_step = |vectors: &Vectors| vectors.resolution().abs().max_element() / 2.0;
        let mut half_steps = vec![Channels::default(); rig.bone_count()];
        for bone in &self.values_on_rig()?.bones {
            half_steps[bone.index as usize] = Channels {
                translation: half_step(&bone.translation),
                rotation: Rotations::RESOLUTION / 2.0,
                scale: half_step(&bone.scale),
            };
        }
        Ok(half_steps)
    }

    fn replace(
        &self,
        rig: &Rig,
        replacements: &[Replacement],
        tolerance: Tolerance,
    ) -> Result<Output> {
        let Some(replacement) = replacements.last() else {
            return Ok(Output::of(&self.source.path, self.values()?.encode()?));
        };
        let old = self.values_on_rig()?;
        let mut new = old.refit(&replacement.on(rig, tolerance))?.clip;
        new.rate = replacement.motion.rate as f32;
        let notes = rewrite::notes(&old, &new, replacement);
        if self.found_model()?.is_none() {
            for (bone, stored) in new.bones.iter_mut().zip(self.view().bones()) {
                bone.index = stored.index();
            }
        }
        Ok(Output::of(&self.source.path, new.encode()?).with_notes(notes))
    }

    fn retime(&self, factor: u32, looping: &Looping) -> Result<Output> {
        let (old, is_loop) = (self.values()?, looping.includes(0, false));
        limits::check_motion(
            old.bones.len(),
            u64::from(old.frame_count) * u64::from(factor),
        )?;
        let new = old
            .retimed(factor, if is_loop { Seam::Open } else { Seam::Closed })?
            .clip;
        let mut output = Output::of(&self.source.path, new.encode()?);
        let frames = (old.frame_count as usize, new.frame_count as usize);
        (output.clips).push(ClipReport::retimed(
            0,
            frames,
            is_loop.then_some(Seam::Closed),
        ));
        Ok(output)
    }

    fn port(&self, _: &[usize], to: Format, path: &Path) -> Result<Option<Output>> {
        let Some(version) = version_of(to) else {
            return Ok(None);
        };
        let mut output = Output::of(path, self.values()?.converted(version).encode()?);
        match self.found_model() {
            Ok(model) => (output.files).extend(model.and_then(|it| it.copy_for(path, self.view()))),
            Err(error) => {
                (output.notes).push(Note::UnusableModel("its model".into(), error.to_string()))
            }
        }
        Ok(Some(output))
    }

    fn extract(&self, takes: &Takes) -> Result<(Rig, Vec<Vec<u8>>)> {
        let files = vec![self.source.bytes.to_vec(); takes.list.len()];
        if let Some(found) = self.found_model()? {
            return Ok((found.rig.clone(), files));
        }
        // Roots at the numbers that the clip binds to.
        let view = self.view();
        let len = view
            .bones()
            .map(|bone| u64::from(bone.index()) + 1)
            .max()
            .unwrap_or(0);
        limits::BONES.check(len)?;
        let mut bones = vec![Bone::default(); len as usize];
        (view.bones()).for_each(|bone| bones[bone.index() as usize] = root(&bone));
        Ok((Rig::new(bones)?, files))
    }
}

impl Ala {
    /// Cells are empty where there is no track, but a bone with no rotation track shows its one rotation.
    pub(super) fn write_keys(&self, clip: usize, table: &mut Table<'_>) -> Result<()> {
        let view = self.visitable(0)?;
        let bones: Vec<_> = view.bones().collect();
        for frame in 0..view.frame_count() {
            for (place, bone) in bones.iter().enumerate() {
                let bit = |bits: Option<Bits<'_>>| Some(u8::from(bits?.get(frame)?));
                table.serialize((
                    (clip, frame, place, bone.index()),
                    cells(bone.translations().and_then(|keys| keys.get(frame))),
                    cells(
                        (bone.rotations()).map_or(bone.default_rotation(), |keys| keys.get(frame)),
                    ),
                    cells(bone.scales().and_then(|keys| keys.get(frame))),
                    (bit(bone.visibility()), bit(bone.steps())),
                ))?;
            }
        }
        Ok(())
    }
}

fn root(bone: &ala::Bone<'_>) -> Bone {
    Bone {
        name: name_from_bytes(bone.name()),
        ..Bone::default()
    }
}

fn cells<T: Copy, const N: usize>(key: Option<[T; N]>) -> [Option<T>; N] {
    key.map_or([None; N], |key| key.map(Some))
}
