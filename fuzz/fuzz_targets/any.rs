//! Any bytes through format detection, then a player and kinematics, as firmware uses them.

#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use ossicle::any::File;
use ossicle::fixed::types::I16F16;
use ossicle::math::{psx, sgl};
use ossicle::playback::{Mode, Player};
use ossicle::{Animation, Sample, Skeleton, SkeletonBuffer, Transform};
use ossicle_fuzz::{MOST_BONES, choices, dirty_scratch, seeds, start};

const STEP_COUNT: usize = 6;

libfuzzer_sys::fuzz_target!(init: start(seeds::clips), |file: &[u8]| {
    let _ = check(file);
});

fn check(bytes: &[u8]) -> Result<(), ossicle::Error> {
    let file = File::parse(bytes)?;
    for (index, clip) in file.clips().take(2) {
        let mut bones = SkeletonBuffer::<MOST_BONES>::new();
        let skeleton = bones.fill(file.joints(index)?)?;
        assert_eq!(skeleton.bone_count(), clip?.bone_count());
        let clip = clip?.bind(skeleton)?;
        let mut scratch = dirty_scratch(clip.scratch_len());
        play(clip.cursor(&mut scratch)?, skeleton, &mut choices(bytes)).unwrap();
    }
    Ok(())
}

/// At any speed and with steps of any length, a player stays inside its clip.
fn play(cursor: impl Sample, skeleton: Skeleton<'_>, choices: &mut Unstructured<'_>) -> Result<()> {
    let end = cursor.timeline().loop_end();
    let mut player = Player::new(cursor, Mode::Loop);
    let (mut pose, mut is_sampled) = (vec![Transform::IDENTITY; skeleton.bone_count()], false);
    for _ in 0..STEP_COUNT {
        match choices.int_in_range(0..=3)? {
            0 => player.set_mode(*choices.choose(&[Mode::Once, Mode::Loop, Mode::PingPong])?),
            1 => player.set_speed(I16F16::from_bits(choices.arbitrary()?)),
            2 => player.seek_micros(choices.arbitrary()?),
            _ => _ = player.advance(choices.arbitrary()?),
        }
        assert!(player.position() <= end);
        is_sampled = player.sample(&mut pose).is_ok();
    }
    if is_sampled {
        place(skeleton, &pose).unwrap();
    }
    Ok(())
}

fn place(skeleton: Skeleton<'_>, pose: &[Transform]) -> Result<(), ossicle::Error> {
    skeleton.model_transforms(pose, &mut [Transform::IDENTITY; MOST_BONES])?;
    skeleton.sgl_matrices(pose, &mut [sgl::Matrix::IDENTITY; MOST_BONES])?;
    skeleton.psx_matrices(pose, I16F16::ONE, &mut [psx::Matrix::IDENTITY; MOST_BONES])?;
    Ok(())
}
