//! Final Fantasy VII's packs and containers.

use crate::common::{Run, Sandbox, ossicle};
use crate::library::Opened;
use crate::library::create_files;
use ossicle::ff7::{Container, Pack, Skeleton, lzs};
use ossicle_encoders::ff7::{self as owned, Slot, WEAPON_BONE};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Bone, Character, Motion, Rig, Trs, demo};
use ossicle_test_support::corpus;
use ossicle_tools::Format;
use ossicle_tools::gltf;
use std::fs;

/// The robot, with a weapon that drifts away and takes over its last box.
fn armed_robot() -> Character {
    let mut scene = demo::scene(&Axes::FF7, 15.0);
    let mut bones = scene.rig.bones().to_vec();
    let weapon = bones.len();
    bones.push(Bone {
        name: WEAPON_BONE.into(),
        ..Bone::default()
    });
    scene.rig = Rig::new(bones).unwrap();
    for vertex in scene.meshes[0].vertices.iter_mut().rev().take(8) {
        vertex.bones[0] = weapon as u16;
    }
    for motion in &mut scene.motions {
        *motion = Motion::from_fn(15.0, motion.frame_count(), weapon + 1, |frame, bone| {
            let drifting = Trs::new(DVec3::X * 10.0 * frame as f64, DQuat::IDENTITY);
            motion.pose(frame).get(bone).copied().unwrap_or(drifting)
        });
        motion.seam = Some(ossicle::Seam::Open);
    }
    scene
}

fn create(sandbox: &Sandbox, format: Format, name: &str) {
    let created = create_files(&armed_robot(), format, name);
    for (path, bytes) in created {
        sandbox.write(path, bytes);
    }
}

fn open(sandbox: &Sandbox, name: &str) -> Opened {
    Opened::new(sandbox.path(name))
}

fn slots(pack: &[u8]) -> Vec<&[u8]> {
    let pack = Pack::parse(pack, Skeleton::WEAPON).unwrap();
    pack.slots().map(|slot| slot.bytes).collect()
}

/// Imports `change` of take 0 as take `index` of `rbda`, into `edited`.
fn edit(sandbox: &Sandbox, index: usize, change: impl Fn(Motion) -> Motion) -> Run {
    let document = open(sandbox, "rbda");
    let takes = document.takes();
    let motion = change(document.motion(&takes[0])).named(&takes[index].name);
    let mut scene = document.model();
    scene.motions.push(motion);
    let scene = scene.carried(&Axes::GLTF);
    sandbox.write("edit.glb", gltf::write(&scene).unwrap());
    ossicle!(
        sandbox, "import", "edit.glb", "--into", "rbda", "-o", "edited"
    )
}

pub fn armed_pack() -> Sandbox {
    let sandbox = Sandbox::new();
    create(&sandbox, Format::Ff7, "rbda");
    sandbox
}

#[test]
fn created_files_find_their_model_under_any_name_and_letter_case() {
    let triangle_count = armed_robot().meshes[0].triangles.len();
    for (format, name) in [
        (Format::Ff7, "rbda"),
        (Format::Ff7, "Robot.a00"),
        (Format::Ff7, "out"),
        (Format::Ff7Psx, "robot.lzs"),
        (Format::Ff7Psx, "robot.dat"),
    ] {
        let sandbox = Sandbox::new();
        create(&sandbox, format, name);
        for entry in Vec::from_iter(fs::read_dir(sandbox.path("")).unwrap()) {
            let name = entry.unwrap().file_name();
            fs::rename(sandbox.path(&name), sandbox.path(name.to_ascii_uppercase())).unwrap();
        }
        let document = open(&sandbox, &name.to_uppercase());
        assert_eq!(
            (document.document.format(), document.warnings()),
            (format, Vec::new())
        );
        let meshes = document.model().meshes;
        let triangles = Vec::from_iter(meshes.iter().map(|mesh| mesh.triangles.len()));
        assert_eq!(triangles, [triangle_count - 12, 12], "{name}");
        let verified = ossicle!(sandbox, "verify", ".").fine();
        assert_eq!(verified.last_line(), "1 files, 6 clips, 6 identical");
    }
}

