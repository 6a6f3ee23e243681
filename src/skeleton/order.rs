//! Visiting every bone after its parent, with no heap, however the bones are numbered.

use super::Skeleton;
use crate::Error;

/// Bone numbers, each after its parent's.
pub(super) struct ParentsFirst<'a> {
    parents: &'a [u16],
    /// Every bone before this one has been visited.
    frontier: usize,
    /// A bit for each visited bone, or `None` where the numbering is the order.
    visited: Option<BoneSet>,
}

struct BoneSet([u8; Skeleton::MOST_UNSORTED_BONES / 8]);

/// Checks that every bone leads to a root, and tells whether every parent precedes its children.
pub(super) const fn check(parents: &[u16]) -> Result<bool, Error> {
    let (mut unchecked, mut bone, mut is_sorted) = (parents, 0, true);
    while let [parent, later @ ..] = unchecked {
        if *parent != Skeleton::NO_PARENT && *parent as usize >= bone {
            if *parent as usize == bone || *parent as usize >= parents.len() {
                return Err(Error::BadParent { bone });
            }
            is_sorted = false;
        }
        (unchecked, bone) = (later, bone + 1);
    }
    if is_sorted {
        return Ok(true);
    }
    if parents.len() > Skeleton::MOST_UNSORTED_BONES {
        return Err(Error::TooManyUnsortedBones {
            most: Skeleton::MOST_UNSORTED_BONES,
        });
    }
    let mut order = ParentsFirst::new(parents, false);
    while order.visit().is_some() {}
    if order.frontier < parents.len() {
        return Err(Error::BadParent {
            bone: order.frontier,
        });
    }
    Ok(false)
}

impl<'a> ParentsFirst<'a> {
    pub(super) const fn new(parents: &'a [u16], is_sorted: bool) -> Self {
        Self {
            parents,
            frontier: 0,
            visited: if is_sorted {
                None
            } else {
                Some(BoneSet([0; Skeleton::MOST_UNSORTED_BONES / 8]))
            },
        }
    }

    /// The next bone and its parent. A cycle ends the walk with the frontier on a bone under it.
    #[inline(always)]
    const fn visit(&mut self) -> Option<(usize, u16)> {
        let Some(visited) = &mut self.visited else {
            let bone = self.frontier;
            let Some((_, [parent, ..])) = self.parents.split_at_checked(bone) else {
                return None;
            };
            self.frontier += 1;
            return Some((bone, *parent));
        };
        while visited.contains(self.frontier) {
            self.frontier += 1;
        }
        visited.add_eldest_missing(self.parents, self.frontier)
    }
}

impl Iterator for ParentsFirst<'_> {
    /// A bone, and its parent or [`Skeleton::NO_PARENT`].
    type Item = (usize, u16);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.visit()
    }
}

impl BoneSet {
    /// Climbs from `bone` until the parent is in the set or there is none, and adds that bone.
    #[inline(never)]
    const fn add_eldest_missing(
        &mut self,
        parents: &[u16],
        mut bone: usize,
    ) -> Option<(usize, u16)> {
        // A climb longer than the skeleton has gone round a cycle.
        let mut steps_left = parents.len();
        while steps_left > 0
            && let Some((_, [parent, ..])) = parents.split_at_checked(bone)
        {
            if *parent == Skeleton::NO_PARENT || self.contains(*parent as usize) {
                self.add(bone);
                return Some((bone, *parent));
            }
            (bone, steps_left) = (*parent as usize, steps_left - 1);
        }
        None
    }

    const fn contains(&self, bone: usize) -> bool {
        matches!(self.0.split_at_checked(bone / 8), Some((_, [bits, ..])) if *bits >> (bone % 8) & 1 == 1)
    }

    const fn add(&mut self, bone: usize) {
        if let Some((_, [bits, ..])) = self.0.split_at_mut_checked(bone / 8) {
            *bits |= 1 << (bone % 8);
        }
    }
}
