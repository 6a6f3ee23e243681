//! An embedded character and a sequence of calls on its animator, for Rust and for C.

use crate::scene;
use libfuzzer_sys::arbitrary::{self, Arbitrary, Unstructured};
use ossicle::embedded::{self, Batch, Decoder, Event, Indexed, Influence};
use ossicle::fixed::types::{I16F16, U32F32};
use ossicle::math::sgl;
use ossicle::playback::Mode;
use ossicle::{
    Axis, Error, Fade, Position, Rate, Saturation, Seam, Skeleton, Timeline, Transform, any,
};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Motion, Trs};
use ossicle_tools::Format;
use ossicle_tools::embed::{Constants, EmbedOptions, embed_character};
use std::sync::LazyLock;

/// In the order of their numbers in C.
pub const MODES: [Mode; 3] = [Mode::Once, Mode::Loop, Mode::PingPong];
/// In the order of their numbers in C.
pub const AXES: [Axis; 6] = [
    Axis::X,
    Axis::Y,
    Axis::Z,
    Axis::MinusX,
    Axis::MinusY,
    Axis::MinusZ,
];
/// In the order of their decoders' numbers in C.
const FORMATS: [Format; 5] = [
    Format::Ff7,
    Format::X8an,
    Format::Ala2,
    Format::Acl,
    Format::CivV0,
];
const CLIP_COUNT: usize = 3;
const MOST_CALLS: usize = 32;
const EVENTS: [Event; 4] = [event(3), event(0), event(2), event(99)];

/// One character in each format.
static CAST: LazyLock<[Constants; FORMATS.len()]> = LazyLock::new(|| FORMATS.map(embedded_arm));

/// What a program does with an animator.
#[derive(Debug)]
pub struct Script {
    /// Its skeleton and its need of scratch.
    pub character: &'static Constants,
    /// The number of its up axis.
    pub up: usize,
    /// What [`Call::FadeTo`] chooses from.
    pub clips: [Clip; CLIP_COUNT],
    /// Whether every clip is as `embed` made it for this character.
    pub is_sound: bool,
    /// In order.
    pub calls: Vec<Call>,
}

/// The parts of an embedded clip.
#[derive(Debug)]
pub struct Clip {
    pub file: Vec<u8>,
    pub index: Vec<u32>,
    pub timeline: Timeline,
    /// Its decoder, with that decoder's number in C.
    pub decoder: (&'static Decoder, usize),
    /// Its number in [`MODES`].
    pub mode: usize,
    pub events: &'static [Event],
}

/// One call. A `u8` that chooses from a list is taken modulo its length.
#[derive(Arbitrary, Debug)]
pub enum Call {
    FadeTo {
        clip: u8,
        micros: Magnitude,
        keeps_phase: bool,
    },
    Advance(Magnitude),
    Seek(u8, u32),
    SetSpeed(Magnitude),
    SetMode(u8),
    TakeRootMotion {
        bone: u8,
        takes_turn: bool,
    },
    MoveBone {
        bone: u8,
        turn: i16,
        translation: [Magnitude; 3],
        scale: [Magnitude; 3],
    },
    Layer {
        weight: u16,
        mask: [u16; 2],
    },
    Matrices {
        units: Magnitude,
    },
    Skin(Mesh),
}

/// A number that is as likely to be small as large.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Magnitude(i32, u8);

/// The lists of an embedded mesh, which may not fit each other.
#[derive(Debug)]
pub struct Mesh {
    pub positions: Vec<[i16; 3]>,
    pub batches: Vec<Batch>,
    pub influences: Vec<Influence>,
    pub influence_batches: Vec<Batch>,
}

/// What a careless program, or a fault in its flash, makes of a clip.
#[derive(Arbitrary)]
enum Damage {
    OtherCharacter(u8),
    Byte(u16, u8),
    Word(u8, Magnitude),
    CutFile(u16),
    CutIndex(u8),
    Timeline(Magnitude, u64, bool),
}

impl Script {
    /// The character's bones.
    pub fn skeleton(&self) -> Skeleton<'static> {
        skeleton_of(self.character)
    }

    /// The memory that its animator needs.
    pub fn memory(&self) -> Vec<u32> {
        crate::dirty_scratch(crate::animator_words(
            self.character.rest.len(),
            self.character.scratch_words,
        ))
    }
}

impl Clip {
    fn new(actor: usize, number: usize, mode: usize) -> Self {
        let (character, mut index) = (&CAST[actor], Vec::new());
        let source = &character.clips[number];
        let clip = any::File::parse(&source.file).unwrap().clip(0).unwrap();
        let indexed = Indexed::new(clip, None, skeleton_of(character), &mut |word| {
            index.push(word)
        });
        Self {
            file: source.file.clone(),
            decoder: (indexed.unwrap().decoder, actor),
            index,
            timeline: source.timeline,
            mode,
            events: &EVENTS,
        }
    }

    fn damage(&mut self, damage: Damage) {
        let (file_len, index_len) = (self.file.len().max(1), self.index.len().max(1));
        match damage {
            Damage::OtherCharacter(actor) => {
                *self = Self::new(usize::from(actor) % FORMATS.len(), 0, self.mode)
            }
            Damage::Byte(at, byte) => self
                .file
                .iter_mut()
                .skip(usize::from(at) % file_len)
                .take(1)
                .for_each(|old| *old = byte),
            Damage::Word(at, word) => self
                .index
                .iter_mut()
                .skip(usize::from(at) % index_len)
                .take(1)
                .for_each(|old| *old = word.unsigned()),
            Damage::CutFile(len) => self.file.truncate(len.into()),
            Damage::CutIndex(len) => self.index.truncate(len.into()),
            Damage::Timeline(frames, rate, is_open) => {
                let seam = if is_open { Seam::Open } else { Seam::Closed };
                self.timeline = Timeline::new(
                    frames.unsigned(),
                    Rate::from_fixed(U32F32::from_bits(rate)),
                    seam,
                );
            }
        }
    }

