//! `defmt` output: a summary of each view in place of its bytes, and fixed point as its bits.

use super::{
    Bone, Clip, ClipFile, Cursor, Group, Instruction, Key, Mesh, Model, ModelFile, PackedClip,
    Placement, Polygon,
};
use crate::Sample;
use crate::math::sgl::{CFixed, Fixed};

log_as! {
    [] ClipFile<'_>: |it| ("x8an file of {} clips", it.clip_count()),
    [] ModelFile<'_>: |it| ("x8pc file of {} models", it.clip_count()),
    [] Group<'_>: |it| ("clips {}", it.clip_numbers()),
    [] Model<'_>: |it| ("model of {} bones and {} actions", it.bone_count(), it.action_count()),
    [] Clip<'_>: |it| ("clip of {} bones and {} frames", it.bone_count(), it.frame_count()),
    [] PackedClip<'_>: |it| ("packed clip of {} bones", it.bone_count),
    [] Cursor<'_, '_>: |it| ("cursor over {} bones and {}", it.bone_count(), it.timeline()),
    [] Bone<'_>: |it| ("{}, {} and {} keys", it.translation().len(), it.rotation().len(), it.scale().len()),
    [] Mesh<'_>: |it| ("mesh of {} vertices and {} polygons", it.vertices().len(), it.polygons().len()),
    [] Polygon: |it| ("polygon {} {}", it.vertices, it.attributes),
    [] Instruction: |it| ("opcode {}", it.opcode()),
    [] Key<[Fixed; 3]>: |it| ("{} on frame {}", bits(it.value), it.frame),
    [] Key<[CFixed; 4]>: |it| ("{} on frame {}", it.value.map(CFixed::to_bits), it.frame),
    [] Placement: |it| ("translation {} rotation {} scale {}", bits(it.translation), bits(it.rotation), bits(it.scale)),
}

fn bits<const N: usize>(values: [Fixed; N]) -> [i32; N] {
    values.map(Fixed::to_bits)
}
