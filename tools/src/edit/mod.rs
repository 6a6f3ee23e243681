//! Changing the clips of a file in any game format.
//!
//! ```no_run
//! use ossicle_encoders::Tolerance;
//! use ossicle_tools::edit::File;
//!
//! let mut file = File::open("CLOUD.LZS")?;
//! let motion = file.motion(2)?.trimmed(5..=15)?.sped_up(2.0)?.mirrored(&file.symmetry(2)?)?;
//! let report = file.replace(2, &motion, Tolerance::default())?;
//! std::fs::write("NEW.LZS", file.encode()?)?;
//! # Ok::<(), ossicle_tools::Error>(())
//! ```

mod store;

pub(crate) use store::{Change, Target};

use crate::document::{OpenOptions, Take, Takes};
use crate::error::{Cause, Within, ensure};
use crate::formats::{self, Files};
use crate::staging::Staging;
use crate::text::{list, shown};
use crate::{ClipReport, Document, Format, Note, Output, Result, Source, Textures, WriteOptions};
use ossicle_encoders::{Character, Motion, Symmetry};
use std::path::{Path, PathBuf};

/// A game file with the edits so far. Nothing is on disk until it is saved.
pub struct File {
    original: Source,
    options: OpenOptions,
    /// With the changes in place.
    document: Box<dyn Document>,
    changed: Files,
    notes: Vec<Note>,
}

/// A clip, which either a number or a name turns into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clip<'a> {
    /// As the file numbers it. An FF7 body clip and its weapon's are one.
    Number(usize),
    /// As it is exported, such as `idle_00` or `model0_action03`.
    Name(&'a str),
}

