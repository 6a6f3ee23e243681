//! From a file to its skeleton, a clip, a player and FF7's decoder. What fails to open is used all the same.

use crate::{about, assert_status, opened, posing, written};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use ossicle::ff7::lzs;
use ossicle::math::psx;
use ossicle::{Animation, Error, Joint, Sample, Skeleton, Transform, Visibility, any, playback};
use ossicle_capi::{clip::*, ff7::*, file::*, player::*, skeleton::*, status::*};
use ossicle_capi::{sizes::ossicle_size_of, storage::OSSICLE_KIND_SKELETON};
use ossicle_fuzz::animating::{MODES, Magnitude, position};
use ossicle_fuzz::{MOST_BONES, dirty_scratch};
use std::{mem, ptr};

/// In the order of their numbers in C, from 1.
const FORMATS: [any::Format; 6] = {
    use any::Format::*;
    [Ff7, Ff7Psx, X8an, X8pc, Ala, Acl]
};
const MOST_CALLS: usize = 16;

type Bones = (Vec<u16>, Vec<Transform>);

pub unsafe fn check(bytes: &[u8], choices: &mut Unstructured<'_>) -> Result<()> {
    let (start, len) = (bytes.as_ptr().cast(), bytes.len());
    let (format, index) = (
        choices.int_in_range(0..=FORMATS.len())?,
        choices.int_in_range(0..=2)?,
    );
    let (is_bound, mode) = (
        !choices.arbitrary::<bool>()?,
        choices.choose_index(MODES.len())?,
    );
    let capacity = MOST_BONES >> choices.int_in_range(0..=7)?;
    let is_reparented: bool = choices.arbitrary()?;
    // SAFETY: the header allows an object of zeros, and the caller's promises are kept.
    unsafe {
        let mut c_file = mem::zeroed();
        let status = ossicle_file_open(&mut c_file, size_of::<File>(), start, len, format as u32);
        let parsed = match format.checked_sub(1) {
            Some(format) => any::File::parse_as(bytes, FORMATS[format]),
            None => any::File::parse(bytes),
        };
        let file = opened(status, &c_file, Some(parsed));
        let mut info = mem::zeroed();
        assert_status(
            ossicle_file_describe(&c_file, &mut info),
            file.map(|_| Ok(())),
        );
        match file {
            Some(file) => assert_eq!(
                (FORMATS[info.format as usize - 1], info.clip_count),
                (file.format(), file.clip_count())
            ),
            None => open_as_another_kind(bytes, capacity, choices),
        }

        let (mut c_skeleton, mut room) = (mem::zeroed(), room(capacity));
        let size = ossicle_size_of(OSSICLE_KIND_SKELETON);
        let status = ossicle_skeleton_open_file(
            &mut c_skeleton,
            size,
            &c_file,
            index,
            room.0.as_mut_ptr(),
            room.1.as_mut_ptr(),
            capacity,
        );
        let bones = file.map(|file| bones(file.joints(index)?, capacity));
        let mut skeleton = opened(status, &c_skeleton, bones.as_ref().map(skeleton));

        // The same bones in any hierarchy, whose parents may follow their children or form a cycle.
        let mut parents = skeleton.map_or(Vec::new(), |it| it.parents().to_vec());
        if let Some(rest) = skeleton.map(|it| it.rest()).filter(|_| is_reparented) {
            for parent in &mut parents {
                *parent = choices.int_in_range(0..=rest.len() as u16)?.wrapping_sub(1);
            }
            let status = ossicle_skeleton_open(
                &mut c_skeleton,
                size,
                parents.as_ptr(),
                rest.as_ptr(),
                rest.len(),
            );
            skeleton = opened(status, &c_skeleton, Some(Skeleton::new(&parents, rest)));
        }
        if choices.arbitrary()? {
            assert_status(
                ossicle_skeleton_assume_bound(&mut c_skeleton),
                skeleton.map(|_| Ok(())),
            );
            skeleton = skeleton.map(Skeleton::assume_bound);
        }
        let mut bone_count = 0;
        assert_status(
            ossicle_skeleton_bone_count(&c_skeleton, &mut bone_count),
            skeleton.map(|_| Ok(())),
        );
        assert_eq!(bone_count, skeleton.map_or(0, |it| it.bone_count()));

        let mut c_clip = mem::zeroed();
        let bound_to = if is_bound { &c_skeleton } else { ptr::null() };
        let status = ossicle_clip_open(&mut c_clip, size_of::<Clip>(), &c_file, index, bound_to);
        let clip = file.and_then(|file| match file.clip(index) {
            Ok(clip) if is_bound => Some(clip.bind(skeleton?)),
            clip => Some(clip),
        });
        let clip = opened(status, &c_clip, clip.map(|clip| clip?.timeline().and(clip)));
        let mut info = mem::zeroed();
        assert_status(
            ossicle_clip_describe(&c_clip, &mut info),
            clip.map(|_| Ok(())),
        );
        assert_eq!(
            (info.bone_count, info.scratch_words),
            clip.map_or((0, 0), |clip| (clip.bone_count(), clip.scratch_len()))
        );
        if info.bone_count > MOST_BONES {
            return Ok(());
        }
        decode_ff7(&c_clip, clip, choices);

        let words = about(info.scratch_words, choices);
        let (mut c_player, mut c_scratch, mut scratch) = (
            mem::zeroed(),
            dirty_scratch(words + 1),
            dirty_scratch(words),
        );
        let status = ossicle_player_open(
            &mut c_player,
            size_of::<Player>(),
            &c_clip,
            mode as u32,
            c_scratch.as_mut_ptr(),
            words,
        );
        let player = clip.map(|clip| {
            Ok(playback::Player::new(
                clip.cursor(&mut scratch)?,
                MODES[mode],
            ))
        });
        let mut player = opened(status, &c_player, player);

        let mut pose = vec![Transform::IDENTITY; info.bone_count];
        for _ in 0..MOST_CALLS {
            match choices.arbitrary()? {
                true => posing::call(&c_skeleton, skeleton, &mut pose, choices)?,
                false => call(&mut c_player, player.as_mut(), &mut pose, choices)?,
            }
        }
        assert_eq!(c_scratch[words..], dirty_scratch(1));
    }
    Ok(())
}

