//! Packing a PlayStation file exactly as the game's tools did.
//!
//! Many streams unpack to the same bytes. The game's are those that a search in unbalanced binary
//! trees finds, so the trees here must take the same shapes.

use super::slot::word;
use crate::Error;
use alloc::{vec, vec::Vec};
use ossicle::ff7::lzs::WINDOW_LEN;

const LONGEST_COPY: usize = 18;
const SHORTEST_COPY: usize = 3;
/// The zeros that stand before the input, and the number of positions that the trees hold.
const LEAD_IN: usize = WINDOW_LEN - LONGEST_COPY;

/// Packs `bytes`, in time linear in their length.
///
/// # Errors
/// [`Fault::FileTooLong`](super::Fault::FileTooLong).
pub fn pack(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut trees = Trees::new(bytes);
    for position in (LEAD_IN - LONGEST_COPY..LEAD_IN).rev() {
        trees.insert(position);
    }
    let (mut position, end) = (LEAD_IN, LEAD_IN + bytes.len());
    let mut found = trees.insert(position);
    let mut packed = vec![0; 4];
    let (mut flags_at, mut item) = (0, 0_usize);
    while position < end {
        if item % 8 == 0 {
            flags_at = packed.len();
            packed.push(0);
        }
        let mut len = found.len.min(end - position);
        if len < SHORTEST_COPY {
            packed[flags_at] |= 1 << (item % 8);
            packed.push(trees.text[position]);
            len = 1;
        } else {
            let ring = found.position % WINDOW_LEN;
            packed.extend([ring as u8, (ring >> 8 << 4 | (len - SHORTEST_COPY)) as u8]);
        }
        for _ in 0..len {
            trees.remove(position - LEAD_IN);
            position += 1;
            found = trees.insert(position);
        }
        item += 1;
    }
    let count = word(packed.len() - 4)?;
    packed[..4].copy_from_slice(&count);
    Ok(packed)
}

#[derive(Clone, Copy, Default)]
struct Match {
    position: usize,
    len: usize,
}

/// A place that can point to a position: a tree's root, or one child of a node.
type Link = usize;

/// For each first byte, a search tree of the positions whose next 18 bytes start with it.
struct Trees {
    text: Vec<u8>,
    /// Two children for each place in the window, then the 256 roots.
    links: Vec<Option<usize>>,
    /// For each place in the window, the link that points to it.
    owners: Vec<Option<Link>>,
}

const fn lesser(position: usize) -> Link {
    2 * (position % WINDOW_LEN)
}

const fn greater(position: usize) -> Link {
    lesser(position) + 1
}

impl Trees {
    fn new(bytes: &[u8]) -> Self {
        let mut text = vec![0; LEAD_IN];
        text.extend(bytes);
        // Past the input, the original packer's ring still held the bytes of one lap before.
        for _ in 0..LONGEST_COPY {
            let lap_before = text.len().checked_sub(WINDOW_LEN);
            text.push(lap_before.map_or(0, |position| text[position]));
        }
        Self {
            text,
            links: vec![None; 2 * WINDOW_LEN + 256],
            owners: vec![None; WINDOW_LEN],
        }
    }

    /// Adds `position`, and returns the first of the longest matches on the way down.
    fn insert(&mut self, position: usize) -> Match {
        self.links[lesser(position)..=greater(position)].fill(None);
        let mut link = 2 * WINDOW_LEN + usize::from(self.text[position]);
        let mut best = Match::default();
        while let Some(node) = self.links[link] {
            let [new, old] = [position, node].map(|at| &self.text[at..][..LONGEST_COPY]);
            let len = new.iter().zip(old).take_while(|(a, b)| a == b).count();
            if len > best.len {
                (best.position, best.len) = (node, len);
            }
            if len == LONGEST_COPY {
                self.replace(node, position);
                return best;
            }
            link = lesser(node) + usize::from(new[len] > old[len]);
        }
        self.point(link, Some(position));
        best
    }

    fn remove(&mut self, position: usize) {
        let Some(owner) = self.owners[position % WINDOW_LEN] else {
            return;
        };
        match (self.links[lesser(position)], self.links[greater(position)]) {
            (None, child) | (child, None) => {
                self.point(owner, child);
                self.owners[position % WINDOW_LEN] = None;
            }
            (Some(mut heir), Some(_)) => {
                while let Some(next) = self.links[greater(heir)] {
                    heir = next;
                }
                self.remove(heir);
                self.replace(position, heir);
            }
        }
    }

    /// Gives `new` the place and the children of `old`.
    fn replace(&mut self, old: usize, new: usize) {
        self.point(lesser(new), self.links[lesser(old)]);
        self.point(greater(new), self.links[greater(old)]);
        if let Some(owner) = self.owners[old % WINDOW_LEN].take() {
            self.point(owner, Some(new));
        }
    }

    fn point(&mut self, link: Link, target: Option<usize>) {
        self.links[link] = target;
        if let Some(position) = target {
            self.owners[position % WINDOW_LEN] = Some(link);
        }
    }
}
