//! Poses and matrices.

use crate::common::*;
use glam::{DQuat, DVec4, EulerRot};
use ossicle::ff7::{Clip, Pack, Skeleton};
use ossicle::fixed::types::{I4F12, I16F16};
use ossicle::math::psx::Matrix;
use ossicle::{Animation, Error, Position, Sample, Seam, SkeletonBuffer, Transform, WideTransform};
use ossicle_encoders::ff7 as owned;
use ossicle_test_support::seeded;
use proptest::prelude::*;
use std::f64::consts::TAU;

#[test]
fn frames_of_a_pack_equal_the_poses_of_its_stored_values() -> Result<(), Error> {
    let (skeleton, pack) = robot_files();
    let clip = Pack::parse(&pack, Skeleton::parse(&skeleton)?)?.clip(0)?;
    let stored = raw_frames(&clip)?;
    assert_eq!(
        clip.cursor(&mut [0; 512])?.frames::<64>()?.count(),
        stored.len()
    );
    let mut pose = vec![Transform::IDENTITY; clip.bone_count()];
    for (frame, (translation, angles)) in clip.cursor(&mut [0; 512])?.frames::<64>()?.zip(stored) {
        clip.skeleton().pose(translation, &angles, &mut pose)?;
        assert_eq!(frame?.pose(), pose);
        assert_eq!(pose[0].translation, translation.map(I16F16::from));
    }
    Ok(())
}

#[test]
fn the_last_frame_leads_back_to_the_first() -> Result<(), Error> {
    let values = owned::Clip::new(vec![[0; 3], [100, 0, 0]], vec![[0; 3], [0, 1024, 0]]);
    let slot = values.unwrap().encode().unwrap();
    let mut cursor = Clip::parse(&slot, Skeleton::WEAPON)?.cursor(&mut [])?;
    assert_eq!(cursor.timeline().seam, Seam::Open);
    let back = pose_at(&mut cursor, Position::new(1, 3 << 30))?[0];
    assert_eq!(back.translation[0], 25);
    let halfway = pose_at(&mut cursor, Position::new(1, 1 << 31))?[0];
    assert!((halfway.rotation[1].to_num::<f64>() - (TAU / 16.0).sin()).abs() < 3e-4);
    assert_eq!(
        pose_at(&mut cursor, Position::at_frame(9))?,
        [Transform::IDENTITY]
    );
    Ok(())
}

#[test]
fn a_clip_bound_to_the_common_skeleton_plays_as_with_its_own() -> Result<(), Error> {
    let (skeleton, pack) = robot_files();
    let own = Pack::parse(&pack, Skeleton::parse(&skeleton)?)?.clip(2)?;
    let mut buffer = SkeletonBuffer::<64>::new();
    let common = buffer.fill(own.skeleton().joints())?;
    let bound = Pack::infer(&pack)?.clip(2)?.bind(common)?;
    assert!(
        bound
            .cursor(&mut [0; 512])?
            .frames::<64>()?
            .eq(own.cursor(&mut [0; 512])?.frames::<64>()?)
    );

    let (translation, angles) = &raw_frames(&own)?[5];
    let [from_own, from_bound] = [own, bound].map(|clip| {
        let mut matrices = [Matrix::IDENTITY; 64];
        let placed =
            (clip.skeleton()).matrices(&Matrix::IDENTITY, *translation, angles, &mut matrices);
        placed.map(|()| matrices)
    });
    assert_eq!(from_own?, from_bound?);

    let weapon = Pack::parse(&pack, Skeleton::WEAPON)?.clip(0)?;
    let (expected, found) = (1, own.bone_count());
    assert_eq!(
        weapon.bind(common).err(),
        Some(Error::BoneCountMismatch { expected, found })
    );
    Ok(())
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn rotations_keep_their_stated_bounds(angles in any::<[[i16; 3]; 32]>()) {
        let (mut narrow, mut wide) = ([Transform::IDENTITY; 32], [WideTransform::IDENTITY; 32]);
        bones(32).pose([0; 3], &angles, &mut narrow)?;
        bones(32).pose_wide([0; 3], &angles, &mut wide)?;
        for ((angles, narrow), wide) in angles.into_iter().zip(narrow).zip(wide) {
            let [x, y, z] = angles.map(|angle| f64::from(angle) * TAU / 4096.0);
            let exact = DVec4::from(DQuat::from_euler(EulerRot::YXZ, y, x, z));
            prop_assert!(exact.abs_diff_eq(narrow.rotation.map(|v| v.to_num()).into(), 0.5_f64.powi(13)));
            prop_assert!(exact.abs_diff_eq(wide.rotation.map(|v| v.to_num()).into(), 0.5_f64.powi(29)));
        }
    }

    #[test]
    fn matrices_equal_the_plain_products_under_any_actor(
        entries in any::<[[i16; 3]; 3]>(),
        shrink in 0..4_u32,
        translation in any::<[i16; 3]>(),
        offset in any::<[i16; 3]>(),
        angles in any::<[[i16; 3]; 2]>(),
    ) {
        let rotation = entries.map(|row| row.map(|entry| I4F12::from_bits(entry >> shrink)));
        let actor = Matrix { rotation, translation: [1, 2, 3] };
        let rest = [Transform { translation: offset.map(I16F16::from), ..Transform::IDENTITY }; 2];
        let skeleton = Skeleton::try_from(ossicle::Skeleton::new(&[u16::MAX, 0], &rest)?)?;
        let mut matrices = [Matrix::IDENTITY; 2];
        skeleton.matrices(&actor, translation, &angles, &mut matrices)?;
        let root = actor.compose(&Matrix::rotation_yxz(angles[0]).rotation, translation);
        let child = root.compose(&Matrix::rotation_yxz(angles[1]).rotation, offset);
        prop_assert_eq!(matrices, [root, child]);
    }

    #[test]
    fn any_order_of_samples_with_any_scratch_equals_decoding_from_the_start(
        values in any_clip(),
        scratch_len in 0..150_usize,
        places in prop::collection::vec((0..12_u32, 0..2_u32), 40),
    ) {
        let slot = values.encode()?;
        let clip = Clip::parse(&slot, bones(values.bone_count()))?;
        let mut scratch = vec![0xDEAD_BEEF; scratch_len];
        let mut cursor = clip.cursor(&mut scratch)?;
        for (frame, half) in places {
            let at = Position::new(frame, half << 31);
            let pose = pose_at(&mut cursor, at)?;
            prop_assert_eq!(&pose, &pose_at(&mut clip.cursor(&mut [])?, at)?);
            if let (0, Some((translation, angles))) = (half, values.frames().nth(frame as usize)) {
                let mut stored = pose.clone();
                clip.skeleton().pose(translation, angles, &mut stored)?;
                prop_assert_eq!(pose, stored);
            }
        }
    }
}
