//! One animation: its channels, and the span and spacing of its keys.

use super::accessor::Accessors;
use super::curve::{Curve, time_slack};
use super::schema::{self, item};
use anyhow::{Context, Result, ensure};
use ossicle_encoders::glam::DQuat;
use ossicle_encoders::{Rig, Trs};
use std::collections::HashSet;

/// Even keys that are fewer and slower than this are an animator's poses, not a tool's samples.
const FEWEST_SAMPLES: usize = 10;
const SLOWEST_SAMPLING: f64 = 10.0;
/// The part of an interval by which a key may miss an even grid.
const GRID_SLACK: f64 = 0.02;

pub(crate) struct Animation {
    /// `animation_N` if the file gives none.
    pub(crate) name: String,
    /// What it animates besides nodes' transforms, a sentence each.
    pub(crate) notes: Vec<String>,
    channels: Vec<Channel>,
    /// The distinct times of its keys, in order.
    times: Vec<f64>,
}

struct Channel {
    node: usize,
    property: Property,
    curve: Curve,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Property {
    Translation,
    Rotation,
    Scale,
}

impl Animation {
    pub(super) fn read(
        number: usize,
        stored: &schema::Animation,
        nodes: &Rig,
        accessors: &mut Accessors<'_>,
    ) -> Result<Self> {
        let name = (stored.name.clone().filter(|name| !name.is_empty()))
            .unwrap_or_else(|| format!("animation_{number}"));
        let mut targets = HashSet::new();
        let mut channels = Vec::new();
        for (number, channel) in stored.channels.iter().enumerate() {
            let place = || format!("animation `{name}`, channel {number}");
            let read = Channel::read(channel, stored, nodes, accessors).with_context(place)?;
            if let Some(channel) = read {
                let is_first = targets.insert((channel.node, channel.property));
                ensure!(is_first, "{}: another has the same target", place());
                channels.push(channel);
            }
        }
        let left_out = stored.channels.len() - channels.len();
        let note = (left_out > 0).then(|| {
            let channels = crate::text::count(left_out, "channel");
            format!("`{name}`: left out {channels} with no target, or for shape keys or materials")
        });
        Ok(Self {
            name,
            notes: Vec::from_iter(note),
            times: distinct_times(&channels),
            channels,
        })
    }

    /// The nodes that it has channels for. They may repeat.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = usize> {
        self.channels.iter().map(|channel| channel.node)
    }

    /// The nodes whose channels are not constant. They may repeat.
    pub(crate) fn moving_nodes(&self) -> impl Iterator<Item = usize> {
        let moving = self
            .channels
            .iter()
            .filter(|channel| channel.curve.varies());
        moving.map(|channel| channel.node)
    }

    /// Seconds from its first key to its last.
    pub(crate) fn duration(&self) -> f64 {
        self.times.last().map_or(0.0, |end| end - self.times[0])
    }

    /// Keys a second, if they are the even samples of a frame rate.
    pub(crate) fn key_rate(&self) -> Option<f64> {
        let intervals = self.times.len().checked_sub(1).filter(|&count| count > 0)?;
        let rate = intervals as f64 / self.duration();
        let is_on_grid = |(key, time): (usize, &f64)| {
            ((time - self.times[0]) * rate - key as f64).abs() < GRID_SLACK
        };
        let is_whole = (rate / rate.round() - 1.0).abs() < 1e-4;
        let rate = if is_whole { rate.round() } else { rate };
        let is_dense = intervals >= FEWEST_SAMPLES || rate >= SLOWEST_SAMPLING;
        (is_dense && self.times.iter().enumerate().all(is_on_grid)).then_some(rate)
    }

    /// Every node's local transform, `seconds` after the first key.
    pub(crate) fn pose(&self, nodes: &Rig, seconds: f64) -> Vec<Trs> {
        let mut pose = nodes.rest_pose();
        for channel in &self.channels {
            let value = channel.curve.sample(self.times[0] + seconds);
            let transform = &mut pose[channel.node];
            match channel.property {
                Property::Translation => transform.translation = value.truncate(),
                Property::Scale => transform.scale = value.truncate(),
                Property::Rotation => {
                    transform.rotation = DQuat::from_vec4(value);
                    transform.rotation = transform.unit_rotation();
                }
            }
        }
        pose
    }
}

impl Channel {
    /// `None` for a channel that moves no node.
    fn read(
        stored: &schema::Channel,
        animation: &schema::Animation,
        nodes: &Rig,
        accessors: &mut Accessors<'_>,
    ) -> Result<Option<Self>> {
        let (node, property) = match (stored.target.node, stored.target.path.as_deref()) {
            (Some(node), Some("translation")) => (node, Property::Translation),
            (Some(node), Some("rotation")) => (node, Property::Rotation),
            (Some(node), Some("scale")) => (node, Property::Scale),
            _ => return Ok(None),
        };
        item(nodes.bones(), node, "node")?;
        let sampler = item(&animation.samplers, stored.sampler, "sampler")?;
        Ok(Some(Self {
            node,
            property,
            curve: Curve::read(sampler, property == Property::Rotation, accessors)?,
        }))
    }
}

/// A lone key is a constant, so its time counts only where there are no others.
fn distinct_times(channels: &[Channel]) -> Vec<f64> {
    let mut lists: Vec<_> = (channels.iter().map(|channel| &channel.curve.times)).collect();
    if lists.iter().any(|times| times.len() > 1) {
        lists.retain(|times| times.len() > 1);
    }
    lists.dedup();
    let mut times: Vec<_> = (lists.into_iter().flatten().map(|&time| f64::from(time))).collect();
    times.sort_by(f64::total_cmp);
    times.dedup_by(|later, earlier| *later - *earlier <= time_slack(*later));
    times
}
