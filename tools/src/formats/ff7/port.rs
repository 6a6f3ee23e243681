//! The stored values, in the files of either platform.

use super::create::{named, platform_of};
use super::view::{Values, View};
use super::{Bones, File, meshes};
use crate::document::Take;
use crate::formats::table::{self, Table};
use crate::{Format, Note, Output, Result};
use ossicle::ff7::Kind;
use ossicle_encoders::ff7::{self as owned, Platform, Slot};
use ossicle_encoders::{Authored, Rig};
use std::path::Path;

impl File {
    /// `takes`, or for none every slot, as files of the format `to` if that has a place for them.
    pub(super) fn ported(&self, takes: &[Take], to: Format, path: &Path) -> Result<Option<Output>> {
        let Some(platform) = platform_of(to) else {
            return Ok(None);
        };
        let (mut values, mut notes) = (self.view()?.decode(1)?, Vec::new());
        let mut authored =
            if takes.is_empty() && (self.format, to) == (Format::Ff7Psx, Format::Ff7Psx) {
                clips_alone(&values)?
            } else if takes.is_empty() && self.is_limit_break()? {
                notes.push(Note::LimitBreak);
                ported_limit_break(values.slots(), platform)?
            } else if let Some(authored) =
                self.ported_model(values.slots(), takes, platform, &mut notes)?
            {
                notes.extend(self.inference().into_iter().chain(self.missing_meshes()));
                notes.push(Note::PortedWithoutTextures);
                authored
            } else {
                return Ok(None);
            };
        let mut files = named(&mut authored, platform, path)?;
        if let Some(table) = self.ported_table(takes)? {
            files.push((table::path_beside(path, to), table.write()?));
        }
        notes.extend(Note::all_of(authored.notes, &Rig::default()));
        Ok(Some(Output {
            files,
            notes,
            ..Output::default()
        }))
    }

    /// The table, with the loops under their new numbers: the action scripts do not come along.
    fn ported_table(&self, takes: &[Take]) -> Result<Option<Table>> {
        if self.is_limit_break()? || matches!(self.bones, Bones::Inferred(_)) {
            return Ok(None);
        }
        let loops = match takes {
            [] => self.loops()?,
            _ => (0..takes.len())
                .filter(|&clip| takes[clip].is_loop)
                .collect(),
        };
        let unposed = || {
            Ok::<_, crate::Error>(Table {
                bones: self.all_bones()?,
                ..Table::default()
            })
        };
        let table = self.table()?.map_or_else(unposed, Ok)?;
        Ok(Some(Table {
            loops: Some(loops),
            ..table
        }))
    }

    /// Whether it holds only the slots of a limit break, for the model of another file.
    pub(super) fn is_limit_break(&self) -> Result<bool> {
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
        notes: &mut Vec<Note>,
    ) -> Result<Option<Authored>> {
        let mut model = owned::Model::default();
        model.nodes = self.skeleton()?.nodes().collect();
        if let Bones::Model(file) = &self.bones {
            model.meshes = meshes::colored_parts(file, notes)?;
        }
        let (bodies, weapons) = slots.split_at(self.view()?.first_weapon_slot());
        (model.body_slots, model.weapon_slots) = (chosen(bodies, takes), chosen(weapons, takes));
        if !model.fits(platform) {
            return Ok(None);
        }
        Ok(Some(model.encode(platform)?))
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
    clips_alone(&match platform {
        Platform::Psx => Values::Container(owned::Container::limit_break(slots)),
        _ => Values::Pack(owned::Pack::new(slots)),
    })
}

fn clips_alone(values: &Values) -> Result<Authored> {
    let mut authored = Authored::default();
    authored.animations.push(values.encode()?);
    Ok(authored)
}