    /// As a program has it.
    pub fn view(&self) -> embedded::Clip<'_> {
        embedded::Clip::new("", self.timeline, self.decoder.0, &self.file, &self.index)
            .with_mode(MODES[self.mode])
            .with_events(self.events)
    }
}

impl Mesh {
    /// As a program has it.
    pub fn view(&self) -> embedded::Mesh<'_> {
        embedded::Mesh::new(&[], &self.positions, &self.batches)
            .with_influences(&self.influences, &self.influence_batches)
    }
}

impl Magnitude {
    /// As a count.
    pub fn unsigned(self) -> u32 {
        self.0.cast_unsigned() >> (self.1 % 32)
    }

    /// As 16.16.
    pub fn fixed(self) -> I16F16 {
        I16F16::from_bits(self.0 >> (self.1 % 32))
    }
}

/// Writes the matrices of an animator's pose. An animator takes any pose for its skeleton's, so the
/// pose also serves as the bind pose here.
pub fn place(
    skeleton: Skeleton<'_>,
    pose: &[Transform],
    matrices: &mut [sgl::Matrix],
) -> Result<Saturation, Error> {
    Skeleton::new(skeleton.parents(), pose)?.sgl_matrices(pose, matrices)
}

/// The item of `list` that `choice` stands for.
pub fn pick<T>(list: &[T], choice: u8) -> &T {
    &list[usize::from(choice) % list.len()]
}

/// The fade of a [`Call::FadeTo`].
pub fn fade(micros: Magnitude, keeps_phase: bool) -> Fade {
    let fade = Fade::micros(micros.unsigned());
    if keeps_phase { fade.keep_phase() } else { fade }
}

/// The position of a [`Call::Seek`], which may be past the clip's end.
pub fn position(frame: u8, fraction: u32) -> Position {
    Position::new(u32::from(frame % 48), fraction)
}

impl Arbitrary<'_> for Script {
    fn arbitrary(input: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        let (actor, up) = (
            input.choose_index(FORMATS.len())?,
            input.choose_index(AXES.len())?,
        );
        let modes: [u8; CLIP_COUNT] = input.arbitrary()?;
        let mut clips = std::array::from_fn(|clip| {
            Clip::new(actor, clip, usize::from(modes[clip]) % MODES.len())
        });
        let damage_count = input.int_in_range(0..=7_usize)?.saturating_sub(4);
        for _ in 0..damage_count {
            clips[input.choose_index(CLIP_COUNT)?].damage(input.arbitrary()?);
        }
        let mut calls = Vec::new();
        while !input.is_empty() && calls.len() < MOST_CALLS {
            calls.push(input.arbitrary()?);
        }
        Ok(Self {
            character: &CAST[actor],
            up,
            clips,
            is_sound: damage_count == 0,
            calls,
        })
    }
}

impl Arbitrary<'_> for Mesh {
    fn arbitrary(input: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        let batch = |(bone, len, bits): (u8, u8, u8)| Batch {
            bone: u16::from(bone % 5),
            len: u16::from(len % 3),
            fraction_bits: u16::from(bits % 18),
        };
        let batches = Vec::from(input.arbitrary::<[_; 2]>()?.map(batch));
        let influence_batches = vec![batch(input.arbitrary()?)];
        let vertex_count = batches[0].len + batches[1].len + u16::from(input.ratio(1, 16)?);
        let positions = (0..vertex_count)
            .map(|_| input.arbitrary())
            .collect::<Result<_, _>>()?;
        let influence = |_| {
            Ok(Influence {
                position: input.arbitrary()?,
                vertex: input.int_in_range(0..=4)?,
                weight: input.arbitrary()?,
            })
        };
        let influences = (0..influence_batches[0].len)
            .map(influence)
            .collect::<Result<_, _>>()?;
        Ok(Self {
            positions,
            batches,
            influences,
            influence_batches,
        })
    }
}

/// The arm with a clip that plays once, one that travels and turns, and a single frame.
fn embedded_arm(format: Format) -> Constants {
    let mut arm = scene::arm(format.axes());
    let (rest, rate) = (arm.rig.rest_pose(), arm.motions[0].rate);
    // Past 31 frames, ACL has several segments.
    let travel = Motion::from_fn(rate, 40, rest.len(), |frame, bone| {
        let way = DVec3::new(1.0, 0.25, 0.5) * if bone == 0 { frame as f64 } else { 0.0 };
        Trs::new(
            rest[bone].translation + way,
            DQuat::from_rotation_y(0.1 * frame as f64),
        )
    });
    let still = Motion::from_fn(rate, 1, rest.len(), |_, bone| rest[bone]);
    arm.motions
        .extend([travel.named("travel"), still.named("still")]);
    let mut options = EmbedOptions::default();
    options.to = Some(format);
    embed_character(&arm, &options).unwrap().constants
}

fn skeleton_of(character: &'static Constants) -> Skeleton<'static> {
    Skeleton::new(&character.parents, &character.rest).unwrap()
}

const fn event(frame: u32) -> Event {
    Event { frame, code: frame }
}