#[test]
fn a_pack_with_no_skeleton_says_so_and_takes_either_kind() {
    let sandbox = armed_pack();
    create(&sandbox, Format::Ff7Psx, "model.lzs");
    sandbox.write("alone.a00", sandbox.read("rbda"));
    assert!(
        ossicle!(sandbox, "info", "alone.a00")
            .fine()
            .stdout
            .contains("inferred")
    );
    assert!(
        ossicle!(sandbox, "dump", "alone.a00")
            .stderr
            .contains("inferred")
    );
    let raw = |name| ossicle!(sandbox, "dump", name, "--raw").fine().stdout;
    assert_eq!(raw("alone.a00"), raw("rbda"));
    let expected = ossicle!(sandbox, "dump", "rbda").fine().stdout;
    for skeleton in ["rbaa", "model.lzs"] {
        let poses = ossicle!(sandbox, "dump", "alone.a00", "--skeleton", skeleton).fine();
        assert!(poses.stdout == expected, "{skeleton}");
    }
}

#[test]
fn raw_rows_start_each_frame_with_the_root_offset() {
    let run = ossicle!(armed_pack(), "dump", "rbda", "--raw", "--clip", "3").fine();
    let start = "clip,frame,bone,x,y,z\n3,0,-1,0,0,0\n3,0,0,0,0,0\n3,1,-1,10,0,0\n";
    assert!(run.stdout.starts_with(start), "{}", run.stdout);
}

#[test]
fn padding_after_a_file_is_kept() {
    let sandbox = Sandbox::new();
    for (format, name) in [(Format::Ff7, "pack.bin"), (Format::Ff7Psx, "model.lzs")] {
        create(&sandbox, format, name);
        sandbox.write(name, [sandbox.read(name), vec![0; 700]].concat());
        ossicle!(sandbox, "verify", name).fine();
        ossicle!(
            sandbox, "retime", name, "--factor", "2", "-o", "new", "--force"
        )
        .fine();
        assert!(
            ossicle!(sandbox, "info", "new")
                .fine()
                .stdout
                .contains("700 bytes after the end")
        );
    }
}

#[test]
fn cut_and_damaged_files_are_refused_with_cause_and_offset() {
    let sandbox = Sandbox::new();
    for (format, name) in [
        (Format::Ff7, "rbda"),
        (Format::Ff7Psx, "m.lzs"),
        (Format::Ff7Psx, "m.bin"),
    ] {
        create(&sandbox, format, name);
        sandbox.write(name, &sandbox.read(name)[..300]);
        let cause = format!("{name}: the input ends inside the structure at byte");
        ossicle!(sandbox, "verify", ".").refused(&cause);
    }
    let sandbox = armed_pack();
    let mut pack = sandbox.read("rbda");
    pack[20] = 3;
    sandbox.write("rbda", pack);
    ossicle!(sandbox, "info", "rbda").refused("key is 3, and not 0, 2 or 4, at byte 20");
    sandbox.write("rbaa", &sandbox.read("rbaa")[..60]);
    ossicle!(sandbox, "info", "rbda").refused("skeleton rbaa: the input ends");
}

#[test]
fn a_container_that_is_cut_in_its_texture_is_refused() {
    let sandbox = Sandbox::new();
    create(&sandbox, Format::Ff7Psx, "whole");
    let whole = sandbox.read("whole");
    let texture = Container::parse(&whole).unwrap().sections().last().unwrap();
    let cause = format!(
        "ends inside the structure at byte {}",
        whole.len() - texture.len()
    );
    for missing in [1, 10, 15] {
        sandbox.write("cut", &whole[..whole.len() - missing]);
        ossicle!(sandbox, "verify", "cut").refused(&cause);
    }
}

#[test]
fn an_edit_of_one_bone_changes_its_angles_alone() {
    let sandbox = armed_pack();
    let run = edit(&sandbox, 0, |mut motion| {
        motion.pose_mut(3)[5].rotation *= DQuat::from_rotation_x(0.2);
        motion
    });
    assert_eq!(run.fine().stderr, "");
    assert_eq!(
        slots(&sandbox.read("edited"))[1..],
        slots(&sandbox.read("rbda"))[1..]
    );
    let [old, new] = ["rbda", "edited"].map(|name| ossicle!(sandbox, "dump", name, "--raw").rows());
    let changed = old.iter().zip(&new).filter(|(old, new)| old != new);
    assert_eq!(
        Vec::from_iter(changed.map(|(row, _)| &row[..3])),
        [[0.0, 3.0, 5.0]]
    );
}

