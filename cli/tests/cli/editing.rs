//! `edit`, `retime --fps`, and the same from Rust.

use crate::common::{Sandbox, ossicle};
use crate::library::{Opened, create_files};
use ossicle::x8an::{ClipFile, Event, ModelFile};
use ossicle_encoders::glam::DQuat;
use ossicle_encoders::{Bone, Character, Deviation, Motion, Rig, Tolerance, Trs, demo, x8an};
use ossicle_test_support::corpus;
use ossicle_tools::edit::File;
use ossicle_tools::{Format, Outcome};
use std::path::{Path, PathBuf};

/// The robot's files in `in`, and the name of the first.
fn with_robot(format: Format) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.robot(format, "in");
    (sandbox, format.usual_name("robot").into_string().unwrap())
}

/// Runs `command` on `name` in one folder, for the same name in a copy of that folder.
fn rewrite(sandbox: &Sandbox, command: &str, name: &str, [from, to]: [&str; 2]) -> Opened {
    for file in sandbox.names(from) {
        sandbox.write(
            Path::new(to).join(&file),
            sandbox.read(Path::new(from).join(&file)),
        );
    }
    sandbox
        .line(&format!("{command} {from}/{name} -o {to}/{name} --force"))
        .fine();
    Opened::new(sandbox.path(to).join(name))
}

fn motions(file: &Opened) -> Vec<Motion> {
    let takes = file.takes().into_iter().filter(|take| !take.is_empty);
    takes.map(|take| file.motion(&take)).collect()
}

/// How far `found` is from these `frames` of `old`, as a share of the figure's size.
fn miss(rig: &Rig, found: &Motion, old: &Motion, frames: impl Iterator<Item = usize>) -> f64 {
    let frames = Vec::from_iter(frames);
    assert_eq!(found.frame_count(), frames.len());
    let wanted = Motion::from_fn(old.rate, frames.len(), old.bone_count(), |frame, bone| {
        old.pose(frames[frame])[bone]
    });
    Deviation::between(rig, found, &wanted, rig.shell_distance()).distance / rig.size()
}

fn edit_first(format: Format, flags: &str) -> String {
    let action = if format == Format::X8pc {
        " --action 0"
    } else {
        ""
    };
    format!("edit --clip 0{action} {flags}")
}

#[test]
fn a_trim_a_reversal_and_a_speed_pick_the_right_frames_in_every_format() {
    for format in Format::GAMES {
        let (sandbox, name) = with_robot(format);
        let file = Opened::new(sandbox.path("in").join(&name));
        let (rig, old) = (file.model().rig, motions(&file));
        // Only a cut between two of x8an's keys rounds anything.
        let kept = if matches!(format, Format::X8an | Format::X8pc) {
            1e-4
        } else {
            1e-6
        };
        for (flags, frames, bound) in [
            ("--trim 5..15", Vec::from_iter(5..=15), kept),
            (
                "--reverse",
                Vec::from_iter((0..old[0].frame_count()).rev()),
                kept,
            ),
            (
                "--trim 5..15 --speed 2 --reverse",
                vec![15, 13, 11, 9, 7, 5],
                2e-4,
            ),
        ] {
            let new = motions(&rewrite(
                &sandbox,
                &edit_first(format, flags),
                &name,
                ["in", "out"],
            ));
            let miss = miss(&rig, &new[0], &old[0], frames.into_iter());
            assert!(miss < bound, "{format} {flags}: {miss}");
            assert!(
                new[1..] == old[1..] && new[0].rate == old[0].rate,
                "{format} {flags}"
            );
        }
    }
}

#[test]
fn a_mirrored_clip_is_the_reflection_and_comes_back_in_every_format() {
    for format in Format::GAMES {
        let sandbox = Sandbox::new();
        let (mut robot, name) = (
            demo::scene(&format.axes(), 15.0),
            format.usual_name("robot"),
        );
        robot.motions.swap(0, 1);
        for (path, bytes) in create_files(&robot, format, Path::new("in").join(&name)) {
            sandbox.write(path, bytes);
        }
        let (name, command) = (name.to_str().unwrap(), edit_first(format, "--mirror"));
        let old = Opened::new(sandbox.path("in").join(name));
        let once = rewrite(&sandbox, &command, name, ["in", "once"]);
        let twice = rewrite(&sandbox, &command, name, ["once", "twice"]);
        let rig = old.model().rig;
        let [old, once, twice] = [old, once, twice].map(|file| motions(&file).remove(0));
        assert!(
            miss(&rig, &twice, &old, 0..old.frame_count()) < 0.005,
            "{format}"
        );
        assert!(
            miss(&rig, &once, &old, 0..old.frame_count()) > 0.1,
            "{format}"
        );
        assert!(reflection_miss(&rig, &old, &once) < 0.005, "{format}");
    }
}

