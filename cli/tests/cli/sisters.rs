//! Converting between formats that take each other's stored values.

use crate::common::{Sandbox, ossicle};
use crate::library::Opened;
use ossicle::ff7::{Pack, Skeleton};
use ossicle_encoders::ff7::{self as owned, Slot, StatedFrameCount};
use ossicle_encoders::{Character, Vertex, bake_textures};
use ossicle_test_support::corpus;
use ossicle_tools::Format;
use std::path::Path;

#[track_caller]
fn convert(sandbox: &Sandbox, input: impl AsRef<Path>, to: &str, output: &str) {
    ossicle!(sandbox, "convert", input.as_ref(), "--to", to, "-o", output).fine();
}

fn raw(sandbox: &Sandbox, name: impl AsRef<Path>) -> String {
    let run = ossicle!(sandbox, "dump", name.as_ref(), "--raw");
    run.fine().stdout
}

/// The model, which must be found with no warning.
fn model(sandbox: &Sandbox, name: impl AsRef<Path>) -> Character {
    let document = Opened::new(sandbox.path(name));
    assert_eq!(document.warnings(), [""; 0]);
    document.model()
}

/// Every triangle's corners and their colours, in order.
fn triangles(model: &Character) -> Vec<[([u64; 3], [u8; 3]); 3]> {
    let mut triangles = Vec::new();
    for mesh in bake_textures(&model.meshes).iter() {
        let corner = |it: Vertex| (it.position.to_array().map(f64::to_bits), it.color);
        let corners = |triangle: &[u32; 3]| triangle.map(|it| corner(mesh.vertices[it as usize]));
        triangles.extend(mesh.triangles.iter().map(corners));
    }
    triangles.sort_unstable();
    triangles
}

/// `robot.a00` with an empty slot 1 and a short header in slot 2.
fn odd_pack() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ff7, "");
    let (skeleton, bytes) = (sandbox.read("robot.d"), sandbox.read("robot.a00"));
    let view = Pack::parse(&bytes, Skeleton::parse(&skeleton).unwrap()).unwrap();
    let mut pack = owned::Pack::decode(view).unwrap();
    let mut clip = pack.slots[2].clip().unwrap().clone();
    clip.choices.stated_frame_count = StatedFrameCount::Omitted;
    (pack.slots[1], pack.slots[2]) = (Slot::default(), clip.into());
    sandbox.write("robot.a00", pack.encode().unwrap());
    sandbox
}

#[test]
fn ff7_slots_keep_their_values_and_numbers_on_the_other_platform() {
    let sandbox = odd_pack();
    convert(&sandbox, "robot.a00", "ff7-psx", "psx.lzs");
    convert(&sandbox, "psx.lzs", "ff7", "pcda");
    for name in ["psx.lzs", "pcda"] {
        assert!(raw(&sandbox, name) == raw(&sandbox, "robot.a00"), "{name}");
        assert!(model(&sandbox, name).rig == model(&sandbox, "robot.a00").rig);
        let info = ossicle!(sandbox, "info", name).fine().stdout;
        assert!(!info.contains("short"), "{info}");
    }
    let on_psx = model(&sandbox, "psx.lzs");
    assert!(!on_psx.meshes.is_empty() && on_psx == model(&sandbox, "pcda"));
}

#[test]
fn a_chosen_ff7_clip_keeps_its_values_as_clip_0() {
    let sandbox = odd_pack();
    ossicle!(
        sandbox,
        "convert",
        "robot.a00",
        "--to",
        "ff7-psx",
        "--clip",
        "2",
        "-o",
        "one"
    )
    .fine();
    let chosen = ossicle!(sandbox, "dump", "robot.a00", "--raw", "--clip", "2").fine();
    assert!(raw(&sandbox, "one") == chosen.stdout.replace("\n2,", "\n0,"));
}

#[test]
#[ignore = "needs the corpus"]
fn real_ff7_files_cross_to_the_pc_and_back_with_every_value() {
    let (sandbox, corpus) = (Sandbox::new(), corpus("ff7"));
    for name in [
        "models/CLOUD.LZS",
        "models/ENEMY016.LZS",
        "limits/BLAVER.bin",
    ] {
        let original = corpus.path(name);
        convert(&sandbox, &original, "ff7", "pc/x.a00");
        convert(&sandbox, "pc/x.a00", "ff7-psx", "back");
        for copy in ["pc/x.a00", "back"] {
            assert!(raw(&sandbox, copy) == raw(&sandbox, &original), "{name}");
        }
        if name.starts_with("models") {
            let (back, original) = (model(&sandbox, "back"), model(&sandbox, &original));
            assert!(back.rig == original.rig && triangles(&back) == triangles(&original));
        } else {
            assert!(sandbox.read("back") == sandbox.read(&original));
        }
        std::fs::remove_dir_all(sandbox.path("pc")).unwrap();
    }
}

#[test]
fn ala_clips_bring_their_model_along_once() {
    let sandbox = Sandbox::new();
    let robot = sandbox.robot(Format::Ala1, "old");
    convert(&sandbox, "old", "ala2", "new");
    assert_eq!(std::fs::read_dir(sandbox.path("new")).unwrap().count(), 4);
    ossicle!(
        sandbox,
        "convert",
        robot,
        "--to",
        "ala2",
        "--clip",
        "0",
        "-o",
        "other.ala"
    )
    .fine();
    assert!(sandbox.read("other.ala") == sandbox.read("new/robot.ala"));
    for copy in ["new/robot.alo", "other.alo"] {
        assert!(sandbox.read(copy) == sandbox.read("old/robot.alo"));
    }
    // The model is an input, so writing it again would be refused.
    convert(&sandbox, &robot, "ala2", "old/robot_two.ala");
}

#[test]
fn acl_tracks_bring_their_table_along() {
    let sandbox = Sandbox::new();
    let robot = sandbox.robot(Format::CivV1, "old");
    convert(&sandbox, &robot, "acl", "new/hero.acl");
    assert!(model(&sandbox, "new/hero.acl") == model(&sandbox, robot));
}
