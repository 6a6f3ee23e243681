//! The same motion at a multiple of its rate.

use super::recode::Recoder;
use super::{Held, is_same_pose, unchanged};
use crate::acl::decode::play;
use crate::acl::flags::{self, STRIPPING_VERSION, Switch};
use crate::acl::{Body, Clip, Fault, PlainFrames, Tracks};
use crate::{Cause, Error, Motion, Retimed};
use ossicle::Seam;
use ossicle::acl::Format;

impl Clip {
    /// The same file at `factor` times the rate, with frame i as frame i × `factor`.
    ///
    /// The old frames are stored as floats, since the segments and their ranges move. From version
    /// 9 on, the new frames are stripped keys. With [`Seam::Open`], a clip that does not end on its
    /// first pose is closed: it gains `factor` frames that lead back to that pose. Tracks get ACL's
    /// variable formats, whatever they had. It takes memory for every bone on every new frame.
    ///
    /// # Errors
    /// [`Cause::BadRate`] for a factor of zero, [`Fault::TooLarge`], or as for [`encode`](Self::encode).
    pub fn retimed(&self, factor: u32, seam: Seam) -> Result<Retimed<Self>, Error> {
        let old = play(&self.encode()?)?;
        if factor == 0 {
            return Err(Cause::BadRate.into());
        }
        let last = old.frame_count().saturating_sub(1);
        let closes = seam == Seam::Open && !is_same_pose(&old, [0, last], &unchanged(&old));
        if factor == 1 && !closes || old.bone_count() == 0 {
            return Ok(Retimed::new(self.clone()));
        }
        let wraps = self
            .tracks()
            .is_some_and(|tracks| will_wrap(tracks, &old, closes));
        let intervals = (last + usize::from(closes))
            .checked_mul(factor as usize)
            .ok_or(Fault::TooLarge)?;
        let factor = factor as usize;
        let motion = subdivided(&old, factor, intervals + 1);
        let body = match self.held() {
            Held::Plain(old) => Body::Plain(retime_plain(old, &motion, factor)),
            Held::Compressed(old) => Body::Compressed(retime_tracks(old, &motion, factor, wraps)),
        };
        let clip = self.with_body(body, &motion)?;
        let notes = self.notes_on_becoming(&clip);
        Ok(Retimed { clip, notes })
    }
}

/// Whether `tracks`, which play as `motion`, get the flag for looping. Version 7 has none, and a
/// container may count frames past the one that closes the loop.
fn will_wrap(tracks: &Tracks, motion: &Motion, gains_way_back: bool) -> bool {
    if gains_way_back {
        tracks.format.with(Format::WRAPS, true).wraps()
    } else {
        tracks.format.wraps() && tracks.frame_count() == motion.frame_count()
    }
}

/// `factor` frames for each of `motion`, blending on from its last frame to its first.
fn subdivided(motion: &Motion, factor: usize, frame_count: usize) -> Motion {
    let transform = |frame: usize, bone: usize| {
        let old = |frame: usize| motion.pose(frame % motion.frame_count())[bone];
        let weight = (frame % factor) as f64 / factor as f64;
        old(frame / factor).lerp(&old(frame / factor + 1), weight)
    };
    Motion::from_fn(
        motion.rate * factor as f64,
        frame_count,
        motion.bone_count(),
        transform,
    )
}

fn retime_plain(old: &PlainFrames, motion: &Motion, factor: usize) -> PlainFrames {
    let mut frames = PlainFrames::from_motion(motion);
    let poses = frames.values.chunks_mut(old.bone_count).step_by(factor);
    for (pose, old_pose) in poses.zip(old.values.chunks(old.bone_count)) {
        pose.copy_from_slice(old_pose);
    }
    frames
}

fn retime_tracks(old: &Tracks, motion: &Motion, factor: usize, wraps: bool) -> Tracks {
    let can_strip = old.format.version() >= STRIPPING_VERSION;
    let format = (old.format.with(Format::WRAPS, wraps))
        .with(Format::STRIPPED_KEYS, can_strip)
        .with(flags::VARIABLE_FORMATS, true);
    let sample_count = motion.frame_count() - usize::from(wraps);
    Recoder {
        old,
        motion,
        wishes: &unchanged(motion),
        format,
        sample_count,
        factor,
        keeps_order: true,
    }
    .recode()
}
