//! The memory of an animator: arrays of its own, or words that it is lent.

use crate::Transform;
use crate::math::sgl::Matrix;
use crate::scratch::{take, words_for};

/// Room for an [`AnimatorIn`](super::AnimatorIn): [`Arrays`], or a `&mut [u32]`.
pub trait Memory: sealed::Divisible {}

impl<T: sealed::Divisible> Memory for T {}

/// The memory that an [`Animator`](super::Animator) owns: 112 bytes a bone, and its scratch twice.
#[derive(Clone, Debug)]
pub struct Arrays<const BONES: usize, const SCRATCH: usize> {
    pose: [Transform; BONES],
    outgoing: [Transform; BONES],
    matrices: [Matrix; BONES],
    scratch: [[u32; SCRATCH]; 2],
}

impl<const BONES: usize, const SCRATCH: usize> Arrays<BONES, SCRATCH> {
    pub(super) const fn new(bind_pose: &[Transform]) -> Self {
        let mut pose = [Transform::IDENTITY; BONES];
        let (mut unset, mut bind_pose): (&mut [Transform], _) = (&mut pose, bind_pose);
        while let ([bone, later @ ..], [bind, rest @ ..]) = (unset, bind_pose) {
            *bone = *bind;
            (unset, bind_pose) = (later, rest);
        }
        Self {
            pose,
            outgoing: pose,
            matrices: [Matrix::IDENTITY; BONES],
            scratch: [[0; SCRATCH]; 2],
        }
    }
}

/// The words that hold so many bones, and clips that need so much scratch.
pub(super) const fn words(bone_count: usize, scratch_len: usize) -> usize {
    words_for::<(Transform, Transform, Matrix)>(bone_count)
        .saturating_add(scratch_len.saturating_mul(2))
}

pub(super) mod sealed {
    use super::*;

    /// The lists of an animator, each as long as its skeleton.
    pub struct Parts<'m> {
        pub pose: &'m mut [Transform],
        /// What a fade starts from.
        pub outgoing: &'m mut [Transform],
        pub matrices: &'m mut [Matrix],
        /// For each of the two clips of a fade.
        pub scratch: [&'m mut [u32]; 2],
    }

    pub trait Divisible {
        fn parts(&mut self, bone_count: usize) -> Option<Parts<'_>>;

        fn pose(&self, bone_count: usize) -> Option<&[Transform]>;
    }

    impl<const BONES: usize, const SCRATCH: usize> Divisible for Arrays<BONES, SCRATCH> {
        fn parts(&mut self, bone_count: usize) -> Option<Parts<'_>> {
            let [first, second] = &mut self.scratch;
            Some(Parts {
                pose: self.pose.get_mut(..bone_count)?,
                outgoing: self.outgoing.get_mut(..bone_count)?,
                matrices: self.matrices.get_mut(..bone_count)?,
                scratch: [first, second],
            })
        }

        fn pose(&self, bone_count: usize) -> Option<&[Transform]> {
            self.pose.get(..bone_count)
        }
    }

    impl Divisible for &mut [u32] {
        fn parts(&mut self, bone_count: usize) -> Option<Parts<'_>> {
            let rest = &mut &mut **self;
            let (pose, outgoing) = (take(rest, bone_count)?, take(rest, bone_count)?);
            let (matrices, half) = (take(rest, bone_count)?, rest.len() / 2);
            Some(Parts {
                pose,
                outgoing,
                matrices,
                scratch: [take(rest, half)?, take(rest, half)?],
            })
        }

        fn pose(&self, bone_count: usize) -> Option<&[Transform]> {
            bytemuck::try_cast_slice(self.get(..words_for::<Transform>(bone_count))?).ok()
        }
    }
}
