//! One animation: its channels, and the span and spacing of its keys.

use super::accessor::Accessors;
use super::channel::{self, Channel};
use super::curve::time_slack;
use super::schema;
use crate::error::{GltfFault, Within};
use crate::{Note, Result};
use ossicle_encoders::{Rig, Trs};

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
    /// What was left out of it.
    pub(crate) notes: Vec<Note>,
    /// Its place in the file.
    pub(crate) number: usize,
    /// Keys a second, if they are the even samples of a frame rate.
    pub(crate) key_rate: Option<f64>,
    channels: Vec<Channel>,
    /// The distinct times of its keys, in order.
    times: Vec<f64>,
}

impl Animation {
    /// `None` if it only moves nodes that are not `in_scene`.
    pub(super) fn read(
        number: usize,
        stored: &schema::Animation,
        (nodes, in_scene): (&Rig, &[bool]),
        accessors: &mut Accessors<'_>,
    ) -> Result<Option<Self>> {
        let name = (stored.name.clone().filter(|name| !name.is_empty()))
            .unwrap_or_else(|| format!("animation_{number}"));
        let mut channels = Vec::new();
        for (number, channel) in stored.channels.iter().enumerate() {
            let read = Channel::read(channel, stored, nodes, accessors);
            channels.extend(read.within(format_args!("animation `{name}`, channel {number}"))?);
        }
        let (moves_nodes, left_out) =
            (!channels.is_empty(), stored.channels.len() - channels.len());
        channels.retain(|channel| in_scene[channel.node]);
        if moves_nodes && channels.is_empty() {
            return Ok(None);
        }
        let (channels, contested) = channel::one_for_each_target(channels, nodes);
        let mut notes =
            Vec::from_iter((left_out > 0).then(|| Note::ChannelsLeftOut(name.clone(), left_out)));
        notes
            .extend(contested.map(|node| {
                Note::ChannelRepeated(nodes.bones()[node].name.clone()).in_clip(&name)
            }));
        Ok(Some(Self {
            notes,
            ..Self::new(number, name, channels)
        }))
    }

    /// One frame of the nodes as they were saved.
    pub(crate) fn still() -> Self {
        Self::new(0, "rest".into(), Vec::new())
    }

    /// All of `parts` at once, under the name of the first.
    pub(super) fn joined(parts: &[&Self], nodes: &Rig) -> Result<Self> {
        let channels = parts.iter().flat_map(|part| part.channels.clone());
        let (channels, contested) = channel::one_for_each_target(channels.collect(), nodes);
        if let Some(node) = contested {
            return Err(GltfFault::CannotJoin(nodes.bones()[node].name.clone()).into());
        }
        Ok(Self {
            notes: parts.iter().flat_map(|part| part.notes.clone()).collect(),
            ..Self::new(
                0,
                parts
                    .first()
                    .map_or(String::new(), |part| part.name.clone()),
                channels,
            )
        })
    }

    fn new(number: usize, name: String, channels: Vec<Channel>) -> Self {
        let times = distinct_times(&channels);
        Self {
            name,
            number,
            notes: Vec::new(),
            key_rate: key_rate(&times),
            times,
            channels,
        }
    }

    /// Says so if it waits before its first key, where a clip starts.
    pub(crate) fn late_start(&self) -> Option<Note> {
        let &start = self
            .times
            .first()
            .filter(|&&start| start > ROUNDING && self.duration() > 0.0)?;
        Some(Note::WaitCut(start).in_clip(&self.name))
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
            channel.apply(self.times[0] + seconds, &mut pose[channel.node]);
        }
        pose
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
