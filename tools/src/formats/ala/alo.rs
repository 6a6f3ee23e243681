//! An `.alo` model as one character: its clips are the files beside it that belong to it and fit.

use super::model::FoundModel;
use super::{Ala, meshes, names, version_of};
use crate::document::{Cursor, Looping, Naming, Replacement, Summary, Table, Take, Takes, Verdict};
use crate::error::{GameFault, Within, ensure};
use crate::text::shown;
use crate::{ClipReport, Document, Format, Note, Output, Result, Source, Textures, limits, naming};
use ossicle::Animation;
use ossicle::ala::{self, Version};
use ossicle_encoders::{Channels, Mesh, Motion, Rig, Tolerance};
use std::path::{Path, PathBuf};

/// What most of the games' clips run at.
const USUAL_RATE: f64 = 30.0;

pub(super) struct Alo {
    model: FoundModel,
    /// In order of name.
    clips: Vec<Ala>,
    /// One for each file that is named as its clip, but is damaged or does not fit.
    misfits: Vec<Note>,
}

impl Alo {
    pub(super) fn open(source: &Source) -> Result<Self> {
        let (model, names) = (FoundModel::read(source.clone())?, names::clips_of(source));
        limits::CLIPS.check(names.len() as u64)?;
        let (mut clips, mut misfits, mut bytes) = (Vec::new(), Vec::new(), 0);
        for name in names {
            let Some(source) = source.neighbour(&name)? else {
                continue;
            };
            bytes += source.bytes.len() as u64;
            limits::FILE_BYTES.check(bytes).within("its clips")?;
            let fit = |clip| model.check_fit(clip).within("it does not fit the model");
            match ala::Clip::parse(&source.bytes)
                .map_err(Into::into)
                .and_then(fit)
            {
                Ok(()) => clips.push(Ala {
                    source,
                    model: Some(model.clone()).into(),
                }),
                Err(error) => misfits.push(Note::ClipLeftOut(
                    file_name(&source.path),
                    error.to_string(),
                )),
            }
        }
        Ok(Self {
            model,
            clips,
            misfits,
        })
    }

    fn clip(&self, index: usize) -> Result<&Ala> {
        Ok(self
            .clips
            .get(index)
            .ok_or(ossicle::Error::NoSuchClip { index })?)
    }

    fn name_of(&self, clip: &Ala) -> String {
        names::rest_of(&clip.source.stem(), &self.model.source).into()
    }

    fn path_for(&self, action: &str) -> PathBuf {
        naming::labelled(&self.model.source.path, action, "ala")
    }

    /// Whether a file beside the model, or one of `planned`, is that of `action`.
    fn is_taken<'a>(&self, action: &str, mut planned: impl Iterator<Item = &'a Take>) -> bool {
        let name = naming::folded(&self.path_for(action));
        names::has(&self.model.source, &name)
            || planned.any(|take| {
                take.file
                    .as_deref()
                    .is_some_and(|it| naming::folded(it) == name)
            })
    }

    /// A new clip, in the format of the others.
    fn created(
        &self,
        new: &Replacement,
        all: &[Replacement],
        tolerance: Tolerance,
    ) -> Result<Output> {
        let version = self
            .clips
            .first()
            .map_or(Version::Two, |it| it.view().version());
        let fitted = ossicle_encoders::ala::fit(&self.model.rig, &new.motion, version, tolerance)?;
        let path = new.take.file.as_deref().ok_or(GameFault::NothingToWrite)?;
        let stem = Source::from_bytes(path, []).stem().to_lowercase();
        let is_taken = |action: &str| self.is_taken(action, all.iter().map(|it| &it.take));
        let is_found = names::is_found(names::rest_of(&stem, &self.model.source), is_taken);
        Ok(Output::of(path, fitted.clip.encode()?)
            .with_notes(Note::all_of(fitted.notes, &self.model.rig))
            .with_notes(self.clips.is_empty().then_some(Note::AssumedAla2))
            .with_notes((!is_found).then(|| Note::UnknownToGame(file_name(path)))))
    }
}

impl Document for Alo {
    fn format(&self) -> Format {
        Format::Alo
    }

    fn summary(&self) -> Result<Summary> {
        let describe = |(number, clip): (usize, &Ala)| {
            let mut info = clip.summary()?.clips.remove(0);
            (info.clip, info.name) = (number, self.name_of(clip));
            Ok(info)
        };
        Ok(Summary::new(
            self.clips
                .iter()
                .enumerate()
                .map(describe)
                .collect::<Result<_>>()?,
            self.misfits.iter().map(Note::to_string),
        ))
    }

    fn play(
        &self,
        clip: usize,
        visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        self.clip(clip)?.play(0, visit)
    }

    fn dump_raw(&self, clip: usize, table: &mut Table<'_>) -> Result<()> {
        self.clip(clip)?.write_keys(clip, table)
    }

    fn verify(&self) -> Result<Verdict> {
        let mut verdict = Verdict {
            clips: self.clips.len(),
            ..Verdict::default()
        };
        for (number, clip) in self.clips.iter().enumerate() {
            (verdict.differing_clips).extend(clip.verify()?.first_difference.map(|_| number));
        }
        Ok(verdict)
    }

