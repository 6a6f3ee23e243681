//! Typed arrays, checked against their buffers before anything is allocated.

use super::buffers::Buffers;
use super::schema::{Accessor, Root, Sparse, Whole, item};
use crate::error::{GltfFault, Within, ensure};
use crate::{Result, limits};

/// Reads accessors as numbers, and keeps the total within [`limits::GLTF_NUMBERS`].
pub(super) struct Accessors<'a> {
    root: &'a Root,
    buffers: &'a Buffers,
    numbers_read: u64,
}

/// How one number is stored.
#[derive(Clone, Copy)]
struct Encoding {
    len: usize,
    decode: fn(&[u8]) -> f32,
    /// The stored value that a normalised accessor reads as one.
    unit: Option<f32>,
}

impl Encoding {
    /// Whole numbers are exact up to 2²⁴, which is past every limit on what they can refer to.
    fn new(Whole(component_type): Whole, is_normalized: bool) -> Result<Self> {
        let (len, unit, decode): (_, f32, fn(&[u8]) -> f32) = match component_type {
            5120 => (1, 127.0, |b| b[0].cast_signed().into()),
            5121 => (1, 255.0, |b| b[0].into()),
            5122 => (2, 32767.0, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, 65535.0, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5125 => (4, 1.0, |b| {
                u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as f32
            }),
            5126 => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
            other => return Err(GltfFault::ComponentType(other).into()),
        };
        let unit = (is_normalized && len < 4).then_some(unit);
        Ok(Self { len, decode, unit })
    }

    fn value(self, stored: f32) -> f32 {
        self.unit.map_or(stored, |unit| (stored / unit).max(-1.0))
    }
}

impl<'a> Accessors<'a> {
    pub(super) fn new(root: &'a Root, buffers: &'a Buffers) -> Self {
        Self {
            root,
            buffers,
            numbers_read: 0,
        }
    }

    /// The finite elements of accessor `number`, which must be of one of `shapes`. Each is filled
    /// up with zeros to `N` components.
    pub(super) fn read<const N: usize>(
        &mut self,
        number: Whole,
        shapes: &[&str],
    ) -> Result<Vec<[f32; N]>> {
        finite(self.read_any(number, shapes)?, number)
    }

    /// As [`read`](Self::read), whether they are numbers or not.
    pub(super) fn read_any<const N: usize>(
        &mut self,
        number: Whole,
        shapes: &[&str],
    ) -> Result<Vec<[f32; N]>> {
        let accessor = item(&self.root.accessors, number, "accessor")?;
        self.decode(accessor, shapes)
            .within(format_args!("accessor {}", number.0))
    }

    /// The elements of an accessor whose `stored` numbers come from elsewhere, as Draco's do.
    pub(super) fn interpret<const N: usize>(
        &mut self,
        number: Whole,
        stored: &[f32],
    ) -> Result<Vec<[f32; N]>> {
        let accessor = item(&self.root.accessors, number, "accessor")?;
        let encoding = Encoding::new(accessor.component_type, accessor.normalized)?;
        self.spend(stored.len())?;
        let element = |element: &[f32; N]| element.map(|stored| encoding.value(stored));
        Ok(stored.as_chunks().0.iter().map(element).collect())
    }

    fn decode<const N: usize>(
        &mut self,
        accessor: &Accessor,
        shapes: &[&str],
    ) -> Result<Vec<[f32; N]>> {
        let Accessor {
            shape,
            count: Whole(count),
            ..
        } = accessor;
        ensure!(
            shapes.contains(&&**shape),
            GltfFault::WrongShape(shape.clone(), shapes.join(" or "))
        );
        let width = match &**shape {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            _ => 16,
        };
        // Even a sparse array has a sibling of its length, such as its times, that is stored whole.
        ensure!(
            *count <= self.buffers.total_len,
            GltfFault::ClaimsTooMuch(*count)
        );
        self.spend(*count * N)?;

        let encoding = Encoding::new(accessor.component_type, accessor.normalized)?;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset, *count, width, encoding)?,
            None => vec![[0.0; N]; *count],
        };
        if let Some(sparse) = &accessor.sparse {
            self.overlay(sparse, &mut elements, width, encoding)?;
        }
        Ok(elements)
    }

    fn spend(&mut self, numbers: usize) -> Result<()> {
        self.numbers_read += numbers as u64;
        limits::GLTF_NUMBERS.check(self.numbers_read)
    }

    fn overlay<const N: usize>(
        &self,
        sparse: &Sparse,
        elements: &mut [[f32; N]],
        width: usize,
        encoding: Encoding,
    ) -> Result<()> {
        let Sparse {
            count: Whole(count),
            indices,
            values,
        } = sparse;
        ensure!(*count <= elements.len(), GltfFault::TooManySparseValues);
        let whole = Encoding::new(indices.component_type, false)?;
        let indices = self.elements(indices.buffer_view, indices.byte_offset, *count, 1, whole)?;
        let (view, offset) = (values.buffer_view, values.byte_offset);
        let values = self.elements(view, offset, *count, width, encoding)?;
        for ([index], value) in indices.into_iter().zip(values) {
            let element = elements.get_mut(index as usize);
            *element.ok_or(GltfFault::SparseIndex(index))? = value;
        }
        Ok(())
    }

    fn elements<const N: usize>(
        &self,
        view: Whole,
        Whole(offset): Whole,
        count: usize,
        width: usize,
        encoding: Encoding,
    ) -> Result<Vec<[f32; N]>> {
        let (bytes, stride) = self.buffers.view(self.root, view)?;
        let element_len = width * encoding.len;
        let stride = stride.max(element_len);
        let stored = bytes.get(offset..).unwrap_or_default();
        let held = (stored.len().checked_sub(element_len)).map_or(0, |spare| spare / stride + 1);
        ensure!(count <= held, GltfFault::AccessorOverruns(view.0));

        let element = |bytes: &[u8]| {
            let mut element = [0.0; N];
            let components = bytes[..element_len].chunks_exact(encoding.len);
            for (value, bytes) in element.iter_mut().zip(components) {
                *value = encoding.value((encoding.decode)(bytes));
            }
            element
        };
        Ok(stored.chunks(stride).take(count).map(element).collect())
    }
}

/// Refuses the elements of accessor `number` unless all are finite.
pub(super) fn finite<const N: usize>(
    elements: Vec<[f32; N]>,
    number: Whole,
) -> Result<Vec<[f32; N]>> {
    match (elements.as_flattened().iter()).position(|value| !value.is_finite()) {
        Some(place) => {
            Err(GltfFault::NotFinite(place / N)).within(format_args!("accessor {}", number.0))
        }
        None => Ok(elements),
    }
}
