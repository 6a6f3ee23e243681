//! The clip with edits, at another rate, or in the other format.

use super::{Ala, version_of};
use crate::document::{Channels, Created, Edit, FitOptions, Looping, Rewrite, Rewritten, Take};
use crate::format::Format;
use crate::limits;
use anyhow::Result;
use ossicle_encoders::ala::{Clip, Rotations, Vectors};
use std::collections::HashMap;
use std::path::Path;

impl Rewrite for Ala {
    fn tolerances(&self, _: &Take) -> Result<Vec<Channels<f64>>> {
        let (clip, rig) = self.staged()?;
        let half_step = |vectors: &Vectors| vectors.resolution().abs().max_element() / 2.0;
        let mut tolerances = vec![Channels::default(); rig.bone_count()];
        for bone in &clip.bones {
            tolerances[bone.index as usize] = Channels {
                translation: half_step(&bone.translation),
                rotation: Rotations::RESOLUTION / 2.0,
                scale: half_step(&bone.scale),
            };
        }
        Ok(tolerances)
    }

    fn replace(&self, edits: &[Edit], options: &FitOptions) -> Result<Rewritten> {
        let Some(edit) = edits.last() else {
            return encode(&self.decode()?, Vec::new());
        };
        let (old, rig) = self.staged()?;

        let mut new = old.refit(&edit.on(&rig, options))?.clip;
        let notes = notes(&old, &new, edit);
        if self.found_model()?.is_none() {
            for (bone, stored) in new.bones.iter_mut().zip(self.view().bones()) {
                bone.index = stored.index();
            }
        }
        encode(&new, notes)
    }

    fn retime(&self, factor: u32, looping: Looping) -> Result<Rewritten> {
        let clip = self.decode()?;
        limits::check_motion(
            clip.bones.len(),
            u64::from(clip.frame_count) * u64::from(factor),
        )?;
        let seam = looping.seam_of(self);
        encode(&clip.retimed(factor, seam)?.clip, Vec::new())
    }

    fn transcode(
        &self,
        _: &[Take],
        to: Format,
        output: &Path,
        _: &FitOptions,
    ) -> Result<Option<Created>> {
        let Some(version) = version_of(to) else {
            return Ok(None);
        };
        let mut created = Created::default();
        let clip = self.decode()?.converted(version).encode()?;
        created.files.push((output.into(), clip));
        match self.found_model() {
            Ok(model) => {
                (created.files).extend(model.and_then(|it| it.copy_for(output, self.view())))
            }
            Err(error) => (created.notes).push(format!("no model is written: {error}")),
        }
        Ok(Some(created))
    }
}

fn encode(clip: &Clip, notes: Vec<String>) -> Result<Rewritten> {
    let bytes = clip.encode()?;
    Ok(Rewritten { bytes, notes })
}

/// What happened to each bone that the edit does not make plain.
fn notes(old: &Clip, new: &Clip, edit: &Edit) -> Vec<String> {
    let old_bones: HashMap<_, _> = old.bones.iter().map(|bone| (bone.index, bone)).collect();
    let mut notes = Vec::new();
    for bone in &new.bones {
        let (index, name) = (bone.index, String::from_utf8_lossy(&bone.name));
        let mut note = |what| notes.push(format!("bone {index} \"{name}\" {what}"));
        let old = old_bones.get(&index);
        if bone.scale.keys.is_some() && old.is_none_or(|old| old.scale.keys.is_none()) {
            note("gained a scale track, which other programs refuse or ignore");
        }
        let Some(old) = old else {
            note("was added to the clip");
            continue;
        };
        let touched = edit.touched[index as usize];
        let was_forced = |is_touched: bool, old: &Vectors, new: &Vectors| {
            let has_new_range = (old.offset, old.resolution()) != (new.offset, new.resolution());
            has_new_range && !is_touched
        };
        if was_forced(touched.translation, &old.translation, &bone.translation)
            || was_forced(touched.scale, &old.scale, &bone.scale)
        {
            note("was quantised again, since the added frames leave its stored range");
        }
    }
    notes
}
