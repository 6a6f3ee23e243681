//! A whole character: its clips, fades, pose, matrices and vertices.

mod fade;
mod memory;
mod output;
mod running;
mod travel;

pub use fade::Fade;
pub use memory::{Arrays, Memory};
pub use travel::Travel;

use crate::embedded::{Character, Clip, Event, Playback};
use crate::math::affine::Size;
use crate::playback::clock::Clock;
use crate::playback::{self, CrossFade, Mode, Step, Weight};
use crate::{Axis, Error, Position, Saturation, Skeleton, Transform, Visibility, pose};
use fixed::types::I16F16;
use memory::sealed::Parts;
use running::Running;
use travel::{Ground, Outcome};

/// Plays an embedded [`Character`], in memory of its own. It can be a field or a `static`.
///
/// ```
/// # use ossicle::embedded::{Character, Clip, Mesh};
/// # use ossicle::{Angle, Animator, Axis, Error, Fade, fixed::types::I16F16};
/// # fn run(character: &Character<'static, 24, 512>, run: &Clip<'static>, mesh: &Mesh) -> Result<(), Error> {
/// # let (head, mut vertices) = (6, [[I16F16::ZERO; 3]; 290]);
/// let mut fox = Animator::<24, 512>::new(character);
/// fox.fade_to(run, Fade::millis(250).keep_phase())?;
/// fox.advance(16_667)?;
/// fox.pose_mut()[head].rotate(Axis::Y, Angle::degrees(20));
/// fox.skin(mesh, &mut vertices)?;
/// # Ok(())
/// # }
/// ```
///
/// Too little room for the character does not compile:
///
/// ```compile_fail
/// # use ossicle::{Animator, embedded::Character};
/// let new: fn(&Character<'static, 24, 512>) -> _ = Animator::<24, 511>::new;
/// # std::hint::black_box(new);
/// ```
pub type Animator<const BONES: usize, const SCRATCH: usize> =
    AnimatorIn<'static, Arrays<BONES, SCRATCH>>;

/// An [`Animator`] in any [`Memory`], for when sizes are known only at run time.
///
/// Each frame, call [`advance`](Self::advance), change the pose as you like, and then take
/// matrices or vertices. Until a clip plays, the character stands in its bind pose.
#[derive(Clone, Debug)]
pub struct AnimatorIn<'a, M> {
    mixer: Mixer<'a>,
    memory: M,
}

/// All of an animator but its memory. Its code is shared by animators of every size.
#[derive(Clone, Debug)]
#[repr(C)] // Thumb loads reach only the first 128 bytes.
struct Mixer<'a> {
    /// Whether the second of `clips` is the one that plays, and the first the one that fades.
    is_swapped: bool,
    /// What the matrices are like, unless the pose has changed since they were made.
    placed: Option<(Size, Saturation)>,
    up: Axis,
    speed: I16F16,
    skeleton: Skeleton<'a>,
    /// With no outgoing clip, a fade starts from the pose that `Parts::outgoing` holds.
    fade: Option<CrossFade>,
    travel: Travel,
    ground: Option<Ground<'a>>,
    step: Option<Step>,
    clips: [Option<Running<'a>>; 2],
}

impl<const BONES: usize, const SCRATCH: usize> Animator<BONES, SCRATCH> {
    /// An animator for `character`, in constants too. It fails to compile if it is too small.
    pub const fn new<const ITS_BONES: usize, const ITS_SCRATCH: usize>(
        character: &Character<'static, ITS_BONES, ITS_SCRATCH>,
    ) -> Self {
        const {
            assert!(
                BONES >= ITS_BONES,
                "the animator has too few bones for the character"
            )
        };
        const {
            assert!(
                SCRATCH >= ITS_SCRATCH,
                "the animator has too little scratch for the character"
            )
        };
        Self {
            mixer: Mixer::new(character.skeleton, character.axes.up),
            memory: Arrays::new(character.skeleton.rest()),
        }
    }
}

impl<'a> AnimatorIn<'a, &'a mut [u32]> {
    /// An animator for `skeleton` and clips that need up to `scratch_len` words. `memory` needs 28
    /// words a bone, and that scratch twice.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`].
    pub fn with_memory(
        skeleton: Skeleton<'a>,
        up: Axis,
        scratch_len: usize,
        memory: &'a mut [u32],
    ) -> Result<Self, Error> {
        let needed = memory::words(skeleton.bone_count(), scratch_len);
        let memory = memory
            .get_mut(..needed)
            .ok_or(Error::BufferTooSmall { needed })?;
        let mut animator = Self {
            mixer: Mixer::new(skeleton, up),
            memory,
        };
        pose::copy(animator.pose_mut(), skeleton.rest());
        Ok(animator)
    }
}

