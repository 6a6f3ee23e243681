//! A model's textures, unpacked and laid side by side in one image.

use crate::Result;
use crate::textures::{Budget, Images, Pixels, bad, console_color};
use ossicle::x8an::{Attributes, Model};
use ossicle_encoders::{Alpha, Mapping, Texture, Wrap};
use std::collections::{BTreeSet, HashMap};

const TEXTURED: u16 = 2;
const FLIPS: [u16; 2] = [1 << 4, 1 << 5];
const TABLE_HEADER_LEN: usize = 20;
const ATLAS_WIDTH: usize = 512;
/// No texture starts past 2¹⁸ pixels, and the console's largest has under 2¹⁷.
const MOST_PIXELS: usize = 1 << 19;

pub(super) struct Atlas {
    pub(super) texture: Texture,
    tiles: HashMap<u16, Tile>,
}

/// A texture, and where it lies in the atlas inside a border that repeats its edge.
struct Tile {
    number: u16,
    /// Among the unpacked pixels.
    start: usize,
    size: [usize; 2],
    corner: [usize; 2],
}

pub(super) fn is_textured(attributes: &Attributes) -> bool {
    attributes.direction & 0xF == TEXTURED
}

impl Atlas {
    /// The textures of `model` whose numbers are `used`, if there are any and they can be read.
    pub(super) fn of(
        model: &Model<'_>,
        used: BTreeSet<u16>,
        images: &mut Images<()>,
    ) -> Result<Option<Self>> {
        if used.is_empty() {
            return Ok(None);
        }
        let mut tiles = Vec::new();
        let image = images.get((), "atlas", |budget| {
            let mut chunks = model.chunks();
            let table = chunks
                .next()
                .and_then(|table| table.get(TABLE_HEADER_LEN..));
            let tile = |number| Tile::read(table.unwrap_or_default(), number);
            tiles = used.into_iter().map(tile).collect::<Result<_>>()?;
            let size = arrange(&mut tiles);
            paint(
                &tiles,
                size,
                &unpack(chunks.next().unwrap_or_default()),
                budget,
            )
            .map(Some)
        })?;
        let tiles = tiles.into_iter().map(|tile| (tile.number, tile)).collect();
        Ok(image.map(|image| {
            let mut texture = Texture::new(image, Alpha::Mask(128));
            (texture.wrap, texture.mapping, texture.is_pixelated) =
                ([Wrap::Clamp; 2], Mapping::Quads, true);
            Self { texture, tiles }
        }))
    }

    /// The coordinates of the four corners of a quad.
    pub(super) fn corners(&self, attributes: &Attributes) -> [[f32; 2]; 4] {
        let (tile, atlas) = (&self.tiles[&attributes.texture], self.texture.image.size());
        [[false, false], [true, false], [true, true], [false, true]].map(|is_far| {
            [0, 1].map(|axis| {
                let is_far = is_far[axis] != (attributes.direction & FLIPS[axis] != 0);
                (tile.corner[axis] + 1 + usize::from(is_far) * tile.size[axis]) as f32
                    / atlas[axis] as f32
            })
        })
    }
}

impl Tile {
    fn read(table: &[u8], number: u16) -> Result<Self> {
        let entry = table
            .as_chunks::<8>()
            .0
            .get(usize::from(number))
            .copied()
            .unwrap_or_default();
        let [width, height, start, _] = bytemuck::cast::<_, [[u8; 2]; 4]>(entry)
            .map(|half| usize::from(u16::from_be_bytes(half)));
        if width * height == 0 {
            return Err(bad(format_args!("the model has no texture {number}")));
        }
        // The start counts eight bytes, which are four pixels.
        Ok(Self {
            number,
            start: 4 * start,
            size: [width, height],
            corner: [0; 2],
        })
    }
}

