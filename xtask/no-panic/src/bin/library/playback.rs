//! Players, blending and kinematics.

use crate::AnyCursor;
use ossicle::{Skeleton, playback};

pub fn keep() {
    functions![
        Skeleton::aim,
        Skeleton::inverse_bind_matrices,
        Skeleton::mask_from,
        Skeleton::model_transform,
        Skeleton::model_transforms,
        Skeleton::psx_matrices,
        Skeleton::reach,
        Skeleton::sgl_matrices,
        playback::CrossFade::advance,
        playback::CrossFade::apply,
        playback::CrossFade::is_finished,
        playback::CrossFade::new,
        playback::CrossFade::weight,
        playback::InverseBind::from_bits,
        playback::Player::<AnyCursor>::advance,
        playback::Player::<AnyCursor>::cursor,
        playback::Player::<AnyCursor>::cursor_mut,
        playback::Player::<AnyCursor>::into_cursor,
        playback::Player::<AnyCursor>::is_finished,
        playback::Player::<AnyCursor>::mode,
        playback::Player::<AnyCursor>::new,
        playback::Player::<AnyCursor>::position,
        playback::Player::<AnyCursor>::rewind,
        playback::Player::<AnyCursor>::sample,
        playback::Player::<AnyCursor>::sample_wide,
        playback::Player::<AnyCursor>::seek,
        playback::Player::<AnyCursor>::seek_micros,
        playback::Player::<AnyCursor>::set_mode,
        playback::Player::<AnyCursor>::set_speed,
        playback::Player::<AnyCursor>::speed,
        playback::Player::<AnyCursor>::visibility,
        playback::Player::<AnyCursor>::with_speed,
        playback::RootMotion::new::<AnyCursor>,
        playback::RootMotion::sample::<AnyCursor>,
        playback::Step::from,
        playback::Step::laps,
        playback::Step::to,
        playback::add,
        playback::add_masked,
        playback::blend,
        playback::blend_masked,
        playback::subtract,
        playback::to_skinning_matrices,
        playback::transform_point,
    ];
    iterators![playback::Step::events::<&[u32], fn(&&u32) -> u32>,];
    implementations![default: playback::RootDelta];
}
