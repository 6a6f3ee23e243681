//! An animated picture of a model: its shaded mesh, or else its bones.

mod camera;
mod canvas;
mod figure;
mod page;
mod palette;
mod spans;

pub use page::{Listed, Page};

use crate::document::{Take, Takes};
use crate::{Result, limits};
use camera::Camera;
use canvas::{Canvas, SIZE};
use figure::Figure;
use ossicle_encoders::{Axes, Character, Motion, resolve_mappings};
use palette::Palette;
use rayon::prelude::*;
use std::io::{self, Write};

/// GIF counts time in hundredths of a second, and viewers slow down any delay below two.
const FASTEST_RATE: f64 = 50.0;
/// These are drawn together, and share a palette.
const PICTURES_PER_BATCH: usize = 32;

/// One picture of the GIF.
struct Shot<'a> {
    motion: &'a Motion,
    frame: usize,
    centiseconds: u16,
}

/// Writes the motions of `character` one after another as a looping GIF. `progress` is told how
/// many pictures are done, and of how many.
pub fn write_gif(
    character: Character,
    output: &mut dyn Write,
    progress: impl Fn(usize, usize),
) -> Result<()> {
    let mut character = character.carried(&Axes::GLTF);
    // A loop shows its first pose once in each lap.
    character.motions = character.motions.into_iter().map(Motion::opened).collect();
    character.check()?;
    character.meshes = resolve_mappings(&character.meshes).into_owned();
    let character = &character;
    let shots: Vec<_> = character.motions.iter().flat_map(shots).collect();
    limits::PICTURES.check(shots.len() as u64)?;
    let figure = Figure::new(character);
    limits::DRAWN_TRIANGLES.check(shots.len() as u64 * triangle_count(character))?;
    let bounds = shots
        .par_iter()
        .map(|shot| camera::Bounds::of(&figure.faces(shot.motion, shot.frame)));
    let cameras = Camera::framing(&bounds.collect::<Vec<_>>());

    let mut encoder = gif::Encoder::new(output, SIZE, SIZE, &[]).map_err(io_error)?;
    encoder
        .set_repeat(gif::Repeat::Infinite)
        .map_err(io_error)?;
    let (mut done, all) = (0, shots.len());
    for (shots, cameras) in shots
        .chunks(PICTURES_PER_BATCH)
        .zip(cameras.chunks(PICTURES_PER_BATCH))
    {
        let draw = |canvas: &mut Canvas, (shot, camera): (&Shot<'_>, _)| {
            canvas.draw(&figure.faces(shot.motion, shot.frame), camera)
        };
        let drawn: Vec<_> = (shots.par_iter().zip(cameras))
            .map_init(Canvas::new, draw)
            .collect();
        let palette = Palette::of(&drawn);
        let pictures = shots.par_iter().zip(drawn).map(|(shot, pixels)| {
            let numbers = Vec::from_iter(pixels.into_iter().map(|color| palette.number_of(color)));
            let mut picture =
                gif::Frame::from_palette_pixels(SIZE, SIZE, numbers, palette.bytes(), None);
            picture.delay = shot.centiseconds;
            picture.make_lzw_pre_encoded();
            picture
        });
        for picture in pictures.collect::<Vec<_>>() {
            encoder
                .write_lzw_pre_encoded_frame(&picture)
                .map_err(io_error)?;
            done += 1;
            progress(done, all);
        }
    }
    encoder.into_inner().map_err(io_error)?;
    Ok(())
}

/// Refuses takes that would need too many pictures, before they are decoded.
pub fn check_length(takes: &Takes) -> Result<()> {
    takes.check_limits()?;
    let pictures = |take: &Take| take.frames.div_ceil(stride(take.rate) as u64);
    limits::PICTURES.check(takes.list.iter().map(pictures).sum())
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

fn triangle_count(character: &Character) -> u64 {
    let meshes = character.meshes.iter();
    meshes.map(|mesh| mesh.triangles.len() as u64).sum()
}

/// The frames from one picture to the next.
fn stride(rate: f64) -> usize {
    ((rate / FASTEST_RATE).ceil() as usize).max(1)
}

/// Each delay is rounded from the running time, so that the rounding does not add up.
fn shots(motion: &Motion) -> impl Iterator<Item = Shot<'_>> {
    let stride = stride(motion.rate);
    let time =
        |frame: usize| (frame.min(motion.frame_count()) as f64 / motion.rate * 100.0).round();
    (0..motion.frame_count())
        .step_by(stride)
        .map(move |frame| Shot {
            motion,
            frame,
            centiseconds: ((time(frame.saturating_add(stride)) - time(frame)) as u16).max(2),
        })
}
