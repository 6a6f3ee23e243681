//! Between values and the integers of a [`Run`].

use super::flags::STRIPPING_VERSION;
use super::tracks::WIDEST;
use super::value::{self, Arithmetic, Form, Value};
use super::{RAW_WIDTH, Run, SubTrack, Tracks};
use alloc::vec::Vec;
use glam::{DVec3, DVec4, Vec3};
use ossicle::acl::{Kind, Slot};

/// A segment range counts in this many parts of the clip range.
const RANGE_PARTS: f64 = 255.0;
/// The bits of each component of a value that is held through a segment.
const HELD_WIDTH: u8 = 16;
/// ACL 2.0 has these widths, besides 0 and raw.
const EARLY_WIDTHS: core::ops::RangeInclusive<u8> = 3..=19;

/// The animated sub-track whose clip range holds all of `values`.
pub(super) fn animated(mut values: impl Iterator<Item = Value>) -> SubTrack {
    let (least, greatest) = value::bounds(values.next().unwrap_or_default(), values);
    let min = value::floats_below(least.truncate());
    let extent = value::floats_above(greatest.truncate() - min.as_dvec3());
    SubTrack::Animated {
        min: min.into(),
        extent: extent.into(),
    }
}

/// The integers at or below `place`.
fn key(place: DVec3) -> [u32; 4] {
    place
        .extend(0.0)
        .to_array()
        .map(|component| component as u32)
}

/// Evenly spaced points in a box.
#[derive(Clone, Copy)]
struct Grid {
    base: DVec3,
    extent: DVec3,
    /// The greatest integer of a component.
    top: f64,
}

impl Grid {
    fn point(&self, integers: DVec3) -> DVec3 {
        self.base + self.extent * (integers / self.top)
    }

    /// The inverse of [`point`](Self::point), held to the box and not rounded.
    fn place(&self, point: DVec3) -> DVec3 {
        let place = (point - self.base) / self.extent * self.top;
        let place = DVec3::select(self.extent.cmpeq(DVec3::ZERO), DVec3::ZERO, place);
        place.clamp(DVec3::ZERO, DVec3::splat(self.top))
    }
}

/// Codes one animated sub-track of a clip.
#[derive(Clone, Copy)]
pub(super) struct Quantizer {
    pub bone: usize,
    pub kind: Kind,
    form: Form,
    /// The clip range, in the parts that segment ranges count.
    clip_range: Grid,
    is_variable: bool,
    has_segment_ranges: bool,
    has_every_width: bool,
}

impl Tracks {
    /// A quantiser for each animated sub-track. The number of segments must be final.
    pub(super) fn quantizers(&self) -> Vec<Quantizer> {
        let quantizer = |(bone, kind): (usize, Kind)| {
            let SubTrack::Animated { min, extent } = self.bones[bone][kind as usize] else {
                return None;
            };
            Some(Quantizer {
                bone,
                kind,
                form: Form::of(kind, self.format),
                clip_range: Grid {
                    base: Vec3::from(min).as_dvec3(),
                    extent: Vec3::from(extent).as_dvec3(),
                    top: RANGE_PARTS,
                },
                is_variable: self.format.is_variable(kind),
                has_segment_ranges: self.segments.len() > 1,
                has_every_width: self.format.version() >= STRIPPING_VERSION,
            })
        };
        self.animated().filter_map(quantizer).collect()
    }
}

impl Quantizer {
    /// How many numbers each key has.
    pub fn component_count(&self) -> usize {
        if self.form == Form::Quaternion { 4 } else { 3 }
    }

    /// The widths that the sub-track can have, narrowest first.
    pub fn widths(&self) -> impl DoubleEndedIterator<Item = u8> {
        let is_allowed = |width: &u8| match width {
            0 => self.has_segment_ranges,
            _ => self.has_every_width || EARLY_WIDTHS.contains(width),
        };
        (0..=WIDEST)
            .filter(move |width| self.is_variable && is_allowed(width))
            .chain([RAW_WIDTH])
    }

    /// The clip range as it is stored.
    pub fn sub_track(&self) -> SubTrack {
        SubTrack::Animated {
            min: self.clip_range.base.as_vec3().into(),
            extent: self.clip_range.extent.as_vec3().into(),
        }
    }

    /// The same but for its clip range, whose ends each move by up to half a step of `width`. Every
    /// `trial` moves them another way, so that the grid meets the values anew.
    pub fn shifted(mut self, width: u8, trial: u32) -> Self {
        let Grid { base, extent, .. } = self.clip_range;
        let step = extent / libm::exp2(width.into());
        // Multiples of these roots, less their whole parts, spread evenly.
        let shift =
            |roots: DVec3| ((roots.map(libm::sqrt) * f64::from(trial)).fract() - 0.5) * step;
        let mut least = base + shift(DVec3::new(2.0, 3.0, 5.0));
        let mut greatest = base + extent + shift(DVec3::new(7.0, 11.0, 13.0));
        if self.kind == Kind::Rotation {
            (least, greatest) = (least.max(DVec3::NEG_ONE), greatest.min(DVec3::ONE));
        }
        self.clip_range.base = least.as_vec3().as_dvec3();
        self.clip_range.extent = (greatest - least).as_vec3().as_dvec3();
        self
    }

