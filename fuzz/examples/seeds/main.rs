//! Writes the inputs that each target starts from: `seeds OUTPUT [FOLDER_OF_REAL_FILES]`.

#[path = "../../../tests/support/src/wrappers.rs"]
mod wrappers;

use anyhow::{Context, Result};
use libfuzzer_sys::arbitrary::{Arbitrary, Unstructured};
use ossicle::ff7::lzs;
use ossicle_encoders::{Motion, Rig, acl, ala, ff7, x8an};
use ossicle_fuzz::{folder, glb, scene};
use ossicle_tools::document::OpenOptions;
use ossicle_tools::export::{export, usual_scale};
use ossicle_tools::{Format, Source, formats, gltf, lgp};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Longer files slow every run, and add little.
const LONGEST_SEED: usize = 16 << 10;
const RANDOM_SEED_COUNT: usize = 12;

/// A folder with a folder for each target.
struct Seeds(PathBuf);

fn main() -> Result<()> {
    let mut arguments = env::args_os().skip(1).map(PathBuf::from);
    let seeds = Seeds(arguments.next().context("name the output folder")?);
    seeds.add_arm()?;
    seeds.add_wrapped()?;
    seeds.add_gltf_forms()?;
    seeds.add_archives()?;
    (0..RANDOM_SEED_COUNT).try_for_each(|number| seeds.add_random(number))?;
    arguments.try_for_each(|folder| seeds.add_real(&folder))
}

impl Seeds {
    fn add_arm(&self) -> Result<()> {
        let arm = gltf::write(&scene::arm())?;
        self.add("gltf", &arm)?;
        self.add("gltf", &glb::split(&arm))?;
        for format in Format::GAMES {
            let files = scene::files(format);
            self.add_files(target_for(format), &files)?;
            let document = formats::open(&files[0], &OpenOptions::default())?;
            let takes = document.takes(&[])?.selected(&[])?;
            let exported = export(&*document, &takes, usual_scale(format), "".as_ref())?;
            self.add("gltf", &glb::split(&exported.files[0].1))?;
        }
        Ok(())
    }

    /// The arm inside an overlay, packed in its model, and with root motion.
    fn add_wrapped(&self) -> Result<()> {
        let enemy = unpacked(&scene::files(Format::Ff7Psx)[0].bytes)?;
        let enemy = ff7::Container::decode(ossicle::ff7::Container::parse(&enemy)?)?;
        let limit = ff7::Container::limit_break(vec![enemy.slots[0].clone(); 4]).encode()?;

        let pair = scene::files(Format::X8an);
        let clip = x8an::Clip::decode(ossicle::x8an::Clip::parse(&pair[0].bytes)?)?;
        let model = ossicle::x8an::ModelFile::parse(&pair[1].bytes)?.model(0)?;
        let mut model = x8an::Model::decode(model)?;
        model.animation.packed_clips.push(clip);

        let arm = scene::arm();
        let (bend, root) = (&arm.motions[0], Rig::new(arm.rig.bones()[..1].into())?);
        let stride = Motion::from_fn(bend.rate, bend.frame_count(), 1, |frame, _| {
            bend.pose(frame)[0]
        });
        let stride = acl::fit(&root, &stride, Default::default())?
            .clip
            .encode()?;
        let body = &scene::files(Format::Acl)[0].bytes;

        let files = [
            (Format::Ff7Psx, wrappers::overlay(&limit)),
            (Format::X8pc, model.encode()?),
            (Format::Pxd, wrappers::pxd(body, Some(&stride))),
        ];
        files.into_iter().try_for_each(|(format, bytes)| {
            let file = Source::from_bytes(format.usual_name("wrapped"), bytes);
            formats::load(&file, &OpenOptions::default(), &[])?;
            self.add_files(target_for(format), &[file])
        })
    }

