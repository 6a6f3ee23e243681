//! Making and opening files through `ossicle-tools`, to set tests up and look at their results.

use ossicle_encoders::{Axes, Character, Motion, Rig};
use ossicle_tools::convert::{ConvertOptions, create};
use ossicle_tools::document::{ClipInfo, OpenOptions, Take, Takes};
use ossicle_tools::{Document, Format, Source, formats};
use std::path::{Path, PathBuf};

/// The files of `character`, with its frames and units as they are.
pub fn create_files(
    character: &Character,
    format: Format,
    path: impl AsRef<Path>,
) -> Vec<(PathBuf, Vec<u8>)> {
    let (mut character, mut options) = (character.clone(), ConvertOptions::default());
    character.axes = format.axes();
    options.open.rate = format.fixed_rate().map(|_| character.motions[0].rate);
    options.write.ignores_game_limits = true;
    create(&character, format, path.as_ref(), &options)
        .unwrap()
        .files
}

pub fn performing(rig: Rig, motions: Vec<Motion>) -> Character {
    let mut character = Character::new(rig, Axes::GLTF);
    character.motions = motions;
    character
}

pub fn read_gltf(glb: &[u8], clips: &[usize]) -> ossicle_tools::Result<Character> {
    let source = Source::from_bytes("test.glb", glb);
    Ok(formats::load(&source, &OpenOptions::default(), clips)?.0)
}

/// A file, and one of its models.
pub struct Opened {
    pub document: Box<dyn Document>,
    model: Takes,
}

impl Opened {
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self::playing(path, &[])
    }

    /// On the model that plays `clips`.
    pub fn playing(path: impl AsRef<Path>, clips: &[usize]) -> Self {
        let source = Source::read(path.as_ref()).unwrap();
        let document = formats::open(&source, &OpenOptions::default()).unwrap();
        Self {
            model: document.takes(clips).unwrap(),
            document,
        }
    }

    /// The character with no motion.
    pub fn model(&self) -> Character {
        (self
            .document
            .character(&self.model.with([]), &mut Vec::new()))
        .unwrap()
    }

    pub fn takes(&self) -> Vec<Take> {
        self.model.list.clone()
    }

    pub fn clips(&self) -> Vec<ClipInfo> {
        self.document.summary().unwrap().clips
    }

    pub fn motion(&self, take: &Take) -> Motion {
        let rig = self.document.rig(&self.model).unwrap();
        (self
            .document
            .motions(&self.model.with([take.clone()]), &rig))
        .unwrap()
        .remove(0)
    }

    pub fn embed(&self, takes: &[Take]) -> (Rig, Vec<Vec<u8>>) {
        self.document
            .extract(&self.model.with(takes.to_vec()))
            .unwrap()
    }

    /// Every note on the model and its meshes.
    pub fn warnings(&self) -> Vec<String> {
        let mut notes = Vec::new();
        self.document
            .character(&self.model.with([]), &mut notes)
            .unwrap();
        notes.iter().map(ToString::to_string).collect()
    }
}
