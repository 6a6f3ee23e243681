//! What an encoder adapted or left out. A doc comment on a note is also its message.

use alloc::boxed::Box;

/// Something that was adapted to a format, or that it has no place for.
#[derive(Clone, Debug, PartialEq, displaydoc::Display)]
#[non_exhaustive]
pub enum Note {
    /// clip {0}: {1}
    InClip(usize, Box<Note>),
    /// bone {0}: {1}
    AtBone(usize, Box<Note>),
    /// the format holds no meshes, so they are left out
    MeshesLeftOut,
    /// textures became vertex colours, so detail that is smaller than a triangle is lost
    TexturesBaked,
    /// the format stores no visibility, so hidden bones are shown
    VisibilityLeftOut,
    /// the format stores no scale, so the mesh keeps its size where the bone's scale changes
    ScaleLeftOut,
    /// meshes are rigid: {triangles} skinned triangles now follow one bone each, so joints may open
    MeshesMadeRigid {
        /// How many were moved by more than one bone.
        triangles: usize,
    },
    /// the scale is animated, which other programs refuse or ignore
    ScaleAnimated,
    /// the name was changed to at most 254 bytes with no NUL
    NameChanged,
    /// the rig was adapted to FF7's kind (bones re-aimed: {aimed}, helper bones added: {helpers})
    RigAdapted {
        /// The bones whose axes were turned to point at a child.
        aimed: usize,
        /// The bones that were added.
        helpers: usize,
    },
    /// weapon clips start at slot {0}
    WeaponClipsMoved(usize),
    /// angles have {steps} steps a turn, to keep the clip within 65,535 bytes
    AnglesCoarsened {
        /// Of 4,096 at the finest.
        steps: u16,
    },
    /// a bone spins so fast that some old angles are stored whole turns away, which is the same rotation
    AnglesWrapped,
    /// the usual error bound is finer than ACL's floats can keep here, so it is {0}
    BoundLoosened(f64),
    /// the tracks now have ACL's variable formats, the only ones that its default decoder reads
    FormatsMadeVariable,
}

impl Note {
    pub(crate) fn in_clip(self, clip: usize) -> Self {
        Self::InClip(clip, self.into())
    }

    pub(crate) fn at_bone(self, bone: usize) -> Self {
        Self::AtBone(bone, self.into())
    }
}
