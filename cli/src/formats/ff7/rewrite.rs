//! Putting edits back, and raising the frame rate.

use super::File;
use super::view::Values;
use crate::document::{
    Channels, Created, Edit, FitOptions, Looping, Rewrite, Rewritten, Stage, Take,
};
use crate::format::Format;
use anyhow::{Context, Result};
use ossicle::ff7::Key;
use ossicle::{Seam, Visibility};
use ossicle_encoders::ff7::{self as owned, Slot};
use ossicle_encoders::glam::DVec3;
use ossicle_encoders::{self as encoders, Motion, Rig, Tolerance};
use std::f64::consts::PI;
use std::path::Path;

/// Half a step of a translation, which is in whole units.
const HALF_UNIT: f64 = 0.5;
/// A scale this near to one is the noise of an editor.
const SCALE_NOISE: f64 = 1e-3;

impl Rewrite for File {
    fn tolerances(&self, take: &Take) -> Result<Vec<Channels<f64>>> {
        let view = self.view()?;
        let root = |clip: Option<&usize>| {
            let clip = clip.and_then(|&number| view.clip(number).ok());
            let key = clip.map_or(Key::Zero, |clip| clip.header().key);
            Channels {
                translation: HALF_UNIT,
                rotation: PI / f64::from(1 << key.angle_bits()),
                scale: 0.0,
            }
        };
        let mut tolerances = vec![root(take.clips.first()); self.skeleton()?.bone_count()];
        for bone in &mut tolerances[1..] {
            bone.translation = 0.0;
        }
        if self.takes()?.iter().any(|take| take.clips.len() > 1) {
            tolerances.push(root(take.clips.get(1)));
        }
        Ok(tolerances)
    }

    fn replace(&self, edits: &[Edit], options: &FitOptions) -> Result<Rewritten> {
        let view = self.view()?;
        let mut values = view.decode(1)?;
        let (body, weapon) = (Rig::new(self.body_bones()?)?, Rig::unparented(1));
        let tolerance = options.tolerance();
        let mut notes = Vec::new();
        for edit in edits {
            let (number, slots) = (edit.take.index, values.slots());
            let old_frames = slots[number].clip().map(owned::Clip::frame_count);
            let part = |rig, first_bone| Part {
                edit,
                rig,
                first_bone,
                is_resized: old_frames != Some(edit.motion.frame_count()),
            };
            notes.extend(part(&body, 0).store(number, &mut slots[number], tolerance)?);
            if edit.motion.bone_count() == body.bone_count() {
                continue;
            }
            let weapon = part(&weapon, body.bone_count());
            let weapon_number = view.first_weapon_slot() + number;
            match slots.get_mut(weapon_number) {
                // A body clip that went unarmed stays so, unless the weapon was moved.
                Some(slot)
                    if slot.clip().is_some() || weapon.is_touched() || edit.take.is_empty =>
                {
                    notes.extend(weapon.store(weapon_number, slot, tolerance)?);
                }
                None if weapon.is_touched() => notes.push(format!(
                    "clip {number}: the weapon's motion is not stored: the file has no slot for it"
                )),
                _ => {}
            }
        }
        self.rewritten(&values, notes)
    }

    fn retime(&self, factor: u32, looping: Looping) -> Result<Rewritten> {
        let view = self.view()?;
        let mut values = view.decode(factor)?;

        let slots = values.slots();
        let seam = |slot: &Slot| slot.clip().map(|clip| looping.seam(|| clip.is_loop()));
        let own_choices: Vec<_> = slots.iter().map(seam).collect();
        let (body_choices, mut notes) = (&own_choices[..view.first_weapon_slot()], Vec::new());
        for (number, slot) in slots.iter_mut().enumerate() {
            let Some(clip) = slot.clip() else { continue };
            // A weapon follows its body, so that both gain the same frames.
            let body =
                (number.checked_sub(body_choices.len())).and_then(|at| *body_choices.get(at)?);
            let seam = body.or(own_choices[number]).unwrap_or(Seam::Closed);
            let retimed = (clip.retimed(factor, seam)).map_err(|error| error.in_clip(number))?;
            if retimed.clip != *clip {
                *slot = retimed.clip.into();
            }
            notes.extend(in_clip(number, retimed.notes));
        }
        self.rewritten(&values, notes)
    }

