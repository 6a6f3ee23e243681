//! A `.glb` file as the glTF 2.0 specification defines it: to be evaluated, or to be rewritten as
//! other tools would. It shares no code with the product.

mod accessor;
mod channel;
mod file;
mod scene;

pub use channel::{Channel, find};
pub use file::Gltf;
use glam::DQuat;
pub(crate) use scene::compose;
use serde_json::Value;

/// An index or a count.
pub fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// A rotation's x, y, z and w.
pub fn quat(values: &[f64]) -> DQuat {
    DQuat::from_slice(values)
}

/// The items of an array that may be left out.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
