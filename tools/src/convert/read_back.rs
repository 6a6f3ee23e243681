//! Opens the written files as anyone would, and measures them against the input.

use crate::curves::{Curves, frame_times};
use crate::document::OpenOptions;
use crate::error::{Cause, Within, ensure};
use crate::formats::{self, Plan};
use crate::measure::{Measure, just_before};
use crate::{ClipReport, Outcome, Result, Source};
use ossicle_encoders::glam::{DAffine3, DMat3, DVec3};
use ossicle_encoders::{Authored, Axes, Motion, Rig};
use std::path::PathBuf;

/// One clip of the input.
pub(super) struct Original<'a> {
    pub(super) curves: Box<dyn Curves + 'a>,
    pub(super) motion: &'a Motion,
}

/// A report for each of `originals`, in the axes of the input and the units of the output.
pub(super) fn reports(
    files: &[(PathBuf, Vec<u8>)],
    authored: &Authored,
    plan: Plan<'_>,
    originals: &[Original<'_>],
    [from, to]: [Axes; 2],
    measure: Measure<'_>,
) -> Result<Vec<ClipReport>> {
    let scale = to.units_per_metre / from.units_per_metre;
    let turn = DVec3::AXES.map(|axis| from.carry_point(axis, &to) / scale);
    let turn = DAffine3::from_mat3(DMat3::from_cols(turn[0], turn[1], turn[2]));
    let back = turn.inverse();
    let error = |original: &Original<'_>, rig: &Rig, written: &Motion| {
        let leaps = original.curves.jumps().into_iter().map(just_before);
        let times = [
            original.curves.key_times(),
            frame_times(written),
            leaps.collect(),
        ]
        .concat();
        measure.throughout(times, |seconds| {
            let mut wanted = original.curves.matrices(seconds);
            wanted.iter_mut().for_each(|bone| bone.translation *= scale);
            let stored = rig.to_model_space(&written.pose_at(seconds));
            let bones = authored.bone_numbers.iter().zip(&authored.bone_frames);
            [
                wanted,
                bones
                    .map(|(&bone, &frame)| back * stored[bone] * frame * turn)
                    .collect(),
            ]
        })
    };

    let options = OpenOptions {
        format: Some(plan.format),
        rate: plan.format.fixed_rate().map(|_| plan.rate),
        ..OpenOptions::default()
    };
    let mut reports = Vec::new();
    for file in Source::together(files) {
        if reports.len() == originals.len() {
            break;
        }
        let mut read = || -> Result<()> {
            let document = formats::open(&file, &options)?;
            for takes in document.models()? {
                let rig = document.rig(&takes)?;
                for (take, original) in takes.list.iter().zip(&originals[reports.len()..]) {
                    let written = document
                        .motions(&takes.with([take.clone()]), &rig)?
                        .remove(0);
                    let in_game = document
                        .decode_as_game(take)?
                        .map(|motion| error(original, &rig, &motion));
                    reports.push(ClipReport {
                        name: original.motion.name.clone(),
                        outcome: Outcome::Changed,
                        frames: (original.motion.frame_count(), written.frame_count()),
                        seam: written.seam,
                        error: Some(
                            in_game
                                .into_iter()
                                .fold(error(original, &rig, &written), |a, b| a.max(b)),
                        ),
                    });
                }
            }
            Ok(())
        };
        read().within("reading the output back")?;
    }
    ensure!(reports.len() == originals.len(), Cause::NothingToPlay);
    Ok(reports)
}
