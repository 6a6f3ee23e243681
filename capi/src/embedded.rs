//! The structs that `ossicle embed` fills, which `cbindgen.toml` declares.

use crate::buffer;
use crate::status::{Failure, OSSICLE_UNKNOWN_FORMAT};
use core::ffi::c_char;
use ossicle::embedded::{self, Batch, Decoder, Event, Influence, Triangle};
use ossicle::fixed::types::U32F32;
use ossicle::{Rate, Seam, Timeline, Transform};

/// An address and a length. The address of an empty list may be null.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct List<T>(*const T, usize);

/// Packed, as some compilers align a `uint64_t` to only 4 bytes.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Animation {
    rate: u64,
    name: *const c_char,
    bytes: List<u8>,
    index: List<u32>,
    events: List<Event>,
    frame_count: u32,
    has_open_seam: u32,
    mode: u32,
    decoder: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Character {
    pub(crate) parents: *const u16,
    pub(crate) rest: List<Transform>,
    animations: List<Animation>,
    pub(crate) scratch_words: usize,
    pub(crate) up: u32,
    forward: u32,
    units_per_metre: i32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Mesh {
    triangles: List<Triangle>,
    positions: List<[i16; 3]>,
    batches: List<Batch>,
    influences: List<Influence>,
    influence_batches: List<Batch>,
}

impl<T> List<T> {
    /// Needs the promises of size and lifetime, as do the functions below.
    pub(crate) unsafe fn get(self) -> Result<&'static [T], Failure> {
        match self {
            Self(_, 0) => Ok(&[]),
            // SAFETY: passed on from the caller.
            Self(start, len) => unsafe { buffer::input(start, len) },
        }
    }
}

impl Animation {
    pub(crate) unsafe fn get(self) -> Result<embedded::Clip<'static>, Failure> {
        let decoder = match self.decoder {
            #[cfg(feature = "ff7")]
            0 => Decoder::FF7,
            #[cfg(feature = "x8an")]
            1 => Decoder::X8AN,
            #[cfg(feature = "ala")]
            2 => Decoder::ALA,
            #[cfg(feature = "acl")]
            3 => Decoder::ACL,
            #[cfg(feature = "acl")]
            4 => Decoder::CIV_V0,
            _ => return Err(Failure::Call(OSSICLE_UNKNOWN_FORMAT)),
        };
        let seam = if self.has_open_seam == 0 {
            Seam::Closed
        } else {
            Seam::Open
        };
        let timeline = Timeline::new(
            self.frame_count,
            Rate::from_fixed(U32F32::from_bits(self.rate)),
            seam,
        );
        // SAFETY: passed on from the caller.
        let (bytes, index, events) =
            unsafe { (self.bytes.get()?, self.index.get()?, self.events.get()?) };
        let clip = embedded::Clip::new("", timeline, decoder, bytes, index);
        Ok(clip
            .with_mode(crate::player::named(self.mode)?)
            .with_events(events))
    }
}

impl Mesh {
    pub(crate) unsafe fn get(self) -> Result<embedded::Mesh<'static>, Failure> {
        // SAFETY: passed on from the caller.
        unsafe {
            let mesh = embedded::Mesh::new(
                self.triangles.get()?,
                self.positions.get()?,
                self.batches.get()?,
            );
            Ok(mesh.with_influences(self.influences.get()?, self.influence_batches.get()?))
        }
    }
}
