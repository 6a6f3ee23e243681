//! Names from a stranger's file stay text wherever they are written.

use crate::common::{Run, Sandbox, ossicle};
use crate::library::create_files;
use ossicle_encoders::{Rig, demo};
use ossicle_tools::Format;
use serde_json::Value;

const NAME: &str = "=a,\"b\"\x1B[2J\n*/\\";

/// Writes the robot with `NAME` for a bone and for its one clip, and returns the clip's file.
fn write_robot(sandbox: &Sandbox, format: Format) -> String {
    let mut scene = demo::scene(&format.axes(), 5.0);
    let mut bones = scene.rig.bones().to_vec();
    bones[2].name = NAME.into();
    scene.rig = Rig::new(bones).unwrap();
    scene.motions = vec![scene.motions.remove(0).named(NAME)];
    let file = format.usual_name("a").into_string().unwrap();
    let created = create_files(&scene, format, &file);
    for (path, bytes) in created {
        sandbox.write(path, bytes);
    }
    file
}

/// Asserts that no control character but a line's end is in `text`, nor the name's own line end.
#[track_caller]
fn assert_printable(text: &str) {
    let is_obeyed = |letter: char| letter.is_control() && letter != '\n';
    assert!(
        !text.contains(is_obeyed) && !text.contains("\n*/"),
        "{text:?}"
    );
}

#[track_caller]
fn shown(run: Run) -> String {
    let text = run.stdout + &run.stderr;
    assert_printable(&text);
    text
}

#[test]
fn a_name_is_spelled_out_on_the_terminal() {
    let (sandbox, spelled) = (Sandbox::new(), r#"=a,"b"\u{1b}[2J\n*/\"#);
    let file = write_robot(&sandbox, Format::CivV1);
    let converted = ossicle!(sandbox, "convert", file, "--to", "ff7", "-o", "b.a00");
    assert!(shown(converted.fine()).contains(spelled));
    assert!(shown(ossicle!(sandbox, "info", file).fine()).contains(spelled));

    let file = write_robot(&sandbox, Format::Ala2);
    sandbox.robot(Format::Ala2, "");
    let misfit = ossicle!(
        sandbox,
        "export",
        file,
        "--skeleton",
        "robot.alo",
        "-o",
        "a.glb"
    );
    assert!(shown(misfit).contains("bone 2"));
}

#[test]
fn a_name_is_one_json_string() {
    let sandbox = Sandbox::new();
    let file = write_robot(&sandbox, Format::CivV1);
    let json = shown(ossicle!(sandbox, "info", file, "--json").fine());
    let files: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(files[0]["clips"][0]["name"], NAME);
}

#[test]
fn a_name_is_one_csv_cell_and_no_formula() {
    let sandbox = Sandbox::new();
    write_robot(&sandbox, Format::CivV0);
    let table = String::from_utf8(sandbox.read("a.skeleton.csv")).unwrap();
    assert_printable(&table);
    let mut rows = csv::Reader::from_reader(table.as_bytes()).into_records();
    let row = rows.nth(2).unwrap().unwrap();
    assert_eq!(&row[2], r#"'=a,"b"\u{1b}[2J\n*/\"#);
}

#[test]
fn a_name_passes_through_gltf_and_back() {
    for format in [Format::Ala2, Format::Acl] {
        let sandbox = Sandbox::new();
        let file = write_robot(&sandbox, format);
        shown(ossicle!(sandbox, "export", file, "-o", "a.glb").fine());
        let glb = sandbox.read("a.glb");
        let mut values = serde_json::Deserializer::from_slice(&glb[20..]).into_iter::<Value>();
        let json = values.next().unwrap().unwrap();
        let mut nodes = json["nodes"].as_array().unwrap().iter();
        assert!(nodes.any(|node| node["name"] == "=a,\"b\"_[2J_*/\\"));

        shown(ossicle!(sandbox, "import", "a.glb", "--into", file, "-o", "new").fine());
        assert_eq!(sandbox.read("new"), sandbox.read(file));
    }
}

#[test]
fn a_name_ends_no_string_or_comment_in_source() {
    let sandbox = Sandbox::new();
    let file = write_robot(&sandbox, Format::Acl);
    for language in ["c", "rust"] {
        shown(ossicle!(sandbox, "embed", file, "--lang", language, "-o", language).fine());
        assert_printable(&String::from_utf8(sandbox.read(language)).unwrap());
    }
    let mut compiler = std::process::Command::new("cc");
    compiler.args(["-fsyntax-only", "-pedantic-errors", "-x", "c"]);
    Run::of(compiler.arg(sandbox.path("c"))).fine();
}
