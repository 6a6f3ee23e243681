//! Frames as a segment's runs now play them, kept in model space so that one bone is cheap to change.

use super::metric::ErrorMetric;
use super::window::{Moment, Window};
use crate::Trs;
use crate::acl::Run;
use crate::acl::quantize::Quantizer;
use crate::acl::value::{self, Arithmetic};
use alloc::{vec, vec::Vec};
use glam::DAffine3;

/// The frames that one key is the last to decide: its own, and those since the key before.
pub(super) struct Probes<'a> {
    metric: &'a ErrorMetric<'a>,
    key: usize,
    frames: Vec<Frame<'a>>,
}

struct Frame<'a> {
    /// How much of the key before is blended in.
    weight_before: f64,
    arithmetic: Arithmetic,
    targets: &'a [DAffine3],
    pose: Vec<Trs>,
    locals: Vec<DAffine3>,
    placed: Vec<DAffine3>,
}

impl<'a> Probes<'a> {
    /// The frames of key number `key`, where the samples `keys` of `window` are stored.
    pub fn of_key(window: &'a Window<'_>, keys: &[usize], key: usize) -> Self {
        let own = keys[key] as f64;
        let before = key
            .checked_sub(1)
            .map_or(-1.0, |before| keys[before] as f64);
        let frame = |moment: &'a Moment| Frame {
            weight_before: (own - moment.place) / (own - before),
            arithmetic: moment.arithmetic,
            targets: &moment.targets,
            pose: moment.pose.clone(),
            locals: moment.pose.iter().map(Trs::to_affine).collect(),
            placed: vec![DAffine3::IDENTITY; moment.targets.len()],
        };
        let is_decided = |moment: &&Moment| before < moment.place && moment.place <= own;
        Self {
            metric: window.metric,
            key,
            frames: window
                .moments
                .iter()
                .rev()
                .filter(is_decided)
                .map(frame)
                .collect(),
        }
    }

    /// Takes one sub-track's values from `run`.
    pub fn set(&mut self, quantizer: &Quantizer, run: &Run) {
        let Quantizer { bone, kind, .. } = *quantizer;
        for frame in &mut self.frames {
            let played = |key| quantizer.played(run, key, frame.arithmetic);
            let value = match frame.weight_before {
                0.0 => played(self.key),
                weight => value::lerp(kind, played(self.key), played(self.key - 1), weight),
            };
            value::set(&mut frame.pose[bone], kind, value);
            frame.locals[bone] = frame.pose[bone].to_affine();
        }
    }

    /// Places `bones` in turn, up to the first that is past `budget`, and tells whether none was.
    pub fn place(&mut self, bones: &[usize], budget: f64) -> bool {
        self.frames.iter_mut().all(
            |Frame {
                 targets,
                 locals,
                 placed,
                 ..
             }| {
                bones.iter().all(|&bone| {
                    let parent = self.metric.rig.bones()[bone].parent;
                    placed[bone] =
                        parent.map_or(locals[bone], |parent| placed[parent] * locals[bone]);
                    self.metric.is_near(&placed[bone], &targets[bone], budget)
                })
            },
        )
    }
}
