//! What can be wrong with a file. A doc comment here is also the message.

use crate::Error;

/// The cause of an [`Error::X8an`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Fault {
    /// the clip has no frames
    NoFrames,
}

impl Fault {
    pub(crate) const fn at(self, offset: usize) -> Error {
        Error::X8an {
            fault: self,
            offset,
        }
    }
}
