//! What the source of either language holds.

use super::{Mesh, c, rust};
use crate::document::Takes;
use crate::error::{Cause, Within, ensure};
use crate::format::Family;
use crate::{Document, Format, Result, limits};
use ossicle::embedded::{self, Decoder, Event, Indexed};
use ossicle::fixed::types::{I16F16, U32F32};
use ossicle::math::sgl::Matrix;
use ossicle::playback::Mode;
use ossicle::{
    Animation, AnimatorIn, Axis, Fade, Position, Rate, Saturation, Skeleton, Timeline, Transform,
    any,
};
use ossicle_encoders::glam::DVec3;
use ossicle_encoders::{Axes, Rig, Trs, name_to_bytes};

/// A slice, and an `embedded::Clip`, on the 32-bit chips that sizes are told for.
const SLICE_BYTES: usize = 8;
const CLIP_BYTES: usize = 56;
/// An animator's own fields on such a chip, with every format's feature on.
const ANIMATOR_BYTES: usize = 1112;
/// The most whole units that a figure spans in the PlayStation's matrices.
const PSX_SIZE: f64 = 2048.0;

/// A skeleton, clips that are known to play on it, and perhaps a mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Constants {
    /// That of the clips.
    pub format: Format,
    /// The directions and the unit.
    pub axes: Axes,
    /// Each bone's parent, or [`Skeleton::NO_PARENT`].
    pub parents: Vec<u16>,
    /// The bind pose.
    pub rest: Vec<Transform>,
    /// Each bone's name.
    pub bone_names: Vec<Vec<u8>>,
    /// In the order of the input.
    pub clips: Vec<Clip>,
    /// The scratch with which every clip plays at full speed, in 32-bit words.
    pub scratch_words: usize,
    /// The mesh, if one was asked for.
    pub mesh: Option<Mesh>,
    /// The skeleton's size in its bind pose.
    size: f64,
}

/// One clip of [`Constants`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clip {
    /// As in the input.
    pub name: String,
    /// A file that holds it alone, but for an FF7 weapon.
    pub file: Vec<u8>,
    /// Its length, rate and seam.
    pub timeline: Timeline,
    /// Whether it starts again at its end.
    pub loops: bool,
    /// What the game does on some of its frames.
    pub events: Vec<Event>,
    pub(super) decoder: &'static Decoder,
    pub(super) index: Vec<u32>,
}

impl Constants {
    /// Cuts `takes` and their skeleton out of `document`, with their stored values.
    pub fn new(document: &dyn Document, takes: &Takes) -> Result<Self> {
        takes.check_limits()?;
        let (rig, files) = document.extract(takes)?;
        let mut constants = Self::of_rig(&rig, document.format())?;
        // Only some formats' loops can be told without their poses.
        let motions = document.motions(takes, &document.rig(takes)?)?;
        let skeleton = Skeleton::new(&constants.parents, &constants.rest)?;
        for ((take, motion), file) in takes.list.iter().zip(motions).zip(files) {
            let fits = |local: &Trs| local.to_wide().narrow().1 == Saturation::InRange;
            ensure!(motion.poses().flatten().all(fits), Cause::PastFixedPoint);
            let mut index = Vec::new();
            let mut open = || {
                let file = any::File::parse(&file)?;
                let (clip, weapon) = (file.clip(0)?, file.clip(1).ok());
                let indexed = Indexed::new(clip, weapon, skeleton, &mut |word| index.push(word))?;
                Ok::<_, ossicle::Error>((indexed, clip.scratch_len()))
            };
            let (
                Indexed {
                    decoder,
                    mut timeline,
                    scratch_len,
                    ..
                },
                cursor_len,
            ) = open().within(&take.name)?;
            if constants.format.fixed_rate().is_some() {
                timeline.rate = Rate::from_fixed(U32F32::saturating_from_num(take.rate));
            }
            constants.scratch_words = constants.scratch_words.max(scratch_len).max(cursor_len);
            let (name, loops, events) = (
                take.name.clone(),
                motion.seam.is_some(),
                document.events(take)?,
            );
            constants.clips.push(Clip {
                name,
                file,
                timeline,
                loops,
                events,
                decoder,
                index,
            });
        }
        Ok(constants)
    }

