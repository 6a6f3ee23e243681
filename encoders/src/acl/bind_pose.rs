//! The bind pose, as the rest values of the track descriptions.

use super::flags::Switch;
use super::value::{self, Form};
use super::{SubTrack, Tracks};
use crate::{Rig, Trs};
use alloc::vec::Vec;
use glam::{DQuat, DVec3};
use ossicle::acl::{self as view, Format, Kind};

/// A rest value is a rotation, a translation and a scale, and ends its bone's description.
const REST_LEN: usize = 10;
/// A bind value this near to the identity is the identity with a matrix's rounding.
const MATRIX_NOISE: f64 = 1e-6;

/// Each bone's local transform in the bind pose, if `tracks` store one. ACL's own tools write the
/// identity for every bone where they are given none, and that does not count.
pub fn bind_pose(tracks: view::Tracks<'_>) -> Option<Vec<Trs>> {
    let len = tracks.format().description_len();
    let start = len.checked_sub(REST_LEN)?;
    let floats = tracks.metadata().descriptions()?;
    let floats = Vec::from_iter(floats.map(|bits| f64::from(f32::from_bits(bits))));
    let rest = |description: &[f64]| Trs {
        rotation: DQuat::from_slice(&description[start..]),
        translation: DVec3::from_slice(&description[start + 4..]),
        scale: DVec3::from_slice(&description[start + 7..]),
    };
    let pose = Vec::from_iter(floats.chunks_exact(len).map(rest));
    (pose.len() == 1 || pose.iter().any(|rest| *rest != Trs::IDENTITY)).then_some(pose)
}

impl Tracks {
    /// The descriptions of newly compressed tracks: `bound` and then each bone's bind transform.
    ///
    /// Some players give a default sub-track its rest value, and ACL's gives it the identity. So one
    /// stays default only where the two agree, and otherwise becomes a constant.
    pub(super) fn describe(&mut self, rig: &Rig, bound: [f64; 2]) -> Vec<f32> {
        let mut floats = Vec::new();
        for (sub_tracks, bone) in self.bones.iter_mut().zip(rig.bones()) {
            floats.extend(bound.map(|value| value as f32));
            for (kind, sub_track) in Kind::ALL.into_iter().zip(sub_tracks) {
                let [identity, mut rest] =
                    [&Trs::IDENTITY, &bone.rest].map(|it| value::get(it, kind));
                if rest.abs_diff_eq(identity, MATRIX_NOISE) {
                    rest = identity;
                } else if *sub_track == SubTrack::Default {
                    *sub_track = SubTrack::Constant(Form::of(kind, self.format).floats(identity));
                }
                let len = if kind == Kind::Rotation { 4 } else { 3 };
                floats.extend(&rest.as_vec4().to_array()[..len]);
            }
        }
        let has_scale = self
            .sub_tracks(Kind::Scale)
            .any(|scale| scale != SubTrack::Default);
        self.format = self.format.with(Format::HAS_SCALE, has_scale);
        floats
    }
}
