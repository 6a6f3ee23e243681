//! A file slot by slot; and as a model with its weapon, whose takes pair a body clip with a weapon clip.

use super::{Bones, File, View, meshes, oddities};
use crate::document::{self, Cursor, Looping, Replacement, Summary, Table, Take, Takes, Verdict};
use crate::error::Within;
use crate::text::count;
use crate::{Document, Format, Note, Output, Result, Textures};
use ossicle::ff7::{Key, Slot};
use ossicle_encoders::ff7 as owned;
use ossicle_encoders::{Channels, Mesh, Motion, Rig, Tolerance};
use std::f64::consts::PI;
use std::path::Path;

/// Half a step of a translation, which is in whole units.
pub(super) const HALF_UNIT: f64 = 0.5;

impl Document for File {
    fn format(&self) -> Format {
        self.format
    }

    fn summary(&self) -> Result<Summary> {
        let view = self.view()?;
        let roles = self.roles()?;
        let describe = |(number, slot)| {
            oddities::describe(self, &view, number, slot, roles(number))
                .within(format_args!("clip {number}"))
        };
        let trailing = match (view, self.content.packed_len) {
            (View::Pack(pack), _) => pack.trailing().len(),
            (_, Some(packed_len)) => self.content.file.len() - packed_len,
            _ => 0,
        };
        let trailing = (trailing > 0).then(|| format!("{} after the end", count(trailing, "byte")));
        let overlay = (self.content.extent.as_ref()).map(|it| {
            format!(
                "in an overlay, with {} bytes from byte {}",
                it.len(),
                it.start
            )
        });
        Ok(Summary {
            clips: view.filled_slots().map(describe).collect::<Result<_>>()?,
            oddities: Vec::from_iter(
                self.inference()
                    .iter()
                    .map(Note::to_string)
                    .chain(overlay)
                    .chain(trailing),
            ),
            guess: self.inference(),
        })
    }

    fn play(
        &self,
        clip: usize,
        visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        document::play(self.clip(clip)?, visit)
    }

    fn dump_raw(&self, number: usize, table: &mut Table<'_>) -> Result<()> {
        let clip = self.clip(number)?;
        let (mut decoder, mut angles) = (clip.decoder(), vec![[0; 3]; clip.bone_count()]);
        let mut frame = 0;
        while let Some(translation) = decoder.next_frame(&mut angles)? {
            for (bone, [x, y, z]) in (-1..).zip([&translation].into_iter().chain(&angles)) {
                table.serialize((number, frame, bone, x, y, z))?;
            }
            frame += 1;
        }
        Ok(())
    }

    fn verify(&self) -> Result<Verdict> {
        let view = self.view()?;
        let mut values = view.decode(1)?;
        let mut verdict = Verdict::default();
        for (number, slot) in view.filled_slots() {
            verdict.clips += 1;
            if values.slots()[number].encode()? != slot.bytes {
                verdict.differing_clips.push(number);
            }
        }
        let rebuilt = self.content.repack(values.encode()?)?;
        verdict.first_difference = Verdict::compare(&self.content.file, &rebuilt);
        Ok(verdict)
    }

    fn takes(&self, _: &[usize]) -> Result<Takes> {
        let (view, skeleton, loops) = (self.view()?, self.skeleton()?, self.loops()?);
        let (slots, roles) = (view.slots(), self.roles()?);
        let (bodies, weapons) = slots.split_at(view.first_weapon_slot());
        let take = |(index, body): (usize, &Slot<'_>)| {
            let is_armed = !body.is_empty() && weapons.get(index).is_some_and(|it| !it.is_empty());
            // A damaged clip is refused when it is decoded, and so spoils no other.
            let frames = body.clip(skeleton).and_then(|clip| clip.frame_count());
            Take {
                name: format!("clip_{index:02}"),
                clips: [index]
                    .into_iter()
                    .chain(is_armed.then_some(bodies.len() + index))
                    .collect(),
                index,
                is_empty: body.is_empty(),
                is_loop: loops.contains(&index),
                role: roles(index),
                frames: frames.unwrap_or(0).into(),
                rate: self.rate.to_fixed().to_num(),
                ..Take::default()
            }
        };
        let list: Vec<_> = bodies.iter().enumerate().map(take).collect();
        let is_lone = |&(index, weapon): &(usize, &Slot<'_>)| {
            !weapon.is_empty() && bodies.get(index).is_none_or(Slot::is_empty)
        };
        let lone = (weapons.iter().enumerate().filter(is_lone))
            .map(|(index, _)| Note::LoneWeapon(bodies.len() + index));
        Ok(Takes {
            bone_count: skeleton.bone_count() + usize::from(self.first_weapon_clip()?.is_some()),
            has_skeleton: matches!(self.bones, Bones::Model(_)),
            notes: self.inference().into_iter().chain(lone).collect(),
            former_names: self.table()?.map_or(Vec::new(), |table| table.names()),
            held: self.held()?,
            list,
            ..Takes::default()
        })
    }

