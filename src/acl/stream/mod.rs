//! Playing from storage that is not mapped.

mod pair;
mod plan;

use super::decode::{BadFloat, Cache, Defaults, Playhead, Window};
use super::metadata::Metadata;
use super::tables::Tables;
use crate::{
    Error, Position, Rate, Sample, Saturation, StreamError, Timeline, Transform, WideTransform,
    pose,
};
use embedded_io::{Read, Seek};
use pair::Pair;
use plan::{Plan, Source};

/// Plays bare tracks or a container from a device, with the poses of a [`Cursor`](super::Cursor).
///
/// It holds the clip's tables, the widths and ranges of the segments around the playhead, and two
/// keys. Playing forward reads each segment's slots once and each key once, so memory does not grow
/// with the length of a segment. Names, parents and the hash are neither read nor checked.
#[derive(Debug)]
pub struct Stream<'s, D> {
    source: Source<D>,
    plan: Plan,
    buffer: &'s mut [u8],
    slots: Pair,
    keys: Pair,
    default_pose: Option<&'s [Transform]>,
    playhead: Playhead<'s>,
}

impl<'s, D: Read + Seek> Stream<'s, D> {
    /// The words of scratch that [`new`](Self::new) needs for the file that is all of `device`. It
    /// reads the headers, and no tables.
    ///
    /// # Errors
    /// The device's, or what is wrong with the headers.
    pub fn scratch_len(device: &mut D) -> Result<usize, StreamError<D::Error>> {
        Source::open(device).map(|(_, plan)| plan.len())
    }

    /// The words with which it also plays forward fastest: [`scratch_len`](Self::scratch_len), and
    /// what a cursor over the same clip would ask for.
    ///
    /// # Errors
    /// As for [`scratch_len`](Self::scratch_len).
    pub fn fast_scratch_len(device: &mut D) -> Result<usize, StreamError<D::Error>> {
        Source::open(device).map(|(_, plan)| plan.len() + Cache::scratch_len(&plan.header))
    }

    /// Loads and checks the tables of the file that is all of `device`, and checks the widths of
    /// each segment.
    ///
    /// # Errors
    /// The device's, as for [`Clip::parse`](super::Clip::parse), or [`Error::BufferTooSmall`] with
    /// the [`scratch_len`](Self::scratch_len).
    pub fn new(device: D, scratch: &'s mut [u32]) -> Result<Self, StreamError<D::Error>> {
        let (mut source, plan) = Source::open(device)?;
        let needed = plan.len();
        let (buffer, spare) = scratch
            .split_at_mut_checked(needed)
            .ok_or(Error::BufferTooSmall { needed })?;
        let buffer = bytemuck::try_cast_slice_mut(buffer).unwrap_or_default();
        if !plan.header.is_plain() {
            load_tables(&mut source, &plan, buffer).map_err(|error| match error {
                StreamError::Data(error) => error.shifted(source.base).into(),
                failure => failure,
            })?;
        }
        let (tables, defaults) = view(&plan, buffer, None);
        Ok(Self {
            playhead: Playhead::new(&tables, &defaults, spare),
            slots: Pair::new(plan.slots_at(), plan.slots_len),
            keys: Pair::new(plan.keys_at(), plan.key_len),
            default_pose: None,
            source,
            plan,
            buffer,
        })
    }

    /// As [`Clip::with_rate`](super::Clip::with_rate).
    #[must_use]
    pub fn with_rate(mut self, rate: Rate) -> Self {
        self.plan.timing.timeline.rate = rate;
        self
    }

    /// As [`Clip::with_default_pose`](super::Clip::with_default_pose).
    ///
    /// # Errors
    /// [`Error::BoneCountMismatch`].
    pub fn with_default_pose(mut self, pose: &'s [Transform]) -> Result<Self, Error> {
        let defaults = Defaults::from_pose(pose, self.bone_count())?;
        self.default_pose = Some(pose);
        if let Some(cache) = &mut self.playhead.cache {
            cache.write_still(&view(&self.plan, self.buffer, None).0, &defaults);
        }
        Ok(self)
    }

    /// Gives the device back.
    pub fn into_inner(self) -> D {
        self.source.device
    }

