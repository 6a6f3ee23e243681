//! Game files.

use super::{BONES, CLIPS, FRAMES, POSES, VISITS};
use crate::common::{Sandbox, ossicle};
use crate::library::{create_files, performing};
use ossicle::x8an::Key;
use ossicle_encoders::{Motion, Rig, Trs, acl, ala, ff7, x8an};
use ossicle_tools::Format;
use std::fs;

fn still_ala(version: ala::Version, bones: u32, frames: u32) -> Vec<u8> {
    let mut clip = ala::Clip::new(version, frames, 30.0);
    clip.bones = Vec::from_iter((0..bones).map(|index| ala::Bone::new("b", index)));
    clip.encode().unwrap()
}

fn still_tracks(bones: u32, frames: u32) -> acl::Tracks {
    let (mut tracks, mut segment) = (acl::Tracks::default(), acl::Segment::default());
    segment.sample_count = frames;
    tracks.rate = 30.0;
    tracks.bones = vec![Default::default(); bones as usize];
    tracks.segments = vec![segment];
    tracks
}

/// A file of each format in which a still clip takes no room, however long.
fn write_still_clips(sandbox: &Sandbox, bones: u32, frames: u32) -> [&'static str; 4] {
    let body = acl::Body::Compressed(still_tracks(bones, frames));
    let container = acl::Container::new(b"", body, frames as usize, 30.0).unwrap();
    let files = [
        ("one.ala", still_ala(ala::Version::One, bones, frames)),
        ("two.ala", still_ala(ala::Version::Two, bones, frames)),
        ("bare.acl", still_tracks(bones, frames).encode().unwrap()),
        ("civ.anim", container.encode().unwrap()),
    ];
    files.map(|(name, bytes)| {
        sandbox.write(name, bytes);
        name
    })
}

/// A clip whose first bone has a key on each of `frames`.
fn keyed_clip(bones: usize, frames: impl IntoIterator<Item = u16>) -> x8an::Clip {
    let mut bones = vec![x8an::Bone::default(); bones];
    let value = Default::default();
    bones[0].translation = Vec::from_iter(frames.into_iter().map(|frame| Key { frame, value }));
    x8an::Clip { bones }
}

fn write_x8an(sandbox: &Sandbox, clips: Vec<x8an::Clip>) {
    sandbox.write("a.x8an", x8an::ClipFile::new(clips).encode().unwrap());
}

/// Writes the robot as `robot.x8pc`, with `count` actions of `frames` on the same keys.
fn write_actions(sandbox: &Sandbox, count: usize, frames: u16, key_count: u16) {
    let robot = sandbox.read(sandbox.robot(Format::X8pc, ""));
    let view = ossicle::x8an::ModelFile::parse(&robot).unwrap();
    let mut file = x8an::ModelFile::decode(view).unwrap();
    let (animation, mut action) = (&mut file.models[0].animation, x8an::Action::default());
    action.frame_count = frames;
    animation.actions = vec![action; count];
    animation.clip = keyed_clip(animation.clip.bones.len(), 0..key_count);
    file.slot_sectors = 0x200;
    sandbox.write("robot.x8pc", file.encode().unwrap());
}

#[test]
fn huge_counts_of_frames_and_bones_are_refused_by_every_command() {
    for (bones, frames, cause) in [
        (1, 2_000_000_000, FRAMES),
        (8193, 1, BONES),
        (129, 1 << 18, POSES),
    ] {
        let sandbox = Sandbox::new();
        for file in write_still_clips(&sandbox, bones, frames) {
            sandbox.assert_refused_by_all(file, cause);
        }
    }
}

#[test]
fn four_billion_frames_are_still_listed() {
    let sandbox = Sandbox::new();
    sandbox.write("long.ala", still_ala(ala::Version::One, 1, 4_000_000_000));
    let listed = sandbox.run_capped("info long.ala").fine().stdout;
    assert!(listed.contains(" 4000000000 "), "{listed}");
    sandbox.assert_refused_by_all("long.ala", FRAMES);
}

#[test]
fn a_clip_at_the_limits_is_taken() {
    let sandbox = Sandbox::new();
    for (bones, frames) in [(32, 1 << 20), (8192, 1)] {
        for file in write_still_clips(&sandbox, bones, frames) {
            sandbox.run_capped(&format!("verify {file}")).fine();
        }
    }
}

