//! The main loop: each character in turn, and the next clip when the button is pressed.

use crate::camera::Camera;
use crate::figure::Figure;
use crate::joint_angle::JointAngle;
use crate::servo::{CHANNELS, Pulses, Servo};
use crate::{Board, Character, Event, Picture, Tally, Tick};
use ossicle::playback::{CrossFade, Mode, Player};
use ossicle::{Animation, Error, Position, Sample, Transform};

/// How long each character plays before the next one takes over.
pub const TURN_MICROS: u32 = 3_600_000;
/// How long one clip takes to give way to the next.
pub const FADE_MICROS: u32 = 400_000;

/// The memory for characters of up to `BONES` bones, whose clips want `SCRATCH` words.
pub struct Room<const BONES: usize, const SCRATCH: usize> {
    /// For the clip that plays and for the one that fades out.
    scratch: [[u32; SCRATCH]; 2],
    poses: Poses<BONES>,
}

struct Poses<const BONES: usize> {
    local: [Transform; BONES],
    /// In model space. Until then, it holds the pose that fades out.
    model: [Transform; BONES],
}

impl<const BONES: usize, const SCRATCH: usize> Room<BONES, SCRATCH> {
    /// All zeros, so that a `static` of it takes no flash.
    pub const EMPTY: Self = {
        let pose = [Transform::from_bits([0; 4], [0; 3], [0; 3]); BONES];
        Self {
            scratch: [[0; SCRATCH]; 2],
            poses: Poses {
                local: pose,
                model: pose,
            },
        }
    };
}

/// Plays `characters` in turn, over and over, until `board` gives no more ticks.
pub fn perform<const BONES: usize, const SCRATCH: usize>(
    characters: &[Character],
    room: &mut Room<BONES, SCRATCH>,
    board: &mut impl Board,
) {
    let mut show = Show {
        board,
        camera: Camera::default(),
        servos: CHANNELS.map(Servo::new),
        clip: 0,
        clip_micros: 0,
        was_button_down: false,
        wants_next_clip: false,
    };
    for character in characters.iter().cycle() {
        if show.take_turn(character, room).is_none() {
            return;
        }
        if characters.len() > 1 {
            show.camera.cut();
        }
    }
}

/// What lasts from one turn to the next.
struct Show<'a, B> {
    board: &'a mut B,
    camera: Camera,
    servos: [Servo; CHANNELS.len()],
    clip: usize,
    /// Where in the clip the last turn ended.
    clip_micros: u32,
    was_button_down: bool,
    wants_next_clip: bool,
}

/// One character's time on the stage.
struct Turn<'a> {
    character: &'a Character,
    joint_angles: [Option<JointAngle>; CHANNELS.len()],
    /// The clip to fade from, and where it stood.
    outgoing: Option<(usize, Position)>,
    micros: u32,
    tally: Tally,
}

/// Why a clip stopped playing.
enum Exit {
    ButtonPressed,
    TurnOver,
    ShowOver,
}

