//! Folders, archives and glTF files.

use super::Seeds;
use super::clips::{clips, compact, unpacked, with_packed_clip};
use crate::{folder, glb, scene, wrappers};
use anyhow::{Context, Result};
use ossicle_encoders::{Axes, Rig, acl, ff7};
use ossicle_tools::document::OpenOptions;
use ossicle_tools::export::{export, usual_scale};
use ossicle_tools::{Format, Source, formats, lgp};
use std::fs;

/// The glTF files of the command line's tests that are longer than this add only length.
const LONGEST_GLTF: usize = 6 << 10;

/// An LGP archive, and an LZS file.
pub fn archives() -> Seeds {
    let members = scene::files(Format::Ff7).into_iter();
    let members = members.filter(|file| !file.name().ends_with(".csv"));
    let members = members.map(|file| (file.path, file.bytes.to_vec()));
    let mut archive = Vec::new();
    lgp::write_new(&members.collect(), &mut archive)?;
    Ok(vec![
        archive,
        scene::files(Format::Ff7Psx)[0].bytes.to_vec(),
    ])
}

/// Each kind of folder for each kind of work, and single files for one. The first byte chooses the
/// work, and the next ones its options.
pub fn documents(work_count: u8) -> Seeds {
    let seed = |work: u8, number: u8, files: &[u8]| {
        [&[work, number, number / 2, 2, 1, 0, 1, 0], files].concat()
    };
    let mut folders = Vec::from(Format::GAMES.map(scene::files));
    // With its model first, a folder is opened as that.
    folders.push(scene::files(Format::Ala2));
    folders.last_mut().unwrap().swap(0, 1);
    folders.extend(wrapped()?.map(|file| vec![file]));
    let mut seeds = Vec::new();
    for (files, number) in folders.into_iter().zip(0..) {
        let joined = joined(&files)?;
        seeds.extend((0..work_count).map(|work| seed(work, number, &joined)));
    }
    for (file, number) in clips()?.iter().zip(0..) {
        seeds.push(seed(
            number % work_count,
            number,
            &folder::join([("clip", &file[..])]),
        ));
    }
    Ok(seeds)
}

/// What we write, and what only other tools do.
pub fn gltf() -> Seeds {
    let arm = ossicle_tools::gltf::write(&scene::arm(Axes::GLTF))?;
    let mut seeds = vec![glb::split(&arm), arm];
    for format in Format::GAMES {
        let document = formats::open(&scene::files(format)[0], &OpenOptions::default())?;
        let takes = document.takes(&[])?.selected(&[])?;
        let exported = export(&*document, &takes, usual_scale(format), "".as_ref())?;
        seeds.push(glb::split(&exported.files[0].1));
    }

    // Splines, sparse and integer accessors, strips and fans.
    let mut forms = Vec::from(concat!(include_str!("forms.gltf"), "\0"));
    forms.extend((0..32_u8).flat_map(|step| (f32::from(step) / 15.0).to_le_bytes()));
    load(&Source::from_bytes("forms.glb", glb::join(&forms).unwrap()))?;
    seeds.push(forms);

    let draco = glb::around_draco(glb::draco_stream()).context("draco.glb has changed")?;
    load(&Source::from_bytes("draco.glb", draco))?;
    seeds.push(glb::draco_stream().into());

    // Each of these has one oddity of real files.
    let inputs = concat!(env!("CARGO_MANIFEST_DIR"), "/../cli/tests/inputs");
    for entry in fs::read_dir(inputs)? {
        let file = fs::read(entry?.path())?;
        seeds.extend((file.len() <= LONGEST_GLTF).then(|| glb::split(&file)));
    }
    seeds.extend(meshopt_variants(&fs::read(format!(
        "{inputs}/meshopt.glb"
    ))?)?);
    Ok(seeds)
}

/// The file with each filter and the other mode of indices, whose names a mutation would not find.
fn meshopt_variants(file: &[u8]) -> Seeds {
    let input = glb::split(file);
    let (json, buffer) = input.split_at(input.iter().position(|&byte| byte == 0).unwrap());
    let json = str::from_utf8(json)?;
    let filters = [
        ("OCTAHEDRAL", 4),
        ("QUATERNION", 8),
        ("EXPONENTIAL", 16),
        ("COLOR", 8),
    ];
    let filtered = filters.map(|(filter, stride)| {
        let view = format!(r#""byteStride":{stride},"count""#);
        json.replacen(&view, &format!(r#""filter":"{filter}",{view}"#), 1)
    });
    let variants = filtered
        .into_iter()
        .chain([json.replace("TRIANGLES", "INDICES")]);
    let seed = |variant: String| {
        anyhow::ensure!(variant != json, "meshopt.glb has no such view");
        Ok([variant.as_bytes(), buffer].concat())
    };
    variants.map(seed).collect()
}

/// The arm inside an overlay, packed in its model, and in an `.anm.pxd` with and without root motion.
fn wrapped() -> Result<[Source; 4]> {
    let enemy = unpacked(&scene::files(Format::Ff7Psx)[0].bytes)?;
    let enemy = ff7::Container::decode(ossicle::ff7::Container::parse(&enemy)?)?;
    let limit = ff7::Container::limit_break(vec![enemy.slots[0].clone(); 4]).encode()?;

    let arm = scene::arm(Axes::GLTF);
    let (bend, root) = (&arm.motions[0], Rig::new(arm.rig.bones()[..1].into())?);
    let stride = bend.of_bones(0..1);
    let stride = acl::fit(&root, &stride, Default::default())?
        .clip
        .encode()?;
    let body = &scene::files(Format::Acl)[0].bytes;

    let files = [
        (Format::Ff7Psx, wrappers::overlay(&limit)),
        (Format::X8pc, with_packed_clip()?),
        (Format::Pxd, wrappers::pxd(body, None)),
        (Format::Pxd, wrappers::pxd(body, Some(&stride))),
    ];
    let files =
        files.map(|(format, bytes)| Source::from_bytes(format.usual_name("wrapped"), bytes));
    files.iter().try_for_each(load)?;
    Ok(files)
}

/// `files` as one input, with none packed or padded.
fn joined(files: &[Source]) -> Result<Vec<u8>> {
    let mut named = Vec::new();
    for file in files {
        let bytes = match formats::detect(file) {
            Some(Format::Ff7Psx) => unpacked(&file.bytes)?,
            Some(Format::X8pc) => compact(&file.bytes)?,
            _ => file.bytes.to_vec(),
        };
        named.push((file.name(), bytes));
    }
    Ok(folder::join(
        named.iter().map(|(name, bytes)| (&**name, &**bytes)),
    ))
}

/// A seed that does not open would test nothing.
fn load(file: &Source) -> Result<()> {
    formats::load(file, &OpenOptions::default(), &[])?;
    Ok(())
}
