//! Choosing a format's decoder by a constant, so that a program links no other.
//!
//! An index starts with the number of bones and the words of scratch. Then come the constant tracks
//! that differ from the bind pose, if the decoder writes only animated ones, and the format's words.

use super::Clip;
use crate::index::Index;
use crate::scratch::{take, words_for};
use crate::skeleton::same_bone_count;
use crate::{
    Animation, Error, Position, Saturation, Skeleton, Timeline, Transform, Visibility, any,
};

/// The code that plays an embedded [`Clip`] of one format.
#[derive(Debug)]
pub struct Decoder {
    name: &'static str,
    /// Whether it writes only animated tracks, over the constant ones.
    needs_constants: bool,
    start: Start,
    sample: Sample,
}

type Sample =
    fn(&mut State<'_>, &mut [u32], Position, &mut [Transform]) -> Result<Saturation, Error>;
type Start = for<'a> fn(&'a [u8], &mut Index<'_>, usize, &mut [u32]) -> Result<State<'a>, Error>;

/// What there is to know about a clip besides its index.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Indexed {
    /// The decoder that reads the index.
    pub decoder: &'static Decoder,
    /// As the file has it.
    pub timeline: Timeline,
    /// The words of scratch that an [`Animator`](crate::Animator) needs to play it.
    pub scratch_len: usize,
}

/// One playback of a clip, apart from its scratch.
#[derive(Clone, Debug)]
pub(crate) struct Playback<'a> {
    pub(crate) clip: Clip<'a>,
    state: State<'a>,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box one in")]
