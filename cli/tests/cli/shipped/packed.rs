//! Shining Force III's models with packed clips.

use super::edited;
use crate::common::Sandbox;
use crate::library::Opened;
use ossicle::x8an as view;
use ossicle_encoders::x8an::{ClipFile, Event, Model};
use ossicle_test_support::corpus;
use ossicle_tools::Format;

/// A folder with the robot as an x8an file, and as `model.x8pc` with the same clips packed.
fn with_robot() -> Sandbox {
    let sandbox = Sandbox::new();
    let clips = sandbox.read(sandbox.robot(Format::X8an, ""));
    let model = sandbox.read("robot.model.x8pc");
    let model = view::ModelFile::parse(&model).unwrap().model(0).unwrap();
    let mut model = Model::decode(model).unwrap();
    let clips = ClipFile::decode(view::ClipFile::parse(&clips).unwrap()).unwrap();
    model.animation.packed_clips = clips.clips;
    for action in &mut model.animation.actions {
        let frame = action.first_frame + action.frame_count - 1;
        action.events.push(Event { frame, code: 5 });
    }
    sandbox.write("model.x8pc", model.encode().unwrap());
    sandbox
}

/// Edits `take` of `model.x8pc`, which is packed, and retimes the whole.
fn check(sandbox: &Sandbox, take: usize) {
    sandbox.assert_comes_back("model.x8pc");
    let before = sandbox.motions("model.x8pc");
    let old = &before[take];
    for (frames, new) in [(old.frame_count() + 4, "long"), (5, "short")] {
        let lifted = edited(old, frames, |frame, bone, transform| {
            transform.translation.y -= if bone == 2 { frame as f64 / 8.0 } else { 0.0 };
        });
        sandbox
            .import_motion("model.x8pc", take, &lifted, new)
            .fine();
        sandbox.assert_replaced("model.x8pc", take, &lifted, new, 0.001);
        let run = sandbox.line(&format!("diff model.x8pc {new}"));
        assert_eq!(run.status, Some(1), "{run:?}");
        assert_clips_match_actions(&sandbox.read(new));
    }
    for (looping, spare) in [("no", 1), ("yes", 0)] {
        let line = format!("retime model.x8pc --factor 2 --loop {looping} -o {looping}");
        assert!(!sandbox.line(&line).fine().stderr.contains("x8an"));
        assert_clips_match_actions(&sandbox.read(looping));
        for (old, new) in before.iter().zip(sandbox.motions(looping)) {
            assert_eq!(new.frame_count(), 2 * old.frame_count() - spare);
            assert!(new.poses().step_by(2).eq(old.poses()), "{}", old.name);
        }
    }
}

/// As in the game's files, each packed clip has keys on just the frames of its action.
fn assert_clips_match_actions(file: &[u8]) {
    let mut buffer = vec![0; 1 << 20];
    for model in view::ModelFile::parse(file).unwrap().models() {
        let actions = model.actions().filter(view::Action::is_external);
        assert_eq!(actions.clone().count(), model.packed_clip_count());
        for (action, packed) in actions.zip(model.packed_clips()) {
            let clip = packed.unpack(&mut buffer).unwrap();
            assert_eq!(clip.first_frame(), action.first_frame());
            assert_eq!(clip.frame_count(), u32::from(action.frame_count()));
            let events = clip.with_action(&action).unwrap().events();
            assert_eq!(events.count(), action.events().len());
        }
    }
}

#[test]
fn packed_actions_play_as_they_did_in_their_x8an_file() {
    let sandbox = with_robot();
    let [packed, apart] = ["model.x8pc", "robot.x8an"].map(|file| sandbox.motions(file));
    assert_eq!(packed.len(), 3);
    assert!((packed.iter().zip(&apart)).all(|(a, b)| a.poses().eq(b.poses())));
    assert!(
        Opened::new(sandbox.path("model.x8pc"))
            .warnings()
            .is_empty()
    );
    let [packed, apart] = ["model.x8pc", "robot.x8an"].map(|file| {
        sandbox
            .line(&format!("dump {file} --raw --action 0"))
            .fine()
            .stdout
    });
    assert!(packed == apart);
    assert!(
        sandbox
            .line("info model.x8pc")
            .fine()
            .stdout
            .contains(", packed)")
    );
    sandbox
        .line("embed model.x8pc --lang rust -o model.rs")
        .fine();
}

#[test]
fn a_packed_action_is_edited_and_retimed() {
    check(&with_robot(), 1);
}

#[test]
fn a_packed_clip_is_verified_through_its_keys_and_refused_if_damaged() {
    let sandbox = with_robot();
    let mut bytes = sandbox.read("model.x8pc");
    let word = |bytes: &[u8], at: usize| u32::from_be_bytes(bytes.as_chunks().0[at / 4]) as usize;
    let start = word(&bytes, 5 * 16);
    let longer = word(&bytes, 5 * 16 + 4) as u32 + 4;
    bytes[5 * 16 + 4..][..4].copy_from_slice(&longer.to_be_bytes());
    sandbox.write("padded.x8pc", &bytes);
    assert!(
        sandbox
            .line("verify padded.x8pc")
            .stdout
            .contains("clip 0 differs")
    );
    let bits = start + 4 + word(&bytes, start + 4);
    bytes[bits] = 0xFF;
    sandbox.write("damaged.x8pc", bytes);
    (sandbox.line("verify damaged.x8pc"))
        .refused("packed clip 1 of model 0")
        .refused(&format!("at byte {bits}"));
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_packed_action_is_edited_and_retimed() {
    let sandbox = Sandbox::new();
    sandbox.write("model.x8pc", corpus("x8an").read("X8PC40X.BIN"));
    check(&sandbox, 3);
}
