//! The framing of clips and models: chunks inside chunks, and fields inside some of those.

use super::Fault;
use super::storage::{Key, Storage, longs, truncated};
use crate::Error;
use core::iter;

const CONTAINER_BIT: u32 = 1 << 31;
const CHUNK_HEADER_LEN: u32 = 8;
const FIELD_HEADER_LEN: u32 = 2;

/// A chunk or a field as stored, known or not. It lets an encoder keep what it does not understand.
#[derive(Clone, Copy, Debug)]
pub struct Chunk<'a> {
    pub(super) file: &'a [u8],
    pub(super) span: Span,
}

/// Where a chunk or a field lies in its file.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub(super) id: u32,
    is_container: bool,
    /// Of its header.
    pub(super) offset: u32,
    /// Of its payload.
    pub(super) start: u32,
    pub(super) end: u32,
}

/// A place among the children of a chunk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Siblings {
    next: u32,
    end: u32,
    are_chunks: bool,
    parent_is_file: bool,
}

/// The known children that a chunk has shown so far. Their ids differ in the low five bits.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen(u32);

impl<'a> Chunk<'a> {
    /// Its number: one of [`id`](super::id), or an unknown one.
    pub fn id(&self) -> u32 {
        self.span.id
    }

    /// Whether its payload is marked as a run of chunks.
    pub fn is_container(&self) -> bool {
        self.span.is_container
    }

    /// Its bytes after the header.
    pub fn payload(&self) -> &'a [u8] {
        let bytes = self.span.start as usize..self.span.end as usize;
        self.file.get(bytes).unwrap_or_default()
    }

    /// The payload as chunks if this is a container, else as fields, as far as it reads as such.
    pub fn children(&self) -> impl Iterator<Item = Self> + use<'a> {
        self.try_children().map_while(Result::ok)
    }

    /// As [`children`](Self::children), ending with the error if there is one.
    pub(super) fn try_children(&self) -> impl Iterator<Item = Result<Self, Error>> + use<'a> {
        let (mut file, mut siblings) = (self.file, self.span.children());
        iter::from_fn(move || {
            let span = siblings.next(&mut file).transpose()?;
            Some(span.map(|span| Self { file, span }))
        })
    }

    /// The payload up to its first NUL.
    pub(super) fn text(&self) -> Result<&'a [u8], Error> {
        let payload = self.payload();
        let len = payload.iter().position(|&byte| byte == 0);
        len.and_then(|len| payload.get(..len))
            .ok_or(self.span.fault(Fault::UnterminatedName))
    }

    /// The first `N` 32-bit words of the payload.
    pub(super) fn leading_longs<const N: usize>(&self) -> Result<[u32; N], Error> {
        longs(self.payload()).ok_or(self.span.wrong_size())
    }
}

impl Span {
    /// The bytes of a file of `file_len`, as if they were the payload of a container.
    pub(super) fn of_file(file_len: u64) -> Self {
        Self {
            is_container: true,
            end: file_len.try_into().unwrap_or(u32::MAX),
            ..Self::default()
        }
    }

    /// The container that starts a file, or `otherwise` if its number is not `id`.
    pub(super) fn first<S: Storage>(
        storage: &mut S,
        file_len: u64,
        id: u32,
        otherwise: Fault,
    ) -> Result<Self, S::Error> {
        if *storage.array(0)? != id.to_le_bytes() {
            return Err(otherwise.at(0).into());
        }
        let first = Self::of_file(file_len).children().next(storage)?;
        Ok(first.ok_or(truncated(0))?.container()?)
    }

    pub(super) fn len(&self) -> u32 {
        self.end.wrapping_sub(self.start)
    }

    pub(super) fn children(&self) -> Siblings {
        Siblings {
            next: self.start,
            end: self.end,
            are_chunks: self.is_container,
            parent_is_file: self.start == 0,
        }
    }

    /// Itself, if it is a container.
    pub(super) fn container(self) -> Result<Self, Error> {
        let wrong = self.fault(Fault::WrongContainerBit(self.id));
        self.is_container.then_some(self).ok_or(wrong)
    }

