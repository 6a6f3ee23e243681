//! A file clip by clip; and as a model, with its actions or its group's clips as takes.

use super::pairing::{Cast, Lender};
use super::{Opened, meshes, rewrite};
use crate::document::{self, Cursor, Looping, Replacement, Summary, Table, Take, Takes, Verdict};
use crate::error::{Cause, ensure};
use crate::formats::table::{self, invertible};
use crate::{Document, Format, Note, Output, Result, Textures, limits};
use ossicle::x8an::{Clip, ClipFile};
use ossicle::{Animation, Position, WideTransform};
use ossicle_encoders::{Bone, Channels, Mesh, Motion, Rig, Tolerance, Trs, x8an as encoder};
use std::collections::BTreeSet;

/// Half a step of 16.16, and the angle that half a step of 2.14 turns.
const HALF_STEPS: Channels<f64> = Channels {
    translation: 0.5 / 65536.0,
    rotation: 1.0 / 16384.0,
    scale: 0.5 / 65536.0,
};

impl Document for Opened {
    fn format(&self) -> Format {
        self.file.format
    }

    fn summary(&self) -> Result<Summary> {
        self.summarise()
    }

    fn play(
        &self,
        clip: usize,
        visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        document::play(self.clip(clip)?, visit)
    }

    fn dump_raw(&self, clip: usize, table: &mut Table<'_>) -> Result<()> {
        self.write_keys(clip, table)
    }

    fn verify(&self) -> Result<Verdict> {
        self.rebuild()
    }

    fn takes(&self, clips: &[usize]) -> Result<Takes> {
        let cast = self.cast(clips)?;
        let model = cast
            .model
            .as_ref()
            .filter(|_| self.file.format == Format::X8pc);
        let take = |&index: &usize| {
            let (name, clip) = match model {
                Some(&(_, model)) => (format!("model{model}_action{index:02}"), model),
                None => (format!("clip{index:02}"), index),
            };
            let timeline = self.clip_at(clip, index)?.timeline()?;
            Ok(Take {
                index,
                file: self
                    .lent(clip, index)
                    .map(|(file, _)| file.source.path.clone()),
                ..Take::new(name, clip, timeline)
            })
        };
        Ok(Takes {
            list: cast.takes.iter().map(take).collect::<Result<_>>()?,
            bone_count: cast.bone_count,
            has_skeleton: cast.model.is_some(),
            chosen_by: clips.into(),
            former_names: table_of(&cast)?.map_or(Vec::new(), |table| table.names()),
            is_lent: self.is_lent(&cast),
            notes: cast.notes,
            ..Takes::default()
        })
    }

    fn selection(&self, clips: &[usize]) -> Result<Vec<Takes>> {
        let (is_x8an, options) = (self.file.format == Format::X8an, &self.options);
        if is_x8an
            && (options.skeleton.is_some() || options.group.is_some() || options.action.is_some())
        {
            return Ok(vec![self.takes(clips)?.selected(clips)?]);
        }
        let parts: Vec<_> = match is_x8an {
            true => ClipFile::parse(&self.file.source.bytes)?
                .groups()
                .map(|it| it.clip_numbers())
                .collect(),
            false => (0..self.file.clip_count()).map(|it| it..it + 1).collect(),
        };
        let present = BTreeSet::from_iter(self.summary()?.clips.iter().map(|info| info.clip));
        document::check_present(clips, present.iter().copied())?;
        let mut models = Vec::new();
        for (number, part) in parts.into_iter().enumerate() {
            let is_wanted =
                |clip: &usize| present.contains(clip) && (clips.is_empty() || clips.contains(clip));
            let wanted = Vec::from_iter(part.filter(is_wanted));
            if wanted.is_empty() {
                continue;
            }
            let mut takes = self.takes(&wanted)?;
            takes.list.retain(|take| wanted.contains(&take.clips[0]));
            if !models.is_empty() {
                takes.label = format!("{}{number}", if is_x8an { "group" } else { "model" });
            }
            models.extend((!takes.list.is_empty()).then_some(takes));
        }
        ensure!(!models.is_empty(), Cause::NothingToPlay);
        Ok(models)
    }

    fn rig(&self, takes: &Takes) -> Result<Rig> {
        let cast = self.cast(&takes.chosen_by)?;
        let mut pose = match table_of(&cast)?.and_then(|table| table.bind_pose()) {
            Some(pose) => pose,
            None => self.first_pose(&cast)?,
        };
        pose.resize(cast.bone_count, Trs::IDENTITY);
        let bone = |(number, (parent, rest))| Bone {
            name: format!("bone{number:02}"),
            parent,
            rest,
        };
        Ok(Rig::new(
            parents(&cast)?
                .into_iter()
                .zip(pose)
                .enumerate()
                .map(bone)
                .collect(),
        )?)
    }

