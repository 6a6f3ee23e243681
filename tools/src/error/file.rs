//! What goes wrong with paths, archives and writing.

/// The detail of a [`Cause::File`](super::Cause::File).
#[derive(Clone, Debug, PartialEq, Eq, displaydoc::Display)]
#[non_exhaustive]
pub enum FileFault {
    /// this is a folder: name one file in it
    IsFolder,
    /// this is an archive: name one member, as ARCHIVE/MEMBER
    IsArchive,
    /// it is not a regular file
    NotRegular,
    /// it cannot be reached: {0}
    Unreachable(String),
    /// {0} and {1} differ, and either could be meant
    AmbiguousNeighbour(String, String),
    /// the archive has no such member
    NoSuchMember,
    /// there is no LGP signature at byte 0
    NoSignature,
    /// {0} members are more than an archive can hold, at byte 12
    TooManyMembers(usize),
    /// the member at byte {0} of the archive is cut short or overlaps another
    MemberOverruns(u64),
    /// the archive would pass its limit of 4 GiB
    ArchiveTooLarge,
    /// `{0}` cannot name a new member: the game needs 2 to 20 ASCII characters in no folder, starting with two letters or digits
    BadMemberName(String),
    /// two outputs would both be {0}
    SameOutputTwice(String),
    /// {0} is an input: pass --force to overwrite it
    OverwritesInput(String),
    /// it is write-protected: pass --force to overwrite it
    WriteProtected,
    /// it is an archive, whose members would be lost: name one, as ARCHIVE/MEMBER
    OverwritesArchive,
    /// another program changed it meanwhile: run the command again
    ChangedMeanwhile,
}
