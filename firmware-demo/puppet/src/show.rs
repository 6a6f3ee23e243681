//! The main loop: each character in turn, and the next clip when the button is pressed.

use crate::character::Room;
use crate::picture::Caption;
use crate::{Board, Character, Event, Picture};
use core::ops::ControlFlow;
use ossicle::playback::Mode;
use ossicle::{Error, Fade, Visibility};
use renderer::Camera;
use servos::{NoSuchBone, Servo};

/// How long each of several characters plays before the next one takes over.
pub const TURN_MICROS: u32 = 2_400_000;
/// How long one clip takes to give way to the next.
pub const FADE_MICROS: u32 = 400_000;
/// The cost on the display changes this seldom, so that it can be read.
const COST_MICROS: u32 = 500_000;
const MOST_BONES: usize = 1024;

/// Plays `characters` in turn, over and over, until `board` gives no more ticks. A servo's joint
/// reads zero on the first frame of the first clip.
///
/// # Errors
/// If `memory` has fewer than [`memory_words`](crate::memory_words), or a character has no clip
/// or over 1,024 bones.
pub fn perform(
    characters: &[Character],
    servos: &mut [Servo],
    memory: &mut [u32],
    board: &mut impl Board,
) -> Result<(), Error> {
    let Some(first) = characters.first() else {
        return Ok(());
    };
    let mut show = Show {
        board,
        servos,
        takes_turns: characters.len() > 1,
        camera: Camera::new(first.axes),
        clip: 0,
        clip_micros: 0,
        cost_micros: 0,
        cost_age_micros: 0,
        was_button_down: false,
    };
    for character in characters.iter().cycle() {
        if show
            .take_turn(character, character.room(memory)?)?
            .is_break()
        {
            break;
        }
    }
    Ok(())
}

/// What lasts from one turn to the next.
struct Show<'a, B> {
    board: &'a mut B,
    servos: &'a mut [Servo],
    takes_turns: bool,
    camera: Camera,
    clip: usize,
    /// Formats differ in their rate, so only a time can be handed from one to the next.
    clip_micros: u32,
    cost_micros: u32,
    cost_age_micros: u32,
    was_button_down: bool,
}

impl<B: Board> Show<'_, B> {
    // What is inlined into `main` would run from flash: see `ram.x`.
    #[inline(never)]
    fn take_turn(
        &mut self,
        character: &Character,
        mut room: Room<'_>,
    ) -> Result<ControlFlow<()>, Error> {
        self.enter(character, &mut room)?;
        let (mut visibility, mut turn_micros) = ([Visibility::Untracked; MOST_BONES], 0_u32);
        // Cutting a fade short would make the figure jump.
        while !self.takes_turns || turn_micros < TURN_MICROS || room.animator.is_fading() {
            let Some(tick) = self.board.tick() else {
                return Ok(ControlFlow::Break(()));
            };
            if tick.is_button_down && !self.was_button_down {
                (self.clip, self.clip_micros) = ((self.clip + 1) % character.clips.len(), 0);
                let clip = character.clips[self.clip].with_mode(Mode::Loop);
                room.animator.fade_to(&clip, Fade::micros(FADE_MICROS))?;
                self.board.tell(Event::Fading { clip: clip.name });
            }
            self.was_button_down = tick.is_button_down;
            turn_micros = turn_micros.saturating_add(tick.micros);
            self.clip_micros = self.clip_micros.wrapping_add(tick.micros);
            self.cost_age_micros = self.cost_age_micros.saturating_add(tick.micros);
            if self.cost_micros == 0 || self.cost_age_micros >= COST_MICROS {
                (self.cost_micros, self.cost_age_micros) = (tick.cost_micros, 0);
            }

            room.animator.advance(tick.micros)?;
            let pose = room.animator.pose();
            self.board
                .move_servos(self.servos.iter_mut().map(|servo| servo.follow(pose)));
            room.animator.visibility(&mut visibility)?;
            room.animator.skin(character.mesh, room.vertices)?;
            self.camera.follow(room.vertices, tick.micros);
            self.board.show(Picture {
                caption: Caption {
                    name: character.name,
                    clip: character.clips[self.clip].name,
                    cost_micros: self.cost_micros,
                },
                camera: &self.camera,
                vertices: room.vertices,
                triangles: character.mesh.triangles,
                visibility: &visibility,
                faces: room.faces,
                canvas: room.canvas,
            })?;
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Hands the servos, the camera and the clip over to `character`.
    fn enter(&mut self, character: &Character, room: &mut Room<'_>) -> Result<(), Error> {
        let first = character
            .clips
            .first()
            .ok_or(Error::NoSuchClip { index: 0 })?;
        room.animator.fade_to(first, Fade::CUT)?;
        room.animator.advance(0)?;
        for servo in &mut *self.servos {
            if let Err(NoSuchBone(bone)) =
                servo.attach(character.skeleton, character.axes, room.animator.pose())
            {
                self.board.tell(Event::NoBone { bone });
            }
        }
        self.camera.set_axes(character.axes);
        self.clip %= character.clips.len();
        let clip = character.clips[self.clip].with_mode(Mode::Loop);
        room.animator.fade_to(&clip, Fade::CUT)?;
        room.animator.advance(self.clip_micros)?;
        self.board.tell(Event::Entered {
            name: character.name,
            clip: clip.name,
        });
        Ok(())
    }
}
