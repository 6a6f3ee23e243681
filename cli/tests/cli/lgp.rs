//! Archives: walked like folders, read by member, and written with members replaced.

use crate::common::{Sandbox, ossicle};
use ossicle_test_support::{corpus, seeded};
use ossicle_tools::Format;
use ossicle_tools::lgp::Archive;
use proptest::prelude::*;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

const TRAILER: &[u8] = b"FINAL FANTASY7";

/// An archive whose members may be named `folder/name`.
pub fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let padded = |name: &str, len| [name.as_bytes(), &vec![0; len - name.len()]].concat();
    let in_folders: Vec<_> = (0u16..)
        .zip(members)
        .filter_map(|(number, (path, _))| Some((number, path.split_once('/')?.0)))
        .collect();
    let mut tables = vec![0; 3600];
    tables.extend(u16::from(!in_folders.is_empty()).to_le_bytes());
    if !in_folders.is_empty() {
        tables.extend((in_folders.len() as u16).to_le_bytes());
        for (number, folder) in in_folders {
            tables.extend([&padded(folder, 128)[..], &number.to_le_bytes()].concat());
        }
    }
    let mut directory = [
        &b"\0\0SQUARESOFT"[..],
        &(members.len() as u32).to_le_bytes(),
    ]
    .concat();
    let mut data = Vec::new();
    for (path, bytes) in members {
        let name = padded(path.rsplit('/').next().unwrap(), 20);
        let offset = (16 + 27 * members.len() + tables.len() + data.len()) as u32;
        directory.extend(
            [
                &name[..],
                &offset.to_le_bytes(),
                &[14, path.contains('/').into(), 0],
            ]
            .concat(),
        );
        data.extend([&name[..], &(bytes.len() as u32).to_le_bytes(), bytes].concat());
    }
    [&directory, &tables, &data, TRAILER].concat()
}

fn open(bytes: &[u8]) -> ossicle_tools::Result<Archive<Cursor<&[u8]>>> {
    Archive::new(Path::new("a.lgp"), Cursor::new(bytes))
}

/// The robot as `rtaa` and `RTDA` beside a texture, in `battle.lgp`.
pub fn battle_archive() -> Sandbox {
    let sandbox = Sandbox::new();
    let pack = sandbox.robot(Format::Ff7, "loose");
    let (skeleton, pack) = (sandbox.read(pack.with_extension("d")), sandbox.read(pack));
    sandbox.write(
        "battle.lgp",
        archive(&[("rtaa", &skeleton), ("RTDA", &pack), ("rtac", b"pixels")]),
    );
    sandbox
}

#[test]
fn an_archive_is_walked_like_a_folder() {
    let run = ossicle!(battle_archive(), "verify", "battle.lgp").fine();
    assert_eq!(run.last_line(), "1 files, 3 clips, 3 identical");
    assert!(run.stderr.contains("skipped 2 files"));
}

#[test]
fn a_member_is_named_through_its_archive_in_any_case() {
    let sandbox = battle_archive();
    let loose = ossicle!(sandbox, "dump", "loose/robot.a00").fine();
    assert_eq!(
        ossicle!(sandbox, "dump", "battle.lgp/rtda").fine().stdout,
        loose.stdout
    );
    ossicle!(sandbox, "dump", "battle.lgp/zzda").refused("no such member");
    ossicle!(sandbox, "dump", "battle.lgp").refused("ARCHIVE/MEMBER");
}

#[test]
fn a_whole_archive_is_retimed_in_one_command() {
    let sandbox = battle_archive();
    sandbox
        .line("retime battle.lgp/rtda --factor 2 -o fast.a00")
        .fine();
    let (skeleton, pack) = (sandbox.read("loose/robot.d"), sandbox.read("fast.a00"));
    let expected = archive(&[("rtaa", &skeleton), ("RTDA", &pack), ("rtac", b"pixels")]);
    for input in ["battle.lgp", "battle.lgp/rtda"] {
        ossicle!(sandbox, "retime", input, "--factor", "2", "-o", "fast.lgp").fine();
        assert_eq!(sandbox.read("fast.lgp"), expected);
        ossicle!(
            sandbox,
            "retime",
            input,
            "--factor",
            "2",
            "-o",
            "battle.lgp"
        )
        .refused("--force");
    }
}

