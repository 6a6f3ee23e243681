//! `demo`, `dump --fps`, `preview` and `embed`, which treat all formats alike.

use crate::common::{Run, Sandbox, ossicle};
use crate::library::create_files;
use ossicle_encoders::{Axes, Rig, demo};
use ossicle_tools::Format;
use std::process::Command;

#[test]
fn the_demo_leaves_files_of_every_format_that_verify() {
    let sandbox = Sandbox::new();
    let report = ossicle!(sandbox, "demo", "-o", "out").fine().stdout;
    assert_eq!(
        report.matches("3 of 3 clips").count() + report.matches("1 of 1 clips").count(),
        9,
        "{report}"
    );
    let info = ossicle!(sandbox, "info", "out").fine().stdout;
    for format in Format::GAMES {
        assert!(info.contains(&format!(": {format}, ")), "{format}");
    }
    ossicle!(sandbox, "verify", "out").fine();
    assert!(sandbox.read("out/robot.gif").starts_with(b"GIF89a"));
}

#[test]
fn at_twice_the_rate_every_other_sample_is_a_frame_and_the_rest_lie_between() {
    for format in [Format::Ff7, Format::X8an, Format::Ala2, Format::Acl] {
        let sandbox = Sandbox::new();
        let path = sandbox.robot(format, "");
        let hips = |rate: &str| {
            let rate_flag = if format == Format::X8an {
                "--rate=15"
            } else {
                "--clip=0"
            };
            let rows = ossicle!(
                sandbox, "dump", path, "--clip", "0", rate_flag, "--fps", rate
            )
            .fine()
            .rows();
            rows.into_iter()
                .filter(|row| row[2] == 0.0)
                .collect::<Vec<_>>()
        };
        let (frames, doubled) = (hips("15"), hips("30"));
        // FF7 leaves out the frame that closes a loop.
        let count = if format == Format::Ff7 { 18 } else { 19 };
        assert_eq!(
            (frames.len(), doubled.len()),
            (count, 2 * count - 1),
            "{format}"
        );
        for (frame, pair) in frames.windows(2).enumerate() {
            assert_eq!(doubled[2 * frame][2..], pair[0][2..], "{format}");
            assert!(
                (doubled[2 * frame + 1][4] - pair[0][4].midpoint(pair[1][4])).abs() < 1e-4,
                "{format}"
            );
        }
    }
}

#[test]
fn a_clip_that_is_not_there_is_named() {
    let sandbox = Sandbox::new();
    let path = sandbox.robot(Format::Ff7, "");
    let run = ossicle!(sandbox, "dump", path, "--clip", "0", "--clip", "7").refused("no clip 7");
    assert_eq!(run.stdout, "");
}

/// The total delay, and the first picture's red, green, blue and alpha.
pub fn decode_gif(bytes: &[u8]) -> (u16, Vec<[u8; 4]>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let pictures: Vec<_> = options
        .read_info(bytes)
        .unwrap()
        .into_iter()
        .map(Result::unwrap)
        .collect();
    (
        pictures.iter().map(|picture| picture.delay).sum(),
        pictures[0].buffer.as_chunks().0.to_vec(),
    )
}

#[test]
fn a_preview_is_upright_framed_and_on_time_in_every_space() {
    for format in [Format::Ff7Psx, Format::X8pc, Format::Ala1] {
        let sandbox = Sandbox::new();
        let path = sandbox.robot(format, "");
        let rate_flag = if format == Format::X8pc {
            "--rate=15"
        } else {
            "--force"
        };
        ossicle!(sandbox, "preview", path, rate_flag, "-o", "walk.gif").fine();
        let (centiseconds, pixels) = decode_gif(&sandbox.read("walk.gif"));
        assert_eq!(
            centiseconds, 120,
            "a lap of 18 frames at 15 a second, in {format}"
        );
        let rows: Vec<_> = pixels.chunks(320).collect();
        let is_drawn = |row: &&[[u8; 4]]| row.iter().any(|pixel| *pixel != pixels[0]);
        let top = rows.iter().position(is_drawn).unwrap();
        let bottom = rows.iter().rposition(is_drawn).unwrap();
        assert!(
            top > 0 && bottom < 319 && bottom - top > 240,
            "{format}: rows {top} to {bottom}"
        );
        let is_amber = |&[red, _, blue, _]: &[u8; 4]| red > blue.saturating_add(60);
        assert!(
            rows[top + 4].iter().any(is_amber),
            "{format}: the antenna is on top"
        );
    }
}

