//! The stored values, in the files of either platform.

use super::create::{created, platform_of};
use super::view::{Values, View};
use super::{Bones, File};
use crate::document::{Created, Take};
use crate::format::Format;
use anyhow::Result;
use ossicle::ff7::Kind;
use ossicle_encoders::Authored;
use ossicle_encoders::ff7::{self as owned, Platform, Slot};
use std::path::Path;

impl File {
    /// `takes`, or for none every slot, as files of the format `to` if that has a place for them.
    pub(super) fn port(
        &self,
        takes: &[Take],
        to: Format,
        output: &Path,
    ) -> Result<Option<Created>> {
        let Some(platform) = platform_of(to) else {
            return Ok(None);
        };
        let mut values = self.view()?.decode(1)?;
        let authored = if !takes.is_empty() {
            self.ported_model(values.slots(), takes, platform)?
        } else if (self.format, to) == (Format::Ff7Psx, Format::Ff7Psx) {
            Some(clips_alone(&values)?)
        } else if self.is_limit_break()? {
            Some(ported_limit_break(values.slots(), platform)?)
        } else {
            self.ported_model(values.slots(), takes, platform)?
        };
        (authored.map(|authored| created(authored, platform, output))).transpose()
    }

    /// Whether it holds only the slots of a limit break, for the model of another file.
    fn is_limit_break(&self) -> Result<bool> {
        let view = self.view()?;
        Ok(match view {
            View::Container(container) => container.kind() == Kind::Limit,
            View::Pack(_) => {
                let first_weapon_slot = Some(view.first_weapon_slot());
                first_weapon_slot == Kind::Limit.first_weapon_slot()
                    && first_weapon_slot < Some(view.clip_count())
                    && (self.is_skeleton_given || matches!(self.bones, Bones::Inferred(_)))
            }
        })
    }

    fn ported_model(
        &self,
        slots: &[Slot],
        takes: &[Take],
        platform: Platform,
    ) -> Result<Option<Authored>> {
        let mut model = owned::Model::default();
        model.nodes = self.skeleton()?.nodes().collect();
        if let Bones::Model(file) = &self.bones {
            model.meshes = file.parts_with_weapons()?;
        }
        let (bodies, weapons) = slots.split_at(self.view()?.first_weapon_slot());
        (model.body_slots, model.weapon_slots) = (chosen(bodies, takes), chosen(weapons, takes));
        if !model.fits(platform) {
            return Ok(None);
        }
        let mut authored = model.encode(platform)?;
        authored.notes.extend(self.inference());
        authored.notes.extend(self.missing_meshes());
        (authored.notes).push("textures and action scripts are left out".into());
        Ok(Some(authored))
    }
}

/// The slots of `takes`, or for none all of them.
fn chosen(slots: &[Slot], takes: &[Take]) -> Vec<Slot> {
    if takes.is_empty() || slots.is_empty() {
        return slots.into();
    }
    let slot = |take: &Take| slots.get(take.index).cloned().unwrap_or_default();
    takes.iter().map(slot).collect()
}

fn ported_limit_break(slots: &[Slot], platform: Platform) -> Result<Authored> {
    let slots = slots.iter().map(|slot| slot.ported(platform)).collect();
    let mut authored = clips_alone(&match platform {
        Platform::Psx => Values::Container(owned::Container::limit_break(slots)),
        _ => Values::Pack(owned::Pack::new(slots)),
    })?;
    let note = "a limit break has no model of its own: --skeleton names the character's";
    authored.notes.push(note.into());
    Ok(authored)
}

fn clips_alone(values: &Values) -> Result<Authored> {
    let mut authored = Authored::default();
    authored.animations.push(values.encode()?);
    Ok(authored)
}
