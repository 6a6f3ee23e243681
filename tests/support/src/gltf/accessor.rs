//! Accessors of every type, strided or sparse.

use super::{Gltf, number};
use serde_json::Value;

impl Gltf {
    /// The elements of the accessor with this index.
    pub fn floats(&self, accessor: &Value) -> Vec<Vec<f64>> {
        let accessor = &self.json["accessors"][number(accessor)];
        let width = match accessor["type"].as_str().unwrap() {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector["VEC".len()..].parse().unwrap(),
        };
        let count = number(&accessor["count"]);
        let mut elements = match accessor.get("bufferView") {
            Some(_) => self.read(accessor, accessor, count, width),
            None => vec![vec![0.0; width]; count],
        };
        if let Some(sparse) = accessor.get("sparse") {
            let (count, indices) = (number(&sparse["count"]), &sparse["indices"]);
            let values = self.read(&sparse["values"], accessor, count, width);
            for (index, value) in self.read(indices, indices, count, 1).iter().zip(values) {
                elements[index[0] as usize] = value;
            }
        }
        elements
    }

    /// `place` has the view and the offset, and `kind` the type of the components.
    fn read(&self, place: &Value, kind: &Value, count: usize, width: usize) -> Vec<Vec<f64>> {
        type Decode = fn(&[u8]) -> f64;
        let (size, largest, decode): (usize, f64, Decode) = match number(&kind["componentType"]) {
            5120 => (1, 127.0, |it| (it[0] as i8).into()),
            5121 => (1, 255.0, |it| it[0].into()),
            5122 => (2, 32767.0, |it| i16::from_le_bytes([it[0], it[1]]).into()),
            5123 => (2, 65535.0, |it| u16::from_le_bytes([it[0], it[1]]).into()),
            5125 => (4, 1.0, |it| {
                u32::from_le_bytes(it.try_into().unwrap()).into()
            }),
            _ => (4, 1.0, |it| {
                f32::from_le_bytes(it.try_into().unwrap()).into()
            }),
        };
        let component = |bytes| match kind["normalized"] == true {
            true => (decode(bytes) / largest).max(-1.0),
            false => decode(bytes),
        };
        let view = &self.json["bufferViews"][number(&place["bufferView"])];
        let offset = |of: &Value| of.get("byteOffset").map_or(0, number);
        let bytes = &self.data[offset(view)..][offset(place)..number(&view["byteLength"])];
        let stride = view.get("byteStride").map_or(size * width, number);
        let element = |index: usize| bytes[index * stride..][..size * width].chunks(size);
        Vec::from_iter((0..count).map(|index| element(index).map(component).collect()))
    }
}
