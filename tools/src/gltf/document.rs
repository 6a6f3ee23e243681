//! A glTF file as a document like any other: each animation is a clip and a take.

use super::glb;
use super::read::{Animation, Asset, BoneCurves, Skeleton};
use crate::curves::{intervals, rate_of};
use crate::document::{ClipInfo, Cursor, Naming, OpenOptions, Summary, Take, Takes};
use crate::error::Within;
use crate::{Curves, Document, Format, Note, Result, Source, Textures, limits};

use ossicle_encoders::{Mesh, Motion, Rig};

/// Frames a second for keys that keep to no rate.
const USUAL_RATE: f64 = 30.0;

pub(crate) struct File {
    pub(crate) asset: Asset,
    /// The rate at which its animations are seen as frames, in place of their own.
    rate: Option<f64>,
}

pub(crate) fn by_content(source: &Source) -> Option<Format> {
    source.bytes.starts_with(glb::MAGIC).then_some(Format::Gltf)
}

pub(crate) fn by_name(source: &Source) -> Option<Format> {
    let name = source.name();
    (name.ends_with(".gltf") || name.ends_with(".glb")).then_some(Format::Gltf)
}

pub(crate) fn open(source: &Source, _: Format, options: &OpenOptions) -> Result<Box<dyn Document>> {
    Ok(Box::new(File::open(source, options)?))
}

impl Document for File {
    fn format(&self) -> Format {
        Format::Gltf
    }

    fn summary(&self) -> Result<Summary> {
        let takes = self.takes(&[])?;
        let info = |take: &Take| ClipInfo {
            clip: take.clips[0],
            name: take.name.clone(),
            bones: takes.bone_count,
            frames: take.frames.try_into().unwrap_or(u32::MAX),
            rate: take.rate,
            bytes: self.asset.animations[take.index].key_bytes(),
            oddities: Vec::new(),
        };
        Ok(Summary::new(
            takes.list.iter().map(info).collect(),
            takes.notes.iter().map(Note::to_string),
        ))
    }

    fn play(
        &self,
        clip: usize,
        visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        let takes = self.takes(&[clip])?.selected(&[clip])?;
        let take = &takes.list[0];
        let curves = self.bone_curves(take)?;
        self.check_nodes(&takes)?;
        visit(&mut curves.cursor(take))
    }

    fn takes(&self, clips: &[usize]) -> Result<Takes> {
        let take = |(index, animation): (usize, &Animation)| {
            let duration = animation.duration();
            let usual = self.rate.or(animation.key_rate).unwrap_or(USUAL_RATE);
            let intervals = intervals(duration, usual);
            Take {
                name: animation.name.clone(),
                clips: vec![animation.number],
                index,
                frames: intervals.saturating_add(1),
                rate: if self.rate.is_some() || intervals == 0 {
                    usual
                } else {
                    rate_of(intervals, duration)
                },
                naming: Naming::Stored,
                ..Take::default()
            }
        };
        let animations = self.asset.animations.iter().enumerate();
        let chosen = animations
            .clone()
            .filter(|(_, it)| clips.is_empty() || clips.contains(&it.number));
        Ok(Takes {
            list: animations.map(take).collect(),
            bone_count: Skeleton::new(&self.asset)?.bone_count(),
            has_skeleton: true,
            vertex_count: self.asset.drawn_vertices(),
            notes: chosen
                .flat_map(|(_, animation)| {
                    animation
                        .notes
                        .iter()
                        .cloned()
                        .chain(animation.late_start())
                })
                .collect(),
            ..Takes::default()
        })
    }

    fn rig(&self, takes: &Takes) -> Result<Rig> {
        self.check_nodes(takes)?;
        Skeleton::new(&self.asset)?.rig().within("in its bind pose")
    }

    fn meshes(
        &self,
        _: &Takes,
        _: &Rig,
        textures: Textures,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Mesh>> {
        Skeleton::new(&self.asset)?.meshes(textures, notes)
    }

    /// The first and last keys are the first and last frames, so that a loop can be told.
    fn decode(&self, take: &Take, _: &Rig) -> Result<Motion> {
        Ok(self.bone_curves(take)?.sampled(take.rate, None))
    }

    fn curves(&self, take: &Take) -> Option<Box<dyn Curves + '_>> {
        Some(Box::new(self.bone_curves(take).ok()?))
    }
}

impl File {
    /// A file with no animation gets one frame of itself at rest.
    pub(crate) fn open(source: &Source, options: &OpenOptions) -> Result<Self> {
        let mut asset = Asset::open(source)?;
        if let Some(numbers) = &options.joined {
            asset.join(numbers)?;
        }
        if asset.animations.is_empty() {
            asset.animations.push(Animation::still());
        }
        Ok(Self {
            asset,
            rate: options.rate,
        })
    }

    fn bone_curves(&self, take: &Take) -> Result<BoneCurves<'_>> {
        Ok(Skeleton::new(&self.asset)?.curves(&self.asset.animations[take.index]))
    }

    /// Every node is posed on every frame, bone or not.
    pub(crate) fn check_nodes(&self, takes: &Takes) -> Result<()> {
        let frames = takes
            .list
            .iter()
            .fold(0, |sum: u64, take| sum.saturating_add(take.frames));
        limits::BONE_FRAMES.check(frames.saturating_mul(self.asset.nodes.bone_count() as u64))
    }
}
