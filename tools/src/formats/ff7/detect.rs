//! Telling files that have no signature.

use super::{Unpacked, names};
use crate::{Format, Source};
use ossicle::Error;
use ossicle::ff7::{Container, Pack, Skeleton};

pub(in crate::formats) fn by_content(source: &Source) -> Option<Format> {
    let bytes = &source.bytes[..];
    let is_container = |content: Unpacked| Container::recognize(&content.bytes);
    let is_padded_pack =
        |pack: Pack<'_>| Pack::recognize(&bytes[..bytes.len() - pack.trailing().len()]);
    if Pack::recognize(bytes) {
        Some(Format::Ff7)
    } else if Unpacked::container(source).is_ok_and(is_container) {
        Some(Format::Ff7Psx)
    } else {
        (Pack::parse(bytes, Skeleton::WEAPON).is_ok_and(is_padded_pack)).then_some(Format::Ff7)
    }
}

pub(in crate::formats) fn by_name(source: &Source) -> Option<Format> {
    let name = source.name();
    if names::battle_prefix(&name, "da").is_some() || name.ends_with(".a00") {
        return Some(Format::Ff7);
    }
    let is_psx = name.ends_with(".lzs") || name.ends_with(".bin") && is_damaged(&source.bytes);
    is_psx.then_some(Format::Ff7Psx)
}

/// Whether it is a container in part. All kinds of file are called `.bin`.
fn is_damaged(bytes: &[u8]) -> bool {
    match Container::parse(bytes) {
        Ok(container) => (container.slots()).any(|slot| slot.clip(Skeleton::WEAPON).is_ok()),
        Err(Error::Truncated { offset } | Error::Ff7 { offset, .. }) => offset > size_of::<u32>(),
        Err(_) => false,
    }
}
