use crate::stage::Stage;
use cast::CHARACTERS;
use puppet::Character;

#[test]
fn every_clip_stays_on_the_screen_and_fills_most_of_its_height() {
    for &character in CHARACTERS {
        let stage = Stage::new(50, 9000)
            .press(2000..2100)
            .press(5000..5100)
            .run(&[character]);
        for (frame, picture) in stage.pictures.iter().enumerate() {
            let rows: Vec<_> = picture.figure().iter().map(|&(_, y)| y).collect();
            let (top, bottom) = (*rows.iter().min().unwrap(), *rows.iter().max().unwrap());
            let what = format!("{} frame {frame}: rows {top} to {bottom}", character.format);
            assert!(top >= 0 && bottom < 64 && bottom - top > 32, "{what}");
            assert!(
                picture.0.iter().all(|(x, _)| (0..128).contains(x)),
                "{what}"
            );
        }
    }
}

#[test]
fn all_formats_draw_the_same_figure() {
    let figure = |character| Stage::new(100, 1000).run(&[character]).pictures[9].figure();
    let first = figure(CHARACTERS[0]);
    for &character in &CHARACTERS[1..] {
        let other = figure(character);
        // Each format may stray by a pixel, and FF7 reaches the shoulders by other bones.
        let is_near = |&&(x, y): &&(i32, i32)| {
            (x - 1..=x + 1).any(|x| other.range((x, y - 1)..=(x, y + 1)).count() > 0)
        };
        let (near, all) = (first.iter().filter(is_near).count(), first.len());
        assert!(
            near * 10 >= all * 9,
            "{}: {near} of {all}",
            character.format
        );
    }
}

#[test]
fn the_camera_circles_the_figure() {
    // The walk repeats every 1.2 s, so these are all the same pose.
    let pictures = Stage::new(1200, 2400).run(&CHARACTERS[..1]).pictures;
    assert_ne!(pictures[0].figure(), pictures[1].figure());
}

#[test]
fn a_long_or_odd_name_stays_in_the_caption() {
    let robot = CHARACTERS[0];
    let named = |name| {
        let clips = vec![(name, robot.clips[0].1)].leak();
        Stage::new(20, 20)
            .run(&[Character { clips, ..robot }])
            .pictures
            .remove(0)
    };
    let long = named("歩く, with a name as wide as the screen\nand more");
    assert_eq!(long.figure(), named("").figure());
    assert_ne!(long, named(""));
}
