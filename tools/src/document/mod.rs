//! What every command knows of an opened file, whatever its format.

mod options;
mod summary;
mod takes;

pub use options::{Looping, OpenOptions};
pub use summary::{ClipInfo, Summary, Verdict};
pub(crate) use takes::{Held, Naming, check_present};
pub use takes::{Take, Takes};

use crate::error::{Cause, Within};
use crate::text::list;
use crate::{Curves, Format, Note, Output, Result, Textures, limits};
use ossicle::{Animation, Sample, Seam};
use ossicle_encoders::{Channels, Character, Mesh, Motion, Rig, Tolerance};
use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

/// A cursor over any format's clip.
pub type Cursor<'a> = dyn Sample<Error = ossicle::Error> + 'a;

/// Where `dump` writes its rows.
pub type Table<'a> = csv::Writer<&'a mut dyn Write>;

/// An opened file that holds clips. [`crate::formats::open`] makes one.
///
/// A file numbers *clips*, and a model performs *takes*. Everything is in the format's own axes
/// and units. An error does not repeat the file's name. Rewriting keeps every byte that need not
/// move.
pub trait Document: Send + Sync {
    /// The kind of file.
    fn format(&self) -> Format;

    /// Its clips and what is unusual about it. No frame is decoded that need not be.
    fn summary(&self) -> Result<Summary>;

    /// Lends `visit` a cursor over `clip`, with the bones that the clip itself numbers.
    fn play(&self, clip: usize, visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>)
    -> Result<()>;

    /// Writes the stored integers of `clip`, under [`Facts::raw_columns`](crate::Facts).
    fn dump_raw(&self, _clip: usize, _table: &mut Table<'_>) -> Result<()> {
        Err(Cause::NeedsGameFile("--raw").into())
    }

    /// Decodes to values, encodes those, and compares each clip and the whole file.
    fn verify(&self) -> Result<Verdict> {
        Err(Cause::NeedsGameFile("verify").into())
    }

    /// All takes of the model that plays `clips`, or for none of the first model.
    fn takes(&self, clips: &[usize]) -> Result<Takes>;

    /// The takes that play `clips`, or for none all, model by model and without the empty slots.
    fn selection(&self, clips: &[usize]) -> Result<Vec<Takes>> {
        Ok(vec![self.takes(clips)?.selected(clips)?])
    }

    /// The take that a clip called `name` would be, where the format can gain clips: one of
    /// `takes` under that name, or a new and empty one.
    fn take_for(&self, _name: &str, _takes: &Takes) -> Result<Option<Take>> {
        Ok(None)
    }

    /// The bones of that model, each at rest in its bind pose, which has an inverse.
    fn rig(&self, takes: &Takes) -> Result<Rig>;

    /// Its geometry on `rig`.
    fn meshes(
        &self,
        _takes: &Takes,
        _rig: &Rig,
        _: Textures,
        _notes: &mut Vec<Note>,
    ) -> Result<Vec<Mesh>> {
        Ok(Vec::new())
    }

    /// Every frame of `take` for every bone of `rig`. [`character`](#method.character) and
    /// [`motions`](#method.motions) call it after checking the limits.
    fn decode(&self, take: &Take, rig: &Rig) -> Result<Motion>;

    /// `take` as its game decodes it, where that can stray from the exact values.
    fn decode_as_game(&self, _take: &Take) -> Result<Option<Motion>> {
        Ok(None)
    }

    /// `take` between its keys, where those are not even frames.
    fn curves(&self, _take: &Take) -> Option<Box<dyn Curves + '_>> {
        None
    }

    /// Half a quantisation step of each bone in `take`: units for a component of translation or
    /// scale, and radians for rotation. Zero where the file stores floats, or nothing.
    fn half_steps(&self, _take: &Take, rig: &Rig) -> Result<Vec<Channels<f64>>> {
        Ok(vec![Channels::default(); rig.bone_count()])
    }

    /// The files that change when `replacements` take the place of their takes.
    fn replace(&self, _: &Rig, _replacements: &[Replacement], _: Tolerance) -> Result<Output> {
        Err(Cause::NeedsGameFile("--into").into())
    }

    /// The file with frame i of every clip as frame i × `factor`, and new frames between.
    fn retime(&self, _factor: u32, _looping: &Looping) -> Result<Output> {
        Err(Cause::NeedsGameFile("retime").into())
    }

    /// The takes that play `clips`, or for none the whole file, as files of a sister format at and
    /// beside `output`, if that format takes the stored values with nothing quantised again.
    fn port(&self, _clips: &[usize], _to: Format, _output: &Path) -> Result<Option<Output>> {
        Ok(None)
    }

    /// What the game does on some frames of `take`.
    fn events(&self, _take: &Take) -> Result<Vec<ossicle::embedded::Event>> {
        Ok(Vec::new())
    }

    /// For each take, an unpacked file with only its clips and no mesh, for `ossicle::any`; and the
    /// skeleton that those are bound to when they play.
    fn extract(&self, _takes: &Takes) -> Result<(Rig, Vec<Vec<u8>>)> {
        Err(Cause::NeedsGameFile("embed").into())
    }
}

