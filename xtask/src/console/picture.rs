//! Reading what a console shows.

use image::Rgb;
pub use image::RgbImage as Picture;

/// What `check.c` draws as rows of red and green marks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    pub status: i32,
    pub checksum: u32,
    /// The clip that plays at the end, which shows whether the button was down.
    pub clip: u32,
    pub cycles: u32,
}

impl Report {
    /// `None` for any other frame. It may be stretched, as a console's pixels often are.
    pub fn read(frame: &Picture, screen: [u32; 2]) -> Option<Self> {
        let (picture, size) = (fit(frame, screen), screen[0] / 32);
        let word = |row: u32| {
            (0..32).try_fold(0, |word, bit| {
                match picture[(bit * size + size / 4, row * size + size / 4)] {
                    Rgb([200..=255, ..50, ..50]) => Some(word),
                    Rgb([..50, 200..=255, ..50]) => Some(word | 1 << bit),
                    _ => None,
                }
            })
        };
        Some(Self {
            status: u32::cast_signed(word(0)?),
            checksum: word(1)?,
            clip: word(2)?,
            cycles: word(3)?,
        })
    }
}

/// The pixels that the program drew: `frame` without its black border, at the size of `screen`.
pub fn fit(frame: &Picture, [width, height]: [u32; 2]) -> Picture {
    let is_lit = |x, y| frame[(x, y)] != Rgb([0; 3]);
    let lit = |len: u32, is_lit: &dyn Fn(u32) -> bool| {
        let first = (0..len).find(|&at| is_lit(at)).unwrap_or(0);
        let last = (0..len).rfind(|&at| is_lit(at)).unwrap_or(0);
        (first, last + 1 - first)
    };
    let (left, across) = lit(frame.width(), &|x| is_lit(x, frame.height() / 2));
    let (top, down) = lit(frame.height(), &|y| is_lit(left, y));
    Picture::from_fn(width, height, |x, y| {
        let x = left + (2 * x + 1) * across / (2 * width);
        frame[(x, top + (2 * y + 1) * down / (2 * height))]
    })
}

/// Of the places where either picture has the character, the share where each has the other's colour
/// within a pixel. It is 0 if there are almost none.
pub fn likeness(found: &Picture, expected: &Picture) -> f64 {
    let is_alike = |a: &Rgb<u8>, b: &Rgb<u8>| (0..3).all(|part| a[part].abs_diff(b[part]) <= 16);
    let is_near = |picture: &Picture, x: u32, y: u32, color| {
        let around = |at: u32| at.saturating_sub(1)..=at + 1;
        let mut places = around(y).flat_map(|y| around(x).map(move |x| (x, y)));
        places.any(|(x, y)| (picture.get_pixel_checked(x, y)).is_some_and(|it| is_alike(it, color)))
    };
    let (background, mut covered, mut alike) = (&expected[(0, 0)], 0_u32, 0_u32);
    for ((x, y, ours), theirs) in found.enumerate_pixels().zip(expected.pixels()) {
        if !is_alike(ours, background) || !is_alike(theirs, background) {
            covered += 1;
            alike += u32::from(is_near(expected, x, y, ours) && is_near(found, x, y, theirs));
        }
    }
    f64::from(alike) / f64::from(covered.max(found.width() * found.height() / 200))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(left: u32, color: [u8; 3]) -> Picture {
        let is_inside = |x, y| (left..left + 20).contains(&x) && (10..30).contains(&y);
        Picture::from_fn(64, 48, |x, y| {
            Rgb(if is_inside(x, y) { color } else { [32, 56, 96] })
        })
    }

    #[test]
    fn a_character_must_be_there_in_its_place_and_colour() {
        let (expected, empty) = (square(10, [200, 90, 0]), square(64, [0; 3]));
        assert_eq!(likeness(&square(11, [207, 90, 0]), &expected), 1.0);
        assert!(likeness(&square(20, [200, 90, 0]), &expected) < 0.5);
        assert_eq!(likeness(&square(10, [0, 90, 200]), &expected), 0.0);
        assert_eq!(likeness(&empty, &expected), 0.0);
        assert_eq!(likeness(&empty, &empty), 0.0);
    }
}
