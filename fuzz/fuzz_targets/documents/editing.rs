//! An edited clip plays within the error that is reported, and the other clips play as before.

use crate::Opened;
use anyhow::{Context, Result, ensure};
use libfuzzer_sys::arbitrary::Unstructured;
use ossicle_encoders::glam::DQuat;
use ossicle_encoders::{Deviation, Motion, Tolerance};
use ossicle_tools::Outcome;
use ossicle_tools::edit::File;

pub fn check(opened: &Opened, choices: &mut Unstructured<'_>) -> Result<()> {
    let mut file = File::new(&opened.source, &opened.options)?;
    let takes = opened.document.takes(&[])?.selected(&[])?;
    let rig = opened.document.rig(&takes)?;
    let motions = opened.document.motions(&takes, &rig)?;
    let chosen = choices.choose_index(takes.list.len())?;
    let name = takes.list[chosen].name.as_str();
    let old = file.motion(name)?;
    let edited = edit(&old, || Ok(old.mirrored(&file.symmetry(name)?)?), choices)?;

    let report = file.replace(name, &edited, Tolerance::default())?;
    let output = file.output().unwrap();
    if edited == old && !edited.is_rearranged() {
        assert_eq!(report.outcome, Outcome::Unchanged);
        assert!(opened.source.updated(&output.files).bytes == opened.source.bytes);
    }
    let saved = opened.rewritten(&output);
    let saved_takes = saved.takes(&[]).unwrap().selected(&[]).unwrap();
    let played = saved.motions(&saved_takes, &rig).unwrap();
    assert_eq!(played.len(), motions.len());

    let error = report.error.unwrap();
    let is_apart = |take: usize| {
        takes.list[take]
            .clips
            .iter()
            .all(|clip| !takes.list[chosen].clips.contains(clip))
    };
    for take in (0..motions.len()).filter(|&take| is_apart(take)) {
        assert!(
            played[take].poses().eq(motions[take].poses()),
            "take {take} changed"
        );
    }
    // A loop may gain or lose the frame that repeats its first.
    let played = &played[chosen];
    assert!(
        played.frame_count().abs_diff(edited.frame_count()) <= usize::from(edited.seam.is_some())
    );
    ensure!(played.frame_count() == edited.frame_count());
    let deviation = Deviation::between(&rig, &edited, played, error.shell_distance);
    let slack = 1e-6 * (1.0 + error.distance + rig.size());
    assert!(
        deviation.distance <= error.distance + slack,
        "{deviation}, not {error}"
    );
    Ok(())
}

fn edit(
    old: &Motion,
    mirrored: impl FnOnce() -> Result<Motion>,
    choices: &mut Unstructured<'_>,
) -> Result<Motion> {
    let last = old.frame_count().checked_sub(1).context("no frames")?;
    Ok(match choices.int_in_range(0..=5)? {
        0 => old.clone(),
        1 => old.trimmed(choices.int_in_range(0..=last)? / 2..=choices.int_in_range(0..=last)?)?,
        2 => old.reversed(),
        3 => old.sped_up(f64::from(choices.int_in_range(2..=12_u8)?) / 4.0)?,
        4 => mirrored()?,
        _ => {
            let (mut turned, frame) = (old.clone(), choices.int_in_range(0..=last)?);
            let bone = &mut turned.pose_mut(frame)[choices.choose_index(old.bone_count())?];
            bone.rotation *= DQuat::from_rotation_x(1.0);
            turned
        }
    })
}
