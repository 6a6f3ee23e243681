//! Sonic Frontiers' animations.

use super::edited;
use crate::common::Sandbox;
use crate::library::{Opened, performing};
use ossicle_encoders::acl::{Layout, author};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Bone, Motion, Rig, Tolerance, Trs};
use ossicle_test_support::corpus;
use ossicle_test_support::wrappers::pxd;

const FILE: &str = "run.anm.pxd";
const TABLE: &str = "bone,parent,name\n0,-1,hip\n1,0,knee\n2,1,foot\n";

fn tracks(bone_count: usize, frame_count: usize) -> Vec<u8> {
    let motion = Motion::from_fn(30.0, frame_count, bone_count, |frame, bone| {
        let turn = DQuat::from_rotation_x((frame as f64 * 0.2 + bone as f64).sin());
        Trs::new(DVec3::new(0.0, 0.4, frame as f64 / 50.0), turn)
    });
    let rig = Rig::new(vec![Bone::default(); bone_count]).unwrap();
    let authored = author(
        &performing(rig, vec![motion]),
        Layout::Bare,
        Tolerance::default(),
    );
    authored.unwrap().animations.remove(0)
}

fn with_file(file: &[u8]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, file);
    sandbox
}

/// The buffers of `file`, whose header must be true to them.
#[track_caller]
fn buffers(file: &[u8]) -> (&[u8], Option<&[u8]>) {
    let word = |at: usize| u32::from_le_bytes(file.as_chunks().0[at / 4]) as usize;
    let buffer = |start: usize| &file[start..][..word(start)];
    let (body, root) = (
        buffer(0x80),
        (word(0x70) != 0).then(|| buffer(0x40 + word(0x70))),
    );
    let expected = pxd(body, root);
    assert!(file[..0x58] == expected[..0x58] && file[0x5C..] == expected[0x5C..]);
    // The game's tools round the duration to six decimals.
    let seconds = |file: &[u8]| f32::from_le_bytes(file.as_chunks().0[0x58 / 4]);
    assert!((seconds(file) - seconds(&expected)).abs() < 1e-6);
    (body, root)
}

/// Plays, edits and retimes `file`, which has root motion.
fn check(file: &[u8]) {
    let (sandbox, (body, root)) = (with_file(file), buffers(file));
    let verified = sandbox.line("verify run.anm.pxd").fine();
    assert_eq!(verified.last_line(), "1 files, 2 clips, 2 identical");
    for (clip, buffer) in [body, root.unwrap()].into_iter().enumerate() {
        sandbox.write("bare.acl", buffer);
        for rows in ["", " --raw"] {
            let inside = sandbox
                .line(&format!("dump {FILE} --clip {clip}{rows}"))
                .fine();
            let bare = sandbox.line(&format!("dump bare.acl{rows}")).fine();
            assert!(inside.stdout == bare.stdout.replace("\n0,", &format!("\n{clip},")));
        }
    }
    sandbox.assert_comes_back(FILE);

    let old = &sandbox.motions(FILE)[0];
    let (frames, last) = (old.frame_count(), old.bone_count() - 1);
    for (moved, frames, new) in [
        (1, frames, "body"),
        (last, frames, "root"),
        (1, frames + 3, "long"),
    ] {
        let motion = edited(old, frames, |frame, bone, transform| {
            transform.translation.x += if bone == moved {
                frame as f64 / 8.0
            } else {
                0.0
            };
        });
        sandbox.import_motion(FILE, 0, &motion, new).fine();
        sandbox.assert_replaced(FILE, 0, &motion, new, 0.01);
        let written = sandbox.read(new);
        let (new_body, new_root) = buffers(&written);
        assert_eq!(
            (new_body == body, new_root == root),
            (new == "root", new == "body")
        );
        assert_eq!(new_body[12..14], body[12..14], "the version");
    }

    sandbox.line("retime run.anm.pxd --factor 2 -o fast").fine();
    assert_eq!(
        buffers(&sandbox.read("fast")).0[12..14],
        body[12..14],
        "the version"
    );
    assert_eq!(sandbox.frames("fast"), [2 * frames as u32 - 1; 2]);
    sandbox.line("diff run.anm.pxd fast --factor 2").fine();
    sandbox
        .line("retime run.anm.pxd --factor 2 --loop-clips 0 -o loop")
        .refused("--loop no");
}

#[test]
fn body_and_root_motion_are_played_edited_and_retimed() {
    check(&pxd(&tracks(3, 20), Some(&tracks(1, 20))));
}

