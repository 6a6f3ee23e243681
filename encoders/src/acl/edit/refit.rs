//! Putting edited motion into a file.

use super::recode::{Recoder, Wish};
use super::{Held, is_same_pose, unchanged};
use crate::acl::compress::{Bound, ErrorMetric};
use crate::acl::decode::play;
use crate::acl::flags::{self, Switch};
use crate::acl::split::check_motion;
use crate::acl::{Body, Clip, PlainFrames, Tracks, value};
use crate::{Cause, Channels, Deviation, Edit, Error, Fitted, Motion};
use alloc::{vec, vec::Vec};
use core::ops::Range;
use ossicle::acl::{Format, Kind};

/// How often the edited sub-tracks' tolerances are halved to meet a bound.
const HALVINGS: i32 = 14;
/// The floats of each kind in a V0 record.
const PLAIN_FIELDS: [Range<usize>; 3] = [0..4, 4..7, 7..10];

impl Tracks {
    /// For each channel of each bone, half a quantisation step in the segment
    /// where it is finest: in radians or units. Zero for sub-tracks that are not quantised.
    pub fn half_steps(&self) -> Vec<Channels<f64>> {
        let by_name = |[rotation, translation, scale]: [f64; 3]| Channels {
            translation,
            rotation,
            scale,
        };
        self.half_steps_by_kind().into_iter().map(by_name).collect()
    }

    fn half_steps_by_kind(&self) -> Vec<[f64; 3]> {
        let mut half_steps = vec![[0.0; 3]; self.bone_count()];
        for (place, quantizer) in self.quantizers().iter().enumerate() {
            let runs = self
                .segments
                .iter()
                .filter_map(|segment| segment.runs.get(place));
            let finest = runs
                .map(|run| quantizer.half_step(run.slot))
                .reduce(f64::min);
            half_steps[quantizer.bone][quantizer.kind as usize] = finest.unwrap_or(0.0);
        }
        half_steps
    }
}

impl Clip {
    /// The same file with the motion and the rate of `edit` in place of its own.
    ///
    /// Touched channels are stored within the largest error, or else within a quantisation step.
    /// The others keep their stored values; in a segment whose keys must change, they keep them as
    /// floats. Tracks that change get ACL's variable formats, whatever they had.
    ///
    /// # Errors
    /// [`Cause::NotTouched`], or as for [`fit`](crate::acl::fit) and [`encode`](Self::encode).
    pub fn refit(&self, edit: &Edit<'_>) -> Result<Fitted<Self>, Error> {
        edit.check()?;
        check_motion(edit.rig, edit.motion)?;
        let by_kind = |bone: &Channels<bool>| [bone.rotation, bone.translation, bone.scale];
        let touched = &Vec::from_iter(edit.touched.iter().map(by_kind));
        let mut old = play(&self.encode()?)?;
        let picks = edit.motion.picks(old.frame_count());
        if let Some(picks) = &picks {
            old = old.sampled(old.rate, picks.len(), |frame| picks[frame] as f64);
        }
        let motion = &with_untouched(edit.motion, &old, touched)?;
        edit.check_untouched(|| Ok(old))?;
        let bound = Bound::of(edit.tolerance, edit.rig, motion);
        let metric = ErrorMetric::new(edit.rig, edit.motion, bound.shell_distance);
        let body = match self.held() {
            Held::Plain(old) => Body::Plain(edit_plain(old, motion, touched, picks.as_deref())),
            Held::Compressed(old) => {
                let may_hold = matches!(self, Self::Contained(file) if file.frame_count() == motion.frame_count());
                let change = Change {
                    old,
                    motion,
                    touched,
                    may_hold: may_hold && picks.is_none(),
                    keeps_order: picks.is_none(),
                };
                Body::Compressed(match edit.tolerance.max_error {
                    Some(max_error) => change.within(&metric, max_error)?,
                    None => change.at_old_precision(),
                })
            }
        };
        let clip = self.with_body(body, motion)?;
        let deviation = metric.deviation(&clip.encode()?)?;
        if !edit.tolerance.allows(deviation) {
            return Err(deviation.too_tight());
        }
        let notes = self.notes_on_becoming(&clip);
        Ok(Fitted {
            clip,
            deviation,
            notes,
        })
    }
}

