//! A `.glb` without its lengths, so that a mutation may make the JSON longer or shorter: the JSON,
//! a NUL, then the buffer.

const HEADER_LEN: usize = 12;
const CHUNK_HEADER_LEN: usize = 8;

/// The input that stands for `glb`, which is whole and has a buffer.
pub fn split(glb: &[u8]) -> Vec<u8> {
    let (header, rest) = glb[HEADER_LEN..].split_at(CHUNK_HEADER_LEN);
    let (json, rest) = rest.split_at(u32::from_le_bytes(*header.first_chunk().unwrap()) as usize);
    [json, b"\0", &rest[CHUNK_HEADER_LEN..]].concat()
}

/// The `.glb` that `input` stands for, if it has that form.
pub fn join(input: &[u8]) -> Option<Vec<u8>> {
    let (json, rest) = input.split_at(input.iter().position(|&byte| byte == 0)?);
    let chunks = [chunk(b"JSON", json, b' '), chunk(b"BIN\0", &rest[1..], 0)].concat();
    let len = ((HEADER_LEN + chunks.len()) as u32).to_le_bytes();
    let glb = [b"glTF", &2_u32.to_le_bytes()[..], &len, &chunks].concat();
    json.starts_with(b"{").then_some(glb)
}

fn chunk(kind: &[u8], content: &[u8], padding: u8) -> Vec<u8> {
    let len = content.len().next_multiple_of(4);
    let mut chunk = [&(len as u32).to_le_bytes(), kind, content].concat();
    chunk.resize(CHUNK_HEADER_LEN + len, padding);
    chunk
}

/// A skinned mesh whose Draco stream, of this length, ends its buffer.
const DRACO: (&[u8], usize) = (include_bytes!("../../cli/tests/inputs/draco.glb"), 254);

/// A Draco stream alone. In a whole file, few mutations would land on it.
pub fn draco_stream() -> &'static [u8] {
    let (file, len) = DRACO;
    &file[file.len() - len.next_multiple_of(4)..][..len]
}

/// The `.glb` whose mesh is `stream`, if that starts as a Draco stream does.
pub fn around_draco(stream: &[u8]) -> Option<Vec<u8>> {
    let input = stream.starts_with(b"DRACO").then(|| split(DRACO.0))?;
    let (json, buffer) = input.split_at(input.iter().position(|&byte| byte == 0)?);
    let [old, new] = [DRACO.1, stream.len()].map(|len| format!(r#""byteLength":{len}}}"#));
    let json = str::from_utf8(json).ok()?.replacen(&old, &new, 1);
    let before = &buffer[..buffer.len() - DRACO.1.next_multiple_of(4)];
    join(&[json.as_bytes(), before, stream].concat())
}
