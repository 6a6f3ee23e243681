//! Quantising, editing and retiming motion.

use crate::common::*;
use glam::{DQuat, DVec3, EulerRot};
use ossicle::{Animation, Seam, ff7};
use ossicle_encoders::ff7::{Clip, Fault, Key, fit};
use ossicle_encoders::{Cause, Channels, Edit, Motion, Note, Rig, Tolerance, Trs};
use ossicle_test_support::seeded;
use proptest::prelude::*;
use std::f64::consts::TAU;

const STEP: f64 = TAU / 4096.0;

fn rotation([x, y, z]: [f64; 3]) -> DQuat {
    DQuat::from_euler(EulerRot::YXZ, y * STEP, x * STEP, z * STEP)
}

fn stored(angles: [i16; 3]) -> DQuat {
    rotation(angles.map(f64::from))
}

fn steps_between(a: DQuat, b: DQuat) -> f64 {
    2.0 * (a.conjugate() * b).xyz().length().asin() / STEP
}

fn turning(frame_count: usize, rotation: impl Fn(usize) -> DQuat) -> Motion {
    Motion::from_fn(15.0, frame_count, 1, |frame, _| {
        Trs::new(DVec3::ZERO, rotation(frame))
    })
}

fn motion_of(clip: &Clip) -> Motion {
    let bone_count = clip.bone_count();
    Motion::from_fn(15.0, clip.frame_count(), bone_count, |frame, bone| {
        Trs::new(DVec3::ZERO, stored(clip.angles[frame * bone_count + bone]))
    })
}

fn fitted(motion: &Motion, max_error: Option<f64>) -> Result<(Clip, Vec<Note>), Cause> {
    let tolerance = max_error.map_or(Tolerance::default(), |bound| Tolerance::new(bound, 32.0));
    let fitted = fit(&Rig::unparented(motion.bone_count()), motion, tolerance);
    let fitted = fitted.map_err(|error| error.cause)?;
    Ok((fitted.clip, fitted.notes))
}

fn retimed(clip: &Clip, factor: u32, loops: bool) -> Result<Clip, Cause> {
    let seam = if loops { Seam::Open } else { Seam::Closed };
    Ok(clip
        .retimed(factor, seam)
        .map_err(|error| error.cause)?
        .clip)
}

#[test]
fn angles_run_on_through_gimbal_lock_and_past_a_whole_turn() {
    let motion = turning(161, |frame| rotation([32.0 * frame as f64, 301.0, -200.0]));
    let expected: Vec<_> = (0..161).map(|frame| [32 * frame, 301, -200]).collect();
    assert_eq!(fitted(&motion, None).unwrap().0.angles, expected);
}

#[test]
fn noise_in_gimbal_lock_does_not_swing_the_angles() {
    let shake = |frame: usize| DQuat::from_rotation_z(1e-7 * (frame as f64).sin());
    let motion = turning(20, |frame| shake(frame) * rotation([1024.0, 0.0, 77.0]));
    assert_eq!(fitted(&motion, None).unwrap().0.angles, [[1024, 0, 77]; 20]);
}

#[test]
fn a_bound_chooses_the_coarsest_key_that_keeps_it() {
    let motion = motion_of(&noisy_clip(2, 30));
    let key = |bound| fitted(&motion, Some(bound)).map(|(clip, _)| clip.key);
    assert_eq!(
        [1.0, 0.3, 0.05].map(key),
        [Key::Four, Key::Two, Key::Zero].map(Ok)
    );
    let between_steps = turning(1, |_| rotation([0.5, 0.0, 0.0]));
    assert_eq!(
        fitted(&between_steps, Some(0.01)),
        Err(Cause::BoundTooTight(0.0246))
    );
}

#[test]
fn a_clip_past_65535_bytes_is_lowered_with_a_note_or_refused() {
    let (clip, notes) = fitted(&motion_of(&noisy_clip(40, 300)), None).unwrap();
    assert_eq!(clip.key, Key::Two);
    assert_eq!(notes, [Note::AnglesCoarsened { steps: 1024 }]);
    let hopeless = motion_of(&noisy_clip(40, 500));
    assert_eq!(fitted(&hopeless, None), Err(Cause::Ff7(Fault::ClipTooLong)));
}

#[test]
fn a_root_beyond_16_bits_is_refused() {
    let far = Motion::from_fn(15.0, 1, 1, |_, _| {
        Trs::new(DVec3::X * 32_767.5, DQuat::IDENTITY)
    });
    assert_eq!(fitted(&far, None), Err(Cause::ValueOutOfRange));
}

