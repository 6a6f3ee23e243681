//! Why an edited file cannot go into an original. Lists of names come quoted.

/// The detail of a [`Cause::Import`](super::Cause::Import).
#[derive(Clone, Debug, PartialEq, Eq, displaydoc::Display)]
#[non_exhaustive]
pub enum ImportFault {
    /// the glTF file has no animation
    NoAnimation,
    /// --map {0}={1} names no bone or clip of each file
    UnusedMap(String, String),
    /// nodes {0} and {1} could both be bone `{2}`: export one armature
    AmbiguousBone(usize, usize, String),
    /// no node is bone {0}, and no bone is node {1}: pair them with --map NODE=BONE
    UnpairedBones(String, String),
    /// no node is bone {0}: export every bone
    MissingBones(String),
    /// `{0}` and `{1}` could both be `{2}`: choose one with --map ANIMATION={2}
    AmbiguousClip(String, String, String),
    /// no clip is called {0}: pair it with one of {1} by --map ANIMATION=CLIP, or choose the clips to import with --clip N
    UnpairedClips(String, String),
    /// no animation is `{0}`, which --clip asks for: pair one with --map ANIMATION={0}
    NoAnimationFor(String),
    /// clip {0} is the weapon of clip {1}, and an animation holds both: name clip {1}
    WeaponSlot(usize, usize),
    /// its bones have parents, but no skeleton was found for the original: name one with --skeleton
    NoSkeleton,
    /// it has another skeleton: {0} of {1} bones differ in their parent or offset, such as `{2}`. Import into the file that it came from, or convert it
    OtherSkeleton(usize, usize, String),
}