unsafe fn call(
    c: &mut Player,
    mut player: Option<&mut playback::Player<any::Cursor<'_, '_>>>,
    pose: &mut [Transform],
    choices: &mut Unstructured<'_>,
) -> Result<()> {
    let (amount, len): (Magnitude, _) = (choices.arbitrary()?, about(pose.len(), choices));
    let rust = player.as_deref_mut();
    // SAFETY: the caller's promises are kept.
    unsafe {
        match choices.int_in_range(0..=6)? {
            0 => {
                let advance = |player: &mut playback::Player<_>| {
                    player.advance(amount.unsigned());
                    Ok(if player.is_finished() {
                        OSSICLE_FINISHED
                    } else {
                        OSSICLE_OK
                    })
                };
                assert_status(
                    ossicle_player_advance(c, amount.unsigned()),
                    rust.map(advance),
                );
            }
            1 => {
                let at = position(choices.arbitrary()?, amount.unsigned());
                assert_status(
                    ossicle_player_seek(c, at.to_fixed().to_bits()),
                    rust.map(|it| it.seek(at)).map(Ok),
                );
            }
            2 => {
                let speed = amount.fixed();
                assert_status(
                    ossicle_player_set_speed(c, speed.to_bits()),
                    rust.map(|it| it.set_speed(speed)).map(Ok),
                );
            }
            3 => match (amount.unsigned() % 4, rust) {
                (3, Some(_)) => assert_eq!(ossicle_player_set_mode(c, 3), OSSICLE_BAD_ARGUMENT),
                (mode, rust) => assert_status(
                    ossicle_player_set_mode(c, mode),
                    rust.map(|it| it.set_mode(MODES[mode as usize])).map(Ok),
                ),
            },
            4 => {
                let c =
                    |bones: *mut Visibility, len| ossicle_player_visibility(c, bones.cast(), len);
                written(
                    &vec![Visibility::Untracked; len],
                    Visibility::Hidden,
                    c,
                    |bones| Some(rust?.visibility(bones)),
                );
            }
            _ => {
                let c = |pose, len| ossicle_player_sample(c, pose, len);
                let sampled = written(&vec![Transform::IDENTITY; len], posing::GUARD, c, |pose| {
                    Some(rust?.sample(pose))
                });
                pose.iter_mut()
                    .zip(sampled)
                    .for_each(|(bone, sampled)| *bone = sampled);
            }
        }
        let (mut at, mut missing) = (0, 0);
        ossicle_player_position(c, &mut at);
        ossicle_player_missing_scratch(c, &mut missing);
        if let Some(player) = player {
            assert_eq!(at, player.position().to_fixed().to_bits());
            assert_eq!(missing, player.cursor().missing_scratch().unwrap_or(0));
        }
    }
    Ok(())
}

