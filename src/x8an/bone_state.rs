//! What a cursor keeps of one bone, and the transform that it gives.

use super::Bone;
use super::span::{Lane, Span};
use super::track::Track;
use crate::math::sgl::{CFixed, Fixed};
use crate::math::{quaternion, scalar};
use crate::{Transform, WideTransform};
use bytemuck::{Pod, Zeroable};
use fixed::types::{I2F30, I40F24};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BoneState {
    translation_span: Span,
    rotation_span: Span,
    scale_span: Span,
    translation: [Lane; 3],
    rotation: [Lane; 4],
    scale: [Lane; 3],
}

impl BoneState {
    /// Finds `frame`, whatever the state was.
    #[inline(never)]
    pub(super) fn seek(&mut self, bone: Bone<'_>, frame: u32) -> &Self {
        (self.translation_span).seek(&mut self.translation, &bone.translation_track(), frame);
        (self.rotation_span).seek(&mut self.rotation, &bone.rotation_track(), frame);
        (self.scale_span).seek(&mut self.scale, &bone.scale_track(), frame);
        self
    }

    /// Moves on to `frame`, from where the same bone last was.
    #[inline(always)]
    pub(super) fn follow(&mut self, bone: Bone<'_>, frame: u32) -> &Self {
        if !self
            .translation_span
            .reach(&mut self.translation, bone.bytes, frame)
        {
            seek(
                &mut self.translation_span,
                &mut self.translation,
                bone,
                Bone::translation_track,
                frame,
            );
        }
        if !self
            .rotation_span
            .reach(&mut self.rotation, bone.bytes, frame)
        {
            seek(
                &mut self.rotation_span,
                &mut self.rotation,
                bone,
                Bone::rotation_track,
                frame,
            );
        }
        if !self.scale_span.reach(&mut self.scale, bone.bytes, frame) {
            seek(
                &mut self.scale_span,
                &mut self.scale,
                bone,
                Bone::scale_track,
                frame,
            );
        }
        self
    }

    /// The transform at `time`, in 16.16, on the frame last found.
    #[inline(always)]
    pub(super) fn write(&self, time: u32, transform: &mut Transform) {
        write_vector(
            &self.translation,
            self.translation_span.weight(time),
            &mut transform.translation,
        );
        write_vector(
            &self.scale,
            self.scale_span.weight(time),
            &mut transform.scale,
        );
        let from = || self.quaternion(|lane| lane.from);
        transform.rotation = match self.rotation_span.weight(time) {
            Some(weight) => quaternion::nlerp(from(), self.quaternion(|lane| lane.to), weight),
            None => from(),
        };
    }

    /// The transform at `time`, in 32.32, on the frame last found.
    pub(super) fn wide(&self, time: u64) -> WideTransform {
        let vector = |span: &Span, lanes: [Lane; 3]| {
            let weight = span.wide_weight(time);
            let widen = |bits| I40F24::from(Fixed::from_bits(bits)).to_bits();
            lanes.map(|lane| {
                I40F24::from_bits(scalar::lerp_wide(widen(lane.from), widen(lane.to), weight))
            })
        };
        let from = self.quaternion(|lane| lane.from).map(I2F30::from);
        let to = self.quaternion(|lane| lane.to).map(I2F30::from);
        WideTransform {
            rotation: match self.rotation_span.wide_weight(time) {
                0 => from,
                weight => quaternion::nlerp_wide(from, to, weight),
            },
            translation: vector(&self.translation_span, self.translation),
            scale: vector(&self.scale_span, self.scale),
        }
    }

    #[inline(always)]
    fn quaternion(&self, end: impl Fn(&Lane) -> i32) -> [CFixed; 4] {
        let [x, y, z, w] = &self.rotation;
        let part = |lane| CFixed::from_bits(end(lane) as i16);
        [part(x), part(y), part(z), part(w)]
    }
}

#[cold]
fn seek<'a, const N: usize>(
    span: &mut Span,
    lanes: &mut [Lane; N],
    bone: Bone<'a>,
    track: impl Fn(Bone<'a>) -> Track<'a, N>,
    frame: u32,
) {
    span.seek(lanes, &track(bone), frame);
}

#[inline(always)]
fn write_vector(lanes: &[Lane; 3], weight: Option<u32>, vector: &mut [Fixed; 3]) {
    let components = vector.iter_mut().zip(lanes);
    match weight {
        Some(weight) => components.for_each(|(component, lane)| {
            *component = Fixed::from_bits(scalar::lerp(lane.from, lane.to, weight));
        }),
        None => components.for_each(|(component, lane)| *component = Fixed::from_bits(lane.from)),
    }
}
