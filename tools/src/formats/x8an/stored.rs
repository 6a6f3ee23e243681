//! The file clip by clip. In an x8pc file, clip N is all the keys of model N.

use super::Opened;
use super::pairing::Cast;
use crate::document::{ClipInfo, Summary, Table, Verdict};
use crate::text::{count, shown};
use crate::{Format, Result};
use ossicle::math::sgl::{CFixed, Fixed};
use ossicle::x8an::{Action, Clip, ClipFile, Key, Model, ModelFile};
use ossicle_encoders::x8an as encoder;

impl Opened {
    /// A clip as the options cut and pace it.
    pub(super) fn clip(&self, number: usize) -> Result<Clip<'_>> {
        let clip = match (self.file.format, self.options.action) {
            (Format::X8pc, Some(action)) => self.action_clip(number, action)?,
            _ => self.file.clip(number)?,
        };
        Ok(clip.with_rate(self.rate))
    }

    fn info(&self, number: usize, name: String, oddities: Vec<String>) -> Result<ClipInfo> {
        let clip = self.clip(number)?;
        Ok(ClipInfo {
            clip: number,
            name,
            bones: clip.bone_count(),
            frames: clip.frame_count(),
            rate: self.rate.to_fixed().to_num(),
            bytes: clip.bytes().len(),
            oddities,
        })
    }

    fn clips_of_groups(&self, cast: &Cast) -> Result<Vec<ClipInfo>> {
        let groups = ClipFile::parse(&self.file.source.bytes)?
            .groups()
            .enumerate();
        let info = |(group, clip)| {
            let name = match cast.actions.get(&clip) {
                Some(action) => format!("group {group}, action {action}"),
                None => format!("group {group}"),
            };
            self.info(clip, name, Vec::new())
        };
        groups
            .filter(|(number, _)| self.options.group.is_none_or(|group| group == *number))
            .flat_map(|(number, group)| group.clip_numbers().map(move |clip| (number, clip)))
            .filter(|(_, clip)| self.options.action.is_none() || cast.takes.contains(clip))
            .map(info)
            .collect()
    }

    /// With `--action`, the models that can play it; if none can, why the first cannot.
    fn clips_of_models(&self) -> Result<Vec<ClipInfo>> {
        let info = |number| {
            let model = self.file.model(number)?;
            let oddities = playable_actions(self, &model, number).into_iter().chain(
                self.unserved_actions(&model, number)
                    .map(|note| note.to_string()),
            );
            self.info(number, format!("model {number}"), oddities.collect())
        };
        let playable: Vec<_> = (0..self.file.clip_count()).flat_map(info).collect();
        if playable.is_empty() {
            return Ok(vec![info(0)?]);
        }
        Ok(playable)
    }

    pub(super) fn summarise(&self) -> Result<Summary> {
        if self.file.format == Format::X8pc {
            return Ok(Summary::new(self.clips_of_models()?, None));
        }
        let trailing = ClipFile::parse(&self.file.source.bytes)?.trailing().len();
        let trailing =
            (trailing > 0).then(|| format!("{} after the last clip", count(trailing, "byte")));
        Ok(Summary::new(
            self.clips_of_groups(&self.cast(&[])?)?,
            trailing,
        ))
    }

    pub(super) fn write_keys(&self, number: usize, table: &mut Table<'_>) -> Result<()> {
        let clip = self.clip(number)?;
        let first_frame = u32::from(clip.first_frame());
        let frames = first_frame..first_frame + clip.frame_count();
        for (bone, keys) in clip.bones().enumerate() {
            let rows = (keys.translation().map(|key| ("T", vector_cells(key))))
                .chain(keys.rotation().map(|key| ("R", rotation_cells(key))))
                .chain(keys.scale().map(|key| ("S", vector_cells(key))));
            for (channel, (frame, values)) in rows {
                if frames.contains(&u32::from(frame)) {
                    table.serialize((number, bone, channel, frame, values))?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn rebuild(&self) -> Result<Verdict> {
        let original = &self.file.source.bytes;
        let (parts, whole): (Result<Vec<_>, _>, _) = if self.file.format == Format::X8an {
            let file = encoder::ClipFile::decode(ClipFile::parse(original)?)?;
            (
                file.clips.iter().map(encoder::Clip::encode).collect(),
                file.encode()?,
            )
        } else {
            let file = encoder::ModelFile::decode(ModelFile::parse(original)?)?;
            (
                file.models.iter().map(encoder::Model::encode).collect(),
                file.encode()?,
            )
        };
        let parts = parts?;
        let differs = |&number: &usize| self.file.part(number) != Ok(&parts[number]);
        Ok(Verdict {
            clips: parts.len(),
            differing_clips: (0..parts.len()).filter(differs).collect(),
            first_difference: Verdict::compare(original, &whole),
        })
    }
}

/// Each action that plays, with its frames.
fn playable_actions<'a>(opened: &'a Opened, model: &Model<'a>, index: usize) -> Option<String> {
    let describe = |(number, action): (_, Action<'_>)| {
        let (clip, storage) = match opened.file.action_of(model, index, number) {
            Ok(clip) if action.is_external() => (clip, ", packed".into()),
            Ok(clip) => (clip, String::new()),
            Err(_) => {
                let (file, clip) = opened.lent(index, number)?;
                let name = shown(file.source.path.file_name()?);
                (file.clip(clip).ok()?, format!(", clip {clip} of {name}"))
            }
        };
        let first = u32::from(clip.first_frame());
        let last = first + clip.frame_count() - 1;
        Some(format!("{number} ({first}-{last}{storage})"))
    };
    let actions = Vec::from_iter(model.actions().enumerate().filter_map(describe));
    (!actions.is_empty()).then(|| format!("actions {}", actions.join(", ")))
}

fn vector_cells(key: Key<[Fixed; 3]>) -> (u16, [Option<i32>; 4]) {
    let [x, y, z] = key.value.map(|value| Some(value.to_bits()));
    (key.frame, [x, y, z, None])
}

fn rotation_cells(key: Key<[CFixed; 4]>) -> (u16, [Option<i32>; 4]) {
    (
        key.frame,
        key.value.map(|value| Some(value.to_bits().into())),
    )
}
