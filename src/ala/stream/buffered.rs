//! A device with a window on each table of keys, so that playing forward reads each byte once.

use crate::StreamError;
use crate::ala::layout::Layout;
use crate::ala::storage::{POOL_LANES, Storage, Track, truncated};
use crate::ala::{Channel, Version};
use crate::scratch::{take, words_for};
use crate::stream::{self, read_at};
use bytemuck::{Pod, Zeroable};
use core::cell::Cell;
use embedded_io::{Read, Seek};

/// Four rotation keys, or the visibility of 256 frames.
const SMALL_WINDOW_LEN: usize = 32;

#[derive(Debug)]
pub(super) struct Buffered<'s, D> {
    file: File<D>,
    headers: SmallWindow,
    /// Two rows of each pool.
    pools: [(Held, &'s mut [u8]); POOL_LANES as usize],
    /// One for each lane after the pools.
    tracks: &'s mut [SmallWindow],
}

#[derive(Debug)]
struct File<D> {
    device: D,
    len: u32,
}

/// The part of the file that a window holds.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct Held {
    start: u32,
    len: u32,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct SmallWindow {
    held: Held,
    bytes: [u8; SMALL_WINDOW_LEN],
}

impl<'s, D: Read + Seek> Buffered<'s, D> {
    /// Checks the clip. Only headers can be read until the buffers have been taken.
    pub(super) fn open(mut device: D) -> Result<(Self, Layout), StreamError<D::Error>> {
        let file_len = stream::len(&mut device)?;
        let len = file_len.try_into().unwrap_or(u32::MAX);
        let mut buffered = Self {
            file: File { device, len },
            headers: SmallWindow::default(),
            pools: Default::default(),
            tracks: &mut [],
        };
        let clip = Layout::parse(&mut buffered, file_len)?;
        Ok((buffered, clip))
    }

    pub(super) fn into_device(self) -> D {
        self.file.device
    }

    /// Takes its windows from the front of `scratch`, if there is enough.
    pub(super) fn take_buffers(
        &mut self,
        clip: &Layout,
        scratch: &mut &'s mut [u32],
    ) -> Option<()> {
        for ((_, bytes), channel) in self.pools.iter_mut().zip(Channel::ALL) {
            *bytes = bytemuck::try_cast_slice_mut(take::<u32>(scratch, pool_words(clip, channel))?)
                .ok()?;
        }
        self.tracks = take(scratch, track_count(clip))?;
        self.tracks
            .iter_mut()
            .for_each(|window| window.held = Held::default());
        Some(())
    }
}

impl<D: Read + Seek> Storage for Buffered<'_, D> {
    type Error = StreamError<D::Error>;

    fn array<const N: usize>(&mut self, offset: u32) -> Result<&[u8; N], Self::Error> {
        let SmallWindow { held, bytes } = &mut self.headers;
        let bytes = self.file.view(held, bytes, offset, N as u32)?;
        Ok(bytes.first_chunk().ok_or(truncated(offset))?)
    }

    fn rows(&mut self, track: &Track, row: u32) -> Result<&[u8], Self::Error> {
        let offset = track.row_offset(row);
        let (held, bytes) = match self.pools.get_mut(track.lane as usize) {
            Some((held, bytes)) => (held, &mut **bytes),
            None => {
                let window = self
                    .tracks
                    .get_mut(track.lane.wrapping_sub(POOL_LANES) as usize);
                let SmallWindow { held, bytes } = window.ok_or(truncated(offset))?;
                (held, bytes.as_mut_slice())
            }
        };
        self.file
            .view(held, bytes, offset, track.stride.saturating_mul(2))
    }
}

impl<D: Read + Seek> File<D> {
    /// The bytes from `offset`: `wanted` of them or more, unless the file or the window ends first.
    fn view<'w>(
        &mut self,
        held: &mut Held,
        window: &'w mut [u8],
        offset: u32,
        wanted: u32,
    ) -> Result<&'w [u8], StreamError<D::Error>> {
        let room = self.len.saturating_sub(offset).min(window.len() as u32);
        let skipped = offset.wrapping_sub(held.start);
        let kept = held.len.saturating_sub(skipped);
        if kept >= wanted.min(room) {
            return Ok(window
                .get(skipped as usize..held.len as usize)
                .unwrap_or_default());
        }
        move_to_front(window, skipped as usize, kept as usize);
        // True even if the read fails.
        *held = Held {
            start: offset,
            len: kept,
        };
        let missing = window
            .get_mut(kept as usize..room as usize)
            .unwrap_or_default();
        read_at(
            &mut self.device,
            offset.wrapping_add(kept) as usize,
            missing,
        )?;
        held.len = room;
        Ok(window.get(..room as usize).unwrap_or_default())
    }
}

/// The words of scratch that the windows on `clip` take.
pub(super) fn scratch_len(clip: &Layout) -> usize {
    let pools = Channel::ALL
        .iter()
        .map(|&channel| pool_words(clip, channel));
    pools.fold(
        words_for::<SmallWindow>(track_count(clip)),
        usize::saturating_add,
    )
}

/// Two rows of 16-bit words are one row's worth of 32-bit words. An empty pool's width may be junk.
fn pool_words(clip: &Layout, channel: Channel) -> usize {
    let pool = clip.pool(channel);
    if pool.len == 0 {
        0
    } else {
        pool.width as usize
    }
}

/// The number of played tracks that lie outside the pools.
fn track_count(clip: &Layout) -> usize {
    let tracks = &clip.tracks;
    let count = match clip.version {
        Version::One => tracks.visibility + tracks.translation + tracks.rotation + tracks.scale,
        Version::Two => tracks.visibility,
    };
    count as usize
}

/// As `copy_within`, which could panic.
fn move_to_front(bytes: &mut [u8], start: usize, len: usize) {
    let cells = Cell::from_mut(bytes).as_slice_of_cells();
    for (to, from) in cells
        .iter()
        .zip(cells.get(start..).unwrap_or_default())
        .take(len)
    {
        to.set(from.get());
    }
}