/// New motion for one take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replacement {
    /// The take to replace or fill.
    pub take: Take,
    /// Every bone of the model, at the take's rate and of any length. Its visibility is what to store.
    pub motion: Motion,
    /// For each bone, the channels that were edited. The others keep their stored values on the
    /// frames that the take already had.
    pub touched: Vec<Channels<bool>>,
}

impl dyn Document + '_ {
    /// The model with its meshes, performing `takes`. What was left out is added to `notes`.
    pub fn character(&self, takes: &Takes, notes: &mut Vec<Note>) -> Result<Character> {
        self.character_with(takes, Textures::Read, notes)
    }

    /// As [`character`](#method.character), for work that may have no use for textures.
    pub fn character_with(
        &self,
        takes: &Takes,
        textures: Textures,
        notes: &mut Vec<Note>,
    ) -> Result<Character> {
        takes.check_limits()?;
        let mut character = Character::new(self.rig(takes)?, self.format().axes());
        notes.extend_from_slice(&takes.notes);
        character.meshes = self.meshes(takes, &character.rig, textures, notes)?;
        character.motions = self.motions(takes, &character.rig)?;
        Ok(character)
    }

    /// The motion of each of `takes`, with its name and seam. An empty slot holds the bind pose.
    pub fn motions(&self, takes: &Takes, rig: &Rig) -> Result<Vec<Motion>> {
        takes.check_limits()?;
        let motion = |take: &Take| {
            if take.is_empty {
                let bones = rig.bones();
                return Ok(Motion::from_fn(take.rate, 1, bones.len(), |_, bone| {
                    bones[bone].rest
                }));
            }
            let mut motion = self.decode(take, rig).within(&take.name)?.named(&take.name);
            motion.seam = match self.format().facts().has_open_loops {
                true => take.is_loop.then_some(Seam::Open),
                false => motion
                    .seam_by_poses(rig)
                    .filter(|&seam| seam == Seam::Closed),
            };
            Ok(motion)
        };
        takes.list.iter().map(motion).collect()
    }

    /// The takes of each model of the file, without the empty slots.
    pub fn models(&self) -> Result<Vec<Takes>> {
        let (mut models, mut played) = (Vec::new(), HashSet::new());
        let clips = self.summary()?.clips.into_iter().map(|info| info.clip);
        for clip in clips {
            if played.contains(&clip) {
                continue;
            }
            let mut takes = self.takes(&[clip])?;
            (takes.list).retain(|take| {
                !take.is_empty && !take.clips.iter().any(|clip| played.contains(clip))
            });
            played.extend(takes.list.iter().flat_map(|take| take.clips.clone()));
            models.extend((!takes.list.is_empty()).then_some(takes));
        }
        Ok(models)
    }

    /// The take that has this name, or else those that play the clip of this number.
    ///
    /// # Errors
    /// [`Cause::NoClipCalled`] if there is none.
    pub fn takes_called(&self, name: &str) -> Result<Vec<Take>> {
        let takes = Vec::from_iter(self.models()?.into_iter().flat_map(|model| model.list));
        let tests: [&dyn Fn(&&Take) -> bool; 3] = [
            &|take| take.is_called(name),
            &|take| name.parse().is_ok_and(|clip| take.clips.contains(&clip)),
            &|take| take.name.eq_ignore_ascii_case(name),
        ];
        let mut found = tests
            .into_iter()
            .map(|test| Vec::from_iter(takes.iter().filter(test).cloned()));
        let known = || list(takes.iter().map(Take::label)).unwrap_or_default();
        let missing = || Cause::NoClipCalled(name.into(), known());
        Ok(found.find(|takes| !takes.is_empty()).ok_or_else(missing)?)
    }

    /// Every frame of `clip`, with the bones that the clip itself numbers.
    pub(crate) fn clip_motion(&self, clip: usize) -> Result<Motion> {
        let mut motion = None;
        self.play(clip, &mut |cursor| {
            motion = Some(Motion::decode(cursor)?);
            Ok(())
        })?;
        Ok(motion.ok_or(Cause::NothingToPlay)?)
    }
}

impl Replacement {
    /// As the encoders take it, for a clip that has every bone of `rig`.
    pub(crate) fn on<'a>(
        &'a self,
        rig: &'a Rig,
        tolerance: Tolerance,
    ) -> ossicle_encoders::Edit<'a> {
        ossicle_encoders::Edit::new(rig, &self.motion, &self.touched).with_tolerance(tolerance)
    }
}

/// Lends `visit` a cursor over `clip` that has all the scratch it wants.
pub(crate) fn play<T>(
    clip: impl Animation,
    visit: impl FnOnce(&mut Cursor<'_>) -> Result<T>,
) -> Result<T> {
    limits::BONES.check(clip.bone_count() as u64)?;
    let mut scratch = vec![0; clip.scratch_len()];
    visit(&mut clip.cursor(&mut scratch)?)
}

/// Every frame of `clip`.
pub(crate) fn decode(clip: impl Animation) -> Result<Motion> {
    play(clip, |cursor| Ok(Motion::decode(cursor)?))
}