    fn transcode(
        &self,
        takes: &[Take],
        to: Format,
        output: &Path,
        options: &FitOptions,
    ) -> Result<Option<Created>> {
        // Whoever sets the error is trading it for size.
        match options.max_error {
            Some(_) => Ok(None),
            None => self.port(takes, to, output),
        }
    }
}

impl File {
    fn rewritten(&self, values: &Values, notes: Vec<String>) -> Result<Rewritten> {
        let content = values.encode()?;
        // Another packer may have made the original, so it is not packed again without need.
        let bytes = if *content == *self.content.bytes {
            self.content.file.to_vec()
        } else {
            self.content.repack(content)?
        };
        Ok(Rewritten { bytes, notes })
    }
}

/// The bones of an edit that go into one clip: the body's, or the weapon's.
struct Part<'a> {
    edit: &'a Edit,
    rig: &'a Rig,
    first_bone: usize,
    is_resized: bool,
}

impl Part<'_> {
    fn touched(&self) -> impl Iterator<Item = &Channels<bool>> {
        let bones = self.edit.touched.iter().skip(self.first_bone);
        bones.take(self.rig.bone_count())
    }

    fn is_touched(&self) -> bool {
        self.touched().any(|bone| *bone != Channels::default())
    }

    /// Fits the motion into `slot`, which stays as it is if no stored value changes.
    fn store(&self, number: usize, slot: &mut Slot, tolerance: Tolerance) -> Result<Vec<String>> {
        let (whole, bone_count) = (&self.edit.motion, self.rig.bone_count());
        let motion = Motion::from_fn(
            whole.rate,
            whole.frame_count(),
            bone_count,
            |frame, bone| whole.pose(frame)[self.first_bone + bone],
        );
        let mut notes = self.unstorable(&motion);
        let touched: Vec<_> = self.touched().copied().collect();
        let edit = encoders::Edit::new(self.rig, &motion, &touched).with_tolerance(tolerance);
        let fitted = match slot.clip() {
            Some(_) if !self.is_touched() && !self.is_resized => return Ok(in_clip(number, notes)),
            Some(clip) => clip.refit(&edit),
            None => owned::fit(self.rig, &motion, tolerance),
        };
        let fitted = fitted.with_context(|| format!("clip {number}"))?;
        notes.extend(fitted.notes);
        let new = fitted.clip;
        if !slot.clip().is_some_and(|old| old.frames().eq(new.frames())) {
            *slot = new.into();
        }
        Ok(in_clip(number, notes))
    }

    /// A sentence for each kind of motion that a clip has no place for.
    fn unstorable(&self, motion: &Motion) -> Vec<String> {
        let slides = |bone: usize| {
            let rest = self.rig.bones()[bone].rest.translation;
            bone != 0 && (motion.track(bone)).any(|at| at.translation.distance(rest) > HALF_UNIT)
        };
        let scales =
            |bone| (motion.track(bone)).any(|at| !at.scale.abs_diff_eq(DVec3::ONE, SCALE_NOISE));
        let hides = |bone: usize| {
            let visibility = |frame| self.edit.motion.visibility(frame)[self.first_bone + bone];
            (0..motion.frame_count()).any(|frame| visibility(frame) == Visibility::Hidden)
        };
        let kinds: [(&dyn Fn(usize) -> bool, _, _); 3] = [
            (&slides, "translation", "only the root's"),
            (&scales, "scale", "none"),
            (&hides, "visibility", "none"),
        ];
        let report = |(affects, what, stored): (&dyn Fn(usize) -> bool, &str, &str)| {
            let mut bones = (0..motion.bone_count()).filter(|&bone| affects(bone));
            let first = self.first_bone + bones.next()?;
            let others = match bones.count() {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            Some(format!(
                "the {what} of bone {first}{others} cannot be stored: FF7 keeps {stored}"
            ))
        };
        kinds.into_iter().filter_map(report).collect()
    }
}

fn in_clip(number: usize, notes: Vec<String>) -> Vec<String> {
    (notes.iter().map(|note| format!("clip {number}: {note}"))).collect()
}
