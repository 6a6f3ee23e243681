//! Motions as channels with a key on every frame.

use super::{buffer::Buffer, skin::Skin};
use crate::Result;
use crate::error::{GltfFault, ensure};
use crate::gltf::names;
use ossicle::Visibility;
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Motion, Trs};
use serde_json::{Value, json};

/// A channel that is written only for the bones that need it.
struct Optional {
    path: &'static str,
    value: fn(Trs) -> DVec3,
    /// For each bone, whether any motion needs it. Then all motions get it, because Blender leaves
    /// a channel without keys as the last action posed it.
    is_needed: Vec<bool>,
}

/// One animation, as it is put together.
struct Writer<'a> {
    motion: &'a Motion,
    buffer: &'a mut Buffer,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

pub(super) fn write_all(
    motions: &[&Motion],
    skin: &Skin<'_>,
    buffer: &mut Buffer,
) -> Result<Vec<Value>> {
    let optional = |path, value: fn(Trs) -> DVec3| {
        let is_needed = |(bone, rest): (usize, Trs)| {
            // Blender's rest poses have no scale, so any scale but one needs keys.
            let unkeyed = value(Trs::new(rest.translation, rest.rotation));
            let track = motions.iter().flat_map(|motion| motion.track(bone));
            track.chain([rest]).any(|key| value(key) != unkeyed)
        };
        let rest_pose = skin.rig.rest_pose().into_iter().enumerate();
        Optional {
            path,
            value,
            is_needed: rest_pose.map(is_needed).collect(),
        }
    };
    let optional = [
        optional("translation", |key| key.translation),
        optional("scale", |key| key.scale),
    ];
    let names = names::distinct(motions.iter().map(|motion| motion.name.as_str()), "clip");
    let write = |(&motion, name): (&&Motion, String)| {
        let mut writer = Writer {
            motion,
            buffer,
            samplers: Vec::new(),
            channels: Vec::new(),
        };
        writer.add_bones(&optional)?;
        writer.add_switches(skin)?;
        Ok(json!({"name": name, "samplers": writer.samplers, "channels": writer.channels}))
    };
    motions.iter().zip(names).map(write).collect()
}

impl Writer<'_> {
    fn add_bones(&mut self, optional: &[Optional]) -> Result<()> {
        let motion = self.motion;
        let times = frame_times(motion)?;
        let every_frame = self.buffer.bounded_floats(&times)?;
        let mut first_frame = None;
        for bone in 0..motion.bone_count() {
            let rotations = self.buffer.floats(continuous_rotations(motion, bone))?;
            self.add(bone, "rotation", "LINEAR", [every_frame, rotations]);
            for channel in optional.iter().filter(|channel| channel.is_needed[bone]) {
                let track = motion.track(bone).map(channel.value);
                let mut keys: Vec<_> = track.map(|key| key.to_array()).collect();
                let mut input = every_frame;
                if keys.iter().all(|key| *key == keys[0]) {
                    keys.truncate(1);
                    input = match first_frame {
                        Some(accessor) => accessor,
                        None => *first_frame.insert(self.buffer.bounded_floats(&times[..1])?),
                    };
                }
                let output = self.buffer.floats(keys)?;
                self.add(bone, channel.path, "LINEAR", [input, output]);
            }
        }
        Ok(())
    }

    /// A switch has a key only where it changes.
    fn add_switches(&mut self, skin: &Skin<'_>) -> Result<()> {
        let motion = self.motion;
        let bones = 0..motion.bone_count();
        for (bone, switch) in bones.filter_map(|bone| Some((bone, skin.switch(bone)?))) {
            let is_shown = |frame: usize| motion.visibility(frame)[bone] != Visibility::Hidden;
            let changes = (0..motion.frame_count())
                .filter(|&frame| frame == 0 || is_shown(frame) != is_shown(frame - 1));
            // Rounded down, so that the change has happened by the time that its frame is sampled.
            let time = |frame| [-f32_at_least(-(frame as f64) / motion.rate)];
            let times: Vec<_> = changes.clone().map(time).collect();
            let input = self.buffer.bounded_floats(&times)?;
            let output = (self.buffer).floats(changes.map(|frame| [is_shown(frame).into(); 3]))?;
            self.add(switch, "scale", "STEP", [input, output]);
        }
        Ok(())
    }

    fn add(&mut self, node: usize, path: &str, interpolation: &str, [input, output]: [usize; 2]) {
        let target = json!({"node": node, "path": path});
        (self.channels).push(json!({"sampler": self.samplers.len(), "target": target}));
        (self.samplers)
            .push(json!({"input": input, "output": output, "interpolation": interpolation}));
    }
}

/// The last is rounded up: Blender drops a final frame whose key falls even slightly short of it.
fn frame_times(motion: &Motion) -> Result<Vec<[f64; 1]>> {
    let (last, rate) = (motion.frame_count() - 1, motion.rate);
    let times: Vec<_> = (0..last)
        .map(|frame| [f64::from((frame as f64 / rate) as f32)])
        .chain([[f32_at_least(last as f64 / rate)]])
        .collect();
    ensure!(
        times.is_sorted_by(|a, b| a < b),
        GltfFault::RateTooHigh(rate)
    );
    Ok(times)
}

fn f32_at_least(value: f64) -> f64 {
    let nearest = value as f32;
    if f64::from(nearest) < value {
        nearest.next_up().into()
    } else {
        nearest.into()
    }
}

/// Each on the same side as the one before, so that any player takes the short way between them.
fn continuous_rotations(motion: &Motion, bone: usize) -> impl Iterator<Item = [f64; 4]> {
    motion.track(bone).scan(DQuat::IDENTITY, |previous, key| {
        let rotation = key.unit_rotation();
        *previous = rotation * 1_f64.copysign(rotation.dot(*previous));
        Some(previous.to_array())
    })
}
