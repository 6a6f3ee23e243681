//! An embedded clip, whose tables need no checking and whose constants are converted already.
//!
//! The index has the offset of the tracks in the file.

use super::Storage;
use super::container::CONTAINER_LEN;
use super::decode::{Cache, Key, Loaded, Window, plain};
use super::tables::Tables;
use super::timing::Timing;
use super::{Clip, Cursor};
use crate::index::{self, END_OF_CONSTANTS, Index, Sink};
use crate::scratch::words_for;
use crate::{Error, Position, Saturation, Transform, pose};

/// One playback, apart from its scratch.
#[derive(Clone, Debug)]
pub(crate) struct State<'a> {
    loaded: Loaded,
    offset: usize,
    timing: Timing,
    tables: Tables<'a>,
}

/// One playback of a V0 file, which needs no index and no scratch.
#[derive(Clone, Debug)]
pub(crate) struct PlainState<'a> {
    timing: Timing,
    tables: Tables<'a>,
}

/// Writes the index of compressed tracks that fit `bind_pose`, and returns the words of scratch
/// they need.
pub(crate) fn write(
    clip: &Clip<'_>,
    bind_pose: &[Transform],
    sink: Sink<'_>,
) -> Result<usize, Error> {
    let (tables, mut cursor) = (&clip.tables, Cursor::new(clip, &mut []));
    for (bone, bind) in bind_pose.iter().enumerate() {
        let is_animated = |section| tables.type_code(section, bone) == Storage::Animated as u32;
        let (first, Saturation::InRange) = cursor.sample_bone(Position::START, bone)? else {
            return Err(Error::PastFixedPoint { bone });
        };
        index::write_constant(
            sink,
            bone,
            (&first, bind),
            tables.header.sections.each_ref().map(is_animated),
        );
    }
    sink(END_OF_CONSTANTS);
    sink(clip.body_offset() as u32);
    Ok(Cache::scratch_len(&tables.header).saturating_sub(words_for::<Transform>(bind_pose.len())))
}

impl<'a> State<'a> {
    pub(crate) fn new(
        file: &'a [u8],
        index: &mut Index<'_>,
        _: usize,
        scratch: &mut [u32],
    ) -> Result<Self, Error> {
        let offset = index.words::<1>()?[0] as usize;
        let (container, bytes) = file.split_at_checked(offset).ok_or(Error::BadIndex)?;
        let mut tables = Tables {
            bytes,
            ..Tables::EMPTY
        };
        tables.header.read(bytes)?;
        let cache = Cache::of_tracks(&tables.header, scratch, Loaded::default());
        cache.ok_or(Error::BadIndex)?.find_bones(&tables);
        let timing = Timing::new(&tables.header, container);
        Ok(Self {
            loaded: Loaded::default(),
            offset,
            timing,
            tables,
        })
    }

    /// Writes the animated sub-tracks.
    pub(crate) fn sample(
        &mut self,
        scratch: &mut [u32],
        at: Position,
        pose: &mut [Transform],
    ) -> Result<Saturation, Error> {
        let (at, mut pose) = (self.timing.stored(at), Window::new(0, pose));
        let mut cache =
            Cache::of_tracks(&self.tables.header, scratch, self.loaded).ok_or(Error::BadIndex)?;
        if !cache.covers(at) {
            let mut keys = Default::default();
            Key::locate(&mut keys, &self.tables, at);
            let loading = cache.load(&self.tables, &keys);
            self.loaded = cache.loaded;
            loading.map_err(|bad| bad.error(self.offset))?;
        }
        cache.blend(at, &mut pose);
        Ok(pose.saturation)
    }
}

// A `Clip` would do, but would link all of ACL's checks and decoding too.
impl<'a> PlainState<'a> {
    pub(crate) fn new(file: &'a [u8]) -> Result<Self, Error> {
        let mut tables = Tables::EMPTY;
        if !tables.open_plain(file)? {
            return Err(Error::BadIndex);
        }
        let timing = Timing::new(&tables.header, file);
        Ok(Self { timing, tables })
    }

    pub(crate) fn sample(&self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Error> {
        let mut pose = Window::new(0, pose::bones(pose, self.tables.header.bone_count)?);
        let (at, mut keys) = (self.timing.stored(at), Default::default());
        Key::locate(&mut keys, &self.tables, at);
        pose.fraction = at.fraction();
        plain::sample(self.tables.bytes, &keys, &mut pose)
            .map_err(|bad| bad.error(CONTAINER_LEN))?;
        Ok(pose.saturation)
    }
}
