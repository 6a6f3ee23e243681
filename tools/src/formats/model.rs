//! A model that clips from other files go onto.

use super::table::Table;
use super::{detect, open};
use crate::document::OpenOptions;
use crate::error::{GameFault, ensure};
use crate::format::Family;
use crate::posable::Posable;
use crate::{Format, Note, Result, Source, Textures};
use ossicle_encoders::{Character, Rig};

pub(crate) struct Model {
    /// Its bones and meshes, with no motion.
    pub(crate) character: Character,
    /// Whose axes and units it is in.
    pub(crate) format: Format,
    /// As in [`Takes`](crate::document::Takes).
    pub(crate) former_names: Vec<String>,
    /// Whether its file is a model and no more, which new clips can lie beside.
    pub(crate) is_alo: bool,
    /// The rig that its export has.
    pub(crate) posable: Option<Posable>,
}

impl Model {
    /// Reads an `.alo` file, a skeleton table for the format `to`, or the model of any other file.
    pub(crate) fn read(source: &Source, to: Format, notes: &mut Vec<Note>) -> Result<Self> {
        let model = |character, format| Self {
            character,
            format,
            former_names: Vec::new(),
            is_alo: false,
            posable: None,
        };
        if source.name().ends_with(".csv") {
            let table = Table::read(&source.bytes)?;
            ensure!(table.has_bind_pose, GameFault::NoBindPose);
            let former_names = table.names();
            let character = Character::new(Rig::new(table.bones)?, to.axes());
            return Ok(Self {
                former_names,
                ..model(character, to)
            });
        }
        let format = detect(source).ok_or(GameFault::NotAModel)?;
        let document = open(
            source,
            &OpenOptions {
                format: Some(format),
                ..OpenOptions::default()
            },
        )?;
        let takes = document.takes(&[])?;
        ensure!(takes.has_skeleton, GameFault::NotAModel);
        let mut character = Character::new(document.rig(&takes)?, format.axes());
        let is_kept = format == Format::Alo && to.family() == Family::Ala;
        let textures = Textures::read_if(!is_kept && to.family() != Family::Acl);
        character.meshes = document.meshes(&takes, &character.rig, textures, notes)?;
        Ok(Self {
            posable: Posable::of(&*document, &takes)?,
            former_names: takes.former_names,
            is_alo: format == Format::Alo,
            ..model(character, format)
        })
    }
}
