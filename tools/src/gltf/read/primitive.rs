//! The arrays of one primitive, whether accessors or Draco hold them.

use super::accessor::{Accessors, finite};
use super::schema::{Primitive, Whole};
use super::{Asset, compression};
use crate::Result;
use crate::error::{GltfFault, ensure};
use ossicle_encoders::glam::{DVec3, Vec3};

const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

pub(super) struct Arrays<'a, 'r> {
    stored: &'a Primitive,
    accessors: &'r mut Accessors<'a>,
    draco: Option<draco_core::Mesh>,
    /// Of the positions, once they are read.
    count: Option<usize>,
}

pub(super) fn has_faces(primitive: &Primitive) -> bool {
    primitive.mode.is_none_or(|mode| mode.0 >= TRIANGLES)
}

impl<'a, 'r> Arrays<'a, 'r> {
    pub(super) fn new(
        asset: &Asset,
        stored: &'a Primitive,
        accessors: &'r mut Accessors<'a>,
    ) -> Result<Self> {
        let unpack = |view| compression::draco(asset.buffers.view(&asset.root, view)?.0);
        let draco = stored
            .extensions
            .draco
            .as_ref()
            .map(|draco| unpack(draco.buffer_view));
        Ok(Self {
            stored,
            accessors,
            draco: draco.transpose()?,
            count: None,
        })
    }

    /// With each shape key applied by its weight. glTF skips a primitive that has none.
    pub(super) fn positions(&mut self, shape_weights: &[f32]) -> Result<Vec<DVec3>> {
        let point = |point| Vec3::from_array(point).as_dvec3();
        let positions = self.finite("POSITION", &["VEC3"])?.unwrap_or_default();
        let mut positions = Vec::from_iter(positions.into_iter().map(point));
        self.count = Some(positions.len());
        for (target, &weight) in self.stored.targets.iter().zip(shape_weights) {
            let Some(&accessor) = target.get("POSITION").filter(|_| weight != 0.0) else {
                continue;
            };
            let offsets = self.accessors.read(accessor, &["VEC3"])?;
            ensure!(
                offsets.len() == positions.len(),
                GltfFault::AttributeLength("a shape key".into())
            );
            (positions.iter_mut().zip(offsets))
                .for_each(|(position, offset)| *position += point(offset) * f64::from(weight));
        }
        Ok(positions)
    }

    /// The attribute `name`, whose values must be numbers.
    pub(super) fn finite<const N: usize>(
        &mut self,
        name: &str,
        shapes: &[&str],
    ) -> Result<Option<Vec<[f32; N]>>> {
        let values = self.any(name, shapes)?;
        values
            .map(|values| finite(values, self.stored.attributes[name]))
            .transpose()
    }

    /// The attribute `name`, with a value for each position.
    pub(super) fn any<const N: usize>(
        &mut self,
        name: &str,
        shapes: &[&str],
    ) -> Result<Option<Vec<[f32; N]>>> {
        let Some(&accessor) = self.stored.attributes.get(name) else {
            return Ok(None);
        };
        let packed =
            (self.stored.extensions.draco.as_ref()).and_then(|draco| draco.attributes.get(name));
        let values = match self.draco.as_ref().zip(packed) {
            Some((mesh, &Whole(id))) => {
                let attribute = u32::try_from(id)
                    .ok()
                    .and_then(|id| mesh.attribute_by_unique_id(id));
                let attribute = attribute.ok_or(GltfFault::NoSuchItem("Draco attribute", id))?;
                (self.accessors).interpret(accessor, &attribute.read_f32s(mesh.num_points(), N))?
            }
            None => self.accessors.read_any(accessor, shapes)?,
        };
        ensure!(
            self.count.is_none_or(|count| count == values.len()),
            GltfFault::AttributeLength(name.into())
        );
        Ok(Some(values))
    }

    pub(super) fn triangles(&mut self) -> Result<Vec<[u32; 3]>> {
        let count = self.count.unwrap_or(0);
        let corners: Vec<_> = match (&self.draco, self.stored.indices) {
            (Some(mesh), _) => mesh.faces().iter().flatten().map(|point| point.0).collect(),
            (None, Some(accessor)) => (self.accessors.read(accessor, &["SCALAR"])?.into_iter())
                .map(|[index]| index as u32)
                .collect(),
            (None, None) => (0..count as u32).collect(),
        };
        ensure!(
            corners.iter().all(|&index| (index as usize) < count),
            GltfFault::IndexOverruns(count)
        );
        let windows = corners.windows(3);
        Ok(match self.stored.mode.filter(|_| self.draco.is_none()) {
            Some(Whole(TRIANGLE_STRIP)) => (windows.enumerate())
                .map(|(n, w)| [w[0], w[1 + n % 2], w[2 - n % 2]])
                .collect(),
            Some(Whole(TRIANGLE_FAN)) => windows.map(|w| [w[1], w[2], corners[0]]).collect(),
            _ => corners.as_chunks().0.to_vec(),
        })
    }
}