#[test]
fn an_export_that_could_not_be_read_back_is_refused_before_it_is_decoded() {
    let sandbox = Sandbox::new();
    for file in write_still_clips(&sandbox, 32, 1 << 20) {
        sandbox.assert_refused(
            file,
            &["export FILE -o out.glb"],
            "bone poses in one glTF file",
        );
    }
}

#[test]
fn options_cannot_multiply_a_clip_past_the_limits() {
    let sandbox = Sandbox::new();
    let commands = [
        "retime FILE --factor 2 -o out",
        "dump FILE --fps 60",
        "dump FILE --fps 1e300",
        "convert FILE --to x8pc --rate 60 -o out",
        "convert FILE --to ff7 --rate 1e300 -o out",
    ];
    for file in write_still_clips(&sandbox, 32, 1 << 20) {
        sandbox.assert_refused(file, &commands, FRAMES);
        let too_long = "pictures is past the limit of 65536";
        sandbox.assert_refused(file, &["preview FILE -o out.gif"], too_long);
    }
}

#[test]
fn a_slow_rate_cannot_stretch_a_clip_past_the_limits() {
    let sandbox = Sandbox::new();
    for format in [Format::Ff7, Format::Ff7Psx, Format::X8an, Format::X8pc] {
        let file = sandbox.robot(format, "");
        let file = file.file_name().unwrap().to_str().unwrap();
        let commands = [
            "dump FILE --rate 1e-300 --fps 1",
            "convert FILE --rate 1e300 --scale 2 --to ff7 -o out",
        ];
        sandbox.assert_refused(file, &commands, FRAMES);
    }
}

#[test]
fn clips_that_each_fit_are_refused_together() {
    let sandbox = Sandbox::new();
    write_x8an(&sandbox, vec![keyed_clip(500, [0, 65_000]); 3]);
    let preview = "preview FILE --clip 0 --clip 1 -o out.gif";
    let commands = VISITS.map(|it| {
        if it.starts_with("preview") {
            preview
        } else {
            it
        }
    });
    sandbox.assert_refused("a.x8an", &commands, POSES);

    write_x8an(&sandbox, vec![keyed_clip(500, [0, 30]); 3]);
    sandbox.assert_refused("a.x8an", &["dump FILE --fps 60000"], POSES);
}

#[test]
fn actions_that_share_their_keys_are_refused_together() {
    let sandbox = Sandbox::new();
    write_actions(&sandbox, 100, 2, 2);
    ossicle!(sandbox, "export", "robot.x8pc", "-o", "edit.glb").fine();
    write_actions(&sandbox, 100, 60_000, 2);
    let commands = [
        "export FILE -o out.glb",
        "export FILE -o out --split",
        "import edit.glb --into FILE -o out",
        "convert FILE --to acl -o out",
        "preview FILE --clip 0 -o out.gif",
        "embed FILE --lang c -o out.h",
    ];
    sandbox.assert_refused("robot.x8pc", &commands, POSES);

    write_actions(&sandbox, 600, 2, 60_000);
    let embed = ["embed FILE --lang c -o out.h"];
    sandbox.assert_refused("robot.x8pc", &embed, "keys in a file is past the limit");
}

#[test]
fn too_many_x8an_clips_bones_and_shared_keys_are_refused() {
    const RECORD_LEN: usize = 64;
    let sandbox = Sandbox::new();
    write_x8an(&sandbox, vec![keyed_clip(1, [0]); 4097]);
    sandbox.assert_refused_by_all("a.x8an", CLIPS);
    write_x8an(&sandbox, vec![keyed_clip(8193, [0])]);
    sandbox.assert_refused_by_all("a.x8an", BONES);

    let mut file = keyed_clip(4000, 0..10_000).encode().unwrap();
    let table = u32::from_be_bytes(*file.first_chunk().unwrap()) as usize;
    for bone in 1..4000 {
        file.copy_within(table..table + RECORD_LEN, table + bone * RECORD_LEN);
    }
    sandbox.write("a.x8an", file);
    sandbox.assert_refused_by_all("a.x8an", "keys in a file is past the limit of 33554432");
}

