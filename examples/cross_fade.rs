//! Fades from a walk into a wave, and follows one bone in model space.
//!
//! `cargo run --example cross_fade`

use ossicle::playback::{CrossFade, Mode, Player};
use ossicle::{Animation, Skeleton, SkeletonBuffer, Transform, acl};
use ossicle_encoders::acl::{Layout, author};
use ossicle_encoders::{Axes, Tolerance, demo};
use std::error::Error;

const BONES: usize = 16;
const TICK_MICROS: u32 = 50_000;
const FADE_MICROS: u32 = 500_000;

fn main() -> Result<(), Box<dyn Error>> {
    let scene = demo::scene(&Axes::GLTF.with_units_per_metre(100.0), 30.0);
    let files = author(&scene, Layout::Named, Tolerance::default())?.animations;
    let (walk, wave) = (acl::Clip::parse(&files[0])?, acl::Clip::parse(&files[1])?);
    let mut bones = SkeletonBuffer::<BONES>::new();
    fade(walk, wave, bones.fill(walk.joints())?)
}

/// Works for clips of any two formats, and uses no heap.
fn fade(
    from: impl Animation,
    to: impl Animation,
    skeleton: Skeleton<'_>,
) -> Result<(), Box<dyn Error>> {
    let hand = skeleton
        .find(b"right_hand")
        .ok_or("the skeleton has no right hand")?;
    let [from_scratch, to_scratch] = &mut [[0; 1024]; 2];
    let mut from = Player::new(from.cursor(from_scratch)?, Mode::Loop);
    let mut to = Player::new(to.cursor(to_scratch)?, Mode::Loop);
    let [pose, incoming, model] = &mut [[Transform::IDENTITY; BONES]; 3];

    let mut fade = CrossFade::new(FADE_MICROS);
    while !fade.is_finished() {
        from.advance(TICK_MICROS);
        to.advance(TICK_MICROS);
        fade.advance(TICK_MICROS);

        from.sample(pose)?;
        to.sample(incoming)?;
        fade.apply(pose, incoming)?;
        skeleton.model_transforms(pose, model)?;
        println!(
            "weight {:.1}: the hand is at {:.1?} cm",
            fade.weight(),
            model[hand].translation
        );
    }
    Ok(())
}
