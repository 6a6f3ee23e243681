//! Laying typed values out in the caller's scratch words.
//!
//! A decoder's state never borrows its scratch: it can cut the same lists out of the words again.
//! So one struct, such as an [`Animator`](crate::Animator), can own both.

use bytemuck::Pod;

/// The words that `count` values take.
pub(crate) const fn words_for<T>(count: usize) -> usize {
    count.saturating_mul(size_of::<T>() / size_of::<u32>())
}

/// Cuts room for `count` values off the front of `scratch`, if there is enough.
#[inline]
pub(crate) fn take<'s, T: Pod>(scratch: &mut &'s mut [u32], count: usize) -> Option<&'s mut [T]> {
    // A product that plainly fits spares the cast its division.
    if count > isize::MAX as usize / size_of::<T>() {
        return None;
    }
    let words = scratch.split_off_mut(..count * (size_of::<T>() / size_of::<u32>()))?;
    bytemuck::try_cast_slice_mut(words).ok()
}
