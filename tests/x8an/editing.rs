use crate::samples::{clips, first_model, poses, slide, unit_rotations};
use ossicle::x8an::{self as view, Event};
use ossicle::{Animation, Seam, Transform};
use ossicle_encoders::glam::DVec3;
use ossicle_encoders::x8an::{Action, AnimationChunk, Bone, Clip, Fault, Instruction, Key, Model};
use ossicle_encoders::{Cause, Channels, Edit, Motion, Rig};
use ossicle_test_support::seeded;
use proptest::{collection::vec, prelude::*};

/// Actions, as (first frame, frames), each with an event on its last frame.
fn chunk(clip: Clip, ranges: &[(u16, u16)]) -> AnimationChunk {
    let action = |&(first_frame, frame_count): &(u16, u16)| {
        let mut action = Action::default();
        (action.first_frame, action.frame_count) = (first_frame, frame_count);
        action.events = vec![Event {
            frame: first_frame + frame_count - 1,
            code: 6,
        }];
        action
    };
    let mut chunk = AnimationChunk::default();
    (chunk.clip, chunk.actions) = (clip, ranges.iter().map(action).collect());
    chunk
}

fn encode(chunk: &AnimationChunk) -> Vec<u8> {
    let mut model = Model::default();
    model.meshes.program = [Instruction::Open, Instruction::Close].repeat(chunk.clip.bones.len());
    model.animation = chunk.clone();
    model.encode().unwrap()
}

/// What an action looks like from outside: its poses and its events.
fn performance(chunk: &AnimationChunk, action: usize) -> (Motion, Vec<Event>) {
    let bytes = encode(chunk);
    let clip = first_model(&bytes).action_clip(action).unwrap();
    (
        Motion::decode(clip.cursor(&mut []).unwrap()).unwrap(),
        clip.events().collect(),
    )
}

fn play(clip: &Clip) -> Vec<Vec<Transform>> {
    poses(view::Clip::parse(&clip.encode().unwrap()).unwrap())
}

fn ranges(chunk: &AnimationChunk) -> Vec<(u16, u16)> {
    chunk
        .actions
        .iter()
        .map(|action| (action.first_frame, action.frame_count))
        .collect()
}

/// Hands `apply` an edit of translations alone.
fn edit<T>(motion: &Motion, apply: impl FnOnce(&Edit<'_>) -> T) -> T {
    let moved = Channels {
        translation: true,
        ..Channels::NONE
    };
    let rig = Rig::unparented(motion.bone_count());
    apply(&Edit::new(&rig, motion, &vec![moved; rig.bone_count()]))
}

fn along_x(places: &[f64]) -> Motion {
    Motion::from_fn(30.0, places.len(), 1, |frame, _| ossicle_encoders::Trs {
        translation: DVec3::X * places[frame],
        ..Default::default()
    })
}

/// Equal but for the rounding of values that had to be stored between keys.
fn is_close(a: &Motion, b: &Motion) -> bool {
    let mut bones = a.poses().flatten().zip(b.poses().flatten());
    a.frame_count() == b.frame_count()
        && bones.all(|(a, b)| {
            let turn = a.unit_rotation().angle_between(b.unit_rotation());
            a.translation.abs_diff_eq(b.translation, 5e-5)
                && a.scale.abs_diff_eq(b.scale, 5e-5)
                && turn < 3e-4
        })
}

fn three_in_a_row() -> AnimationChunk {
    chunk(
        slide(&[(1, 0), (3, 2), (5, 0), (7, 4)]),
        &[(1, 3), (3, 3), (5, 3)],
    )
}

#[test]
fn an_edit_that_keeps_the_shared_ends_moves_nothing() {
    let mut chunk = three_in_a_row();
    chunk = edit(&along_x(&[2.0, 9.0, 0.0]), |edit| chunk.refit(1, edit))
        .unwrap()
        .clip;
    assert_eq!(ranges(&chunk), [(1, 3), (3, 3), (5, 3)]);
    assert_eq!(chunk.clip, slide(&[(1, 0), (3, 2), (4, 9), (5, 0), (7, 4)]));
}

#[test]
fn a_longer_action_moves_later_ones_and_their_events_but_no_external_one() {
    let mut chunk = three_in_a_row();
    chunk.actions.push(chunk.actions[2].clone());
    chunk.actions[3].is_external = true;
    chunk = edit(&along_x(&[2.0, 9.0, 1.0, 5.0, 0.0]), |edit| {
        chunk.refit(1, edit)
    })
    .unwrap()
    .clip;
    assert_eq!(ranges(&chunk), [(1, 3), (3, 5), (7, 3), (5, 3)]);
    assert_eq!(
        Vec::from_iter(chunk.actions.iter().map(|action| action.events[0].frame)),
        [3, 5, 9, 7]
    );
    assert_eq!(
        edit(&along_x(&[0.0]), |edit| chunk.refit(3, edit)),
        Err(Fault::ActionNotEmbedded(3).into())
    );
}

#[test]
fn a_changed_end_is_parted_from_the_action_that_shared_it() {
    let mut chunk = three_in_a_row();
    chunk = edit(&along_x(&[7.0, 7.0, 7.0]), |edit| chunk.refit(1, edit))
        .unwrap()
        .clip;
    assert_eq!(ranges(&chunk), [(1, 3), (4, 3), (7, 3)]);
}

#[test]
fn retiming_an_open_loop_leads_back_toward_its_start() {
    let clip = slide(&[(1, 0), (2, 6)])
        .retimed(3, Seam::Open)
        .unwrap()
        .clip;
    assert_eq!(
        Vec::from_iter(
            play(&clip)
                .iter()
                .map(|pose| pose[0].translation[0].round())
        ),
        [0, 2, 4, 6, 4, 2]
    );

    let chunk = three_in_a_row().retimed(3, Seam::Open).unwrap().clip;
    let places = |action| {
        Vec::from_iter(
            performance(&chunk, action)
                .0
                .track(0)
                .map(|it| (it.translation.x * 3.0).round()),
        )
    };
    assert_eq!(places(0), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 4.0, 2.0]);
    assert_eq!(places(1), [6.0, 5.0, 4.0, 3.0, 2.0, 1.0, 0.0, 2.0, 4.0]);
}