impl<B: Board> Show<'_, B> {
    /// `None` when the show is over.
    fn take_turn<const BONES: usize, const SCRATCH: usize>(
        &mut self,
        character: &Character,
        room: &mut Room<BONES, SCRATCH>,
    ) -> Option<()> {
        let format = character.format;
        let mut turn = Turn {
            character,
            joint_angles: joint_angles(character, room),
            outgoing: None,
            micros: 0,
            tally: Tally::default(),
        };
        let mut failures = 0;
        while failures < character.clips.len() {
            self.clip %= character.clips.len();
            match self.play(&mut turn, room) {
                Ok(Exit::ButtonPressed) => failures = 0,
                Ok(Exit::TurnOver) => break,
                Ok(Exit::ShowOver) => return None,
                Err(error) => {
                    let clip = character.clips[self.clip].0;
                    self.board.tell(Event::Skipped {
                        format,
                        clip,
                        error,
                    });
                    failures += 1;
                }
            }
            self.clip = (self.clip + 1) % character.clips.len();
            self.clip_micros = 0;
        }
        while turn.micros < TURN_MICROS {
            self.stand_still(&mut turn)?;
        }
        let tally = turn.tally;
        self.board.tell(Event::Played { format, tally });
        Some(())
    }

    /// Plays the current clip, after a fade from the outgoing one.
    fn play<const BONES: usize, const SCRATCH: usize>(
        &mut self,
        turn: &mut Turn,
        room: &mut Room<BONES, SCRATCH>,
    ) -> Result<Exit, Error> {
        let (character, poses) = (turn.character, &mut room.poses);
        let [scratch, outgoing_scratch] = &mut room.scratch;
        let mut player = player(character, self.clip, scratch)?;
        player.seek_micros(self.clip_micros);
        let mut fade = turn.outgoing.and_then(|(clip, position)| {
            let mut outgoing = self::player(character, clip, outgoing_scratch).ok()?;
            outgoing.seek(position);
            Some((outgoing, CrossFade::new(FADE_MICROS)))
        });
        let (format, clip) = (character.format, character.clips[self.clip].0);
        self.board.tell(Event::Playing { format, clip });

        while let Some(tick) = self.tick(turn) {
            let (sampled, cycles) = self
                .board
                .count_cycles(|| sample(&mut player, &mut fade, tick.micros, poses));
            self.board.tell(Event::Frame { tick, cycles });
            sampled?;
            self.present(turn, poses, tick.micros, cycles)?;

            // Cutting a fade short would make the figure jump.
            if fade.is_some() {
                continue;
            }
            turn.outgoing = None;
            if core::mem::take(&mut self.wants_next_clip) {
                turn.outgoing = Some((self.clip, player.position()));
                return Ok(Exit::ButtonPressed);
            }
            if turn.micros >= TURN_MICROS {
                self.clip_micros = micros_into_clip(&player);
                return Ok(Exit::TurnOver);
            }
        }
        Ok(Exit::ShowOver)
    }

    fn tick(&mut self, turn: &mut Turn) -> Option<Tick> {
        let tick = self.board.tick()?;
        self.wants_next_clip |= tick.is_button_down && !self.was_button_down;
        self.was_button_down = tick.is_button_down;
        turn.micros = turn.micros.saturating_add(tick.micros);
        Some(tick)
    }

    /// Sends the local pose to the servos and the display.
    fn present<const BONES: usize>(
        &mut self,
        turn: &mut Turn,
        poses: &mut Poses<BONES>,
        micros: u32,
        cycles: u32,
    ) -> Result<(), Error> {
        let character = turn.character;
        character
            .skeleton
            .model_transforms(&poses.local, &mut poses.model)?;
        let bone_count = character.skeleton.bone_count();
        let model = &poses.model[..bone_count];
        turn.tally.add(&poses.local[..bone_count], cycles);

        for (servo, joint_angle) in self.servos.iter_mut().zip(&turn.joint_angles) {
            if let Some(joint_angle) = joint_angle {
                servo.follow(joint_angle.read(model));
            }
        }
        self.move_servos();
        let figure = Figure::new(character, model, &mut self.camera, micros);
        self.board.show(&Picture {
            format: character.format,
            clip: character.clips[self.clip].0,
            cycles: turn.tally.mean_cycles(),
            figure: Some(figure),
        });
        Ok(())
    }

    /// One frame of a character that has nothing to play.
    fn stand_still(&mut self, turn: &mut Turn) -> Option<()> {
        let tick = self.tick(turn)?;
        self.board.tell(Event::Frame { tick, cycles: 0 });
        self.move_servos();
        self.board.show(&Picture {
            format: turn.character.format,
            clip: "no clip",
            cycles: 0,
            figure: None,
        });
        Some(())
    }

    fn move_servos(&mut self) {
        let pulses = self.servos.each_mut().map(Servo::next_pulse);
        self.board.move_servos(Pulses(pulses));
    }
}

fn player<'a>(
    character: &Character,
    clip: usize,
    scratch: &'a mut [u32],
) -> Result<Player<impl Sample<Error = Error> + use<'a>>, Error> {
    Ok(Player::new(
        character.clip(clip)?.cursor(scratch)?,
        Mode::Loop,
    ))
}

/// Moves on by `micros` and writes the local pose. Ends a `fade` that is over or whose clip fails.
fn sample<S: Sample<Error = Error>, const BONES: usize>(
    player: &mut Player<S>,
    fade: &mut Option<(Player<S>, CrossFade)>,
    micros: u32,
    poses: &mut Poses<BONES>,
) -> Result<(), Error> {
    player.advance(micros);
    player.sample(&mut poses.local)?;
    let Some((outgoing, progress)) = fade else {
        return Ok(());
    };
    outgoing.advance(micros);
    progress.advance(micros);
    if progress.is_finished() || outgoing.sample(&mut poses.model).is_err() {
        *fade = None;
        return Ok(());
    }
    let bone_count = player.cursor().bone_count();
    let (mixed, local) = (
        &mut poses.model[..bone_count],
        &mut poses.local[..bone_count],
    );
    progress.apply(mixed, local)?;
    local.copy_from_slice(mixed);
    Ok(())
}

/// Formats differ in their rate, so only a time can be handed from one to the next.
fn micros_into_clip(player: &Player<impl Sample>) -> u32 {
    let rate = player.cursor().timeline().rate.to_fixed();
    let seconds = player
        .position()
        .to_fixed()
        .checked_div(rate)
        .unwrap_or_default();
    seconds.saturating_mul_int(1_000_000).saturating_to_num()
}

/// The angle of each channel's joint, which reads zero on the first frame of the first clip that plays.
fn joint_angles<const BONES: usize, const SCRATCH: usize>(
    character: &Character,
    room: &mut Room<BONES, SCRATCH>,
) -> [Option<JointAngle>; CHANNELS.len()] {
    let Poses { local, model, .. } = &mut room.poses;
    let mut first_frame = |clip| {
        player(character, clip, &mut room.scratch[0])?.sample(local)?;
        character.skeleton.model_transforms(local, model)
    };
    let has_reference = (0..character.clips.len()).any(|clip| first_frame(clip).is_ok());
    CHANNELS
        .each_ref()
        .map(|channel| has_reference.then(|| JointAngle::new(channel, character, model))?)
}
