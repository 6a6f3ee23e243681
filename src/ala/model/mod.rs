//! `.alo` models: the skeleton that clips are bound to, and the meshes on it.

mod matrix;
mod mesh;

pub use mesh::{Mesh, SubMesh, Vertex};

use super::chunk::{Chunk, Seen, Span};
use super::{Fault, id};
use crate::{Error, Joint, Skeleton};

/// An `.alo` file.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    skeleton: Chunk<'a>,
    bone_count: u16,
}

/// One bone of a [`Model`], as stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct ModelBone<'a> {
    /// Its name without the NUL. Names may repeat.
    pub name: &'a [u8],
    /// The number of its parent, which comes before it.
    pub parent: Option<u16>,
    /// Whether it is shown when no clip says.
    pub is_visible: bool,
    /// How it turns to the camera; 0 if it does not.
    pub billboard: u32,
    /// From its own space to its parent's, as the bits of `f32`s: three rows, each ending in a
    /// component of the translation.
    pub matrix: [[u32; 4]; 3],
}

/// Ties a mesh or a light to a bone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Connection {
    /// As [`Mesh::object`] gives it.
    pub object: u32,
    /// The bone whose space it is in.
    pub bone: u16,
}

impl<'a> Model<'a> {
    /// Checks the skeleton, in time that grows with it. The rest is checked when it is asked for.
    ///
    /// # Errors
    /// [`Error::Truncated`], or [`Error::Ala`] with the [`Fault`] and its offset. An `.alo` that
    /// holds a particle system is [`Fault::NotAModel`].
    pub fn parse(mut file: &'a [u8]) -> Result<Self, Error> {
        let file_len = file.len() as u64;
        let span = Span::first(&mut file, file_len, id::SKELETON, Fault::NotAModel)?;
        let skeleton = Chunk { file, span };
        let [header] = known_children(&skeleton, [id::SKELETON_HEADER])?;
        let header = header?;
        let [stated] = header.leading_longs()?;
        let mut bone_count = 0_u16;
        for chunk in bone_chunks(&skeleton) {
            ModelBone::parse(&chunk, bone_count)?;
            let too_many = chunk.span.fault(Fault::TooManyBones);
            bone_count = bone_count.checked_add(1).ok_or(too_many)?;
        }
        match u32::from(bone_count) {
            found if found == stated => Ok(Self {
                skeleton,
                bone_count,
            }),
            found => Err(header.span.fault(Fault::WrongBoneCount { stated, found })),
        }
    }

    /// The number of bones, the root included.
    pub fn bone_count(&self) -> usize {
        self.bone_count.into()
    }

    /// The bones as stored, in order.
    pub fn bones(&self) -> impl Iterator<Item = ModelBone<'a>> + use<'a> {
        bone_chunks(&self.skeleton)
            .map_while(|chunk| ModelBone::parse(&chunk, Skeleton::NO_PARENT).ok())
    }

    /// The bones, for a [`SkeletonBuffer`](crate::SkeletonBuffer). Each matrix is split into scale,
    /// rotation and translation to within a unit in the last place. A mirror becomes a negative
    /// scale along X, shear is lost, and values past 16.16 saturate. Not tuned for small cores.
    pub fn joints(&self) -> impl Iterator<Item = Joint<'a>> + use<'a> {
        (self.bones()).map(|bone| Joint::new(bone.parent, bone.name, matrix::split(&bone.matrix)))
    }

    /// The meshes in order, hidden ones included. An item is an error where the file is damaged.
    pub fn meshes(&self) -> impl Iterator<Item = Result<Mesh<'a>, Error>> + use<'a> {
        let bone_count = self.bone_count;
        let objects = with_ids(&self.whole_file(), &[id::MESH, id::LIGHT]).zip(0..u32::MAX);
        objects.filter_map(move |(chunk, object)| match chunk {
            Ok(chunk) if chunk.id() == id::LIGHT => None,
            chunk => Some(chunk.and_then(|chunk| Mesh::parse(chunk, object, bone_count))),
        })
    }

