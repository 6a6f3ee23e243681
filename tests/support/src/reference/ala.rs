//! Petroglyph: clips of both formats, on their model.

use super::{Bone, Key, Player, blended, c_string, le_f32, le_index, le_u16, le_u32, to_gltf};
use glam::{DMat4, DQuat, DVec3};
use std::{array, iter};

/// The ids by which one kind of key is found.
struct Kind {
    words: usize,
    /// In format 1, the bone's own chunk.
    track: usize,
    /// In format 2, the bone's field with its slot, the header's with the width, and the chunk.
    slot: u8,
    width: u8,
    pool: usize,
}

#[rustfmt::skip]
const KINDS: [Kind; 3] = [
    Kind { words: 3, track: 0x1004, slot: 14, width: 12, pool: 0x100A },
    Kind { words: 3, track: 0x1005, slot: 15, width: 13, pool: 0x100B },
    Kind { words: 4, track: 0x1006, slot: 16, width: 11, pool: 0x1009 },
];

impl Player {
    /// Bones that the clip does not have stay in the model's bind pose.
    pub fn ala(file: &[u8], model: &[u8]) -> Self {
        let (bones, bind): (Vec<_>, Vec<_>) = all(chunk(model, 0x200), 0x202).map(bone).unzip();
        let clip = chunk(file, 0x1000);
        let header = |id| field(chunk(clip, 0x1001), id).unwrap();
        let frame_count = le_u32(header(1), 0);
        let index = |bone| le_u32(field(chunk(bone, 0x1003), 5).unwrap(), 0);
        let indices = Vec::from_iter(all(clip, 0x1002).map(index));
        let pose = |frame| {
            all(clip, 0x1002)
                .map(|bone| key(clip, bone, frame))
                .collect()
        };
        let animated = blended((0..frame_count).map(pose).collect());
        let local = move |frame| {
            let mut pose = bind.clone();
            for (&index, matrix) in indices.iter().zip(animated(frame)) {
                pose[index] = matrix;
            }
            pose
        };
        Self {
            bones,
            rate: le_f32(header(2), 0).into(),
            frame_count,
            has_open_loops: false,
            to_gltf: to_gltf(-90.0, 8.0),
            local: Box::new(local),
        }
    }
}

fn bone(chunks: &[u8]) -> (Bone, DMat4) {
    let (name, data) = (c_string(chunk(chunks, 0x203)), chunk(chunks, 0x206));
    let rows = array::from_fn(|index| match index {
        0..12 => le_f32(data, 12 + 4 * index).into(),
        _ => f64::from(u8::from(index == 15)),
    });
    let (name, parent) = (Some(name), le_index(data, 0));
    (
        Bone { name, parent },
        DMat4::from_cols_array(&rows).transpose(),
    )
}

fn key(clip: &[u8], bone: &[u8], frame: usize) -> Key {
    let fields = chunk(bone, 0x1003);
    let [translation, scale, rotation] = KINDS.map(|kind| match field(fields, kind.slot) {
        Some([0xFF, 0xFF]) => None,
        Some(slot) => {
            let width = le_u32(field(chunk(clip, 0x1001), kind.width).unwrap(), 0);
            Some(&chunk(clip, kind.pool)[2 * (frame * width + usize::from(le_u16(slot, 0)))..])
        }
        // A track of one key is constant.
        None => (all(bone, kind.track).next()).map(|it| &it[2 * kind.words * frame % it.len()..]),
    });
    let floats = |id| {
        let floats = field(fields, id).unwrap();
        DVec3::from([0, 4, 8].map(|at| le_f32(floats, at).into()))
    };
    let steps = |key: &[u8]| DVec3::from([0, 2, 4].map(|at| le_u16(key, at).into()));
    let rotation = rotation.or(field(fields, 17)).unwrap();
    Key {
        scale: floats(8) + floats(9) * scale.map_or(DVec3::ZERO, steps),
        rotation: DQuat::from_array([0, 2, 4, 6].map(|at| (le_u16(rotation, at) as i16).into())),
        translation: floats(6) + floats(7) * translation.map_or(DVec3::ZERO, steps),
    }
}

/// The payload of each chunk of `run` that has this `id`.
fn all(mut run: &[u8], id: usize) -> impl Iterator<Item = &[u8]> {
    let chunks = iter::from_fn(move || {
        let (header, rest) = run.split_at_checked(8)?;
        let (payload, rest) = rest.split_at(le_u32(header, 4) & 0x7FFF_FFFF);
        run = rest;
        Some((le_u32(header, 0), payload))
    });
    chunks.filter_map(move |(found, payload)| (found == id).then_some(payload))
}

fn chunk(run: &[u8], id: usize) -> &[u8] {
    let chunk = all(run, id).next();
    chunk.unwrap_or_else(|| panic!("no chunk {id:X}"))
}

fn field(run: &[u8], id: u8) -> Option<&[u8]> {
    let ([found, len], rest) = run.split_first_chunk()?;
    let (payload, rest) = rest.split_at(usize::from(*len));
    if *found == id {
        Some(payload)
    } else {
        field(rest, id)
    }
}
