//! Several files as one input, so that a clip comes with its skeleton and meshes.
//!
//! Each file is a line `==> NAME`, then its bytes. What comes before the first is left to the target.

const MARK: &[u8] = b"\n==> ";
const MOST_FILES: usize = 8;
const LONGEST_NAME: usize = 64;

/// The input that holds `files`.
pub fn join<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let parts = files.into_iter();
    let parts = parts.flat_map(|(name, bytes)| [MARK, name.as_bytes(), b"\n", bytes]);
    parts.flatten().copied().collect()
}

/// The files in `input` whose names cannot lead out of a folder.
pub fn split(input: &[u8]) -> Vec<(&str, &[u8])> {
    let starts = (0..input.len()).filter(|&offset| input[offset..].starts_with(MARK));
    let bounds: Vec<_> = starts.chain([input.len()]).collect();
    let parts = bounds
        .windows(2)
        .map(|at| &input[at[0] + MARK.len()..at[1]]);
    parts.filter_map(named_file).take(MOST_FILES).collect()
}

fn named_file(part: &[u8]) -> Option<(&str, &[u8])> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"._".contains(byte);
    let (name, rest) = part.split_at(part.iter().position(|byte| !is_plain(byte))?);
    let is_usable = name.first()?.is_ascii_alphanumeric() && name.len() <= LONGEST_NAME;
    is_usable.then_some((str::from_utf8(name).ok()?, rest.strip_prefix(b"\n")?))
}
