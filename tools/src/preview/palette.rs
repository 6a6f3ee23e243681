//! The 256 colours that a run of pictures shares.

use super::canvas::{BACKGROUND, Color};
use color_quant::NeuQuant;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// About how many pixels the colours are chosen from.
const SAMPLE_COUNT: usize = 12_000;

/// Colour 0 is the background.
pub(super) struct Palette {
    chosen: NeuQuant,
    /// For each colour of six bits a channel, the nearest, or 0 until it is asked for.
    nearest: Vec<AtomicU8>,
}

impl Palette {
    pub(super) fn of(pictures: &[Vec<Color>]) -> Self {
        let figure = || {
            pictures
                .iter()
                .flatten()
                .filter(|&&color| color != BACKGROUND)
        };
        // An odd step does not keep to the same columns.
        let step = (figure().count() / SAMPLE_COUNT) | 1;
        let mut samples = Vec::from_iter(figure().step_by(step).map(|&color| opaque(color)));
        samples.push(opaque(BACKGROUND));
        // The colours settle only after so many samples, however small the figure is.
        let samples = samples.repeat((SAMPLE_COUNT / samples.len()).max(1));
        Self {
            chosen: NeuQuant::new(1, 255, samples.as_flattened()),
            nearest: (0..1 << 18).map(|_| AtomicU8::new(0)).collect(),
        }
    }

    /// Red, green and blue for each colour.
    pub(super) fn bytes(&self) -> Vec<u8> {
        [&BACKGROUND.to_le_bytes()[..3], &self.chosen.color_map_rgb()].concat()
    }

    pub(super) fn number_of(&self, color: Color) -> u8 {
        if color == BACKGROUND {
            return 0;
        }
        let cell = color >> 2 & 0x3F | color >> 4 & 0xFC0 | color >> 6 & 0x3_F000;
        let nearest = &self.nearest[cell as usize];
        if nearest.load(Relaxed) == 0 {
            let middle = opaque(color & 0xFC_FCFC | 0x02_0202);
            nearest.store(self.chosen.index_of(&middle) as u8 + 1, Relaxed);
        }
        nearest.load(Relaxed)
    }
}

fn opaque(color: Color) -> [u8; 4] {
    (color | 0xFF << 24).to_le_bytes()
}