    /// What other tools write and we do not: splines, sparse and integer accessors, strips, fans.
    fn add_gltf_forms(&self) -> Result<()> {
        let mut input = Vec::from(concat!(include_str!("forms.gltf"), "\0"));
        input.extend((0..32_u8).flat_map(|step| (f32::from(step) / 15.0).to_le_bytes()));
        formats::load(
            &Source::from_bytes("forms.glb", glb::join(&input).unwrap()),
            &OpenOptions::default(),
            &[],
        )?;
        self.add("gltf", &input)?;
        // Each of these has one oddity of real files, such as compression.
        for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../cli/tests/inputs"))? {
            self.add("gltf", &glb::split(&fs::read(entry?.path())?))?;
        }
        Ok(())
    }

    fn add_archives(&self) -> Result<()> {
        let members = scene::files(Format::Ff7).into_iter();
        let members = members.filter(|file| !file.name().ends_with(".csv"));
        let mut archive = Vec::new();
        lgp::write_new(
            &members
                .map(|file| (file.path, file.bytes.to_vec()))
                .collect(),
            &mut archive,
        )?;
        self.add("archives", &archive)?;
        self.add("archives", &scene::files(Format::Ff7Psx)[0].bytes)
    }

    /// Arbitrary values have the versions and oddities that authoring never writes.
    fn add_random(&self, number: usize) -> Result<()> {
        let noise: Vec<u8> = (0..1024).map(|at| hash((number, at)) as u8).collect();
        self.add("round_trip", &noise)?;
        self.add("fit", &noise)?;
        let input = || Unstructured::new(&noise);
        let files = [
            (Format::Ff7, ff7::Pack::arbitrary(&mut input())?.encode()?),
            (
                Format::Ff7Psx,
                ff7::Container::arbitrary(&mut input())?.encode()?,
            ),
            (
                Format::X8an,
                x8an::ClipFile::arbitrary(&mut input())?.encode()?,
            ),
            (
                Format::X8pc,
                x8an::ModelFile::arbitrary(&mut input())?.encode()?,
            ),
            (Format::Ala2, ala::Clip::arbitrary(&mut input())?.encode()?),
            (Format::Acl, acl::Clip::arbitrary(&mut input())?.encode()?),
        ];
        files.into_iter().try_for_each(|(format, bytes)| {
            let file = Source::from_bytes(format.usual_name("random"), bytes);
            self.add_files(target_for(format), &[file])
        })
    }

    /// A real file goes to the target that its format or its extension calls for.
    fn add_real(&self, path: &Path) -> Result<()> {
        if path.is_dir() {
            return fs::read_dir(path)?.try_for_each(|entry| self.add_real(&entry?.path()));
        }
        let file = Source::from_bytes(path, fs::read(path)?);
        match (formats::detect(&file), file.name().rsplit_once('.')) {
            (Some(Format::Gltf), _) => self.add("gltf", &glb::split(&file.bytes)),
            (Some(format), _) => self.add_files(target_for(format), &[file]),
            (_, Some((_, "lgp"))) => self.add("archives", &file.bytes),
            (_, Some((_, "alo"))) => self.add("ala", &file.bytes),
            // FF7's skeletons and meshes
            (_, None) => self.add("ff7", &file.bytes),
            _ => Ok(()),
        }
    }

    /// Adds a file of clips and those that go with it, together and one by one.
    fn add_files(&self, target: &str, files: &[Source]) -> Result<()> {
        let names: Vec<_> = files.iter().map(Source::name).collect();
        let contents = files.iter().map(|file| &*file.bytes);
        let together = folder::join(names.iter().map(String::as_str).zip(contents));
        self.add("documents", &together)?;
        self.add("any", &unpacked(&files[0].bytes)?)?;
        (files.iter()).try_for_each(|file| self.add(target, &unpacked(&file.bytes)?))
    }

    fn add(&self, target: &str, input: &[u8]) -> Result<()> {
        let folder = self.0.join(target);
        fs::create_dir_all(&folder)?;
        if input.len() <= LONGEST_SEED {
            fs::write(folder.join(format!("seed-{:016x}", hash(input))), input)?;
        }
        Ok(())
    }
}

fn target_for(format: Format) -> &'static str {
    match format {
        Format::Ff7 | Format::Ff7Psx => "ff7",
        Format::X8an | Format::X8pc => "x8an",
        Format::Ala1 | Format::Ala2 => "ala",
        _ => "acl",
    }
}

fn unpacked(file: &[u8]) -> Result<Vec<u8>> {
    if !lzs::recognize(file) {
        return Ok(file.into());
    }
    Ok(lzs::unpack(file, &mut vec![0; lzs::unpacked_len(file)?])?.into())
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
