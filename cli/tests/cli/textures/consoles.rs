//! FF7's TIM and TEX and the textures of an x8pc file.

use super::judge::{Front, previewed_quarters};
use super::*;
use ossicle::fixed::types::{I4F12, I16F16};
use ossicle_encoders::x8an::ModelFile;

const MAGENTA: [u8; 3] = [255, 0, 255];

fn psx_card() -> Sandbox {
    let sandbox = converted(&card(), "ff7-psx", "card.bin");
    let old = sandbox.read("card.bin");
    let container = ossicle::ff7::Container::parse(&old).unwrap();
    let mut sections = Vec::from_iter(container.sections().map(Vec::from));
    // The one mesh follows the bones.
    let table_len = 4 + 8 * container.skeleton().unwrap().bone_count();
    sections[0].truncate(table_len);
    sections[0].extend(textured::psx_mesh());
    *sections.last_mut().unwrap() = textured::tim();
    let mut table = vec![sections.len() as u32, 4 + 4 * sections.len() as u32];
    for section in &sections[..sections.len() - 1] {
        table.push(table.last().unwrap() + section.len() as u32);
    }
    sandbox.write("card.bin", [longs(&table), sections.concat()].concat());
    sandbox
}

#[test]
fn a_playstation_decal_shows_in_front_of_its_polygon_and_that_through_its_holes() {
    let (sandbox, expected) = (psx_card(), [RED, GREEN, BLUE, MAGENTA]);
    let (front, said) = Front::of(&sandbox, "card.bin");
    assert_eq!((front.quarters(), &*said), (expected.map(Some), ""));
    assert_eq!(previewed_quarters(&sandbox, "card.bin"), expected);
    assert_eq!(front.file.json["samplers"][0]["magFilter"], 9728);
    sandbox
        .line("import export.glb --into card.bin -o back.bin")
        .fine();
    assert!(sandbox.read("back.bin") == sandbox.read("card.bin"));
}

#[test]
fn a_pc_mesh_takes_its_tex_file_with_or_without_a_palette() {
    for (file, last) in textured::tex_files()
        .into_iter()
        .zip([None, Some(YELLOW), None])
    {
        let sandbox = converted(&card(), "ff7", "rtda");
        let mesh = sandbox
            .names("")
            .into_iter()
            .find(|name| ("rtam".."rtck").contains(&&**name));
        sandbox.write(mesh.unwrap(), textured::pc_mesh());
        assert!(
            Front::of(&sandbox, "rtda")
                .1
                .contains("not found are left out: `rtad`")
        );
        sandbox.write("RTAD", file);
        assert_eq!(
            Front::of(&sandbox, "rtda").0.quarters(),
            [Some(RED), Some(GREEN), Some(BLUE), last]
        );
    }
}

/// An x8pc file whose one polygon has these corners of a square, from the top left and clockwise.
fn saturn_card(corners: [u16; 4], direction: u16) -> Sandbox {
    let sandbox = converted(&card(), "x8pc", "card.bin");
    let old = sandbox.read("card.bin");
    let mut file = ModelFile::decode(ossicle::x8an::ModelFile::parse(&old).unwrap()).unwrap();
    let model = &mut file.models[0];
    (model.textures, model.pixels) = textured::saturn_textures();
    let mesh = &mut model.meshes.body[0];
    mesh.vertices = [[0, 0, 0], [16, 0, 0], [16, 16, 0], [0, 16, 0]]
        .map(|it| it.map(I16F16::from_num))
        .into();
    mesh.normals = vec![[I4F12::ZERO; 3]; 4];
    mesh.polygons.truncate(1);
    let polygon = &mut mesh.polygons[0];
    (
        polygon.vertices,
        polygon.attributes.texture,
        polygon.attributes.direction,
    ) = (corners, 1, direction);
    sandbox.write("card.bin", file.encode().unwrap());
    sandbox
}

#[test]
fn a_saturn_texture_covers_its_quad_and_is_flipped_by_its_direction() {
    let [red, green, blue] = [RED, GREEN, BLUE].map(Some);
    // The quad starts at the top right, since it must wind counter-clockwise.
    for (direction, expected) in [
        (0x02, [green, red, None, blue]),
        (0x12, [red, green, blue, None]),
        (0x22, [None, blue, green, red]),
    ] {
        let sandbox = saturn_card([1, 0, 3, 2], direction);
        assert_eq!(Front::of(&sandbox, "card.bin").0.quarters(), expected);
        assert_eq!(
            previewed_quarters(&sandbox, "card.bin"),
            expected.map(|it| it.unwrap_or(WHITE))
        );
    }
}

#[test]
fn a_saturn_triangle_shows_the_whole_of_its_texture() {
    // The texture's top edge is squeezed into the top left corner.
    let (front, _) = Front::of(&saturn_card([0, 0, 3, 2], 0x12), "card.bin");
    let points = [[0.05, 0.4], [0.33, 0.4], [0.2, 0.9], [0.7, 0.9]];
    assert_eq!(
        points.map(|point| front.at(point)),
        [Some(RED), Some(GREEN), Some(BLUE), None]
    );
}
