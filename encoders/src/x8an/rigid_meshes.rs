//! Skinned triangles as a rigid mesh for each bone, in that bone's own space.

use super::channel::Value;
use super::mirror::signs;
use super::{Attributes, Mesh, Polygon};
use crate::character::{ReferencePose, RigidTriangle, mean_color};
use crate::{Cause, Character, Error};
use alloc::{collections::BTreeMap, vec, vec::Vec};
use glam::DVec3;
use ossicle::fixed::types::I4F12;
use ossicle::math::sgl::Fixed;

/// How the game's own polygons of one colour are drawn.
const FLAT: Attributes = Attributes {
    plane: 0,
    sort: 0xC3,
    texture: 0,
    mode: 0x04C4,
    color: 0x8000,
    shading: 0,
    direction: 4,
};

const MAX_VERTICES: usize = 1 << 16;

#[derive(Clone, Default)]
struct Builder {
    numbers: BTreeMap<[Fixed; 3], u16>,
    vertices: Vec<[Fixed; 3]>,
    normal_sums: Vec<DVec3>,
    polygons: Vec<Polygon>,
}

/// The meshes of each bone, which has more than one only if its vertices need that. A bone that is
/// mirrored in `reference` is written with its X axis reversed, and so are they.
pub(super) fn by_bone(
    character: &Character,
    reference: &ReferencePose,
) -> Result<Vec<Vec<Mesh>>, Error> {
    let mut builders = vec![Vec::<Builder>::new(); character.rig.bone_count()];
    for RigidTriangle {
        bone,
        corners,
        colors,
    } in reference.cut(character)
    {
        let signs = signs(reference.is_mirrored(bone));
        (with_room(&mut builders[bone])
            .add(corners.map(|it| it * signs), packed(mean_color(colors))))
        .ok_or(Error::from(Cause::ValueOutOfRange).at_bone(bone))?;
    }
    let finish = |builders: Vec<Builder>| builders.into_iter().map(Builder::finish).collect();
    Ok(builders.into_iter().map(finish).collect())
}

impl Builder {
    /// `None` if a corner is out of range.
    fn add(&mut self, corners: [DVec3; 3], color: u16) -> Option<()> {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let [a, b, c] = corners.map(|corner| self.vertex(corner, normal));
        self.polygons.push(Polygon {
            normal: Value::quantize(normal.normalize_or_zero().extend(0.0))?,
            vertices: [a?, b?, c?, a?],
            attributes: Attributes { color, ..FLAT },
        });
        Some(())
    }

    fn vertex(&mut self, position: DVec3, normal: DVec3) -> Option<u16> {
        let position = Value::quantize(position.extend(0.0))?;
        let number = *self.numbers.entry(position).or_insert_with(|| {
            self.vertices.push(position);
            self.normal_sums.push(DVec3::ZERO);
            (self.vertices.len() - 1) as u16
        });
        self.normal_sums[usize::from(number)] += normal;
        Some(number)
    }

    fn finish(self) -> Mesh {
        let unit = |sum: DVec3| {
            sum.normalize_or_zero()
                .to_array()
                .map(I4F12::saturating_from_num)
        };
        Mesh {
            vertices: self.vertices,
            normals: self.normal_sums.into_iter().map(unit).collect(),
            polygons: self.polygons,
        }
    }
}

/// The last builder, or a new one if that has no room for a triangle.
fn with_room(builders: &mut Vec<Builder>) -> &mut Builder {
    if builders
        .last()
        .is_none_or(|last| last.vertices.len() + 3 > MAX_VERTICES)
    {
        builders.push(Builder::default());
    }
    let last = builders.len() - 1;
    &mut builders[last]
}

/// Five bits a channel, red lowest.
fn packed(color: [u8; 3]) -> u16 {
    (0..3).fold(FLAT.color, |packed, channel| {
        packed | ((u16::from(color[channel]) * 31 + 127) / 255) << (5 * channel)
    })
}
