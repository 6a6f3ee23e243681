//! `preview` of a folder: a GIF for each clip, and their page.

use crate::common::Sandbox;
use crate::library::create_files;
use crate::outputs::decode_gif;
use ossicle_encoders::{Axes, Character, demo};
use ossicle_tools::{Format, gltf};

/// The robot's three clips, in few frames.
fn robot() -> Character {
    demo::scene(&Axes::GLTF, 2.5)
}

fn write(sandbox: &Sandbox, format: Format, path: &str) {
    let robot = robot().carried(&format.axes());
    (create_files(&robot, format, path).iter())
        .for_each(|(path, bytes)| sandbox.write(path, bytes));
}

/// Each text of `page` that stands between `start` and `end`.
fn between<'a>(page: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    Vec::from_iter(
        page.split(start)
            .skip(1)
            .map(|rest| rest.split_once(end).unwrap().0),
    )
}

/// Each heading of the page in `folder`, with the names of its clips and the paths of their GIFs.
fn sections(sandbox: &Sandbox, folder: &str) -> Vec<(String, String, String)> {
    let page = String::from_utf8(sandbox.read(format!("{folder}/index.html"))).unwrap();
    let section = |section| {
        let all = |start, end| between(section, start, end).join(" ");
        (
            all("<h2>", "</h2>"),
            all("<b>", "</b>"),
            all("src=\"", "\""),
        )
    };
    between(&page, "<section>", "</section>")
        .into_iter()
        .map(section)
        .collect()
}

#[test]
fn every_clip_of_a_folder_moves_under_its_name_and_its_character() {
    let sandbox = Sandbox::new();
    write(&sandbox, Format::Ala2, "in/a/hero.ala");
    write(&sandbox, Format::Ff7Psx, "in/b/HERO.LZS");
    write(&sandbox, Format::Acl, "in/c/hero.acl");
    sandbox.write("in/notes.txt", "no clips");
    assert!(
        sandbox
            .line("preview in -o out")
            .fine()
            .stdout
            .ends_with("index.html: 9 clips\n")
    );
    let sections = sections(&sandbox, "out");
    let headings = Vec::from_iter(sections.iter().map(|it| it.0.replace('\\', "/")));
    assert_eq!(
        headings,
        ["a/hero.alo", "b/HERO.LZS", "c/Clips of 16 bones"]
    );
    assert_eq!(sections[2].1, "hero hero_jump hero_wave");
    for (_, _, paths) in &sections {
        let gifs = Vec::from_iter(
            paths
                .split(' ')
                .map(|path| sandbox.read(format!("out/{path}"))),
        );
        assert!(
            gifs.len() == 3 && gifs[0] != gifs[1] && gifs[1] != gifs[2],
            "{paths}"
        );
        assert!(gifs.iter().all(|gif| decode_gif(gif).0 > 10));
    }
    // Its folder would be that of the first in another letter case.
    let wave = sections[1].2.split(' ').nth(1).unwrap();
    assert!(wave.starts_with("HERO_2/"), "{wave}");
    sandbox
        .line("preview in/b/HERO.LZS --clip 1 -o wave.gif")
        .fine();
    assert!(sandbox.read("wave.gif") == sandbox.read(format!("out/{wave}")));
}

#[test]
fn names_stay_text_and_lead_to_no_other_file() {
    let (sandbox, mut robot) = (Sandbox::new(), robot());
    for (motion, name) in robot
        .motions
        .iter_mut()
        .zip(["<img src=x>&lt;", "../é\"#", "..?É'%"])
    {
        motion.name = name.into();
    }
    sandbox.write("a&b.glb", gltf::write(&robot).unwrap());
    sandbox.line("preview a&b.glb -o out/").fine();
    let names = "&lt;img src=x>&amp;lt; ../é\"# ..?É'%";
    let paths = "a_b/_img_src_x__lt_.gif a_b/___%C3%A9__.gif a_b/___%C3%89___2.gif";
    assert_eq!(
        sections(&sandbox, "out"),
        [("a&amp;b.glb".into(), names.into(), paths.into())]
    );
    assert_eq!(
        sandbox.names("out/a_b"),
        ["___É___2.gif", "___é__.gif", "_img_src_x__lt_.gif"]
    );
}

#[test]
fn a_damaged_file_spoils_no_other_and_an_empty_folder_gives_no_page() {
    let sandbox = Sandbox::new();
    sandbox.write("in/notes.txt", "no clips");
    sandbox
        .line("preview in -o out")
        .refused("nothing in it holds clips");
    assert!(!sandbox.path("out").exists());
    sandbox.write("in/robot.glb", gltf::write(&robot()).unwrap());
    sandbox.write("in/cut.ala", "cut");
    sandbox.line("preview in -o out").refused("cut.ala");
    assert_eq!(sections(&sandbox, "out")[0].1, "walk wave jump");
}
