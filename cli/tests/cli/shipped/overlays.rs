//! FF7's spells and limit breaks.

use super::edited;
use crate::common::Sandbox;
use ossicle::ff7::{Container, Kind, lzs};
use ossicle_encoders::ff7 as owned;
use ossicle_test_support::corpus;
use ossicle_test_support::wrappers::overlay;
use ossicle_tools::Format;
use std::collections::HashMap;
use std::ops::Range;

/// The robot as a summon, and as limit breaks that end in a placeholder and in a clip.
fn containers(sandbox: &Sandbox) -> [Vec<u8>; 3] {
    let file = sandbox.read(sandbox.robot(Format::Ff7Psx, "made"));
    let mut buffer = vec![0; lzs::unpacked_len(&file).unwrap()];
    let robot = Container::parse(lzs::unpack(&file, &mut buffer).unwrap()).unwrap();
    let mut effect = owned::Container::decode(robot).unwrap();
    (effect.kind, effect.sections_before[1]) = (Kind::Effect, vec![0; 8]);
    let limits = [owned::Slot::default(), effect.slots[0].clone()]
        .map(|last| owned::Container::limit_break([&effect.slots[..], &[last]].concat()));
    [&effect, &limits[0], &limits[1]].map(|container| container.encode().unwrap())
}

/// Checks `SPELL.BIN`, whose container lies at `extent`, against that container alone.
fn check(sandbox: &Sandbox, extent: Range<usize>) {
    let file = sandbox.read("SPELL.BIN");
    sandbox.write("alone.bin", &file[extent.clone()]);
    let place = format!("{} bytes from byte {}", extent.len(), extent.start);
    let info = sandbox.line("info SPELL.BIN").fine().stdout;
    assert!(info.contains(&place), "{info}");
    sandbox.line("verify SPELL.BIN").fine();
    let [inside, alone] = ["SPELL.BIN", "alone.bin"]
        .map(|name| sandbox.line(&format!("dump {name} --raw")).fine().stdout);
    assert!(inside == alone);
    sandbox.assert_comes_back("SPELL.BIN");

    let old = &sandbox.motions("SPELL.BIN")[0];
    let shorter = edited(old, old.frame_count() / 2, |_, bone, transform| {
        transform.translation.x += if bone == 0 { 3.0 } else { 0.0 };
    });
    sandbox
        .import_motion("SPELL.BIN", 0, &shorter, "NEW.BIN")
        .fine();
    sandbox.assert_replaced("SPELL.BIN", 0, &shorter, "NEW.BIN", 0.01);
    sandbox
        .import_motion("alone.bin", 0, &shorter, "new-alone.bin")
        .fine();
    let mut expected = sandbox.read("new-alone.bin");
    assert!(expected.len() < extent.len());
    expected.resize(extent.len(), 0);
    let expected = [&file[..extent.start], &expected, &file[extent.end..]].concat();
    assert!(sandbox.read("NEW.BIN") == expected);

    sandbox
        .line("retime alone.bin --factor 2 -o fast.bin")
        .fine();
    let excess = sandbox.read("fast.bin").len() - extent.len();
    for flag in ["--force", "--no-game-limits"] {
        (sandbox.line(&format!("retime SPELL.BIN --factor 2 -o FAST {flag}")))
            .refused("an overlay cannot grow")
            .refused(&format!("needs {excess} more"));
    }
    assert!(!sandbox.path("FAST").exists());
}

#[test]
fn an_overlay_is_edited_in_place_and_never_grows() {
    for container in containers(&Sandbox::new()) {
        let sandbox = Sandbox::new();
        sandbox.write("SPELL.BIN", overlay(&container));
        check(&sandbox, 84..84 + container.len());
    }
}

#[test]
fn a_program_with_no_whole_container_or_with_two_holds_no_clips() {
    let sandbox = Sandbox::new();
    let [effect, limit, _] = containers(&sandbox);
    let cut = overlay(&effect)[..80 + effect.len()].to_vec();
    for file in [overlay(&[]), cut, overlay(&[effect, limit].concat())] {
        sandbox.write("SPELL.BIN", file);
        sandbox
            .line("verify SPELL.BIN")
            .refused("no known animation format");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_overlays_are_found_and_edited() {
    let corpus = corpus("ff7-overlays");
    for row in corpus.table::<HashMap<String, String>>("expected/containers.csv") {
        let [offset, length] = ["offset", "length"].map(|it| row[it].parse::<usize>().unwrap());
        let sandbox = Sandbox::new();
        sandbox.write("SPELL.BIN", corpus.read(&row["file"]));
        check(&sandbox, offset..offset + length);
    }
}
