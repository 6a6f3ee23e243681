//! Any bytes as a model's texture: TIM, TEX, x8pc, or DDS, TGA, PNG and JPEG for `.alo` and glTF.
//! The first byte chooses the model.
//!
//! An image is read or else noted, costs the model no triangle, and keeps its pixels when written.

#![no_main]

use anyhow::{Result, ensure};
use image::codecs::tga::TgaEncoder;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use ossicle_encoders::glam::DVec3;
use ossicle_encoders::{Alpha, Axes, Character, Image, Mesh, Motion, Rig, Texture, Trs, Vertex};
use ossicle_encoders::{bake_textures, x8an};
use ossicle_fuzz::seeds::{Seeds, with_textured_mesh};
use ossicle_fuzz::{glb, start, textured};
use ossicle_tools::convert::{ConvertOptions, create};
use ossicle_tools::document::OpenOptions;
use ossicle_tools::error::Cause;
use ossicle_tools::{Document, Format, Note, Source, Textures, formats};
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::LazyLock;

const HOLDERS: [Format; 5] = [
    Format::Ff7Psx,
    Format::Ff7,
    Format::X8pc,
    Format::Ala2,
    Format::Gltf,
];
/// An x8pc image starts with this much of a texture table, and its pixels follow.
const TABLE_LEN: usize = 36;

type Files = Vec<(PathBuf, Vec<u8>)>;

/// A card in each format.
static CARDS: LazyLock<[Files; HOLDERS.len()]> =
    LazyLock::new(|| HOLDERS.map(|format| written(&card(), format).unwrap()));

libfuzzer_sys::fuzz_target!(init: start(seeds), |input: &[u8]| {
    if let Some((&holder, image)) = input.split_first() {
        let _ = check(holder.into(), image);
    }
});

/// Fails if the image is not read.
fn check(holder: usize, image: &[u8]) -> Result<()> {
    // A container's last section also tells what kind of container it is.
    let document = open(&holding(holder % HOLDERS.len(), image)?)?;
    let (plain, _) = model(&*document, Textures::Skip).unwrap();
    let (character, notes) = model(&*document, Textures::Read).inspect_err(assert_past_limit)?;
    character.check().unwrap();
    let triangles = |it: &Character| {
        it.meshes
            .iter()
            .map(|mesh| mesh.triangles.len())
            .sum::<usize>()
    };
    assert_eq!(triangles(&character), triangles(&plain));
    let is_noted =
        |note: &Note| matches!(note, Note::UnreadableTexture(..) | Note::MissingTextures(_));
    let read = pixels(&character);
    assert_eq!(read.is_none(), notes.iter().any(is_noted));
    ensure!(read.is_some(), "{notes:?}");

    for mesh in bake_textures(&character.meshes).iter() {
        mesh.check(&character.rig).unwrap();
    }
    let mut card = card();
    let texture = character.meshes.into_iter().find_map(|mesh| mesh.texture);
    card.meshes[0].texture = texture.map(|it| Texture::new(it.image, it.alpha));
    let format = [Format::Gltf, Format::Ala2][holder / HOLDERS.len() % 2];
    let files = written(&card, format).inspect_err(assert_past_limit)?;
    let (again, _) = model(&*open(&files).unwrap(), Textures::Read).unwrap();
    assert!(pixels(&again) == read, "the pixels changed in {format}");
    Ok(())
}

/// An image within the limit on pixels may still pass the one on a file's bytes.
fn assert_past_limit(error: &ossicle_tools::Error) {
    assert!(matches!(error.cause(), Cause::PastLimit(..)), "{error}");
}

/// The files of a card that shows `image`.
fn holding(holder: usize, image: &[u8]) -> Result<Files> {
    let mut files = CARDS[holder].clone();
    let mut set = |extension: &str, bytes| {
        let is_it = |path: &PathBuf| path.extension().is_some_and(|it| it == extension);
        files.iter_mut().find(|(path, _)| is_it(path)).unwrap().1 = bytes;
    };
    let own = &CARDS[holder][0].1;
    match HOLDERS[holder] {
        Format::Ff7Psx => {
            let mut container = with_textured_mesh(own)?;
            *container.sections_after.last_mut().unwrap() = image.into();
            set("lzs", container.encode()?);
        }
        Format::Ff7 => {
            set("p00", textured::pc_mesh());
            files.push(("card.t01".into(), image.into()));
        }
        Format::X8pc => {
            let mut model = x8an::Model::decode(ossicle::x8an::ModelFile::parse(own)?.model(0)?)?;
            let (table, pixels) = image.split_at(image.len().min(TABLE_LEN));
            (model.textures, model.pixels) = (table.into(), pixels.into());
            let polygons = &mut model.meshes.body[0].polygons;
            *polygons = vec![polygons[0]; 2];
            for (polygon, texture) in polygons.iter_mut().zip(0..) {
                (polygon.attributes.texture, polygon.attributes.direction) = (texture, 2);
            }
            set("x8pc", model.encode()?);
        }
        Format::Ala2 => set("tga", image.into()),
        _ => {
            let json = include_str!("card.gltf").replace("\"IMAGE_LEN\"", &image.len().to_string());
            let corners =
                textured::longs(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_bits));
            set(
                "glb",
                glb::join(&[json.as_bytes(), b"\0", &corners, image].concat()).unwrap(),
            );
        }
    }
    Ok(files)
}

