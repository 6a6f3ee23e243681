//! Final Fantasy VII: PC packs and PlayStation containers.

mod stream;

use super::{Bone, Key, Player, blended, le_f32, le_index, le_u16, le_u32, to_gltf};
use glam::{DQuat, DVec3, EulerRot};
use std::f64::consts::TAU;

/// A node's parent, and the offset of its children along Z.
type Node = (Option<usize>, f64);

impl Player {
    /// A body clip of a PC pack.
    pub fn ff7(pack: &[u8], skeleton: &[u8], slot: usize) -> Self {
        let bone = |bone: usize| {
            let at = 52 + 12 * bone;
            let parent = le_index(skeleton, at).map_or(0, |parent| parent + 1);
            (Some(parent), le_f32(skeleton, at + 4).into())
        };
        let mut nodes = vec![(None, 0.0)];
        match le_u32(skeleton, 12) {
            // The lone bone is the root itself.
            1 => {}
            count => nodes.extend((0..count).map(bone)),
        }
        let start = (0..slot).fold(4, |at, _| at + 12 + le_u32(pack, at + 8));
        play(&pack[start + 12..], &nodes)
    }

    /// A body clip of a PlayStation player, enemy or effect, packed or not.
    pub fn ff7_psx(file: &[u8], slot: usize) -> Self {
        let is_packed = le_u32(file, 0) == file.len() - 4;
        let file = if is_packed { &unpack(file) } else { file };
        let section = |number: usize| &file[le_u32(file, 4 + 4 * number)..];
        let skeleton = section(0);
        let node = |node: usize| {
            let [parent, length] = [4, 6].map(|at| le_u16(skeleton, at + 8 * node));
            ((node > 0).then_some(parent.into()), (length as i16).into())
        };
        let nodes = Vec::from_iter((0..=le_u32(skeleton, 0)).map(node));
        play(section(2 + slot), &nodes)
    }
}

fn play(clip: &[u8], nodes: &[Node]) -> Player {
    let stream = &clip[5..][..le_u16(clip, 2).into()];
    let (frames, is_whole) = stream::frames(stream, clip[4].into(), nodes.len());
    assert!(is_whole, "the stream ends inside a frame");
    let pose = |(root, angles): &stream::Frame| {
        let key = |(&(parent, _), angles): (&Node, &[i16; 3])| {
            let [x, y, z] = angles.map(|angle| f64::from(angle) * TAU / 4096.0);
            let offset = parent.map(|parent| DVec3::Z * nodes[parent].1);
            Key {
                scale: DVec3::ONE,
                rotation: DQuat::from_euler(EulerRot::YXZ, y, x, z),
                translation: offset.unwrap_or(root.map(f64::from).into()),
            }
        };
        nodes.iter().zip(angles).map(key).collect()
    };
    let bone = |&(parent, _): &Node| Bone { name: None, parent };
    Player {
        bones: nodes.iter().map(bone).collect(),
        rate: 15.0,
        frame_count: frames.len(),
        has_open_loops: true,
        to_gltf: to_gltf(180.0, 512.0),
        local: blended(frames.iter().map(pose).collect()),
    }
}

fn unpack(file: &[u8]) -> Vec<u8> {
    const WINDOW: usize = 4096;
    // What lies before the start reads as zero.
    let (mut output, mut input) = (vec![0; WINDOW], file[4..].iter().copied());
    while let Some(flags) = input.next() {
        for bit in 0..8 {
            let Some(first) = input.next() else { break };
            if flags >> bit & 1 == 1 {
                output.push(first);
                continue;
            }
            let second = usize::from(input.next().unwrap());
            let ring = usize::from(first) | second >> 4 << 8;
            let distance = (output.len() + 2 * WINDOW - 18 - ring - 1) % WINDOW + 1;
            for _ in 0..(second & 15) + 3 {
                output.push(output[output.len() - distance]);
            }
        }
    }
    output.split_off(WINDOW)
}
