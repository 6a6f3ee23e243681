//! One model of an x8pc file: a directory, and the chunks that it lists.

use super::action::Actions;
use super::layout::{END_WORD, SECTOR_LEN, Word, fixed_values, follow, list, next_sector, number};
use super::mesh::Meshes;
use super::program::Program;
use super::{Action, Clip, Fault, Instruction, Mesh, PackedClip};
use crate::bytes::Reader;
use crate::math::sgl::Fixed;
use crate::{Error, Joint, Transform};

/// An offset, a size, the size in whole sectors, and zero.
type Entry = [Word; 4];

/// Texture table, texture pixels, meshes and animation. Any more are packed clips.
const FIXED_CHUNKS: usize = 4;

/// A battle model: meshes, a skeleton, actions, and the keys of those that are not external.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    /// From the directory to the end of the last chunk's padding.
    extent: Reader<'a>,
    entries: &'a [Entry],
    body: Meshes<'a>,
    weapon: Option<Meshes<'a>>,
    program: Program<'a>,
    bounds: [Fixed; 6],
    actions: Actions<'a>,
    clip: Clip<'a>,
}

impl<'a> Model<'a> {
    pub(super) fn read(start: Reader<'a>) -> Result<Self, Error> {
        let entries = directory(start)?;
        let [_, _, meshes, animation, ..] = entries else {
            return Err(Fault::MissingChunks(entries.len() as u8).at(start.offset()));
        };
        let mut len = SECTOR_LEN;
        for entry in entries {
            let chunk = chunk(start, entry)?;
            len = len.max(next_sector(
                chunk.offset() - start.offset() + chunk.rest().len(),
            ));
        }
        let (meshes, animation) = (chunk(start, meshes)?, chunk(start, animation)?);

        let mut header = meshes;
        let (body, weapon) = mesh_groups(meshes, follow(&mut header, meshes)?)?;
        let program = Program::read(follow(&mut header, meshes)?, meshes.offset())?;

        let mut header = animation;
        let bounds = fixed_values(&mut header)?;
        let table_field = header.offset();
        let clip = Clip::read(animation, &mut header)?;
        if clip.bone_count() != usize::from(program.bone_count) {
            return Err(Fault::TrackCount.at(table_field));
        }
        Ok(Self {
            extent: { start }.part(len)?,
            entries,
            body,
            weapon,
            program,
            bounds,
            actions: Actions::read(animation, header)?,
            clip,
        })
    }

    /// The number of bones.
    pub const fn bone_count(&self) -> usize {
        self.clip.bone_count()
    }

    /// The bones, each after its parent. They have no names, and their rest is the identity: a key
    /// is a bone's whole transform. The iterator holds a stack of about 300 bytes.
    pub fn joints(&self) -> impl Iterator<Item = Joint<'a>> + Clone + use<'a> {
        (self.program())
            .filter(|(_, instruction)| matches!(instruction, Instruction::Open))
            .map(|(parent, _)| Joint {
                has_whole_poses: true,
                ..Joint::new(parent, &[], Transform::IDENTITY)
            })
    }

