//! A clip's size, and what is unusual about it.

use super::{File, View};
use crate::document::ClipInfo;
use crate::text::count;
use crate::{Format, Result};
use ossicle::ff7::{Clip, Slot};

pub(super) fn describe(
    file: &File,
    view: &View<'_>,
    number: usize,
    slot: Slot<'_>,
    role: Option<&str>,
) -> Result<ClipInfo> {
    let clip = view.clip(number)?;
    let mut long_codes = 0;
    let frames = clip.survey(|_| long_codes += 1)?.frame_count;
    let is_weapon = number >= view.first_weapon_slot();
    let mut oddities = Vec::from_iter(header_oddity(&clip, frames));
    if file.format == Format::Ff7 {
        oddities.extend(slot_oddities(slot, clip.bone_count(), frames));
    }
    if long_codes > 0 {
        oddities.push(count(long_codes, "needlessly long code"));
    }
    Ok(ClipInfo {
        clip: number,
        name: if is_weapon {
            "weapon"
        } else {
            role.unwrap_or_default()
        }
        .into(),
        bones: clip.bone_count(),
        frames,
        rate: file.rate.to_fixed().to_num(),
        bytes: slot.bytes.len(),
        oddities,
    })
}

fn header_oddity(clip: &Clip<'_>, frames: u32) -> Option<String> {
    match clip.header().stated_frame_count {
        Some(stated) if u32::from(stated) == frames => None,
        Some(stated) => Some(format!(
            "the header states {}",
            count(stated.into(), "frame")
        )),
        None => Some("short header".into()),
    }
}

fn slot_oddities(slot: Slot<'_>, bones: usize, frames: u32) -> impl Iterator<Item = String> {
    let counts = [
        (slot.stated_bone_count as usize, bones, "bone"),
        (slot.stated_frame_count as usize, frames as usize, "frame"),
    ];
    (counts.into_iter())
        .filter(|(stated, actual, _)| stated != actual)
        .map(|(stated, _, unit)| format!("the slot states {}", count(stated, unit)))
}
