//! Which format some bytes are in.

use crate::Error;

/// A kind of file that holds clips. Each is there when its feature is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Format {
    /// A Final Fantasy VII pack, from the PC.
    #[cfg(feature = "ff7")]
    Ff7,
    /// An unpacked Final Fantasy VII container, from the PlayStation.
    #[cfg(feature = "ff7")]
    Ff7Psx,
    /// Shining Force III clips.
    #[cfg(feature = "x8an")]
    X8an,
    /// Shining Force III models.
    #[cfg(feature = "x8an")]
    X8pc,
    /// A Petroglyph clip of either version.
    #[cfg(feature = "ala")]
    Ala,
    /// ACL tracks, or a Civilization VII clip of either version.
    #[cfg(feature = "acl")]
    Acl,
}

impl Format {
    /// Finds the format of `bytes`. It reads headers and tables, and no frames.
    ///
    /// FF7 and x8an files have no signature, so a damaged one is not found.
    /// [`File::parse_as`](super::File::parse_as) tells what is wrong with it.
    ///
    /// # Errors
    /// [`Error::Packed`] for an LZS file, or [`Error::UnknownFormat`].
    pub fn of(bytes: &[u8]) -> Result<Self, Error> {
        // Formats with a signature come first.
        match bytes {
            #[cfg(feature = "acl")]
            _ if crate::acl::recognize(bytes) => Ok(Self::Acl),
            #[cfg(feature = "ala")]
            _ if crate::ala::recognize(bytes) => Ok(Self::Ala),
            #[cfg(feature = "x8an")]
            _ if crate::x8an::ModelFile::recognize(bytes) => Ok(Self::X8pc),
            #[cfg(feature = "x8an")]
            _ if crate::x8an::ClipFile::recognize(bytes) => Ok(Self::X8an),
            #[cfg(feature = "ff7")]
            _ if crate::ff7::Pack::recognize(bytes) => Ok(Self::Ff7),
            #[cfg(feature = "ff7")]
            _ if crate::ff7::Container::recognize(bytes) => Ok(Self::Ff7Psx),
            #[cfg(feature = "ff7")]
            _ if crate::ff7::lzs::recognize(bytes) => Err(Error::Packed),
            // Last, since it is the one shape that need not account for the whole file.
            #[cfg(feature = "ff7")]
            _ if crate::ff7::Pack::recognize_padded(bytes) => Ok(Self::Ff7),
            _ => Err(Error::UnknownFormat),
        }
    }
}
