//! Small, valid values for fuzzers: each encodes, and decodes to itself.

use super::{
    Action, AnimationChunk, Attributes, Bone, Clip, ClipFile, Event, Instruction, Key, Mesh,
    MeshChunk, Model, ModelFile, Placement, Polygon,
};
use arbitrary::{Arbitrary, Result, Unstructured};
use core::ops::RangeInclusive;
use ossicle::fixed::types::I4F12;
use ossicle::math::sgl::{CFixed, Fixed};
use ossicle::x8an::SECTOR_LEN;

const MOST_BONES: usize = 6;

macro_rules! arbitrary {
    ($($owned:ty => |$input:ident| $value:expr;)*) => {$(
        impl<'a> Arbitrary<'a> for $owned {
            fn arbitrary($input: &mut Unstructured<'a>) -> Result<Self> {
                Ok($value)
            }
        }
    )*};
}

arbitrary! {
    Bone => |input| Bone {
        translation: keys(input, fixed)?,
        rotation: keys(input, |input| Ok(<[i16; 4]>::arbitrary(input)?.map(CFixed::from_bits)))?,
        scale: keys(input, fixed)?,
    };
    Clip => |input| Clip { bones: several(input, 0..=MOST_BONES, Bone::arbitrary)? };
    ClipFile => |input| ClipFile {
        clips: several(input, 1..=4, Clip::arbitrary)?,
        trailing: vec![0; input.int_in_range(0..=8)?],
    };
    Action => |input| action(input)?;
    Mesh => |input| mesh(input)?;
    Model => |input| model(input)?;
    ModelFile => |input| model_file(input)?;
}

fn several<'a, T>(
    input: &mut Unstructured<'a>,
    count: RangeInclusive<usize>,
    mut one: impl FnMut(&mut Unstructured<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    (0..input.int_in_range(count)?)
        .map(|_| one(input))
        .collect()
}

fn fixed<const N: usize>(input: &mut Unstructured<'_>) -> Result<[Fixed; N]> {
    Ok(<[i32; N]>::arbitrary(input)?.map(Fixed::from_bits))
}

/// Mostly near frame 0, so that playing the whole clip is quick.
fn keys<V>(
    input: &mut Unstructured<'_>,
    value: fn(&mut Unstructured<'_>) -> Result<V>,
) -> Result<Vec<Key<V>>> {
    let mut keys = several(input, 0..=6, |input| {
        let last = if input.int_in_range(0..=255)? == 255 {
            u16::MAX
        } else {
            99
        };
        Ok(Key {
            frame: input.int_in_range(0..=last)?,
            value: value(input)?,
        })
    })?;
    keys.sort_by_key(|key| key.frame);
    keys.dedup_by_key(|key| key.frame);
    Ok(keys)
}

fn action(input: &mut Unstructured<'_>) -> Result<Action> {
    let event = |input: &mut Unstructured<'_>| {
        Ok(Event {
            frame: input.int_in_range(0..=99)?,
            code: input.arbitrary()?,
        })
    };
    Ok(Action {
        first_frame: input.int_in_range(0..=99)?,
        frame_count: input.int_in_range(1..=50)?,
        is_external: input.arbitrary()?,
        spare_bits: input.int_in_range(0..=7)?,
        kind: input.arbitrary()?,
        distance: input.arbitrary()?,
        events: several(input, 0..=4, event)?,
    })
}

fn mesh(input: &mut Unstructured<'_>) -> Result<Mesh> {
    let count = input.int_in_range(1..=5)?;
    let normal =
        |input: &mut Unstructured<'_>| Ok(<[i16; 3]>::arbitrary(input)?.map(I4F12::from_bits));
    let polygon = |input: &mut Unstructured<'_>| {
        let (plane, sort, [texture, mode, color, shading, direction]) = input.arbitrary()?;
        Ok(Polygon {
            normal: fixed(input)?,
            vertices: <[u16; 4]>::arbitrary(input)?.map(|vertex| vertex % count as u16),
            attributes: Attributes {
                plane,
                sort,
                texture,
                mode,
                color,
                shading,
                direction,
            },
        })
    };
    Ok(Mesh {
        vertices: several(input, count..=count, fixed)?,
        normals: several(input, count..=count, normal)?,
        polygons: several(input, 0..=3, polygon)?,
    })
}