    /// Which bone each object hangs on; one that is not listed hangs on bone 0. An item is an
    /// error where the file is damaged.
    pub fn connections(&self) -> impl Iterator<Item = Result<Connection, Error>> + use<'a> {
        let bone_count = self.bone_count;
        let lists = self.whole_file().children();
        (lists.filter(|chunk| chunk.id() == id::CONNECTIONS))
            .flat_map(|list| with_ids(&list, &[id::CONNECTION]))
            .map(move |chunk| Connection::parse(&chunk?, bone_count))
    }

    fn whole_file(&self) -> Chunk<'a> {
        let file = self.skeleton.file;
        let span = Span::of_file(file.len() as u64);
        Chunk { file, span }
    }
}

impl<'a> ModelBone<'a> {
    /// Reads a bone whose parent must be among the first `earlier_bones`.
    fn parse(chunk: &Chunk<'a>, earlier_bones: u16) -> Result<Self, Error> {
        chunk.span.container()?;
        let ids = [id::MODEL_BONE_NAME, id::BIND_POSE, id::OLD_BIND_POSE];
        let [name, pose, old_pose] = known_children(chunk, ids)?;
        let pose = pose.or_else(|missing| old_pose.map_err(|_| missing))?;
        let (parent, visible, billboard, matrix) = if pose.id() == id::BIND_POSE {
            let [parent, visible, billboard, matrix @ ..] = pose.leading_longs::<15>()?;
            (parent, visible, billboard, matrix)
        } else {
            let [parent, visible, matrix @ ..] = pose.leading_longs::<14>()?;
            (parent, visible, 0, matrix)
        };
        if !matrix.iter().all(|&bits| super::range::is_finite(bits)) {
            return Err(pose.span.fault(Fault::NotFinite));
        }
        let parent = match parent {
            u32::MAX => None,
            parent => Some(below(parent, earlier_bones).ok_or(pose.span.fault(Fault::BadParent))?),
        };
        Ok(Self {
            name: name?.text()?,
            parent,
            is_visible: visible != 0,
            billboard,
            matrix: bytemuck::cast(matrix),
        })
    }
}

impl Connection {
    fn parse(chunk: &Chunk<'_>, bone_count: u16) -> Result<Self, Error> {
        chunk.span.leaf()?;
        let [object, bone] = known_children(chunk, [id::CONNECTED_OBJECT, id::CONNECTED_BONE])?;
        let ([object], [bone]) = (object?.leading_longs()?, bone?.leading_longs()?);
        let bone = below(bone, bone_count).ok_or(chunk.span.fault(Fault::BadIndex))?;
        Ok(Self { object, bone })
    }
}

fn below(number: u32, limit: u16) -> Option<u16> {
    (number < u32::from(limit)).then_some(number as u16)
}

fn bone_chunks<'a>(skeleton: &Chunk<'a>) -> impl Iterator<Item = Chunk<'a>> + use<'a> {
    skeleton
        .children()
        .filter(|chunk| chunk.id() == id::MODEL_BONE)
}

/// The children of `parent` that have one of `ids`, and the error that ends them, if any.
fn with_ids<'a>(
    parent: &Chunk<'a>,
    ids: &'static [u32],
) -> impl Iterator<Item = Result<Chunk<'a>, Error>> + use<'a> {
    (parent.try_children()).filter(|child| child.map_or(true, |child| ids.contains(&child.id())))
}

/// For each of `ids`, the one child of `parent` that has it, or [`Fault::Missing`].
fn known_children<'a, const N: usize>(
    parent: &Chunk<'a>,
    ids: [u32; N],
) -> Result<[Result<Chunk<'a>, Error>; N], Error> {
    let mut found = ids.map(|id| Err(parent.span.fault(Fault::Missing(id))));
    let mut seen = Seen::default();
    for child in parent.try_children() {
        let child = child?;
        if let Some((place, _)) = found.iter_mut().zip(ids).find(|(_, id)| *id == child.id()) {
            seen.insert(&child.span.leaf()?)?;
            *place = Ok(child);
        }
    }
    Ok(found)
}
