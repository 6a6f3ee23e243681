//! The demo character in every format.

use ossicle::any::{File, Format};
use ossicle::{Joint, ala, ff7, x8an};
use ossicle_encoders::acl::Layout;
use ossicle_encoders::ff7::Platform;
use ossicle_encoders::{self as encoders, Authored, Axes, Tolerance, demo};
use std::sync::LazyLock;

pub struct Character {
    pub name: &'static str,
    pub format: Format,
    pub axes: Axes,
    pub scene: encoders::Character,
    pub files: Authored,
}

pub static CAST: LazyLock<[Character; 9]> = LazyLock::new(|| {
    let ff7 = |name, format, platform| {
        Character::new(name, format, Axes::FF7, 15.0, |scene| {
            encoders::ff7::author(scene, platform, Tolerance::default())
        })
    };
    let ala = |name, version| {
        Character::new(name, Format::Ala, Axes::ALA, 30.0, |scene| {
            encoders::ala::author(scene, version, Tolerance::default())
        })
    };
    let acl = |name, layout| {
        let centimetres = Axes::GLTF.with_units_per_metre(100.0);
        Character::new(name, Format::Acl, centimetres, 30.0, |scene| {
            encoders::acl::author(scene, layout, Tolerance::default())
        })
    };
    [
        ff7("ff7", Format::Ff7, Platform::Pc),
        ff7("ff7-psx", Format::Ff7Psx, Platform::Psx),
        Character::new("x8an", Format::X8an, Axes::X8AN, 30.0, |scene| {
            encoders::x8an::author(scene, encoders::x8an::Layout::X8an, Tolerance::default())
        }),
        Character::new("x8pc", Format::X8pc, Axes::X8AN, 30.0, |scene| {
            encoders::x8an::author(scene, encoders::x8an::Layout::X8pc, Tolerance::default())
        }),
        ala("ala1", ala::Version::One),
        ala("ala2", ala::Version::Two),
        acl("acl", Layout::Named),
        acl("civ-v0", Layout::CivV0),
        acl("civ-v1", Layout::CivV1),
    ]
});

pub fn character(name: &str) -> &'static Character {
    CAST.iter()
        .find(|character| character.name == name)
        .unwrap()
}

impl Character {
    fn new(
        name: &'static str,
        format: Format,
        axes: Axes,
        rate: f64,
        author: impl Fn(&encoders::Character) -> Result<Authored, encoders::Error>,
    ) -> Self {
        let mut scene = demo::scene(&axes, rate);
        // Played once, so that every format stores the same frames.
        scene
            .motions
            .iter_mut()
            .for_each(|motion| motion.seam = None);
        let files = author(&scene).unwrap();
        Self {
            name,
            format,
            axes,
            scene,
            files,
        }
    }

    /// The clip of the scene's motion `number`, from its own file or from the one that has all.
    pub fn clip(&self, number: usize) -> ossicle::any::Clip<'_> {
        let own_file = number.min(self.files.animations.len() - 1);
        match File::parse(&self.files.animations[own_file]).unwrap() {
            File::X8pc(file) => {
                ossicle::any::Clip::X8an(file.model(0).unwrap().action_clip(number).unwrap())
            }
            file => file.clip(number - own_file).unwrap(),
        }
    }

    /// The skeleton, from wherever the format keeps it. Civilization VII keeps none.
    pub fn joints(&self) -> Vec<Joint<'_>> {
        match (self.format, self.files.model.as_deref()) {
            (Format::Ff7, Some(model)) => ff7::Skeleton::parse(model).unwrap().joints().collect(),
            (Format::Ala, Some(model)) => ala::Model::parse(model).unwrap().joints().collect(),
            (Format::X8an, Some(model)) => x8an::ModelFile::parse(model)
                .unwrap()
                .model(0)
                .unwrap()
                .joints()
                .collect(),
            _ if self.name.starts_with("civ") => character("acl").joints(),
            _ => File::parse(&self.files.animations[0])
                .unwrap()
                .joints(0)
                .unwrap()
                .collect(),
        }
    }
}
