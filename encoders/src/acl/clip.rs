//! A whole file of any of the three kinds.

use super::{Body, Container, Tracks};
use crate::Error;
use alloc::vec::Vec;
use ossicle::acl as view;

/// The values of a file: bare tracks, or a Civilization VII container.
#[derive(Clone, Debug, PartialEq)]
pub enum Clip {
    /// An ACL buffer.
    Bare(Tracks),
    /// A Civilization VII file, V0 or V1.
    Contained(Container),
}

impl Clip {
    /// Reads every stored value.
    pub fn decode(view: view::Clip<'_>) -> Self {
        match view.container() {
            Some(container) => Self::Contained(Container::decode(container)),
            None => Self::Bare(view.tracks().map(Tracks::decode).unwrap_or_default()),
        }
    }

    /// The file that holds exactly these values.
    ///
    /// # Errors
    /// As for [`Tracks::encode`] and [`Container::encode`].
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        match self {
            Self::Bare(tracks) => tracks.encode(),
            Self::Contained(container) => container.encode(),
        }
    }

    /// The compressed tracks, which V0 does not have.
    pub fn tracks(&self) -> Option<&Tracks> {
        match self {
            Self::Bare(tracks)
            | Self::Contained(Container {
                body: Body::Compressed(tracks),
                ..
            }) => Some(tracks),
            Self::Contained(_) => None,
        }
    }
}
