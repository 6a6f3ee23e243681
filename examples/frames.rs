//! Opens a file of any format, lists its clips, and steps through the frames of the first.
//!
//! `cargo run --example frames [FILE]`. With no file it plays the demo character.

use ossicle::{Animation, Sample, any};
use ossicle_encoders::{Axes, Tolerance, demo, x8an};
use std::{env, error::Error, fs};

const MOST_BONES: usize = 512;

fn main() -> Result<(), Box<dyn Error>> {
    let bytes = match env::args_os().nth(1) {
        Some(path) => fs::read(path)?,
        None => x8an::author(
            &demo::scene(&Axes::X8AN, 30.0),
            x8an::Layout::X8an,
            Tolerance::default(),
        )?
        .animations
        .remove(0),
    };

    let file = any::File::parse(&bytes)?;
    for (index, clip) in file.clips() {
        let clip = clip?;
        let (bones, timeline) = (clip.bone_count(), clip.timeline()?);
        let (frames, rate) = (timeline.frame_count, timeline.rate.to_fixed());
        println!("clip {index}: {bones} bones, {frames} frames at {rate} a second");
    }

    let clip = file.clips().next().ok_or("the file has no clips")?.1?;
    // On a microcontroller this is an array.
    let mut scratch = vec![0; clip.scratch_len()];
    for frame in clip.cursor(&mut scratch)?.frames::<MOST_BONES>()? {
        let frame = frame?;
        if let Some(root) = frame.pose().first() {
            println!(
                "frame {}: bone 0 is at {:?}",
                frame.index(),
                root.translation
            );
        }
    }
    Ok(())
}
