//! The Khronos validator finds no error and no warning.

use crate::{export, robot, run, script};
use ossicle_encoders::{Alpha, Axes, Image, Mapping, Texture, demo};
use ossicle_test_support::corpus;
use ossicle_tools::document::OpenOptions;
use ossicle_tools::{Format, Source, formats, gltf, walk};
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
    for format in Format::GAMES {
        let source = Source::read(&robot(format, files.path())).unwrap();
        let glb = export(&source, &OpenOptions::default(), &[]).unwrap();
        fs::write(exports.path().join(format!("{format}.glb")), glb).unwrap();
    }
    assert_valid(exports.path());
}

#[test]
#[ignore = "needs the glTF validator"]
fn every_kind_of_texture_is_valid() {
    let (exports, mut robot) = (TempDir::new().unwrap(), demo::scene(&Axes::GLTF, 5.0));
    let image = Image::new("stripes".into(), 2, vec![[200, 100, 0, 90]; 4]).unwrap();
    let alphas = [Alpha::Opaque, Alpha::Mask(128), Alpha::Blend, Alpha::Add];
    let mappings = [
        Mapping::Triangles,
        Mapping::Decal,
        Mapping::Quads,
        Mapping::Triangles,
    ];
    for (alpha, mapping) in alphas.into_iter().zip(mappings) {
        let (mut mesh, mut texture) = (robot.meshes[0].clone(), Texture::new(image.clone(), alpha));
        texture.mapping = mapping;
        mesh.texture = Some(texture);
        robot.meshes.push(mesh);
    }
    fs::write(
        exports.path().join("robot.glb"),
        gltf::write(&robot).unwrap(),
    )
    .unwrap();
    assert_valid(exports.path());
}

/// The clips of each model that `source` holds or plays on, or none if it is refused.
fn clips_of_each_model(source: &Source) -> Vec<Vec<usize>> {
    let models = formats::open(source, &OpenOptions::default()).and_then(|file| file.models());
    let models = models.into_iter().flatten();
    Vec::from_iter(models.map(|takes| takes.list.iter().map(|take| take.clips[0]).collect()))
}

#[test]
#[ignore = "needs the glTF validator and the corpus"]
fn every_export_from_the_corpus_is_valid() {
    let exports = TempDir::new().unwrap();
    let mut paths = Vec::new();
    for folder in ["ff7", "x8an", "ala", "ala-mod", "acl"] {
        let entries = walk::list(&corpus(folder).path("")).entries;
        paths.extend(entries.into_iter().map(|entry| entry.path));
    }
    paths.par_iter().enumerate().for_each(|(number, path)| {
        let Ok(source) = Source::read(path) else {
            return;
        };
        for (way, clips) in clips_of_each_model(&source).iter().enumerate() {
            let glb = export(&source, &OpenOptions::default(), clips)
                .unwrap_or_else(|error| panic!("{path:?}: {error:#}"));
            let name = format!("{number}-{way}-{}.glb", source.name());
            fs::write(exports.path().join(name), glb).unwrap();
        }
    });
    assert!(assert_valid(exports.path()) > 160);
}
