//! Writes chunks and fields, in the usual order or in the one that a file had.

use super::Fault;
use crate::Error;
use alloc::vec::Vec;
use ossicle::ala::{Chunk, id};

const CONTAINER_BIT: u32 = 1 << 31;

/// The children that each kind of parent is known to have, in the order of the games' files.
pub(super) const CLIP_CHUNKS: &[u32] = &[
    id::HEADER,
    id::BONE,
    id::TRANSLATION_POOL,
    id::ROTATION_POOL,
    id::SCALE_POOL,
];
pub(super) const CLIP_FIELDS: &[u32] = &[
    id::FRAME_COUNT,
    id::RATE,
    id::BONE_COUNT,
    id::ROTATION_WIDTH,
    id::TRANSLATION_WIDTH,
    id::SCALE_WIDTH,
];
pub(super) const BONE_CHUNKS: &[u32] = &[
    id::BONE_HEADER,
    id::TRANSLATIONS,
    id::SCALES,
    id::ROTATIONS,
    id::VISIBILITY,
    id::STEPS,
];
pub(super) const BONE_FIELDS: &[u32] = &[
    id::NAME,
    id::INDEX,
    id::FLAG,
    id::TRANSLATION_OFFSET,
    id::TRANSLATION_STEP,
    id::SCALE_OFFSET,
    id::SCALE_STEP,
    id::TRANSLATION_SLOT,
    id::SCALE_SLOT,
    id::ROTATION_SLOT,
    id::DEFAULT_ROTATION,
];

/// The order of a chunk's children, unknown ones included. Empty means the usual order.
///
/// A known child that is listed but not needed is left out. One that is needed but not listed goes
/// before the first child that it usually precedes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arrangement(pub Vec<Child>);

/// One place in an [`Arrangement`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Child {
    /// The next child with this number, written from the clip's values.
    Known(u32),
    /// A chunk or field that no description of the format has, kept as it is.
    Unknown {
        /// Its number.
        id: u32,
        /// Whether it is marked as a run of chunks.
        is_container: bool,
        /// Its bytes after the header.
        payload: Vec<u8>,
    },
}

/// A chunk or a field, ready to be framed.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    id: u32,
    is_container: bool,
    payload: Vec<u8>,
}

impl Arrangement {
    /// The order of the children of `parent`, which usually come as `known` lists them.
    pub(super) fn of(parent: Option<Chunk<'_>>, known: &[u32]) -> Self {
        let children = || parent.iter().flat_map(Chunk::children);
        let ranks = || children().map(|child| rank(known, child.id()));
        if ranks().is_sorted() && ranks().all(|rank| rank.is_some()) {
            return Self::default();
        }
        let place = |child: Chunk<'_>| match rank(known, child.id()) {
            Some(_) => Child::Known(child.id()),
            None => Child::Unknown {
                id: child.id(),
                is_container: child.is_container(),
                payload: child.payload().into(),
            },
        };
        Self(children().map(place).collect())
    }

    /// Whether it holds a chunk or field that is not known.
    pub fn has_unknown(&self) -> bool {
        self.0
            .iter()
            .any(|child| matches!(child, Child::Unknown { .. }))
    }

    /// Puts `pieces`, whose numbers are among `known`, in this order.
    pub(super) fn arrange(&self, pieces: Vec<Piece>, known: &[u32]) -> Vec<Piece> {
        let mut queues: Vec<Queue> = known.iter().map(|&id| self.queue(id)).collect();
        for piece in pieces.into_iter().rev() {
            let rank = rank(known, piece.id).expect("only known children are written from values");
            queues[rank].last_first.push(piece);
        }
        let mut arranged = Vec::new();
        for child in &self.0 {
            match child {
                Child::Known(id) => {
                    let Some(rank) = rank(known, *id) else {
                        continue;
                    };
                    for queue in queues[..rank]
                        .iter_mut()
                        .filter(|queue| queue.places_left == 0)
                    {
                        arranged.extend(queue.last_first.drain(..).rev());
                    }
                    queues[rank].places_left -= 1;
                    arranged.extend(queues[rank].last_first.pop());
                }
                &Child::Unknown {
                    id,
                    is_container,
                    ref payload,
                } => arranged.push(Piece {
                    id,
                    is_container,
                    payload: payload.clone(),
                }),
            }
        }
        arranged.extend(
            queues
                .into_iter()
                .flat_map(|queue| queue.last_first.into_iter().rev()),
        );
        arranged
    }

    fn queue(&self, id: u32) -> Queue {
        Queue {
            last_first: Vec::new(),
            places_left: self
                .0
                .iter()
                .filter(|&child| *child == Child::Known(id))
                .count(),
        }
    }
}

/// The pieces with one number that are yet to be placed.
struct Queue {
    last_first: Vec<Piece>,
    places_left: usize,
}

impl Piece {
    pub(super) fn leaf(id: u32, payload: impl Into<Vec<u8>>) -> Self {
        Self {
            id,
            is_container: false,
            payload: payload.into(),
        }
    }

    pub(super) fn words(id: u32, words: impl IntoIterator<Item = u16>) -> Self {
        Self::leaf(
            id,
            Vec::from_iter(words.into_iter().flat_map(u16::to_le_bytes)),
        )
    }

    pub(super) fn longs(id: u32, longs: impl IntoIterator<Item = u32>) -> Self {
        Self::leaf(
            id,
            Vec::from_iter(longs.into_iter().flat_map(u32::to_le_bytes)),
        )
    }

    pub(super) fn text(id: u32, text: impl AsRef<[u8]>) -> Self {
        Self::leaf(id, [text.as_ref(), &[0]].concat())
    }

    pub(super) fn container(
        id: u32,
        chunks: impl IntoIterator<Item = Self>,
    ) -> Result<Self, Error> {
        Ok(Self {
            id,
            is_container: true,
            payload: Self::file(chunks)?,
        })
    }

    pub(super) fn of_fields(
        id: u32,
        fields: impl IntoIterator<Item = Self>,
    ) -> Result<Self, Error> {
        let mut payload = Vec::new();
        for field in fields {
            let header = (
                u8::try_from(field.id),
                u8::try_from(field.payload.len()),
                field.is_container,
            );
            let (Ok(id), Ok(len), false) = header else {
                return Err(Fault::BadField.into());
            };
            payload.extend([id, len]);
            payload.extend(field.payload);
        }
        Ok(Self::leaf(id, payload))
    }

    /// The bytes of a run of chunks.
    pub(super) fn file(chunks: impl IntoIterator<Item = Self>) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        for chunk in chunks {
            let len = u32::try_from(chunk.payload.len())
                .ok()
                .filter(|&len| len < CONTAINER_BIT);
            let mark = if chunk.is_container { CONTAINER_BIT } else { 0 };
            bytes.extend(chunk.id.to_le_bytes());
            bytes.extend((len.ok_or(Fault::ChunkTooLong)? | mark).to_le_bytes());
            bytes.extend(chunk.payload);
        }
        Ok(bytes)
    }
}

/// The first child of `parent` with this number.
pub(super) fn child<'a>(parent: &Chunk<'a>, id: u32) -> Option<Chunk<'a>> {
    parent.children().find(|child| child.id() == id)
}

fn rank(known: &[u32], id: u32) -> Option<usize> {
    known.iter().position(|&known| known == id)
}