#[test]
fn motion_that_cannot_be_stored_is_reported_and_changes_nothing() {
    let sandbox = armed_pack();
    let run = edit(&sandbox, 0, |mut motion| {
        motion.pose_mut(1)[4].translation.x += 9.0;
        motion.pose_mut(1)[6].scale *= 2.0;
        motion
    });
    let said = run.stderr;
    assert!(
        said.contains("translation of `bone_04`") && said.contains("scale of `bone_06`"),
        "{said}"
    );
    assert_eq!(sandbox.read("edited"), sandbox.read("rbda"));
}

#[test]
fn a_new_length_or_a_filled_slot_takes_the_weapon_along() {
    let sandbox = armed_pack();
    let (skeleton, bytes) = (sandbox.read("rbaa"), sandbox.read("rbda"));
    let view = Pack::parse(&bytes, Skeleton::parse(&skeleton).unwrap()).unwrap();
    let mut pack = owned::Pack::decode(view).unwrap();
    (pack.slots[1], pack.slots[4]) = (Slot::default(), Slot::default());
    sandbox.write("rbda", pack.encode().unwrap());
    for index in [0, 1] {
        edit(&sandbox, index, |motion| {
            Motion::from_fn(15.0, 5, motion.bone_count(), |frame, bone| {
                motion.pose(frame)[bone]
            })
        })
        .fine();
        let rows = |name, clip: usize| {
            let run = ossicle!(
                sandbox,
                "dump",
                name,
                "--skeleton",
                "rbaa",
                "--raw",
                "--clip",
                clip.to_string()
            );
            run.fine().rows().into_iter().map(|row| row[1..].to_vec())
        };
        for weapon in [0, 3] {
            let start = rows("rbda", weapon).filter(|row| row[0] < 5.0);
            assert!(
                rows("edited", weapon + index).eq(start),
                "clip {}",
                weapon + index
            );
        }
    }
}

#[test]
fn retiming_keeps_weapons_in_step_and_the_rest_of_the_file_as_it_was() {
    let sandbox = Sandbox::new();
    create(&sandbox, Format::Ff7Psx, "old.lzs");
    let frames =
        |name: String| Vec::from_iter(open(&sandbox, &name).clips().iter().map(|c| c.frames));
    // The robot's clips loop, and its weapon's would not by themselves.
    for (looping, missing) in [("auto", 0), ("yes", 0), ("no", 2)] {
        let name = format!("{looping}.lzs");
        ossicle!(
            sandbox, "retime", "old.lzs", "--factor", "3", "--loop", looping, "-o", name
        )
        .fine();
        let expected = frames("old.lzs".into())
            .into_iter()
            .map(|old| 3 * old - missing);
        assert_eq!(frames(name), Vec::from_iter(expected));
    }
    let [old, new] = ["old.lzs", "no.lzs"].map(|name| {
        let mut buffer = vec![0; 1 << 16];
        let container = Container::parse(lzs::unpack(&sandbox.read(name), &mut buffer).unwrap());
        let values = owned::Container::decode(container.unwrap()).unwrap();
        (values.sections_before, values.sections_after)
    });
    assert_eq!(old, new);
}

#[test]
fn an_embedded_take_plays_with_no_skeleton_file() {
    let sandbox = armed_pack();
    let document = open(&sandbox, "rbda");
    let embedded = document.embed(&document.takes()[1..2]);
    let (pack, clips) = (Pack::infer(&embedded.1[0]).unwrap(), document.clips());
    assert_eq!(
        (pack.clip_count(), pack.skeleton().bone_count()),
        (2, embedded.0.bone_count() - 1)
    );
    assert_eq!(pack.clip(0).unwrap().frame_count(), Ok(clips[1].frames));
}

#[test]
#[ignore = "needs the corpus"]
fn every_real_clip_and_file_is_rebuilt_identically() {
    let folder = corpus("ff7").path("");
    let run = ossicle!(Sandbox::new(), "verify", folder).fine();
    assert_eq!(run.last_line(), "83 files, 801 clips, 801 identical");
}