    /// Codes the `values` of a segment's keys at one of the [`widths`](Self::widths).
    pub fn run(&self, values: &[Value], width: u8) -> Run {
        let mut run = Run {
            slot: Slot {
                width,
                range: [0; 6],
            },
            keys: Vec::new(),
        };
        match width {
            0 => {
                let middle = value::middle(self.kind, values.iter().copied());
                let [x, y, z, _] = self.integers(run.slot, middle);
                let bytes = [x, y, z].map(|integer| self.held_order(integer as u16).to_le_bytes());
                run.slot.range.copy_from_slice(bytes.as_flattened());
            }
            RAW_WIDTH => {
                let floats = values.iter().map(|&value| self.form.floats(value));
                run.keys
                    .extend(floats.map(|floats| floats.map(f32::to_bits)));
            }
            _ => {
                if self.has_segment_ranges {
                    run.slot.range = self.segment_range(values);
                }
                run.keys
                    .extend(values.iter().map(|&value| self.integers(run.slot, value)));
            }
        }
        run
    }

    /// What a player makes of key number `key` of `run`.
    pub fn played(&self, run: &Run, key: usize, arithmetic: Arithmetic) -> Value {
        let integers = match run.slot.width {
            RAW_WIDTH => return (self.form).read(run.keys[key].map(f32::from_bits), arithmetic),
            0 => self.held(run.slot),
            _ => run.keys[key],
        };
        self.play(
            run.slot,
            DVec4::from(integers.map(f64::from)).truncate(),
            arithmetic,
        )
    }

    fn play(&self, slot: Slot, integers: DVec3, arithmetic: Arithmetic) -> Value {
        let grid = self.grid(slot);
        if arithmetic == Arithmetic::Exact {
            return self.form.complete(grid.point(integers).extend(0.0));
        }
        let mut share = integers.as_vec3() * (1.0 / grid.top as f32);
        if self.has_segment_ranges && slot.width != 0 {
            let range = (slot.range).map(|parts| f32::from(parts) * (1.0 / RANGE_PARTS as f32));
            share = share * Vec3::from_slice(&range[3..]) + Vec3::from_slice(&range);
        }
        let floats = share * self.clip_range.extent.as_vec3() + self.clip_range.base.as_vec3();
        self.form.read(floats.extend(0.0).into(), arithmetic)
    }

    /// Every way to round `value` up or down in a quantised run with `slot`. None in other runs.
    pub fn roundings(&self, slot: Slot, value: Value) -> impl Iterator<Item = [u32; 4]> + use<> {
        let place = self.grid(slot).place(value.truncate());
        let is_quantized = (1..=WIDEST).contains(&slot.width);
        value::corners(place.floor(), place.ceil())
            .filter(move |_| is_quantized)
            .map(key)
    }

    /// The furthest that any key of `run` plays from its value.
    pub fn error(&self, run: &Run, values: &[Value]) -> f64 {
        let error = |(key, &value)| {
            value::distance(self.kind, self.played(run, key, Arithmetic::Exact), value)
        };
        values.iter().enumerate().map(error).fold(0.0, f64::max)
    }

    /// Half of the largest component's step, in radians for a rotation. Zero for floats.
    pub fn half_step(&self, slot: Slot) -> f64 {
        let grid = self.grid(slot);
        let step = grid.extent.abs().max_element() / grid.top;
        match (slot.width, self.kind) {
            (RAW_WIDTH, _) => 0.0,
            // A quaternion moves half as far as its angle.
            (_, Kind::Rotation) => step,
            _ => step / 2.0,
        }
    }

    fn grid(&self, slot: Slot) -> Grid {
        let width = if slot.width == 0 {
            HELD_WIDTH
        } else {
            slot.width
        };
        let mut grid = Grid {
            top: ((1u64 << width.min(RAW_WIDTH)) - 1) as f64,
            ..self.clip_range
        };
        if self.has_segment_ranges && slot.width != 0 {
            let range = slot.range.map(f64::from);
            grid.base = self.clip_range.point(DVec3::from_slice(&range[..3]));
            grid.extent *= DVec3::from_slice(&range[3..]) / RANGE_PARTS;
        }
        grid
    }

    fn integers(&self, slot: Slot, value: Value) -> [u32; 4] {
        let place = self.grid(slot).place(value.truncate());
        if self.form.magnifies_errors(value) {
            let around = value::corners(place.floor(), place.ceil());
            key(value::nearest(value, around, |integers, arithmetic| {
                self.play(slot, integers, arithmetic)
            }))
        } else {
            key(place + 0.5)
        }
    }

    fn segment_range(&self, values: &[Value]) -> [u8; 6] {
        let (least, greatest) = value::bounds(values[0], values.iter().copied());
        let min = self.clip_range.place(least.truncate()).floor();
        let extent = self.clip_range.place(greatest.truncate()).ceil() - min;
        [min.x, min.y, min.z, extent.x, extent.y, extent.z].map(|part| part as u8)
    }

    fn held(&self, slot: Slot) -> [u32; 4] {
        let [x0, x1, y0, y1, z0, z1] = slot.range;
        [[x0, x1], [y0, y1], [z0, z1], [0, 0]]
            .map(|bytes| self.held_order(u16::from_le_bytes(bytes)).into())
    }

    /// Held rotations are big-endian, and held vectors little-endian.
    fn held_order(&self, integer: u16) -> u16 {
        if self.kind == Kind::Rotation {
            integer.swap_bytes()
        } else {
            integer
        }
    }
}
