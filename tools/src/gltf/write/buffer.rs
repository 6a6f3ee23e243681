//! The data chunk, and the accessors that describe it.

use crate::error::{GltfFault, ensure};
use crate::{Result, limits};
use serde_json::{Value, json};

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// Each method that adds elements returns the number of their accessor.
#[derive(Default)]
pub(super) struct Buffer {
    pub(super) data: Vec<u8>,
    pub(super) views: Vec<Value>,
    pub(super) accessors: Vec<Value>,
}

/// The nearest `f32`s, which must be finite.
pub(super) fn narrow<const N: usize>(values: [f64; N]) -> Result<[f32; N]> {
    let narrowed = values.map(|value| value as f32);
    ensure!(
        narrowed.iter().all(|value| value.is_finite()),
        GltfFault::OutOfRange(values.into())
    );
    Ok(narrowed)
}

impl Buffer {
    pub(super) fn floats<const N: usize>(
        &mut self,
        elements: impl IntoIterator<Item = [f64; N]>,
    ) -> Result<usize> {
        let narrowed: Vec<_> = elements.into_iter().map(narrow).collect::<Result<_>>()?;
        self.push(FLOAT, &narrowed, f32::to_le_bytes)
    }

    /// Floats with their bounds, which glTF wants for times and positions.
    pub(super) fn bounded_floats<const N: usize>(
        &mut self,
        elements: &[[f64; N]],
    ) -> Result<usize> {
        let accessor = self.floats(elements.iter().copied())?;
        let column = |axis: usize| elements.iter().map(move |element| element[axis] as f32);
        let bound = |pick: fn(f32, f32) -> f32| -> Value {
            (0..N).map(|axis| column(axis).reduce(pick)).collect()
        };
        self.accessors[accessor]["min"] = bound(f32::min);
        self.accessors[accessor]["max"] = bound(f32::max);
        Ok(accessor)
    }

    pub(super) fn shorts(&mut self, elements: &[[u16; 4]]) -> Result<usize> {
        self.push(UNSIGNED_SHORT, elements, u16::to_le_bytes)
    }

    pub(super) fn indices(&mut self, triangles: &[[u32; 3]]) -> Result<usize> {
        let corners = triangles.as_flattened().as_chunks::<1>().0;
        let accessor = self.push(UNSIGNED_INT, corners, u32::to_le_bytes)?;
        self.views[accessor]["target"] = ELEMENT_ARRAY_BUFFER.into();
        Ok(accessor)
    }

    pub(super) fn mark_as_vertex_data(&mut self, accessor: usize) {
        self.views[accessor]["target"] = ARRAY_BUFFER.into();
    }

    /// The number of a view that holds `bytes`. No accessor may be added after it.
    pub(super) fn file(&mut self, bytes: &[u8]) -> Result<usize> {
        let (offset, len) = (self.data.len(), bytes.len());
        limits::FILE_BYTES.check((offset + len) as u64)?;
        self.data.extend_from_slice(bytes);
        (self.views).push(json!({"buffer": 0, "byteOffset": offset, "byteLength": len}));
        Ok(self.views.len() - 1)
    }

    /// Accessor N has view N to itself. Every element is a multiple of four bytes, so all align.
    fn push<T: Copy, const N: usize, const BYTES: usize>(
        &mut self,
        component_type: u32,
        elements: &[[T; N]],
        to_bytes: fn(T) -> [u8; BYTES],
    ) -> Result<usize> {
        let (offset, len) = (self.data.len(), elements.len() * N * BYTES);
        limits::FILE_BYTES.check((offset + len) as u64)?;
        for &component in elements.as_flattened() {
            self.data.extend_from_slice(&to_bytes(component));
        }
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let number = self.views.len();
        (self.views).push(json!({"buffer": 0, "byteOffset": offset, "byteLength": len}));
        self.accessors.push(json!({
            "bufferView": number,
            "componentType": component_type,
            "count": elements.len(),
            "type": shape,
        }));
        Ok(number)
    }
}
