//! The textures, shaders and levels of detail of an `.alo` model.

use super::judge::{Front, previewed_quarters};
use super::*;
use textured::{dds, dxt, tga};

const CONTAINER: u32 = 1 << 31;
const MATERIAL: u32 = 0x1_0100;

fn chunk(id: u32, flag: u32, payload: &[u8]) -> Vec<u8> {
    [&longs(&[id, payload.len() as u32 | flag]), payload].concat()
}

fn parameter(id: u32, name: &str, value: &[u8]) -> Vec<u8> {
    let head = [
        &[1, name.len() as u8 + 1],
        name.as_bytes(),
        &[0, 2, value.len() as u8],
    ]
    .concat();
    chunk(id, 0, &[&head, value].concat())
}

/// `chunks` with `material` inside each of its materials.
fn with_material(mut chunks: &[u8], material: &[u8]) -> Vec<u8> {
    let mut edited = Vec::new();
    while let [id, size, ..] = chunks.as_chunks().0 {
        let [id, size] = [id, size].map(|it| u32::from_le_bytes(*it));
        let (payload, rest) = chunks[8..].split_at((size & !CONTAINER) as usize);
        edited.extend(match size & CONTAINER {
            _ if id == MATERIAL => chunk(id, CONTAINER, material),
            0 => chunk(id, 0, payload),
            _ => chunk(id, CONTAINER, &with_material(payload, material)),
        });
        chunks = rest;
    }
    edited
}

/// The card as `Art/Models/card.ala`, drawn by `shader` with `texture` and a blue team colour.
fn model(shader: &str, texture: &str) -> Sandbox {
    let sandbox = converted(&card(), "ala2", "Art/Models/card.ala");
    let material = [
        chunk(0x1_0101, 0, format!("{shader}\0").as_bytes()),
        parameter(
            0x1_0106,
            "Colorization",
            &longs(&[0.0, 0.0, 1.0, 1.0].map(f32::to_bits)),
        ),
        parameter(0x1_0105, "BaseTexture", format!("{texture}\0").as_bytes()),
    ];
    let path = "Art/Models/card.alo";
    sandbox.write(path, with_material(&sandbox.read(path), &material.concat()));
    sandbox
}

fn front(sandbox: &Sandbox) -> (Front, String) {
    Front::of(sandbox, "Art/Models/card.ala")
}

#[test]
fn every_kind_of_image_is_found_in_any_case_and_under_the_other_extension() {
    let blue_first = QUARTERS.map(|[red, green, blue]| [blue, green, red]);
    for (place, image) in [
        (
            "Models/Hull.TGA",
            tga(blue_first.map(|[b, g, r]| [b, g, r, 0])),
        ),
        ("TEXTURES/HULL.DDS", dxt(8, b"DXT1", &[])),
        ("TEXTURES/HULL.DDS", dxt(7, b"DXT3", &[0; 8])),
        ("textures/hull.tga", dxt(8, b"DXT5", &[0; 8])),
        (
            "Textures/hull.dds",
            dds(
                2,
                [0x40, 0, 24, 0xFF_0000, 0xFF00, 0xFF, 0],
                blue_first.as_flattened(),
            ),
        ),
        (
            "Textures/hull.dds",
            dds(
                2,
                [0x40, 0, 16, 0xF800, 0x7E0, 0x1F, 0],
                &longs(&[0x07E0_F800, 0xFFE0_001F]),
            ),
        ),
    ] {
        let sandbox = model("RSkinGloss.fx", "hULL.tga");
        sandbox.write(format!("Art/{place}"), image);
        let (front, said) = front(&sandbox);
        assert_eq!(
            (front.quarters(), &*said),
            (QUARTERS.map(Some), ""),
            "{place}"
        );
        assert_eq!(
            previewed_quarters(&sandbox, "Art/Models/card.ala"),
            QUARTERS
        );
    }
}

