//! Changing a file's motion or rate, and nothing else in it.

mod recode;
mod refit;
mod retime;

use super::{Body, Clip, Fault, PlainFrames, Tracks, flags, value};
use crate::{Error, Motion, Note};
use alloc::vec::Vec;
use ossicle::acl::Kind;
use recode::Wish;

/// The coarsest that an edit is stored, and the least change that counts: in radians, or as a
/// share of a vector's length.
const FINE: f64 = 1.0 / 65536.0;

/// What holds a clip's motion.
enum Held<'a> {
    Plain(&'a PlainFrames),
    Compressed(&'a Tracks),
}

impl Clip {
    fn held(&self) -> Held<'_> {
        match self {
            Self::Bare(tracks) => Held::Compressed(tracks),
            Self::Contained(container) => match &container.body {
                Body::Plain(frames) => Held::Plain(frames),
                Body::Compressed(tracks) => Held::Compressed(tracks),
            },
        }
    }

    fn notes_on_becoming(&self, new: &Self) -> Vec<Note> {
        let formats = |clip: &Self| Some(clip.tracks()?.format.flags() & flags::VARIABLE_FORMATS);
        Vec::from_iter((formats(self) != formats(new)).then_some(Note::FormatsMadeVariable))
    }

    /// The same file around another body, which holds `motion`.
    fn with_body(&self, body: Body, motion: &Motion) -> Result<Self, Error> {
        match (self, body) {
            (Self::Contained(container), body) => {
                let mut container = container.clone();
                container.set_body(body, motion.frame_count(), motion.rate as f32)?;
                Ok(Self::Contained(container))
            }
            (Self::Bare(_), Body::Compressed(tracks)) => Ok(Self::Bare(tracks)),
            (Self::Bare(_), Body::Plain(_)) => Err(Fault::HeaderMismatch.into()),
        }
    }
}

/// For each bone and kind, the wish to keep what is stored.
fn unchanged(motion: &Motion) -> Vec<[Wish; 3]> {
    let wish = |bone, kind| {
        let lengths = value::track(motion, bone, kind).map(|value| value.length());
        Wish {
            is_changed: false,
            tolerance: FINE * lengths.fold(FINE, f64::max),
        }
    };
    (0..motion.bone_count())
        .map(|bone| Kind::ALL.map(|kind| wish(bone, kind)))
        .collect()
}

/// Whether two frames are the same pose, within each sub-track's tolerance.
fn is_same_pose(motion: &Motion, frames: [usize; 2], wishes: &[[Wish; 3]]) -> bool {
    wishes.iter().enumerate().all(|(bone, wishes)| {
        Kind::ALL.into_iter().zip(wishes).all(|(kind, wish)| {
            let [a, b] = frames.map(|frame| value::get(&motion.pose(frame)[bone], kind));
            value::distance(kind, a, b) <= wish.tolerance
        })
    })
}