#[test]
fn ff7_slots_and_retimed_frames_are_bounded() {
    let sandbox = Sandbox::new();
    let scene = performing(
        Rig::unparented(20),
        vec![Motion::from_fn(15.0, 1000, 20, |_, _| Trs::IDENTITY); 2],
    );
    for (format, file) in [(Format::Ff7, "a.a00"), (Format::Ff7Psx, "b.lzs")] {
        let created = create_files(&scene, format, file);
        for (path, bytes) in created {
            sandbox.write(path, bytes);
        }
        sandbox.assert_refused(file, &["retime FILE --factor 1000 -o out"], POSES);
    }

    let pack = sandbox.read("a.a00");
    let mut pack = ff7::Pack::decode(ossicle::ff7::Pack::infer(&pack).unwrap()).unwrap();
    let mut empty = pack.slots[0].clone();
    empty.content = ff7::Content::Empty(vec![0; 4]);
    pack.slots.resize(4097, empty);
    sandbox.write("a.a00", pack.encode().unwrap());
    sandbox.assert_refused_by_all("a.a00", CLIPS);
}

#[test]
fn lzs_is_measured_before_it_is_unpacked() {
    // A byte of flags and eight copies of 18 bytes each.
    let group = [[0].as_slice(), &[0x00, 0x0F].repeat(8)].concat();
    let packed = group.repeat((64 << 20) / (8 * 18) + 1);
    let sandbox = Sandbox::new();
    let count = (packed.len() as u32).to_le_bytes();
    sandbox.write("big.lzs", [count.as_slice(), &packed].concat());
    let cause = "unpacked bytes is past the limit of 67108864";
    sandbox.assert_refused("big.lzs", &["info FILE --format ff7-psx"], cause);
}

#[test]
fn a_bone_number_is_not_taken_for_a_count() {
    let mut clip = ala::Clip::new(ala::Version::One, 1, 30.0);
    clip.bones.push(ala::Bone::new("far", 2_000_000_000));
    let sandbox = Sandbox::new();
    sandbox.write("far.ala", clip.encode().unwrap());
    sandbox.assert_refused("far.ala", &["embed FILE --lang c -o out.h"], BONES);
}

/// Where a count is more than the file holds, the refusal is the format's own.
#[test]
fn no_word_of_a_header_makes_a_command_outgrow_its_caps() {
    const WORDS: usize = 24;
    let scene = performing(
        Rig::unparented(2),
        vec![Motion::from_fn(15.0, 3, 2, |_, _| Trs::IDENTITY)],
    );
    for format in Format::GAMES {
        let (sandbox, name) = (Sandbox::new(), format.usual_name("a"));
        let created = create_files(&scene, format, name);
        let files = created;
        for (damaged, (path, bytes)) in files.iter().enumerate() {
            for word in 0..WORDS.min(bytes.len() / 4) {
                let folder = sandbox.path(format!("in/{damaged}_{word}"));
                for (path, bytes) in &files {
                    sandbox.write(folder.join(path), bytes);
                }
                let mut bytes = bytes.clone();
                bytes[4 * word..][..4].fill(0x7F);
                fs::write(folder.join(path), bytes).unwrap();
            }
        }
        for command in ["verify in", "convert in --to civ-v0 -o out"] {
            sandbox.run_capped(command).refused("refused ");
        }
    }
}

#[test]
fn x8pc_bones_cannot_nest_without_end() {
    const OPEN_BONE: u8 = 0xFD;
    let sandbox = Sandbox::new();
    let mut file = sandbox.read(sandbox.robot(Format::X8pc, ""));
    let model = ossicle::x8an::ModelFile::parse(&file).unwrap().model(0);
    let meshes = model.unwrap().chunks().nth(2).unwrap().as_ptr().addr() - file.as_ptr().addr();
    file[meshes + 4..][..4].copy_from_slice(&16_u32.to_be_bytes());
    file[meshes + 16..][..200].fill(OPEN_BONE);
    sandbox.write("robot.x8pc", file);
    sandbox.assert_refused_by_all("robot.x8pc", "nests more than 128 deep");
}
