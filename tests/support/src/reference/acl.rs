//! ACL, bare or in Civilization VII's container, and that game's V0.
//!
//! ACL is decoded in `f32` and in ACL's own order, since near w = 0 its rounding shows.

use super::{Bone, Key, Player, blended, c_string, le_f32, le_index, le_u32};
use glam::{DMat4, DQuat, DVec3};
use std::array;

/// The offsets of the header and of the segments count from here.
const BASE: usize = 0x20;
const ROTATION: usize = 0;
/// Rotation, translation and scale, in the order of every table.
const KINDS: [usize; 3] = [ROTATION, 1, 2];

type Value = [f32; 4];

impl Player {
    /// `table` is a `bone,parent,name` table, which stands in place of the clip's own skeleton.
    pub fn acl(file: &[u8], table: Option<&str>) -> Self {
        let is_contained = le_u32(file, 0) == 0x6AB0_6AB0;
        let mut player = match is_contained.then(|| le_index(file, 0x48)) {
            Some(None) => uncompressed(file),
            Some(Some(start)) => compressed(&file[start..]),
            None => compressed(file),
        };
        let mut table = csv::Reader::from_reader(table.unwrap_or_default().as_bytes());
        for row in table.records().map(Result::unwrap) {
            player.bones[row[0].parse::<usize>().unwrap()] = Bone {
                name: Some(row[2].into()),
                parent: row[1].parse().ok(),
            };
        }
        player
    }
}

fn uncompressed(file: &[u8]) -> Player {
    let (frame_count, bone_count) = (le_u32(file, 0x0C), le_u32(file, 0x10));
    let key = |number: usize| {
        let float = |index: usize| f64::from(le_f32(file, 0x60 + 40 * number + 4 * index));
        Key {
            scale: [7, 8, 9].map(float).into(),
            rotation: DQuat::from_array([1, 2, 3, 0].map(float)),
            translation: [4, 5, 6].map(float).into(),
        }
    };
    let pose = |frame| (frame * bone_count..).take(bone_count).map(key).collect();
    Player {
        bones: vec![Bone::default(); bone_count],
        rate: le_f32(file, 0x08).into(),
        frame_count,
        has_open_loops: false,
        to_gltf: DMat4::IDENTITY,
        local: blended((0..frame_count).map(pose).collect()),
    }
}

fn compressed(file: &[u8]) -> Player {
    let buffer = Buffer(&file[..le_u32(file, 0)]);
    let (kinds, pose) = (buffer.animated(), buffer.constant_pose());
    let mut keys = Vec::from_iter((0..buffer.word(0x20)).flat_map(|it| buffer.segment(it, &kinds)));
    let mut frame_count = buffer.word(0x14);
    if buffer.flag(30) && buffer.version() >= 8 {
        keys.push((frame_count, keys[0].1.clone()));
        frame_count += 1;
    }
    let local = move |frame: f64| {
        let next = keys.partition_point(|key| key.0 as f64 <= frame);
        let ((start, from), (end, to)) = (&keys[next - 1], &keys[next.min(keys.len() - 1)]);
        let weight = (frame as f32 - *start as f32) / (end - start).max(1) as f32;
        let mut pose = pose.clone();
        for (index, &(kind, bone)) in kinds.iter().enumerate() {
            pose[bone][kind] = blend(from[index], to[index], weight, kind == ROTATION);
        }
        pose.into_iter().map(matrix).collect()
    };
    Player {
        bones: buffer.bones(),
        rate: le_f32(file, 0x18).into(),
        frame_count,
        has_open_loops: false,
        to_gltf: DMat4::IDENTITY,
        local: Box::new(local),
    }
}

fn blend(from: Value, to: Value, weight: f32, is_rotation: bool) -> Value {
    let dot = |a: Value, b: Value| a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    let sign = if is_rotation {
        dot(from, to).signum()
    } else {
        1.0
    };
    array::from_fn(|axis| sign * to[axis] * weight + (from[axis] - from[axis] * weight))
}

