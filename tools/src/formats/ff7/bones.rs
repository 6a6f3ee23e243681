//! What a file leaves unsaid: its bones' bind pose, the weapon's hand, and what each clip is for.

use super::model::ModelFile;
use super::{Bones, File, names};
use crate::Result;
use crate::document::Held;
use crate::error::Within;
use crate::formats::table::Table;
use ossicle::WideTransform;
use ossicle::ff7::{Container, Kind};
use ossicle_encoders::ff7::{
    WEAPON_BONE, loops_by_scripts, loops_by_slot_numbers, role_of_slot, weapon_hand,
};
use ossicle_encoders::{Axes, Bone, Character, Humanoid, Rig, Trs};

/// The clips that are searched for a pose to stand in for the bind pose.
const MOST_STANCES: usize = 12;

impl File {
    /// The table that was written with the file. It is of no use without the skeleton.
    pub(super) fn table(&self) -> Result<Option<Table>> {
        if matches!(self.bones, Bones::Inferred(_)) {
            return Ok(None);
        }
        let parents = Vec::from_iter(
            self.skeleton()?
                .joints()
                .map(|joint| joint.parent.map(usize::from)),
        );
        Table::of_model(&self.source, self.format, &parents)
    }

    /// The skeleton's bones, and one more root for the weapon if any take has one.
    ///
    /// The game's files have no bind pose, so without a table the start of a clip stands in.
    pub(super) fn all_bones(&self) -> Result<Vec<Bone>> {
        let view = self.view()?;
        let bone = |(number, joint): (usize, ossicle::Joint<'_>)| Bone {
            name: match number {
                0 => "root".into(),
                _ => format!("bone_{number:02}"),
            },
            parent: joint.parent.map(usize::from),
            rest: joint.rest.into(),
        };
        let mut bones: Vec<_> = self.skeleton()?.joints().enumerate().map(bone).collect();
        let bind_pose = self.table()?.and_then(|table| table.bind_pose());
        let bodies = view.filled_slots().map(|(number, _)| number);
        let bodies = Vec::from_iter(
            bodies
                .filter(|&number| number < view.first_weapon_slot())
                .take(MOST_STANCES),
        );
        let is_needed = bind_pose.is_none() && matches!(self.bones, Bones::Model(_));
        let standing = is_needed
            .then(|| self.standing_clip(&bones, &bodies))
            .flatten();
        let stance = standing.or(bodies.first().copied());
        if let Some(clip) = stance {
            bones = at_rest_in(&bones, self.first_pose(clip)?);
        }
        if let Some(first) = self.first_weapon_clip()? {
            let own = stance.map(|body| view.first_weapon_slot() + body);
            let clip = own.filter(|&clip| view.clip(clip).is_ok()).unwrap_or(first);
            bones.push(Bone {
                name: WEAPON_BONE.into(),
                parent: None,
                rest: self.first_pose(clip)?[0],
            });
        }
        for (bone, rest) in bones.iter_mut().zip(bind_pose.unwrap_or_default()) {
            // Below a root, the skeleton's own lengths hold.
            let translation = bone
                .parent
                .map_or(rest.translation, |_| bone.rest.translation);
            bone.rest = Trs::new(translation, rest.rotation);
        }
        Ok(bones)
    }

    /// The first of `clips` that starts in a pose which shows the same humanoid as another's does. So a
    /// figure stays one when its first clip is replaced by one that sits or lies.
    fn standing_clip(&self, bones: &[Bone], clips: &[usize]) -> Option<usize> {
        let mut seen = Vec::new();
        let humanoids = clips.iter().filter_map(|&clip| {
            let rig = Rig::new(at_rest_in(bones, self.first_pose(clip).ok()?)).ok()?;
            Some((
                clip,
                Humanoid::find(&Character::new(rig, Axes::FF7))?.names(),
            ))
        });
        for (clip, parts) in humanoids {
            if let Some(&(earlier, _)) = seen.iter().find(|(_, known)| *known == parts) {
                return Some(earlier);
            }
            seen.push((clip, parts));
        }
        None
    }

