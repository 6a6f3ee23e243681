//! Hands meshopt and Draco data to their decoders, within the limits.

use super::schema::{Meshopt, MeshoptFilter, MeshoptMode};
use crate::error::{GltfFault, ensure};
use crate::{Result, limits};
use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use meshoptimizer_rs::{Workspace, codec};

/// meshopt spends at least two bits on 256 bytes.
const MESHOPT_BEST_RATIO: usize = 1024;

/// The content of a buffer view, whose size has been held to the limit.
pub(super) fn meshopt(stored: &[u8], view: &Meshopt) -> Result<Vec<u8>> {
    let (count, stride) = (view.count.0, view.byte_stride.0);
    ensure!(
        count * stride / MESHOPT_BEST_RATIO <= stored.len(),
        GltfFault::ClaimsTooMuch(count)
    );
    let decode = match view.mode {
        MeshoptMode::Attributes => codec::decode_vertex_buffer,
        MeshoptMode::Triangles => codec::decode_index_buffer,
        MeshoptMode::Indices => codec::decode_index_sequence,
    };
    let workspace = &mut Workspace::default();
    let broken =
        |error: meshoptimizer_rs::Error| GltfFault::BadCompression("meshopt", error.to_string());
    let mut content = decode(count, stride, stored, workspace).map_err(broken)?;
    let unfilter = match view.filter {
        MeshoptFilter::None => return Ok(content),
        MeshoptFilter::Octahedral => codec::decode_filter_oct,
        MeshoptFilter::Quaternion => codec::decode_filter_quat,
        MeshoptFilter::Exponential => codec::decode_filter_exp,
        MeshoptFilter::Color => codec::decode_filter_color,
    };
    unfilter(&mut content, count, stride, workspace).map_err(broken)?;
    Ok(content)
}

/// The points and faces of a primitive.
pub(super) fn draco(stored: &[u8]) -> Result<draco_core::Mesh> {
    let most = DecodeLimits::default()
        .with_max_points(limits::VERTICES.in_force())
        .with_max_faces(limits::TRIANGLES.in_force())
        .with_max_decoded_bytes(limits::FILE_BYTES.in_force());
    let mut mesh = draco_core::Mesh::new();
    (MeshDecoder::new().decode(&mut DecoderBuffer::new(stored).with_limits(most), &mut mesh))
        .map_err(|error| GltfFault::BadCompression("Draco", error.to_string()))?;
    Ok(mesh)
}
