//! An embedded character plays every frame in range, with its joints where the file has them.

use crate::Opened;
use anyhow::{Result, ensure};
use libfuzzer_sys::arbitrary::Unstructured;
use ossicle::fixed::types::I16F16;
use ossicle::playback::Mode;
use ossicle::{Fade, Position, Saturation};
use ossicle_encoders::Trs;
use ossicle_tools::Format;
use ossicle_tools::embed::{EmbedOptions, embed};
use std::slice;

pub fn check(file: &Opened, choices: &mut Unstructured<'_>) -> Result<()> {
    let mut options = EmbedOptions::default();
    options.convert.open = file.options.clone();
    options.has_mesh = choices.arbitrary()?;
    let embedded = embed(slice::from_ref(&file.source), &options)?;
    let constants = &embedded.constants;
    assert!(constants.to_rust().contains("SKELETON") && constants.to_c("hero").contains("hero"));

    let takes = file.document.takes(&[])?.selected(&[])?;
    let motions = file.document.motions(&takes, &file.document.rig(&takes)?)?;
    assert_eq!(constants.clips.len(), motions.len());
    // Where they had to be scaled, the clips were written anew.
    ensure!(embedded.clips.is_empty());
    // With no model, an ALA clip's bones are embedded at the numbers that it binds to.
    ensure!(takes.has_skeleton || !matches!(constants.format, Format::Ala1 | Format::Ala2));

    let mut memory = Vec::new();
    let mut animator = constants.animator(&mut memory).unwrap();
    for (clip, motion) in constants.clips.iter().zip(&motions) {
        animator
            .fade_to(&clip.view().with_mode(Mode::Once), Fade::CUT)
            .unwrap();
        for (frame, expected) in (0..clip.timeline.frame_count).zip(motion.poses()) {
            animator.seek(Position::at_frame(frame));
            assert_eq!(animator.advance(0), Ok(Saturation::InRange));
            for (&found, expected) in animator.pose().iter().zip(expected) {
                assert!(
                    is_near(&found.into(), expected),
                    "{found:?} for {expected:?} on frame {frame}"
                );
            }
            if let Some(mesh) = constants.mesh.as_ref().map(|mesh| mesh.view()) {
                let mut vertices = vec![[I16F16::ZERO; 3]; mesh.vertex_count()];
                assert_eq!(animator.skin(&mesh, &mut vertices), Ok(Saturation::InRange));
            }
        }
    }
    Ok(())
}

/// Within what 16.16 and 2.14 lose. A stored rotation of another length than one may lose more.
fn is_near(found: &Trs, expected: &Trs) -> bool {
    let turn = found
        .unit_rotation()
        .angle_between(expected.unit_rotation());
    let vectors = [
        (found.translation, expected.translation),
        (found.scale, expected.scale),
    ];
    vectors
        .iter()
        .all(|(found, expected)| found.abs_diff_eq(*expected, 1e-3 * (1.0 + expected.length())))
        && (turn < 0.01 || !expected.rotation.is_normalized())
}
