//! The Rust that version 0.1.0's `embed` wrote still compiles and plays.

use ossicle::playback::{Mode, Player};
use ossicle::{Animation, Position, Skeleton, Transform, any};
use ossicle_test_support::released;

fn assert_plays(format: &str, bytes: &[u8], skeleton: Skeleton, bone_count: usize, words: usize) {
    let file = any::File::parse(bytes).unwrap();
    let clip = file.clip(0).unwrap().bind(skeleton).unwrap();
    assert!(
        clip.scratch_len() <= words,
        "its scratch is too short for full speed"
    );

    let (walk, mut scratch) = (released::walk(format), vec![0; words]);
    let mut player = Player::new(clip.cursor(&mut scratch).unwrap(), Mode::Once);
    let [mut pose, mut model] = [(); 2].map(|()| vec![Transform::IDENTITY; bone_count]);
    for frame in 0..walk.frame_count {
        player.seek(Position::at_frame(frame as u32));
        player.sample(&mut pose).unwrap();
        skeleton.model_transforms(&pose, &mut model).unwrap();
        let joints = model
            .iter()
            .map(|bone| bone.translation.map(|it| it.to_bits()));
        assert!(
            released::is_pose_of(&walk, frame, &Vec::from_iter(joints)),
            "frame {frame}"
        );
    }
}

macro_rules! still_plays {
    ($($format:ident),*) => {$(
        mod $format {
            include!(concat!("../released/", stringify!($format), "/hero.rs"));

            #[test]
            fn still_plays() {
                let format = stringify!($format);
                super::assert_plays(format, CLIPS[0].1, SKELETON, BONE_COUNT, SCRATCH_WORDS);
            }
        }
    )*};
}

still_plays!(ff7, x8an, ala2, acl);
