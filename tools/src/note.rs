//! What a user should know about work that succeeded. A doc comment here is also the message.

use crate::Format;
use crate::measure::bone_label;
use ossicle_encoders::{Motion, Rig};

/// Something that was assumed, adapted or left out. Lists of names come quoted.
#[derive(Clone, Debug, PartialEq, displaydoc::Display)]
#[non_exhaustive]
pub enum Note {
    /// {0}
    Encoder(ossicle_encoders::Note),
    /// {0}: {1}
    InClip(String, Box<Note>),
    /// bone {0}: {1}
    AtBone(String, ossicle_encoders::Note),
    /// {0} changes nothing for {1}
    IdleFlag(&'static str, Format),
    /// the file that was here is kept as {0}
    BackedUp(String),
    /// not followed: the link loops or leads nowhere
    DeadLink,
    /// values past ±2^39 are held there
    Saturated,

    /// no skeleton was found, so the bone count of {0} is inferred and the bones have no parents or offsets (see --skeleton)
    InferredBoneCount(u16),
    /// no model is beside it ({0}), so its bones are unparented; --skeleton names one
    NoAloModel(String),
    /// no model was found, so the bones have no parents; --skeleton names an x8pc file
    NoX8pcModel,
    /// no skeleton was found, so the bones have no parents: write {0} or pass --skeleton
    NoTable(String),
    /// {0} does not serve: {1}
    UnusableModel(String, String),
    /// mesh files that are not beside the skeleton: {0}, such as {1}
    MissingMeshes(usize, String),
    /// textures that were not found are left out: {0}
    MissingTextures(String),
    /// texture `{0}` is left out: {1}
    UnreadableTexture(String, String),
    /// meshes that hang on no bone are left out: {0} of {1}
    LooseMeshes(usize, usize),
    /// weapon clip {0} has no body clip, and is left out
    LoneWeapon(usize),
    /// this is the first of {0} models; --clip chooses another
    FirstModel(usize),
    /// the model has {0} of the {1} clips; --group or --clip chooses others
    SomeClips(usize, usize),
    /// clip {0} has the frames of none of the model's actions
    UnpairedClip(usize),
    /// external actions ({0}) are in the character's x8an file
    ExternalActions(String),
    /// {0} is left out: {1}
    ClipLeftOut(String, String),
    /// the game will not look for {0}: it plays MODEL_TYPE_NN.ala for its own types, such as `attack`, from 00 up with no gap
    UnknownToGame(String),
    /// the model has no other clip to tell the format, so this is ala2; for Empire at War without its expansion, convert it --to ala1
    AssumedAla2,
    /// the clip is additive, but is shown as plain poses: bones with a scale of 0 do not show
    Additive,

    /// resampled from {0} to {1} frames a second; --rate chooses another
    Resampled(f32, f32),
    /// it lasts {1:.3} s in place of {0:.3} s, to end on a whole frame
    DurationRounded(f64, f64),
    /// scaled by {0}, as it does not fit the range of {1} at {2}; --scale chooses another
    Shrunk(f64, Format, f64),
    /// it is embedded at --scale {0} in place of {1}, to suit the range and precision of 16.16
    ScaledForPlayer(f64, f64),
    /// an archive has no place for the skeleton table, so the bind pose, the bones' names and the loops are left out
    NoTableInArchive,
    /// action scripts are left out, and any textures became vertex colours
    PortedWithoutTextures,
    /// a limit break has no model of its own: --skeleton names the character's
    LimitBreak,
    /// the container counts {0} frames, and its tracks keep their own {1}
    TrackFramesDiffer(usize, usize),
    /// the compressor's record of each key's error no longer applies, and is left out
    KeyErrorsDropped,
    /// actions were moved along the timeline, with their events, to make room
    ActionsMoved,
    /// events on frames that are gone were moved to the nearest that is left
    EventsMoved,
    /// an action that pairs with it by its old length no longer will
    MayUnpair,
    /// retime its {0} files in the same way, so that their actions and clips still pair
    RetimePartners(Format),

    /// `{0}`: channels with no target, or for shape keys or materials, are left out: {1}
    ChannelsLeftOut(String, usize),
    /// `{0}` has two channels that differ: the last that moves it is played
    ChannelRepeated(String),
    /// the wait of {0:.3} s before its first key is cut
    WaitCut(f64),
    /// vertices with no usable weights follow their neighbours, or the skin's first joint: {0}
    Unweighted(usize),
    /// its skins have no one bind pose, so vertices that bones share stray by up to {0:.4}
    BindPosesDiffer(f64),
    /// {0} were left out
    LeftOut(&'static str),
    /// `{0}` is scaled unevenly, and bones cannot store the shear that it gives
    Shear(String),

    /// its bones measure {0} to one of the original's units
    MeasuredScale(f32),
    /// left out the placement of `{0}`: to move a clip, move its root bone
    PlacementLeftOut(String),
    /// no node is bone {0}, whose motion stays as it was
    DeletedBones(String),
    /// left out the motion of {0}: the original has no such bone
    StrayNodes(String),
    /// left out {0}, which moves no bone
    StrayAnimations(String),
    /// keyed at {0} frames a second: resampled to the original's rate; set the scene to that before importing into it
    KeysResampled(f32),
    /// keyed at {0} frames a second: each key was taken as one frame
    KeysAsFrames(f32),
    /// Blender loses rotations at and below a scale of zero: those stay as they were
    ZeroScale,
    /// the last frame repeats the first, and is left out: the game closes this loop itself
    LoopOpened,
    /// the visibility of {0} changed
    VisibilityChanged(String),
    /// the {0} of {1} cannot be stored: FF7 keeps {2}
    Unstorable(&'static str, String, &'static str),
    /// `{0}` gained a scale track, which other programs refuse or ignore
    GainedScaleTrack(String),
    /// `{0}` was added to the clip
    BoneAdded(String),
    /// `{0}` was quantised again, since the added frames leave its stored range
    Requantised(String),
}

impl Note {
    /// The same note, about the clip called `name`.
    pub(crate) fn in_clip(self, name: &str) -> Self {
        Self::InClip(name.into(), Box::new(self))
    }

    /// The notes of an encoder, with the bones of `rig` by name.
    pub(crate) fn all_of(notes: Vec<ossicle_encoders::Note>, rig: &Rig) -> Vec<Self> {
        notes
            .into_iter()
            .map(|note| Self::of(note, rig, &[]))
            .collect()
    }

    /// The note of an encoder, with its clip and bone by name.
    pub(crate) fn of(note: ossicle_encoders::Note, rig: &Rig, motions: &[Motion]) -> Self {
        match note {
            ossicle_encoders::Note::InClip(clip, note) if clip < motions.len() => {
                Self::of(*note, rig, motions).in_clip(&motions[clip].name)
            }
            ossicle_encoders::Note::AtBone(bone, note) => {
                Self::AtBone(bone_label(rig, bone), *note)
            }
            note => Self::Encoder(note),
        }
    }
}
