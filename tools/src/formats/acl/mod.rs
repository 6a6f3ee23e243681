//! ACL tracks, bare or in the container of Civilization VII or Sonic Frontiers, and the plain frames of V0.

mod create;
mod document;
mod oddities;
mod pxd;
mod raw;
mod rewrite;
mod skeleton;

pub(super) use create::author;

use super::table::Table;
use crate::document::OpenOptions;
use crate::error::{Cause, Within, ensure};
use crate::text::shown;
use crate::{Document, Format, Result, Source, limits};
use ossicle::acl::{self, Container};
use ossicle_encoders::acl::Clip;
use ossicle_encoders::name_from_bytes;
use std::path::PathBuf;

/// An opened file, whose hash is right.
struct File {
    source: Source,
    format: Format,
    /// The hierarchy that `--skeleton` gave.
    given_skeleton: Option<Table>,
}

pub(super) fn by_content(source: &Source) -> Option<Format> {
    if pxd::recognize(&source.bytes) {
        return Some(Format::Pxd);
    }
    // Opening a damaged file of any of the three kinds tells what is wrong with it.
    let format = || acl::Clip::parse(&source.bytes).map_or(Format::Acl, format_of);
    acl::recognize(&source.bytes).then(format)
}

pub(super) fn by_name(source: &Source) -> Option<Format> {
    // Other programs write text under both extensions.
    let is_text = || {
        !source.bytes.is_empty()
            && !source.bytes.contains(&0)
            && str::from_utf8(&source.bytes).is_ok()
    };
    let format = match source.name().rsplit_once('.')?.1 {
        "acl" => Format::Acl,
        "anim" => Format::CivV1,
        "pxd" if source.name().ends_with(".anm.pxd") => Format::Pxd,
        _ => return None,
    };
    (source.bytes.len() < 8 || !is_text()).then_some(format)
}

pub(super) fn open(
    source: &Source,
    format: Format,
    options: &OpenOptions,
) -> Result<Box<dyn Document>> {
    if format == Format::Pxd {
        return pxd::open(source, options);
    }
    Ok(Box::new(File::open(source, format, options)?))
}

fn format_of(clip: acl::Clip<'_>) -> Format {
    match (clip.container(), clip.tracks()) {
        (None, _) => Format::Acl,
        (Some(_), None) => Format::CivV0,
        (Some(_), Some(_)) => Format::CivV1,
    }
}

impl File {
    fn open(source: &Source, format: Format, options: &OpenOptions) -> Result<Self> {
        if format != Format::Acl {
            Container::parse(&source.bytes)?;
        }
        let clip = acl::Clip::parse(&source.bytes)?;
        clip.check_hash()?;
        ensure!(
            format_of(clip) == format,
            Cause::WrongFormat(format_of(clip), format)
        );
        let read = |path: &PathBuf| {
            skeleton::read(
                &source.companion(path).within(shown(path))?,
                clip.bone_count(),
            )
        };
        let given_skeleton = options.skeleton.as_ref().map(read).transpose()?;
        Ok(Self {
            source: source.clone(),
            format,
            given_skeleton,
        })
    }

    fn clip(&self) -> Result<acl::Clip<'_>> {
        Ok(acl::Clip::parse(&self.source.bytes)?)
    }

    /// What follows bare tracks. A container counts such bytes as its own.
    fn trailing(&self) -> Result<&[u8]> {
        let bare = self.clip()?.tracks().filter(|_| self.format == Format::Acl);
        Ok(bare.map_or(&[], |tracks| &self.source.bytes[tracks.bytes().len()..]))
    }

    /// The file with `clip` in place of its own.
    fn with_values(&self, clip: &Clip) -> Result<Vec<u8>> {
        Ok([&clip.encode()?, self.trailing()?].concat())
    }

    /// The stored name, or an empty one.
    fn name(&self) -> Result<String> {
        let in_container = self
            .clip()?
            .container()
            .and_then(|container| container.name());
        let in_tracks = self
            .clip()?
            .tracks()
            .and_then(|tracks| tracks.metadata().name());
        Ok(name_from_bytes(
            in_container.or(in_tracks).unwrap_or_default(),
        ))
    }

    /// Every stored value, unless the clip would be past the limits with `growth` times its frames.
    fn values(&self, growth: u32) -> Result<Clip> {
        let clip = self.clip()?;
        let sample_count = clip.tracks().map_or(0, |tracks| tracks.sample_count());
        let frame_count = u64::from(clip.frame_count().max(sample_count));
        limits::check_motion(clip.bone_count(), frame_count * u64::from(growth))?;
        Ok(Clip::decode(clip))
    }
}
