//! The files that games ship around their clips, built here around clips of our own.

/// An FF7 overlay: code, the container, zeros that the program owns, and an odd end.
pub fn overlay(container: &[u8]) -> Vec<u8> {
    let code = 0x27BD_FFE8_u32.to_le_bytes().repeat(8);
    // A section table that is there by chance.
    let decoy = [4_u32, 20, 24, 28, 32].map(u32::to_le_bytes).concat();
    [&code[..], &decoy, &code, container, &[0; 64], &code[..6]].concat()
}

/// A Sonic Frontiers `.anm.pxd` around ACL tracks that do not wrap.
pub fn pxd(body: &[u8], root_motion: Option<&[u8]>) -> Vec<u8> {
    let [bones, frames, rate] = [4, 5, 6].map(|word| u32::from_le_bytes(body.as_chunks().0[word]));
    let duration = (frames - 1) as f32 / f32::from_bits(rate);
    let mut data = body.to_vec();
    let mut root_offset = 0;
    if let Some(root_motion) = root_motion {
        data.resize(body.len().next_multiple_of(16), 0);
        root_offset = 0x40 + data.len() as u32;
        data.extend(root_motion);
    }
    data.resize(data.len().next_multiple_of(4), 0);
    data.extend(if root_offset == 0 {
        b"DF\0\0"
    } else {
        b"DFB\0"
    });
    let len = 0x80 + data.len() as u32;
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    [
        &b"BINA210L"[..],
        &words(&[len, 1]),
        b"DATA",
        &words(&[len - 0x10, len - 0x44, 0, 4, 0x18, 0, 0, 0, 0, 0, 0]),
        b"NAXP",
        &words(&[0x200, 0x800, 0, 0x18, 0, duration.to_bits(), frames]),
        &words(&[bones, 0, 0x40, 0, root_offset, 0, 0, 0]),
        &data,
    ]
    .concat()
}