/// One textured triangle on one bone.
fn card() -> Character {
    let image = Image::new("face".into(), 1, vec![[u8::MAX; 4]]).unwrap();
    let mut mesh = Mesh::named("card");
    mesh.vertices
        .extend(DVec3::AXES.map(|axis| Vertex::rigid(axis, [u8::MAX; 3], 0)));
    mesh.triangles.push([0, 1, 2]);
    mesh.texture = Some(Texture::new(image, Alpha::Blend));
    let mut card = Character::new(Rig::unparented(1), Axes::GLTF);
    card.meshes.push(mesh);
    card.motions
        .push(Motion::from_fn(30.0, 1, 1, |_, _| Trs::IDENTITY));
    card
}

fn written(character: &Character, format: Format) -> ossicle_tools::Result<Files> {
    let path = format.usual_name("card");
    Ok(create(character, format, path.as_ref(), &ConvertOptions::default())?.files)
}

fn open(files: &Files) -> ossicle_tools::Result<Box<dyn Document>> {
    formats::open(
        &Source::together(files).next().ok_or(Cause::NothingToPlay)?,
        &OpenOptions::default(),
    )
}

fn model(
    document: &dyn Document,
    textures: Textures,
) -> ossicle_tools::Result<(Character, Vec<Note>)> {
    let mut notes = Vec::new();
    let character =
        document.character_with(&document.takes(&[])?.with([]), textures, &mut notes)?;
    Ok((character, notes))
}

/// The size of the first texture, and its pixels as they show.
fn pixels(character: &Character) -> Option<([usize; 2], Vec<[u8; 4]>)> {
    let Texture { image, alpha, .. } = character
        .meshes
        .iter()
        .find_map(|mesh| mesh.texture.as_ref())?;
    Some((
        image.size(),
        image
            .pixels()
            .iter()
            .map(|&pixel| alpha.resolve(pixel))
            .collect(),
    ))
}

fn seeds() -> Seeds {
    let (table, pixels) = textured::saturn_textures();
    let images = [
        vec![textured::tim()],
        textured::tex_files().into(),
        vec![[table, pixels].concat()],
        standard_images()?,
        standard_images()?,
    ];
    let mut seeds = Vec::new();
    for (holder, images) in images.into_iter().enumerate() {
        for image in images {
            // A seed whose image is not read would test nothing.
            check(holder, &image)?;
            seeds.push([&[holder as u8], &image[..]].concat());
        }
    }
    Ok(seeds)
}

fn standard_images() -> Seeds {
    let mut files = vec![
        textured::tga([[120, 80, 40, 51]; 4]),
        textured::dxt(8, b"DXT1", &[]),
        textured::dxt(7, b"DXT3", &[0; 8]),
        textured::dxt(8, b"DXT5", &[0; 8]),
        textured::dds(2, [0x40, 0, 16, 0xF800, 0x7E0, 0x1F, 0], &[0x5A; 8]),
    ];
    let image = DynamicImage::from(RgbaImage::from_fn(4, 4, |x, y| {
        Rgba([60 * x as u8, 60 * y as u8, 0, 200])
    }));
    for (image, format) in [
        (image.clone(), ImageFormat::Png),
        (image.to_luma16().into(), ImageFormat::Png),
        (image.to_rgb8().into(), ImageFormat::Jpeg),
    ] {
        let mut file = Cursor::new(Vec::new());
        image.write_to(&mut file, format)?;
        files.push(file.into_inner());
    }
    let mut run_lengths = Vec::new();
    image.write_with_encoder(TgaEncoder::new(&mut run_lengths))?;
    files.push(run_lengths);
    Ok(files)
}
