//! Shining Force III: x8an clips and the first model of an x8pc file.

use super::{Bone, Key, Player, bytes, to_gltf};
use glam::{DQuat, DVec4};

const END: usize = u32::MAX as usize;

/// Each key's frame and value.
type Channel = Vec<(f64, DVec4)>;

impl Player {
    /// A clip of an x8an file, from its first key to its last.
    pub fn x8an(file: &[u8], model: &[u8], clip: usize) -> Self {
        let tracks_at = |start: usize| tracks(&file[start..], be_u32(file, start));
        let next = |start: usize, _| {
            let end = start + be_u32(file, start) + 64 * tracks_at(start).len() + 4;
            end.next_multiple_of(2048)
        };
        let tracks = tracks_at((0..clip).fold(0, next));
        let frames = || tracks.iter().flatten().flatten().map(|key| key.0 as usize);
        let (first, last) = (frames().min().unwrap(), frames().max().unwrap());
        play(model, tracks, first, last - first + 1)
    }

    /// An action whose keys the model holds.
    pub fn x8pc(model: &[u8], action: usize) -> Self {
        let chunk = chunk(model, 3);
        let [start, frame_count] = [28, 30].map(|at| be_u16(chunk, at + 12 * action).into());
        assert!(start < 0x1000, "the action's keys are elsewhere");
        play(model, tracks(chunk, be_u32(chunk, 24)), start, frame_count)
    }
}

fn play(model: &[u8], tracks: Vec<[Channel; 3]>, first: usize, frame_count: usize) -> Player {
    let bones = bones(chunk(model, 2));
    assert_eq!(bones.len(), tracks.len(), "the clip is for another model");
    let local = move |frame: f64| {
        let frame = frame + first as f64;
        let key = |[translation, rotation, scale]: &[Channel; 3]| Key {
            scale: sample(scale, frame, false).unwrap_or(DVec4::ONE).truncate(),
            rotation: DQuat::from_vec4(sample(rotation, frame, true).unwrap_or(DVec4::W)),
            translation: sample(translation, frame, false)
                .unwrap_or_default()
                .truncate(),
        };
        tracks.iter().map(key).map(Key::matrix).collect()
    };
    Player {
        bones,
        rate: 30.0,
        frame_count,
        has_open_loops: false,
        to_gltf: to_gltf(180.0, 16.0),
        local: Box::new(local),
    }
}

fn sample(keys: &Channel, frame: f64, is_rotation: bool) -> Option<DVec4> {
    let next = keys.partition_point(|key| key.0 <= frame);
    let &(start, from) = keys.get(next.saturating_sub(1))?;
    let Some(&(end, to)) = keys.get(next).filter(|_| next > 0) else {
        return Some(from);
    };
    let to = if is_rotation && from.dot(to) < 0.0 {
        -to
    } else {
        to
    };
    Some(from.lerp(to, (frame - start) / (end - start)))
}

/// Each bone's translation, rotation and scale. Offsets count from the start of `base`.
fn tracks(base: &[u8], table: usize) -> Vec<[Channel; 3]> {
    let records = (table..).step_by(64);
    let records = records.take_while(|&at| be_u32(base, at) != END);
    let bone = |at: usize| {
        let word = |number: usize| be_u32(base, at + 4 * number);
        let value = |array: usize, key: usize| match array {
            9..=12 => f64::from(be_u16(base, word(array) + 2 * key) as i16) / 16384.0,
            _ => f64::from(be_u32(base, word(array) + 4 * key) as i32) / 65536.0,
        };
        [(0, 6..9), (1, 9..13), (2, 13..16)].map(|(channel, arrays)| {
            let key = |key: usize| {
                let mut vector = DVec4::ZERO;
                for (axis, array) in arrays.clone().enumerate() {
                    vector[axis] = value(array, key);
                }
                (be_u16(base, word(3 + channel) + 2 * key).into(), vector)
            };
            (0..word(channel)).map(key).collect()
        })
    };
    records.map(bone).collect()
}

/// Runs the skeleton program of the mesh chunk.
fn bones(chunk: &[u8]) -> Vec<Bone> {
    let (mut bones, mut open, mut at) = (Vec::new(), Vec::new(), be_u32(chunk, 4));
    loop {
        at += 1;
        match chunk[at - 1] {
            0xFD => {
                let parent = open.last().copied();
                open.push(bones.len());
                bones.push(Bone { name: None, parent });
            }
            0xFE if open.is_empty() => return bones,
            0xFE => open.truncate(open.len() - 1),
            0x00 | 0x80 => {}
            0x30 | 0x81 => at = at.next_multiple_of(4) + 40,
            _ => at = at.next_multiple_of(4) + 12,
        }
    }
}

fn chunk(model: &[u8], number: usize) -> &[u8] {
    &model[be_u32(model, 16 * number)..]
}

fn be_u16(file: &[u8], at: usize) -> u16 {
    u16::from_be_bytes(bytes(file, at))
}

fn be_u32(file: &[u8], at: usize) -> usize {
    u32::from_be_bytes(bytes(file, at)) as usize
}
