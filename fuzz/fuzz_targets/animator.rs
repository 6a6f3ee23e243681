//! Any sequence of calls on an animator gives what two players and a blend give. With a damaged
//! clip or index it gives a pose or an error.

#![no_main]

use ossicle::any::{Cursor, File};
use ossicle::embedded::{Batch, Event};
use ossicle::fixed::types::I16F16;
use ossicle::math::{psx, sgl};
use ossicle::playback::{self, CrossFade, Mode, Player, Weight};
use ossicle::{
    Angle, Animation, AnimatorIn, Axis, Fade, Position, Saturation, Transform, Travel, Visibility,
};
use ossicle_encoders::glam::{DMat3, DVec3};
use ossicle_fuzz::animating::{AXES, Call, Clip, MODES, Mesh, Script, fade, pick, place, position};
use ossicle_fuzz::{seeds, start};

/// One step can make millions of laps.
const MOST_EVENTS: usize = 16;

type Animator<'a> = AnimatorIn<'a, &'a mut [u32]>;
type Pose = Vec<Transform>;

/// What the animator should do, from the parts that a program could use in its place.
struct Model<'a> {
    script: &'a Script,
    current: Option<Player<Cursor<'a, 'a>>>,
    clip: &'a Clip,
    fade: Option<(CrossFade, Outgoing<'a>)>,
    speed: I16F16,
    /// The bone whose motion is taken out.
    traveller: Option<usize>,
    events: Vec<Event>,
}

enum Outgoing<'a> {
    Playing(Box<Player<Cursor<'a, 'a>>>, &'a Clip),
    Held(Pose),
    /// The animator chose its speed, to keep it in step.
    Unknown,
}

libfuzzer_sys::fuzz_target!(init: start(seeds::noise), |script: Script| {
    let (mut memory, mut other_memory) = (script.memory(), script.memory());
    let mut animator = new_animator(&script, &mut memory);
    let resting = new_animator(&script, &mut other_memory);
    let mut model = script.is_sound.then(|| Model::new(&script));
    for call in &script.calls {
        let result = make(call, &script, &mut animator, &resting);
        if let Some(model) = &mut model {
            result.unwrap();
            model.follow(call, &mut animator);
        }
    }
});

/// Makes the call, and asserts what holds whatever the clips are.
fn make<'a>(
    call: &Call,
    script: &'a Script,
    animator: &mut Animator<'a>,
    resting: &Animator<'_>,
) -> Result<(), ossicle::Error> {
    let bone_count = animator.pose().len();
    match *call {
        Call::FadeTo {
            clip,
            micros,
            keeps_phase,
        } => animator.fade_to(&pick(&script.clips, clip).view(), fade(micros, keeps_phase))?,
        Call::Advance(micros) => {
            animator.advance(micros.unsigned())?;
            assert_eq!(animator.travel().translation[script.up % 3], 0);
        }
        Call::Seek(frame, fraction) => animator.seek(position(frame, fraction)),
        Call::SetSpeed(speed) => animator.set_speed(speed.fixed()),
        Call::SetMode(mode) => animator.set_mode(*pick(&MODES, mode)),
        Call::TakeRootMotion { bone, takes_turn } => {
            animator.take_root_motion(usize::from(bone) % bone_count, takes_turn)?
        }
        Call::MoveBone {
            bone,
            turn,
            translation,
            scale,
        } => {
            let bone = &mut animator.pose_mut()[usize::from(bone) % bone_count];
            bone.rotate(Axis::X, Angle::from_bits(turn));
            [bone.translation, bone.scale] =
                [translation, scale].map(|it| it.map(|part| part.fixed()));
        }
        Call::Layer { weight, mask } => {
            let mask = Vec::from_iter(
                mask.map(Weight::from_bits)
                    .into_iter()
                    .cycle()
                    .take(bone_count),
            );
            let (weight, mut expected) = (Weight::from_bits(weight), animator.pose().to_vec());
            playback::blend_masked(&mut expected, script.skeleton().rest(), weight, &mask)?;
            animator.layer(resting, weight, &mask)?;
            assert_eq!(animator.pose(), expected);
        }
        Call::Matrices { units } => {
            let (model, mut found) = (matrices(animator), vec![psx::Matrix::IDENTITY; bone_count]);
            animator.psx_matrices(units.fixed(), &mut found)?;
            let nearest = model
                .iter()
                .map(|matrix| psx::Matrix::from_sgl(matrix, units.fixed()).0);
            assert_eq!(found, Vec::from_iter(nearest));
        }
        Call::Skin(ref mesh) => skins_within_its_bound(animator, mesh),
    }
    if let Some(clip) = animator.clip() {
        assert!(animator.position() <= clip.timeline.loop_end());
    }
    Ok(())
}