impl<'a, M: Memory> AnimatorIn<'a, M> {
    /// Starts `clip`, even if it is playing already. The next [`advance`](Self::advance) shows it.
    ///
    /// The old clip plays on while it fades. If a fade is under way, the pose that it has reached
    /// is held and fades out in turn, so nothing jumps. That writes the pose anew.
    ///
    /// # Errors
    /// [`Error::BoneCountMismatch`] or [`Error::BufferTooSmall`] for another character's clip. The
    /// old clip then plays on.
    pub fn fade_to(&mut self, clip: &Clip<'a>, fade: Fade) -> Result<(), Error> {
        let (mixer, mut parts) = self.parts()?;
        mixer.fade_to(&mut parts, clip, fade)
    }

    /// Moves on by `micros` microseconds, and writes the whole pose anew.
    ///
    /// # Errors
    /// A fault in a clip's keys, which cannot be in one that `ossicle embed` wrote.
    pub fn advance(&mut self, micros: u32) -> Result<Saturation, Error> {
        let (mixer, mut parts) = self.parts()?;
        mixer.advance(&mut parts, micros)
    }

    /// Each bone's local transform.
    pub fn pose(&self) -> &[Transform] {
        self.memory
            .pose(self.mixer.skeleton.bone_count())
            .unwrap_or_default()
    }

    /// The pose, to change until the next [`advance`](Self::advance).
    pub fn pose_mut(&mut self) -> &mut [Transform] {
        self.mixer.placed = None;
        self.parts()
            .map(|(_, parts)| parts.pose)
            .unwrap_or_default()
    }

    /// Lays the pose of another animator over this one's, by `weight` times each bone's entry of
    /// `mask`. So a layer has its own clips, fades and events. Call it after advancing both.
    ///
    /// # Errors
    /// As [`blend_masked`](playback::blend_masked).
    pub fn layer(
        &mut self,
        layer: &AnimatorIn<'_, impl Memory>,
        weight: Weight,
        mask: &[Weight],
    ) -> Result<(), Error> {
        playback::blend_masked(self.pose_mut(), layer.pose(), weight, mask)
    }

    /// The bones, for masks and inverse kinematics.
    pub fn skeleton(&self) -> Skeleton<'a> {
        self.mixer.skeleton
    }

    /// The clip that plays or fades in.
    pub fn clip(&self) -> Option<&Clip<'a>> {
        self.mixer.current().map(|running| &running.playback.clip)
    }

    /// Where that clip stands.
    pub fn position(&self) -> Position {
        self.mixer
            .current()
            .map_or(Position::START, |running| running.clock.position)
    }

    /// Whether that clip plays [`Once`](Mode::Once) and has run out.
    pub fn is_finished(&self) -> bool {
        (self.mixer.current())
            .is_some_and(|running| running.clock.is_finished(&running.playback.clip.timeline))
    }

    /// Whether a fade is under way.
    pub fn is_fading(&self) -> bool {
        self.mixer.fade.is_some()
    }

    /// Jumps within the clip, as [`Player::seek`](playback::Player::seek) does.
    pub fn seek(&mut self, position: Position) {
        if let [Some(running), _] = self.mixer.in_order() {
            running
                .clock
                .seek(&running.playback.clip.timeline, position);
        }
    }

    /// Changes what happens at this clip's next end, such as letting a loop run out.
    pub fn set_mode(&mut self, mode: Mode) {
        if let [Some(running), _] = self.mixer.in_order() {
            running
                .clock
                .set_mode(&running.playback.clip.timeline, mode);
        }
    }

    /// Plays this clip and later ones at `speed` times their rate. Zero pauses, and a negative
    /// speed plays backward. Fades take their own time.
    pub fn set_speed(&mut self, speed: I16F16) {
        self.mixer.speed = speed;
        if let [Some(running), _] = self.mixer.in_order() {
            running
                .clock
                .set_speed(&running.playback.clip.timeline, speed);
        }
    }

    /// The clip's events that the last [`advance`](Self::advance) reached, by the rules of
    /// [`Step::events`]. A clip that fades out gives none.
    pub fn events(&self) -> impl Iterator<Item = Event> + use<'a, M> {
        let events = self
            .clip()
            .map_or(&[][..], |clip| clip.events)
            .iter()
            .copied();
        (self
            .mixer
            .step
            .map(|step| step.events(events, |event| event.frame)))
        .into_iter()
        .flatten()
    }

    /// Writes each bone's visibility in the clip. Only ALA tracks it.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`].
    pub fn visibility(&mut self, bones: &mut [Visibility]) -> Result<(), Error> {
        let (mixer, parts) = self.parts()?;
        let bones = pose::bones(bones, parts.pose.len())?;
        bones.fill(Visibility::Untracked);
        match mixer.in_order() {
            [Some(running), _] => {
                running
                    .playback
                    .visibility(parts.scratch[0], running.clock.position.frame(), bones)
            }
            _ => Ok(()),
        }
    }

    /// From now on, keeps `bone` over the place on the ground where each clip starts it, and tells
    /// its motion through [`travel`](Self::travel) instead. With `takes_turn`, its rotation about
    /// the up axis is taken out too. Other roots move with it, and its ancestors must not move.
    ///
    /// A clip's first step then also samples its last frame.
    ///
    /// # Errors
    /// [`Error::NoSuchBone`].
    pub fn take_root_motion(&mut self, bone: usize, takes_turn: bool) -> Result<(), Error> {
        let Mixer {
            skeleton,
            up,
            ground,
            clips,
            ..
        } = &mut self.mixer;
        skeleton
            .rest()
            .get(bone)
            .ok_or(Error::NoSuchBone { index: bone })?;
        *ground = Some(Ground::new(*skeleton, bone, *up, takes_turn));
        clips
            .iter_mut()
            .flatten()
            .for_each(|running| running.path = None);
        Ok(())
    }

    /// The root motion of the last [`advance`](Self::advance), mixed as the poses were.
    pub fn travel(&self) -> Travel {
        self.mixer.travel
    }

    /// The scratch of the clip that plays comes first.
    #[inline]
    fn parts(&mut self) -> Result<(&mut Mixer<'a>, Parts<'_>), Error> {
        let needed = self.mixer.skeleton.bone_count();
        let mut parts = self
            .memory
            .parts(needed)
            .ok_or(Error::PoseTooSmall { needed })?;
        if self.mixer.is_swapped {
            parts.scratch.reverse();
        }
        Ok((&mut self.mixer, parts))
    }
}

