//! One animation: its channels, and the span and spacing of its keys.

use super::accessor::Accessors;
use super::curve::{Curve, time_slack};
use super::schema::{self, item};
use crate::error::{GltfFault, Within};
use crate::{Note, Result};
use ossicle_encoders::glam::DQuat;
use ossicle_encoders::{Rig, Trs};
use std::collections::HashSet;

/// Even keys that are fewer and slower than this are an animator's poses, not a tool's samples.
const FEWEST_SAMPLES: usize = 10;
const SLOWEST_SAMPLING: f64 = 10.0;
/// The seconds by which two key times may be out, if they were rounded to milliseconds.
const ROUNDING: f64 = 0.00105;
/// The part of an interval by which a key may miss an even grid.
const GRID_SLACK: f64 = 0.02;

pub(crate) struct Animation {
    /// `animation_N` if the file gives none.
    pub(crate) name: String,
    /// What it animates besides nodes' transforms.
    pub(crate) note: Option<Note>,
    /// Keys a second, if they are the even samples of a frame rate.
    pub(crate) key_rate: Option<f64>,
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
            let place = format!("animation `{name}`, channel {number}");
            let read = Channel::read(channel, stored, nodes, accessors).within(&place)?;
            if let Some(channel) = read {
                if !targets.insert((channel.node, channel.property)) {
                    return Err(GltfFault::RepeatedTarget).within(place);
                }
                channels.push(channel);
            }
        }
        let left_out = stored.channels.len() - channels.len();
        let note = (left_out > 0).then(|| Note::ChannelsLeftOut(name.clone(), left_out));
        let times = distinct_times(&channels);
        Ok(Self {
            name,
            note,
            key_rate: key_rate(&times),
            times,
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

    /// The seconds from its first key to each.
    pub(crate) fn key_times(&self) -> impl Iterator<Item = f64> {
        let later = self.times.iter().skip(1).map(|time| time - self.times[0]);
        [0.0].into_iter().chain(later)
    }

    /// Those of them at which a node that `is_wanted` leaps, in order.
    pub(crate) fn jumps(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<f64> {
        let channels = self
            .channels
            .iter()
            .filter(|channel| is_wanted(channel.node));
        let jumps = channels.flat_map(|channel| channel.curve.jumps());
        distinct(jumps.map(|time| time - self.times[0]).collect())
    }

    /// Where `seconds` falls among keys that are even but for the rounding of their times.
    pub(crate) fn among_keys(&self, seconds: f64) -> f64 {
        let Some(rate) = self.key_rate else {
            return seconds;
        };
        let key = ((seconds * rate) as usize).min(self.times.len() - 2);
        let (before, after) = (self.times[key], self.times[key + 1]);
        before + (after - before) * (seconds * rate - key as f64) - self.times[0]
    }

    /// The size of its keys as 32-bit floats.
    pub(crate) fn key_bytes(&self) -> usize {
        self.channels
            .iter()
            .map(|channel| channel.curve.bytes())
            .sum()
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
    distinct(
        lists
            .into_iter()
            .flatten()
            .map(|&time| f64::from(time))
            .collect(),
    )
}

fn distinct(mut times: Vec<f64>) -> Vec<f64> {
    times.sort_by(f64::total_cmp);
    times.dedup_by(|later, earlier| *later - *earlier <= time_slack(*later));
    times
}

/// Keys a second, if they are the even samples of a frame rate.
fn key_rate(times: &[f64]) -> Option<f64> {
    let intervals = times.len().checked_sub(1).filter(|&count| count > 0)?;
    let duration = times[intervals] - times[0];
    let rate = intervals as f64 / duration;
    let is_on_grid = |(key, time): (usize, &f64)| {
        ((time - times[0]) * rate - key as f64).abs() < GRID_SLACK.max(ROUNDING * rate).min(0.25)
    };
    let is_rounded =
        |time: &f64| (time * 1e3 - (time * 1e3).round()).abs() < 1e3 * time_slack(*time);
    let slack = if times.iter().all(is_rounded) {
        ROUNDING / duration
    } else {
        0.0
    };
    let is_whole = (rate / rate.round() - 1.0).abs() < slack.max(1e-4);
    let rate = if is_whole { rate.round() } else { rate };
    let is_dense = intervals >= FEWEST_SAMPLES || rate >= SLOWEST_SAMPLING;
    (is_dense && times.iter().enumerate().all(is_on_grid)).then_some(rate)
}
