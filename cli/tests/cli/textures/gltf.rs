//! A glTF file's base colour texture, in every other format.

use super::judge::{Front, previewed_quarters};
use super::*;
use ossicle_tools::Source;
use ossicle_tools::embed::{EmbedOptions, embed};

fn seen_as(file: &Gltf, format: &str) -> [Option<[u8; 3]>; 4] {
    let name = if format == "ala2" {
        "card.ala"
    } else {
        "card.bin"
    };
    Front::of(&converted(file, format, name), name).0.quarters()
}

#[test]
fn its_colours_reach_every_format_that_holds_meshes_and_its_holes_stay_open() {
    let mut masked = card();
    masked.json["materials"][0]["alphaMode"] = "MASK".into();
    for format in ["ala2", "ff7", "ff7-psx", "x8pc"] {
        assert_eq!(seen_as(&card(), format), QUARTERS.map(Some), "{format}");
        assert_eq!(
            seen_as(&masked, format),
            [Some(RED), Some(GREEN), Some(BLUE), None],
            "{format}"
        );
    }
}

#[test]
fn an_alo_names_a_tga_beside_it_that_holds_the_image() {
    let sandbox = converted(&card(), "ala2", "out/card.ala");
    let names = sandbox.names("out");
    let [_, _, name] = &names[..] else {
        panic!("{names:?}")
    };
    let (model, tga) = (
        sandbox.read("out/card.alo"),
        sandbox.read(format!("out/{name}")),
    );
    assert!(name.starts_with("face_") && model.windows(name.len()).any(|it| it == name.as_bytes()));
    assert_eq!(
        tga[..18],
        [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 4, 0, 32, 8]
    );
    let bottom_first = quarter_numbers(4).map(|quarter| QUARTERS[quarter ^ 2]);
    assert_eq!(
        tga[18..],
        Vec::from_iter(bottom_first.flat_map(|[r, g, b]| [b, g, r, 255]))
    );
}

#[test]
fn an_embedded_mesh_has_its_colours() {
    let mut options = EmbedOptions::default();
    options.has_mesh = true;
    let embedded = embed(&[Source::from_bytes("card.glb", card().glb())], &options).unwrap();
    let mesh = embedded.constants.mesh.unwrap();
    let colors = Vec::from_iter(mesh.view().triangles.iter().map(|triangle| triangle.colors));
    assert_eq!(
        colors,
        [0xF800, 0x07E0, 0x001F, 0xFFE0]
            .map(|color| [[color; 3]; 2])
            .concat()
    );
}

#[test]
fn the_factor_the_transform_and_the_sampler_are_honoured() {
    let with = |transform, wrap: u32| {
        let mut file = card();
        let used = &mut file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
        used["extensions"] = json!({"KHR_texture_transform": transform});
        (file.json["samplers"], file.json["textures"][0]["sampler"]) =
            (json!([{"wrapS": wrap}]), 0.into());
        seen_as(&file, "ff7").map(Option::unwrap)
    };
    let (repeat, clamp, mirror) = (10497, 33071, 33648);
    assert_eq!(
        with(json!({"offset": [0.5, 0]}), repeat),
        [GREEN, RED, YELLOW, BLUE]
    );
    assert_eq!(
        with(json!({"offset": [1, 0]}), clamp),
        [GREEN, GREEN, YELLOW, YELLOW]
    );
    assert_eq!(
        with(json!({"offset": [-1, 0]}), mirror),
        [GREEN, RED, YELLOW, BLUE]
    );
    assert_eq!(
        with(json!({"scale": [1, 0.5]}), repeat),
        [RED, GREEN, RED, GREEN]
    );
    // The extension's own example: u' = v and v' = 1 − u.
    let turned = json!({"offset": [0, 1], "rotation": std::f64::consts::FRAC_PI_2});
    assert_eq!(with(turned, repeat), [BLUE, RED, YELLOW, GREEN]);

    let mut tinted = card();
    tinted.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 0, 1, 1]);
    for format in ["ala2", "ff7"] {
        assert_eq!(seen_as(&tinted, format), [RED, [0; 3], BLUE, RED].map(Some));
    }
}

#[test]
fn an_image_file_is_read_only_from_the_folder_of_the_gltf_file() {
    let sandbox = Sandbox::new();
    sandbox.write("in/maps/my face.png", png());
    sandbox.write("in/cut.png", &png()[..40]);
    sandbox.write("secret.png", png());
    for (uri, expected, said) in [
        ("maps/my%20face.png", QUARTERS, ""),
        ("gone.png", [WHITE; 4], "not found are left out: `gone.png`"),
        ("cut.png", [WHITE; 4], "texture `cut.png` is left out"),
        (
            "../secret.png",
            [WHITE; 4],
            "only files inside the glTF file's own folder",
        ),
    ] {
        let mut file = card();
        file.json["images"] = json!([{"uri": uri}]);
        sandbox.write("in/card.glb", file.glb());
        assert_eq!(
            previewed_quarters(&sandbox, "in/card.glb"),
            expected,
            "{uri}"
        );
        let found = sandbox.line("preview in/card.glb -o card.gif").stderr;
        assert!(
            found.contains(said) && found.is_empty() == said.is_empty(),
            "{found}"
        );
    }
}
