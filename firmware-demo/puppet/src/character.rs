//! A character in flash, and the memory that playing it takes.

use crate::picture::CANVAS_PIXELS;
use ossicle::embedded::{self, Axes, Clip, Mesh};
use ossicle::{AnimatorIn, Error, Skeleton};
use renderer::{Face, Vertex};

/// What `ossicle embed --mesh` writes, with a name for the display.
#[derive(Clone, Copy, Debug)]
pub struct Character {
    pub(crate) name: &'static str,
    pub(crate) skeleton: Skeleton<'static>,
    pub(crate) clips: &'static [Clip<'static>],
    pub(crate) axes: Axes,
    pub(crate) mesh: &'static Mesh<'static>,
    scratch_words: usize,
}

/// The show's memory, divided for one character.
pub(crate) struct Room<'a> {
    pub(crate) animator: AnimatorIn<'a, &'a mut [u32]>,
    pub(crate) vertices: &'a mut [Vertex],
    pub(crate) faces: &'a mut [Face],
    pub(crate) canvas: &'a mut [u16],
}

impl Character {
    /// From an embedded module's `CHARACTER` and `MESH`.
    pub const fn new<const BONES: usize, const SCRATCH: usize>(
        name: &'static str,
        character: &embedded::Character<'static, BONES, SCRATCH>,
        mesh: &'static Mesh<'static>,
    ) -> Self {
        Self {
            name,
            skeleton: character.skeleton,
            clips: character.clips,
            axes: character.axes,
            mesh,
            scratch_words: SCRATCH,
        }
    }

    /// The words for the animator, the vertices, the faces and the canvas.
    const fn words(&self) -> [usize; 4] {
        [
            28 * self.skeleton.bone_count() + 2 * self.scratch_words,
            self.mesh.vertex_count() * size_of::<Vertex>() / 4,
            self.mesh.triangles.len() * size_of::<Face>() / 4,
            CANVAS_PIXELS / 2,
        ]
    }

    pub(crate) fn room<'a>(&self, memory: &'a mut [u32]) -> Result<Room<'a>, Error> {
        let needed = memory_words(&[*self]);
        let mut rest = memory
            .get_mut(..needed)
            .ok_or(Error::BufferTooSmall { needed })?;
        let [animator, vertices, faces, canvas] = self
            .words()
            .map(|len| rest.split_off_mut(..len).unwrap_or_default());
        Ok(Room {
            animator: AnimatorIn::with_memory(
                self.skeleton,
                self.axes.up,
                self.scratch_words,
                animator,
            )?,
            vertices: bytemuck::cast_slice_mut(vertices),
            faces: bytemuck::cast_slice_mut(faces),
            canvas: bytemuck::cast_slice_mut(canvas),
        })
    }
}

/// The memory that [`perform`](crate::perform) needs for `characters`, in words.
pub const fn memory_words(characters: &[Character]) -> usize {
    let [first, others @ ..] = characters else {
        return 0;
    };
    let [animator, vertices, faces, canvas] = first.words();
    let (own, others) = (animator + vertices + faces + canvas, memory_words(others));
    if own > others { own } else { others }
}