fn mesh_chunk(input: &mut Unstructured<'_>, bone_count: usize) -> Result<MeshChunk> {
    let (mut chunk, mut depth) = (MeshChunk::default(), 0);
    for _ in 0..bone_count {
        chunk.program.push(Instruction::Open);
        attach(input, &mut chunk)?;
        let closed = input.int_in_range(0..=depth + 1)?;
        chunk.program.extend(vec![Instruction::Close; closed]);
        depth = depth + 1 - closed;
    }
    chunk.program.extend(vec![Instruction::Close; depth]);
    chunk.has_end_word = input.arbitrary()?;
    Ok(chunk)
}

fn attach(input: &mut Unstructured<'_>, chunk: &mut MeshChunk) -> Result<()> {
    let instruction = match input.int_in_range(0..=3)? {
        0 => return Ok(()),
        1 => {
            chunk.body.push(mesh(input)?);
            Instruction::Mesh {
                opcode: *input.choose(&[0x00, 0x80])?,
            }
        }
        2 => Instruction::Tag {
            opcode: *input.choose(&[0x01, 0x09, 0x10, 0x11, 0x12, 0x20, 0x21, 0x22])?,
            point: fixed(input)?,
        },
        _ => {
            chunk.weapon = Some(vec![mesh(input)?]);
            Instruction::Weapon(Placement {
                translation: fixed(input)?,
                rotation: fixed(input)?,
                scale: fixed(input)?,
            })
        }
    };
    chunk.program.push(instruction);
    Ok(())
}

fn model(input: &mut Unstructured<'_>) -> Result<Model> {
    let opaque = |input: &mut Unstructured<'_>| several(input, 1..=24, |input| input.arbitrary());
    let clip = Clip::arbitrary(input)?;
    let packed_clip = |input: &mut Unstructured<'_>| {
        let mut packed = Clip::arbitrary(input)?;
        packed.bones.resize_with(clip.bones.len(), Default::default);
        Ok(packed)
    };
    Ok(Model {
        meshes: mesh_chunk(input, clip.bones.len())?,
        animation: AnimationChunk {
            actions: several(input, 0..=4, action)?,
            bounds: fixed(input)?,
            packed_clips: several(input, 0..=2, packed_clip)?,
            clip,
        },
        textures: opaque(input)?,
        pixels: opaque(input)?,
        has_end_word: input.arbitrary()?,
    })
}

fn model_file(input: &mut Unstructured<'_>) -> Result<ModelFile> {
    let mut file = ModelFile::new(several(input, 1..=3, model)?);
    if file.models.len() > 1 {
        let lens = file
            .models
            .iter()
            .filter_map(|model| Some(model.encode().ok()?.len()));
        file.slot_sectors =
            (lens.max().unwrap_or(0) / SECTOR_LEN) as u16 + input.int_in_range(0..=1)?;
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ossicle::x8an as view;

    #[test]
    fn every_value_decodes_to_itself() {
        let noise: Vec<_> = (0..40_000u32)
            .map(|index| (index.pow(2).wrapping_mul(0x9E37_79B9) >> 24) as u8)
            .collect();
        for start in (0..=noise.len()).step_by(100) {
            let input = || Unstructured::new(&noise[start..]);
            let file = ClipFile::arbitrary(&mut input()).unwrap();
            let bytes = file.encode().unwrap();
            assert_eq!(
                ClipFile::decode(view::ClipFile::parse(&bytes).unwrap()),
                Ok(file)
            );
            let file = ModelFile::arbitrary(&mut input()).unwrap();
            let bytes = file.encode().unwrap();
            assert_eq!(
                ModelFile::decode(view::ModelFile::parse(&bytes).unwrap()),
                Ok(file)
            );
        }
    }
}
