//! The one byte reader of all formats. It needs no alignment.

use crate::Error;

/// Reads forward through part of a file, and knows how far into the file it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    offset: usize,
}

macro_rules! integers {
    ($($name:ident: $integer:ident::$convert:ident,)*) => {$(
        pub(crate) fn $name(&mut self) -> Result<$integer, Error> {
            self.array().map(|bytes| $integer::$convert(*bytes))
        }
    )*};
}

impl<'a> Reader<'a> {
    pub(crate) const fn new(file: &'a [u8]) -> Self {
        Self::within(file, 0)
    }

    /// Reads `part`, which lies at `offset` in its file.
    pub(crate) const fn within(part: &'a [u8], offset: usize) -> Self {
        Self { rest: part, offset }
    }

    /// A reader `distance` bytes further on.
    pub(crate) fn ahead(self, distance: usize) -> Result<Self, Error> {
        let offset = self.offset.saturating_add(distance);
        let rest = self
            .rest
            .get(distance..)
            .ok_or(Error::Truncated { offset })?;
        Ok(Self { rest, offset })
    }

    pub(crate) const fn offset(&self) -> usize {
        self.offset
    }

    pub(crate) const fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub(crate) fn take(&mut self, len: usize) -> Result<&'a [u8], Error> {
        let (taken, rest) = self.rest.split_at_checked(len).ok_or(self.truncated())?;
        *self = Self::within(rest, self.offset.wrapping_add(len));
        Ok(taken)
    }

    /// Takes `len` bytes as a reader of their own.
    pub(crate) fn part(&mut self, len: usize) -> Result<Self, Error> {
        let offset = self.offset;
        Ok(Self::within(self.take(len)?, offset))
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<&'a [u8; N], Error> {
        let truncated = self.truncated();
        self.take(N)?.first_chunk().ok_or(truncated)
    }

    /// Takes `count` records of `N` bytes.
    pub(crate) fn records<const N: usize>(&mut self, count: usize) -> Result<&'a [[u8; N]], Error> {
        Ok(self.take(count.saturating_mul(N))?.as_chunks().0)
    }

    integers! {
        u8: u8::from_le_bytes,
        u16_le: u16::from_le_bytes,
        u32_le: u32::from_le_bytes,
        u16_be: u16::from_be_bytes,
        u32_be: u32::from_be_bytes,
    }

    const fn truncated(&self) -> Error {
        Error::Truncated {
            offset: self.offset,
        }
    }
}
