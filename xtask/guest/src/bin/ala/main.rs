//! Plays the ALA clip in input 0 between its frames.

#![no_std]
#![no_main]

mod baseline;

use guest::{input, measure, output};
use ossicle::{Animation, Position, Sample, Transform, Visibility, ala};

guest::entry!(main);

const MOST_BONES: usize = 64;
/// Three eighths of the way to the next frame.
const FRACTION: u32 = 3 << 29;
/// The slow ways of sampling are measured on every so many frames.
const SLOW_STRIDE: usize = 8;

fn main() {
    let clip = measure("parse", || ala::Clip::parse(input(0))).unwrap();
    let places = || (0..clip.frame_count() - 1).map(|frame| Position::new(frame, FRACTION));
    let pose = &mut [Transform::IDENTITY; MOST_BONES][..clip.bone_count()];
    let shown = &mut [Visibility::Untracked; MOST_BONES];

    let mut scratch = [0; 4096];
    let scratch = &mut scratch[..clip.scratch_len()];
    let mut cursor = measure("start", || clip.cursor(scratch)).unwrap();
    for at in places() {
        measure("on_frame", || {
            cursor.sample(Position::at_frame(at.frame()), pose)
        })
        .unwrap();
        measure("between", || cursor.sample(at, pose)).unwrap();
        measure("visibility", || cursor.visibility(at, shown)).unwrap();
        output("poses", pose);
    }

    let mut cold = clip.cursor(&mut []).unwrap();
    let floats = &mut [[0.0; 10]; MOST_BONES][..clip.bone_count()];
    let baseline = baseline::Player::new(&clip);
    for at in places().step_by(SLOW_STRIDE) {
        measure("cold", || cold.sample(at, pose)).unwrap();
        measure("between_f32", || baseline.sample(at, floats));
        output("cold_poses", pose);
        output("f32_poses", floats);
    }
}
