//! Single files. They come from the encoders alone, since every run pays for the code that is linked.

use super::{Seeds, noise};
use crate::scene::arm;
use crate::textured::psx_mesh;
use anyhow::{Result, ensure};
use libfuzzer_sys::arbitrary::{Arbitrary, Unstructured};
use ossicle as view;
use ossicle::ff7::lzs;
use ossicle::x8an::SECTOR_LEN;
use ossicle_encoders::{self as owned, Authored, Axes, Error, Tolerance};

/// The files of every format that hold clips.
pub fn clips() -> Seeds {
    let mut files = [ff7()?, x8an()?, ala()?, acl()?].concat();
    files.retain(|file| view::any::File::parse(file).is_ok());
    Ok(files)
}

/// Packs, containers, a skeleton and meshes.
pub fn ff7() -> Seeds {
    use owned::ff7::{Container, Pack, Platform, author};
    let authored = |platform| author(&arm(Axes::FF7), platform, Tolerance::default());
    let mut seeds = files(authored(Platform::Pc)?);
    let enemy = unpacked(&authored(Platform::Psx)?.animations[0])?;
    let textured = with_textured_mesh(&enemy)?;
    seeds.extend([enemy, textured.encode()?, crate::textured::pc_mesh()]);
    Ok([seeds, random(Pack::encode)?, random(Container::encode)?].concat())
}

/// A PlayStation model, packed or not, with one textured mesh in place of its own.
pub fn with_textured_mesh(file: &[u8]) -> Result<owned::ff7::Container> {
    let file = unpacked(file)?;
    let view = view::ff7::Container::parse(&file)?;
    let mut container = owned::ff7::Container::decode(view)?;
    // The one mesh follows the bones.
    container.sections_before[0].truncate(4 + 8 * view.skeleton()?.bone_count());
    container.sections_before[0].extend(psx_mesh());
    Ok(container)
}

/// Clip files, and models with and without a packed clip.
pub fn x8an() -> Seeds {
    use owned::x8an::{ClipFile, Layout, ModelFile, author};
    let authored = |layout| author(&arm(Axes::X8AN), layout, Tolerance::default());
    let packed = with_packed_clip()?;
    let mut seeds = vec![
        authored(Layout::X8an)?.animations.remove(0),
        packed.repeat(2),
        packed,
    ];
    for models in random(ModelFile::encode)?
        .iter()
        .chain(&authored(Layout::X8pc)?.animations)
    {
        seeds.push(compact(models)?);
    }
    seeds.extend(random(ClipFile::encode)?);
    // libFuzzer lets inputs grow to 4 KB, or to the longest seed.
    seeds.retain(|seed| seed.len() <= 2 * SECTOR_LEN);
    Ok(seeds)
}

/// Clips of both versions, and a model.
pub fn ala() -> Seeds {
    use owned::ala::{Clip, Version, author};
    let authored = |version| author(&arm(Axes::ALA), version, Tolerance::default());
    let (one, two) = (
        authored(Version::One)?.animations,
        files(authored(Version::Two)?),
    );
    Ok([one, two, random(Clip::encode)?].concat())
}

/// Tracks with and without metadata, and both of Civilization VII's versions.
pub fn acl() -> Seeds {
    use owned::acl::{Clip, Layout, author};
    let mut seeds = random(Clip::encode)?;
    for layout in [Layout::Named, Layout::Bare, Layout::CivV0, Layout::CivV1] {
        seeds.extend(author(&arm(Axes::GLTF), layout, Tolerance::default())?.animations);
    }
    Ok(seeds)
}

/// A model whose first action plays a packed clip.
pub(super) fn with_packed_clip() -> Result<Vec<u8>> {
    use owned::x8an::{Clip, Layout, Model, author};
    let pair = author(&arm(Axes::X8AN), Layout::X8an, Tolerance::default())?;
    let model = pair.model.unwrap_or_default();
    let mut model = Model::decode(view::x8an::ModelFile::parse(&model)?.model(0)?)?;
    let clip = Clip::decode(view::x8an::Clip::parse(&pair.animations[0])?)?;
    model.animation.packed_clips.push(clip);
    let file = compact(&model.encode()?)?;
    let model = view::x8an::ModelFile::parse(&file)?.model(0)?;
    model.unpack_action(0, &mut [0; SECTOR_LEN])?;
    Ok(file)
}

/// The first model of an x8pc file, with no textures and its other chunks right after its
/// directory. The usual layout is mostly padding, on which a mutation is wasted.
pub(super) fn compact(file: &[u8]) -> Result<Vec<u8>> {
    const ENTRY_LEN: usize = 16;
    let model = view::x8an::ModelFile::parse(file)?.model(0)?;
    let (mut entries, mut data) = (vec![[SECTOR_LEN, 0, 0, 0]; 2], Vec::new());
    let start = ENTRY_LEN * (model.chunks().count() + 1);
    for chunk in model.chunks().skip(entries.len()) {
        entries.push([start + data.len(), chunk.len(), 0, 0]);
        data.extend(chunk);
    }
    entries.push([0; 4]);
    let words = entries.into_iter().flatten();
    let mut file = Vec::from_iter(
        words
            .flat_map(|word| (word as u32).to_be_bytes())
            .chain(data),
    );
    file.resize(file.len().next_multiple_of(SECTOR_LEN), 0);
    ensure!(view::x8an::ModelFile::recognize(&file));
    Ok(file)
}

pub(super) fn unpacked(file: &[u8]) -> Result<Vec<u8>> {
    if !lzs::recognize(file) {
        return Ok(file.into());
    }
    Ok(lzs::unpack(file, &mut vec![0; lzs::unpacked_len(file)?])?.into())
}

fn files(authored: Authored) -> Vec<Vec<u8>> {
    let meshes = authored.meshes.into_iter().map(|(_, mesh)| mesh);
    (authored
        .animations
        .into_iter()
        .chain(authored.model)
        .chain(meshes))
    .collect()
}

/// Arbitrary values have the versions and oddities that authoring never writes.
fn random<T: for<'a> Arbitrary<'a>>(encode: fn(&T) -> Result<Vec<u8>, Error>) -> Seeds {
    let file = |noise: Vec<u8>| Ok(encode(&T::arbitrary(&mut Unstructured::new(&noise))?)?);
    noise()?.into_iter().map(file).collect()
}
