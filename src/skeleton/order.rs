//! Visiting every bone after its parent, with no heap, however the bones are numbered.

use super::Skeleton;
use crate::Error;

/// A walk over a skeleton in which some parent follows its child.
pub(super) struct Walk {
    /// Every bone before this one has been visited.
    frontier: usize,
    /// A bit for each bone.
    visited: [u8; Skeleton::MOST_UNSORTED_BONES / 8],
}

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
    let mut walk = Walk::START;
    while walk.next(parents).is_some() {}
    if walk.frontier < parents.len() {
        return Err(Error::BadParent {
            bone: walk.frontier,
        });
    }
    Ok(false)
}

impl Walk {
    pub(super) const START: Self = Self {
        frontier: 0,
        visited: [0; Skeleton::MOST_UNSORTED_BONES / 8],
    };

    /// The next bone: the eldest unvisited ancestor of the first unvisited bone. A cycle ends the
    /// walk early, with the frontier on a bone under it.
    #[inline(never)]
    pub(super) const fn next(&mut self, parents: &[u16]) -> Option<usize> {
        while self.has_visited(self.frontier) {
            self.frontier += 1;
        }
        // A climb longer than the skeleton has gone round a cycle.
        let (mut bone, mut steps_left) = (self.frontier, parents.len());
        while steps_left > 0
            && let Some((_, [parent, ..])) = parents.split_at_checked(bone)
        {
            if *parent == Skeleton::NO_PARENT || self.has_visited(*parent as usize) {
                self.visit(bone);
                return Some(bone);
            }
            (bone, steps_left) = (*parent as usize, steps_left - 1);
        }
        None
    }

    const fn has_visited(&self, bone: usize) -> bool {
        match self.visited.split_at_checked(bone / 8) {
            Some((_, [bits, ..])) => *bits & 1 << (bone % 8) != 0,
            _ => false,
        }
    }

    const fn visit(&mut self, bone: usize) {
        if let Some((_, [bits, ..])) = self.visited.split_at_mut_checked(bone / 8) {
            *bits |= 1 << (bone % 8);
        }
    }
}
