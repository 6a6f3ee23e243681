//! Blending and kinematics. The inputs are a skeleton's parents, and two runs of poses to mix.

#![no_std]
#![no_main]

use core::hint::black_box;
use guest::{input_as, measure, output};
use ossicle::fixed::types::I16F16;
use ossicle::math::{psx, sgl};
use ossicle::playback::{self, Weight};
use ossicle::{Skeleton, Transform};

guest::entry!(main);

const MOST_BONES: usize = 64;
const WEIGHT: Weight = Weight::lit("0.375");

/// A transform's rotation, translation and scale as ten floats.
type FloatTransform = [f32; 10];

fn main() {
    let parents = input_as::<u16>(0);
    let poses = |index| input_as::<Transform>(index).chunks(parents.len());
    for (from, to) in poses(1).zip(poses(2)) {
        blend(from, to);
        blend_in_floats(from, to);
        place(Skeleton::new(parents, from).unwrap(), to);
    }
}

fn blend(from: &[Transform], to: &[Transform]) {
    let pose = &mut [Transform::IDENTITY; MOST_BONES][..from.len()];
    let weight = black_box(WEIGHT);
    pose.copy_from_slice(from);
    measure("blend", || playback::blend(pose, to, weight)).unwrap();
    output("blended", pose);
    measure("add", || playback::add(pose, to, weight)).unwrap();
}

fn place(skeleton: Skeleton<'_>, pose: &[Transform]) {
    let model = &mut [Transform::IDENTITY; MOST_BONES];
    measure("model_transforms", || {
        skeleton.model_transforms(pose, model)
    })
    .unwrap();

    let (units, model) = (
        black_box(I16F16::lit("512")),
        &mut [psx::Matrix::IDENTITY; MOST_BONES],
    );
    measure("psx_matrices", || skeleton.psx_matrices(pose, units, model)).unwrap();

    let [model, inverses] = &mut [[sgl::Matrix::IDENTITY; MOST_BONES]; 2];
    let (model, inverses) = (&mut model[..pose.len()], &mut inverses[..pose.len()]);
    skeleton.inverse_bind_matrices(inverses).unwrap();
    measure("sgl_matrices", || skeleton.sgl_matrices(pose, model)).unwrap();
    measure("skinning", || {
        playback::to_skinning_matrices(model, inverses)
    })
    .unwrap();
    output("skinning", model);
}

fn blend_in_floats(from: &[Transform], to: &[Transform]) {
    let (mut pose, other, weight) = (floats(from), floats(to), black_box(f32::from(WEIGHT)));
    let pose = &mut pose[..from.len()];
    measure("blend_f32", || {
        for (bone, other) in pose.iter_mut().zip(&other) {
            blend_float_bone(bone, other, weight);
        }
    });
    output("blended_f32", pose);
}

/// The library's method, its short cut for equal values included.
fn blend_float_bone(bone: &mut FloatTransform, other: &FloatTransform, weight: f32) {
    let (rotation, vectors) = bone.split_at_mut(4);
    let dot = |a: &[f32], b: &[f32]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    let other_weight = weight.copysign(dot(rotation, other));
    for (from, to) in rotation.iter_mut().zip(other) {
        *from = *from * (1.0 - weight) + to * other_weight;
    }
    let factor = 1.0 / libm::sqrtf(dot(rotation, rotation));
    rotation.iter_mut().for_each(|part| *part *= factor);
    for (from, to) in vectors.iter_mut().zip(&other[4..]) {
        if from.to_bits() != to.to_bits() {
            *from += (to - *from) * weight;
        }
    }
}

fn floats(pose: &[Transform]) -> [FloatTransform; MOST_BONES] {
    let mut floats = [[0.0; 10]; MOST_BONES];
    for (floats, bone) in floats.iter_mut().zip(pose) {
        floats[..4].copy_from_slice(&bone.rotation.map(f32::from));
        floats[4..7].copy_from_slice(&bone.translation.map(I16F16::to_num));
        floats[7..].copy_from_slice(&bone.scale.map(I16F16::to_num));
    }
    floats
}
