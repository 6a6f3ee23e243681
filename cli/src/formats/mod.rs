//! Finds a file's format, and hands it to that format's adapter.

mod acl;
mod ala;
mod ff7;
mod x8an;

use crate::document::{Created, Document, FitOptions, OpenOptions};
use crate::format::Format;
use crate::source::Source;
use anyhow::Result;
use ossicle_encoders::Scene;
use std::path::Path;

/// The format of `source`, or `None` for a file of another kind.
///
/// The content decides. The name only claims what no content did, so that a damaged file gets its
/// own format's error instead of being passed over.
pub fn detect(source: &Source) -> Option<Format> {
    // Formats with a signature come first.
    let by_content = [
        acl::by_content,
        ala::by_content,
        x8an::by_content,
        ff7::by_content,
    ];
    let by_name = [acl::by_name, ala::by_name, x8an::by_name, ff7::by_name];
    (by_content.iter().find_map(|detect| detect(source)))
        .or_else(|| by_name.iter().find_map(|detect| detect(source)))
}

/// Opens `source` with the skeleton that `options` names or that lies beside it.
pub fn open(source: &Source, options: &OpenOptions) -> Result<Box<dyn Document>> {
    let format = options
        .format
        .or_else(|| detect(source))
        .ok_or(ossicle::Error::UnknownFormat)?;
    let open = match format {
        Format::Ff7 | Format::Ff7Psx => ff7::open,
        Format::X8an | Format::X8pc => x8an::open,
        Format::Ala1 | Format::Ala2 => ala::open,
        Format::Acl | Format::CivV0 | Format::CivV1 => acl::open,
    };
    open(source, format, options)
}

/// Encodes `scene`, already in the axes and units of `format`, as files at and beside `output`.
/// Nothing is written to disk.
pub fn create(
    scene: &Scene,
    format: Format,
    output: &Path,
    options: &FitOptions,
) -> Result<Created> {
    scene.check()?;
    let create = match format {
        Format::Ff7 | Format::Ff7Psx => ff7::create,
        Format::X8an | Format::X8pc => x8an::create,
        Format::Ala1 | Format::Ala2 => ala::create,
        Format::Acl | Format::CivV0 | Format::CivV1 => acl::create,
    };
    create(scene, format, output, options)
}

/// The name that a file of `format` usually has, for a model called `stem`.
pub fn usual_name(format: Format, stem: &str) -> String {
    let extension = match format {
        Format::Ff7 => "a00",
        Format::Ff7Psx => "lzs",
        Format::X8an => "x8an",
        Format::X8pc => "x8pc",
        Format::Ala1 | Format::Ala2 => "ala",
        Format::Acl => "acl",
        Format::CivV0 | Format::CivV1 => "anim",
    };
    format!("{stem}.{extension}")
}
