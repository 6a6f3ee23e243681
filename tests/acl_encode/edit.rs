//! Edits and retiming change only what they must.

use crate::common::*;
use ossicle::Seam;
use ossicle_encoders::acl::{Body, Clip, Container, Layout, SubTrack, author};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Cause, Channels, Edit, Motion, Note, Rig, Tolerance, Trs};
use ossicle_test_support::corpus;

const ROTATION: Channels<bool> = Channels {
    rotation: true,
    ..Channels::NONE
};

/// Our own files of every kind: looping and not, stripped and not, one segment and several.
fn files() -> Vec<Vec<u8>> {
    let layouts = [
        (Layout::Named, 15.0),
        (Layout::CivV0, 15.0),
        (Layout::CivV1, 60.0),
    ];
    let authored = layouts
        .map(|(layout, rate)| author(&robot(rate), layout, Tolerance::new(0.1, 3.0)).unwrap());
    let mut files: Vec<_> = authored
        .into_iter()
        .flat_map(|authored| authored.animations)
        .collect();
    files.push(compressed(&swaying(70, 3)).encode().unwrap());
    files
}

fn small_vectors() -> Vec<(String, Vec<u8>)> {
    let corpus = corpus("acl");
    let files = vectors(&corpus)
        .into_iter()
        .map(|name| (corpus.read(&name), name));
    files
        .filter(|(file, name)| file.len() < 30_000 && name != "empty.acl")
        .map(|(file, name)| (name, file))
        .collect()
}

fn own_files() -> Vec<(String, Vec<u8>)> {
    let files = files().into_iter().enumerate();
    Vec::from_iter(files.map(|(number, file)| (format!("file {number}"), file)))
}

fn edit(clip: &Clip, motion: &Motion, bone: usize, touched: Channels<bool>) -> Clip {
    let mut all = vec![Channels::NONE; motion.bone_count()];
    all[bone] = touched;
    clip.refit(&Edit::new(&Rig::unparented(all.len()), motion, &all))
        .unwrap()
        .clip
}

/// Asserts that two transforms differ by no more than floats round, which a small w magnifies.
#[track_caller]
fn assert_same(a: &Trs, b: &Trs, place: (&str, usize, usize)) {
    let size = a.translation.abs().max(a.scale.abs()).max_element();
    let in_w = (6e-8 / a.rotation.w.abs()).min(3e-4);
    assert!(
        gap(a, b) <= 1e-6 + 1.2e-7 * size + in_w,
        "{place:?}: {a:?} {b:?}"
    );
}

#[test]
fn an_edit_that_touches_nothing_gives_the_same_bytes() {
    assert_no_edit_keeps_the_bytes(own_files());
}

fn assert_no_edit_keeps_the_bytes(files: Vec<(String, Vec<u8>)>) {
    for (name, file) in files {
        assert!(
            edit(&decode(&file), &play(&file), 0, Channels::NONE)
                .encode()
                .unwrap()
                == file,
            "{name}"
        );
    }
}

#[test]
fn an_edit_lands_and_the_other_bones_stay() {
    assert_an_edit_lands(own_files());
}

fn assert_an_edit_lands(files: Vec<(String, Vec<u8>)>) {
    for (name, file) in files {
        let (old, bone) = (play(&file), 1);
        let mut wanted = old.clone();
        // Uneven, so that it breaks loops and stripped keys.
        for frame in 0..old.frame_count() {
            let transform = &mut wanted.pose_mut(frame)[bone];
            transform.rotation = DQuat::from_rotation_x(0.5 + (frame as f64).sqrt().sin());
            transform.scale = DVec3::splat(2.0);
        }
        let new = play(
            &edit(
                &decode(&file),
                &wanted,
                bone,
                Channels {
                    scale: true,
                    ..ROTATION
                },
            )
            .encode()
            .unwrap(),
        );
        assert_eq!(new.frame_count(), old.frame_count(), "{name}");
        for frame in 0..old.frame_count() {
            for (number, (new, wanted)) in
                new.pose(frame).iter().zip(wanted.pose(frame)).enumerate()
            {
                if number == bone {
                    assert!(
                        gap(new, wanted) < 2e-5 + 1.2e-7 * new.translation.length(),
                        "{name} {frame}"
                    );
                } else {
                    assert_same(new, wanted, (&name, frame, number));
                }
            }
        }
    }
}

