//! Whether one motion is another at a multiple of its frame rate.

use crate::measure::gaps;
use ossicle_encoders::{Channels, Motion};

/// What storing a value again as an `f32` may move it by, as a part of its size.
const FLOAT_NOISE: f64 = 4e-7;
/// The same for a rotation, in radians: where ACL leaves `w` out, a root magnifies the noise.
const ROTATION_NOISE: f64 = 1e-3;

/// Whether `fast` has the frames of `slow` at `factor` times the rate: with those from the last to
/// the first if it loops, and then perhaps the first again.
pub(super) fn has_length(slow: &Motion, fast: &Motion, factor: usize) -> bool {
    let frames = slow.frame_count();
    [
        frames.saturating_sub(1) * factor + 1,
        frames * factor,
        frames * factor + 1,
    ]
    .contains(&fast.frame_count())
}

/// Whether each frame of `slow` is in its place in `fast`, to within `half_steps` for each of
/// `bones`, and each new frame is no further from its neighbours than they are from each other.
/// Tools blend in different ways, so more cannot be asked.
pub(super) fn has_poses(
    slow: &Motion,
    fast: &Motion,
    factor: usize,
    bones: &[(usize, usize)],
    half_steps: &[Channels<f64>],
) -> bool {
    let is_in_place = |frame: usize, &(own, other): &(usize, usize), half_step: Channels<f64>| {
        let [before, after] = [frame / factor, frame.div_ceil(factor)]
            .map(|old| slow.pose(old % slow.frame_count())[own]);
        let noise = Channels {
            translation: FLOAT_NOISE * before.translation.length(),
            rotation: ROTATION_NOISE,
            scale: FLOAT_NOISE * before.scale.length(),
        };
        let allowed = gaps(&before, &after)
            .zip(half_step)
            .zip(noise)
            .map(|((step, half_step), noise)| step + 2.0 * half_step + noise);
        let miss = gaps(
            &fast.pose(frame)[other],
            &before.lerp(&after, (frame % factor) as f64 / factor as f64),
        );
        miss.zip(allowed)
            .into_array()
            .into_iter()
            .all(|(miss, allowed)| miss <= allowed)
    };
    let frames = 0..fast.frame_count().min(slow.frame_count() * factor + 1);
    frames.into_iter().all(|frame| {
        (bones.iter().zip(half_steps)).all(|(pair, &half_step)| is_in_place(frame, pair, half_step))
    })
}