    fn of_rig(rig: &Rig, format: Format) -> Result<Self> {
        let bones = rig.bones();
        ensure!(!bones.is_empty(), Cause::NoBones);
        limits::BONES.check(bones.len() as u64)?;
        let (rest, saturation): (Vec<_>, Vec<_>) = bones
            .iter()
            .map(|bone| bone.rest.to_wide().narrow())
            .unzip();
        ensure!(
            !saturation.contains(&Saturation::Saturated),
            Cause::PastFixedPoint
        );
        let parent =
            |parent: Option<usize>| parent.map_or(Skeleton::NO_PARENT, |parent| parent as u16);
        Ok(Self {
            format,
            axes: format.axes(),
            parents: bones.iter().map(|bone| parent(bone.parent)).collect(),
            rest,
            bone_names: bones.iter().map(|bone| name_to_bytes(&bone.name)).collect(),
            clips: Vec::new(),
            scratch_words: 0,
            mesh: None,
            size: rig.size(),
        })
    }

    /// Adds the clips of `more`, which must be for the skeleton of what is called `own_name`.
    pub(super) fn append(&mut self, more: Self, own_name: &str) -> Result<()> {
        let needs_offsets = self.needs_offsets();
        let mut bones = self.rest.iter().zip(&more.rest).zip(&self.parents);
        let has_same_offsets = bones.all(|((a, b), &parent)| {
            parent == Skeleton::NO_PARENT || a.translation == b.translation
        });
        let is_same = (&self.parents, &self.bone_names) == (&more.parents, &more.bone_names);
        ensure!(
            is_same && (has_same_offsets || !needs_offsets),
            Cause::OtherSkeleton(own_name.into())
        );
        for mut clip in more.clips {
            // An index holds only what differs from the bind pose.
            let (file, skeleton) = (
                any::File::parse(&clip.file)?,
                Skeleton::new(&self.parents, &self.rest)?,
            );
            clip.index.clear();
            Indexed::new(file.clip(0)?, file.clip(1).ok(), skeleton, &mut |word| {
                clip.index.push(word)
            })?;
            self.clips.push(clip);
        }
        self.scratch_words = self.scratch_words.max(more.scratch_words);
        Ok(())
    }

