//! FF7's TIM and TEX and the textures of an x8pc file, each written here byte by byte.

use super::judge::{Front, previewed_quarters};
use super::*;
use ossicle::fixed::types::{I4F12, I16F16};
use ossicle_encoders::x8an::ModelFile;

/// Red, green, blue and a hole.
const CONSOLE_QUARTERS: [u16; 4] = [0x801F, 0x83E0, 0xFC00, 0];
const MAGENTA: [u8; 3] = [255, 0, 255];

fn halves(values: &[u16]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

/// A decal on a magenta quad, in the second of two palettes.
fn psx_card() -> Sandbox {
    let sandbox = converted(&card(), "ff7-psx", "card.bin");
    let mesh = [
        // In order: the vertices; no textured triangles; a textured quad; no coloured triangles; a coloured quad.
        halves(&[
            32, 0, 0, 0, 0, 0, 400, 0, 0, 0, 0, 400, 0, 0, 400, 400, 0, 0,
        ]),
        halves(&[
            0,
            0,
            1,
            0,
            0,
            8,
            16,
            24,
            0x0000,
            481 << 6,
            0x0007,
            0x0700,
            0x0707,
            128,
        ]),
        halves(&[0, 0, 1, 0, 0, 8, 16, 24]),
        longs(&[0x38FF_00FF, 0xFF_00FF, 0xFF_00FF, 0xFF_00FF]),
    ];
    let mut palettes = [0x7FFF; 32];
    palettes[16..20].copy_from_slice(&CONSOLE_QUARTERS);
    let numbers = Vec::from_iter(quarter_numbers(8));
    let tim = [
        halves(&[0x10, 0, 8, 0, 76, 0, 0, 480, 16, 2]),
        halves(&palettes),
        halves(&[44, 0, 320, 0, 2, 8]),
        numbers
            .chunks(2)
            .map(|pair| (pair[0] | pair[1] << 4) as u8)
            .collect(),
    ];
    let old = sandbox.read("card.bin");
    let container = ossicle::ff7::Container::parse(&old).unwrap();
    let mut sections = Vec::from_iter(container.sections().map(Vec::from));
    // The one mesh follows the bones.
    let table_len = 4 + 8 * container.skeleton().unwrap().bone_count();
    sections[0].truncate(table_len);
    sections[0].extend(mesh.concat());
    *sections.last_mut().unwrap() = tim.concat();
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

/// A mesh file whose second group is a quad with texture 1, and coordinates past the image's edge.
fn pc_mesh() -> Vec<u8> {
    let floats = |values: &[u16]| {
        longs(&Vec::from_iter(
            values.iter().map(|&it| f32::from(it).to_bits()),
        ))
    };
    let (mut header, mut groups) = ([0; 32], [[0; 14]; 2]);
    (
        header[0], header[3], header[6], header[9], header[12], header[13],
    ) = (1, 5, 6, 2, 2, 2);
    groups[1] = [1, 0, 2, 1, 4, 0, 0, 0, 0, 0, 0, 2, 1, 1];
    [
        longs(&header),
        floats(&[0, 0, 0, 0, 0, 0, 400, 0, 0, 0, 400, 0, 400, 400, 0]),
        floats(&[9, 9, 9, 9, 1, 2, 2, 2, 1, 3, 2, 3]),
        longs(&[u32::MAX; 5 + 2]),
        halves(
            &[
                [0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0],
                [0, 1, 3, 2, 0, 0, 0, 0, 0, 0, 0, 0],
            ]
            .concat(),
        ),
        vec![0; 200],
        longs(groups.as_flattened()),
    ]
    .concat()
}

#[test]
fn a_pc_mesh_takes_its_tex_file_with_or_without_a_palette() {
    let tex = |fields: &[(usize, u32)], rest: &[u8]| {
        let mut header = [0; 59];
        let common = [(0, 1), (2, 1), (15, 2), (16, 2)];
        (common.iter().chain(fields)).for_each(|&(word, value)| header[word] = value);
        [&longs(&header), rest].concat()
    };
    let palette = longs(&[0xFFFF_FF00, 0xFFFF_0000, 0xFE00_FF00, 0xFF00_00FF]);
    let indexed = [(19, 1), (22, 4), (26, 1), (49, 255), (47, 1)];
    let direct = [(26, 2), (31, 0x1F), (32, 0x3E0), (33, 0x7C00)];
    for (file, last) in [
        (
            tex(&indexed, &[&palette[..], &[1, 2, 3, 0], &[1]].concat()),
            None,
        ),
        (
            tex(&indexed, &[&palette[..], &[1, 2, 3, 0], &[0]].concat()),
            Some(YELLOW),
        ),
        (tex(&direct, &halves(&CONSOLE_QUARTERS)), None),
    ] {
        let sandbox = converted(&card(), "ff7", "rtda");
        let mesh = sandbox
            .names("")
            .into_iter()
            .find(|name| ("rtam".."rtck").contains(&&**name));
        sandbox.write(mesh.unwrap(), pc_mesh());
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
    let words =
        |values: &[u16]| Vec::from_iter(values.iter().flat_map(|value| value.to_be_bytes()));
    let model = &mut file.models[0];
    model.textures = words(&[
        0, 20, 0, 2, 0, 192, 0, 0, 0, 0, 8, 4, 0, 0x104, 8, 8, 8, 0x108,
    ]);
    let pixels = [0xFFFF; 32]
        .into_iter()
        .chain(quarter_numbers(8).map(|it| CONSOLE_QUARTERS[it]));
    let runs = Vec::from_iter(
        Vec::from_iter(pixels)
            .chunks(16)
            .map(|run| [&[0], run].concat()),
    );
    model.pixels = words(&[runs.concat(), vec![0x8000, 0]].concat());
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
