//! Putting edits back, and raising the frame rate.

use super::File;
use super::document::HALF_UNIT;
use super::view::Values;
use crate::document::{Looping, Replacement};
use crate::error::{GameFault, Within};
use crate::{ClipReport, Note, Output, Result, text};
use ossicle::{Seam, Visibility};
use ossicle_encoders::ff7::{self as owned, Slot};
use ossicle_encoders::glam::DVec3;
use ossicle_encoders::{Channels, Edit, Motion, Rig, Tolerance};

/// A scale this near to one is the noise of an editor.
const SCALE_NOISE: f64 = 1e-3;

impl File {
    pub(super) fn replaced(
        &self,
        rig: &Rig,
        edits: &[Replacement],
        tolerance: Tolerance,
    ) -> Result<Output> {
        let view = self.view()?;
        let mut values = view.decode(1)?;
        let (body, weapon) = rig.bones().split_at(self.skeleton()?.bone_count());
        let (body, weapon) = (Rig::new(body.into())?, Rig::new(weapon.into())?);
        let mut notes = Vec::new();
        for edit in edits {
            let (number, name, slots) = (edit.take.index, &edit.take.name, values.slots());
            let old_frames = slots[number].clip().map(owned::Clip::frame_count);
            let part = |rig, first_bone| Part {
                edit,
                rig,
                first_bone,
                has_other_frames: old_frames != Some(edit.motion.frame_count())
                    || edit.motion.is_rearranged(),
            };
            let mut said = part(&body, 0)
                .store(&mut slots[number], tolerance)
                .within(name)?;
            let weapon = part(&weapon, body.bone_count());
            match slots.get_mut(view.first_weapon_slot() + number) {
                _ if weapon.rig.bone_count() == 0 => {}
                // A body clip that went unarmed stays so, unless the weapon was moved.
                Some(slot)
                    if slot.clip().is_some() || weapon.is_touched() || edit.take.is_empty =>
                {
                    said.extend(weapon.store(slot, tolerance).within(name)?);
                }
                None if weapon.leaves_rest() => return Err(GameFault::NoWeaponSlot).within(name),
                _ => {}
            }
            notes.extend(said.into_iter().map(|note| note.in_clip(name)));
        }
        Ok(self.rewritten(&values)?.with_notes(notes))
    }

    pub(super) fn retimed(&self, factor: u32, looping: &Looping) -> Result<Output> {
        let (view, loops) = (self.view()?, self.loops()?);
        let mut values = view.decode(factor)?;
        let (mut clips, mut notes, first_weapon) =
            (Vec::new(), Vec::new(), view.first_weapon_slot());
        for (number, slot) in values.slots().iter_mut().enumerate() {
            let Some(clip) = slot.clip() else { continue };
            // A weapon goes with its body, so that both gain the same frames.
            let body = number.checked_sub(first_weapon).unwrap_or(number);
            let is_loop = looping.includes(body, loops.contains(&body))
                || looping.includes(first_weapon + body, false);
            let seam = if is_loop { Seam::Open } else { Seam::Closed };
            let retimed = (clip.retimed(factor, seam)).map_err(|error| error.in_clip(number))?;
            let report = ClipReport::retimed(
                number,
                (clip.frame_count(), retimed.clip.frame_count()),
                is_loop.then_some(seam),
            );
            notes.extend(
                Note::all_of(retimed.notes, &Rig::default())
                    .into_iter()
                    .map(|note| note.in_clip(&report.name)),
            );
            clips.push(report);
            if retimed.clip != *clip {
                *slot = retimed.clip.into();
            }
        }
        Ok(Output {
            clips,
            notes,
            ..self.rewritten(&values)?
        })
    }

    fn rewritten(&self, values: &Values) -> Result<Output> {
        let content = values.encode()?;
        // Another packer may have made the original, so it is not packed again without need.
        let bytes = if *content == *self.content.bytes {
            self.content.file.to_vec()
        } else {
            self.content.repack(content)?
        };
        Ok(Output::of(&self.source.path, bytes))
    }
}

/// The bones of an edit that go into one clip: the body's, or the weapon's.
struct Part<'a> {
    edit: &'a Replacement,
    rig: &'a Rig,
    first_bone: usize,
    has_other_frames: bool,
}

impl Part<'_> {
    fn touched(&self) -> impl Iterator<Item = &Channels<bool>> {
        let bones = self.edit.touched.iter().skip(self.first_bone);
        bones.take(self.rig.bone_count())
    }

    fn is_touched(&self) -> bool {
        self.touched().any(|bone| *bone != Channels::default())
    }

    fn leaves_rest(&self) -> bool {
        let rest = self.rig.bones()[0].rest.to_affine();
        (self.edit.motion.track(self.first_bone))
            .any(|at| !at.to_affine().abs_diff_eq(rest, SCALE_NOISE))
    }

    /// Fits the motion into `slot`, which stays as it is if no stored value changes.
    fn store(&self, slot: &mut Slot, tolerance: Tolerance) -> Result<Vec<Note>> {
        let mut motion =
            (self.edit.motion).of_bones(self.first_bone..self.first_bone + self.rig.bone_count());
        // These are the frames to store, so they are not to be resampled to the game's usual rate.
        (motion.rate, motion.seam) = (ossicle::ff7::DEFAULT_RATE.to_fixed().to_num(), None);
        let mut notes = self.unstorable(&motion);
        let touched: Vec<_> = self.touched().copied().collect();
        let edit = Edit::new(self.rig, &motion, &touched).with_tolerance(tolerance);
        let fitted = match slot.clip() {
            Some(_) if !self.is_touched() && !self.has_other_frames => return Ok(notes),
            Some(clip) => clip.refit(&edit),
            None => owned::fit(self.rig, &motion, tolerance),
        }?;
        notes.extend(Note::all_of(fitted.notes, self.rig));
        let new = fitted.clip;
        if !slot.clip().is_some_and(|old| old.frames().eq(new.frames())) {
            *slot = new.into();
        }
        Ok(notes)
    }

    /// A note for each kind of motion that a clip has no place for.
    fn unstorable(&self, motion: &Motion) -> Vec<Note> {
        let slides = |bone: usize| {
            let rest = self.rig.bones()[bone].rest.translation;
            bone != 0 && (motion.track(bone)).any(|at| at.translation.distance(rest) > HALF_UNIT)
        };
        let scales =
            |bone| (motion.track(bone)).any(|at| !at.scale.abs_diff_eq(DVec3::ONE, SCALE_NOISE));
        let hides = |bone: usize| {
            let visibility = |frame| motion.visibility(frame)[bone];
            (0..motion.frame_count()).any(|frame| visibility(frame) == Visibility::Hidden)
        };
        let kinds: [(&dyn Fn(usize) -> bool, _, _); 3] = [
            (&slides, "translation", "only the root's"),
            (&scales, "scale", "none"),
            (&hides, "visibility", "none"),
        ];
        let report = |(affects, what, stored): (&dyn Fn(usize) -> bool, _, _)| {
            let bones = (0..motion.bone_count()).filter(|&bone| affects(bone));
            let names = text::list(bones.map(|bone| &self.rig.bones()[bone].name))?;
            Some(Note::Unstorable(what, names, stored))
        };
        kinds.into_iter().filter_map(report).collect()
    }
}