#[test]
fn root_motion_carries_a_skeleton_and_is_never_dropped() {
    let sandbox = with_file(&pxd(&tracks(3, 20), Some(&tracks(1, 20))));
    sandbox.write("run.anm.skeleton.csv", TABLE);
    sandbox.assert_comes_back(FILE);
    sandbox
        .line("embed run.anm.pxd --lang rust -o run.rs")
        .refused("convert it to acl first");
    sandbox
        .line("convert run.anm.pxd --to acl -o whole.acl")
        .fine();
    for file in [FILE, "whole.acl"] {
        let rig = Opened::new(sandbox.path(file)).model().rig;
        let bones = rig.bones().iter().map(|bone| (&*bone.name, bone.parent));
        let chain = [
            ("hip", Some(3)),
            ("knee", Some(0)),
            ("foot", Some(1)),
            ("root_motion", None),
        ];
        assert_eq!(Vec::from_iter(bones), chain, "{file}");
    }
    let old = &sandbox.motions(FILE)[0];
    let turned = edited(old, 20, |frame, bone, transform| {
        transform.rotation *= DQuat::from_rotation_y((frame * (bone % 2)) as f64 / 30.0);
    });
    sandbox
        .import_motion(FILE, 0, &turned, "new.anm.pxd")
        .fine();
    sandbox.assert_replaced(FILE, 0, &turned, "new.anm.pxd", 0.01);
}

#[test]
fn a_stale_header_is_kept_until_a_buffer_changes() {
    let body = tracks(3, 20);
    for root_offset in [0x50, 0xFFFF_u16] {
        let mut file = pxd(&body, None);
        file[0x5C] = 99;
        file[0x70..0x72].copy_from_slice(&root_offset.to_le_bytes());
        let sandbox = with_file(&file);
        assert!(
            sandbox
                .line("info run.anm.pxd")
                .fine()
                .stdout
                .contains("is not there")
        );
        sandbox.line("verify run.anm.pxd").fine();
        sandbox
            .line("convert run.anm.pxd --to acl -o body.acl")
            .fine();
        assert!(sandbox.read("body.acl") == body);
        sandbox.line("retime run.anm.pxd --factor 2 -o fast").fine();
        assert_eq!(buffers(&sandbox.read("fast")).1, None);
    }
}

#[test]
fn what_cannot_be_played_is_refused_by_name() {
    let body = tracks(3, 20);
    let good = pxd(&body, Some(&tracks(1, 20)));
    let root_start = 0x80 + body.len().next_multiple_of(16);
    let flipped = |at: usize| [&good[..at], &[good[at] ^ 8], &good[at + 1..]].concat();
    for (file, cause) in [
        (flipped(0x49), "uncompressed".into()),
        (
            flipped(root_start + 4),
            format!("at byte {}", root_start + 4),
        ),
        (good[..100].to_vec(), "the input ends".into()),
        (good[..good.len() - 20].to_vec(), "the input ends".into()),
        (
            pxd(&body, Some(&tracks(1, 19))),
            "the root motion is not".into(),
        ),
        (pxd(&body, Some(&body)), "the root motion is not".into()),
    ] {
        with_file(&file).line("verify run.anm.pxd").refused(&cause);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_hold_their_buffers_and_are_edited() {
    let corpus = corpus("acl-games");
    let file = corpus.read("crossslash.anm.pxd");
    let [body, root] = ["crossslash.acl", "crossslash_root.acl"].map(|name| corpus.read(name));
    assert!(buffers(&file) == (&body, Some(&root)));
    check(&file);

    let file = corpus.read("egg_device.anm.pxd");
    assert!(buffers(&file) == (&corpus.read("egg_device.acl"), None));
    with_file(&file).line("verify run.anm.pxd").fine();
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_play_their_expected_poses() {
    let corpus = corpus("acl-games");
    for (name, clip, table) in [
        ("crossslash", 0, "crossslash"),
        ("crossslash", 1, "crossslash_root"),
        ("egg_device", 0, "egg_device"),
    ] {
        let sandbox = with_file(&corpus.read(format!("{name}.anm.pxd")));
        let bones = Opened::new(sandbox.path(FILE)).clips()[clip].bones;
        let rows = sandbox
            .line(&format!("dump {FILE} --clip {clip}"))
            .fine()
            .rows();
        let table = corpus.table::<Vec<f64>>(&format!("{table}.csv"));
        for expected in table.iter().filter(|row| row[0].fract() == 0.0) {
            let row = &rows[expected[0] as usize * bones + expected[1] as usize];
            let mut pairs = row[1..].iter().zip(expected);
            assert!(
                pairs.all(|(a, b)| (a - b).abs() < 5e-4),
                "{row:?} {expected:?}"
            );
        }
    }
}
