//! Samples the clip in input 0: cold at the positions in input 1, then with scratch at those in
//! input 2. The clip starts after as many bytes as input 3 has.

#![no_std]
#![no_main]

use guest::{input, input_as, measure, output};
use ossicle::acl::Clip;
use ossicle::fixed::types::U32F32;
use ossicle::{Animation, Position, Sample, Transform};

guest::entry!(main);

const MOST_BONES: usize = 512;
const MOST_SCRATCH: usize = 20 * 1024;

fn main() {
    let mut pose = [Transform::IDENTITY; MOST_BONES];
    let mut scratch = [0; MOST_SCRATCH];
    let bytes = &input(0)[input(3).len()..];
    let clip = measure("parse", || Clip::parse(bytes)).unwrap();
    let pose = &mut pose[..clip.bone_count()];
    play(
        "cold",
        &mut clip.cursor(&mut []).unwrap(),
        input_as(1),
        pose,
    );
    let scratch = &mut scratch[..clip.scratch_len()];
    let mut cursor = measure("cursor", || clip.cursor(scratch)).unwrap();
    play("forward", &mut cursor, input_as(2), pose);
}

fn play(span: &str, cursor: &mut impl Sample, positions: &[u64], pose: &mut [Transform]) {
    for &bits in positions {
        let at = Position::from_fixed(U32F32::from_bits(bits));
        assert!(measure(span, || cursor.sample(at, pose).is_ok()));
        output(span, pose);
    }
}
