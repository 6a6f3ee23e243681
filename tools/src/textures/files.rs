//! Standard image files: PNG, JPEG, TGA and DDS.

use super::{Budget, Pixels, bad};
use crate::Result;
use ddsfile::{Dds, FourCC};
use image::codecs::png::PngEncoder;
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader,
};
use ossicle_encoders::{Alpha, Texture};
use std::io::Cursor;

/// Decodes a file of any of the formats. Its content decides, since mods rename one as another.
pub(crate) fn decode(file: &[u8], budget: &mut Budget) -> Result<Pixels> {
    if file.starts_with(b"DDS ") {
        return dds(file, budget);
    }
    // TGA has no signature.
    let known = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP];
    let format = image::guess_format(file)
        .ok()
        .filter(|it| known.contains(it));
    let mut reader =
        ImageReader::with_format(Cursor::new(file), format.unwrap_or(ImageFormat::Tga));
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(bad)?;
    let (width, height) = decoder.dimensions();
    budget.spend(width as usize, height as usize)?;
    let image = DynamicImage::from_decoder(decoder).map_err(bad)?;
    Ok((width as usize, image.into_rgba8().as_chunks().0.to_vec()))
}

/// The largest level of the first image.
fn dds(file: &[u8], budget: &mut Budget) -> Result<Pixels> {
    let Dds { header, data, .. } = Dds::read(file).map_err(bad)?;
    let (width, height, layout) = (header.width as usize, header.height as usize, header.spf);
    let count = budget.spend(width, height)?;
    let format = match layout.fourcc.map(|code| code.0) {
        Some(FourCC::DXT1) => texpresso::Format::Bc1,
        Some(FourCC::DXT2 | FourCC::DXT3) => texpresso::Format::Bc2,
        Some(FourCC::DXT4 | FourCC::DXT5) => texpresso::Format::Bc3,
        Some(code) => {
            let code = code.to_le_bytes().escape_ascii().to_string();
            return Err(bad(format_args!("DDS of the kind {code} is not read")));
        }
        None => {
            let red = layout.r_bit_mask;
            // A grey image has only the first mask.
            let masks = [
                red,
                layout.g_bit_mask.or(red),
                layout.b_bit_mask.or(red),
                layout.a_bit_mask,
            ];
            let pixel_len = layout.rgb_bit_count.unwrap_or(0) as usize / 8;
            return Ok((
                width,
                from_masks(
                    &data,
                    count,
                    pixel_len,
                    masks.map(Option::unwrap_or_default),
                )?,
            ));
        }
    };
    if count == 0 || data.len() < format.compressed_size(width, height) {
        return Err(bad("it is cut short"));
    }
    let mut pixels = vec![[0; 4]; count];
    format.decompress(&data, width, height, pixels.as_flattened_mut());
    Ok((width, pixels))
}

/// `count` little-endian pixels of `pixel_len` bytes, with the bits of red, green, blue and alpha
/// where `masks` say. A channel with no bits is full.
pub(crate) fn from_masks(
    data: &[u8],
    count: usize,
    pixel_len: usize,
    masks: [u32; 4],
) -> Result<Vec<[u8; 4]>> {
    if !(1..=4).contains(&pixel_len) {
        return Err(bad(format_args!(
            "pixels of {pixel_len} bytes are not read"
        )));
    }
    let pixel = |bytes: &[u8]| {
        let word = (bytes.iter().rev()).fold(0, |word, &byte| word << 8 | u64::from(byte));
        masks.map(|mask| {
            ((word & u64::from(mask)) * 255)
                .checked_div(mask.into())
                .unwrap_or(255) as u8
        })
    };
    let data = data
        .get(..count * pixel_len)
        .ok_or(bad("it is cut short"))?;
    Ok(data.chunks_exact(pixel_len).map(pixel).collect())
}

/// A PNG file of `texture`, with its opacity as its alpha.
pub(crate) fn png(texture: &Texture) -> Result<Vec<u8>> {
    let pixels = texture.image.pixels().iter();
    let (channels, layout) = match texture.alpha {
        Alpha::Opaque => (3, ExtendedColorType::Rgb8),
        _ => (4, ExtendedColorType::Rgba8),
    };
    let (mut bytes, mut file) = (Vec::with_capacity(channels * pixels.len()), Vec::new());
    pixels.for_each(|&pixel| bytes.extend_from_slice(&texture.alpha.resolve(pixel)[..channels]));
    let [width, height] = texture.image.size().map(|side| side as u32);
    (PngEncoder::new(&mut file).write_image(&bytes, width, height, layout)).map_err(bad)?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ossicle_test_support::corpus;

    #[test]
    #[ignore = "needs the corpus"]
    fn real_images_decode_to_their_checksums() {
        for corpus in ["ala", "ala-mod"].map(corpus) {
            let rows = corpus.table::<(String, usize, usize, String)>("expected/textures.csv");
            assert!(!rows.is_empty());
            for (file, width, _, crc) in rows {
                let found = decode(&corpus.read(&file), &mut Budget::default()).unwrap();
                let found_crc = format!("{:08x}", crc32fast::hash(found.1.as_flattened()));
                assert_eq!((found.0, found_crc), (width, crc), "{file}");
            }
        }
    }
}