/// The furthest that a joint's reflection is from any joint of `mirrored`, as a share of the size.
fn reflection_miss(rig: &Rig, old: &Motion, mirrored: &Motion) -> f64 {
    let on_frame = |(old, new)| {
        let new = rig.to_model_space(new);
        let nearest = move |old: ossicle_encoders::glam::DAffine3| {
            let image = old.translation.with_x(-old.translation.x);
            new.iter()
                .map(|it| it.translation.distance(image))
                .fold(f64::MAX, f64::min)
        };
        rig.to_model_space(old).into_iter().map(nearest)
    };
    old.poses()
        .zip(mirrored.poses())
        .flat_map(on_frame)
        .fold(0.0, f64::max)
        / rig.size()
}

#[test]
fn what_cannot_be_edited_is_refused_by_name() {
    let (sandbox, _) = with_robot(Format::X8pc);
    sandbox
        .input("reed.glb")
        .line("convert reed.glb --to ala2 -o reed.ala")
        .fine();
    sandbox.write("alone/reed.ala", sandbox.read("reed.ala"));
    for (line, cause) in [
        (
            "in/robot.x8pc --action 0 --trim 5..99",
            "frames 5 to 99 are not a range within the clip, which runs from 0 to 18",
        ),
        ("in/robot.x8pc --action 0 --trim 9..5", "frames 9 to 5"),
        ("in/robot.x8pc --clip 0 --trim 1..2", "--action"),
        ("in/robot.x8pc --reverse", "3 clips or actions"),
        ("in/robot.x8pc --clip 7 --reverse", "no clip 7"),
        ("reed.ala --speed 1e-9", "past the limit"),
        ("reed.ala --mirror", "no left and right"),
        ("alone/reed.ala --mirror", "--skeleton"),
        ("reed.glb --reverse", "convert it first"),
    ] {
        sandbox.line(&format!("edit {line} -o new")).refused(cause);
    }
    assert_eq!(sandbox.line("edit reed.ala -o new").status, Some(2));
    assert!(!sandbox.path("new").exists());
}

#[test]
fn an_action_keeps_its_clip_and_its_events_stay_with_their_poses() {
    for (format, model) in [
        (Format::X8an, "robot.model.x8pc"),
        (Format::X8pc, "robot.x8pc"),
    ] {
        let (sandbox, name) = with_robot(format);
        let path = format!("in/{model}");
        let mut file =
            x8an::ModelFile::decode(ModelFile::parse(&sandbox.read(&path)).unwrap()).unwrap();
        let action = &mut file.models[0].animation.actions[1];
        let event = |(frame, code)| Event {
            frame: action.first_frame + frame,
            code,
        };
        action.events = [(2, 1), (7, 2), (11, 3)].map(event).into();
        sandbox.write(&path, file.encode().unwrap());

        rewrite(
            &sandbox,
            "edit --action 1 --trim 5..15 --speed 2 --reverse",
            &name,
            ["in", "out"],
        );
        let new = Opened::new(sandbox.path("out").join(model));
        let takes = new.takes();
        assert_eq!((takes.len(), takes[1].frames), (3, 6));
        let events = new.document.events(&takes[1]).unwrap();
        assert_eq!(
            Vec::from_iter(events.iter().map(|it| (it.frame, it.code))),
            [(2, 3), (4, 2), (5, 1)]
        );
    }
}

#[test]
fn a_clip_with_no_model_changes_its_length_only_when_asked() {
    let (sandbox, name) = with_robot(Format::X8an);
    sandbox.write(&name, sandbox.read(Path::new("in").join(&name)));
    let line = "edit robot.x8an --clip 1 --trim 5..15 -o new.x8an";
    sandbox.line(line).refused("--skeleton");
    sandbox.line(&format!("{line} --no-game-limits")).fine();
    assert_eq!(sandbox.frames("new.x8an")[1], 11);
    sandbox
        .line(&format!("{line} --skeleton in/robot.model.x8pc"))
        .fine();
    assert_eq!(
        Opened::new(sandbox.path("new.model.x8pc")).takes()[1].frames,
        11
    );
}