/// The animator's matrices, which must be those of its pose as it is now.
fn matrices(animator: &mut Animator<'_>) -> Vec<sgl::Matrix> {
    let mut expected = vec![sgl::Matrix::IDENTITY; animator.pose().len()];
    let saturation = place(animator.skeleton(), animator.pose(), &mut expected);
    assert_eq!(
        animator.sgl_matrices().unwrap(),
        (&expected[..], saturation.unwrap())
    );
    expected
}

fn skins_within_its_bound(animator: &mut Animator<'_>, mesh: &Mesh) {
    let (model, mut vertices) = (
        matrices(animator),
        vec![[I16F16::ZERO; 3]; mesh.positions.len()],
    );
    if animator.skin(&mesh.view(), &mut vertices) != Ok(Saturation::InRange) {
        return;
    }

    // Where a bone holds a position, and the error that this may add.
    let held = |(batch, position): (&Batch, [i16; 3])| {
        let [x, y, z, origin] = model[usize::from(batch.bone)].rows.map(vector);
        let local =
            DVec3::from(position.map(f64::from)) / f64::from(1 << batch.fraction_bits.min(16));
        let distance = local.length() * x.length().max(y.length()).max(z.length()).max(1.0);
        (
            origin + DMat3::from_cols(x, y, z) * local,
            distance / 8192.0 + 2.0 / 65536.0,
        )
    };
    let each = |batch: &Batch| std::iter::repeat_n(*batch, batch.len.into());
    let batches = Vec::from_iter(mesh.batches.iter().flat_map(each));
    let mut expected = Vec::from_iter(batches.iter().zip(mesh.positions.iter().copied()).map(held));
    for (batch, influence) in mesh
        .influence_batches
        .iter()
        .flat_map(each)
        .zip(&mesh.influences)
    {
        if let Some((point, allowed)) = expected.get_mut(usize::from(influence.vertex)) {
            let (toward, more) = held((&batch, influence.position));
            *point = point.lerp(toward, f64::from(influence.weight) / 65536.0);
            *allowed += more;
        }
    }
    for (found, (expected, allowed)) in vertices.into_iter().map(vector).zip(expected) {
        assert!(
            found.abs_diff_eq(expected, allowed),
            "{found} for {expected}"
        );
    }
}

/// What an animator with no past shows at `at`. The `seeking` target holds that to the clip's cursor.
fn pose_at(script: &Script, clip: &Clip, at: Position) -> Pose {
    let (mut memory, mut clip) = (script.memory(), clip.view().with_mode(Mode::Once));
    // It must not stop short of an open seam.
    clip.timeline.frame_count += 1;
    let mut animator = new_animator(script, &mut memory);
    animator.fade_to(&clip, Fade::CUT).unwrap();
    animator.seek(at);
    animator.advance(0).unwrap();
    animator.pose().to_vec()
}

fn vector(fixed: [I16F16; 3]) -> DVec3 {
    fixed.map(f64::from).into()
}

fn new_animator<'a>(script: &Script, memory: &'a mut [u32]) -> Animator<'a> {
    let (up, scratch_len) = (AXES[script.up], script.character.scratch_words);
    Animator::with_memory(script.skeleton(), up, scratch_len, memory).unwrap()
}

impl<'a> Model<'a> {
    fn new(script: &'a Script) -> Self {
        Self {
            script,
            current: None,
            clip: &script.clips[0],
            fade: None,
            speed: I16F16::ONE,
            traveller: None,
            events: Vec::new(),
        }
    }

