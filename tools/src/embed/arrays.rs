//! What both languages spell alike.

use ossicle::Transform;
use std::fmt;

/// Writes `values` as the lines of an array.
pub(super) fn write_elements(
    out: &mut fmt::Formatter<'_>,
    values: impl IntoIterator<Item = impl fmt::Display>,
) -> fmt::Result {
    const WIDTH: usize = 96;
    let mut line = String::new();
    for value in values {
        let element = format!(" {value},");
        if !line.is_empty() && line.len() + element.len() > WIDTH {
            writeln!(out, "   {}", std::mem::take(&mut line))?;
        }
        line += &element;
    }
    if line.is_empty() {
        Ok(())
    } else {
        writeln!(out, "   {line}")
    }
}

/// A transform's rotation, translation and scale as raw integers.
pub(super) fn bits(transform: &Transform) -> [Vec<i32>; 3] {
    [
        transform
            .rotation
            .map(|value| value.to_bits().into())
            .into(),
        transform.translation.map(|value| value.to_bits()).into(),
        transform.scale.map(|value| value.to_bits()).into(),
    ]
}
