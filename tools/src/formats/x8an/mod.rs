//! Shining Force III: x8an files of clips, and x8pc files of models.

mod document;
mod file;
mod meshes;
mod names;
mod pairing;
mod rewrite;
mod stored;
mod textures;

pub(super) use names::{clips_version, model_version};

use super::table::{self, Table};
use super::{Files, Plan};
use crate::document::OpenOptions;
use crate::error::Cause;
use crate::{Document, Format, Result, Source};
use file::File;
use ossicle::{Rate, x8an};
use ossicle_encoders::x8an::{Layout, author_at};
use ossicle_encoders::{Authored, Character};
use pairing::{Cast, Lender};
use std::sync::OnceLock;

/// An opened file of either kind.
struct Opened {
    file: File,
    rate: Rate,
    options: OpenOptions,
    /// It is looked for only when it is needed.
    lender: OnceLock<Option<Lender>>,
}

pub(super) fn by_content(source: &Source) -> Option<Format> {
    if x8an::ModelFile::recognize(&source.bytes) {
        return Some(Format::X8pc);
    }
    x8an::ClipFile::recognize(&source.bytes).then_some(Format::X8an)
}

pub(super) fn by_name(source: &Source) -> Option<Format> {
    names::format_of(&source.name())
}

pub(super) fn open(
    source: &Source,
    format: Format,
    options: &OpenOptions,
) -> Result<Box<dyn Document>> {
    Ok(Box::new(Opened {
        file: File::open(source, format)?,
        rate: options.rate_or(x8an::DEFAULT_RATE),
        options: options.clone(),
        lender: OnceLock::new(),
    }))
}

pub(super) fn author(character: &Character, plan: Plan<'_>) -> Result<(Files, Authored)> {
    let layout = match plan.format {
        Format::X8an => Layout::X8an,
        _ => Layout::X8pc,
    };
    let mut authored = author_at(character, layout, plan.tolerance, plan.rate)?;
    let paths = [plan.output.into(), names::model_for(plan.output)];
    let contents = authored.animations.drain(..).chain(authored.model.take());
    let mut files: Files = paths.into_iter().zip(contents).collect();
    if let Some((path, model)) = files.last() {
        let joints = x8an::ModelFile::parse(model)?.model(0)?.joints();
        let table = Table::of_authored(
            character,
            &authored,
            joints.map(|joint| joint.parent.map(usize::from)),
        );
        files.push((table::path_beside(path, Format::X8pc), table.write()?));
    }
    Ok((files, authored))
}

impl Opened {
    /// The model that plays `clips`, or for none the first.
    fn cast(&self, clips: &[usize]) -> Result<Cast> {
        match self.file.format {
            Format::X8an => Cast::of_clips(&self.file, &self.options, clips),
            _ => Cast::of_model(self, clips),
        }
    }

    /// The file and the number of the clip that an action of an x8pc model has in an x8an file.
    fn lent(&self, model: usize, action: usize) -> Option<(&File, usize)> {
        if self.file.format != Format::X8pc || model != 0 {
            return None;
        }
        let lender = self
            .lender
            .get_or_init(|| Lender::find(&self.file))
            .as_ref()?;
        Some((&lender.file, *lender.clips.get(&action)?))
    }

    /// One action of a model, wherever its keys are.
    fn action_clip(&self, model: usize, action: usize) -> Result<x8an::Clip<'_>> {
        let own = self.file.action_clip(model, action);
        let Some((file, clip)) = own.is_err().then(|| self.lent(model, action)).flatten() else {
            return own;
        };
        let action = self.file.model(model)?.actions().nth(action);
        Ok(file
            .clip(clip)?
            .with_action(&action.ok_or(Cause::NothingToPlay)?)?)
    }
}