/// `edited`, with what was not touched taken from `old` on the frames that it has.
fn with_untouched(edited: &Motion, old: &Motion, touched: &[[bool; 3]]) -> Result<Motion, Error> {
    if edited.bone_count() != old.bone_count() {
        return Err(Cause::BoneCountMismatch(edited.bone_count(), old.bone_count()).into());
    }
    let mut motion = edited.clone();
    for (frame, old_pose) in old.poses().enumerate().take(edited.frame_count()) {
        for ((new, old), touched) in motion.pose_mut(frame).iter_mut().zip(old_pose).zip(touched) {
            for kind in Kind::ALL
                .into_iter()
                .filter(|&kind| !touched[kind as usize])
            {
                value::set(new, kind, value::get(old, kind));
            }
        }
    }
    Ok(motion)
}

fn edit_plain(
    old: &PlainFrames,
    motion: &Motion,
    touched: &[[bool; 3]],
    picks: Option<&[usize]>,
) -> PlainFrames {
    let mut frames = PlainFrames::from_motion(motion);
    let mut poses = Vec::from_iter(old.values.chunks(old.bone_count.max(1)));
    if let Some(picks) = picks {
        poses = picks
            .iter()
            .filter_map(|&frame| poses.get(frame).copied())
            .collect();
    }
    for ((new, old), touched) in frames
        .values
        .iter_mut()
        .zip(poses.into_iter().flatten())
        .zip(touched.iter().cycle())
    {
        for (fields, _) in PLAIN_FIELDS
            .into_iter()
            .zip(touched)
            .filter(|(_, touched)| !**touched)
        {
            new[fields.clone()].copy_from_slice(&old[fields]);
        }
    }
    frames
}

/// New motion for compressed tracks.
struct Change<'a> {
    old: &'a Tracks,
    motion: &'a Motion,
    touched: &'a [[bool; 3]],
    /// Whether a container counts all the motion's frames, and holds the tracks' last to their end.
    may_hold: bool,
    keeps_order: bool,
}

impl Change<'_> {
    fn at_old_precision(&self) -> Tracks {
        let half_steps = self.old.half_steps_by_kind();
        self.recode(|bone, kind, fine| match half_steps[bone][kind] {
            0.0 => fine,
            half_step => half_step.min(fine),
        })
    }

    fn within(&self, metric: &ErrorMetric<'_>, max_error: f64) -> Result<Tracks, Error> {
        let mut deviation = Deviation::default();
        // The last try has floats for all that was touched.
        let harms = (0..HALVINGS).map(|halvings| libm::scalbn(max_error, -halvings));
        for harm in harms.chain([0.0]) {
            let tracks = self.recode(|bone, kind, _| harm / metric.leverage[bone][kind]);
            deviation = metric.deviation(&tracks.encode()?)?;
            if deviation.distance <= max_error {
                return Ok(tracks);
            }
        }
        Err(deviation.too_tight())
    }

    /// Stores each touched sub-track within `tolerance(bone, kind, a fine tolerance for it)`.
    fn recode(&self, tolerance: impl Fn(usize, usize, f64) -> f64) -> Tracks {
        let Self { old, motion, .. } = *self;
        let mut wishes = unchanged(motion);
        for (bone, wishes) in wishes.iter_mut().enumerate() {
            for (kind, wish) in wishes
                .iter_mut()
                .enumerate()
                .filter(|(kind, _)| self.touched[bone][*kind])
            {
                *wish = Wish {
                    is_changed: true,
                    tolerance: tolerance(bone, kind, wish.tolerance),
                };
            }
        }
        let repeats = |frame, earlier| is_same_pose(motion, [frame, earlier], &wishes);
        let mut last = motion.frame_count() - 1;
        let old_last = old.frame_count().saturating_sub(1);
        if self.may_hold && (old_last..=last).all(|frame| repeats(frame, old_last)) {
            last = last.min(old_last);
        }
        let mut format = old.format;
        if last != old_last || !self.keeps_order || self.touched.as_flattened().contains(&true) {
            format = format.with(flags::VARIABLE_FORMATS, true);
        }
        let wraps = format.wraps() && last > 0 && repeats(last, 0);
        let recoder = Recoder {
            old,
            motion,
            wishes: &wishes,
            format: format.with(Format::WRAPS, wraps),
            sample_count: last + usize::from(!wraps),
            factor: 1,
            keeps_order: self.keeps_order,
        };
        recoder.recode()
    }
}