#[test]
fn retiming_past_the_last_frame_is_refused() {
    let error = slide(&[(30_000, 0)]).retimed(3, Seam::Closed).unwrap_err();
    assert_eq!(
        (error.cause, error.bone, error.frame),
        (Cause::X8an(Fault::FrameOutOfRange), Some(0), Some(90_000))
    );
}

fn clips_with_bones() -> impl Strategy<Value = Clip> {
    clips(40, unit_rotations()).prop_filter("a bone", |clip| !clip.bones.is_empty())
}

/// Actions that overlap, touch or stand apart.
fn chunks() -> impl Strategy<Value = AnimationChunk> {
    let range = (0..8u16, 0..3u16).prop_map(|(start, len)| (5 * start, 5 * len + 1));
    (clips_with_bones(), vec(range, 1..5)).prop_map(|(clip, ranges)| chunk(clip, &ranges))
}

/// `motion` cut or held to `frames`, with its translations halved.
fn changed(motion: &Motion, frames: usize) -> Motion {
    Motion::from_fn(30.0, frames, motion.bone_count(), |frame, bone| {
        let mut transform = motion.pose(frame.min(motion.frame_count() - 1))[bone];
        transform.translation /= 2.0;
        transform
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_edited_action_plays_the_edit_and_no_other_changes(before in chunks(), frames in 1..16usize) {
        let motion = changed(&performance(&before, 0).0, frames);
        let after = edit(&motion, |edit| before.refit(0, edit)).unwrap().clip;
        let (played, events) = performance(&after, 0);
        prop_assert!(is_close(&played, &motion));
        prop_assert_eq!(usize::from(events[0].frame) + 1, frames.min(before.actions[0].frame_count.into()));
        for action in 1..before.actions.len() {
            let (old, new) = (performance(&before, action), performance(&after, action));
            prop_assert!(is_close(&old.0, &new.0) && old.1 == new.1, "action {}", action);
        }
    }

    #[test]
    fn untouched_channels_keep_their_keys(before in clips_with_bones()) {
        let bytes = before.encode().unwrap();
        let motion = Motion::decode(view::Clip::parse(&bytes).unwrap().cursor(&mut []).unwrap()).unwrap();
        let after = edit(&changed(&motion, motion.frame_count()), |edit| before.refit(edit)).unwrap().clip;
        for (old, new) in before.bones.iter().zip(&after.bones) {
            prop_assert_eq!((&old.rotation, &old.scale), (&new.rotation, &new.scale));
        }
    }

    #[test]
    fn a_cropped_clip_plays_its_range(chunk in chunks()) {
        let (first, count) = ranges(&chunk)[0];
        let mut clip = chunk.clip.clone();
        // A key on frame 0 makes the clip's frames those of the timeline.
        clip.bones.push(Bone { scale: vec![Key { frame: 0, value: Default::default() }, Key { frame: first + count, value: Default::default() }], ..Bone::default() });
        let bytes = clip.cropped(first..=first + count - 1).unwrap().encode().unwrap();
        let played = Motion::decode(view::Clip::parse(&bytes).unwrap().cursor(&mut []).unwrap()).unwrap();
        prop_assert!(is_close(&played.of_bones(0..chunk.clip.bones.len()), &performance(&chunk, 0).0));
    }

    #[test]
    fn retiming_keeps_every_old_frame_and_event(before in chunks()) {
        let after = before.retimed(3, Seam::Closed).unwrap().clip;
        let (old, new) = (performance(&before, 0), performance(&after, 0));
        prop_assert_eq!(new.0.frame_count(), 3 * old.0.frame_count() - 2);
        prop_assert!(new.0.poses().step_by(3).eq(old.0.poses()));
        prop_assert_eq!(new.1[0].frame, 3 * old.1[0].frame);
    }
}