    fn takes(&self, _: &[usize]) -> Result<Takes> {
        let take = |(number, clip): (usize, &Ala)| {
            Ok(Take {
                index: 0,
                naming: Naming::Stored,
                file: Some(clip.source.path.clone()),
                ..Take::new(self.name_of(clip), number, clip.view().timeline()?)
            })
        };
        Ok(Takes {
            list: self
                .clips
                .iter()
                .enumerate()
                .map(take)
                .collect::<Result<_>>()?,
            bone_count: self.model.rig.bone_count(),
            has_skeleton: true,
            notes: self.misfits.clone(),
            ..Takes::default()
        })
    }

    /// A model with no clips yet is a character too.
    fn selection(&self, clips: &[usize]) -> Result<Vec<Takes>> {
        Ok(vec![match self.takes(clips)? {
            takes if takes.list.is_empty() && clips.is_empty() => takes,
            takes => takes.selected(clips)?,
        }])
    }

    /// One of the game's types gets the first number that is free.
    fn take_for(&self, name: &str, takes: &Takes) -> Result<Option<Take>> {
        let (model, label) = (&self.model.source, naming::label(name));
        let action = names::rest_of(&label, model);
        let is_free = |action: &String| !self.is_taken(action, takes.list.iter());
        let is_new_type = names::is_type(&action.to_lowercase()) && is_free(&action.into());
        let numbered = is_new_type.then(|| names::numbered(action).find(is_free));
        let path = self.path_for(numbered.flatten().as_deref().unwrap_or(action));
        let file = naming::folded(&path);
        if let Some(owner) = names::owner(&file, model) {
            ensure!(
                owner == model.name(),
                GameFault::NameOfOtherModel(file_name(&path), owner)
            );
        }
        let is_same = |take: &&Take| {
            take.file
                .as_deref()
                .is_some_and(|it| naming::folded(it) == file)
        };
        let new = || Take {
            clips: vec![takes.list.len()],
            is_empty: true,
            rate: takes.list.first().map_or(USUAL_RATE, |take| take.rate),
            naming: Naming::Stored,
            file: Some(path.clone()),
            ..Take::default()
        };
        let take = takes
            .list
            .iter()
            .find(is_same)
            .map_or_else(new, Take::clone);
        Ok(Some(Take {
            name: name.into(),
            ..take
        }))
    }

    fn rig(&self, _: &Takes) -> Result<Rig> {
        Ok(self.model.rig.clone())
    }

    fn meshes(
        &self,
        _: &Takes,
        rig: &Rig,
        textures: Textures,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Mesh>> {
        meshes::visible(&self.model.source, rig, textures, notes)
    }

    fn decode(&self, take: &Take, rig: &Rig) -> Result<Motion> {
        self.clip(take.clips[0])?.decode(take, rig)
    }

    fn half_steps(&self, take: &Take, rig: &Rig) -> Result<Vec<Channels<f64>>> {
        match take.is_empty {
            true => Ok(vec![Channels::default(); rig.bone_count()]),
            false => self.clip(take.clips[0])?.half_steps(take, rig),
        }
    }

    fn replace(&self, rig: &Rig, all: &[Replacement], tolerance: Tolerance) -> Result<Output> {
        let mut whole = Output::default();
        for new @ Replacement { take, .. } in all {
            let output = match take.is_empty {
                true => self.created(new, all, tolerance),
                false => {
                    (self.clip(take.clips[0])?).replace(rig, std::slice::from_ref(new), tolerance)
                }
            };
            let output = output.within(&take.name)?;
            whole.files.extend(output.files);
            (whole.notes).extend(
                output
                    .notes
                    .into_iter()
                    .map(|note| note.in_clip(&take.name)),
            );
        }
        Ok(whole)
    }

    fn retime(&self, factor: u32, looping: &Looping) -> Result<Output> {
        let mut whole = Output::default().with_notes(self.misfits.clone());
        for (number, clip) in self.clips.iter().enumerate() {
            let (name, mut output) = (
                self.name_of(clip),
                clip.retime(factor, &looping.of_clip(number))?,
            );
            whole.clips.push(ClipReport {
                name,
                ..output.clips.remove(0)
            });
            whole.append(output);
        }
        Ok(whole)
    }

    /// The model takes the output's stem, and each clip keeps the rest of its name.
    fn port(&self, clips: &[usize], to: Format, path: &Path) -> Result<Option<Output>> {
        let Some(version) = version_of(to) else {
            return Ok(None);
        };
        let mut output = Output::default().with_notes(self.misfits.clone());
        for take in self.selection(clips)?.remove(0).list {
            let clip = self.clip(take.clips[0])?;
            let path = match clip.source.stem() == take.name {
                true => path.with_extension("ala"),
                false => naming::labelled(path, &take.name, "ala"),
            };
            output
                .files
                .push((path, clip.values()?.converted(version).encode()?));
        }
        (output.files).push((path.with_extension("alo"), self.model.source.bytes.to_vec()));
        Ok(Some(output))
    }

    fn extract(&self, takes: &Takes) -> Result<(Rig, Vec<Vec<u8>>)> {
        let file = |take: &Take| Ok(self.clip(take.clips[0])?.source.bytes.to_vec());
        Ok((
            self.rig(takes)?,
            takes.list.iter().map(file).collect::<Result<_>>()?,
        ))
    }
}

fn file_name(path: &Path) -> String {
    shown(path.file_name().unwrap_or_default())
}