#[test]
fn the_shader_says_what_alpha_means() {
    for (shader, mode, expected) in [
        ("MeshGloss.fx", None, [40, 80, 120, 255]),
        ("RSkinGlossColorize.fx", None, [32, 64, 120, 255]),
        ("MeshAlpha.fx", Some("BLEND"), [40, 80, 120, 51]),
        ("Tree.fx", Some("MASK"), [40, 80, 120, 0]),
        ("MeshAdditive.fx", Some("BLEND"), [85, 170, 255, 120]),
    ] {
        let sandbox = model(shader, "hull.tga");
        sandbox.write("Art/Textures/hull.tga", tga([[120, 80, 40, 51]; 4]));
        let (front, _) = front(&sandbox);
        let found_mode = front.file.json["materials"][0]["alphaMode"].as_str();
        assert_eq!(
            (found_mode, front.texel(0, [0.0; 2])),
            (mode, expected),
            "{shader}"
        );
    }
}

#[test]
fn a_missing_texture_is_said_once_and_its_name_leads_nowhere_else() {
    for name in ["../hull.dds", "..\\hull.dds", "../Other/hull.dds"] {
        let sandbox = model("RSkinGloss.fx", name);
        sandbox.write("Art/hull.dds", dxt(8, b"DXT1", &[]));
        sandbox.write("Art/Other/hull.dds", dxt(8, b"DXT1", &[]));
        sandbox.write(
            "Art/Models/card_idle_00.ala",
            sandbox.read("Art/Models/card.ala"),
        );
        assert!(front(&sandbox).0.file.json["images"].is_null());
        for command in [
            "export Art -o glb",
            "preview Art -o page",
            "convert Art --to x8pc -o x8",
        ] {
            let said = sandbox.line(command).fine().stderr;
            assert_eq!(
                said.matches("not found are left out: `hull.dds`").count(),
                1,
                "{said}"
            );
        }
    }
}

#[test]
fn a_huge_image_is_refused_by_its_header_and_only_where_it_is_needed() {
    let mut huge_tga = tga([[0; 4]; 4]);
    huge_tga[12..16].fill(0xFF);
    for image in [dxt(8193, b"DXT1", &[]), huge_tga] {
        let sandbox = model("RSkinGloss.fx", "hull.dds");
        sandbox.write("Art/Textures/hull.dds", image);
        let run = |command: &str| sandbox.line(&command.replace("FILE", "Art/Models/card.ala"));
        run("export FILE -o a.glb").refused("pixels in an image is past the limit of 67108864");
        for command in [
            "info FILE",
            "convert FILE --to acl -o a.acl",
            "embed FILE --to ff7 --lang c -o a.h",
        ] {
            run(command).fine();
        }
    }
}

#[test]
fn a_damaged_image_is_named_and_left_out() {
    let sandbox = model("RSkinGloss.fx", "hull.dds");
    for image in [
        dxt(16, b"DXT1", &[]),
        dxt(0, b"DXT1", &[]),
        dxt(8, b"ATI2", &[]),
        dds(2, [0; 7], &[]),
        vec![],
    ] {
        sandbox.write("Art/Textures/hull.dds", image);
        let (front, said) = front(&sandbox);
        assert!(
            front.file.json["images"].is_null()
                && said.contains("texture `hull.dds` is left out: "),
            "{said}"
        );
    }
}

#[test]
fn only_the_finest_level_of_the_undamaged_model_is_exported() {
    let names = [
        "hull_LOD0",
        "hull_lod10",
        "hull_LOD2",
        "gun",
        "wing_ALT0_LOD10",
        "wing_ALT1_LOD10",
    ];
    let mut file = card();
    let primitives = file.json["meshes"][0]["primitives"].clone();
    file.json["meshes"] = names
        .map(|name| json!({"name": name, "primitives": primitives}))
        .into();
    file.json["nodes"] = (0..names.len()).map(|mesh| json!({"mesh": mesh})).collect();
    file.json["scenes"][0]["nodes"] = (0..names.len()).collect();
    let (front, _) = front(&converted(&file, "ala2", "Art/Models/card.ala"));
    let meshes = front.file.json["meshes"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(meshes.map(|mesh| &mesh["name"])),
        ["hull_lod10", "gun", "wing_ALT0_LOD10"]
    );
}