/// Lays the tiles out in rows, and gives the size of the whole.
fn arrange(tiles: &mut [Tile]) -> [usize; 2] {
    tiles.sort_by_key(|tile| tile.size[1]);
    let (mut corner, mut size) = ([0; 2], [0; 2]);
    for tile in tiles {
        let [width, height] = tile.size.map(|side| side + 2);
        if corner[0] + width > ATLAS_WIDTH {
            corner = [0, size[1]];
        }
        tile.corner = corner;
        corner[0] += width;
        size = [size[0].max(corner[0]), size[1].max(corner[1] + height)];
    }
    size.map(usize::next_power_of_two)
}

fn paint(
    tiles: &[Tile],
    [atlas_width, atlas_height]: [usize; 2],
    unpacked: &[u16],
    budget: &mut Budget,
) -> Result<Pixels> {
    let mut atlas = vec![[0; 4]; budget.spend(atlas_width, atlas_height)?];
    for &Tile {
        start,
        size: [width, height],
        corner: [left, top],
        ..
    } in tiles
    {
        let pixels = unpacked
            .get(start..start + width * height)
            .ok_or(bad("it is cut short"))?;
        for y in 0..height + 2 {
            for x in 0..width + 2 {
                let inside = (y.clamp(1, height) - 1) * width + x.clamp(1, width) - 1;
                atlas[(top + y) * atlas_width + left + x] = console_color(pixels[inside]);
            }
        }
    }
    Ok((atlas_width, atlas))
}

/// Each bit of a control word, from the top, announces a pixel (0) or a copy of earlier ones (1).
fn unpack(packed: &[u8]) -> Vec<u16> {
    let mut words = packed
        .as_chunks()
        .0
        .iter()
        .map(|&word| u16::from_be_bytes(word));
    let mut pixels = Vec::new();
    while let Some(control) = words.next().filter(|_| pixels.len() < MOST_PIXELS) {
        for (bit, word) in (0..16).rev().zip(&mut words) {
            if control >> bit & 1 == 0 {
                pixels.push(word);
                continue;
            }
            let (distance, len) = (usize::from(word >> 5), (word & 31) + 2);
            if !(1..=pixels.len()).contains(&distance) {
                return pixels;
            }
            (0..len).for_each(|_| pixels.push(pixels[pixels.len() - distance]));
        }
    }
    pixels
}

#[cfg(test)]
mod tests {
    use super::*;
    use ossicle::x8an::ModelFile;
    use ossicle_test_support::corpus;

    #[test]
    fn a_copy_may_overlap_what_it_writes() {
        // Two pixels, a copy of five from two back, and the end.
        let words: [u16; 6] = [0b0011 << 12, 7, 9, 2 << 5 | 3, 0, 1];
        assert_eq!(
            unpack(words.map(u16::to_be_bytes).as_flattened()),
            [7, 9, 7, 9, 7, 9, 7]
        );
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn real_textures_lie_in_the_atlas_with_their_checksums() {
        let corpus = corpus("x8an");
        type Row = (String, usize, u16, usize, usize, String, usize, String);
        let rows = corpus.table::<Row>("expected/textures.csv");
        for rows in rows.chunk_by(|a, b| (&a.0, a.1) == (&b.0, b.1)) {
            let bytes = corpus.read(&rows[0].0);
            let model = ModelFile::parse(&bytes).unwrap().model(rows[0].1).unwrap();
            let (used, mut images) = (
                rows.iter().map(|row| row.2),
                Images::new(crate::Textures::Read),
            );
            let atlas = Atlas::of(&model, used.collect(), &mut images)
                .unwrap()
                .unwrap();
            let image = &atlas.texture.image;
            for (file, _, number, width, height, crc, ..) in rows {
                let [left, top] = atlas.tiles[number].corner.map(|border| border + 1);
                let lines = image
                    .pixels()
                    .chunks(image.size()[0])
                    .skip(top)
                    .take(*height);
                let pixels = Vec::from_iter(lines.flat_map(|line| line[left..][..*width].concat()));
                assert_eq!(
                    format!("{:08x}", crc32fast::hash(&pixels)),
                    *crc,
                    "{file} {number}"
                );
            }
        }
        assert_eq!(rows.len(), 934);
    }
}