    /// The first weapon clip that has a body clip.
    pub(super) fn first_weapon_clip(&self) -> Result<Option<usize>> {
        let view = self.view()?;
        let slots = view.slots();
        let (bodies, weapons) = slots.split_at(view.first_weapon_slot());
        let mut pairs = bodies.iter().zip(weapons);
        let place = pairs.position(|(body, weapon)| !body.is_empty() && !weapon.is_empty());
        Ok(place.map(|place| bodies.len() + place))
    }

    /// The body slots that loop: by the table, else by the action scripts, else by their numbers.
    pub(super) fn loops(&self) -> Result<Vec<usize>> {
        if let Some(loops) = self.table()?.and_then(|table| table.loops) {
            return Ok(loops);
        }
        if !self.is_fighter()? {
            return Ok(Vec::new());
        }
        let by_scripts = self
            .settings()?
            .and_then(|settings| loops_by_scripts(&settings));
        Ok(by_scripts.unwrap_or(loops_by_slot_numbers(self.view()?.clip_count()).into()))
    }

    /// What the game plays each body slot for, as far as that is known.
    pub(super) fn roles(&self) -> Result<impl Fn(usize) -> Option<&'static str>> {
        let (is_known, slot_count) = (
            self.is_fighter()? && self.table()?.is_none(),
            self.view()?.clip_count(),
        );
        Ok(move |slot| role_of_slot(slot, slot_count).filter(|_| is_known))
    }

    /// A player's weapon, and the hand that carries it.
    pub(super) fn held(&self) -> Result<Option<Held>> {
        let weapon = self.skeleton()?.bone_count();
        let is_armed = self.first_weapon_clip()?.is_some();
        let hand = self.settings()?.and_then(|settings| weapon_hand(&settings));
        Ok(hand
            .filter(|&hand| is_armed && hand < weapon)
            .map(|hand| Held { weapon, hand }))
    }

    /// Whether it is a player or an enemy, and not a limit break or an effect.
    fn is_fighter(&self) -> Result<bool> {
        let is_effect = match &self.bones {
            Bones::Model(ModelFile::Psx(model)) => {
                Container::parse(&model.bytes)?.kind() == Kind::Effect
            }
            _ => false,
        };
        Ok(!(is_effect || self.is_limit_break()? || self.source.name().ends_with(".a00")))
    }

    /// The section or the `??ab` file that has the model's action scripts.
    fn settings(&self) -> Result<Option<Vec<u8>>> {
        let (file, suffix) = match &self.bones {
            Bones::Model(ModelFile::Psx(model)) => {
                return Ok(Container::parse(&model.bytes)?
                    .sections()
                    .nth(1)
                    .map(Vec::from));
            }
            Bones::Model(ModelFile::Pc(skeleton)) if self.is_skeleton_given => (skeleton, "aa"),
            _ => (&self.source, "da"),
        };
        let name = file.name();
        let Some(prefix) = names::battle_prefix(&name, suffix) else {
            return Ok(None);
        };
        Ok(file
            .neighbour(&format!("{prefix}ab"))?
            .map(|settings| settings.bytes.to_vec()))
    }

    fn first_pose(&self, number: usize) -> Result<Vec<Trs>> {
        let decode = || -> Result<_> {
            let clip = self.view()?.clip(number)?;
            let mut angles = vec![[0; 3]; clip.bone_count()];
            let mut pose = vec![WideTransform::IDENTITY; clip.bone_count()];
            let translation = clip.decoder().next_frame(&mut angles)?.unwrap_or_default();
            clip.skeleton().pose_wide(translation, &angles, &mut pose)?;
            Ok(pose.into_iter().map(Trs::from).collect())
        };
        decode().within(format_args!("clip {number}"))
    }
}

fn at_rest_in(bones: &[Bone], pose: Vec<Trs>) -> Vec<Bone> {
    let posed = |(bone, rest): (&Bone, Trs)| Bone {
        rest,
        ..bone.clone()
    };
    bones.iter().zip(pose).map(posed).collect()
}