    fn rig(&self, _: &Takes) -> Result<Rig> {
        Ok(Rig::new(self.all_bones()?)?)
    }

    fn meshes(
        &self,
        _: &Takes,
        rig: &Rig,
        textures: Textures,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Mesh>> {
        let Bones::Model(model) = &self.bones else {
            return Ok(Vec::new());
        };
        notes.extend(self.missing_meshes());
        meshes::of(model, rig, textures, notes)
    }

    fn decode(&self, take: &Take, rig: &Rig) -> Result<Motion> {
        let decode = |clip| document::decode(self.clip(clip)?);
        let body = decode(take.index)?;
        let weapon = take.clips.get(1).copied().map(decode).transpose()?;
        let transform = |frame: usize, bone: usize| match (body.pose(frame).get(bone), &weapon) {
            (Some(&transform), _) => transform,
            (None, Some(weapon)) => weapon.pose(frame.min(weapon.frame_count() - 1))[0],
            (None, None) => rig.bones()[bone].rest,
        };
        Ok(Motion::from_fn(
            body.rate,
            body.frame_count(),
            rig.bone_count(),
            transform,
        ))
    }

    fn half_steps(&self, take: &Take, rig: &Rig) -> Result<Vec<Channels<f64>>> {
        let (view, body_bones) = (self.view()?, self.skeleton()?.bone_count());
        let [body_key, weapon_key] = [0, 1].map(|part| {
            let clip = take
                .clips
                .get(part)
                .and_then(|&number| view.clip(number).ok());
            clip.map_or(Key::Zero, |clip| clip.header().key)
        });
        let half_steps = |bone: usize| Channels {
            translation: if bone == 0 || bone == body_bones {
                HALF_UNIT
            } else {
                0.0
            },
            rotation: PI
                / f64::from(
                    1 << if bone < body_bones {
                        body_key
                    } else {
                        weapon_key
                    }
                    .angle_bits(),
                ),
            scale: 0.0,
        };
        Ok((0..rig.bone_count()).map(half_steps).collect())
    }

    fn replace(
        &self,
        rig: &Rig,
        replacements: &[Replacement],
        tolerance: Tolerance,
    ) -> Result<Output> {
        self.replaced(rig, replacements, tolerance)
    }

    fn retime(&self, factor: u32, looping: &Looping) -> Result<Output> {
        self.retimed(factor, looping)
    }

    fn port(&self, clips: &[usize], to: Format, output: &Path) -> Result<Option<Output>> {
        let takes = match clips {
            [] => Vec::new(),
            _ => self.takes(clips)?.selected(clips)?.list,
        };
        self.ported(&takes, to, output)
    }

    /// A weapon's clip is the second of its pack.
    fn extract(&self, takes: &Takes) -> Result<(Rig, Vec<Vec<u8>>)> {
        let pack = |take: &Take| {
            let slot = |&clip: &usize| Ok(owned::Clip::decode(self.clip(clip)?)?.into());
            Ok(owned::Pack::new(take.clips.iter().map(slot).collect::<Result<_>>()?).encode()?)
        };
        Ok((
            Rig::new(self.all_bones()?)?,
            takes.list.iter().map(pack).collect::<Result<_>>()?,
        ))
    }
}
