//! Any bytes as a clip of each format, which gives the same poses however it is played: in any
//! order, with any scratch, from memory, from a device, or embedded with an index.

#![no_main]

use ossicle::any::File;
use ossicle::embedded::{Clip, Indexed};
use ossicle::{Animation, AnimatorIn, Axis, Error, Fade, Sample, SkeletonBuffer, Transform};
use ossicle_fuzz::playback::{Playing, position};
use ossicle_fuzz::{
    MOST_BONES, acl, ala, animator_words, choices, dirty_scratch, ff7, seeds, start, x8an,
};

const STOP_COUNT: usize = 4;

libfuzzer_sys::fuzz_target!(init: start(seeds::clips), |file: &[u8]| {
    for check in [ff7::check, x8an::check, ala::check, acl::check] {
        check(file, Playing::Seeking);
    }
    let _ = plays_the_same_when_embedded(file);
});

/// An embedded clip blends its rotations in a quicker way, which rounds differently.
fn is_same(found: &Transform, expected: &Transform) -> bool {
    let mut parts = found.rotation.into_iter().zip(expected.rotation);
    (found.translation, found.scale) == (expected.translation, expected.scale)
        && parts.all(|(found, expected)| found.to_bits().abs_diff(expected.to_bits()) <= 2)
}

fn plays_the_same_when_embedded(bytes: &[u8]) -> Result<(), Error> {
    let file = File::parse(bytes)?;
    for (number, clip) in file.clips().take(2) {
        let mut bones = SkeletonBuffer::<MOST_BONES>::new();
        let skeleton = bones.fill(file.joints(number)?)?;
        let (clip, mut index) = (clip?.bind(skeleton)?, Vec::new());
        let indexed = Indexed::new(clip, None, skeleton, &mut |word| index.push(word))?;
        let embedded = Clip::new("", indexed.timeline, indexed.decoder, bytes, &index);

        let (bone_count, scratch_len) = (skeleton.bone_count(), indexed.scratch_len);
        let mut memory = dirty_scratch(animator_words(bone_count, scratch_len));
        let mut animator =
            AnimatorIn::with_memory(skeleton, Axis::Y, scratch_len, &mut memory).unwrap();
        animator.fade_to(&embedded, Fade::CUT).unwrap();

        let (mut scratch, mut choices) = (dirty_scratch(clip.scratch_len()), choices(bytes));
        let mut cursor = clip.cursor(&mut scratch)?;
        let mut pose = vec![Transform::IDENTITY; bone_count];
        for _ in 0..STOP_COUNT {
            animator.seek(position(indexed.timeline, &mut choices));
            let (advanced, at) = (animator.advance(0), animator.position());
            cursor.sample(at, &mut pose)?;
            advanced.unwrap();
            for (found, expected) in animator.pose().iter().zip(&pose) {
                assert!(
                    is_same(found, expected),
                    "{found:?} for {expected:?} at {at:?}"
                );
            }
        }
    }
    Ok(())
}