    /// The skeleton program, tags included, without the close that ends it. With each instruction
    /// comes the bone that is current before it.
    pub fn program(&self) -> impl Iterator<Item = (Option<u16>, Instruction)> + Clone + use<'a> {
        self.program.run()
    }

    /// The body's meshes, in the order in which [`Instruction::Mesh`] takes them.
    pub fn meshes(&self) -> impl Iterator<Item = Mesh<'a>> + Clone + use<'a> {
        self.body.iter()
    }

    /// The meshes that [`Instruction::Weapon`] places: one in the files seen, if there is a weapon.
    pub fn weapon(&self) -> Option<impl Iterator<Item = Mesh<'a>> + Clone + use<'a>> {
        self.weapon.map(Meshes::iter)
    }

    /// A box around the model. It looks like a centre and three half-extents.
    pub const fn bounds(&self) -> [Fixed; 6] {
        self.bounds
    }

    /// All the model's own keys as one clip, through every action that is not external.
    pub const fn clip(&self) -> Clip<'a> {
        self.clip
    }

    /// The number of actions.
    pub const fn action_count(&self) -> usize {
        self.actions.count
    }

    /// Every action in order.
    pub fn actions(&self) -> impl Iterator<Item = Action<'a>> + Clone + use<'a> {
        let actions = self.actions;
        (0..actions.count).map_while(move |index| actions.get(index))
    }

    /// The action numbered `index` as a clip of its own, with its events.
    ///
    /// # Errors
    /// [`Error::NoSuchClip`] or [`Fault::NoFrames`]. For an external action,
    /// [`Fault::PackedClip`] if the model has packed clips, else [`Fault::ExternalClip`].
    pub fn action_clip(&self, index: usize) -> Result<Clip<'a>, Error> {
        let action = self.actions.get(index).ok_or(Error::NoSuchClip { index })?;
        match (action.is_external(), self.packed_clip_count()) {
            (false, _) => self.clip.with_action(&action),
            (true, 0) => Err(Fault::ExternalClip.at(action.offset)),
            (true, _) => Err(Fault::PackedClip.at(action.offset)),
        }
    }

    /// As [`action_clip`](Self::action_clip), but a packed action is unpacked into `buffer`.
    ///
    /// # Errors
    /// As [`PackedClip::unpack`]; [`Error::NoSuchClip`], [`Fault::NoFrames`] or
    /// [`Fault::ExternalClip`].
    pub fn unpack_action<'b>(&self, index: usize, buffer: &'b mut [u8]) -> Result<Clip<'b>, Error>
    where
        'a: 'b,
    {
        let action = self.actions.get(index).ok_or(Error::NoSuchClip { index })?;
        if !action.is_external() {
            return self.clip.with_action(&action);
        }
        let mut packed = self.packed_clips();
        for _ in self.actions().take(index).filter(Action::is_external) {
            packed.next();
        }
        let packed = packed.next().ok_or(Fault::ExternalClip.at(action.offset))?;
        packed.unpack(buffer)?.with_action(&action)
    }

    /// The keys of each external action in order, in a model that needs no x8an file.
    pub fn packed_clips(&self) -> impl Iterator<Item = PackedClip<'a>> + Clone + use<'a> {
        let (extent, bone_count) = (self.extent, self.bone_count());
        let entries = self.entries.get(FIXED_CHUNKS..).unwrap_or_default();
        entries.iter().map_while(move |entry| {
            let chunk = chunk(extent, entry).ok()?;
            Some(PackedClip { chunk, bone_count })
        })
    }

    /// The number of packed clips.
    pub const fn packed_clip_count(&self) -> usize {
        self.entries.len().saturating_sub(FIXED_CHUNKS)
    }

    /// The bytes of the texture table, the texture pixels, the meshes, the animation, and then of
    /// each packed clip.
    pub fn chunks(&self) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        let extent = self.extent;
        (self.entries.iter()).map_while(move |entry| Some(chunk(extent, entry).ok()?.rest()))
    }

    /// Where its bytes start in the file.
    pub const fn offset(&self) -> usize {
        self.extent.offset()
    }

    /// Its bytes, from the directory to the end of the last chunk's padding.
    pub const fn bytes(&self) -> &'a [u8] {
        self.extent.rest()
    }
}

fn directory(mut start: Reader<'_>) -> Result<&[Entry], Error> {
    let slots: &[Entry] = bytemuck::must_cast_slice(start.records::<16>(SECTOR_LEN / 16)?);
    let is_unused = |[offset, ..]: &Entry| matches!(*offset, [0, 0, 0, 0] | END_WORD);
    Ok(slots.split(is_unused).next().unwrap_or_default())
}

fn chunk<'a>(model: Reader<'a>, &[offset, size, ..]: &Entry) -> Result<Reader<'a>, Error> {
    model.ahead(number(offset))?.part(number(size))
}

/// The body's meshes, and the weapon's.
fn mesh_groups<'a>(
    chunk: Reader<'a>,
    mut groups: Reader<'a>,
) -> Result<(Meshes<'a>, Option<Meshes<'a>>), Error> {
    let count = list::<4, 4>(groups, END_WORD)?.len();
    if !matches!(count, 1 | 2) {
        return Err(Fault::MeshGroupCount.at(groups.offset()));
    }
    let mut next = || Meshes::read(chunk, follow(&mut groups, chunk)?);
    Ok((next()?, (count == 2).then(next).transpose()?))
}
