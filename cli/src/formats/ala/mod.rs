//! Petroglyph's `.ala` clips, and the `.alo` models beside them.

mod create;
mod inspect;
mod meshes;
mod model;
mod rewrite;
mod stage;

pub(super) use create::create;

use crate::document::{Document, OpenOptions};
use crate::format::Format;
use crate::limits;
use crate::source::Source;
use anyhow::{Result, anyhow};
use model::FoundModel;
use ossicle::ala::{self, Version};
use ossicle_encoders::ala::Clip;
use std::path::PathBuf;
use std::sync::OnceLock;

/// One `.ala` file, which holds one clip.
struct Ala {
    source: Source,
    named_model: Option<PathBuf>,
    /// Looked for only when a command needs it, so that a bad model cannot spoil the others.
    model: OnceLock<Result<Option<FoundModel>>>,
}

pub(super) fn by_content(source: &Source) -> Option<Format> {
    let version = || ala::Clip::parse(&source.bytes).map_or(Version::One, |clip| clip.version());
    ala::recognize(&source.bytes).then(|| format_of(version()))
}

pub(super) fn by_name(source: &Source) -> Option<Format> {
    source.name().ends_with(".ala").then_some(Format::Ala1)
}

/// The header tells the two formats apart, so either name opens both.
pub(super) fn open(source: &Source, _: Format, options: &OpenOptions) -> Result<Box<dyn Document>> {
    limits::BONES.check(ala::Clip::parse(&source.bytes)?.bone_count() as u64)?;
    Ok(Box::new(Ala {
        source: source.clone(),
        named_model: options.skeleton.clone(),
        model: OnceLock::new(),
    }))
}

impl Ala {
    fn view(&self) -> ala::Clip<'_> {
        ala::Clip::parse(&self.source.bytes).expect("the file was checked when it was opened")
    }

    /// The view of clip `number`, if its frames are few enough to visit.
    fn visitable(&self, number: usize) -> Result<ala::Clip<'_>> {
        anyhow::ensure!(number == 0, ossicle::Error::NoSuchClip { index: number });
        let view = self.view();
        limits::check_motion(view.bone_count(), view.frame_count().into())?;
        Ok(view)
    }

    fn decode(&self) -> Result<Clip> {
        self.visitable(0).map(Clip::decode)
    }

    fn found_model(&self) -> Result<Option<&FoundModel>> {
        let find = || FoundModel::find(&self.source, self.named_model.as_deref(), self.view());
        let found = self.model.get_or_init(find).as_ref();
        found
            .map(Option::as_ref)
            .map_err(|error| anyhow!("{error:#}"))
    }
}

fn format_of(version: Version) -> Format {
    match version {
        Version::One => Format::Ala1,
        Version::Two => Format::Ala2,
    }
}

fn version_of(format: Format) -> Option<Version> {
    [Version::One, Version::Two]
        .into_iter()
        .find(|&version| format_of(version) == format)
}
