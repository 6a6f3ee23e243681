//! Frames as a segment's runs now play them, kept in model space so that one bone is cheap to change.

use super::gauge::Gauge;
use super::window::Window;
use crate::Trs;
use crate::acl::quantize::Quantizer;
use crate::acl::{Run, value};
use alloc::{vec, vec::Vec};
use glam::DAffine3;

/// The frames that one key is the last to decide: its own, and those stripped just before it.
pub(super) struct Probes<'a> {
    gauge: &'a Gauge<'a>,
    key: usize,
    frames: Vec<Frame<'a>>,
}

struct Frame<'a> {
    /// How much of the key before is blended in.
    weight_before: f64,
    targets: &'a [DAffine3],
    pose: Vec<Trs>,
    locals: Vec<DAffine3>,
    placed: Vec<DAffine3>,
}

impl<'a> Probes<'a> {
    /// The frames of key number `key`, where the samples `keys` of `window` are stored.
    pub fn of_key(window: &'a Window<'_>, keys: &[usize], key: usize) -> Self {
        let own = keys[key];
        let first = key.checked_sub(1).map_or(0, |before| keys[before] + 1);
        let frame = |(sample, targets): (usize, &'a Vec<DAffine3>)| Frame {
            weight_before: (own - sample) as f64 / (own + 1 - first) as f64,
            targets,
            pose: window.poses[sample].clone(),
            locals: window.poses[sample].iter().map(Trs::to_affine).collect(),
            placed: vec![DAffine3::IDENTITY; targets.len()],
        };
        let samples = (first..=own).map(|sample| (sample, &window.targets[sample]));
        let closing = window
            .closing_targets
            .iter()
            .filter(|_| key == 0)
            .map(|targets| (0, targets));
        Self {
            gauge: window.gauge,
            key,
            frames: samples.chain(closing).map(frame).collect(),
        }
    }

    /// Takes one sub-track's values from `run`.
    pub fn set(&mut self, quantizer: &Quantizer, run: &Run) {
        let Quantizer { bone, kind, .. } = *quantizer;
        let own = quantizer.played(run, self.key);
        for frame in &mut self.frames {
            let value = match frame.weight_before {
                0.0 => own,
                weight => value::lerp(kind, own, quantizer.played(run, self.key - 1), weight),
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
                    let parent = self.gauge.rig.bones()[bone].parent;
                    placed[bone] =
                        parent.map_or(locals[bone], |parent| placed[parent] * locals[bone]);
                    self.gauge.is_near(&placed[bone], &targets[bone], budget)
                })
            },
        )
    }
}
