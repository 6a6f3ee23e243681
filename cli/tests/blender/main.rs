//! Exports, checked by other programs. `cargo xtask test --all` runs these tests.

#[path = "../cli/library.rs"]
#[allow(dead_code, reason = "the other suite uses the rest")]
mod library;
mod round_trip;
mod validator;
mod whole_character;

use library::create_files;
use ossicle_encoders::demo;
use ossicle_tools::document::OpenOptions;
use ossicle_tools::export::usual_scale;
use ossicle_tools::{Format, Source, formats};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn script(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/blender")
        .join(name)
}

/// The Python that has Blender as a module.
fn python() -> Command {
    Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.tools/blender/bin/python"))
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

/// The takes of `source` that play `clips`, or all for none, as a `.glb` file.
fn export(
    source: &Source,
    options: &OpenOptions,
    clips: &[usize],
) -> ossicle_tools::Result<Vec<u8>> {
    let document = formats::open(source, options)?;
    let (takes, scale) = (
        document.takes(clips)?.selected(clips)?,
        usual_scale(document.format()),
    );
    Ok(
        ossicle_tools::export::export(&*document, &takes, scale, "".as_ref())?
            .files
            .remove(0)
            .1,
    )
}

/// Writes the demo character, whose head blinks out of sight, and returns its first file of clips.
fn robot(format: Format, folder: &Path) -> PathBuf {
    let mut scene = demo::scene(&format.axes(), format.fixed_rate().unwrap_or(30.0));
    for frame in 5..9 {
        scene.motions[0].visibility_mut(frame)[2] = ossicle::Visibility::Hidden;
    }
    let folder = folder.join(format.to_string());
    fs::create_dir(&folder).unwrap();
    let path = folder.join(format.usual_name("robot"));
    let files = create_files(&scene, format, &path);
    files
        .iter()
        .for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    files[0].0.clone()
}
