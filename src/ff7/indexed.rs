//! An embedded clip, whose frames are counted already. Each key becomes a quaternion once.
//!
//! The index has the body's number of bones, and its slot's offset, length and number of frames.
//! Those three of the weapon's slot follow, if the last bone is a weapon.

use super::cursor::InMemory;
use super::playhead::{Keys, Walk};
use super::{Clip, DEFAULT_RATE, Skeleton, rotation};
use crate::bytes::Reader;
use crate::index::{END_OF_CONSTANTS, Index, Sink};
use crate::math::quaternion::{self, Quaternion};
use crate::scratch::{take, words_for};
use crate::{Error, Position, Saturation, Seam, Timeline, Transform};
use core::num::NonZeroU16;

/// One playback, apart from its scratch.
#[derive(Clone, Debug)]
pub(crate) struct State<'a> {
    body: Option<Part<'a>>,
    weapon: Option<Part<'a>>,
}

/// The stream of the body or of the weapon.
#[derive(Clone, Debug)]
struct Part<'a> {
    bone_count: usize,
    /// The [`Walk::decoded`] of the keys that the rotations were made from.
    converted: u32,
    walk: Walk<InMemory<'a>>,
}

/// Writes the index of a bound `body` and its `weapon`, and returns the words of scratch they need.
pub(crate) fn write(
    body: &Clip<'_>,
    weapon: Option<&Clip<'_>>,
    sink: Sink<'_>,
) -> Result<usize, Error> {
    let (bone_count, pose_len) = (body.bone_count(), body.skeleton().pose_len());
    if let Some(weapon) = weapon {
        crate::skeleton::same_bone_count(bone_count + weapon.bone_count(), pose_len)?;
    }
    sink(END_OF_CONSTANTS);
    sink(bone_count as u32);
    for clip in [body].into_iter().chain(weapon) {
        let [offset, len] = clip.place();
        [offset as u32, len as u32, clip.frame_count()?]
            .into_iter()
            .for_each(&mut *sink);
    }
    Ok(words_for::<Keys>(pose_len) + words_for::<[Quaternion; 2]>(pose_len))
}

impl<'a> State<'a> {
    pub(crate) fn new(
        file: &'a [u8],
        index: &mut Index<'_>,
        _: usize,
        _: &mut [u32],
    ) -> Result<Self, Error> {
        let mut state = Self {
            body: None,
            weapon: None,
        };
        let bone_count = index.words::<1>()?[0];
        for (part, bone_count) in [(&mut state.body, bone_count as u16), (&mut state.weapon, 1)] {
            let Ok(&[offset, len, frame_count]) = index.words() else {
                break;
            };
            let slot = Reader::new(file)
                .ahead(offset as usize)?
                .take(len as usize)?;
            let skeleton =
                Skeleton::unparented(NonZeroU16::new(bone_count).ok_or(Error::BadIndex)?);
            let source = InMemory::new(Clip::parse_at(slot, offset as usize, skeleton)?);
            let walk = Walk::new(
                source,
                Timeline::new(frame_count, DEFAULT_RATE, Seam::Open),
                0,
            );
            *part = Some(Part {
                bone_count: bone_count.into(),
                converted: 0,
                walk,
            });
        }
        Ok(state)
    }

    /// Writes the rotations, and the translation of each root.
    pub(crate) fn sample(
        &mut self,
        mut scratch: &mut [u32],
        at: Position,
        mut pose: &mut [Transform],
    ) -> Result<Saturation, Error> {
        for part in [&mut self.body, &mut self.weapon].into_iter().flatten() {
            let bones = pose
                .split_off_mut(..part.bone_count)
                .ok_or(Error::BadIndex)?;
            part.sample(&mut scratch, at, bones)?;
        }
        Ok(Saturation::InRange)
    }
}

impl Part<'_> {
    #[inline(never)]
    fn sample(
        &mut self,
        scratch: &mut &mut [u32],
        at: Position,
        pose: &mut [Transform],
    ) -> Result<(), Error> {
        let keys: &mut [Keys] = take(scratch, pose.len()).ok_or(Error::BadIndex)?;
        let rotations: &mut [[Quaternion; 2]] = take(scratch, pose.len()).ok_or(Error::BadIndex)?;
        let at = self.walk.hold(at);
        self.walk.go_to(at, keys, &mut [])?;
        if self.converted != self.walk.decoded {
            let is_next =
                self.converted != 0 && self.converted.wrapping_add(1) == self.walk.decoded;
            convert(keys, rotations, is_next);
            self.converted = self.walk.decoded;
        }
        for ((bone, [earlier, latest]), keys) in pose.iter_mut().zip(&*rotations).zip(&*keys) {
            bone.rotation = if at.fraction() == 0 || keys.earlier == keys.latest {
                *latest
            } else {
                quaternion::nlerp(*earlier, *latest, at.fraction() >> 16)
            };
        }
        self.walk.slide_root(at, pose);
        Ok(())
    }
}

/// If the keys have moved on by one frame, the rotation that was the latest is now the earlier.
#[inline(never)]
fn convert(keys: &[Keys], rotations: &mut [[Quaternion; 2]], is_next: bool) {
    #[inline(never)]
    fn set(rotation: &mut Quaternion, angles: &super::Angles) {
        *rotation = rotation::narrow(*angles);
    }
    for (keys, [earlier, latest]) in keys.iter().zip(rotations) {
        if !is_next {
            set(latest, &keys.earlier);
        }
        *earlier = *latest;
        if keys.earlier != keys.latest {
            set(latest, &keys.latest);
        }
    }
}
