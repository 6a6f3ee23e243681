//! The container inside a spell or limit break, which is a MIPS program with no directory.

use super::unpacked::texture_len;
use crate::Result;
use crate::error::{GameFault, ensure};
use ossicle::ff7::{Container, Kind};
use std::ops::Range;

/// An overlay is loaded at `0x801B0000`, and the console's memory ends this far after that.
const LONGEST_OVERLAY: usize = 0x5_0000;
const PLACEHOLDER: [u8; 4] = [0x30, 0x1A, 0, 0];
const CLIP_HEADER_LEN: usize = 5;

/// Where the container lies in `file`, if it holds exactly one after its start.
pub(super) fn find(file: &[u8]) -> Option<Range<usize>> {
    if file.len() > LONGEST_OVERLAY {
        return None;
    }
    let starts = (4..file.len()).step_by(4);
    let mut found = starts.filter_map(|start| Some(start..start + container_len(&file[start..])?));
    found.next().filter(|_| found.next().is_none())
}

/// `file` with `container` in place of the one at `extent`. The code has the addresses of that and
/// of whatever follows it, zeros included, so nothing may move.
pub(super) fn splice(file: &[u8], extent: Range<usize>, mut container: Vec<u8>) -> Result<Vec<u8>> {
    let (needed, room) = (container.len(), extent.len());
    ensure!(needed <= room, GameFault::OverlayFull(room, needed - room));
    container.resize(room, 0);
    Ok([&file[..extent.start], &container, &file[extent.end..]].concat())
}

/// The length of the container at the start of `bytes`. A section table alone is met by chance in
/// code, so every slot must also be as long as it says.
fn container_len(bytes: &[u8]) -> Option<usize> {
    let (&[count @ 4..=255, 0, 0, 0], _) = bytes.split_first_chunk()? else {
        return None;
    };
    let container = Container::parse(bytes).ok()?;
    let sections = Vec::from_iter(container.sections());
    let (&last, whole) = sections.split_last()?;
    let (slots, last_len) = match container.kind() {
        Kind::Limit => (whole, slot_len(last)?),
        Kind::Effect => (&whole[2..], texture_len(last)?),
        _ => return None,
    };
    let is_sound = *slots.first()? != PLACEHOLDER
        && slots.iter().all(|slot| slot_len(slot) == Some(slot.len()))
        && last_len <= last.len();
    let whole_len: usize = whole.iter().map(|section| section.len()).sum();
    is_sound.then(|| 4 + 4 * usize::from(count) + whole_len + last_len)
}

/// The length of the placeholder or clip at the start of `bytes`.
fn slot_len(bytes: &[u8]) -> Option<usize> {
    if bytes.starts_with(&PLACEHOLDER) {
        return Some(PLACEHOLDER.len());
    }
    let &[_, _, low, high, 0 | 2 | 4] = bytes.first_chunk()? else {
        return None;
    };
    let stream_len = usize::from(u16::from_le_bytes([low, high]));
    // One frame of one bone takes nine bytes.
    (stream_len >= 9).then(|| (CLIP_HEADER_LEN + stream_len).next_multiple_of(4))
}
