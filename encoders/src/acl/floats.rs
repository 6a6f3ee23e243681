//! Playing a clip as ACL and every game do: in 32-bit floats, rounded after each operation.
//!
//! Near a half turn that moves the rebuilt w by up to 2.4 × 10⁻⁴, which a long limb magnifies.

use super::decode::play;
use super::value::{self, Arithmetic, Form};
use super::{SubTrack, Tracks};
use crate::{Error, Motion};
use alloc::vec::Vec;
use ossicle::acl::{self as view, Kind};

/// Every frame of `file`, with each stored key decoded in 32-bit floats as ACL's own decoder does.
/// It takes as much memory as [`Motion::decode`].
///
/// # Errors
/// As [`view::Clip::parse`].
pub fn play_in_floats(file: &[u8]) -> Result<Motion, Error> {
    let mut motion = play(file)?;
    if let Some(tracks) = view::Clip::parse(file)?.tracks() {
        Tracks::decode(tracks).round_as_floats(&mut motion);
    }
    Ok(motion)
}

impl Tracks {
    /// Turns `motion`, which these tracks give in exact arithmetic, into what they give in floats.
    pub(super) fn round_as_floats(&self, motion: &mut Motion) {
        let frames = 0..motion.frame_count();
        let form = Form::of(Kind::Rotation, self.format);
        for (bone, track) in self.sub_tracks(Kind::Rotation).enumerate() {
            if let SubTrack::Constant(floats) = track {
                let rotation = form.read(floats, Arithmetic::Floats);
                for frame in frames.clone() {
                    value::set(&mut motion.pose_mut(frame)[bone], Kind::Rotation, rotation);
                }
            }
        }
        let quantizers = self.quantizers();
        if quantizers.is_empty() {
            return;
        }
        let keys: Vec<_> = (self.spans())
            .flat_map(|(span, segment)| {
                let stored = segment.stored_samples().enumerate();
                stored.map(move |(key, sample)| (span.start + sample, segment, key))
            })
            .collect();
        for frame in frames {
            // A container may count more frames, which hold the last. A loop's last is its first.
            let sample = frame.min(self.frame_count() - 1) % self.sample_count();
            let at = keys.partition_point(|key| key.0 <= sample) - 1;
            let (from, to) = (keys[at], keys[at + usize::from(keys[at].0 < sample)]);
            let weight = (sample - from.0) as f64 / (to.0 - from.0).max(1) as f64;
            for (place, quantizer) in quantizers.iter().enumerate() {
                let [from, to] = [from, to].map(|(_, segment, key)| {
                    quantizer.played(&segment.runs[place], key, Arithmetic::Floats)
                });
                let value = value::lerp(quantizer.kind, from, to, weight);
                value::set(
                    &mut motion.pose_mut(frame)[quantizer.bone],
                    quantizer.kind,
                    value,
                );
            }
        }
    }
}
