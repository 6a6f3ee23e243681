//! The PlayStation's TIM images and the PC's TEX files.

use crate::Result;
use crate::textures::{Budget, Pixels, bad, console_color, from_masks};
use ossicle::ff7::{Container, Kind};

const TIM_WITH_PALETTES_OF_16: [u32; 2] = [0x10, 8];
const TEX_HEADER_WORDS: usize = 59;
/// A palette's alpha that stands for the one in the header.
const REPLACED_ALPHA: u8 = 0xFE;

/// A model's one TIM image, in the palette on `row` of video memory. `None` if it has none.
pub(super) fn tim(
    container: &Container<'_>,
    row: u32,
    budget: &mut Budget,
) -> Result<Option<Pixels>> {
    let (_, after_slots) = container.kind().sections_around_slots();
    let from_end = if container.kind() == Kind::ArmedEnemy {
        1
    } else {
        after_slots
    };
    let mut sections = container.sections();
    let Some(tim) = sections.nth(sections.len().saturating_sub(from_end)) else {
        return Ok(None);
    };
    let [tag, depth, palettes_len] = words(tim)?;
    if [tag, depth] != TIM_WITH_PALETTES_OF_16 {
        return Err(bad("only a TIM of 4 bits a pixel is read"));
    }
    let (palettes, block) = tim[8..]
        .split_at_checked(palettes_len as usize)
        .ok_or_else(cut_short)?;
    let ([_, palettes_place, _], [_, _, size]) = (words(palettes)?, words(block)?);
    let (width, height) = (4 * (size & 0xFFFF) as usize, (size >> 16) as usize);
    if width == 0 {
        return Ok(None);
    }
    let palette = (row.checked_sub(palettes_place >> 16))
        .and_then(|palette| palettes[12..].as_chunks::<32>().0.get(palette as usize))
        .ok_or(bad("it has no such palette"))?;
    let color = |index: u8| {
        console_color(u16::from_le_bytes(
            palette.as_chunks().0[usize::from(index)],
        ))
    };
    let pairs = block[12..]
        .get(..budget.spend(width, height)? / 2)
        .ok_or_else(cut_short)?;
    let pixels = pairs
        .iter()
        .flat_map(|pair| [color(pair & 15), color(pair >> 4)]);
    Ok(Some((width, pixels.collect())))
}

/// A TEX file, in its first palette.
pub(super) fn tex(file: &[u8], budget: &mut Budget) -> Result<Pixels> {
    let header = words::<TEX_HEADER_WORDS>(file)?;
    let number = |word: usize| header[word] as usize;
    if header[0] != 1 {
        return Err(bad("it is not a TEX file"));
    }
    let (width, count) = (number(15), budget.spend(number(15), number(16))?);
    let (has_palette, pixel_len, mut is_keyed) = (header[19] != 0, number(26), header[2] != 0);
    let palette_len = if has_palette {
        number(22).saturating_mul(4)
    } else {
        0
    };
    let (palette, data) =
        (file[4 * TEX_HEADER_WORDS..].split_at_checked(palette_len)).ok_or_else(cut_short)?;
    let (mut pixels, pixel_len) = if has_palette {
        let color = |&index: &u8| match palette.as_chunks().0.get(usize::from(index)) {
            Some(&[blue, green, red, REPLACED_ALPHA]) => Ok([red, green, blue, header[49] as u8]),
            Some(&[blue, green, red, alpha]) => Ok([red, green, blue, alpha]),
            None => Err(bad("a pixel is past its palette")),
        };
        is_keyed &= header[47] == 0 || data.get(count) != Some(&0);
        (
            data.get(..count)
                .ok_or_else(cut_short)?
                .iter()
                .map(color)
                .collect::<Result<_>>()?,
            1,
        )
    } else {
        (
            from_masks(
                data,
                count,
                pixel_len,
                [31, 32, 33, 34].map(|word| header[word]),
            )?,
            pixel_len,
        )
    };
    for (pixel, stored) in pixels.iter_mut().zip(data.chunks(pixel_len)) {
        if is_keyed && stored.iter().all(|&byte| byte == 0) {
            *pixel = [0; 4];
        }
    }
    Ok((width, pixels))
}

fn words<const N: usize>(bytes: &[u8]) -> Result<[u32; N]> {
    let words = bytes.as_chunks().0.first_chunk().ok_or_else(cut_short)?;
    Ok(words.map(u32::from_le_bytes))
}

fn cut_short() -> crate::Error {
    bad("it is cut short")
}

#[cfg(test)]
mod tests {
    use super::*;
    use ossicle_test_support::corpus;

    #[test]
    #[ignore = "needs the corpus"]
    fn real_images_decode_to_their_checksums() {
        let (corpus, mut checked) = (corpus("ff7"), 0);
        type Row = (String, u32, Option<usize>, String, String, String, String);
        for (file, palette, width, _, crc, ..) in corpus.table::<Row>("expected/textures.csv") {
            let Some(width) = width else { continue };
            let source = crate::Source::read(&corpus.path(&file)).unwrap();
            let found = match super::super::Unpacked::container(&source) {
                Ok(content) => {
                    let container = Container::parse(&content.bytes).unwrap();
                    let rows =
                        (0..512).flat_map(|row| tim(&container, row, &mut Budget::default()));
                    rows.flatten().nth(palette as usize).unwrap()
                }
                Err(_) => tex(&source.bytes, &mut Budget::default()).unwrap(),
            };
            let found_crc = format!("{:08x}", crc32fast::hash(found.1.as_flattened()));
            assert_eq!((found.0, found_crc), (width, crc), "{file} {palette}");
            checked += 1;
        }
        assert_eq!(checked, 38);
    }
}
