//! What each kind of object needs of memory.

use crate::storage::{Kind, Storage, layout};
use crate::{animator::Animator, clip::Clip, file::File, player::Player, skeleton::Skeleton};
use core::alloc::Layout;

/// The bytes that an object of `kind` needs, or 0 if this build has no such kind. The header's
/// types leave room to grow, so this may be less than their `sizeof`.
#[unsafe(no_mangle)]
pub extern "C" fn ossicle_size_of(kind: Kind) -> usize {
    layout_of(kind).map_or(0, |layout| layout.size())
}

/// The alignment that an object of `kind` needs, or 0 if this build has no such kind.
#[unsafe(no_mangle)]
pub extern "C" fn ossicle_align_of(kind: Kind) -> usize {
    layout_of(kind).map_or(0, |layout| layout.align())
}

fn layout_of(kind: Kind) -> Option<Layout> {
    match kind {
        File::KIND => Some(layout::<File>()),
        Skeleton::KIND => Some(layout::<Skeleton>()),
        Clip::KIND => Some(layout::<Clip>()),
        Player::KIND => Some(layout::<Player>()),
        Animator::KIND => Some(layout::<Animator>()),
        #[cfg(feature = "ff7")]
        crate::ff7::Decoder::KIND => Some(layout::<crate::ff7::Decoder>()),
        _ => None,
    }
}