unsafe fn decode_ff7(c_clip: &Clip, clip: Option<any::Clip<'_>>, choices: &mut Unstructured<'_>) {
    // SAFETY: the header allows an object of zeros, and the caller's promises are kept.
    unsafe {
        let mut c = mem::zeroed();
        let status = ossicle_ff7_decoder_open(&mut c, size_of::<Decoder>(), c_clip);
        let Some(any::Clip::Ff7(clip)) = clip else {
            return assert_eq!(
                status,
                clip.map_or(OSSICLE_NOT_OPEN, |_| OSSICLE_UNKNOWN_FORMAT)
            );
        };
        let (mut decoder, mut angles) = (
            clip.decoder(),
            vec![[0; 3]; about(clip.bone_count(), choices)],
        );
        let (mut c_root, mut root) = ([0; 3], [0; 3]);
        for _ in 0..MOST_CALLS / 2 {
            let next = |angles: *mut [i16; 3], len| {
                ossicle_ff7_next_frame(&mut c, c_root.as_mut_ptr(), angles.cast(), len)
            };
            angles = written(&angles, [7; 3], next, |angles| {
                let status = |frame: Option<_>| {
                    frame
                        .map(|frame| root = frame)
                        .map_or(OSSICLE_FINISHED, |()| OSSICLE_OK)
                };
                Some(decoder.next_frame(angles).map(status))
            });
            assert_eq!(c_root, root);
        }
        let identity = psx::Matrix::IDENTITY;
        written(
            &vec![identity; angles.len()],
            identity,
            |matrices, len| {
                ossicle_ff7_matrices(
                    &c,
                    ptr::null(),
                    root.as_ptr(),
                    angles.as_ptr().cast(),
                    matrices,
                    len,
                )
            },
            |matrices| Some(clip.skeleton().matrices(&identity, root, &angles, matrices)),
        );
    }
}

/// Tries bytes that hold no clips as a model, and as packed.
unsafe fn open_as_another_kind(bytes: &[u8], capacity: usize, choices: &mut Unstructured<'_>) {
    let (start, len) = (bytes.as_ptr().cast(), bytes.len());
    let models = [
        (
            OSSICLE_FORMAT_FF7,
            ossicle::ff7::Skeleton::parse(bytes).and_then(|it| bones(it.joints(), capacity)),
        ),
        (
            OSSICLE_FORMAT_ALA,
            ossicle::ala::Model::parse(bytes).and_then(|it| bones(it.joints(), capacity)),
        ),
    ];
    // SAFETY: the header allows an object of zeros, and the caller's promises are kept.
    unsafe {
        for (format, bones) in models {
            let (mut c, mut room) = (mem::zeroed(), room(capacity));
            let size = size_of_val(&c);
            let status = ossicle_skeleton_open_model(
                &mut c,
                size,
                start,
                len,
                format,
                room.0.as_mut_ptr(),
                room.1.as_mut_ptr(),
                capacity,
            );
            if let Some(skeleton) = opened(status, &c, Some(skeleton(&bones))) {
                assert!(
                    room.0.starts_with(skeleton.parents()) && room.1.starts_with(skeleton.rest())
                );
            }
        }
        let c = |len: *mut usize, _| ossicle_ff7_unpacked_len(start, bytes.len(), len);
        let needed = written(&[0], 1, c, |len| {
            Some(lzs::unpacked_len(bytes).map(|needed| len[0] = needed))
        });
        let c = |buffer: *mut u8, capacity| ossicle_ff7_unpack(start, len, buffer.cast(), capacity);
        written(&vec![0; about(needed[0], choices)], 0xA5, c, |buffer| {
            Some(lzs::unpack(bytes, buffer).map(drop))
        });
    }
}

fn room(capacity: usize) -> Bones {
    (vec![0; capacity], vec![Transform::IDENTITY; capacity])
}

/// The arrays that C fills, and whether the format's clips hold whole poses.
fn bones<'a>(
    joints: impl Iterator<Item = Joint<'a>>,
    capacity: usize,
) -> Result<(Bones, bool), Error> {
    let joints = Vec::from_iter(joints);
    let (parents, rest) = (joints.iter())
        .map(|joint| (joint.parent.unwrap_or(Skeleton::NO_PARENT), joint.rest))
        .unzip();
    let needed = joints.len();
    (needed <= capacity)
        .then_some((
            (parents, rest),
            joints.iter().any(|joint| joint.has_whole_poses),
        ))
        .ok_or(Error::BufferTooSmall { needed })
}

fn skeleton(bones: &Result<(Bones, bool), Error>) -> Result<Skeleton<'_>, Error> {
    let ((parents, rest), has_whole_poses) = bones.as_ref().map_err(|error| *error)?;
    let skeleton = Skeleton::new(parents, rest)?;
    Ok(if *has_whole_poses {
        skeleton.assume_bound()
    } else {
        skeleton
    })
}
