//! Exports, checked by other programs. `cargo xtask test --all` runs these tests.

mod round_trip;
mod validator;

use ossicle_cli::document::{FitOptions, OpenOptions, select_takes};
use ossicle_cli::format::Format;
use ossicle_cli::source::Source;
use ossicle_cli::{edit, formats};
use ossicle_encoders::demo;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn script(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/blender")
        .join(name)
}

/// Runs `command`, which must succeed, and returns what it printed.
fn run(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
    assert!(output.status.success(), "{stdout}\n{stderr}");
    stdout
}

/// Every take of `source` as a `.glb` file.
fn export(source: &Source, options: &OpenOptions) -> anyhow::Result<Vec<u8>> {
    let document = formats::open(source, options)?;
    let takes = select_takes(&*document, &options.wanted_clips)?;
    edit::export(&*document, &takes, edit::export_scale(document.format()))
}

/// Writes the demo character, whose head blinks out of sight, and returns its first file of clips.
fn robot(format: Format, folder: &Path) -> PathBuf {
    let mut scene = demo::scene(&format.axes(), 30.0);
    for frame in 5..9 {
        scene.motions[0].visibility_mut(frame)[2] = ossicle::Visibility::Hidden;
    }
    let folder = folder.join(format.to_string());
    fs::create_dir(&folder).unwrap();
    let path = folder.join(formats::usual_name(format, "robot"));
    let files = formats::create(&scene, format, &path, &FitOptions::default())
        .unwrap()
        .files;
    files
        .iter()
        .for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    files[0].0.clone()
}
