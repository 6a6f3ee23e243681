//! Compares one take or clip of each file.

use super::{Change, DiffOptions, bones, factor};
use crate::curves::{Curves, Frames, frame_times};
use crate::document::{Take, Takes};
use crate::measure::{Measure, bone_label, just_before};
use crate::{Document, Result, WorstError};
use ossicle::Visibility;
use ossicle_encoders::glam::{DAffine3, DMat3, DVec3};
use ossicle_encoders::{Bone, Channels, Motion, Rig, Trs};

/// Durations that are nearer than this many seconds are the same.
const DURATION_SLACK: f64 = 5e-4;

/// A model of one file.
pub(super) struct Side<'a> {
    document: &'a dyn Document,
    pub(super) takes: &'a Takes,
    pub(super) rig: Rig,
}

/// A model of each file.
pub(super) struct Pair<'a> {
    sides: &'a [Side<'a>; 2],
    bones: Vec<(usize, usize)>,
    options: &'a DiffOptions,
}

impl<'a> Side<'a> {
    pub(super) fn new(document: &'a dyn Document, takes: &'a Takes) -> Result<Self> {
        takes.check_limits()?;
        Ok(Self {
            document,
            takes,
            rig: document.rig(takes)?,
        })
    }

    fn motion(&self, take: &Take) -> Result<Motion> {
        Ok(self
            .document
            .motions(&self.takes.with([take.clone()]), &self.rig)?
            .remove(0))
    }
}

/// Compares `clip` of two files bone by bone, with no model.
pub(super) fn clips(
    clip: usize,
    documents: [&dyn Document; 2],
    options: &DiffOptions,
) -> Result<Vec<Change>> {
    let motions = [
        documents[0].clip_motion(clip)?,
        documents[1].clip_motion(clip)?,
    ];
    let takes = Takes::default();
    let side = |at: usize| Side {
        document: documents[at],
        takes: &takes,
        rig: Rig::unparented(motions[at].bone_count()),
    };
    let (sides, take) = (
        [side(0), side(1)],
        Take {
            clips: vec![clip],
            ..Take::default()
        },
    );
    let pair = Pair::new(&sides, options);
    pair.motions([&take; 2], motions, &pair.bones)
}

