//! Names, which games store as bytes in no stated encoding.

use alloc::{string::String, vec::Vec};

/// The bytes 0x80 to 0xFF stand at this distance from themselves, among the private-use characters.
const ESCAPE: u32 = 0xF700;

/// A stored name as text that [`name_to_bytes`] turns back into the same bytes.
///
/// UTF-8 stays as it is. Any other byte becomes a private-use character, from U+F780 to U+F7FF, so
/// no encoding is guessed and the name survives in JSON too.
///
/// ```
/// use ossicle_encoders::{name_from_bytes, name_to_bytes};
///
/// assert_eq!(name_from_bytes(b"\xE9paule"), "\u{F7E9}paule");
/// assert_eq!(name_to_bytes("\u{F7E9}paule"), b"\xE9paule");
/// ```
pub fn name_from_bytes(bytes: &[u8]) -> String {
    let escaped = |byte: u8| char::from_u32(ESCAPE + u32::from(byte));
    let mut name = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            match escaped_byte(letter) {
                Some(_) => name.extend(letter.encode_utf8(&mut [0; 4]).bytes().filter_map(escaped)),
                None => name.push(letter),
            }
        }
        name.extend(chunk.invalid().iter().copied().filter_map(escaped));
    }
    name
}

/// The bytes that a file stores for `name`: the reverse of [`name_from_bytes`].
pub fn name_to_bytes(name: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(name.len());
    for letter in name.chars() {
        match escaped_byte(letter) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

fn escaped_byte(letter: char) -> Option<u8> {
    let byte = u8::try_from(u32::from(letter).checked_sub(ESCAPE)?).ok()?;
    (!byte.is_ascii()).then_some(byte)
}
