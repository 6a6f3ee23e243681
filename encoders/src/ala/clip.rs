//! A clip as owned values, with every choice that its writer made.

use super::chunks::{self, Arrangement, child};
use super::{Bits, Channel, Fault, Pool, Rotations, Vectors, Version};
use crate::{Error, Motion, Rig, Trs};
use alloc::vec::Vec;
use ossicle::Visibility;
use ossicle::ala::{self as view, id};

/// An `.ala` file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// The layout to write. [`converted`](Self::converted) changes it with all that goes with it.
    pub version: Version,
    /// The length of every track, at least 1.
    pub frame_count: u32,
    /// Frames a second.
    pub rate: f32,
    /// In the order of the file.
    pub bones: Vec<Bone>,
    /// In format 2, any pools that are not laid out in the usual way.
    pub pools: Vec<Pool>,
    /// The order of the file's chunks.
    pub chunks: Arrangement,
    /// The order of the header's fields.
    pub fields: Arrangement,
}

/// One bone of a [`Clip`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// Without a NUL, and at most 254 bytes.
    pub name: Vec<u8>,
    /// Bytes that follow the name's NUL in its field. The games' files have none.
    pub after_name: Vec<u8>,
    /// Its number in the model.
    pub index: u32,
    /// Left out of some files, and 1 only on bones that do not move.
    pub flag: Option<u32>,
    /// Its offset from its parent.
    pub translation: Vectors,
    /// Its rotation in its parent's space.
    pub rotation: Rotations,
    /// A factor for each axis.
    pub scale: Vectors,
    /// A set bit shows the bone.
    pub visibility: Option<Bits>,
    /// What the games do with these bits is not known.
    pub steps: Option<Bits>,
    /// The order of its chunks.
    pub chunks: Arrangement,
    /// The order of its header's fields.
    pub fields: Arrangement,
}

impl Clip {
    /// A clip with no bones yet.
    pub fn new(version: Version, frame_count: u32, rate: f32) -> Self {
        Self {
            version,
            frame_count,
            rate,
            bones: Vec::new(),
            pools: Vec::new(),
            chunks: Arrangement::default(),
            fields: Arrangement::default(),
        }
    }

    /// Every value of `view`, and all else that [`encode`](Self::encode) needs to give the same
    /// bytes. The memory grows with tracks times frames, and tracks may share their keys in a file.
    pub fn decode(view: view::Clip<'_>) -> Self {
        let mut clip = Self {
            bones: view.bones().map(Bone::decode).collect(),
            chunks: Arrangement::of(Some(view.chunk()), chunks::CLIP_CHUNKS),
            fields: Arrangement::of(child(&view.chunk(), id::HEADER), chunks::CLIP_FIELDS),
            ..Self::new(
                view.version(),
                view.frame_count(),
                f32::from_bits(view.rate_bits()),
            )
        };
        let pools = Channel::ALL.map(|channel| Pool::decode(&view, channel));
        let is_unusual = |pool: &Pool| Pool::usual(&clip, pool.channel).as_ref() != Ok(pool);
        if clip.version == Version::Two {
            clip.pools = pools.into_iter().filter(is_unusual).collect();
        }
        clip
    }

    /// The same floats, keys and bits in `version`, with nothing requantised. Pools take the usual
    /// layout, and a default rotation beside a track becomes its first key.
    #[must_use]
    pub fn converted(mut self, version: Version) -> Self {
        if version != self.version {
            self.version = version;
            self.pools.clear();
            for Bone { rotation, .. } in &mut self.bones {
                rotation.default = rotation.key(0);
            }
        }
        self
    }

    /// Every bone of `rig` on every frame, in `f64` and with rotations normalised. Each bone of the
    /// clip moves the one at its index, and the others rest. Look at a stranger's
    /// [`frame_count`](Self::frame_count) first.
    ///
    /// # Errors
    /// [`Fault::BoneNotInRig`].
    pub fn motion(&self, rig: &Rig) -> Result<Motion, Error> {
        let movers = self.movers(rig)?;
        let (rate, frame_count) = (self.rate.into(), self.frame_count as usize);
        let mut motion = Motion::from_fn(rate, frame_count, movers.len(), |frame, bone| {
            movers[bone].map_or(rig.bones()[bone].rest, |mover| mover.transform(frame))
        });
        for frame in 0..frame_count {
            for (visibility, mover) in motion.visibility_mut(frame).iter_mut().zip(&movers) {
                *visibility = mover.map_or(Visibility::Untracked, |bone| bone.shown(frame));
            }
        }
        Ok(motion)
    }

    /// For each bone of `rig`, the bone of the clip that moves it.
    pub(super) fn movers(&self, rig: &Rig) -> Result<Vec<Option<&Bone>>, Error> {
        let mut movers = alloc::vec![None; rig.bone_count()];
        for (place, bone) in self.bones.iter().enumerate() {
            let missing = Error::from(Fault::BoneNotInRig(bone.index)).at_bone(place);
            *movers.get_mut(bone.index as usize).ok_or(missing)? = Some(bone);
        }
        Ok(movers)
    }
}

impl Bone {
    /// Bone `index` of a model, standing at its parent with no tracks.
    pub fn new(name: impl Into<Vec<u8>>, index: u32) -> Self {
        Self {
            name: name.into(),
            after_name: Vec::new(),
            index,
            flag: Some(1),
            translation: Vectors::default(),
            rotation: Rotations::default(),
            scale: Vectors {
                offset: [1.0; 3],
                ..Vectors::default()
            },
            visibility: None,
            steps: None,
            chunks: Arrangement::default(),
            fields: Arrangement::default(),
        }
    }

    fn decode(view: view::Bone<'_>) -> Self {
        let header = child(&view.chunk(), id::BONE_HEADER);
        let after_name = (header.and_then(|header| child(&header, id::NAME)))
            .and_then(|field| field.payload().get(view.name().len() + 1..));
        Self {
            name: view.name().into(),
            after_name: after_name.unwrap_or_default().into(),
            index: view.index(),
            flag: view.flag(),
            translation: Vectors::decode(view.translation_range(), view.translations()),
            rotation: Rotations::decode(&view),
            scale: Vectors::decode(view.scale_range(), view.scales()),
            visibility: view.visibility().map(Bits::decode),
            steps: view.steps().map(Bits::decode),
            chunks: Arrangement::of(Some(view.chunk()), chunks::BONE_CHUNKS),
            fields: Arrangement::of(header, chunks::BONE_FIELDS),
        }
    }

    /// The words of its track for `channel`, frame after frame.
    pub(super) fn words(&self, channel: Channel) -> Option<&[u16]> {
        Some(match channel {
            Channel::Translation => self.translation.keys.as_ref()?.as_flattened(),
            Channel::Rotation => bytemuck::cast_slice(self.rotation.keys.as_ref()?),
            Channel::Scale => self.scale.keys.as_ref()?.as_flattened(),
        })
    }

    fn transform(&self, frame: usize) -> Trs {
        Trs {
            translation: self.translation.value(frame),
            rotation: self.rotation.value(frame),
            scale: self.scale.value(frame),
        }
    }

    fn shown(&self, frame: usize) -> Visibility {
        match &self.visibility {
            None => Visibility::Untracked,
            Some(bits) if bits.get(frame) => Visibility::Visible,
            Some(_) => Visibility::Hidden,
        }
    }
}
