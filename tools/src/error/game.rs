//! What goes wrong in fitting a game's files together.

/// The detail of a [`Cause::Game`](super::Cause::Game).
#[derive(Clone, Debug, PartialEq, displaydoc::Display)]
#[non_exhaustive]
pub enum GameFault {
    /// it is not a model: name an .alo, x8pc or glTF file, a skeleton table, or clips that have their skeleton
    NotAModel,
    /// it has no bind pose: name the clip that it lies beside
    NoBindPose,
    /// there is no animation to write
    NothingToWrite,
    /// {0}: pass --no-game-limits to write it anyway
    NoRoom(ossicle_encoders::Error),
    /// a pack needs a name in UTF-8, to name its skeleton after
    PackNameNotText,
    /// four-letter names allow for {0} bones, not {1}: call the pack NAME.a00
    TooManyMeshNames(usize, usize),
    /// {0} is needed for the model: call the pack NAME.a00
    PackNameTaken(String),
    /// {0} is the name for the model: name the clip .ala
    ClipNamedAsModel(String),
    /// {0} would be a clip of the model {1}: give it another name
    NameOfOtherModel(String, String),
    /// {0}: {1:?} in the clip, {2:?} in the model
    BoneNamesDiffer(ossicle::Error, String, String),
    /// {0}: {1:?}
    BoneMisfits(ossicle::Error, String),
    /// there is no action {0}: model {1} has {2}
    NoSuchAction(usize, usize, usize),
    /// there is no group {0}: the file has {1}
    NoSuchGroup(usize, usize),
    /// each clip of an x8pc file is a model of its own: choose one
    SeveralModels,
    /// no clip pairs with action {0} of a model
    UnpairedAction(usize),
    /// its group of clips does not have its {0} bones; --group chooses another
    GroupMisfits(usize),
    /// {0} has no vertex {1}
    NoSuchVertex(String, u16),
    /// the weapon's motion has no slot in this file: leave the weapon where it rests
    NoWeaponSlot,
    /// the clip has {0} bones, so edits to later ones have no place: name its model with --skeleton
    BonesPastClip(usize),
    /// actions and their clips are retimed only by a whole factor: choose a multiple of {0} frames a second
    NeedsWholeFactor(f64),
    /// the game pairs {0} with its action by their length, and that action was not found to change with it: name the model with --skeleton, or pass --no-game-limits
    LengthUnpairs(String),
    /// an overlay cannot grow, as its code would break: it has room for {0} bytes of model and clips, and this needs {1} more
    OverlayFull(usize, usize),
    /// its frames are not ACL tracks: the uncompressed layout of .anm.pxd is not supported
    UncompressedPxd,
    /// the root motion is not one bone with the body's frames and rate, at byte {0}
    RootMotionMisfits(usize),
    /// its root motion is a clip apart: convert it to acl first, which makes that a bone
    RootMotionApart,
    /// closing the loop would drag its root motion back to the start: retime it with --loop no
    RootMotionLoops,
    /// an .anm.pxd file is not made anew: import into one of the game's
    NewPxd,
    /// it is additive, so its error cannot be judged: convert it to its own format with no --max-error or --scale, which keeps its values
    Additive,
}
