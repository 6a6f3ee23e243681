//! One side of a retargeting: a character, its parts, and the names of its bones.

use crate::document::{Held, Takes};
use crate::format::Family;
use crate::gltf::names;
use crate::posable::{Posable, humanoid_of};
use crate::{Document, Result, Textures};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Character, Figure, Humanoid, Limb, Rig};

pub(super) struct Performer {
    /// In its format's axes and units, with no motion.
    pub(super) character: Character,
    pub(super) family: Family,
    pub(super) humanoid: Option<Humanoid>,
    pub(super) posable: Option<Posable>,
    pub(super) held: Option<Held>,
    /// What an export calls each bone, then the file, then any skeleton table.
    names: [Vec<String>; 3],
}

impl Performer {
    pub(super) fn new(document: &dyn Document, model: &Takes) -> Result<Self> {
        let mut character =
            document.character_with(&model.with([]), Textures::Skip, &mut Vec::new())?;
        let posable = Posable::of(document, model)?;
        let names = |rig: &Rig| names::distinct(rig.bones().iter().map(|it| &*it.name), "bone");
        Ok(Self {
            names: [
                names(posable.as_ref().map_or(&character.rig, |it| &it.rig)),
                names(&character.rig),
                model.former_names.clone(),
            ],
            humanoid: humanoid_of(&mut character, model)?,
            family: document.format().family(),
            held: model.held,
            character,
            posable,
        })
    }

    pub(super) fn rig(&self) -> &Rig {
        &self.character.rig
    }

    pub(super) fn names(&self) -> &[String] {
        &self.names[0]
    }

    /// The names that its maker gave. A format that only numbers its bones has them in its table.
    pub(super) fn given_names(&self) -> &[String] {
        match self.family {
            Family::Ff7 | Family::X8an => &self.names[2],
            _ => self.names(),
        }
    }

    /// The bone of that name, or the only one that has it in another letter case.
    pub(super) fn bone(&self, name: &str) -> Option<usize> {
        let only = |is_it: &dyn Fn(&str) -> bool| {
            self.names.iter().find_map(|names| {
                let mut bones = (0..names.len()).filter(|&bone| is_it(names[bone].trim()));
                bones.next().filter(|_| bones.next().is_none())
            })
        };
        only(&|own| own == name).or_else(|| only(&|own| own.eq_ignore_ascii_case(name)))
    }

    /// The figure in a T pose, or as it was modelled if it is no humanoid.
    pub(super) fn standing(&self) -> Figure<'_> {
        let figure = Figure::of(&self.character);
        match &self.humanoid {
            Some(humanoid) => figure.in_pose(humanoid.t_pose(&figure)),
            None => figure,
        }
    }

    /// Takes +X to its left, +Y to its up and +Z to its front.
    pub(super) fn facing(&self) -> DQuat {
        let [x, y, z] = DVec3::AXES.map(|axis| self.character.axes.direction(axis));
        let usual = DQuat::from_rotation_axes(x, y, z);
        self.humanoid
            .as_ref()
            .map_or(usual, |humanoid| humanoid.facing)
    }

    /// Takes as its limbs the bones that `own` gives for those of `other`, if they make a humanoid.
    pub(super) fn adopt_limbs(&mut self, other: &Humanoid, own: impl Fn(usize) -> Option<usize>) {
        let adopt = |limbs: fn(&Humanoid) -> &[Limb; 2]| {
            let limb = |side: usize| {
                let (other, found) = (
                    &limbs(other)[side],
                    self.humanoid.as_ref().map(|it| &limbs(it)[side]),
                );
                let upper = own(other.upper).or(found.map(|it| it.upper))?;
                let lower = own(other.lower).or(found.map(|it| it.lower))?;
                let found = found.filter(|it| it.lower == lower).map(|it| it.end);
                let child = (self.rig().bones().iter()).position(|bone| bone.parent == Some(lower));
                Some(Limb::new(
                    upper,
                    lower,
                    other.end.and_then(&own).or(found.unwrap_or(child)),
                ))
            };
            Some([limb(0)?, limb(1)?])
        };
        let limbs = adopt(|it| &it.arms).zip(adopt(|it| &it.legs));
        let adopted =
            limbs.and_then(|(arms, legs)| Humanoid::with_limbs(&self.character, arms, legs));
        self.humanoid = adopted.or(self.humanoid.take());
    }
}
