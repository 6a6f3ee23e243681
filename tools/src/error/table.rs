//! What goes wrong in a skeleton table.

/// The detail of a [`Cause::Table`](super::Cause::Table).
#[derive(Clone, Debug, PartialEq, Eq, displaydoc::Display)]
#[non_exhaustive]
pub enum TableFault {
    /// it is empty
    Empty,
    /// its first line must be the header bone,parent,name
    NoHeader,
    /// a bind pose needs all of the columns tx,ty,tz,qx,qy,qz,qw,sx,sy,sz
    PartialBindPose,
    /// it has more cells than the header
    TooManyCells,
    /// it has no parent: write -1 for a root
    NoParent,
    /// {0:?} is not the number of a {1}
    NotWhole(String, &'static str),
    /// {0:?} is not a number: write it as 1.5
    NotANumber(String),
    /// bone {0} is listed twice
    RepeatedBone(usize),
    /// bone {0} is missing
    MissingBone(usize),
    /// it has {0} bones, and the clip has {1}
    WrongBoneCount(usize, usize),
    /// its parents are not those of the model: delete it if it belongs to an older one
    OtherHierarchy,
    /// it stores no parents
    NoParents,
}
