//! What an edit does to a clip beyond what was asked.

use crate::Note;
use crate::document::Replacement;
use ossicle_encoders::ala::{Clip, Vectors};
use ossicle_encoders::name_from_bytes;
use std::collections::HashMap;

/// What happened to each bone that the edit does not make plain.
pub(super) fn notes(old: &Clip, new: &Clip, edit: &Replacement) -> Vec<Note> {
    let old_bones: HashMap<_, _> = old.bones.iter().map(|bone| (bone.index, bone)).collect();
    let mut notes = Vec::new();
    for bone in &new.bones {
        let index = bone.index;
        let mut note = |what: fn(String) -> Note| notes.push(what(name_from_bytes(&bone.name)));
        let old = old_bones.get(&index);
        if bone.scale.keys.is_some() && old.is_none_or(|old| old.scale.keys.is_none()) {
            note(Note::GainedScaleTrack);
        }
        let Some(old) = old else {
            note(Note::BoneAdded);
            continue;
        };
        let touched = edit.touched[index as usize];
        let was_forced = |is_touched: bool, old: &Vectors, new: &Vectors| {
            let has_new_range = (old.offset, old.resolution()) != (new.offset, new.resolution());
            has_new_range && !is_touched
        };
        if was_forced(touched.translation, &old.translation, &bone.translation)
            || was_forced(touched.scale, &old.scale, &bone.scale)
        {
            note(Note::Requantised);
        }
    }
    notes
}
