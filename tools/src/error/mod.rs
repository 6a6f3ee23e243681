//! One error type for the whole crate. A doc comment on a cause is also its message.

mod file;
mod game;
mod gltf;
mod import;
mod retarget;
mod table;

pub use file::FileFault;
pub use game::GameFault;
pub use gltf::GltfFault;
pub use import::ImportFault;
pub use retarget::RetargetFault;
pub use table::TableFault;

use crate::{Format, WorstError};
use std::{fmt, io};

/// A value, or why there is none.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and where. It prints as one line.
pub struct Error {
    cause: Box<Cause>,
    /// From the innermost out, as `channel 3`, then ``animation `walk` ``.
    places: Vec<String>,
}

/// The cause of an [`Error`].
#[derive(Debug, displaydoc::Display)]
#[non_exhaustive]
pub enum Cause {
    /// {0}
    Io(io::Error),
    /// {0}
    Decode(ossicle::Error),
    /// {0}
    Encode(ossicle_encoders::Error),
    /// {0}
    File(FileFault),
    /// {0}
    Game(GameFault),
    /// {0}
    Gltf(GltfFault),
    /// {0}
    Import(ImportFault),
    /// {0}
    Retarget(RetargetFault),
    /// {0}
    Table(TableFault),
    /// {0} {1} is past the limit of {2}
    PastLimit(u64, &'static str, u64),
    /// there is no clip {0}: the file has none
    NoClips(usize),
    /// there is no clip {0} to play: they run from {1} to {2}
    NoSuchClip(usize, usize, usize),
    /// clip {0} is an empty slot
    EmptySlot(usize),
    /// it has no clip that can be played
    NothingToPlay,
    /// there is no clip called `{0}`: there are {1}
    NoClipCalled(String, String),
    /// {0} could be meant: choose one by its name, or with --action
    SeveralClips(String),
    /// no skeleton was found, so its left and right are not known: name one with --skeleton
    NoSkeletonToMirror,
    /// the edit changes {0}, so it is not one file's bytes: save it instead
    SeveralFiles(String),
    /// it has no bones
    NoBones,
    /// it passes ±32,768, which the player cannot hold: give a smaller --scale
    PastFixedPoint,
    /// its skeleton is not that of {0}
    OtherSkeleton(String),
    /// it is {0}, and the first file is {1}: choose one format with --to
    MixedFormats(Format, Format),
    /// {0}
    BadImage(String),
    /// it has no mesh
    NoMesh,
    /// {0} is for game files, and this is glTF: convert it first
    NeedsGameFile(&'static str),
    /// {0} does not apply to {1}
    FlagRefused(&'static str, &'static str),
    /// it is {0}, not {1}
    WrongFormat(Format, Format),
    /// --max-error {0} cannot be kept: the closest fit has {1}. --max-error {2} would be kept
    BoundNotKept(f64, WorstError, f64),
    /// --max-error {0} cannot be kept at {1} frames a second: the closest fit has {2}. --max-error {3} would be kept; so might this bound at --rate {4}, if the game runs at that rate
    RateTooLow(f64, f64, WorstError, f64, f64),
}

impl Error {
    /// What went wrong.
    pub fn cause(&self) -> &Cause {
        &self.cause
    }

    /// The same error, inside `place`.
    #[must_use]
    pub fn within(mut self, place: impl fmt::Display) -> Self {
        self.places.push(place.to_string());
        self
    }
}

/// Says where a failure happened.
pub trait Within<T> {
    /// Puts `place` before the message of an error.
    fn within(self, place: impl fmt::Display) -> Result<T>;
}

impl<T, E: Into<Error>> Within<T> for Result<T, E> {
    fn within(self, place: impl fmt::Display) -> Result<T> {
        self.map_err(|error| error.into().within(place))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in self.places.iter().rev() {
            write!(formatter, "{place}: ")?;
        }
        self.cause.fmt(formatter)
    }
}

/// The message, since this is what `main` and `unwrap` show.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self {
            cause: Box::new(cause),
            places: Vec::new(),
        }
    }
}

macro_rules! causes {
    ($($source:ty => $cause:expr,)*) => {$(
        impl From<$source> for Error {
            fn from(source: $source) -> Self {
                $cause(source).into()
            }
        }
    )*};
}

causes! {
    io::Error => Cause::Io,
    ossicle::Error => Cause::Decode,
    ossicle_encoders::Error => Cause::Encode,
    FileFault => Cause::File,
    GameFault => Cause::Game,
    GltfFault => Cause::Gltf,
    ImportFault => Cause::Import,
    RetargetFault => Cause::Retarget,
    TableFault => Cause::Table,
}

impl From<csv::Error> for Error {
    fn from(error: csv::Error) -> Self {
        match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error).into(),
            _ => io::Error::other(error).into(),
        }
    }
}

/// Returns `cause` as an error unless `condition` holds.
macro_rules! ensure {
    ($condition:expr, $cause:expr $(,)?) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($cause.into());
        }
    }};
}
pub(crate) use ensure;
