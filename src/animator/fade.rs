//! How one clip gives way to the next.

/// How [`fade_to`](super::AnimatorIn::fade_to) moves from the present pose into a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Fade {
    pub(super) micros: u32,
    pub(super) keeps_phase: bool,
}

impl Fade {
    /// No fade: the next pose is the new clip's alone.
    pub const CUT: Self = Self::micros(0);

    /// An even fade over so many milliseconds.
    pub const fn millis(millis: u32) -> Self {
        Self::micros(millis.saturating_mul(1000))
    }

    /// An even fade over so many microseconds.
    pub const fn micros(micros: u32) -> Self {
        Self {
            micros,
            keeps_phase: false,
        }
    }

    /// Starts the new clip as far through its cycle as the old one is, and keeps the old one in
    /// step with it while it fades. So a walk and a run put the same foot down.
    #[must_use]
    pub const fn keep_phase(self) -> Self {
        Self {
            keeps_phase: true,
            ..self
        }
    }
}
