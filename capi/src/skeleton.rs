//! A hierarchy of bones, from constants or from a file.

use crate::buffer;
use crate::file::{File, Format};
use crate::status::{self, Failure, OSSICLE_UNKNOWN_FORMAT, Status};
use crate::storage::{self, Kind, OSSICLE_KIND_SKELETON, Storage};
use core::ffi::c_void;
use ossicle::{Error, Joint, Transform};

/// The parent of a root.
pub const OSSICLE_NO_PARENT: u16 = 65535;

/// Each bone's parent and rest transform, checked.
#[repr(C, align(8))]
pub struct Skeleton {
    aligned: u64,
    opaque: [usize; 22],
}

impl Storage for Skeleton {
    const KIND: Kind = OSSICLE_KIND_SKELETON;
    type Value = ossicle::Skeleton<'static>;
}

/// Opens arrays such as `ossicle embed` writes. They are kept, not copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_skeleton_open(
    skeleton: *mut Skeleton,
    skeleton_size: usize,
    parents: *const u16,
    rest: *const Transform,
    bone_count: usize,
) -> Status {
    let check = || {
        // SAFETY: the promises of size and lifetime.
        let parents = unsafe { buffer::input(parents, bone_count) }?;
        // SAFETY: the same.
        let rest = unsafe { buffer::input(rest, bone_count) }?;
        Ok(ossicle::Skeleton::new(parents, rest)?)
    };
    // SAFETY: the promises of size and no sharing.
    unsafe { storage::open(skeleton, skeleton_size, check) }
}

/// Reads the bones of a clip into `parents` and `rest`, which have room for `capacity` and are
/// kept. A PlayStation FF7 file, an x8pc and ACL metadata hold a hierarchy. In other files every
/// bone is a root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_skeleton_open_file(
    skeleton: *mut Skeleton,
    skeleton_size: usize,
    file: *const File,
    clip_index: usize,
    parents: *mut u16,
    rest: *mut Transform,
    capacity: usize,
) -> Status {
    // SAFETY: all four promises.
    let read = || unsafe {
        let mut joints = storage::get(file)?.joints(clip_index)?;
        store(&mut joints, parents, rest, capacity)
    };
    // SAFETY: the promises of size and no sharing.
    unsafe { storage::open(skeleton, skeleton_size, read) }
}

/// As `ossicle_skeleton_open_file`, from a file that holds no clips: a PC `??aa` or `.d` with
/// `OSSICLE_FORMAT_FF7`, or an `.alo` with `OSSICLE_FORMAT_ALA`. The bytes are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_skeleton_open_model(
    skeleton: *mut Skeleton,
    skeleton_size: usize,
    bytes: *const c_void,
    len: usize,
    format: Format,
    parents: *mut u16,
    rest: *mut Transform,
    capacity: usize,
) -> Status {
    // SAFETY: the promises of size, lifetime and no sharing.
    let keep = |joints: Joints| unsafe { store(joints, parents, rest, capacity) };
    // SAFETY: the promise of size.
    let read = || with_model(unsafe { buffer::input(bytes.cast(), len) }?, format, keep);
    // SAFETY: the promises of size and no sharing.
    unsafe { storage::open(skeleton, skeleton_size, read) }
}

/// Has the skeleton take every pose for its own. Otherwise the calls that make matrices give
/// `OSSICLE_BAD_SKELETON` for a pose that looks like one of an FF7 or ALA clip opened without it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_skeleton_assume_bound(skeleton: *mut Skeleton) -> Status {
    let assume = |skeleton: &mut ossicle::Skeleton<'static>| {
        *skeleton = skeleton.assume_bound();
        Ok(())
    };
    // SAFETY: all four promises.
    unsafe { storage::change(skeleton, assume) }
}

/// Tells the number of bones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_skeleton_bone_count(
    skeleton: *const Skeleton,
    bone_count: *mut usize,
) -> Status {
    // SAFETY: the promises of size, lifetime and opacity.
    status::of(|| unsafe { buffer::write(bone_count, storage::get(skeleton)?.bone_count()) })
}

type Joints<'i, 'a> = &'i mut dyn Iterator<Item = Joint<'a>>;

#[cfg_attr(
    not(any(feature = "ff7", feature = "ala")),
    allow(unused_variables, reason = "no other format has model files")
)]
fn with_model<T>(
    bytes: &[u8],
    format: Format,
    keep: impl FnOnce(Joints) -> Result<T, Failure>,
) -> Result<T, Failure> {
    #[cfg(feature = "ff7")]
    if format == crate::file::OSSICLE_FORMAT_FF7 {
        return keep(&mut ossicle::ff7::Skeleton::parse(bytes)?.joints());
    }
    #[cfg(feature = "ala")]
    if format == crate::file::OSSICLE_FORMAT_ALA {
        return keep(&mut ossicle::ala::Model::parse(bytes)?.joints());
    }
    Err(Failure::Call(OSSICLE_UNKNOWN_FORMAT))
}

/// Needs the promises of size, lifetime and no sharing for both arrays.
unsafe fn store(
    joints: Joints,
    parents: *mut u16,
    rest: *mut Transform,
    capacity: usize,
) -> Result<ossicle::Skeleton<'static>, Failure> {
    // SAFETY: passed on from the caller.
    let parents = unsafe { buffer::output(parents, capacity) }?;
    // SAFETY: the same.
    let rest = unsafe { buffer::output(rest, capacity) }?;
    let (mut needed, mut has_whole_poses) = (0, false);
    for joint in joints {
        if let Some((parent, rest)) = parents.get_mut(needed).zip(rest.get_mut(needed)) {
            (*parent, *rest) = (joint.parent.unwrap_or(OSSICLE_NO_PARENT), joint.rest);
        }
        needed += 1;
        has_whole_poses |= joint.has_whole_poses;
    }
    let filled = parents.get(..needed).zip(rest.get(..needed));
    let (parents, rest) = filled.ok_or(Error::BufferTooSmall { needed })?;
    let skeleton = ossicle::Skeleton::new(parents, rest)?;
    Ok(if has_whole_poses {
        skeleton.assume_bound()
    } else {
        skeleton
    })
}