impl<'a> Pair<'a> {
    pub(super) fn new(sides: &'a [Side<'a>; 2], options: &'a DiffOptions) -> Self {
        Self {
            sides,
            bones: bones::pair(sides),
            options,
        }
    }

    /// How two takes differ: in all bones, or in those that `clip` moves.
    pub(super) fn takes(&self, a: &Take, b: &Take, clip: Option<usize>) -> Result<Vec<Change>> {
        let mut bones = self.bones.clone();
        if let Some(clip) = clip.filter(|_| self.sides[0].document.format().facts().has_open_loops)
        {
            // A weapon is the last bone, and has a clip of its own.
            let has_weapon = self.sides[0]
                .takes
                .list
                .iter()
                .any(|take| take.clips.len() > 1);
            let weapon = has_weapon.then(|| self.sides[0].rig.bone_count() - 1);
            bones.retain(|&(bone, _)| (Some(bone) == weapon) == (clip != a.clips[0]));
        }
        self.motions(
            [a, b],
            [self.sides[0].motion(a)?, self.sides[1].motion(b)?],
            &bones,
        )
    }

    fn motions(
        &self,
        takes: [&Take; 2],
        [a, mut b]: [Motion; 2],
        bones: &[(usize, usize)],
    ) -> Result<Vec<Change>> {
        let formats = self.sides.each_ref().map(|side| side.document.format());
        let mut changes = Vec::new();
        let counts = (a.bone_count(), b.bone_count());
        // Writing a format may add bones to a rig, but takes none away.
        let expected = if formats[0].family() == formats[1].family() {
            counts.0.max(counts.1)
        } else {
            counts.0.min(counts.1)
        };
        changes.extend((self.bones.len() < expected).then_some(Change::Bones(counts.0, counts.1)));

        let stores_rates = formats.iter().all(|format| format.fixed_rate().is_none());
        let ratio = b.rate / a.rate;
        let factor = self
            .options
            .factor
            .map(|factor| factor as usize)
            .or_else(|| {
                let is_multiple =
                    stores_rates && ratio > 1.5 && (ratio / ratio.round() - 1.0).abs() < 1e-6;
                (is_multiple && formats[0].family() == formats[1].family())
                    .then_some(ratio.round() as usize)
            });
        if let Some(factor) = factor {
            if !stores_rates {
                b.rate = a.rate * factor as f64;
            }
            let has_rate = (b.rate / a.rate / factor as f64 - 1.0).abs() < 1e-6;
            // Unasked, a clip that gained the frames of a loop is a longer one.
            let is_as_long = self.options.factor.is_some()
                || (a.duration() - b.duration()).abs() < DURATION_SLACK;
            if !factor::has_length(&a, &b, factor) {
                changes.push(Change::Frames(a.frame_count(), b.frame_count()));
            } else if !has_rate || !is_as_long {
                changes.push(Change::Duration(a.duration(), b.duration()));
            }
            changes.extend(self.visibility(&a, &b, bones));
            let carried = b.clone().carried(&formats[1].axes(), &formats[0].axes());
            if !factor::has_poses(&a, &carried, factor, bones, &self.half_steps(takes, bones)?) {
                changes.push(Change::Poses(self.worst_error(takes, [&a, &b], bones)?));
            }
            return Ok(changes);
        }

        let is_in_step = a.rate == b.rate
            && formats[0].facts().has_open_loops == formats[1].facts().has_open_loops;
        if is_in_step {
            changes.extend(
                (a.frame_count() != b.frame_count())
                    .then_some(Change::Frames(a.frame_count(), b.frame_count())),
            );
            // Whether an FF7 clip loops is told by the files around it, which a copy may lack.
            b.seam = a.seam;
        } else if (a.duration() - b.duration()).abs() >= DURATION_SLACK {
            changes.push(Change::Duration(a.duration(), b.duration()));
        }
        changes.extend(self.visibility(&a, &b, bones));
        let is_same_pose = |(a, b): (&[Trs], &[Trs])| {
            bones
                .iter()
                .all(|&(own, other)| is_same(&a[own], &b[other]))
        };
        let has_curves = (0..2).any(|side| self.sides[side].document.curves(takes[side]).is_some());
        let has_same_frames = is_in_step
            && formats[0].axes() == formats[1].axes()
            && a.poses().zip(b.poses()).all(is_same_pose);
        if !has_same_frames || has_curves {
            let error = self.worst_error(takes, [&a, &b], bones)?;
            if error.distance > 0.0 {
                changes.push(Change::Poses(error));
            } else if is_in_step && !has_curves && counts.0 == counts.1 {
                changes.extend(self.unscaled_error([&a, &b]).map(Change::Poses));
            }
        }
        Ok(changes)
    }

    fn measure<'r>(&self, rig: &'r Rig) -> Measure<'r> {
        let shell_distance =
            (self.options.shell_distance).unwrap_or_else(|| self.sides[0].rig.shell_distance());
        Measure {
            rig,
            shell_distance,
        }
    }

    /// In model space, over the time that both last; as decoded exactly, and as their games decode.
    fn worst_error(
        &self,
        takes: [&Take; 2],
        motions: [&Motion; 2],
        bones: &[(usize, usize)],
    ) -> Result<WorstError> {
        let [a, b] = self.sides;
        let named = |&(bone, _): &(usize, usize)| {
            let name = &a.rig.bones()[bone].name;
            Bone {
                name: if name.is_empty() {
                    bone.to_string()
                } else {
                    name.clone()
                },
                ..Bone::default()
            }
        };
        let names = Rig::new(bones.iter().map(named).collect())?;
        let (from, to) = (b.document.format().axes(), a.document.format().axes());
        let [x, y, z] = DVec3::AXES.map(|axis| from.carry_point(axis, &to));
        let carry = DAffine3::from_mat3(DMat3::from_cols(x, y, z));
        let frames = self.bone_frames(carry, bones);
        let error = |motions: [&Motion; 2]| {
            let [curves_a, curves_b] = [0, 1].map(|at| -> Box<dyn Curves> {
                let side = &self.sides[at];
                (side.document.curves(takes[at]))
                    .unwrap_or_else(|| Box::new(Frames(&side.rig, motions[at])))
            });
            let end = motions[0].duration().min(motions[1].duration());
            let leaps = (curves_a.jumps().into_iter().chain(curves_b.jumps())).map(just_before);
            let times = curves_a
                .key_times()
                .into_iter()
                .chain(curves_b.key_times())
                .chain(leaps);
            self.measure(&names)
                .throughout(times.map(|time| time.min(end)).collect(), |seconds| {
                    let (a, b) = (curves_a.matrices(seconds), curves_b.matrices(seconds));
                    let pairs = bones.iter().zip(&frames);
                    pairs
                        .map(|(&(own, other), &frame)| (a[own], carry * b[other] * frame))
                        .unzip::<_, _, Vec<_>, Vec<_>>()
                        .into()
                })
        };
        let exact = error(motions);
        let in_games = [
            a.document.decode_as_game(takes[0])?,
            b.document.decode_as_game(takes[1])?,
        ];
        Ok(match &in_games {
            [None, None] => exact,
            [a, b] => exact.max(error([
                a.as_ref().unwrap_or(motions[0]),
                b.as_ref().unwrap_or(motions[1]),
            ])),
        })
    }

    /// For each pair of bones, what takes the second's own axes to the first's. Where a format
    /// gives bones new axes, the two bind poses show how.
    fn bone_frames(&self, carry: DAffine3, bones: &[(usize, usize)]) -> Vec<DAffine3> {
        let [a, b] = self.sides.each_ref().map(|side| side.document.format());
        if a.family() == b.family() || (a.facts().keeps_bone_axes && b.facts().keeps_bone_axes) {
            return vec![carry.inverse(); bones.len()];
        }
        let [a, b] = self
            .sides
            .each_ref()
            .map(|side| side.rig.to_model_space(&[]));
        let frame = |&(own, other): &(usize, usize)| {
            DAffine3::from_mat3((carry * b[other]).matrix3.inverse() * a[own].matrix3)
        };
        bones.iter().map(frame).collect()
    }

    /// A scale of zero hides a difference from model space.
    fn unscaled_error(&self, motions: [&Motion; 2]) -> Option<WorstError> {
        let rigid = |local: Trs| Trs::new(local.translation, local.rotation).to_affine();
        let poses = |seconds| {
            motions.map(|motion| motion.pose_at(seconds).into_iter().map(rigid).collect())
        };
        let mut times = frame_times(motions[0]);
        times.truncate(motions[1].frame_count());
        Some(self.measure(&self.sides[0].rig).at(&times, poses))
            .filter(|error| error.distance > 0.0)
    }

    /// The first frame of `a` on which one hides a bone that the other shows.
    fn visibility(&self, a: &Motion, b: &Motion, bones: &[(usize, usize)]) -> Option<Change> {
        let other_frame = |frame: usize| (frame as f64 * b.rate / a.rate - 1e-6).ceil() as usize;
        let mut frames =
            (0..a.frame_count()).take_while(|&frame| other_frame(frame) < b.frame_count());
        frames.find_map(|frame| {
            let (own, other) = (a.visibility(frame), b.visibility(other_frame(frame)));
            let differs = |&&(a, b): &&(usize, usize)| {
                (own[a] == Visibility::Hidden) != (other[b] == Visibility::Hidden)
            };
            let &(bone, _) = bones.iter().find(differs)?;
            Some(Change::Visibility(
                bone_label(&self.sides[0].rig, bone),
                frame as f64 / a.rate,
            ))
        })
    }

    /// For each of `bones`, the half steps of both files together.
    fn half_steps(
        &self,
        takes: [&Take; 2],
        bones: &[(usize, usize)],
    ) -> Result<Vec<Channels<f64>>> {
        let [a, b] = [0, 1].map(|at| {
            self.sides[at]
                .document
                .half_steps(takes[at], &self.sides[at].rig)
        });
        let (a, b) = (a?, b?);
        Ok(bones
            .iter()
            .map(|&(own, other)| a[own].zip(b[other]).map(|(a, b)| a + b))
            .collect())
    }
}

fn is_same(a: &Trs, b: &Trs) -> bool {
    (a.translation, a.scale) == (b.translation, b.scale)
        && (a.rotation == b.rotation || a.rotation == -b.rotation)
}
