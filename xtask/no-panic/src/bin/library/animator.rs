//! The animator, and what is embedded for it.

use crate::N;
use ossicle::*;

type Lent = &'static mut [u32];

pub fn keep() {
    functions![
        AnimatorIn::<Arrays<N, N>>::new::<N, N>,
        AnimatorIn::<Arrays<N, N>>::advance,
        AnimatorIn::<Lent>::advance,
        AnimatorIn::<Lent>::clip,
        AnimatorIn::<Lent>::fade_to,
        AnimatorIn::<Lent>::is_fading,
        AnimatorIn::<Lent>::is_finished,
        AnimatorIn::<Lent>::layer as fn(_, &AnimatorIn<'_, Lent>, _, _) -> _,
        AnimatorIn::<Lent>::pose,
        AnimatorIn::<Lent>::pose_mut,
        AnimatorIn::<Lent>::position,
        AnimatorIn::<Lent>::psx_matrices,
        AnimatorIn::<Lent>::seek,
        AnimatorIn::<Lent>::set_mode,
        AnimatorIn::<Lent>::set_speed,
        AnimatorIn::<Lent>::sgl_matrices,
        AnimatorIn::<Lent>::skeleton,
        AnimatorIn::<Lent>::skin,
        AnimatorIn::<Lent>::skinning_matrices,
        AnimatorIn::<Lent>::take_root_motion,
        AnimatorIn::<Lent>::travel,
        AnimatorIn::<Lent>::visibility,
        AnimatorIn::<Lent>::with_memory,
        Fade::keep_phase,
        Fade::micros,
        Fade::millis,
        Travel::to_transform,
        embedded::Axes::new,
        embedded::Character::<N, N>::find,
        embedded::Character::<N, N>::new,
        embedded::Clip::new,
        embedded::Clip::with_events,
        embedded::Clip::with_mode,
        embedded::Decoder::name,
        embedded::Indexed::new,
        embedded::Mesh::new,
        embedded::Mesh::skin,
        embedded::Mesh::vertex_count,
        embedded::Mesh::with_influences,
    ];
    iterators![AnimatorIn::<Lent>::events,];
    implementations![default: Travel];

    // An animator reaches each format through one of these tables of functions.
    use embedded::Decoder as It;
    core::hint::black_box(&(It::FF7, It::X8AN, It::ALA, It::ACL, It::CIV_V0));
}