#[test]
fn a_weapon_is_edited_with_its_body() {
    let mut robot = demo::scene(&Format::Ff7.axes(), 15.0);
    let (body, mut bones) = (robot.rig.clone(), robot.rig.bones().to_vec());
    let hand = bones.iter().position(|it| it.name == "right_hand").unwrap();
    bones.push(Bone {
        name: "weapon".into(),
        ..Bone::default()
    });
    robot.rig = Rig::new(bones).unwrap();
    for motion in &mut robot.motions {
        *motion = motion.of_bones(0..body.bone_count() + 1);
        for frame in 0..motion.frame_count() {
            let held = body.to_model_space(motion.pose(frame))[hand].translation;
            motion.pose_mut(frame)[body.bone_count()] = Trs::new(held, DQuat::IDENTITY);
        }
    }
    let sandbox = Sandbox::new();
    for (path, bytes) in create_files(&robot, Format::Ff7Psx, "in/hero.lzs") {
        sandbox.write(path, bytes);
    }
    let old = Opened::new(sandbox.path("in/hero.lzs"));
    let clips = old.takes().remove(1).clips;
    assert_eq!(clips.len(), 2);
    for clip in &clips {
        let new = rewrite(
            &sandbox,
            &format!("edit --clip {clip} --trim 5..15"),
            "hero.lzs",
            ["in", "out"],
        );
        let edited = new
            .clips()
            .into_iter()
            .filter(|info| clips.contains(&info.clip));
        assert_eq!(Vec::from_iter(edited.map(|info| info.frames)), [11, 11]);
        assert!(
            miss(
                &old.model().rig,
                &motions(&new)[1],
                &motions(&old)[1],
                5..=15
            ) < 1e-6
        );
    }
}

#[test]
fn a_file_keeps_its_tolerance_or_stays_as_it_was() {
    let (sandbox, name) = with_robot(Format::Ff7Psx);
    let mut file = File::open(sandbox.path("in").join(&name)).unwrap();
    let same = file.motion("clip_01").unwrap();
    assert_eq!(
        file.replace(1, &same, Tolerance::default())
            .unwrap()
            .outcome,
        Outcome::Unchanged
    );
    let slow = same.sped_up(0.3).unwrap();
    let error = file.replace(1, &slow, Tolerance::within(1e-3)).unwrap_err();
    assert!(error.to_string().contains("cannot be kept"), "{error}");
    assert!(file.replace("kick", &slow, Tolerance::default()).is_err());
    assert!(file.encode().unwrap() == sandbox.read(Path::new("in").join(name)));
    let report = file
        .replace(1, &slow.resampled(60.0), Tolerance::within(20.0))
        .unwrap();
    assert!(report.error.unwrap().distance <= 20.0 && report.frames.1 == slow.frame_count());
}

#[test]
fn each_clip_is_retimed_from_its_own_rate() {
    let sandbox = Sandbox::new();
    let write = |robot: &Character, format: Format, stem: &str| {
        for (path, bytes) in
            create_files(robot, format, Path::new("in").join(format.usual_name(stem)))
        {
            sandbox.write(path, bytes);
        }
    };
    for format in [Format::Ala2, Format::Acl, Format::CivV0] {
        for rate in [24.0, 30.0, 120.0] {
            let mut robot = demo::scene(&format.axes(), rate);
            robot.motions = vec![robot.motions[1].trimmed(0..=rate as usize).unwrap()];
            write(&robot, format, &format!("{format}-{rate}"));
        }
    }
    write(&demo::scene(&Format::Ff7.axes(), 15.0), Format::Ff7, "pack");
    sandbox.line("retime in --fps 60 -o out").fine();
    let has_clips = |name: &String| {
        [".ala", ".acl", ".anim"]
            .iter()
            .any(|it| name.ends_with(it))
    };
    let names = Vec::from_iter(sandbox.names("in").into_iter().filter(has_clips));
    assert_eq!(names.len(), 9);
    for name in names {
        let [old, new] = ["in", "out"].map(|folder| Opened::new(sandbox.path(folder).join(&name)));
        let (rig, old, new) = (
            old.model().rig,
            motions(&old).remove(0),
            motions(&new).remove(0),
        );
        assert_eq!((new.rate, new.frame_count()), (60.0, 61), "{name}");
        let sixths = new.sped_up(10.0).unwrap();
        assert!(
            miss(
                &rig,
                &sixths,
                &old,
                (0..=6).map(|it| it * old.rate as usize / 6)
            ) < 1e-3,
            "{name}"
        );
    }
    let frames = sandbox.frames("in/pack.a00")[0];
    assert_eq!(sandbox.frames("out/pack.a00")[0], 4 * frames);
    sandbox
        .line("retime in/pack.a00 --fps 40 -o 40/pack.a00")
        .fine();
    assert_eq!(sandbox.frames("40/pack.a00")[0], frames * 40 / 15);
    sandbox
        .line("retime in/ala2-24.alo --fps 60 -o model")
        .fine();
    assert!(sandbox.read("model/ala2-24.ala") == sandbox.read("out/ala2-24.ala"));
    let model = sandbox.robot(Format::X8pc, "");
    ossicle!(sandbox, "retime", model, "--fps", "50", "-o", "x").refused("multiple of 30");
}