#[test]
fn untouched_sub_tracks_keep_their_integers_and_ranges() {
    let old = compressed(&swaying(70, 3));
    let mut motion = play(&old.encode().unwrap());
    motion.pose_mut(33)[0].rotation = DQuat::from_rotation_z(1.0);
    // As noise from another tool would.
    motion.pose_mut(5)[2].translation.x += 0.001;
    let edited = edit(&Clip::Bare(old.clone()), &motion, 0, ROTATION);
    let new = edited.tracks().unwrap();
    assert_eq!(
        (&new.bones[0][1..], &new.bones[1..]),
        (&old.bones[0][1..], &old.bones[1..])
    );
    for (new, old) in new.segments.iter().zip(&old.segments) {
        assert_eq!(new.runs[1..], old.runs[1..]);
        assert_ne!(new.runs[0], old.runs[0]);
    }
}

#[test]
fn a_clip_may_grow_or_shrink_and_a_constant_may_start_to_move() {
    let file = compressed(&swaying(40, 2)).encode().unwrap();
    let old = play(&file);
    for frame_count in [1, 20, 41, 100] {
        let mut motion = swaying(frame_count, 2);
        (0..frame_count.min(40)).for_each(|it| motion.pose_mut(it).copy_from_slice(old.pose(it)));
        (40..frame_count).for_each(|frame| motion.pose_mut(frame)[1].translation.z = 5.0);
        let edited = edit(&decode(&file), &motion, 0, Channels::NONE);
        let is_animated = matches!(
            edited.tracks().unwrap().bones[1][1],
            SubTrack::Animated { .. }
        );
        assert_eq!(is_animated, frame_count > 40);
        let new = play(&edited.encode().unwrap());
        assert_eq!(new.frame_count(), frame_count);
        for frame in 0..frame_count {
            (0..2).for_each(|bone| {
                assert_same(
                    &new.pose(frame)[bone],
                    &motion.pose(frame)[bone],
                    ("", frame, bone),
                )
            });
        }
    }
}

#[test]
fn an_edit_with_a_bound_keeps_it_in_fewer_bytes() {
    let (rig, old) = (chain(3), Clip::Bare(compressed(&swaying(10, 3))));
    let (motion, touched) = (swaying(60, 3), [Channels::ALL; 3]);
    let file = |tolerance| {
        old.refit(&Edit::new(&rig, &motion, &touched).with_tolerance(tolerance))
            .unwrap()
            .clip
            .encode()
            .unwrap()
    };
    let bounded = file(Tolerance::new(0.1, 3.0));
    assert!(acl_error(&rig, &motion, &play(&bounded), 3.0) <= 0.1);
    assert!(bounded.len() < file(Tolerance::default()).len() * 3 / 4);
}

#[test]
fn a_container_that_holds_the_last_frame_goes_on_holding_it() {
    let body = Body::Compressed(compressed(&swaying(40, 2)));
    let clip = Clip::Contained(Container::new(b"", body, 41, 30.0).unwrap());
    let mut motion = play(&clip.encode().unwrap());
    (0..41).for_each(|frame| motion.pose_mut(frame)[1].rotation = DQuat::IDENTITY);
    let edited = edit(&clip, &motion, 1, ROTATION);
    assert_eq!(
        (
            edited.tracks().unwrap().sample_count(),
            play(&edited.encode().unwrap()).frame_count()
        ),
        (40, 41)
    );
}

#[test]
#[ignore = "needs the corpus"]
fn half_steps_follow_the_widths() {
    let corpus = corpus("acl");
    let half_steps = |name| decode(&corpus.read(name)).tracks().unwrap().half_steps();
    assert!(
        half_steps("format_full.acl")
            .iter()
            .all(|&step| step == Channels::default())
    );
    assert!(half_steps("frames_32.acl")[0].rotation > 0.0);
}

#[test]
fn retiming_keeps_old_frames_and_blends_new_ones() {
    assert_retiming_blends(own_files());
}