impl<'a> Mixer<'a> {
    const fn new(skeleton: Skeleton<'a>, up: Axis) -> Self {
        Self {
            is_swapped: false,
            placed: None,
            up,
            speed: I16F16::ONE,
            skeleton,
            fade: None,
            travel: Travel::NONE,
            ground: None,
            step: None,
            clips: [None, None],
        }
    }

    fn current(&self) -> Option<&Running<'a>> {
        let [first, second] = &self.clips;
        if self.is_swapped { second } else { first }.as_ref()
    }

    /// The clip that plays, and the one that fades out.
    fn in_order(&mut self) -> [&mut Option<Running<'a>>; 2] {
        let [first, second] = &mut self.clips;
        if self.is_swapped {
            [second, first]
        } else {
            [first, second]
        }
    }

    #[inline(never)]
    fn fade_to(&mut self, parts: &mut Parts<'_>, clip: &Clip<'a>, fade: Fade) -> Result<(), Error> {
        Playback::check(clip, parts.pose.len(), parts.scratch[1].len())?;
        let holds_pose = fade.micros != 0 && (self.fade.is_some() || self.current().is_none());
        if holds_pose {
            // The pose itself may have been changed, so the mix is made again.
            self.advance(parts, 0)?;
            pose::copy(parts.outgoing, parts.pose);
        }
        let (bind_pose, speed) = (self.skeleton.rest(), self.speed);
        self.fade = None;
        let [old, spare] = self.in_order();
        *spare = None;
        let playback = Playback::new(clip, bind_pose, parts.scratch[1])?;
        let clock = Clock::new(&clip.timeline, clip.mode, speed);
        let new = spare.insert(Running {
            clock,
            playback,
            path: None,
        });
        if let Some(old) = old.as_mut().filter(|_| fade.keeps_phase) {
            new.join(old);
        }
        if holds_pose || fade.micros == 0 {
            *old = None;
        }
        (self.is_swapped, self.step) = (!self.is_swapped, None);
        self.fade = (fade.micros != 0).then_some(CrossFade::new(fade.micros));
        Ok(())
    }

    #[inline(never)]
    fn advance(&mut self, parts: &mut Parts<'_>, micros: u32) -> Result<Saturation, Error> {
        (self.placed, self.step, self.travel) = (None, None, Travel::NONE);
        let ([first, second], ground) = (&mut self.clips, self.ground.as_ref());
        let (current, outgoing) = if self.is_swapped {
            (second, first)
        } else {
            (first, second)
        };
        let Some(current) = current else {
            pose::copy(parts.pose, self.skeleton.rest());
            return Ok(Saturation::InRange);
        };
        let (step, mut outcome) = current.advance(micros, ground, parts.scratch[0], parts.pose)?;
        self.step = Some(step);
        if let Some(fade) = &mut self.fade {
            fade.advance(micros);
            if fade.is_finished() {
                (self.fade, *outgoing) = (None, None);
            } else {
                let old = match outgoing {
                    Some(old) => {
                        old.advance(micros, ground, parts.scratch[1], parts.outgoing)?
                            .1
                    }
                    None => Outcome::default(),
                };
                let share = Weight::ONE.saturating_sub(fade.weight());
                playback::blend(parts.pose, parts.outgoing, share)?;
                outcome.saturation |= old.saturation;
                outcome.travel = outcome
                    .travel
                    .lerp(&old.travel, u32::from(share.to_bits()) << 1);
            }
        }
        self.travel = outcome.travel;
        Ok(outcome.saturation)
    }
}

#[cfg(feature = "defmt")]
log_as! {
    [M: Memory] AnimatorIn<'_, M>: |it| ("animator at {} of {}", it.position(), it.clip()),
    [const BONES: usize, const SCRATCH: usize] Arrays<BONES, SCRATCH>: |_| ("room for {} bones", BONES),
}
