use crate::stage::{FIGURE_ROWS, Stage};
use cast::CHARACTERS;
use puppet::picture::SIDE;

#[test]
fn every_clip_stays_on_the_screen_and_fills_most_of_its_height() {
    let stage = Stage::new(150, 9600).press(1900..2100).press(5000..5200);
    for (frame, figure) in stage
        .with_display()
        .run(CHARACTERS)
        .figures
        .iter()
        .enumerate()
    {
        let rows = figure.iter().map(|&(_, row)| row);
        let (top, bottom) = (rows.clone().min().unwrap(), rows.max().unwrap());
        let what = format!("frame {frame}: rows {top} to {bottom}");
        assert!(
            top > 0 && bottom < FIGURE_ROWS - 1 && bottom - top > 108,
            "{what}"
        );
        assert!(
            figure
                .iter()
                .all(|(column, _)| (1..SIDE - 1).contains(column)),
            "{what}"
        );
    }
}

#[test]
fn all_formats_draw_the_same_figure() {
    let figure = |character| {
        Stage::new(500, 1000)
            .with_display()
            .run(&[character])
            .figures
            .remove(1)
    };
    let first = figure(CHARACTERS[0]);
    for (number, &character) in CHARACTERS.iter().enumerate().skip(1) {
        let apart = first.symmetric_difference(&figure(character)).count();
        assert!(
            apart * 20 < first.len(),
            "character {number}: {apart} of {}",
            first.len()
        );
    }
}

#[test]
fn a_change_of_clip_fades() {
    let figures = |stage: Stage| stage.with_display().run(CHARACTERS).figures;
    let (walking, changing) = (
        figures(Stage::new(50, 700)),
        figures(Stage::new(50, 700).press(200..300)),
    );
    let apart = |frame: usize| {
        walking[frame]
            .symmetric_difference(&changing[frame])
            .count()
    };
    assert_eq!(apart(2), 0);
    assert!(
        apart(3) > 0 && apart(3) * 3 < apart(13),
        "{} {}",
        apart(3),
        apart(13)
    );
}
