//! From C's pointers to slices, with every check that an address allows.
//!
//! Each function needs the header's promise of **size**, and those that return a slice need the
//! promise of **lifetime** for as long as the slice is kept. `T` must be valid with any bits.

use crate::status::{Failure, OSSICLE_BAD_ARGUMENT, OSSICLE_MISALIGNED, OSSICLE_NULL_POINTER};
use core::slice;

/// Refuses what cannot be `len` elements.
pub(crate) fn check<T>(start: *const T, len: usize) -> Result<(), Failure> {
    if start.is_null() {
        Err(Failure::Call(OSSICLE_NULL_POINTER))
    } else if !start.is_aligned() {
        Err(Failure::Call(OSSICLE_MISALIGNED))
    } else if len > isize::MAX as usize / size_of::<T>() {
        Err(Failure::Call(OSSICLE_BAD_ARGUMENT))
    } else {
        Ok(())
    }
}

pub(crate) unsafe fn input<'a, T>(start: *const T, len: usize) -> Result<&'a [T], Failure> {
    check(start, len)?;
    // SAFETY: the address and length passed `check`, and the caller vouches for the memory.
    Ok(unsafe { slice::from_raw_parts(start, len) })
}

pub(crate) unsafe fn output<'a, T>(start: *mut T, len: usize) -> Result<&'a mut [T], Failure> {
    check(start, len)?;
    // SAFETY: the address and length passed `check`, and the caller vouches for the memory.
    Ok(unsafe { slice::from_raw_parts_mut(start, len) })
}

/// An input and an output of `len` elements each. Passing one array as both is an easy mistake, so
/// that much of the promise of **no sharing** is checked.
pub(crate) unsafe fn pair<'a, T, U>(
    from: *const T,
    to: *mut U,
    len: usize,
) -> Result<(&'a [T], &'a mut [U]), Failure> {
    check(from, len)?;
    check(to, len)?;
    if from.addr() < to.wrapping_add(len).addr() && to.addr() < from.wrapping_add(len).addr() {
        return Err(Failure::Call(OSSICLE_BAD_ARGUMENT));
    }
    // SAFETY: the two do not overlap, and the caller vouches for the memory.
    unsafe { Ok((input(from, len)?, output(to, len)?)) }
}

pub(crate) unsafe fn read<T: Copy>(place: *const T) -> Result<T, Failure> {
    check(place, 1)?;
    // SAFETY: the address passed `check`, and the caller vouches for the memory.
    Ok(unsafe { place.read() })
}

pub(crate) unsafe fn write<T>(place: *mut T, value: T) -> Result<(), Failure> {
    check(place, 1)?;
    // SAFETY: the address passed `check`, and the caller vouches for the memory.
    unsafe { place.write(value) };
    Ok(())
}

/// Some compilers align a `uint64_t` to only 4 bytes.
pub(crate) unsafe fn write_u64(place: *mut u64, value: u64) -> Result<(), Failure> {
    // SAFETY: passed on from the caller.
    unsafe {
        write(
            place.cast::<[u32; 2]>(),
            core::mem::transmute::<u64, [u32; 2]>(value),
        )
    }
}
