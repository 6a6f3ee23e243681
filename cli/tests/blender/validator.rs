//! The Khronos validator finds no error and no warning.

use crate::{export, robot, run, script};
use clap::ValueEnum;
use ossicle_cli::document::OpenOptions;
use ossicle_cli::format::Format;
use ossicle_cli::formats;
use ossicle_cli::source::Source;
use ossicle_test_support::corpus;
use rayon::prelude::*;
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

fn assert_valid(folder: &Path) -> usize {
    let report = run(Command::new("node").arg(script("validate.cjs")).arg(folder));
    let count = fs::read_dir(folder).unwrap().count();
    assert_eq!(report, format!("{count} files checked\n"));
    count
}

#[test]
#[ignore = "needs the glTF validator"]
fn the_robot_is_valid_from_every_format() {
    let [files, exports] = [(); 2].map(|()| TempDir::new().unwrap());
    for &format in Format::value_variants() {
        let source = Source::read(&robot(format, files.path())).unwrap();
        let glb = export(&source, &OpenOptions::default()).unwrap();
        fs::write(exports.path().join(format!("{format}.glb")), glb).unwrap();
    }
    assert_valid(exports.path());
}

/// One way to open `source` for each model that it holds or plays on, or none if it is refused.
fn ways_to_open(source: &Source) -> Vec<OpenOptions> {
    let plain = OpenOptions::default();
    let Ok(document) = formats::open(source, &plain) else {
        return Vec::new();
    };
    let clips = document.clips().unwrap_or_default();
    match document.format() {
        Format::X8an | Format::X8pc => clips
            .iter()
            .map(|info| plain.wanting(&[info.clip]))
            .collect(),
        _ => Vec::from_iter((!clips.is_empty()).then_some(plain)),
    }
}

#[test]
#[ignore = "needs the glTF validator and the corpus"]
fn every_export_from_the_corpus_is_valid() {
    let exports = TempDir::new().unwrap();
    let mut paths = Vec::new();
    for folder in ["ff7", "x8an", "ala", "acl"] {
        let entries = walkdir::WalkDir::new(corpus(folder).path(""));
        paths.extend(entries.into_iter().map(|entry| entry.unwrap().into_path()));
    }
    paths.par_iter().enumerate().for_each(|(number, path)| {
        let Ok(source) = Source::read(path) else {
            return;
        };
        for (way, options) in ways_to_open(&source).iter().enumerate() {
            let glb =
                export(&source, options).unwrap_or_else(|error| panic!("{path:?}: {error:#}"));
            let name = format!("{number}-{way}-{}.glb", source.name());
            fs::write(exports.path().join(name), glb).unwrap();
        }
    });
    assert!(assert_valid(exports.path()) > 200);
}
