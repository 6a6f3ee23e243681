//! A page that shows the GIFs of many clips, character by character.

use crate::document::{Take, Takes};
use crate::format::Family;
use crate::text::{count, printable, shown};
use crate::{Document, Format, Result, naming};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};

const HEAD: &str = include_str!("page.html");
const IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');

/// The characters so far, and where the GIF of each of their clips goes.
#[derive(Default)]
pub struct Page {
    sections: Vec<Section>,
    /// The section of each character.
    numbers: HashMap<(String, u64), usize>,
    folders: Names,
}

/// One character, as a [`Page`] lists it.
pub struct Listed {
    heading: String,
    /// What its folder is named after.
    stem: String,
    /// Tells apart the skeletons of clips that have no model.
    skeleton: u64,
    /// The name of each clip, and a line about it.
    clips: Vec<(String, String)>,
}

struct Section {
    heading: String,
    folder: String,
    files: Names,
    /// Each clip's name, the line about it, and the name of its GIF.
    clips: Vec<[String; 3]>,
}

/// Names of files that differ in any letter case, each with the number to try after it.
#[derive(Default)]
struct Names(HashMap<String, usize>);

impl Listed {
    /// The model that performs `takes`, in the file `path`.
    ///
    /// Files of one clip and no model are one character if they share a folder and a skeleton.
    pub fn new(document: &dyn Document, takes: &Takes, path: &Path) -> Result<Self> {
        let stem = |path: &Path| shown(path.file_stem().unwrap_or_default());
        let clip = |name: String, take: &Take| {
            (
                name,
                format!(
                    "{} at {} a second",
                    count(take.frames as usize, "frame"),
                    take.rate as f32
                ),
            )
        };
        let is_lone_clip = matches!(document.format().family(), Family::Acl | Family::Ala)
            && document.format() != Format::Alo;
        if let ([take], true) = (&takes.list[..], is_lone_clip) {
            let (folder, mut skeleton) = (path.parent().unwrap_or(path), DefaultHasher::new());
            (document.rig(takes)?.bones().iter())
                .for_each(|bone| (&bone.name, bone.parent).hash(&mut skeleton));
            let bones = count(takes.bone_count, "bone");
            return Ok(Self {
                heading: shown(folder.join(format!("Clips of {bones}"))),
                stem: format!("{} {bones}", stem(folder)).trim_start().into(),
                skeleton: skeleton.finish(),
                clips: vec![clip(stem(path), take)],
            });
        }
        Ok(Self {
            heading: format!("{} {}", shown(path), takes.label).trim_end().into(),
            stem: stem(&takes.path_for(path)),
            skeleton: 0,
            clips: takes
                .list
                .iter()
                .map(|take| clip(take.name.clone(), take))
                .collect(),
        })
    }
}

impl Page {
    /// Adds a character, and gives the path from the page to the GIF of each of its clips.
    pub fn add(&mut self, listed: Listed) -> Vec<PathBuf> {
        let key = (listed.heading.clone(), listed.skeleton);
        let number = *self.numbers.entry(key).or_insert_with(|| {
            self.sections.push(Section {
                heading: listed.heading,
                folder: self.folders.add(&listed.stem),
                files: Names::default(),
                clips: Vec::new(),
            });
            self.sections.len() - 1
        });
        let section = &mut self.sections[number];
        let add = |(name, about): (String, String)| {
            let file = section.files.add(&name) + ".gif";
            let path = Path::new(&section.folder).join(&file);
            section.clips.push([name, about, file]);
            path
        };
        listed.clips.into_iter().map(add).collect()
    }

    /// Writes it as HTML that needs only its GIFs, without those that are `missing`.
    pub fn write(&self, missing: &HashSet<PathBuf>, output: &mut dyn Write) -> Result<()> {
        output.write_all(HEAD.as_bytes())?;
        for Section {
            heading,
            folder,
            clips,
            ..
        } in &self.sections
        {
            writeln!(output, "<section><h2>{}</h2>", escaped(heading))?;
            for [name, about, file] in clips {
                if missing.contains(&Path::new(folder).join(file)) {
                    continue;
                }
                let [folder, file] = [folder, file].map(|part| utf8_percent_encode(part, IN_URL));
                writeln!(
                    output,
                    "<figure><figcaption><b>{}</b> <small>{about}</small></figcaption>\
                     <a href=\"{folder}/{file}\"><img loading=\"lazy\" width=\"200\" height=\"200\" \
                     alt=\"\" src=\"{folder}/{file}\"></a></figure>",
                    escaped(name),
                )?;
            }
            writeln!(output, "</section>")?;
        }
        Ok(())
    }
}

impl Names {
    /// What of `name` can stand in a file's name, with a number if that is taken.
    fn add(&mut self, name: &str) -> String {
        let label = Some(naming::label(name))
            .filter(|it| !it.is_empty())
            .unwrap_or("clip".into());
        let mut file = label.clone();
        while self.0.contains_key(&file.to_lowercase()) {
            let number = self.0.entry(label.to_lowercase()).or_default();
            file = format!("{label}_{number}");
            *number += 1;
        }
        self.0.insert(file.to_lowercase(), 2);
        file
    }
}

/// `text` between two tags.
fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;")
}
