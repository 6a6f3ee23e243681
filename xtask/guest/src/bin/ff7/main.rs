//! FF7 decoding and matrices. The inputs are a task, then a skeleton and a pack for each model.

#![no_std]
#![no_main]

mod floats;
mod published;

use core::hint::black_box;
use guest::{input, inputs, measure, output};
use ossicle::ff7::{Angles, Clip, Decoder, Pack, Skeleton, Stream};
use ossicle::math::psx::Matrix;
use ossicle::{Animation, Position, Sample, Transform};

guest::entry!(main);

const MOST_BONES: usize = 64;

fn main() {
    let mut files = inputs().skip(1);
    while let Some((skeleton, pack)) = files.next().zip(files.next()) {
        let pack = measure("open", || Pack::parse(pack, Skeleton::parse(skeleton)?)).unwrap();
        match input(0) {
            b"decode" => decode(&pack),
            b"published" => published::decode(&pack),
            _ => play(&pack),
        }
    }
}

fn decode(pack: &Pack<'static>) {
    let mut angles = [[0; 3]; MOST_BONES];
    let mut clips = pack.clips();
    let open = |clip: Clip<'static>| (clip.decoder(), clip.bone_count());
    while let Some((mut decoder, bone_count)) = measure("open", || clips.next()?.1.ok().map(open)) {
        let angles = &mut angles[..bone_count];
        while let Some(translation) = next_frame(&mut decoder, angles) {
            output("values", &translation);
            output("values", angles);
        }
    }
}

fn next_frame(decoder: &mut Decoder<'_>, angles: &mut [Angles]) -> Option<[i16; 3]> {
    measure("frame", || decoder.next_frame(angles)).unwrap()
}

/// Everything that follows decoding, on the first clip.
fn play(pack: &Pack<'_>) {
    let (clip, slot) = (pack.clip(0).unwrap(), pack.slots().next().unwrap());
    let (skeleton, actor) = (clip.skeleton(), black_box(Matrix::IDENTITY));
    let angles = &mut [[0; 3]; MOST_BONES][..clip.bone_count()];
    let matrices = &mut [Matrix::IDENTITY; MOST_BONES][..clip.bone_count()];
    let pose = &mut [Transform::IDENTITY; MOST_BONES][..clip.bone_count()];
    let mut buffer = [0; 64];
    let mut stream = Stream::new(slot.bytes, slot.bytes.len(), skeleton, &mut buffer).unwrap();
    while let Some(translation) = measure("stream", || stream.next_frame(angles)).unwrap() {
        measure("matrices", || {
            skeleton.matrices(&actor, translation, angles, matrices)
        })
        .unwrap();
        for matrix in &*matrices {
            output("joints", &matrix.translation);
        }
        floats::place(skeleton, translation, angles);
        measure("pose", || skeleton.pose(translation, angles, pose)).unwrap();
    }

    let mut scratch = [0; 3 * MOST_BONES];
    let mut cursor = clip.cursor(&mut scratch).unwrap();
    // Four samples to a frame, as when a clip of 15 frames a second is shown at 60.
    for quarter in 0..4 * cursor.timeline().frame_count {
        let at = Position::new(quarter / 4, quarter << 30);
        measure("sample", || cursor.sample(at, pose)).unwrap();
        output("poses", pose);
    }
}
