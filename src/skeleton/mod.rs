//! A hierarchy of bones, whatever file it came from.

mod binding;
mod order;

use crate::{Error, Rate, Transform};
use order::Walk;

/// One bone, as a model file describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Joint<'a> {
    /// The parent's number, or `None` for a root.
    pub parent: Option<u16>,
    /// The name as stored, empty where the format has none.
    pub name: &'a [u8],
    /// The local transform when no clip moves the bone.
    pub rest: Transform,
    /// Whether its format's clips hold whole poses, which are the same bound or not.
    pub has_whole_poses: bool,
}

/// Parents, a rest pose and optional names, borrowed from constants or a [`SkeletonBuffer`].
///
/// Its methods carry a pose into model space: see [`playback`](crate::playback).
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Skeleton<'a> {
    parents: &'a [u16],
    rest: &'a [Transform],
    names: &'a [&'a [u8]],
    is_sorted: bool,
    is_assumed_bound: bool,
    rate: Option<&'a Rate>,
}

/// Room for a [`Skeleton`] of up to `N` bones, read from a model file's joints.
#[derive(Clone, Debug)]
pub struct SkeletonBuffer<'a, const N: usize> {
    parents: [u16; N],
    rest: [Transform; N],
    names: [&'a [u8]; N],
}

impl<'a> Joint<'a> {
    /// A joint from its parts.
    pub const fn new(parent: Option<u16>, name: &'a [u8], rest: Transform) -> Self {
        Self {
            parent,
            name,
            rest,
            has_whole_poses: false,
        }
    }
}

impl<'a> Skeleton<'a> {
    /// The parent of a root.
    pub const NO_PARENT: u16 = u16::MAX;

    /// The most bones of a skeleton in which some parent follows its child.
    pub const MOST_UNSORTED_BONES: usize = 2048;

    /// Checks the hierarchy, in constants too. A parent may follow its child; checking and posing
    /// then climb from each such child, where otherwise they take one step a bone.
    ///
    /// # Errors
    /// [`Error::BoneCountMismatch`] if the lengths differ, [`Error::BadParent`] for a missing parent
    /// or a cycle, or [`Error::TooManyUnsortedBones`].
    pub const fn new(parents: &'a [u16], rest: &'a [Transform]) -> Result<Self, Error> {
        if let Err(error) = same_bone_count(parents.len(), rest.len()) {
            return Err(error);
        }
        match order::check(parents) {
            Ok(is_sorted) => Ok(Self {
                parents,
                rest,
                names: &[],
                is_sorted,
                is_assumed_bound: false,
                rate: None,
            }),
            Err(error) => Err(error),
        }
    }

    /// Names the bones in order. Bones past the end of `names` have none.
    #[must_use]
    pub const fn with_names(self, names: &'a [&'a [u8]]) -> Self {
        Self { names, ..self }
    }

    /// Sets the rate of the clips that are [bound](crate::any::Clip::bind) to it, in the formats
    /// whose files store none.
    #[must_use]
    pub const fn with_rate(self, rate: &'a Rate) -> Self {
        Self {
            rate: Some(rate),
            ..self
        }
    }

    pub(crate) fn rate_or(&self, usual: Rate) -> Rate {
        self.rate.copied().unwrap_or(usual)
    }

    /// The number of bones.
    pub const fn bone_count(&self) -> usize {
        self.parents.len()
    }

    /// Each bone's parent, or [`NO_PARENT`](Self::NO_PARENT).
    pub const fn parents(&self) -> &'a [u16] {
        self.parents
    }

    /// Each bone's local transform when no clip moves it.
    pub const fn rest(&self) -> &'a [Transform] {
        self.rest
    }

    /// The name of `bone`, empty if it has none.
    pub fn name(&self, bone: usize) -> &'a [u8] {
        self.names.get(bone).copied().unwrap_or_default()
    }

    /// The first bone called `name`, in any ASCII letter case. Looks at every name before it.
    pub fn find(&self, name: &[u8]) -> Option<usize> {
        (0..self.bone_count()).find(|&bone| self.name(bone).eq_ignore_ascii_case(name))
    }

    /// Has `child` set each bone's entry of `results` from its parent's, or for a root from `origin`.
    #[inline(always)]
    pub(crate) fn descend<T>(
        &self,
        results: &mut [T],
        origin: &T,
        mut child: impl FnMut(usize, &T, &mut T),
    ) {
        let mut walk = (!self.is_sorted).then_some(Walk::START);
        let mut next = 0;
        loop {
            let bone = match &mut walk {
                None => next,
                Some(walk) => walk.next(self.parents).unwrap_or(usize::MAX),
            };
            let (Some(&parent), Some((earlier, [result, later @ ..]))) =
                (self.parents.get(bone), results.split_at_mut_checked(bone))
            else {
                return;
            };
            next = bone + 1;
            let inherited = match earlier.get(usize::from(parent)) {
                _ if parent == Self::NO_PARENT => None,
                None => later.get(usize::from(parent).wrapping_sub(next)),
                inherited => inherited,
            };
            child(bone, inherited.unwrap_or(origin), result);
        }
    }

    /// Whether every parent precedes its children, and [`NO_PARENT`](Self::NO_PARENT) is no bone.
    pub(crate) fn is_sorted(&self) -> bool {
        self.is_sorted && self.bone_count() <= usize::from(Self::NO_PARENT)
    }

    /// The parent of `bone`, unless it is a root or no bone.
    pub fn parent(&self, bone: usize) -> Option<usize> {
        let parent = *self.parents.get(bone)?;
        (parent != Self::NO_PARENT).then_some(parent.into())
    }
}

impl<'a, const N: usize> SkeletonBuffer<'a, N> {
    /// An empty buffer.
    pub const fn new() -> Self {
        Self {
            parents: [0; N],
            rest: [Transform::IDENTITY; N],
            names: [&[]; N],
        }
    }

    /// Stores `joints` and checks them.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`] past `N` joints, or as [`Skeleton::new`].
    pub fn fill(
        &mut self,
        joints: impl IntoIterator<Item = Joint<'a>>,
    ) -> Result<Skeleton<'_>, Error> {
        let mut joints = joints.into_iter();
        let slots = self
            .parents
            .iter_mut()
            .zip(&mut self.rest)
            .zip(&mut self.names);
        let (mut count, mut has_whole_poses) = (0, false);
        for (((parent, rest), name), joint) in slots.zip(&mut joints) {
            (*parent, *rest, *name) = (
                joint.parent.unwrap_or(Skeleton::NO_PARENT),
                joint.rest,
                joint.name,
            );
            count += 1;
            has_whole_poses |= joint.has_whole_poses;
        }
        let needed = count + joints.count();
        let (parents, rest) = (self.parents.get(..needed).zip(self.rest.get(..needed)))
            .ok_or(Error::PoseTooSmall { needed })?;
        Ok(Skeleton {
            is_assumed_bound: has_whole_poses,
            ..Skeleton::new(parents, rest)?.with_names(&self.names)
        })
    }
}

impl<const N: usize> Default for SkeletonBuffer<'_, N> {
    fn default() -> Self {
        Self::new()
    }
}

/// Checks that two lists of bones can be paired off.
pub(crate) const fn same_bone_count(expected: usize, found: usize) -> Result<(), Error> {
    if expected == found {
        Ok(())
    } else {
        Err(Error::BoneCountMismatch { expected, found })
    }
}