#[test]
fn a_figure_that_is_hidden_throughout_gives_a_plain_background() {
    let (sandbox, mut robot) = (Sandbox::new(), demo::scene(&Axes::ALA, 2.5));
    for frame in 0..robot.motions[0].frame_count() {
        robot.motions[0]
            .visibility_mut(frame)
            .fill(ossicle::Visibility::Hidden);
    }
    for (path, bytes) in crate::library::create_files(&robot, Format::Ala2, "robot.ala") {
        sandbox.write(path, bytes);
    }
    sandbox.line("preview robot.ala -o a.gif").fine();
    let (_, pixels) = decode_gif(&sandbox.read("a.gif"));
    assert!(pixels.iter().all(|&pixel| pixel == [196, 208, 220, 255]));
}

#[test]
fn embedded_c_compiles_and_gives_back_names_and_bytes() {
    const NAME: &str = "=a,\"b\"\\??/\x1B1é*/";
    let sandbox = Sandbox::new();
    let mut scene = demo::scene(&Axes::ALA, 15.0);
    let mut bones = scene.rig.bones().to_vec();
    bones[2].name = NAME.into();
    scene.rig = Rig::new(bones).unwrap();
    scene.motions.truncate(1);
    let created = create_files(&scene, Format::Ala2, "hero.ala");
    created
        .iter()
        .for_each(|(path, bytes)| sandbox.write(path, bytes));

    let report = ossicle!(
        sandbox,
        "embed",
        "hero.ala",
        "--lang",
        "c",
        "-o",
        "my hero.h"
    )
    .fine()
    .stdout;
    assert!(
        report.starts_with("flash: ")
            && report.contains("RAM: ")
            && report.ends_with("include ala\n"),
        "{report}"
    );
    sandbox.write(
        "main.c",
        r#"#include "my hero.h"
        #include <stdio.h>
        int main(void) {
            FILE *copy = fopen("copy.ala", "wb");
            fwrite(my_hero_clips[0].bytes, 1, my_hero_clips[0].len, copy);
            for (int bone = 0; bone < MY_HERO_BONE_COUNT; bone++) puts(my_hero_bone_names[bone]);
            return fclose(copy);
        }"#,
    );
    let in_sandbox = |program: &str| {
        let mut command = Command::new(program);
        command.current_dir(sandbox.path(""));
        command
    };
    Run::of(in_sandbox("cc").args(["-std=c99", "-pedantic", "-Wall", "-Werror", "main.c"])).fine();
    assert!(
        Run::of(&mut in_sandbox("./a.out"))
            .fine()
            .stdout
            .lines()
            .any(|name| name == NAME)
    );
    assert_eq!(sandbox.read("copy.ala"), sandbox.read("hero.ala"));

    ossicle!(
        sandbox, "embed", "hero.ala", "--lang", "rust", "-o", "hero.rs"
    )
    .fine();
    let rust = String::from_utf8(sandbox.read("hero.rs")).unwrap();
    assert!(rust.contains(r#"b"=a,\"b\"\\??/\x1b1\xc3\xa9*/","#));
    let raw = ossicle!(sandbox, "dump", "hero.ala", "--raw").fine().stdout;
    assert!(!raw.contains('\x1B') && !raw.contains(",=") && !raw.contains(",\"="));
}

#[test]
fn an_output_that_ends_in_a_slash_is_a_folder_whether_or_not_it_exists() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ff7Psx, "");
    sandbox.line("export robot.lzs -o edit.glb").fine();
    for (command, file) in [
        ("edit robot.lzs --clip 1 --reverse", Some("robot.lzs")),
        ("import edit.glb --into robot.lzs", Some("robot.lzs")),
        ("retime robot.lzs --factor 2", Some("robot.lzs")),
        (
            "retarget edit.glb --clip 0 --onto robot.lzs --as 1",
            Some("robot.lzs"),
        ),
        ("convert robot.lzs --to x8pc", Some("robot.x8pc")),
        ("export robot.lzs", Some("robot.glb")),
        ("preview robot.lzs --clip 0", Some("index.html")),
        ("embed robot.lzs --lang c", None),
    ] {
        let folder = command.split(' ').next().unwrap();
        let run = sandbox.line(&format!("{command} -o {folder}/"));
        match file {
            Some(file) => assert!(sandbox.path(folder).join(file).is_file(), "{run:?}"),
            None => {
                run.refused("this is a folder");
                assert!(!sandbox.path(folder).exists());
            }
        }
    }
}
