//! Arbitrary values of every format encode, and decode to themselves. Their files, which are all
//! valid, then go through the checks of raw bytes.

#![no_main]

use libfuzzer_sys::arbitrary::{self, Arbitrary};
use ossicle as view;
use ossicle_encoders::{acl, ala, ff7, x8an};
use ossicle_fuzz::{self as raw, playback::Playing, seeds, start};
use std::num::NonZeroU16;

#[derive(Arbitrary, Debug)]
enum Values {
    Ff7Pack(ff7::Pack),
    Ff7Container(ff7::Container),
    X8an(x8an::ClipFile),
    X8pc(x8an::ModelFile),
    Ala(ala::Clip),
    Acl(Box<acl::Clip>),
}

libfuzzer_sys::fuzz_target!(init: start(seeds::noise), |values: Values| check(&values).unwrap());

fn check(values: &Values) -> anyhow::Result<()> {
    match values {
        Values::Ff7Pack(pack) => {
            let file = pack.encode()?;
            let view = view::ff7::Pack::parse(&file, skeleton_for(&pack.slots))?;
            assert_eq!(&ff7::Pack::decode(view)?, pack);
            raw::ff7::check(&file, Playing::Seeking);
        }
        Values::Ff7Container(container) => {
            let file = container.encode()?;
            let view = view::ff7::Container::parse(&file)?;
            let view = view.with_skeleton(skeleton_for(&container.slots));
            assert_eq!(&ff7::Container::decode(view)?, container);
            raw::ff7::check(&file, Playing::Seeking);
        }
        Values::X8an(clips) => {
            let file = clips.encode()?;
            let view = view::x8an::ClipFile::parse(&file)?;
            assert_eq!(&x8an::ClipFile::decode(view)?, clips);
            raw::x8an::check(&file, Playing::Seeking);
        }
        Values::X8pc(models) => {
            let file = models.encode()?;
            let view = view::x8an::ModelFile::parse(&file)?;
            assert_eq!(&x8an::ModelFile::decode(view)?, models);
            raw::x8an::check(&file, Playing::Seeking);
        }
        Values::Ala(clip) => {
            let file = clip.encode()?;
            assert_eq!(&ala::Clip::decode(view::ala::Clip::parse(&file)?), clip);
            raw::ala::check(&file, Playing::Seeking);
        }
        Values::Acl(clip) => {
            let file = clip.encode()?;
            assert_eq!(acl::Clip::decode(view::acl::Clip::parse(&file)?), **clip);
            raw::acl::check(&file, Playing::Seeking);
        }
    }
    Ok(())
}

/// FF7's clips do not say how many bones they have.
fn skeleton_for(slots: &[ff7::Slot]) -> view::ff7::Skeleton<'static> {
    let first_clip = slots.iter().find_map(ff7::Slot::clip);
    let bone_count = first_clip.map_or(1, ff7::Clip::bone_count);
    view::ff7::Skeleton::unparented(NonZeroU16::new(bone_count as u16).unwrap())
}
