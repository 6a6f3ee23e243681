//! What the game asks of a file: which clips loop, what it has room for, and what it draws by.

use crate::common::*;
use ossicle::ff7::{Container, Pack, lzs};
use ossicle_encoders::ff7::{
    self as owned, Fault, Platform, Room, check_room, loops_by_scripts, loops_by_slot_numbers,
};
use ossicle_test_support::corpus;
use serde::Deserialize;

fn unpacked(file: &[u8]) -> Vec<u8> {
    let mut buffer = vec![0; lzs::unpacked_len(file).unwrap()];
    lzs::unpack(file, &mut buffer).unwrap().into()
}

fn words(bytes: &[u8]) -> Vec<i32> {
    Vec::from_iter(
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&word| i32::from_le_bytes(word)),
    )
}

#[test]
fn a_slot_loops_if_a_short_script_ends_on_it() {
    let scripts: [&[u8]; 5] = [
        &[0xA9, 0xC9, 3, 0xC1],
        &[0x95, 7, 0xFE, 0xC0, 0, 0],
        &[5, 0xEE],
        &[0x95, 0xFE, 0xC0],
        &[0xC4, 0x90, 1, 6, 2, 0xC4, 0x90, 9, 0xC1],
    ];
    let mut settings = vec![0; 0x68];
    assert_eq!(loops_by_scripts(&settings), None);
    let mut start = settings.len() + 4 * scripts.len();
    for script in scripts {
        settings.extend((start as u32).to_le_bytes());
        start += script.len();
    }
    assert_eq!(loops_by_scripts(&settings), None, "the scripts are cut off");
    settings.extend(scripts.concat());
    assert_eq!(loops_by_scripts(&settings), Some(vec![3, 7]));
}

#[test]
#[ignore = "needs the corpus"]
fn the_scripts_give_every_loop_and_the_slot_numbers_95_percent() {
    #[derive(Deserialize)]
    struct Row {
        pack: String,
        psx: String,
        clip: usize,
        loops: u8,
    }
    let (pc, psx) = (corpus("ff7-pc"), corpus("ff7"));
    let mut rows = pc.table::<Row>("expected/loops.csv");
    rows.retain(|row| row.pack.starts_with("battle"));
    let mut misses = 0;
    for rows in rows.chunk_by(|a, b| a.pack == b.pack) {
        let model = unpacked(&psx.read(&rows[0].psx));
        let settings = Container::parse(&model).unwrap().sections().nth(1).unwrap();
        let by_scripts = loops_by_scripts(settings).unwrap();
        let slot_count = Pack::infer(&pc.read(&rows[0].pack)).unwrap().clip_count();
        for row in rows {
            assert_eq!(
                by_scripts.contains(&row.clip),
                row.loops == 1,
                "{} {}",
                row.psx,
                row.clip
            );
            misses += usize::from(
                loops_by_slot_numbers(slot_count).contains(&row.clip) != (row.loops == 1),
            );
        }
    }
    assert_eq!((misses, rows.len()), (2, 143));
}

#[test]
fn a_container_is_held_to_the_games_bytes_whether_packed_or_not() {
    let file = robot(Platform::Psx).animations.remove(0);
    let mut enemy = owned::Container::decode(Container::parse(&file).unwrap()).unwrap();
    let before_texture = file.len() - enemy.sections_after[0].len();
    let settings_len = enemy.sections_before[1].len() + 135_168 - before_texture;
    enemy.sections_before[1].resize(settings_len, 0);
    assert_eq!(check_room(&enemy.encode().unwrap()), Ok(()));

    enemy.sections_before[1].push(0);
    let (what, needed, most) = (Room::Enemies, 135_169, 135_168);
    let file = enemy.encode().unwrap();
    for file in [owned::lzs::pack(&file).unwrap(), file] {
        assert_eq!(
            check_room(&file),
            Err(Fault::NoRoom { what, needed, most }.into())
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_game_has_room_for_its_own_files_but_not_for_cloud_at_twice_the_rate() {
    let (pc, psx) = (corpus("ff7-pc"), corpus("ff7"));
    let folders = ["models", "effects", "knights", "limits"].map(|it| psx.path(it));
    for folder in folders.into_iter().chain([pc.path("battle")]) {
        for path in folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            assert_eq!(
                check_room(&std::fs::read(&path).unwrap()),
                Ok(()),
                "{path:?}"
            );
        }
    }
    let file = unpacked(&psx.read("models/CLOUD.LZS"));
    let cloud = owned::Container::decode(Container::parse(&file).unwrap()).unwrap();
    let lacks = |container: &owned::Container| match check_room(&container.encode().unwrap())
        .unwrap_err()
        .cause
    {
        ossicle_encoders::Cause::Ff7(Fault::NoRoom { what, .. }) => what,
        other => panic!("{other}"),
    };
    let mut doubled = cloud.clone();
    for slot in &mut doubled.slots {
        if let Some(clip) = slot.clip() {
            *slot = clip.retimed(2, ossicle::Seam::Closed).unwrap().clip.into();
        }
    }
    assert_eq!(lacks(&doubled), Room::Player);
    let mut armed = cloud;
    armed.sections_after[16].resize(4100, 0);
    assert_eq!(lacks(&armed), Room::Weapon);
}

#[test]
fn playstation_triangles_carry_their_gpu_command() {
    let file = robot(Platform::Psx).animations.remove(0);
    let skeleton = Container::parse(&file).unwrap().sections().next().unwrap();
    let header = words(skeleton);
    let meshes = header[2..].iter().step_by(2).take(header[0] as usize + 1);
    let mut count = 0;
    for mesh in meshes
        .filter(|&&at| at != 0)
        .map(|&at| &skeleton[at as usize..])
    {
        let lists = &mesh[4 + words(mesh)[0] as usize..];
        for triangle in lists[12..].chunks(20).take(words(lists)[2] as usize) {
            assert_eq!([11, 15, 19].map(|byte| triangle[byte]), [0x30, 0, 0]);
            count += 1;
        }
    }
    assert_eq!(count, 240);
}

#[test]
fn a_pc_mesh_reads_to_its_end_by_the_games_counts_and_by_the_tools() {
    for (_, file) in robot(Platform::Pc).meshes {
        let words = words(&file);
        let count = |word: usize| words[word] as usize;
        assert_eq!(
            (count(7), count(12), count(13), count(14)),
            (count(3), 1, 1, 1)
        );
        let state = 32 + 3 * count(3) + count(7) + 7 * count(9);
        assert_eq!(words[state..][..4], [1, 1, 0x3_8200, 0x2_0002]);
        assert_eq!(
            [9, 10, 17, 23].map(|word| words[state + word]),
            [2, -1, 4, 255]
        );
        let (bounds, normal_indices) = words[state + 25 + 14..].split_at(7);
        assert_eq!(normal_indices, vec![0; count(3)]);
        let float = |word: i32| f32::from_bits(word as u32);
        for (at, &word) in words[32..][..3 * count(3)].iter().enumerate() {
            assert!((float(bounds[4 + at % 3])..=float(bounds[1 + at % 3])).contains(&float(word)));
        }
    }
}
