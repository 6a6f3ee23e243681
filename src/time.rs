//! Places in a clip, and how fast they pass.

use fixed::types::U32F32;

/// A place in a clip, in frames from its start, with 32 fraction bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Position(u64);

/// Frames a second, with 32 fraction bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Rate(u64);

/// How a clip's end meets its start when it loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Seam {
    /// The last frame and the first are the same moment.
    Closed,
    /// One more interval leads from the last frame back to the first.
    Open,
}

/// How long a clip is and how fast it plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Timeline {
    /// The number of whole frames.
    pub frame_count: u32,
    /// The stored rate, or the format's default where files store none.
    pub rate: Rate,
    /// What happens between the last frame and the first in a loop.
    pub seam: Seam,
}

impl Position {
    /// The first frame.
    pub const START: Self = Self(0);

    /// Exactly on `frame`.
    pub const fn at_frame(frame: u32) -> Self {
        Self::new(frame, 0)
    }

    /// `fraction` / 2³² of the way from `frame` to the next.
    pub const fn new(frame: u32, fraction: u32) -> Self {
        Self((frame as u64) << 32 | fraction as u64)
    }

    /// From a number of frames.
    pub const fn from_fixed(frames: U32F32) -> Self {
        Self(frames.to_bits())
    }

    /// As a number of frames.
    pub const fn to_fixed(self) -> U32F32 {
        U32F32::from_bits(self.0)
    }

    /// The frame at or before this place.
    pub const fn frame(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The way from [`frame`](Self::frame) to the next, out of 2³².
    pub const fn fraction(self) -> u32 {
        self.0 as u32
    }
}

impl Rate {
    /// A whole number of frames a second.
    pub const fn per_second(frames: u32) -> Self {
        Self((frames as u64) << 32)
    }

    /// From frames a second.
    pub const fn from_fixed(frames_per_second: U32F32) -> Self {
        Self(frames_per_second.to_bits())
    }

    /// As frames a second.
    pub const fn to_fixed(self) -> U32F32 {
        U32F32::from_bits(self.0)
    }
}

impl Timeline {
    /// `frame_count` frames at `rate`.
    pub const fn new(frame_count: u32, rate: Rate, seam: Seam) -> Self {
        Self {
            frame_count,
            rate,
            seam,
        }
    }

    /// The last frame, where a clip that plays once stops.
    pub const fn end(&self) -> Position {
        Position::at_frame(self.frame_count.saturating_sub(1))
    }

    /// Where a loop is back at its start: one frame past [`end`](Self::end) if the seam is open.
    pub const fn loop_end(&self) -> Position {
        match self.seam {
            Seam::Closed => self.end(),
            Seam::Open => Position::at_frame(self.frame_count),
        }
    }
}