fn assert_retiming_blends(files: Vec<(String, Vec<u8>)>) {
    for (name, file) in files {
        let old = play(&file);
        let new = play(
            &decode(&file)
                .retimed(3, Seam::Closed)
                .unwrap()
                .clip
                .encode()
                .unwrap(),
        );
        assert_eq!(
            (new.frame_count(), new.rate),
            (old.frame_count() * 3 - 2, old.rate * 3.0),
            "{name}"
        );
        for frame in 0..new.frame_count() {
            for (bone, new) in new.pose(frame).iter().enumerate() {
                let [before, after] =
                    [frame / 3, frame.div_ceil(3)].map(|frame| old.pose(frame)[bone]);
                let blended = before.lerp(&after, (frame % 3) as f64 / 3.0);
                if frame % 3 == 0 {
                    assert_same(new, &before, (&name, frame, bone));
                } else {
                    assert!(
                        gap(new, &blended) <= 1e-3 + 0.02 * gap(&before, &after),
                        "{name} {frame} {bone}"
                    );
                }
            }
        }
    }
}

#[test]
fn an_open_loop_gains_the_way_back_to_its_start() {
    let motion = swaying(10, 2);
    let retimed = Clip::Bare(compressed(&motion))
        .retimed(2, Seam::Open)
        .unwrap()
        .clip;
    let new = play(&retimed.encode().unwrap());
    assert_eq!(
        (retimed.tracks().unwrap().sample_count(), new.frame_count()),
        (20, 21)
    );
    assert_eq!(new.pose(20), new.pose(0));
    assert!(
        gap(
            &new.pose(19)[0],
            &motion.pose(9)[0].lerp(&motion.pose(0)[0], 0.5)
        ) < 0.01
    );

    let again = retimed.retimed(2, Seam::Open).unwrap().clip;
    assert_eq!(again.tracks().unwrap().frame_count(), 41);
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_take_edits_and_retiming() {
    assert_no_edit_keeps_the_bytes(small_vectors());
    assert_an_edit_lands(small_vectors());
    assert_retiming_blends(small_vectors());
}

#[test]
fn a_loop_is_closed_with_its_closing_frame_in_plain_frames_too() {
    let mut robot = robot(5.0);
    robot.motions[0] = robot.motions[0].clone().opened();
    robot.motions[0].seam = None;
    let file = author(&robot, Layout::CivV0, Tolerance::default())
        .unwrap()
        .animations
        .remove(0);
    let retimed = decode(&file).retimed(2, Seam::Open).unwrap().clip;
    let new = play(&retimed.encode().unwrap());
    assert_eq!((new.duration(), new.pose(12)), (1.2, new.pose(0)));
}

#[test]
fn edits_and_retiming_write_only_the_formats_that_acls_default_decoder_reads() {
    let is_variable = |clip: &Clip| clip.tracks().unwrap().format.flags() & 0xFC == 0x3C;
    let (rig, mut motion) = (chain(2), swaying(20, 2));
    for frame in 0..20 {
        let angle = std::f64::consts::PI - 1e-4 * frame as f64;
        motion.pose_mut(frame)[1].rotation = DQuat::from_rotation_y(angle);
    }
    let near_half_turn = Clip::Bare(compressed(&motion));
    assert!(is_variable(
        &near_half_turn.retimed(2, Seam::Closed).unwrap().clip
    ));
    let exact =
        Edit::new(&rig, &motion, &[Channels::ALL; 2]).with_tolerance(Tolerance::new(1e-5, 3.0));
    assert!(matches!(
        near_half_turn.refit(&exact).unwrap_err().cause,
        Cause::BoundTooTight(_)
    ));

    let mut full = compressed(&swaying(1, 2));
    full.format = ossicle::acl::Format::new(10, full.format.flags() & !0xFC);
    let full = Clip::Bare(full);
    let retimed = full.retimed(2, Seam::Closed).unwrap();
    assert!(is_variable(&retimed.clip) && retimed.notes == [Note::FormatsMadeVariable]);
    assert!(is_variable(&edit(&full, &motion, 1, ROTATION)));
}
