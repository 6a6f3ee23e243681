//! Frames as the integers that are stored.

use super::bits::{ByteSource, Memory, Window};
use super::codes::{self, AngleCodes};
use super::{Angles, Clip, Fault, Key, Translation};
use crate::{Error, pose};
use core::iter::FusedIterator;

/// Decodes a clip's frames in order, from [`Clip::decoder`].
///
/// A clone of it, kept with a copy of the angles, is a point to seek back to.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Decoder<'a>(pub(super) FrameReader<Memory<'a>>);

/// One frame of a clip with at most `N` bones, as stored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct RawFrame<const N: usize> {
    translation: Translation,
    angles: [Angles; N],
    bone_count: u16,
}

/// The frames of a clip as stored, from [`Clip::raw_frames`]. It ends after an error.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct RawFrames<'a, const N: usize> {
    decoder: Decoder<'a>,
    angles: [Angles; N],
}

/// The decoding that memory and devices share.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
// The bytes come first, where a small core's loads reach them directly.
#[repr(C)]
pub(super) struct FrameReader<S> {
    pub(super) next: Next,
    key: Key,
    pub(super) bone_count: u16,
    pub(super) translation: Translation,
    pub(super) window: Window,
    pub(super) input: S,
    /// Where the clip starts in its file.
    offset: usize,
}

/// What comes next in a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) enum Next {
    FirstFrame,
    Changes,
    End,
}

impl Decoder<'_> {
    /// Decodes one frame: each bone's angles go to `angles`, and the root's translation is
    /// returned. After the last frame or an error, it returns `None` and changes nothing.
    ///
    /// Frames are stored as changes, so `angles` must still hold what the previous call left.
    /// The values are exact, and the time is linear in the bones.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`] or [`Fault::FrameOverrun`].
    #[inline]
    pub fn next_frame(&mut self, angles: &mut [Angles]) -> Result<Option<Translation>, Error> {
        self.0.next_frame(angles)
    }
}

impl<S: ByteSource> FrameReader<S> {
    pub(super) fn new(
        (input, window): (S, Window),
        key: Key,
        bone_count: u16,
        offset: usize,
    ) -> Self {
        Self {
            input,
            window,
            next: Next::FirstFrame,
            key,
            bone_count,
            translation: [0; 3],
            offset,
        }
    }

    #[inline]
    pub(super) fn next_frame(
        &mut self,
        angles: &mut [Angles],
    ) -> Result<Option<Translation>, Error> {
        let angles = pose::bones(angles, self.bone_count.into())?;
        if self.next == Next::End {
            return Ok(None);
        }
        self.read(angles.iter_mut());
        self.check_end()?;
        Ok(Some(self.translation))
    }

    /// Reads a frame into one set of angles for each bone. [`Self::check_end`] must follow.
    #[inline]
    pub(super) fn read<'b>(&mut self, bones: impl Iterator<Item = &'b mut Angles>) {
        self.read_translation();
        if self.next == Next::FirstFrame {
            self.read_whole_angles(bones);
        } else {
            self.advance_angles(bones);
        }
    }

    #[inline(never)]
    fn read_translation(&mut self) {
        let (mut window, input) = (self.window, &mut self.input);
        for value in &mut self.translation {
            *value = match self.next {
                Next::FirstFrame => window.read(16, input),
                _ => value.wrapping_add(codes::translation_change(&mut window, input)),
            };
        }
        self.window = window;
    }

    #[inline(never)]
    fn read_whole_angles<'b>(&mut self, bones: impl Iterator<Item = &'b mut Angles>) {
        let (mut window, key) = (self.window, self.key);
        for angles in bones {
            for angle in angles {
                *angle = window.read(key.angle_bits(), &mut self.input) << key.dropped_bits();
            }
        }
        self.window = window;
    }

    /// Nearly all the time goes here. It calls nothing, so its state stays in registers.
    #[inline(never)]
    fn advance_angles<'b>(&mut self, bones: impl Iterator<Item = &'b mut Angles>) {
        let (mut window, codes) = (self.window, AngleCodes::of(self.key));
        self.input.in_registers(|input| {
            for [x, y, z] in bones {
                codes.advance(x, &mut window, input);
                codes.advance(y, &mut window, input);
                codes.advance(z, &mut window, input);
            }
        });
        self.window = window;
    }

    /// Counts the frames that are left, and tells `visit` for each code whether it is wasteful.
    pub(super) fn skip_frames(&mut self, mut visit: impl FnMut(bool)) -> Result<u32, Error> {
        let mut frame_count = 0_u32;
        while self.next != Next::End {
            self.skip_frame(&mut visit)?;
            frame_count = frame_count.wrapping_add(1);
        }
        Ok(frame_count)
    }

    fn skip_frame(&mut self, mut visit: impl FnMut(bool)) -> Result<(), Error> {
        let (mut window, input, key) = (self.window, &mut self.input, self.key);
        let angle_count = 3 * u32::from(self.bone_count);
        if self.next == Next::FirstFrame {
            (0..3).for_each(|_| _ = window.read(16, input));
            (0..angle_count).for_each(|_| _ = window.read(key.angle_bits(), input));
        } else {
            (0..3).for_each(|_| visit(codes::is_wasteful_translation(&mut window, input)));
            for _ in 0..angle_count {
                visit(AngleCodes::of(key).is_wasteful(&mut window, input));
            }
        }
        self.window = window;
        self.check_end()
    }

    /// Ends the clip if the frame just read reached its last byte.
    #[inline]
    pub(super) fn check_end(&mut self) -> Result<(), Error> {
        self.next = Next::Changes;
        if self.input.bytes_left() > 0 {
            return Ok(());
        }
        let bits_left = self.bits_left();
        if bits_left < 8 {
            self.next = Next::End;
        }
        if bits_left < 0 {
            return Err(Fault::FrameOverrun(self.bone_count).at(self.offset));
        }
        Ok(())
    }

    pub(super) fn bits_left(&self) -> i32 {
        self.window.bits_left(&self.input)
    }
}

impl<const N: usize> RawFrame<N> {
    /// The root's translation.
    pub fn translation(&self) -> Translation {
        self.translation
    }

    /// Each bone's angles, the root's first.
    pub fn angles(&self) -> &[Angles] {
        (self.angles.get(..self.bone_count.into())).unwrap_or_default()
    }
}

impl<'a, const N: usize> RawFrames<'a, N> {
    pub(super) fn new(clip: &Clip<'a>) -> Result<Self, Error> {
        let mut angles = [[0; 3]; N];
        pose::bones(&mut angles, clip.bone_count())?;
        let decoder = clip.decoder();
        Ok(Self { decoder, angles })
    }
}

impl<const N: usize> Iterator for RawFrames<'_, N> {
    type Item = Result<RawFrame<N>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let translation = self.decoder.next_frame(&mut self.angles).transpose()?;
        Some(translation.map(|translation| RawFrame {
            translation,
            angles: self.angles,
            bone_count: self.decoder.0.bone_count,
        }))
    }
}

impl<const N: usize> FusedIterator for RawFrames<'_, N> {}