enum State<'a> {
    #[cfg(feature = "ff7")]
    Ff7(crate::ff7::indexed::State<'a>),
    #[cfg(feature = "x8an")]
    X8an(crate::x8an::indexed::State<'a>),
    #[cfg(feature = "ala")]
    Ala(crate::ala::indexed::State<'a>),
    #[cfg(feature = "acl")]
    Acl(crate::acl::indexed::State<'a>),
    #[cfg(feature = "acl")]
    CivV0(crate::acl::indexed::PlainState<'a>),
}

macro_rules! decoder {
    ($(#[$doc:meta])* $name:ident: $format:ident, $variant:ident, $needs_constants:literal) => {
        $(#[$doc])*
        pub const $name: &Self = &Self {
            name: stringify!($name),
            needs_constants: $needs_constants,
            start: |file, index, bone_count, scratch| {
                crate::$format::indexed::State::new(file, index, bone_count, scratch).map(State::$variant)
            },
            sample: |state, scratch, at, pose| match state {
                State::$variant(state) => state.sample(scratch, at, pose),
                #[allow(unreachable_patterns, reason = "one format may be alone")]
                _ => Err(Error::BadIndex),
            },
        };
    };
}

impl Decoder {
    #[cfg(feature = "ff7")]
    decoder!(#[doc = "For Final Fantasy VII."] FF7: ff7, Ff7, true);
    #[cfg(feature = "x8an")]
    decoder!(#[doc = "For Shining Force III."] X8AN: x8an, X8an, false);
    #[cfg(feature = "ala")]
    decoder!(#[doc = "For Petroglyph's games."] ALA: ala, Ala, true);
    #[cfg(feature = "acl")]
    decoder!(#[doc = "For ACL's tracks, bare or in Civilization VII's container."] ACL: acl, Acl, true);

    /// For the plain floats of Civilization VII's V0.
    #[cfg(feature = "acl")]
    pub const CIV_V0: &Self = &Self {
        name: "CIV_V0",
        needs_constants: false,
        start: |file, _, _, _| crate::acl::indexed::PlainState::new(file).map(State::CivV0),
        sample: |state, _, at, pose| match state {
            State::CivV0(state) => state.sample(at, pose),
            _ => Err(Error::BadIndex),
        },
    };

    /// The name of its constant, such as `ACL`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    const fn constant_count(&self, bone_count: usize) -> usize {
        if self.needs_constants { bone_count } else { 0 }
    }
}

impl Indexed {
    /// Checks `clip` against `skeleton`, and hands each word of its index to `sink`. The index goes
    /// with the whole file that the clip was opened from.
    ///
    /// `weapon` is another FF7 clip of that file, which moves the skeleton's last bone.
    ///
    /// # Errors
    /// As [`any::Clip::bind`] and [`Animation::cursor`], or [`Error::PastFixedPoint`], since an
    /// index cannot tell that a constant track saturates.
    pub fn new<'a>(
        clip: any::Clip<'a>,
        weapon: Option<any::Clip<'a>>,
        skeleton: Skeleton<'a>,
        sink: &mut dyn FnMut(u32),
    ) -> Result<Self, Error> {
        let (clip, bone_count) = (clip.bind(skeleton)?, skeleton.bone_count());
        let (decoder, len) = write(&clip, weapon.as_ref(), skeleton.rest(), &mut |_| ())?;
        let scratch_len =
            len.saturating_add(words_for::<Transform>(decoder.constant_count(bone_count)));
        sink(bone_count as u32);
        sink(scratch_len as u32);
        write(&clip, weapon.as_ref(), skeleton.rest(), sink)?;
        Ok(Self {
            decoder,
            timeline: clip.timeline()?,
            scratch_len,
        })
    }
}

/// Writes the format's part of an index, and returns the decoder and its words of scratch.
#[allow(unused_variables, reason = "not every format needs the bind pose")]
fn write(
    clip: &any::Clip<'_>,
    weapon: Option<&any::Clip<'_>>,
    bind_pose: &[Transform],
    sink: &mut dyn FnMut(u32),
) -> Result<(&'static Decoder, usize), Error> {
    Ok(match (clip, weapon) {
        #[cfg(feature = "ff7")]
        (any::Clip::Ff7(clip), None) => {
            (Decoder::FF7, crate::ff7::indexed::write(clip, None, sink)?)
        }
        #[cfg(feature = "ff7")]
        (any::Clip::Ff7(clip), Some(any::Clip::Ff7(weapon))) => (
            Decoder::FF7,
            crate::ff7::indexed::write(clip, Some(weapon), sink)?,
        ),
        #[cfg(feature = "x8an")]
        (any::Clip::X8an(clip), None) => (Decoder::X8AN, crate::x8an::indexed::write(clip, sink)?),
        #[cfg(feature = "ala")]
        (any::Clip::Ala(clip), None) => (
            Decoder::ALA,
            crate::ala::indexed::write(clip, bind_pose, sink)?,
        ),
        #[cfg(feature = "acl")]
        (any::Clip::Acl(clip), None) => match clip.tracks() {
            Some(_) => (
                Decoder::ACL,
                crate::acl::indexed::write(clip, bind_pose, sink)?,
            ),
            None => (Decoder::CIV_V0, 0),
        },
        #[allow(unreachable_patterns, reason = "FF7 may be alone")]
        _ => return Err(Error::UnknownFormat),
    })
}

impl<'a> Playback<'a> {
    /// Checks that `clip` is for so many bones, and has enough with so many words of scratch.
    pub(crate) fn check(
        clip: &Clip<'_>,
        bone_count: usize,
        scratch_len: usize,
    ) -> Result<(), Error> {
        let [bones, needed] = Index(clip.index).words()?.map(|word| word as usize);
        same_bone_count(bones, bone_count)?;
        if scratch_len < needed {
            return Err(Error::BufferTooSmall { needed });
        }
        Ok(())
    }

    /// Starts a clip that passed [`check`](Self::check).
    #[inline]
    pub(crate) fn new(
        clip: &Clip<'a>,
        bind_pose: &[Transform],
        mut scratch: &mut [u32],
    ) -> Result<Self, Error> {
        let (decoder, mut index) = (clip.decoder, Index(clip.index));
        index.words::<2>()?;
        if decoder.needs_constants {
            let constants = take(&mut scratch, bind_pose.len()).ok_or(Error::BadIndex)?;
            crate::pose::copy(constants, bind_pose);
            index.read_constants(constants)?;
        }
        let state = (decoder.start)(clip.file, &mut index, bind_pose.len(), scratch)?;
        Ok(Self { clip: *clip, state })
    }

    /// Writes `pose`, which has exactly the skeleton's bones.
    #[inline(never)]
    pub(crate) fn sample(
        &mut self,
        mut scratch: &mut [u32],
        at: Position,
        pose: &mut [Transform],
    ) -> Result<Saturation, Error> {
        let constants = take(&mut scratch, self.clip.decoder.constant_count(pose.len()));
        crate::pose::copy(pose, constants.ok_or(Error::BadIndex)?);
        (self.clip.decoder.sample)(&mut self.state, scratch, at, pose)
    }

    /// Writes those of the skeleton's `bones` whose visibility the clip tracks.
    #[allow(
        unused_variables,
        unused_mut,
        irrefutable_let_patterns,
        reason = "only ALA has such tracks"
    )]
    pub(crate) fn visibility(
        &mut self,
        mut scratch: &mut [u32],
        frame: u32,
        bones: &mut [Visibility],
    ) -> Result<(), Error> {
        #[cfg(feature = "ala")]
        if let State::Ala(state) = &mut self.state {
            take::<Transform>(&mut scratch, bones.len());
            state.visibility(scratch, frame, bones)?;
        }
        Ok(())
    }
}

#[cfg(feature = "defmt")]
log_as! {
    [] Decoder: |it| ("{=str}", it.name),
}
