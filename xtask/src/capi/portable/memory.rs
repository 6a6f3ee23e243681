//! Loads and stores as C. No access is wider than its alignment, on which a processor could fault.

use super::arithmetic::{holder, wrap};

/// A part of a value in memory.
struct Piece {
    offset: u32,
    bits: u32,
    /// The bits of the value that are below it.
    shift: u32,
}

pub struct Access {
    pub address: String,
    pub align: u32,
    pub bits: u32,
    pub is_big_endian: bool,
}

impl Access {
    pub fn load(&self) -> String {
        let (address, width) = (&self.address, holder(self.bits));
        let pieces = self.pieces().into_iter().map(|piece| {
            let loaded = format!("(u{width})AT(u{}, {address}, {})", piece.bits, piece.offset);
            format!("{loaded} << {}", piece.shift)
        });
        wrap(&Vec::from_iter(pieces).join(" | "), self.bits)
    }

    pub fn store(&self, value: &str) -> String {
        let pieces = self.pieces().into_iter().map(|piece| {
            let place = format!("AT(u{}, {}, {})", piece.bits, self.address, piece.offset);
            format!("{place} = (u{})({value} >> {});", piece.bits, piece.shift)
        });
        Vec::from_iter(pieces).join(" ")
    }

    fn pieces(&self) -> Vec<Piece> {
        let (size, mut offset, mut pieces) = (self.bits.div_ceil(8), 0, Vec::new());
        while offset < size {
            let len = self.align.min(1 << (size - offset).ilog2()).min(8);
            let below = match self.is_big_endian {
                true => size - offset - len,
                false => offset,
            };
            let (bits, shift) = (8 * len, 8 * below);
            pieces.push(Piece {
                offset,
                bits,
                shift,
            });
            offset += len;
        }
        pieces
    }
}

/// A copy as a few moves, if it is so short that they are quicker than a call.
pub fn short_copy(to: &str, from: &str, len: u32, align: u32) -> Option<String> {
    const MOST_MOVES: u32 = 4;
    let access = (len <= MOST_MOVES * align.min(4)).then(|| Access {
        address: to.into(),
        align: align.min(4),
        bits: 8 * len,
        is_big_endian: false,
    })?;
    let moves = access
        .pieces()
        .into_iter()
        .map(|Piece { offset, bits, .. }| {
            format!("AT(u{bits}, {to}, {offset}) = AT(u{bits}, {from}, {offset});")
        });
    Some(Vec::from_iter(moves).join(" "))
}
