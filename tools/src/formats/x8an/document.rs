//! A file clip by clip; and as a model, with its actions or its group's clips as takes.

use super::pairing::Cast;
use super::{Opened, meshes, rewrite};
use crate::document::{self, Cursor, Looping, Replacement, Summary, Table, Take, Takes, Verdict};
use crate::formats::table::{self, invertible};
use crate::{Document, Format, Note, Output, Result, Textures, limits};
use ossicle::x8an::Clip;
use ossicle::{Animation, Position, WideTransform};
use ossicle_encoders::{Bone, Channels, Mesh, Motion, Rig, Tolerance, Trs, x8an as encoder};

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
                ..Take::new(name, clip, timeline)
            })
        };
        Ok(Takes {
            list: cast.takes.iter().map(take).collect::<Result<_>>()?,
            bone_count: cast.bone_count,
            has_skeleton: cast.model.is_some(),
            chosen_by: clips.into(),
            former_names: table_of(&cast)?.map_or(Vec::new(), |table| table.names()),
            notes: cast.notes,
            ..Takes::default()
        })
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
        Ok(with_bone_count(
            &document::decode(self.clip_of(take)?)?,
            rig.bone_count(),
        ))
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
            let view = self.clip_of(take)?;
            let last_frame = u32::from(view.first_frame()) + view.frame_count() - 1;
            let frames = view.first_frame()..=last_frame.try_into().unwrap_or(u16::MAX);
            let mut clip = encoder::Clip::decode(view)?.cropped(frames)?;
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

    /// A clip of an x8an file, or an action of the model that is that clip of an x8pc file.
    fn clip_at(&self, clip: usize, action: usize) -> Result<Clip<'_>> {
        let clip = match self.file.format {
            Format::X8pc => self.file.action_clip(clip, action)?,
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
        let Some(clip) = own.or(lent) else {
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

/// `motion` without its last bones, or with more that stay still.
pub(super) fn with_bone_count(motion: &Motion, bone_count: usize) -> Motion {
    let transform = |frame, bone| motion.pose(frame).get(bone).copied().unwrap_or_default();
    Motion::from_fn(motion.rate, motion.frame_count(), bone_count, transform)
}
