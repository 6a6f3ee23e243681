//! Reading a file clip by clip.

use super::{File, View};
use crate::document::{self, ClipInfo, Cursor, Inspect, RawTable, Verdict};
use crate::format::Format;
use crate::text::count;
use anyhow::{Context, Result};
use ossicle::ff7::{Clip, Slot};

impl Inspect for File {
    fn format(&self) -> Format {
        self.format
    }

    fn clips(&self) -> Result<Vec<ClipInfo>> {
        let view = self.view()?;
        let describe = |(number, slot)| {
            (self.describe(&view, number, slot)).with_context(|| format!("clip {number}"))
        };
        view.filled_slots().map(describe).collect()
    }

    fn oddities(&self) -> Vec<String> {
        let trailing = match (self.view(), self.content.packed_len) {
            (Ok(View::Pack(pack)), _) => pack.trailing().len(),
            (_, Some(packed_len)) => self.content.file.len() - packed_len,
            _ => 0,
        };
        let trailing = (trailing > 0).then(|| format!("{} after the end", count(trailing, "byte")));
        self.inference().into_iter().chain(trailing).collect()
    }

    fn guess(&self) -> Option<String> {
        self.inference()
    }

    fn play(
        &self,
        clip: usize,
        visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        document::play(self.clip(clip)?, visit)
    }

    fn raw_columns(&self) -> &'static [&'static str] {
        &["clip", "frame", "bone", "x", "y", "z"]
    }

    fn write_raw(&self, number: usize, table: &mut RawTable<'_>) -> Result<()> {
        let clip = self.clip(number)?;
        let (mut decoder, mut angles) = (clip.decoder(), vec![[0; 3]; clip.bone_count()]);
        let mut frame = 0;
        while let Some(translation) = decoder.next_frame(&mut angles)? {
            for (bone, [x, y, z]) in (-1..).zip([&translation].into_iter().chain(&angles)) {
                table.serialize((number, frame, bone, x, y, z))?;
            }
            frame += 1;
        }
        Ok(())
    }

    fn verify(&self) -> Result<Verdict> {
        let view = self.view()?;
        let mut values = view.decode(1)?;
        let mut verdict = Verdict::default();
        for (number, slot) in view.filled_slots() {
            verdict.clips += 1;
            if values.slots()[number].encode()? != slot.bytes {
                verdict.differing_clips.push(number);
            }
        }
        let rebuilt = self.content.repack(values.encode()?)?;
        verdict.first_difference = Verdict::compare(&self.content.file, &rebuilt);
        Ok(verdict)
    }
}

impl File {
    fn describe(&self, view: &View<'_>, number: usize, slot: Slot<'_>) -> Result<ClipInfo> {
        let clip = view.clip(number)?;
        let mut long_codes = 0;
        let frames = clip.survey(|_| long_codes += 1)?.frame_count;
        let is_weapon = number >= view.first_weapon_slot();
        let mut oddities = Vec::from_iter(header_oddity(&clip, frames));
        if self.format == Format::Ff7 {
            oddities.extend(slot_oddities(slot, clip.bone_count(), frames));
        }
        if long_codes > 0 {
            oddities.push(count(long_codes, "needlessly long code"));
        }
        Ok(ClipInfo {
            clip: number,
            name: if is_weapon { "weapon" } else { "" }.into(),
            bones: clip.bone_count(),
            frames,
            rate: self.rate.to_fixed().to_num(),
            bytes: slot.bytes.len(),
            oddities,
        })
    }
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
