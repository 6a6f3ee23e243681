//! Images and textured meshes in the games' formats, written byte by byte.

/// Red, green, blue and a hole.
const CONSOLE_QUARTERS: [u16; 4] = [0x801F, 0x83E0, 0xFC00, 0];

/// For each pixel of a square image, the number of its quarter.
pub fn quarter_numbers(side: usize) -> impl Iterator<Item = usize> {
    (0..side * side).map(move |pixel| pixel / side / (side / 2) * 2 + pixel % side / (side / 2))
}

/// Little-endian words.
pub fn longs(values: &[u32]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

fn halves(values: &[u16]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

/// A PlayStation mesh: a decal on a magenta quad, in the second palette of [`tim`].
pub fn psx_mesh() -> Vec<u8> {
    [
        // In order: the vertices; no textured triangles; a textured quad; no coloured triangles; a coloured quad.
        halves(&[
            32, 0, 0, 0, 0, 0, 400, 0, 0, 0, 0, 400, 0, 0, 400, 400, 0, 0,
        ]),
        halves(&[
            0,
            0,
            1,
            0,
            0,
            8,
            16,
            24,
            0x0000,
            481 << 6,
            0x0007,
            0x0700,
            0x0707,
            128,
        ]),
        halves(&[0, 0, 1, 0, 0, 8, 16, 24]),
        longs(&[0x38FF_00FF, 0xFF_00FF, 0xFF_00FF, 0xFF_00FF]),
    ]
    .concat()
}

/// A TIM image with two palettes. In the second, its quarters are red, green, blue and a hole.
pub fn tim() -> Vec<u8> {
    let mut palettes = [0x7FFF; 32];
    palettes[16..20].copy_from_slice(&CONSOLE_QUARTERS);
    let numbers = Vec::from_iter(quarter_numbers(8));
    [
        halves(&[0x10, 0, 8, 0, 76, 0, 0, 480, 16, 2]),
        halves(&palettes),
        halves(&[44, 0, 320, 0, 2, 8]),
        numbers
            .chunks(2)
            .map(|pair| (pair[0] | pair[1] << 4) as u8)
            .collect(),
    ]
    .concat()
}

/// A PC mesh file whose second group is a quad with texture 1, and coordinates past the image's edge.
pub fn pc_mesh() -> Vec<u8> {
    let floats = |values: &[u16]| {
        longs(&Vec::from_iter(
            values.iter().map(|&it| f32::from(it).to_bits()),
        ))
    };
    let (mut header, mut groups) = ([0; 32], [[0; 14]; 2]);
    (
        header[0], header[3], header[6], header[9], header[12], header[13],
    ) = (1, 5, 6, 2, 2, 2);
    groups[1] = [1, 0, 2, 1, 4, 0, 0, 0, 0, 0, 0, 2, 1, 1];
    [
        longs(&header),
        floats(&[0, 0, 0, 0, 0, 0, 400, 0, 0, 0, 400, 0, 400, 400, 0]),
        floats(&[9, 9, 9, 9, 1, 2, 2, 2, 1, 3, 2, 3]),
        longs(&[u32::MAX; 5 + 2]),
        halves(
            &[
                [0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0],
                [0, 1, 3, 2, 0, 0, 0, 0, 0, 0, 0, 0],
            ]
            .concat(),
        ),
        vec![0; 200],
        longs(groups.as_flattened()),
    ]
    .concat()
}

/// TEX files of red, green, blue and a last pixel: with a palette and a hole, with a palette and
/// yellow, and with no palette and a hole.
pub fn tex_files() -> [Vec<u8>; 3] {
    let tex = |fields: &[(usize, u32)], rest: &[u8]| {
        let mut header = [0; 59];
        let common = [(0, 1), (2, 1), (15, 2), (16, 2)];
        (common.iter().chain(fields)).for_each(|&(word, value)| header[word] = value);
        [&longs(&header), rest].concat()
    };
    let palette = longs(&[0xFFFF_FF00, 0xFFFF_0000, 0xFE00_FF00, 0xFF00_00FF]);
    let indexed = [(19, 1), (22, 4), (26, 1), (49, 255), (47, 1)];
    let direct = [(26, 2), (31, 0x1F), (32, 0x3E0), (33, 0x7C00)];
    [
        tex(&indexed, &[&palette[..], &[1, 2, 3, 0], &[1]].concat()),
        tex(&indexed, &[&palette[..], &[1, 2, 3, 0], &[0]].concat()),
        tex(&direct, &halves(&CONSOLE_QUARTERS)),
    ]
}

/// The texture table and the pixels of an x8pc model. Texture 1 is red, green, blue and a hole.
pub fn saturn_textures() -> (Vec<u8>, Vec<u8>) {
    let words =
        |values: &[u16]| Vec::from_iter(values.iter().flat_map(|value| value.to_be_bytes()));
    let table = words(&[
        0, 20, 0, 2, 0, 192, 0, 0, 0, 0, 8, 4, 0, 0x104, 8, 8, 8, 0x108,
    ]);
    let pixels = [0xFFFF; 32]
        .into_iter()
        .chain(quarter_numbers(8).map(|it| CONSOLE_QUARTERS[it]));
    let runs = Vec::from_iter(
        Vec::from_iter(pixels)
            .chunks(16)
            .map(|run| [&[0], run].concat()),
    );
    (table, words(&[runs.concat(), vec![0x8000, 0]].concat()))
}

/// A square DDS file. `layout` is the flags, the code, the bits of a pixel and the four masks.
pub fn dds(side: u32, layout: [u32; 7], data: &[u8]) -> Vec<u8> {
    let mut header = [0; 32];
    header[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, side, side]);
    header[19] = 32;
    header[20..27].copy_from_slice(&layout);
    [&longs(&header), data].concat()
}

/// A DDS file with a block for each quarter, after the bytes `alpha`. Every pixel takes its second colour.
pub fn dxt(side: u32, code: &[u8; 4], alpha: &[u8]) -> Vec<u8> {
    let block = |color: u32| [alpha, &longs(&[color << 16 | 0xFFFF, 0x5555_5555])].concat();
    let blocks = [0xF800, 0x07E0, 0x001F, 0xFFE0].map(block);
    dds(
        side,
        [4, u32::from_le_bytes(*code), 0, 0, 0, 0, 0],
        &blocks.concat(),
    )
}

/// A TGA file, two pixels square with the top row first. They are blue, green, red and alpha.
pub fn tga(pixels: [[u8; 4]; 4]) -> Vec<u8> {
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 32, 0x28];
    [&header, pixels.as_flattened()].concat()
}