#[test]
fn an_edit_keeps_the_key_and_the_stored_values_of_other_bones() {
    let old = noisy_clip(3, 10).with_key(Key::Four);
    let old_motion = motion_of(&old);
    let edited = Motion::from_fn(15.0, 14, 3, |frame, bone| {
        let mut transform = old_motion.pose(frame.min(9))[bone];
        transform.translation.x = 0.6;
        if bone == 1 && frame >= 4 {
            transform.rotation *= DQuat::from_rotation_x(0.3);
        }
        transform
    });
    let mut touched = [Channels::NONE; 3];
    touched[1].rotation = true;
    let mut tolerance = Tolerance::default();
    tolerance.shell_distance = Some(50.0);
    let new =
        old.refit(&Edit::new(&Rig::unparented(3), &edited, &touched).with_tolerance(tolerance));
    let new = new.unwrap().clip;
    assert_eq!((new.key, new.frame_count()), (Key::Four, 14));
    assert_eq!(new.translations[9..11], [[0; 3], [1, 0, 0]]);
    for (index, &angles) in new.angles.iter().enumerate() {
        let (frame, bone) = (index / 3, index % 3);
        assert!(steps_between(stored(angles), edited.pose(frame)[bone].rotation) < 0.87 * 16.0);
        if frame < 4 || frame < 10 && bone != 1 {
            assert_eq!(angles, old.angles[index], "frame {frame}, bone {bone}");
        }
    }
}

#[test]
fn retiming_refuses_a_clip_that_would_have_to_change_to_fit() {
    let too_long = Err(Cause::Ff7(Fault::ClipTooLong));
    assert_eq!(retimed(&noisy_clip(40, 200), 2, false), too_long);
    assert_eq!(retimed(&noisy_clip(1, 2), u32::MAX, false), too_long);
}

#[test]
fn angles_that_leap_in_gimbal_lock_keep_their_numbers_when_retimed() {
    let angles = vec![[1024, 0, 0], [1024, -2040, 2040], [1024, -4080, 4080]];
    let old = Clip::new(vec![[0; 3]; 3], angles).unwrap();
    let new = retimed(&old, 2, false).unwrap();
    assert!(new.frames().step_by(2).eq(old.frames()));
    let halfway = stored(old.angles[0]).slerp(stored(old.angles[1]), 0.5);
    assert!(steps_between(stored(new.angles[1]), halfway) < 1.0);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_rotation_is_fitted_within_the_bound_that_is_reported(
        angles in prop::collection::vec((-8..8_i32, -1.0..1.0, any::<[i16; 2]>()), 1..30),
    ) {
        // Half of the pitches lie within a step of gimbal lock or of level.
        let motion = turning(angles.len(), |frame| {
            let (eighths, nudge, [y, z]): (_, f64, _) = angles[frame];
            rotation([f64::from(512 * eighths) + nudge, f64::from(y) / 7.0, f64::from(z) / 7.0])
        });
        let rig = Rig::unparented(1);
        let fitted = fit(&rig, &motion, Tolerance::default())?;
        let slot = fitted.clip.encode()?;
        let played = Motion::decode(ff7::Clip::parse(&slot, bones(1))?.cursor(&mut [])?)?;
        for (a, b) in motion.track(0).zip(played.track(0)) {
            prop_assert!(steps_between(a.rotation, b.unit_rotation()) <= 0.867);
        }
        let measured = ossicle_encoders::Deviation::between(&rig, &motion, &played, rig.shell_distance());
        prop_assert!((measured.distance - fitted.deviation.distance).abs() < 1e-6);
    }

    #[test]
    fn retimed_frames_follow_the_shortest_rotation(old in any_clip(), factor in 2..5_usize, loops: bool) {
        let new = retimed(&old, factor as u32, loops).unwrap();
        let (frames, bone_count) = (old.frame_count(), old.bone_count());
        let expected = if loops { frames * factor } else { (frames - 1) * factor + 1 };
        prop_assert_eq!(new.frame_count(), expected);
        for (index, &angles) in new.angles.iter().enumerate() {
            let (frame, bone) = (index / bone_count, index % bone_count);
            let [from, to] = [0, 1].map(|next| old.angles[(frame / factor + next) % frames * bone_count + bone]);
            let wanted = stored(from).slerp(stored(to), (frame % factor) as f64 / factor as f64);
            let leaps = (0..3).any(|axis| (to[axis].wrapping_sub(from[axis]) << 4 >> 4).abs() > 1024);
            let bound = if leaps { 16.0 } else { 0.867 };
            prop_assert!(steps_between(stored(angles), wanted) <= bound);
            if frame % factor == 0 {
                prop_assert_eq!(angles.map(|angle| angle & 4095), from.map(|angle| angle & 4095));
                prop_assert_eq!(new.translations[frame], old.translations[frame / factor]);
            }
        }
    }
}
