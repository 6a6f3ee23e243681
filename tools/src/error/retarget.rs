//! Why motion cannot go from one skeleton to another.

/// The detail of a [`Cause::Retarget`](super::Cause::Retarget).
#[derive(Clone, Debug, PartialEq, Eq, displaydoc::Display)]
#[non_exhaustive]
pub enum RetargetFault {
    /// neither names nor shape tell which bones of {0} are a humanoid's arms and legs: pair the bones with --map SOURCE=TARGET or --map-file
    NeedsMap(&'static str),
    /// the {0} has no bone `{1}`, which the map names
    NoSuchBone(&'static str, String),
    /// the map gives the target's bone `{0}` two sources
    PairedTwice(String),
    /// the map leaves no bone paired
    NoPairs,
    /// it has no pair of bones
    EmptyMap,
    /// expected two cells: the source's bone, then the target's
    NotAPair,
    /// no skeleton was found for the {0}
    NoSkeleton(&'static str),
    /// choose the clip to replace with --as: the target has {0}
    NoSlot(String),
    /// the source has {0} clips, and only one can go there: choose among {1} with --clip
    SeveralClips(usize, String),
}