    /// Locates the keys around `at`, loads them, and points them at their places in the buffer.
    fn fetch(&mut self, at: Position) -> Result<(), StreamError<D::Error>> {
        let Self {
            source,
            plan,
            buffer,
            playhead,
            ..
        } = self;
        playhead.locate(&view(plan, buffer, None).0, at);
        let [from, to] = playhead.keys;
        for (key, other) in playhead.keys.iter_mut().zip([to, from]) {
            let widths_at = self
                .slots
                .load(source, buffer, key.widths_at, other.widths_at)?;
            key.ranges_at = key.ranges_at - key.widths_at + widths_at;
            key.widths_at = widths_at;
            key.at = self.keys.load(source, buffer, key.at, other.at)?;
        }
        Ok(())
    }

    fn error(&self, BadFloat(offset): BadFloat) -> StreamError<D::Error> {
        BadFloat(self.keys.origin(offset))
            .error(self.source.base)
            .into()
    }
}

impl<D: Read + Seek> Sample for Stream<'_, D> {
    type Error = StreamError<D::Error>;

    fn bone_count(&self) -> usize {
        self.plan.header.bone_count
    }

    fn timeline(&self) -> Timeline {
        self.plan.timing.timeline
    }

    fn missing_scratch(&self) -> Option<usize> {
        (self.playhead.missing_scratch(&self.plan.header)).map(|words| self.plan.len() + words)
    }

    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Self::Error> {
        let mut pose = Window::new(0, pose::bones(pose, self.bone_count())?);
        let at = self.plan.timing.stored(at);
        if !self.playhead.covers(at) {
            self.fetch(at)?;
        }
        let (tables, defaults) = view(&self.plan, self.buffer, self.default_pose);
        let sampled = self.playhead.sample(&tables, &defaults, at, &mut pose);
        sampled
            .map(|()| pose.saturation)
            .map_err(|bad| self.error(bad))
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Self::Error> {
        let mut pose = Window::new(0, pose::bones(pose, self.bone_count())?);
        let at = self.plan.timing.stored(at);
        self.fetch(at)?;
        let (tables, defaults) = view(&self.plan, self.buffer, self.default_pose);
        let sampled = self
            .playhead
            .sample_directly(&tables, &defaults, at, &mut pose);
        sampled
            .map(|()| pose.saturation)
            .map_err(|bad| self.error(bad))
    }
}

/// The buffer as tracks, which it resembles up to the end of the tables, and the defaults.
fn view<'b>(
    plan: &Plan,
    bytes: &'b [u8],
    default_pose: Option<&'b [Transform]>,
) -> (Tables<'b>, Defaults<'b>) {
    let rest = plan
        .descriptions_at
        .and_then(|_| Metadata::new(&plan.header, bytes).rest_at(plan.tables_len));
    (
        Tables {
            bytes,
            header: plan.header,
        },
        default_pose.map_or(rest.into(), Defaults::Pose),
    )
}

/// Fills the front of the buffer, with the checks that tracks in memory get.
fn load_tables<D: Read + Seek>(
    source: &mut Source<D>,
    plan: &Plan,
    buffer: &mut [u8],
) -> Result<(), StreamError<D::Error>> {
    let (mut rest, header) = (buffer, plan.header);
    let mut take = |len| rest.split_off_mut(..len).unwrap_or_default();
    let (front, descriptions, widths) = (
        take(plan.tables_len),
        take(plan.descriptions_len),
        take(header.slot_count),
    );
    source.read(0, front)?;
    let tables = Tables {
        bytes: front,
        header,
    };
    tables.check()?;
    let mut frontier = tables.check_segment_headers()?;
    for index in 0..header.segment_count {
        let layout = tables.layout(index);
        tables.check_place(index, &layout, &mut frontier)?;
        source.read(layout.widths_at, widths)?;
        layout.check_widths(&header, widths)?;
    }
    if let Some(offset) = plan.descriptions_at {
        source.read(offset, descriptions)?;
        let checked = Metadata::new(&header, descriptions).check_descriptions(0);
        checked.map_err(|error| error.shifted(offset))?;
    }
    Ok(())
}
