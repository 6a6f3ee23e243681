//! Final Fantasy VII: PC packs and PlayStation containers.

mod bones;
mod create;
mod detect;
mod document;
mod meshes;
mod model;
mod names;
mod oddities;
mod overlay;
mod port;
mod rewrite;
mod textures;
mod unpacked;
mod view;

pub(super) use create::author;
pub(super) use detect::{by_content, by_name};

use crate::document::OpenOptions;
use crate::error::{Cause, Within};
use crate::text::shown;
use crate::{Document, Format, Note, Result, Source, limits};
use model::ModelFile;
use ossicle::Rate;
use ossicle::ff7::{self, Clip, Container, Kind, Pack, Skeleton};
use std::num::NonZeroU16;
use unpacked::Unpacked;
use view::View;

/// An opened pack or container.
struct File {
    source: Source,
    format: Format,
    content: Unpacked,
    bones: Bones,
    /// Whether `--skeleton` named the model.
    is_skeleton_given: bool,
    rate: Rate,
}

/// Where the skeleton comes from.
enum Bones {
    /// A PC skeleton or a PlayStation model, which may be the file itself.
    Model(ModelFile),
    /// Nowhere, so only their number is known.
    Inferred(NonZeroU16),
}

pub(super) fn open(
    source: &Source,
    format: Format,
    options: &OpenOptions,
) -> Result<Box<dyn Document>> {
    let content = match format {
        Format::Ff7Psx => Unpacked::container(source)?,
        _ => Unpacked::bare(source),
    };
    if format == Format::Ff7Psx {
        content.check_end()?;
    }
    let bones = find_bones(source, format, &content, options)?;
    let rate = options.rate_or(ff7::DEFAULT_RATE);
    let file = File {
        source: source.clone(),
        format,
        content,
        bones,
        is_skeleton_given: options.skeleton.is_some(),
        rate,
    };
    let view = file.view()?;
    limits::CLIPS.check(view.clip_count() as u64)?;
    limits::BONES.check(file.skeleton()?.bone_count() as u64)?;
    Ok(Box::new(file))
}

fn find_bones(
    source: &Source,
    format: Format,
    content: &Unpacked,
    options: &OpenOptions,
) -> Result<Bones> {
    let open_model = |model: Result<Source>, name: String| {
        let model = model.and_then(ModelFile::open);
        model
            .map(Bones::Model)
            .within(format_args!("skeleton {name}"))
    };
    if let Some(path) = &options.skeleton {
        return open_model(source.companion(path), shown(path));
    }
    let bytes = &content.bytes;
    let inferred = if format == Format::Ff7Psx {
        if Container::parse(bytes)?.kind() != Kind::Limit {
            return Ok(Bones::Model(ModelFile::Psx(content.clone())));
        }
        Container::infer(bytes)?.skeleton()?
    } else {
        let name = names::skeleton(&source.name());
        if let Some(model) = source.neighbour(&name).transpose() {
            return open_model(model, name);
        }
        limits::CLIPS.check(Pack::parse(bytes, Skeleton::WEAPON)?.clip_count() as u64)?;
        Pack::infer(bytes)?.skeleton()
    };
    let bone_count = (inferred.bone_count().try_into().ok()).and_then(NonZeroU16::new);
    Ok(Bones::Inferred(bone_count.ok_or(Cause::NoBones)?))
}

impl File {
    fn skeleton(&self) -> Result<Skeleton<'_>> {
        match &self.bones {
            Bones::Model(model) => model.skeleton(),
            Bones::Inferred(bone_count) => Ok(Skeleton::unparented(*bone_count)),
        }
    }

    fn view(&self) -> Result<View<'_>> {
        let (bytes, skeleton) = (&self.content.bytes, self.skeleton()?);
        if self.format == Format::Ff7Psx {
            let container = Container::parse(bytes)?;
            return Ok(View::Container(container.with_skeleton(skeleton)));
        }
        let pack = Pack::parse(bytes, skeleton)?;
        let told = match &self.bones {
            Bones::Model(ModelFile::Pc(_)) => return Ok(View::Pack(pack)),
            Bones::Model(ModelFile::Psx(model)) => {
                Container::parse(&model.bytes)?.kind().first_weapon_slot()
            }
            Bones::Inferred(_) => None,
        };
        let first_weapon_slot = (told.filter(|&slot| slot < pack.clip_count()))
            .unwrap_or_else(|| pack.stated_first_weapon_slot());
        Ok(View::Pack(pack.with_first_weapon_slot(first_weapon_slot)))
    }

    /// A clip whose every frame decodes, and that is within the limits.
    fn clip(&self, number: usize) -> Result<Clip<'_>> {
        let check = || -> Result<_> {
            let clip = self.view()?.clip(number)?.with_rate(self.rate);
            limits::check_motion(clip.bone_count(), clip.frame_count()?.into())?;
            Ok(clip)
        };
        check().within(format_args!("clip {number}"))
    }

    /// Says so if mesh files that the skeleton calls for are not beside it.
    fn missing_meshes(&self) -> Option<Note> {
        let Bones::Model(model) = &self.bones else {
            return None;
        };
        let missing = model.missing_meshes();
        Some(Note::MissingMeshes(missing.len(), missing.first()?.clone()))
    }

    /// Says so if the bone count had to be inferred.
    fn inference(&self) -> Option<Note> {
        match self.bones {
            Bones::Inferred(count) => Some(Note::InferredBoneCount(count.get())),
            Bones::Model(_) => None,
        }
    }
}