impl From<usize> for Clip<'_> {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl<'a> From<&'a str> for Clip<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl File {
    /// Opens a file or `ARCHIVE/MEMBER`, with the skeleton or the clips that lie beside it.
    ///
    /// # Errors
    /// If it cannot be read, or is no game's.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(&Source::read(path.as_ref())?, &OpenOptions::default())
    }

    /// Opens a file that has nothing beside it.
    ///
    /// # Errors
    /// If it is no game's.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::new(&Source::from_bytes("clip", bytes), &OpenOptions::default())
    }

    /// Opens `source` as `options` say.
    ///
    /// # Errors
    /// If it is no game's.
    pub fn new(source: &Source, options: &OpenOptions) -> Result<Self> {
        let document = formats::open(source, options)?;
        ensure!(
            document.format() != Format::Gltf,
            Cause::NeedsGameFile("editing")
        );
        Ok(Self {
            original: source.clone(),
            options: OpenOptions {
                format: Some(document.format()),
                ..options.clone()
            },
            document,
            changed: Vec::new(),
            notes: Vec::new(),
        })
    }

    /// The file as it is now.
    pub fn document(&self) -> &dyn Document {
        &*self.document
    }

    /// What the edits so far assumed or adapted.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Every frame of `clip`, in the format's own axes and units.
    ///
    /// # Errors
    /// If there is no such clip, or it is damaged.
    pub fn motion<'a>(&self, clip: impl Into<Clip<'a>>) -> Result<Motion> {
        let clip = clip.into();
        let (model, take) = self.find(clip)?;
        match clip {
            _ if !take.is_empty => {}
            Clip::Number(number) => return Err(Cause::EmptySlot(number).into()),
            Clip::Name(name) => {
                return Err(Cause::NoClipCalled(name.into(), names_of(&model.list)).into());
            }
        }
        let rig = self.document.rig(&model)?;
        Ok(self.document.motions(&model.with([take]), &rig)?.remove(0))
    }

    /// The model that plays `clip`, with its meshes and no motions.
    ///
    /// # Errors
    /// If there is no such clip, or the model is damaged.
    pub fn character<'a>(&self, clip: impl Into<Clip<'a>>) -> Result<Character> {
        let (model, _) = self.find(clip.into())?;
        self.document.character(&model.with([]), &mut Vec::new())
    }

    /// That model's left and right, for [`Motion::mirrored`].
    ///
    /// # Errors
    /// As [`character`](Self::character), or if it has no skeleton or no two sides.
    pub fn symmetry<'a>(&self, clip: impl Into<Clip<'a>>) -> Result<Symmetry> {
        let (model, take) = self.find(clip.into())?;
        ensure!(model.has_skeleton, Cause::NoSkeletonToMirror);
        let character =
            (self.document).character_with(&model.with([]), Textures::Skip, &mut Vec::new())?;
        let symmetry = Symmetry::of(&character)?;
        Ok(match model.held.filter(|_| take.clips.len() > 1) {
            Some(held) => symmetry.holding(&character, held.weapon, held.hand),
            None => symmetry,
        })
    }

    /// Stores `motion` as `clip`, at that clip's rate, and reports how far the new bytes are from it.
    /// `options` may be a [`Tolerance`](ossicle_encoders::Tolerance).
    ///
    /// What `motion` has left of the clip keeps its stored values, and other clips keep their bytes.
    /// An empty FF7 slot is filled, and a new name adds a clip to an `.alo`.
    ///
    /// # Errors
    /// If the motion is not for this rig, the format or its game has no room, or the tolerance cannot
    /// be kept. The file is then as it was.
    pub fn replace<'a>(
        &mut self,
        clip: impl Into<Clip<'a>>,
        motion: &Motion,
        options: impl Into<WriteOptions>,
    ) -> Result<ClipReport> {
        let (model, take) = self.find(clip.into())?;
        motion
            .check(&self.document.rig(&model)?)
            .within(&take.name)?;
        let target = Target {
            source: &self.original.updated(&self.changed),
            options: &self.options,
            document: &*self.document,
            model: &model,
        };
        let mut output = target.store(
            &[Change::new(&take, motion, &*self.document)?],
            &options.into(),
        )?;
        if output.files.is_empty() && self.document.format() == Format::Alo {
            formats::complete(&mut output.files, target.source, Format::Alo, &[take])?;
        }
        let is_current =
            |(path, _): &&(PathBuf, _)| output.files.iter().all(|(new, _)| new != path);
        let kept = Vec::from_iter(self.changed.iter().filter(is_current).cloned());
        let changed = [kept, output.files].concat();
        self.document = formats::open(&self.original.updated(&changed), &self.options)?;
        self.changed = changed;
        for note in model.notes.into_iter().chain(output.notes) {
            self.notes
                .extend(Some(note).filter(|note| !self.notes.contains(note)));
        }
        Ok(output.clips.remove(0))
    }

    /// The bytes of the edited file.
    ///
    /// # Errors
    /// If the edits are in more files than one, as those of a Shining Force III character or an
    /// `.alo` may be. [`save`](Self::save) writes them all.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut files = self.output()?.files;
        let names = list(files.iter().map(|(path, _)| shown(path))).unwrap_or("no clip".into());
        ensure!(files.len() == 1, Cause::SeveralFiles(names));
        Ok(files.remove(0).1)
    }

    /// The edited file and any that changed with it, under their old paths.
    ///
    /// # Errors
    /// If a file can no longer be read.
    pub fn output(&self) -> Result<Output> {
        let mut files = self.changed.clone();
        formats::complete(&mut files, &self.original, self.document.format(), &[])?;
        Ok(Output {
            files,
            notes: self.notes.clone(),
            ..Output::default()
        })
    }

    /// Writes those at and beside `path`, as [`formats::stage_version`] places them, and gives their paths.
    ///
    /// # Errors
    /// If a file cannot be written, or is one that was read.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let (path, format) = (path.as_ref(), self.document.format());
        let mut staging = Staging::new(path, false);
        let paths = formats::stage_version(
            &mut staging,
            &self.original,
            format,
            &self.output()?.files,
            path,
        )?;
        staging.commit()?;
        Ok(paths)
    }

    /// The model that plays `clip`, and its take, which may be empty.
    fn find(&self, clip: Clip<'_>) -> Result<(Takes, Take)> {
        let document = &*self.document;
        match clip {
            Clip::Number(number) => {
                let model = document.takes(&[number])?;
                let playing = model
                    .list
                    .iter()
                    .filter(|take| take.clips.contains(&number));
                match &Vec::from_iter(playing.cloned())[..] {
                    [take] => Ok((model, take.clone())),
                    takes => {
                        model.selected(&[number])?;
                        Err(Cause::SeveralClips(names_of(takes)).into())
                    }
                }
            }
            Clip::Name(name) => {
                let first = document.takes(&[])?;
                let is_named = |take: &&Take| take.is_called(name);
                let mut takes = first.list.clone();
                if !takes.iter().any(|take| is_named(&take)) {
                    if let Some(take) = document.take_for(name, &first)? {
                        return Ok((first, take));
                    }
                    takes =
                        Vec::from_iter(document.selection(&[])?.into_iter().flat_map(|it| it.list));
                }
                let missing = || Cause::NoClipCalled(name.into(), names_of(&takes));
                let take = takes.iter().find(is_named).ok_or_else(missing)?;
                Ok((document.takes(&take.clips[..1])?, take.clone()))
            }
        }
    }
}

fn names_of(takes: &[Take]) -> String {
    list(takes.iter().map(|take| &take.name)).unwrap_or_default()
}