    fn meshes(
        &self,
        takes: &Takes,
        rig: &Rig,
        textures: Textures,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Mesh>> {
        let Some((file, number)) = self.cast(&takes.chosen_by)?.model else {
            return Ok(Vec::new());
        };
        let model = file.model(number)?;
        notes.extend(meshes::left_out(&model));
        meshes::of(&model, rig, textures, notes)
    }

    fn decode(&self, take: &Take, rig: &Rig) -> Result<Motion> {
        Ok(document::decode(self.clip_of(take)?)?.of_bones(0..rig.bone_count()))
    }

    fn half_steps(&self, _: &Take, rig: &Rig) -> Result<Vec<Channels<f64>>> {
        Ok(vec![HALF_STEPS; rig.bone_count()])
    }

    fn replace(
        &self,
        rig: &Rig,
        replacements: &[Replacement],
        tolerance: Tolerance,
    ) -> Result<Output> {
        rewrite::replace(self, rig, replacements, tolerance)
    }

    fn retime(&self, factor: u32, looping: &Looping) -> Result<Output> {
        rewrite::retime(self, factor, looping)
    }

    fn events(&self, take: &Take) -> Result<Vec<ossicle::embedded::Event>> {
        let events = self.clip_of(take)?.events();
        Ok(Vec::from_iter(events.map(|it| ossicle::embedded::Event {
            frame: it.frame.into(),
            code: it.code.into(),
        })))
    }

    fn extract(&self, takes: &Takes) -> Result<(Rig, Vec<Vec<u8>>)> {
        // Each action is cut from a copy of all its model's keys.
        let key_count = |take| Ok(self.clip_of(take)?.key_count());
        limits::KEYS.check(takes.list.iter().map(key_count).sum::<Result<_>>()?)?;
        let file = |take| {
            let mut clip = encoder::Clip::decode_played(self.clip_of(take)?)?;
            (clip.bones).resize(takes.bone_count, encoder::Bone::default());
            Ok(clip.encode()?)
        };
        Ok((
            self.rig(takes)?,
            takes.list.iter().map(file).collect::<Result<_>>()?,
        ))
    }
}

impl Opened {
    pub(super) fn clip_of(&self, take: &Take) -> Result<Clip<'_>> {
        self.clip_at(take.clips[0], take.index)
    }

    /// Whether the model of an x8an file's `cast` finds all of those clips by itself.
    fn is_lent(&self, cast: &Cast) -> bool {
        let model = cast
            .model
            .as_ref()
            .filter(|_| self.file.format == Format::X8an);
        model
            .and_then(|(file, _)| Lender::find(file))
            .is_some_and(|lender| {
                let lent = BTreeSet::from_iter(lender.clips.values());
                lender.file.source.path == self.file.source.path
                    && cast.takes.iter().all(|clip| lent.contains(clip))
            })
    }

    /// A clip of an x8an file, or an action of the model that is that clip of an x8pc file.
    fn clip_at(&self, clip: usize, action: usize) -> Result<Clip<'_>> {
        let clip = match self.file.format {
            Format::X8pc => self.action_clip(clip, action)?,
            _ => self.file.clip(clip)?,
        };
        Ok(clip.with_rate(self.rate))
    }

    /// What stands in for the bind pose, which the game's files do not have: the first pose of the
    /// model's own actions, or else of its clips, with no scale.
    fn first_pose(&self, cast: &Cast) -> Result<Vec<Trs>> {
        let model = (cast.model.as_ref())
            .map(|(file, number)| file.model(*number))
            .transpose()?;
        let own = model.and_then(|model| {
            (0..model.action_count()).find_map(|action| model.action_clip(action).ok())
        });
        let lent = cast.first_clip.and_then(|clip| self.file.clip(clip).ok());
        let borrowed = || {
            self.action_clip(cast.model.as_ref()?.1, cast.takes.first().copied()?)
                .ok()
        };
        let Some(clip) = own.or(lent).or_else(borrowed) else {
            return Ok(Vec::new());
        };
        document::play(clip, |cursor| {
            let mut pose = vec![WideTransform::IDENTITY; cursor.bone_count()];
            cursor.sample_wide(Position::START, &mut pose)?;
            let rigid = |wide: WideTransform| {
                invertible(Trs {
                    scale: Trs::IDENTITY.scale,
                    ..wide.into()
                })
            };
            Ok(pose.into_iter().map(rigid).collect())
        })
    }
}

fn parents(cast: &Cast) -> Result<Vec<Option<usize>>> {
    Ok(match &cast.model {
        Some((file, number)) => file
            .model(*number)?
            .joints()
            .map(|joint| joint.parent.map(usize::from))
            .collect(),
        None => vec![None; cast.bone_count],
    })
}

/// The table that was written with the model.
fn table_of(cast: &Cast) -> Result<Option<table::Table>> {
    match &cast.model {
        Some((file, 0)) => table::Table::of_model(&file.source, Format::X8pc, &parents(cast)?),
        _ => Ok(None),
    }
}