#[test]
fn members_with_one_name_are_told_apart() {
    let bytes = archive(&[
        ("ice/x.d", b"1"),
        ("fire/x.d", b"2"),
        ("y", b"3"),
        ("y", b"4"),
        ("..", b"5"),
    ]);
    let archive = open(&bytes).unwrap();
    let found: Vec<_> = archive
        .members()
        .map(|path| (path.to_str().unwrap(), archive.read(path).unwrap()[0]))
        .collect();
    let expected = [
        "a.lgp/ice/x.d",
        "a.lgp/fire/x.d",
        "a.lgp/y",
        "a.lgp/3/y",
        "a.lgp/_..",
    ];
    assert_eq!(
        found,
        expected.into_iter().zip(*b"12345").collect::<Vec<_>>()
    );
}

#[test]
fn every_cut_is_refused_with_an_offset() {
    let bytes = archive(&[("a/one", b"first"), ("two", b"second")]);
    for len in 0..bytes.len() - TRAILER.len() {
        let read_all = |archive: Archive<_>| {
            archive
                .members()
                .try_for_each(|member| archive.read(member).map(drop))
        };
        let error = open(&bytes[..len]).and_then(read_all).unwrap_err();
        assert!(
            error.to_string().contains("at byte"),
            "cut at {len}: {error}"
        );
    }
}

#[test]
fn a_member_that_lies_in_the_table_of_folders_is_not_replaced() {
    let mut bytes = archive(&[("a/one", b"first"), ("two", b"second")]);
    let inside_the_folders_name: u32 = 16 + 2 * 27 + 3604 + 8;
    bytes[16 + 27 + 20..][..4].copy_from_slice(&inside_the_folders_name.to_le_bytes());
    let replaced = BTreeMap::from([("a.lgp/two".into(), b"new".into())]);
    let outcome = (open(&bytes).unwrap()).write_replacing(&replaced, &mut Vec::new());
    assert!(outcome.unwrap_err().to_string().contains("at byte 3682"));
}

#[test]
fn a_member_that_overruns_the_next_spoils_only_itself() {
    let mut bytes = archive(&[("one", b"first"), ("two", b"second")]);
    bytes[16 + 2 * 27 + 3602 + 20] += 1;
    let archive = open(&bytes).unwrap();
    assert!(
        archive
            .read(Path::new("a.lgp/one"))
            .unwrap_err()
            .to_string()
            .contains("at byte 3672")
    );
    assert_eq!(archive.read(Path::new("a.lgp/two")).unwrap(), b"second");
}

#[test]
#[ignore = "needs the corpus"]
fn the_sample_archive_verifies_and_is_rewritten_from_its_members() {
    let corpus = corpus("ff7");
    let path = corpus.path("derived/sample.lgp");
    assert!(
        ossicle!(Sandbox::new(), "verify", path)
            .fine()
            .last_line()
            .ends_with(" 18 clips, 18 identical")
    );
    let archive = Archive::open(&path).unwrap();
    let loose = |member: &Path| corpus.read(Path::new("derived").join(member.file_name().unwrap()));
    let members: BTreeMap<_, _> = archive
        .members()
        .map(|member| (member.into(), loose(member)))
        .collect();
    let mut rewritten = Vec::new();
    archive.write_replacing(&members, &mut rewritten).unwrap();
    assert_eq!(
        (members.len(), rewritten),
        (6, corpus.read("derived/sample.lgp"))
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn replacing_members_equals_building_anew(contents: [(Vec<u8>, Option<Vec<u8>>); 4]) {
        let names = ["aa", "ab", "ba", "bb"];
        let members = || names.into_iter().zip(&contents);
        let before: Vec<_> = members().map(|(name, (old, _))| (name, old.as_slice())).collect();
        let after: Vec<_> = members().map(|(name, (old, new))| (name, new.as_deref().unwrap_or(old))).collect();
        let replaced = members().filter_map(|(name, (_, new))| Some((PathBuf::from("a.lgp").join(name), new.clone()?)));
        let mut rewritten = Vec::new();
        open(&archive(&before)).unwrap().write_replacing(&replaced.collect(), &mut rewritten).unwrap();
        prop_assert_eq!(rewritten, archive(&after));
    }
}