/// Copies `files` of the corpus into `in`.
fn with_real(files: &[PathBuf]) -> Sandbox {
    let sandbox = Sandbox::new();
    for path in files {
        sandbox.write(
            Path::new("in").join(path.file_name().unwrap()),
            std::fs::read(path).unwrap(),
        );
    }
    sandbox
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_clip_stays_paired_after_a_trim() {
    let sandbox = with_real(&["X8AN00.BIN", "X8PC00A.BIN"].map(|name| corpus("x8an").path(name)));
    sandbox
        .line("edit in/X8AN00.BIN --clip 1 --trim 5..15 -o out/X8AN00.BIN")
        .fine();
    let [clips, model] = ["out/X8AN00.BIN", "out/X8PC00A.BIN"].map(|name| sandbox.read(name));
    let group = ClipFile::parse(&clips).unwrap().groups().next().unwrap();
    let model = ModelFile::parse(&model).unwrap().model(0).unwrap();
    assert_eq!(
        (0..10)
            .filter_map(|action| group.pair(&model, action))
            .count(),
        6
    );
    assert_eq!(sandbox.frames("out/X8AN00.BIN")[..3], [51, 11, 18]);
}

#[test]
#[ignore = "needs the corpus"]
fn real_clips_come_back_from_two_mirrorings() {
    for (files, flags) in [
        (
            vec![corpus("ff7").path("models/CLOUD.LZS")],
            "--clip 0 --clip 7 --clip 16 --no-game-limits",
        ),
        (vec![corpus("x8an").path("X8PC00A.BIN")], "--clip 0"),
        (
            ["rifleman_die.ala", "rifleman.alo"]
                .map(|it| corpus("ala").path(it))
                .into(),
            "--clip 0",
        ),
    ] {
        let (sandbox, name) = (
            with_real(&files),
            files[0].file_name().unwrap().to_str().unwrap(),
        );
        let command = format!("edit {flags} --mirror");
        let old = Opened::new(&files[0]);
        rewrite(&sandbox, &command, name, ["in", "once"]);
        let twice = rewrite(&sandbox, &command, name, ["once", "twice"]);
        for (new, motion) in motions(&twice).iter().zip(motions(&old)) {
            let miss = miss(&old.model().rig, new, &motion, 0..motion.frame_count());
            assert!(miss < 0.01, "{name} {}: {miss}", motion.name);
        }
    }
}

#[test]
fn a_clip_is_chosen_by_name_and_edited_once_however_often_it_is_named() {
    let (sandbox, name) = with_robot(Format::Ff7Psx);
    let edit = |clips: &str, out: &str| {
        sandbox.line(&format!("edit in/{name} {clips} --reverse -o {out}"))
    };
    edit("--clip 1", "number").fine();
    edit("--clip CLIP_01 --clip 1", "name").fine();
    assert!(sandbox.read("name") == sandbox.read("number"));
    edit("--clip dance", "none").refused("no clip called `dance`");
}

#[test]
#[ignore = "needs the corpus"]
fn the_role_that_info_prints_names_an_ff7_clip() {
    let file = File::from_bytes(&corpus("ff7").read("models/CLOUD.LZS")).unwrap();
    assert_eq!(file.motion("victory").unwrap().name, "clip_02");
}

#[test]
fn an_error_that_main_returns_reads_as_its_message() {
    let error = File::from_bytes(b"no animation").err().unwrap();
    assert_eq!(format!("{error:?}"), error.to_string());
}

#[test]
fn the_first_clip_of_an_alo_says_which_format_it_got() {
    let (sandbox, _) = with_robot(Format::Ala1);
    sandbox.write("bare/robot.alo", sandbox.read("in/robot.alo"));
    for (folder, is_said) in [("bare", true), ("in", false)] {
        let run = sandbox.line(&format!(
            "retarget in/robot.ala --onto {folder}/robot.alo --as move -o new_{folder}"
        ));
        assert_eq!(run.fine().stderr.contains("so this is ala2"), is_said);
    }
}