    /// Itself, if it is not a container.
    pub(super) fn leaf(self) -> Result<Self, Error> {
        let wrong = self.fault(Fault::WrongContainerBit(self.id));
        (!self.is_container).then_some(self).ok_or(wrong)
    }

    pub(super) fn fault(&self, fault: Fault) -> Error {
        fault.at(self.offset)
    }

    pub(super) fn wrong_size(&self) -> Error {
        self.fault(Fault::WrongSize(self.id))
    }

    pub(super) fn u16<S: Storage>(&self, storage: &mut S) -> Result<u16, S::Error> {
        Ok(u16::from_le_bytes(*self.exactly(storage)?))
    }

    pub(super) fn u32<S: Storage>(&self, storage: &mut S) -> Result<u32, S::Error> {
        Ok(u32::from_le_bytes(*self.exactly(storage)?))
    }

    /// The bits of three floats.
    pub(super) fn vector<S: Storage>(&self, storage: &mut S) -> Result<[u32; 3], S::Error> {
        Ok(longs(self.exactly::<_, 12>(storage)?).unwrap_or_default())
    }

    pub(super) fn quaternion<S: Storage>(&self, storage: &mut S) -> Result<Key<4>, S::Error> {
        Ok(bytemuck::cast(*self.exactly::<_, 8>(storage)?))
    }

    fn exactly<'s, S: Storage, const N: usize>(
        &self,
        storage: &'s mut S,
    ) -> Result<&'s [u8; N], S::Error> {
        if self.len() as usize != N {
            return Err(self.wrong_size().into());
        }
        storage.array(self.start)
    }
}

impl Siblings {
    /// The next child. There is none after an error.
    #[inline]
    pub(super) fn next<S: Storage>(&mut self, storage: &mut S) -> Result<Option<Span>, S::Error> {
        let offset = core::mem::replace(&mut self.next, self.end);
        if offset >= self.end {
            return Ok(None);
        }
        let start = self.advance(offset, offset, self.header_len())?;
        let (id, size) = if self.are_chunks {
            longs(storage.array::<8>(offset)?)
                .unwrap_or_default()
                .into()
        } else {
            storage.array::<2>(offset)?.map(u32::from).into()
        };
        self.next = self.advance(offset, start, size & !CONTAINER_BIT)?;
        Ok(Some(Span {
            id,
            is_container: size & CONTAINER_BIT != 0,
            offset,
            start,
            end: self.next,
        }))
    }

    fn header_len(&self) -> u32 {
        if self.are_chunks {
            CHUNK_HEADER_LEN
        } else {
            FIELD_HEADER_LEN
        }
    }

    /// `from + len`, if the child at `offset` has that much room.
    #[inline]
    fn advance(&self, offset: u32, from: u32, len: u32) -> Result<u32, Error> {
        let to = from.checked_add(len).filter(|&to| to <= self.end);
        to.ok_or_else(|| match self.parent_is_file {
            true => truncated(offset),
            false => Fault::Overrun.at(offset),
        })
    }
}

impl Seen {
    /// Notes `child`, unless it has been seen before.
    #[inline]
    pub(super) fn insert(&mut self, child: &Span) -> Result<(), Error> {
        if self.contains(child.id) {
            return Err(child.fault(Fault::Repeated(child.id)));
        }
        self.0 |= Self::bit(child.id);
        Ok(())
    }

    pub(super) fn contains(self, id: u32) -> bool {
        self.0 & Self::bit(id) != 0
    }

    /// Checks that `parent` has shown each of `ids`.
    pub(super) fn require(self, parent: &Span, ids: &[u32]) -> Result<(), Error> {
        let missing = ids.iter().find(|&&id| !self.contains(id));
        missing.map_or(Ok(()), |&id| Err(parent.fault(Fault::Missing(id))))
    }

    fn bit(id: u32) -> u32 {
        1 << (id % u32::BITS)
    }
}