    /// An animator for the character, in `memory`.
    pub fn animator<'a>(
        &'a self,
        memory: &'a mut Vec<u32>,
    ) -> Result<AnimatorIn<'a, &'a mut [u32]>> {
        memory.resize(self.animator_words(), 0);
        Ok(AnimatorIn::with_memory(
            self.skeleton()?,
            self.directions()[0],
            self.scratch_words,
            memory,
        )?)
    }

    /// Refuses a character that has a bone or a vertex out of range on some frame.
    pub(super) fn check_range(&self) -> Result<()> {
        let mut memory = Vec::new();
        let mut animator = self.animator(&mut memory)?;
        let reach = self.mesh.as_ref().map_or(Vec::new(), Mesh::reaches);
        for clip in &self.clips {
            animator.fade_to(&clip.view().with_mode(Mode::Once), Fade::CUT)?;
            for frame in 0..clip.timeline.frame_count {
                animator.seek(Position::at_frame(frame));
                let sampled = animator.advance(0).within(&clip.name)?;
                let (model, placed) = animator.sgl_matrices()?;
                let holds_vertices = |&(bone, reach): &(usize, f64)| {
                    let [x, y, z, origin] =
                        model[bone].rows.map(|row| DVec3::from(row.map(f64::from)));
                    (origin.abs() + (x * x + y * y + z * z).map(f64::sqrt) * reach).max_element()
                        < f64::from(I16F16::MAX)
                };
                ensure!(
                    sampled | placed == Saturation::InRange && reach.iter().all(holds_vertices),
                    Cause::PastFixedPoint
                );
            }
        }
        Ok(())
    }

    /// The feature of the `ossicle` crate, and of the C library, that plays the clips.
    pub fn feature(&self) -> &'static str {
        match self.format.family() {
            Family::Ff7 => "ff7",
            Family::X8an => "x8an",
            Family::Ala => "ala",
            Family::Acl | Family::Gltf => "acl",
        }
    }

    /// A Rust module's source. It needs only the `ossicle` crate.
    pub fn to_rust(&self) -> String {
        rust::Source(self).to_string()
    }

    /// A C header that needs no other of ours. Its names start with `name`, made an identifier.
    pub fn to_c(&self, name: &str) -> String {
        c::Source::new(self, name).to_string()
    }

    /// The size of the character and its mesh on a 32-bit chip, names included.
    pub fn flash_bytes(&self) -> usize {
        let names = self.bone_names.iter().map(|name| name.len() + SLICE_BYTES);
        let clips = self.clips.iter().map(|clip| {
            CLIP_BYTES
                + clip.name.len()
                + clip.file.len()
                + size_of_val(&clip.index[..])
                + size_of_val(&clip.events[..])
        });
        let bones = size_of_val(&self.parents[..]) + size_of_val(&self.rest[..]);
        bones + names.chain(clips).sum::<usize>() + self.mesh.as_ref().map_or(0, Mesh::flash_bytes)
    }

    /// The size of an animator for it on a 32-bit chip.
    pub fn animator_bytes(&self) -> usize {
        ANIMATOR_BYTES + size_of::<u32>() * self.animator_words()
    }

    pub(super) fn animator_words(&self) -> usize {
        size_of::<(Transform, Transform, Matrix)>() / size_of::<u32>() * self.rest.len()
            + 2 * self.scratch_words
    }

    fn skeleton(&self) -> Result<Skeleton<'_>> {
        Ok(Skeleton::new(&self.parents, &self.rest)?)
    }

    /// Up, and forward.
    pub(super) fn directions(&self) -> [Axis; 2] {
        [DVec3::Y, DVec3::Z].map(|in_gltf| {
            let direction = Axes::GLTF.carry_point(in_gltf, &self.axes);
            let axes = match direction.element_sum() < 0.0 {
                false => [Axis::X, Axis::Y, Axis::Z],
                true => [Axis::MinusX, Axis::MinusY, Axis::MinusZ],
            };
            axes[direction.abs().max_position()]
        })
    }

    /// The bits of the length of a metre in 16.16.
    pub(super) fn metre_bits(&self) -> i32 {
        I16F16::saturating_from_num(self.axes.units_per_metre).to_bits()
    }

    /// The bits of a power of two in 16.16 that gives the PlayStation's whole numbers enough steps.
    pub(super) fn psx_units_bits(&self) -> i32 {
        let doublings = if self.size > 0.0 {
            (PSX_SIZE / self.size).log2().floor()
        } else {
            0.0
        };
        1 << (16.0 + doublings.clamp(-16.0, 14.0)) as u32
    }

    /// The rate of every clip, if their files store none and it is not their game's.
    pub(super) fn unusual_rate(&self) -> Option<Rate> {
        let usual = self.format.facts().fixed_rate?;
        Some(self.clips.first()?.timeline.rate).filter(|&rate| rate != usual)
    }

    /// FF7 and ALA clips take bone offsets from the skeleton. The others hold whole poses.
    pub(super) fn needs_offsets(&self) -> bool {
        matches!(self.format.family(), Family::Ff7 | Family::Ala)
    }

    /// The raw rows of each bone's inverse bind matrix, unless one is out of range.
    pub(super) fn inverse_bind(&self) -> Option<Vec<[[i32; 3]; 4]>> {
        let mut matrices = vec![Matrix::IDENTITY; self.rest.len()];
        let saturation = self
            .skeleton()
            .ok()?
            .inverse_bind_matrices(&mut matrices)
            .ok()?;
        (saturation == Saturation::InRange).then(|| bytemuck::cast_slice(&matrices).to_vec())
    }
}

impl Clip {
    /// The clip as the written source has it.
    pub fn view(&self) -> embedded::Clip<'_> {
        embedded::Clip::new(
            &self.name,
            self.timeline,
            self.decoder,
            &self.file,
            &self.index,
        )
        .with_mode(if self.loops { Mode::Loop } else { Mode::Once })
        .with_events(&self.events)
    }
}