fn matrix(bone: [Value; 3]) -> DMat4 {
    let [rotation, translation, scale] = bone.map(|value| value.map(f64::from));
    let key = Key {
        scale: DVec3::from_slice(&scale),
        rotation: DQuat::from_array(rotation),
        translation: DVec3::from_slice(&translation),
    };
    key.matrix()
}

/// Where field `field` of entry `entry` is, in a table of `count` entries with `fields` each.
/// Rotations are stored four at a time, field by field.
fn element(kind: usize, count: usize, fields: usize, entry: usize, field: usize) -> usize {
    let group = entry - entry % 4;
    match kind {
        ROTATION => group * fields + field * (count - group).min(4) + entry % 4,
        _ => entry * fields + field,
    }
}

fn fraction(value: u32, width: usize) -> f32 {
    value as f32 * (1.0 / ((1 << width) - 1) as f32)
}

#[derive(Clone, Copy)]
struct Buffer<'a>(&'a [u8]);

impl Buffer<'_> {
    fn word(self, at: usize) -> usize {
        le_u32(self.0, at)
    }

    fn flag(self, bit: usize) -> bool {
        self.word(0x1C) >> bit & 1 == 1
    }

    fn version(self) -> u8 {
        self.0[0x0C]
    }

    fn is_variable(self, kind: usize) -> bool {
        self.flag([4, 3, 2][kind])
    }

    fn stores_w(self, kind: usize) -> bool {
        kind == ROTATION && !self.flag(5)
    }

    fn with_w(self, kind: usize, [x, y, z, w]: Value) -> Value {
        let rebuilt = (1.0 - x * x - y * y - z * z).abs().sqrt();
        [x, y, z, if self.stores_w(kind) { w } else { rebuilt }]
    }

    /// The bones whose sub-track of `kind` is constant (1) or animated (2).
    fn bones_of_type(self, kind: usize, wanted: usize) -> Vec<usize> {
        let count = if kind == 2 && !self.flag(0) {
            0
        } else {
            self.word(0x10)
        };
        let words = BASE + self.word(0x48) + 4 * kind * count.div_ceil(16);
        let type_of = |bone: usize| self.word(words + bone / 16 * 4) >> (30 - bone % 16 * 2) & 3;
        (0..count).filter(|&bone| type_of(bone) == wanted).collect()
    }

    /// The kind and bone of each animated sub-track, in the order of the stream.
    fn animated(self) -> Vec<(usize, usize)> {
        let bones = |kind| self.bones_of_type(kind, 2).into_iter();
        Vec::from_iter(
            KINDS
                .into_iter()
                .flat_map(|kind| bones(kind).map(move |bone| (kind, bone))),
        )
    }

    /// Where a part of the metadata starts.
    fn part(self, number: usize) -> Option<usize> {
        le_index(self.0, self.0.len() - 20 + 4 * number).filter(|_| self.flag(31))
    }

    fn bones(self) -> Vec<Bone> {
        let bone = |bone: usize| Bone {
            name: (self.part(1)).map(|at| c_string(&self.0[at + self.word(at + 4 * bone)..])),
            parent: self.part(2).and_then(|at| le_index(self.0, at + 4 * bone)),
        };
        (0..self.word(0x10)).map(bone).collect()
    }

    fn default_value(self, bone: usize) -> [Value; 3] {
        let Some(descriptions) = self.part(3).filter(|_| self.version() >= 8) else {
            let scale = f32::from(u8::from(self.flag(1)));
            return [[0.0, 0.0, 0.0, 1.0], [0.0; 4], [scale; 4]];
        };
        let floats = if self.version() == 8 { 15 } else { 12 };
        let rest = descriptions + 4 * (floats * (bone + 1) - 10);
        [0, 4, 7].map(|first| array::from_fn(|axis| le_f32(self.0, rest + 4 * (first + axis))))
    }

    /// The default and constant values of each bone.
    fn constant_pose(self) -> Vec<[Value; 3]> {
        let mut pose = Vec::from_iter((0..self.word(0x10)).map(|bone| self.default_value(bone)));
        let mut table = BASE + self.word(0x4C);
        for kind in KINDS {
            let bones = self.bones_of_type(kind, 1);
            let fields = 3 + usize::from(self.stores_w(kind));
            for (entry, &bone) in bones.iter().enumerate() {
                let value = array::from_fn(|axis| match fields {
                    4 => 4 * entry + axis,
                    _ => element(kind, bones.len(), 3, entry, axis % 3),
                });
                pose[bone][kind] =
                    self.with_w(kind, value.map(|it| le_f32(self.0, table + 4 * it)));
            }
            table += 4 * fields * bones.len();
        }
        pose
    }

    /// Each stored sample of a segment, with the values of the `animated` sub-tracks.
    fn segment(self, number: usize, animated: &[(usize, usize)]) -> Vec<(usize, Vec<Value>)> {
        let (count, is_stripped) = (self.word(0x20), self.flag(10) && self.version() >= 9);
        let start_of = |number: usize| match number {
            0 => 0,
            _ if number == count => self.word(0x14),
            _ => self.word(0x54 + 4 * number),
        };
        let header = BASE + self.word(0x44) + number * if is_stripped { 20 } else { 16 };
        let widths = BASE + self.word(header + 12);
        let ranges = (widths + self.word(0x24)).next_multiple_of(2);
        let range_len = if count > 1 { 6 * self.word(0x24) } else { 0 };
        let mut stream = Stream(self.0, 8 * (ranges + range_len).next_multiple_of(4));

        let is_stored = |&sample: &usize| {
            !is_stripped || self.word(header + 16) >> (31 + start_of(number) - sample) & 1 == 1
        };
        let pose = |sample| {
            let value = |(index, &(kind, _)): (usize, &(usize, usize))| {
                let entry = index - (0..kind).map(|it| self.word(0x28 + 4 * it)).sum::<usize>();
                self.with_w(kind, self.value(kind, entry, [widths, ranges], &mut stream))
            };
            (sample, animated.iter().enumerate().map(value).collect())
        };
        let samples = start_of(number)..start_of(number + 1);
        samples.filter(is_stored).map(pose).collect()
    }

    /// The next value of `stream`, which is of animated sub-track number `entry` of its `kind`.
    fn value(self, kind: usize, entry: usize, tables: [usize; 2], stream: &mut Stream) -> Value {
        let ranged = |kind| self.word(0x28 + 4 * kind) * usize::from(self.is_variable(kind));
        let slots = |kind| ranged(kind).next_multiple_of(if kind == ROTATION { 4 } else { 1 });
        let ([widths, ranges], first_slot) = (tables, (0..kind).map(slots).sum::<usize>());
        let width = match self.is_variable(kind) {
            true => self.0[widths + first_slot + entry].into(),
            false => 32,
        };
        let clip_ranges = BASE + self.word(0x50) + 24 * (0..kind).map(ranged).sum::<usize>();
        let clip_range = |field| {
            le_f32(
                self.0,
                clip_ranges + 4 * element(kind, ranged(kind), 6, entry, field),
            )
        };
        let range = |field| {
            u32::from(self.0[ranges + 6 * first_slot + element(kind, slots(kind), 6, entry, field)])
        };
        array::from_fn(|axis| {
            let unit = match width {
                _ if axis == 3 && !self.stores_w(kind) => return 0.0,
                31.. => return f32::from_bits(stream.read(32)),
                0 if kind == ROTATION => fraction(range(2 * axis) << 8 | range(2 * axis + 1), 16),
                0 => fraction(range(2 * axis) | range(2 * axis + 1) << 8, 16),
                _ if self.word(0x20) == 1 => fraction(stream.read(width), width),
                _ => {
                    let unit = fraction(stream.read(width), width);
                    unit * fraction(range(3 + axis), 8) + fraction(range(axis), 8)
                }
            };
            unit * clip_range(3 + axis) + clip_range(axis)
        })
    }
}

/// Bytes, and the number of the next bit. The highest bit of a byte comes first.
struct Stream<'a>(&'a [u8], usize);

impl Stream<'_> {
    fn read(&mut self, width: usize) -> u32 {
        let bits = self.1..self.1 + width;
        self.1 = bits.end;
        bits.fold(0, |value, bit| {
            value << 1 | u32::from(self.0[bit / 8] >> (7 - bit % 8) & 1)
        })
    }
}
