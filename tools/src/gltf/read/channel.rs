//! One channel: a curve, and what it moves.

use super::accessor::Accessors;
use super::curve::Curve;
use super::schema::{self, Target, Whole, item};
use crate::Result;
use ossicle_encoders::glam::{DQuat, DVec4};
use ossicle_encoders::{Rig, Trs};
use std::collections::HashMap;

#[derive(Clone)]
pub(super) struct Channel {
    pub(super) node: usize,
    pub(super) curve: Curve,
    property: Property,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Property {
    Translation,
    Rotation,
    Scale,
}

impl Channel {
    /// `None` for a channel that moves no node.
    pub(super) fn read(
        stored: &schema::Channel,
        animation: &schema::Animation,
        nodes: &Rig,
        accessors: &mut Accessors<'_>,
    ) -> Result<Option<Self>> {
        let (node, property) = match node_and_path(&stored.target) {
            Some((node, "translation")) => (node, Property::Translation),
            Some((node, "rotation")) => (node, Property::Rotation),
            Some((node, "scale")) => (node, Property::Scale),
            _ => return Ok(None),
        };
        item(nodes.bones(), node, "node")?;
        let sampler = item(&animation.samplers, stored.sampler, "sampler")?;
        Ok(Some(Self {
            node: node.0,
            property,
            curve: Curve::read(sampler, property == Property::Rotation, accessors)?,
        }))
    }

    /// Sets its part of `transform` as it is at `seconds`.
    pub(super) fn apply(&self, seconds: f64, transform: &mut Trs) {
        let value = self.curve.sample(seconds);
        match self.property {
            Property::Translation => transform.translation = value.truncate(),
            Property::Scale => transform.scale = value.truncate(),
            Property::Rotation => {
                transform.rotation = DQuat::from_vec4(value);
                transform.rotation = transform.unit_rotation();
            }
        }
    }

    /// Whether it moves its node, and whether it changes it at all.
    fn effect(&self, nodes: &Rig) -> (bool, bool) {
        let saved = nodes.bones()[self.node].rest;
        let saved: DVec4 = match self.property {
            Property::Translation => saved.translation.extend(0.0),
            Property::Rotation => saved.rotation.into(),
            Property::Scale => saved.scale.extend(0.0),
        };
        let varies = self.curve.varies();
        (varies, varies || !self.curve.starts_at(saved))
    }
}

fn node_and_path(target: &Target) -> Option<(Whole, &str)> {
    let Some(extension) = &target.extensions.pointer else {
        return target.node.zip(target.path.as_deref());
    };
    let (node, path) = extension.pointer.strip_prefix("/nodes/")?.split_once('/')?;
    Some((Whole(node.parse().ok()?), path))
}

/// Of the channels that share a target, keeps the last of those that do the most: exporters key the
/// bones that an action leaves alone as constants. Also gives a node for which that lost something.
pub(super) fn one_for_each_target(
    channels: Vec<Channel>,
    nodes: &Rig,
) -> (Vec<Channel>, Option<usize>) {
    let (mut kept, mut places, mut contested) = (Vec::new(), HashMap::new(), HashMap::new());
    for channel in channels {
        let (target, effect) = ((channel.node, channel.property), channel.effect(nodes));
        let (place, best) = places.entry(target).or_insert((kept.len(), effect));
        let Some(earlier) = kept.get_mut(*place) else {
            kept.push(channel);
            continue;
        };
        if effect > *best {
            contested.remove(&target);
        } else if effect < *best {
            continue;
        } else if effect.1 && !channel.curve.agrees_with(&earlier.curve) {
            contested.insert(target, channel.node);
        }
        (*earlier, *best) = (channel, effect);
    }
    (kept, contested.into_values().min())
}
