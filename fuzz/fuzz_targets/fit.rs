//! Arbitrary motion is refused, or plays from the encoded bytes within the bound that `fit` states.

#![no_main]

use libfuzzer_sys::arbitrary::{self, Arbitrary, Unstructured};
use ossicle::{self as view, Animation};
use ossicle_encoders::glam::{DQuat, DVec3, DVec4};
use ossicle_encoders::{Bone, Cause, Deviation, Motion, Rig, Tolerance, Trs, acl, ala, ff7, x8an};
use ossicle_fuzz::{seeds, start};
use std::num::NonZeroU16;

const SHELL_DISTANCE: f64 = 2.0;
/// For the rounding of wide samples, whose translations and scales have 24 fraction bits.
const SLACK: f64 = 1e-5;

#[derive(Arbitrary, Debug)]
enum Format {
    Ff7,
    X8an,
    Ala1,
    Ala2,
    Acl,
}

#[derive(Debug)]
struct Job {
    format: Format,
    max_error: f64,
    rig: Rig,
    motion: Motion,
}

libfuzzer_sys::fuzz_target!(init: start(seeds::noise), |job: Job| {
    match job.format {
        Format::Ff7 => job.ff7(),
        Format::X8an => job.x8an(),
        Format::Ala1 => job.ala(ala::Version::One),
        Format::Ala2 => job.ala(ala::Version::Two),
        Format::Acl => job.acl(),
    }
    .unwrap();
});

impl Job {
    fn tolerance(&self) -> Tolerance {
        Tolerance::new(self.max_error, SHELL_DISTANCE)
    }

    fn ff7(&self) -> anyhow::Result<()> {
        let Ok(fitted) = ff7::fit(&self.rig, &self.motion, self.tolerance()) else {
            return Ok(());
        };
        let bone_count = NonZeroU16::try_from(self.rig.bone_count() as u16)?;
        let (slot, bones) = (
            fitted.clip.encode()?,
            view::ff7::Skeleton::unparented(bone_count),
        );
        self.assert_within_bound(&play(view::ff7::Clip::parse(&slot, bones)?)?);
        Ok(())
    }

    fn x8an(&self) -> anyhow::Result<()> {
        if let Ok(fitted) = x8an::fit(&self.rig, &self.motion, 0, self.tolerance()) {
            self.assert_within_bound(&play(view::x8an::Clip::parse(&fitted.clip.encode()?)?)?);
        }
        Ok(())
    }

    fn acl(&self) -> anyhow::Result<()> {
        match acl::fit(&self.rig, &self.motion, self.tolerance()) {
            Ok(fitted) => {
                let file = fitted.clip.encode()?;
                self.assert_within_bound(&play(view::acl::Clip::parse(&file)?)?);
                self.assert_within_bound(&acl::play_in_floats(&file)?);
            }
            Err(error) => {
                let Cause::BoundTooTight(least) = error.cause else {
                    return Err(error.into());
                };
                acl::fit(
                    &self.rig,
                    &self.motion,
                    Tolerance::new(least, SHELL_DISTANCE),
                )?;
            }
        }
        Ok(())
    }

    /// ALA's precision is fixed: each stored value is within half a step.
    fn ala(&self, version: ala::Version) -> anyhow::Result<()> {
        let clip = ala::fit(&self.rig, &self.motion, version, Tolerance::default())?.clip;
        let played = play(view::ala::Clip::parse(&clip.encode()?)?)?;
        assert_eq!(played.frame_count(), self.motion.frame_count());
        for (place, bone) in clip.bones.iter().enumerate() {
            let pairs = Vec::from_iter(
                played
                    .track(place)
                    .zip(self.motion.track(bone.index as usize)),
            );
            assert_within_half_a_step(&pairs, |it| it.translation, &bone.translation, 2.4e-7);
            assert_within_half_a_step(&pairs, |it| it.scale, &bone.scale, 1e-5);
            for (played, wanted) in pairs {
                let (played, wanted) = (played.unit_rotation(), wanted.rotation);
                let distance = (played - wanted).length().min((played + wanted).length());
                assert!(distance <= 2.0 / 32767.0, "{played} for {wanted}");
            }
        }
        Ok(())
    }

    fn assert_within_bound(&self, played: &Motion) {
        assert_eq!(played.frame_count(), self.motion.frame_count());
        let deviation = Deviation::between(&self.rig, &self.motion, played, SHELL_DISTANCE);
        assert!(deviation.distance <= self.max_error + SLACK, "{deviation}");
    }
}

fn play(clip: impl Animation) -> Result<Motion, view::Error> {
    Motion::decode(clip.cursor(&mut vec![0; clip.scratch_len()])?)
}

/// A spread of `noise` times the track's largest value counts as no movement.
fn assert_within_half_a_step(
    pairs: &[(Trs, Trs)],
    channel: fn(&Trs) -> DVec3,
    track: &ala::Vectors,
    noise: f64,
) {
    let sizes = pairs
        .iter()
        .map(|(_, wanted)| channel(wanted).abs().max_element());
    let still = DVec3::splat(noise * sizes.fold(0.0, f64::max));
    for (played, wanted) in pairs
        .iter()
        .map(|(played, wanted)| (channel(played), channel(wanted)))
    {
        let float_rounding = wanted.abs().max_element() * 4.0 * f64::from(f32::EPSILON);
        let allowed = (track.resolution() / 2.0).max(still) + float_rounding + SLACK;
        assert!(
            (played - wanted).abs().cmple(allowed).all(),
            "{played} for {wanted}"
        );
    }
}

impl Arbitrary<'_> for Job {
    fn arbitrary(input: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        let (format, max_error) = (
            input.arbitrary()?,
            0.5_f64.powi(input.int_in_range(-3..=14)?),
        );
        let mut bones = vec![Bone::default(); input.int_in_range(1..=5)?];
        for (number, bone) in bones.iter_mut().enumerate() {
            bone.name = format!("bone {number}");
            bone.parent = input.int_in_range(0..=number)?.checked_sub(1);
        }
        // Past 31 frames, ACL has several segments.
        let (frame_count, mut pose) = (
            input.int_in_range(1..=40)?,
            vec![Trs::IDENTITY; bones.len()],
        );
        // At the rate that FF7 and x8an play, so that every frame is stored.
        let rate = if matches!(format, Format::Ff7) {
            15.0
        } else {
            30.0
        };
        let mut motion = Motion::from_fn(rate, frame_count, bones.len(), |_, _| Trs::IDENTITY);
        for frame in 0..frame_count {
            pose.iter_mut().try_for_each(|bone| nudge(bone, input))?;
            motion.pose_mut(frame).copy_from_slice(&pose);
        }
        let rig = Rig::new(bones).unwrap();
        Ok(Self {
            format,
            max_error,
            rig,
            motion,
        })
    }
}

/// Changes some channels by amounts of any size, so that tracks are still, smooth or wild.
fn nudge(bone: &mut Trs, input: &mut Unstructured<'_>) -> arbitrary::Result<()> {
    let [moves, turns, grows] = input
        .arbitrary::<[Option<([i8; 4], u8)>; 3]>()?
        .map(|change| {
            let (direction, shift) = change.unwrap_or_default();
            DVec4::from(direction.map(f64::from)) / f64::from(1 << (shift % 16))
        });
    bone.translation += moves.truncate();
    bone.rotation = DQuat::from_vec4(DVec4::from(bone.rotation) + turns);
    bone.rotation = bone.unit_rotation();
    bone.scale = (bone.scale + grows.truncate() / 64.0).clamp_length_max(3.0);
    Ok(())
}