    /// Does as `animator` has just done, and compares.
    fn follow(&mut self, call: &Call, animator: &mut Animator<'_>) {
        let current = self.current.iter_mut();
        match *call {
            Call::FadeTo {
                clip,
                micros,
                keeps_phase,
            } => {
                self.fade_to(
                    pick(&self.script.clips, clip),
                    micros.unsigned(),
                    keeps_phase,
                );
                if keeps_phase {
                    self.current
                        .iter_mut()
                        .for_each(|player| player.seek(animator.position()));
                }
            }
            Call::Advance(micros) => {
                let pose = self.advance(micros.unsigned());
                match (self.traveller, pose) {
                    (None, pose) => {
                        assert_eq!(animator.travel(), Travel::default());
                        pose.inspect(|pose| assert_eq!(animator.pose(), pose));
                    }
                    (Some(0), Some(pose)) if self.current.is_some() && self.fade.is_none() => {
                        self.assert_root_stays(animator.pose(), &pose)
                    }
                    _ => {}
                }
            }
            Call::Seek(frame, fraction) => {
                current.for_each(|player| player.seek(position(frame, fraction)))
            }
            Call::SetSpeed(speed) => {
                self.speed = speed.fixed();
                current.for_each(|player| player.set_speed(speed.fixed()));
            }
            Call::SetMode(mode) => current.for_each(|player| player.set_mode(*pick(&MODES, mode))),
            Call::TakeRootMotion { bone, .. } => {
                self.traveller = Some(usize::from(bone) % animator.pose().len())
            }
            _ => return,
        }
        assert_eq!(animator.is_fading(), self.fade.is_some());
        assert_eq!(
            Vec::from_iter(animator.events().take(MOST_EVENTS)),
            self.events
        );
        if let Some(player) = &mut self.current {
            assert_eq!(animator.position(), player.position());
            assert_eq!(animator.is_finished(), player.is_finished());
            let [mut found, mut expected] =
                [0; 2].map(|_| vec![Visibility::Hidden; animator.pose().len()]);
            animator.visibility(&mut found).unwrap();
            player.visibility(&mut expected).unwrap();
            assert_eq!(found, expected);
        }
    }

    /// The root keeps its height, over the place where the clip starts it. The other bones play on.
    fn assert_root_stays(&self, found: &[Transform], travelling: &[Transform]) {
        let (first, up) = (
            pose_at(self.script, self.clip, Position::START),
            self.script.up % 3,
        );
        let mut expected = vector(first[0].translation);
        expected[up] = travelling[0].translation[up].into();
        let root = vector(found[0].translation);
        assert!(root.abs_diff_eq(expected, 0.05), "{root} for {expected}");
        assert_eq!(found[1..], travelling[1..]);
    }

    fn fade_to(&mut self, clip: &'a Clip, micros: u32, keeps_phase: bool) {
        let stored = File::parse(&clip.file).unwrap().clip(0).unwrap();
        let bound = stored
            .bind(self.script.skeleton())
            .unwrap()
            .with_rate(clip.timeline.rate);
        let player =
            Player::new(bound.cursor(&mut []).unwrap(), MODES[clip.mode]).with_speed(self.speed);
        let outgoing = match self.fade.is_some() || self.current.is_none() {
            true => self.advance(0).map(Outgoing::Held),
            false => self
                .current
                .take()
                .filter(|_| !keeps_phase)
                .map(|player| Outgoing::Playing(Box::new(player), self.clip)),
        };
        self.fade = (micros > 0).then(|| {
            (
                CrossFade::new(micros),
                outgoing.unwrap_or(Outgoing::Unknown),
            )
        });
        (self.current, self.clip, self.events) = (Some(player), clip, Vec::new());
    }

    /// The pose after `micros`, if it is known.
    fn advance(&mut self, micros: u32) -> Option<Pose> {
        let Some(current) = &mut self.current else {
            return Some(self.script.skeleton().rest().to_vec());
        };
        let events = self.clip.events.iter().copied();
        self.events = current
            .advance(micros)
            .events(events, |event| event.frame)
            .take(MOST_EVENTS)
            .collect();
        let mut pose = pose_at(self.script, self.clip, current.position());

        self.fade
            .iter_mut()
            .for_each(|(fade, _)| fade.advance(micros));
        self.fade.take_if(|(fade, _)| fade.is_finished());
        if let Some((fade, outgoing)) = &mut self.fade {
            let old = match outgoing {
                Outgoing::Playing(player, clip) => {
                    pose_at(self.script, clip, player.advance(micros).to())
                }
                Outgoing::Held(held) => held.clone(),
                Outgoing::Unknown => return None,
            };
            playback::blend(&mut pose, &old, Weight::ONE - fade.weight()).unwrap();
        }
        Some(pose)
    }
}
