//! The clip by itself, with its bones in the order of the file.

use super::{Ala, format_of};
use crate::document::{self, ClipInfo, Cursor, Inspect, RawTable, Verdict};
use crate::format::Format;
use crate::text::count;
use anyhow::Result;
use ossicle::ala::{Bits, Bone, Channel};
use ossicle_encoders::ala::{Clip, Pool, Vectors};
use std::collections::HashSet;

/// Where 16.16 ends.
const NARROW_LIMIT: f64 = 32768.0;

impl Inspect for Ala {
    fn format(&self) -> Format {
        format_of(self.view().version())
    }

    fn clips(&self) -> Result<Vec<ClipInfo>> {
        let view = self.view();
        Ok(vec![ClipInfo {
            clip: 0,
            name: String::new(),
            bones: view.bone_count(),
            frames: view.frame_count(),
            rate: f32::from_bits(view.rate_bits()).into(),
            bytes: self.source.bytes.len(),
            oddities: self.decode().map_or_else(
                |past_limit| vec![past_limit.to_string()],
                |clip| oddities(&clip),
            ),
        }])
    }

    fn oddities(&self) -> Vec<String> {
        Vec::new()
    }

    fn play(
        &self,
        clip: usize,
        visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        document::play(self.visitable(clip)?, visit)
    }

    /// `index` is the bone's number in the model. Cells are empty where there is no track, but a
    /// bone with no rotation track shows its one rotation.
    fn raw_columns(&self) -> &'static [&'static str] {
        &[
            "clip", "frame", "bone", "index", "tx", "ty", "tz", "qx", "qy", "qz", "qw", "sx", "sy",
            "sz", "visible", "step",
        ]
    }

    fn write_raw(&self, clip: usize, table: &mut RawTable<'_>) -> Result<()> {
        let view = self.visitable(clip)?;
        let bones: Vec<_> = view.bones().collect();
        for frame in 0..view.frame_count() {
            for (place, bone) in bones.iter().enumerate() {
                let bit = |bits: Option<Bits<'_>>| Some(u8::from(bits?.get(frame)?));
                table.serialize((
                    (clip, frame, place, bone.index()),
                    cells(bone.translations().and_then(|keys| keys.get(frame))),
                    cells(rotation(bone, frame)),
                    cells(bone.scales().and_then(|keys| keys.get(frame))),
                    (bit(bone.visibility()), bit(bone.steps())),
                ))?;
            }
        }
        Ok(())
    }

    fn verify(&self) -> Result<Verdict> {
        let first_difference = Verdict::compare(&self.source.bytes, &self.decode()?.encode()?);
        Ok(Verdict {
            clips: 1,
            differing_clips: first_difference.iter().map(|_| 0).collect(),
            first_difference,
        })
    }
}

fn rotation(bone: &Bone<'_>, frame: u32) -> Option<[i16; 4]> {
    (bone.rotations()).map_or(bone.default_rotation(), |keys| keys.get(frame))
}

fn cells<T: Copy, const N: usize>(key: Option<[T; N]>) -> [Option<T>; N] {
    key.map_or([None; N], |key| key.map(Some))
}

fn oddities(clip: &Clip) -> Vec<String> {
    let mut names = HashSet::new();
    let bones = || clip.bones.iter();
    let counted = [
        (
            bones()
                .filter(|it| is_far(&it.translation) || is_far(&it.scale))
                .count(),
            "with values past 16.16",
        ),
        (
            bones().filter(|it| it.scale.keys.is_some()).count(),
            "with a scale track",
        ),
        (
            bones().filter(|it| it.steps.is_some()).count(),
            "with a step track",
        ),
        (
            bones().filter(|it| it.flag.is_none()).count(),
            "with no flag",
        ),
        (
            bones().filter(|it| !names.insert(&it.name)).count(),
            "with a repeated name",
        ),
    ];
    let counted = (counted.into_iter().filter(|&(number, _)| number > 0))
        .map(|(number, what)| format!("{} {what}", count(number, "bone")));
    let arrangements = || {
        let of_bones = bones().flat_map(|bone| [&bone.chunks, &bone.fields]);
        of_bones.chain([&clip.chunks, &clip.fields])
    };
    let order = if arrangements().any(|it| it.has_unknown()) {
        Some("unknown chunks")
    } else {
        arrangements()
            .any(|it| !it.0.is_empty())
            .then_some("chunks in an unusual order")
    };
    (counted
        .chain(clip.pools.iter().map(pool_oddity))
        .chain(order.map(Into::into)))
    .collect()
}

fn pool_oddity(pool: &Pool) -> String {
    let channel = match pool.channel {
        Channel::Translation => "translation",
        Channel::Rotation => "rotation",
        Channel::Scale => "scale",
    };
    if !pool.spare.is_empty() {
        format!("unused words in the {channel} pool")
    } else if pool.slots.iter().any(Option::is_some) {
        format!("{channel} slots out of bone order")
    } else {
        format!("an empty {channel} pool of width {}", pool.width)
    }
}

fn is_far(vectors: &Vectors) -> bool {
    let frames = 0..vectors.keys.as_ref().map_or(1, Vec::len);
    (frames.flat_map(|frame| vectors.value(frame).to_array()))
        .any(|value| !(-NARROW_LIMIT..NARROW_LIMIT).contains(&value))
}
