//! Petroglyph's `.ala` clips, and the `.alo` models beside them.

mod alo;
mod create;
mod document;
mod meshes;
mod model;
mod names;
mod oddities;
mod rewrite;
mod textures;

pub(super) use create::author;

use crate::document::OpenOptions;
use crate::error::{Within, ensure};
use crate::text::shown;
use crate::{Document, Format, Result, Source, limits};
use model::FoundModel;
use ossicle::ala::{self, Version};
use ossicle_encoders::ala::Clip;
use std::sync::OnceLock;

/// One `.ala` file, which holds one clip.
struct Ala {
    source: Source,
    /// Unless it was named, it is looked for only when it is needed, so that a bad one spoils less.
    model: OnceLock<Option<FoundModel>>,
}

pub(super) fn by_content(source: &Source) -> Option<Format> {
    if source.bytes.starts_with(&ala::id::SKELETON.to_le_bytes())
        && (source.name().ends_with(".alo") || ala::Model::parse(&source.bytes).is_ok())
    {
        return Some(Format::Alo);
    }
    let version = || ala::Clip::parse(&source.bytes).map_or(Version::One, |clip| clip.version());
    ala::recognize(&source.bytes).then(|| format_of(version()))
}

pub(super) fn by_name(source: &Source) -> Option<Format> {
    source.name().ends_with(".ala").then_some(Format::Ala1)
}

/// The header tells the two formats apart, so either name opens both.
pub(super) fn open(
    source: &Source,
    format: Format,
    options: &OpenOptions,
) -> Result<Box<dyn Document>> {
    if format == Format::Alo {
        return Ok(Box::new(alo::Alo::open(source)?));
    }
    let clip = ala::Clip::parse(&source.bytes)?;
    limits::BONES.check(clip.bone_count() as u64)?;
    let mut model = OnceLock::new();
    if let Some(path) = &options.skeleton {
        model = Some(FoundModel::open(
            source.companion(path).within(shown(path))?,
            clip,
        )?)
        .into();
    }
    let source = source.clone();
    Ok(Box::new(Ala { source, model }))
}

impl Ala {
    fn view(&self) -> ala::Clip<'_> {
        ala::Clip::parse(&self.source.bytes).expect("the file was checked when it was opened")
    }

    /// The view of clip `number`, if its frames are few enough to visit.
    fn visitable(&self, number: usize) -> Result<ala::Clip<'_>> {
        ensure!(number == 0, ossicle::Error::NoSuchClip { index: number });
        let view = self.view();
        limits::check_motion(view.bone_count(), view.frame_count().into())?;
        Ok(view)
    }

    fn values(&self) -> Result<Clip> {
        self.visitable(0).map(Clip::decode)
    }

    /// The clip with its rig's numbers as its indices.
    fn values_on_rig(&self) -> Result<Clip> {
        let mut clip = self.values()?;
        if self.found_model()?.is_none() {
            (clip.bones.iter_mut().zip(0..)).for_each(|(bone, place)| bone.index = place);
        }
        Ok(clip)
    }

    fn found_model(&self) -> Result<Option<&FoundModel>> {
        if let Some(model) = self.model.get() {
            return Ok(model.as_ref());
        }
        let found = FoundModel::find(&self.source, self.view())?;
        Ok(self.model.get_or_init(|| found).as_ref())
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
