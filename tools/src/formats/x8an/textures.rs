//! One colour for each polygon: its own, or the mean of its texture.

use ossicle::x8an::{Attributes, Model};

const TEXTURED: u16 = 2;
const TABLE_HEADER_LEN: usize = 20;
const GREY: [u8; 3] = [128; 3];

/// No texture starts past 2¹⁸ pixels, and the console's largest has under 2¹⁷.
const MOST_PIXELS: usize = 1 << 19;

/// Textures may overlap, so the work for each is bounded.
const MOST_SAMPLES: usize = 1024;

/// The mean colour of each of a model's textures.
pub(super) struct Palette(Vec<[u8; 3]>);

impl Palette {
    /// Damaged textures come out grey, since they need not stop an export.
    pub(super) fn of(model: &Model<'_>) -> Self {
        let mut chunks = model.chunks();
        let table = chunks
            .next()
            .and_then(|table| table.get(TABLE_HEADER_LEN..));
        let pixels = unpack(chunks.next().unwrap_or_default());
        let mean = |entry: &[u8; 8]| {
            let [width, height, start, _] = bytemuck::cast::<_, [[u8; 2]; 4]>(*entry)
                .map(|half| usize::from(u16::from_be_bytes(half)));
            // The start counts eight bytes, which are four pixels.
            mean_color(pixels.get(4 * start..)?.get(..width * height)?)
        };
        let entries = table.unwrap_or_default().as_chunks().0.iter().take(1 << 16);
        Self(entries.map(|entry| mean(entry).unwrap_or(GREY)).collect())
    }

    pub(super) fn color(&self, attributes: &Attributes) -> [u8; 3] {
        if attributes.direction & 0xF == TEXTURED {
            return self
                .0
                .get(usize::from(attributes.texture))
                .copied()
                .unwrap_or(GREY);
        }
        to_rgb(attributes.color)
    }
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

/// A pixel of zero is transparent.
fn mean_color(pixels: &[u16]) -> Option<[u8; 3]> {
    let samples = pixels.iter().step_by(pixels.len() / MOST_SAMPLES + 1);
    let colors: Vec<_> = samples
        .filter(|&&pixel| pixel != 0)
        .map(|&pixel| to_rgb(pixel))
        .collect();
    let sum = |channel: usize| {
        colors
            .iter()
            .map(|color| usize::from(color[channel]))
            .sum::<usize>()
    };
    (!colors.is_empty()).then(|| [0, 1, 2].map(|channel| (sum(channel) / colors.len()) as u8))
}

fn to_rgb(color: u16) -> [u8; 3] {
    [0, 5, 10].map(|shift| ((color >> shift & 31) * 255 / 31) as u8)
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
    fn transparent_pixels_do_not_darken_the_mean() {
        assert_eq!(mean_color(&[0x801F, 0, 0xFC00, 0]), Some([127, 0, 127]));
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn real_pixels_unpack_to_their_checksums() {
        let corpus = corpus("x8an");
        let expected: Vec<serde_json::Value> =
            serde_json::from_slice(&corpus.read("expected/models.json")).unwrap();
        for row in expected {
            let bytes = corpus.read(row["file"].as_str().unwrap());
            let model = ModelFile::parse(&bytes)
                .unwrap()
                .model(row["model"].as_u64().unwrap() as usize)
                .unwrap();
            let pixels = unpack(model.chunks().nth(1).unwrap());
            let unpacked: Vec<_> = pixels.into_iter().flat_map(u16::to_be_bytes).collect();
            assert_eq!(
                row["texture_crc32"],
                format!("{:08x}", crc32fast::hash(&unpacked))
            );
            assert_eq!(row["textures"], Palette::of(&model).0.len());
        }
    }
}
