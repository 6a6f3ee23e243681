//! A bone table with its keys, and the range of the model's timeline that it plays.

use super::bone::{RECORD_LEN, Record};
use super::cursor::SCRATCH_WORDS_PER_BONE;
use super::layout::{END_WORD, follow, list};
use super::{Action, Bone, Cursor, DEFAULT_RATE, Event, Fault};
use crate::bytes::Reader;
use crate::{Animation, Error, Rate, Seam, Timeline};

/// A clip of an x8an file, the tracks of a model, or one action's range of either.
///
/// It runs from its earliest key to its latest. [`Position`](crate::Position)s count from there,
/// while [`Key`](super::Key)s keep the stored frame numbers.
#[derive(Clone, Copy, Debug)]
pub struct Clip<'a> {
    bytes: &'a [u8],
    offset: usize,
    records: &'a [Record],
    events: &'a [[u8; 4]],
    first_frame: u16,
    /// One less than the number of frames.
    intervals: u16,
    rate: Rate,
}

impl<'a> Clip<'a> {
    /// Opens the clip at the start of `bytes`, in time linear in its bones. It reads no values.
    ///
    /// # Errors
    /// [`Error::Truncated`], [`Fault::BadOffset`], [`Fault::ArrayOverrun`] or
    /// [`Fault::MissingEndWord`].
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::read(Reader::new(bytes), &mut Reader::new(bytes))
    }

    /// Opens the bone table whose offset from `base` is next in `field`.
    pub(super) fn read(base: Reader<'a>, field: &mut Reader<'a>) -> Result<Self, Error> {
        let mut table = follow(field, base)?;
        let records: &[Record] =
            bytemuck::must_cast_slice::<[u8; RECORD_LEN], _>(list(table, END_WORD)?);
        let mut arrays_end = 0;
        for record in records {
            arrays_end = arrays_end.max(record.arrays_end(table.offset(), base.rest().len())?);
            table.take(RECORD_LEN)?;
        }
        table.take(END_WORD.len())?;
        let clip = Self {
            bytes: { base }.take(arrays_end.max(table.offset() - base.offset()))?,
            offset: base.offset(),
            records,
            events: &[],
            first_frame: 0,
            intervals: 0,
            rate: DEFAULT_RATE,
        };
        Ok(clip.over_its_keys())
    }

    /// What [`from_index`](Self::from_index) needs to find the clip again.
    pub(super) fn index(&self) -> [u32; 4] {
        let table = self
            .records
            .as_ptr()
            .addr()
            .wrapping_sub(self.bytes.as_ptr().addr());
        [
            self.offset as u32,
            table as u32,
            self.first_frame.into(),
            self.intervals.into(),
        ]
    }

    /// A clip of `file` that was checked when its [`index`](Self::index) was taken.
    pub(super) fn from_index(
        file: &'a [u8],
        &[offset, table, first_frame, intervals]: &[u32; 4],
        bone_count: usize,
    ) -> Result<Self, Error> {
        let base = Reader::new(file).ahead(offset as usize)?;
        Ok(Self {
            bytes: base.rest(),
            offset: base.offset(),
            records: bytemuck::must_cast_slice(
                base.ahead(table as usize)?
                    .records::<RECORD_LEN>(bone_count)?,
            ),
            events: &[],
            first_frame: first_frame as u16,
            intervals: intervals as u16,
            rate: DEFAULT_RATE,
        })
    }

    fn over_its_keys(self) -> Self {
        let ends = (self.bones().flat_map(Bone::frames))
            .filter_map(|frames| frames.stored.first().zip(frames.stored.last()))
            .map(|(&first, &last)| (u16::from_be_bytes(first), u16::from_be_bytes(last)));
        let (first_frame, last_frame) =
            (ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))).unwrap_or_default();
        Self {
            first_frame,
            intervals: last_frame.saturating_sub(first_frame),
            ..self
        }
    }

    /// The same keys, playing only the frames of `action` and carrying its events.
    ///
    /// # Errors
    /// [`Fault::NoFrames`].
    pub fn with_action(self, action: &Action<'a>) -> Result<Self, Error> {
        let intervals = action.frame_count().checked_sub(1);
        Ok(Self {
            events: action.events,
            first_frame: action.first_frame(),
            intervals: intervals.ok_or(Fault::NoFrames.at(action.offset))?,
            ..self
        })
    }

    /// The same clip at another rate than [`DEFAULT_RATE`].
    #[must_use]
    pub const fn with_rate(self, rate: Rate) -> Self {
        Self { rate, ..self }
    }

    /// The number of bones.
    pub const fn bone_count(&self) -> usize {
        self.records.len()
    }

    /// The number of frames, the first and the last included. A clip with no keys has one.
    pub const fn frame_count(&self) -> u32 {
        self.intervals as u32 + 1
    }

    /// The number of keys in all channels, counted in time linear in the bones.
    pub fn key_count(&self) -> u64 {
        let arrays = self.bones().flat_map(Bone::frames);
        arrays.fold(0, |sum, frames| {
            sum.saturating_add(frames.stored.len() as u64)
        })
    }

    /// Where the clip starts on the model's timeline.
    pub const fn first_frame(&self) -> u16 {
        self.first_frame
    }

    /// Where its bytes start in the file.
    pub const fn offset(&self) -> usize {
        self.offset
    }

    /// Its bytes. For a model's clip, they start with the box and the actions.
    pub const fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Each bone's stored keys, all of them even if the clip plays one action.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = Bone<'a>> + Clone + use<'a> {
        let bytes = self.bytes;
        self.records
            .iter()
            .map(move |record| Bone { bytes, record })
    }

    /// The action's events that fall inside the clip, in stored order, with frames counted from
    /// the clip's start. There are none but through [`with_action`](Self::with_action).
    pub fn events(&self) -> impl Iterator<Item = Event> + Clone + use<'a> {
        let (first_frame, intervals) = (self.first_frame, self.intervals);
        self.events
            .iter()
            .map(Event::read)
            .filter_map(move |event| {
                let frame = event.frame.checked_sub(first_frame)?;
                (frame <= intervals).then_some(Event { frame, ..event })
            })
    }

    /// Checks that each channel's frames rise, in time linear in the keys. Making a cursor does
    /// this too; opening a file does not, since its bones could all point at one long array.
    ///
    /// # Errors
    /// [`Fault::KeysOutOfOrder`].
    pub fn check_order(&self) -> Result<(), Error> {
        for frames in self.bones().flat_map(Bone::frames) {
            let mut earliest = 0;
            for (index, &frame) in frames.stored.iter().enumerate() {
                let frame = u32::from(u16::from_be_bytes(frame));
                if frame < earliest {
                    return Err(Fault::KeysOutOfOrder.at(self.offset + frames.offset + 2 * index));
                }
                earliest = frame + 1;
            }
        }
        Ok(())
    }

    pub(super) const fn whole_timeline(&self) -> Timeline {
        Timeline::new(self.frame_count(), self.rate, Seam::Closed)
    }
}

impl<'a> Animation for Clip<'a> {
    type Cursor<'s> = Cursor<'a, 's>;

    fn bone_count(&self) -> usize {
        self.bone_count()
    }

    fn timeline(&self) -> Result<Timeline, Error> {
        Ok(self.whole_timeline())
    }

    fn scratch_len(&self) -> usize {
        self.bone_count() * SCRATCH_WORDS_PER_BONE
    }

    /// Fails as [`Clip::check_order`], and takes as long.
    fn cursor<'s>(&self, scratch: &'s mut [u32]) -> Result<Cursor<'a, 's>, Error> {
        self.check_order()?;
        Ok(Cursor::new(*self, scratch))
    }
}
