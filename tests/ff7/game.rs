//! Real files against what the game's own routines make of them.

use crate::common::*;
use ossicle::ff7::{Clip, Container, Corner, Kind, Pack, PcMesh, Skeleton, Slot, lzs};
use ossicle::fixed::types::I4F12;
use ossicle::math::psx::Matrix;
use ossicle_encoders::ff7 as owned;
use ossicle_test_support::{Corpus, corpus};
use std::cell::OnceCell;
use std::collections::HashMap;

type Row = HashMap<String, String>;

struct File {
    unpacked: Vec<u8>,
    pc_skeleton: Option<Vec<u8>>,
    inferred_bone_count: OnceCell<usize>,
}

impl File {
    fn read(corpus: &Corpus, name: &str) -> Self {
        let mut unpacked = corpus.read(name);
        if lzs::recognize(&unpacked) {
            let mut buffer = vec![0; lzs::unpacked_len(&unpacked).unwrap()];
            unpacked = lzs::unpack(&unpacked, &mut buffer).unwrap().into();
        }
        let skeleton = match name.strip_suffix("da") {
            Some(prefix) => Some(format!("{prefix}aa")),
            None => name.ends_with(".a00").then(|| "derived/rtaa".into()),
        };
        Self {
            unpacked,
            pc_skeleton: skeleton.map(|name| corpus.read(name)),
            inferred_bone_count: OnceCell::new(),
        }
    }

    fn pack(&self) -> Option<Pack<'_>> {
        let skeleton = Skeleton::parse(self.pc_skeleton.as_ref()?).unwrap();
        Some(Pack::parse(&self.unpacked, skeleton).unwrap())
    }

    fn container(&self) -> Container<'_> {
        let container = Container::parse(&self.unpacked).unwrap();
        let infer = || {
            Container::infer(&self.unpacked)
                .unwrap()
                .skeleton()
                .unwrap()
                .bone_count()
        };
        match container.kind() {
            Kind::Limit => {
                container.with_skeleton(bones(*self.inferred_bone_count.get_or_init(infer)))
            }
            _ => container,
        }
    }

    fn skeleton(&self) -> Skeleton<'_> {
        (self.pack()).map_or_else(
            || self.container().skeleton().unwrap(),
            |pack| pack.skeleton(),
        )
    }

    fn slots(&self) -> Vec<Slot<'_>> {
        (self.pack()).map_or_else(
            || self.container().slots().collect(),
            |p| p.slots().collect(),
        )
    }

    fn clips(&self) -> Vec<(usize, Clip<'_>)> {
        let open = |(number, clip): (_, Result<_, _>)| (number, clip.unwrap());
        match self.pack() {
            Some(pack) => pack.clips().map(open).collect(),
            None => self.container().clips().map(open).collect(),
        }
    }

    fn clip(&self, row: &Row) -> Clip<'_> {
        let number = number(row, "clip") as usize;
        let clip = (self.pack()).map_or_else(|| self.container().clip(number), |p| p.clip(number));
        clip.unwrap()
    }
}

/// Calls `check` on each run of rows of `table` that agree in the file and in `columns`.
fn each_group(corpus: &Corpus, table: &str, columns: &[&str], check: impl Fn(&File, &[Row])) {
    let rows: Vec<Row> = corpus.table(&format!("expected/{table}.csv"));
    for rows in rows.chunk_by(|a, b| a["file"] == b["file"]) {
        let file = File::read(corpus, &rows[0]["file"]);
        (rows.chunk_by(|a, b| columns.iter().all(|&column| a[column] == b[column])))
            .for_each(|rows| check(&file, rows));
    }
}

fn number(row: &Row, column: &str) -> i64 {
    row[column].parse().unwrap()
}

#[track_caller]
fn expect(row: &Row, columns: &[(&str, &dyn ToString)]) {
    for (column, value) in columns {
        assert_eq!(value.to_string(), row[*column], "{column} of {row:?}");
    }
}

fn checksum(bytes: impl IntoIterator<Item = u8>) -> String {
    format!("{:08x}", crc32fast::hash(&Vec::from_iter(bytes)))
}

fn value_bytes(clip: &Clip<'_>) -> impl Iterator<Item = u8> + use<> {
    let frames = raw_frames(clip).unwrap().into_iter();
    let rows = frames.flat_map(|(translation, angles)| [translation].into_iter().chain(angles));
    rows.flatten().flat_map(i16::to_le_bytes)
}

#[test]
#[ignore = "needs the corpus"]
fn every_clip_decodes_as_in_the_game_and_encodes_to_its_own_bytes() {
    let corpus = corpus("ff7");
    for table in ["clips", "derived_clips"] {
        each_group(&corpus, table, &["clip"], |file, rows| {
            let (row, clip) = (&rows[0], file.clip(&rows[0]));
            let (header, values) = (clip.header(), owned::Clip::decode(clip).unwrap());
            let spare_bit_count = clip.survey(|_| ()).unwrap().spare_bit_count;
            let stated = header.stated_frame_count.map(|count| count.to_string());
            expect(
                row,
                &[
                    ("bones", &clip.bone_count()),
                    ("frames", &values.frame_count()),
                    ("stated", &stated.unwrap_or_default()),
                    ("key", &header.key.dropped_bits()),
                    ("size", &header.stream_len),
                    (
                        "bits",
                        &(8 * u32::from(header.stream_len) - u32::from(spare_bit_count)),
                    ),
                    ("spare", &values.choices.spare_bits),
                    ("long_codes", &values.choices.long_codes.len()),
                    ("tail", &clip.tail().len()),
                    ("crc32", &checksum(value_bytes(&clip))),
                ],
            );
            let slot = file.slots()[number(row, "clip") as usize];
            assert_eq!(values.encode().unwrap(), slot.bytes, "{row:?}");
        });
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_file_has_its_kind_and_slots_and_encodes_to_its_own_bytes() {
    let corpus = corpus("ff7");
    each_group(&corpus, "containers", &[], |file, rows| {
        let (kind, first_weapon, encoded) = if let Some(pack) = file.pack() {
            let values = owned::Pack::decode(pack).unwrap();
            ("pc".into(), pack.first_weapon_slot(), values.encode())
        } else {
            let container = file.container();
            let kind = match container.kind() {
                Kind::ArmedEnemy => "enemy".into(),
                kind => format!("{kind:?}").to_lowercase(),
            };
            let values = owned::Container::decode(container).unwrap();
            (kind, container.first_weapon_slot(), values.encode())
        };
        let clips = file.clips();
        let frames: u32 = clips
            .iter()
            .map(|(_, clip)| clip.frame_count().unwrap())
            .sum();
        expect(
            &rows[0],
            &[
                ("kind", &kind),
                ("bytes", &file.unpacked.len()),
                ("bytes_crc32", &checksum(file.unpacked.clone())),
                ("slots", &file.slots().len()),
                ("bones", &file.skeleton().bone_count()),
                ("first_weapon", &first_weapon),
                ("clips", &clips.len()),
                ("frames", &frames),
                (
                    "crc32",
                    &checksum(clips.iter().flat_map(|(_, clip)| value_bytes(clip))),
                ),
            ],
        );
        let (name, mut encoded) = (&rows[0]["file"], encoded.unwrap());
        if name.ends_with(".LZS") {
            encoded = owned::lzs::pack(&encoded).unwrap();
        }
        assert!(encoded == corpus.read(name), "{name}");
    });
}

#[test]
#[ignore = "needs the corpus"]
fn sampled_frames_hold_the_games_values() {
    each_group(&corpus("ff7"), "frames_sample", &["clip"], |file, rows| {
        let frames = raw_frames(&file.clip(&rows[0])).unwrap();
        for row in rows {
            let (translation, angles) = &frames[number(row, "frame") as usize];
            let [x, y, z] =
                usize::try_from(number(row, "bone")).map_or(translation, |at| &angles[at]);
            expect(row, &[("x", x), ("y", y), ("z", z)]);
        }
    });
}

#[test]
#[ignore = "needs the corpus"]
fn skeletons_have_their_parents_lengths_and_meshes() {
    each_group(&corpus("ff7"), "skeletons", &[], |file, rows| {
        assert_eq!(file.skeleton().bone_count(), rows.len());
        for (node, row) in file.skeleton().nodes().zip(rows) {
            let (parent, mesh) = (node.parent.map_or(-1, i32::from), u8::from(node.has_mesh));
            expect(
                row,
                &[
                    ("parent", &parent),
                    ("length", &node.length),
                    ("mesh", &mesh),
                ],
            );
        }
    });
}

#[test]
#[ignore = "needs the corpus"]
fn meshes_have_their_triangles_and_colours() {
    let corpus = corpus("ff7");
    each_group(&corpus, "meshes", &["part"], |file, rows| {
        let (row, (kind, index)) = (&rows[0], rows[0]["part"].split_at(1));
        let (vertices, triangles): (_, Result<Vec<_>, _>) = if row["file"].starts_with("derived") {
            let mesh = PcMesh::parse(&file.unpacked).unwrap();
            (mesh.vertex_count(), mesh.triangles().collect())
        } else {
            let find = if kind == "w" {
                Container::weapon_mesh
            } else {
                Container::mesh
            };
            let mesh = find(&file.container(), index.parse().unwrap())
                .unwrap()
                .unwrap();
            (mesh.vertex_count(), mesh.triangles().collect())
        };
        let bytes = |corner: Corner| {
            let position = corner
                .position
                .map(|value| value.to_num::<i16>().to_le_bytes());
            position.concat().into_iter().chain(corner.color)
        };
        let corners = triangles.unwrap().concat().into_iter();
        expect(
            row,
            &[
                ("vertices", &vertices),
                ("crc32", &checksum(corners.flat_map(bytes))),
            ],
        );
    });
}

#[test]
#[ignore = "needs the corpus"]
fn matrices_equal_the_consoles_bit_for_bit() {
    let corpus = corpus("ff7");
    let matrix = |row: &Row| Matrix {
        rotation: [0, 1, 2]
            .map(|r| [0, 1, 2].map(|c| I4F12::from_bits(number(row, &format!("m{r}{c}")) as i16))),
        translation: ["tx", "ty", "tz"].map(|column| number(row, column) as i32),
    };
    for table in ["fk_sample", "fk_live"] {
        each_group(&corpus, table, &[], |file, rows| {
            let mut actor = Matrix::IDENTITY;
            for row in rows {
                let Ok(node) = usize::try_from(number(row, "node")) else {
                    actor = matrix(row);
                    continue;
                };
                let clip = file.clip(row);
                let frame = clip
                    .raw_frames::<64>()
                    .unwrap()
                    .nth(number(row, "frame") as usize);
                let (frame, mut matrices) = (frame.unwrap().unwrap(), [Matrix::IDENTITY; 64]);
                (clip.skeleton().matrices(
                    &actor,
                    frame.translation(),
                    frame.angles(),
                    &mut matrices,
                ))
                .unwrap();
                assert_eq!(matrices[node], matrix(row), "{row:?}");
            }
        });
    }
}

#[test]
#[ignore = "needs the corpus"]
fn retiming_keeps_every_stored_number_of_clouds_clips() {
    let file = File::read(&corpus("ff7"), "models/CLOUD.LZS");
    for ((number, clip), factor) in file.clips().into_iter().flat_map(|c| [(c, 2), (c, 4)]) {
        let old = owned::Clip::decode(clip).unwrap();
        let new = old.retimed(factor, ossicle::Seam::Open).unwrap();
        assert!(
            new.clip.frames().step_by(factor as usize).eq(old.frames()),
            "clip {number}"
        );
        assert_eq!(new.notes, []);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_pack_that_the_pc_game_loads_decodes_and_encodes_to_its_own_bytes() {
    let corpus = corpus("ff7-pc");
    let rows: Vec<Row> = corpus.table("expected/packs.csv");
    assert_eq!(rows.len(), 242);
    for row in &rows {
        let bytes = corpus.read(&row["file"]);
        assert!(Pack::recognize(&bytes), "{row:?}");
        let pack = Pack::infer(&bytes).unwrap();
        let clips = Vec::from_iter(pack.clips().map(|(_, clip)| clip.unwrap()));
        let frames: u32 = clips.iter().map(|clip| clip.frame_count().unwrap()).sum();
        expect(
            row,
            &[
                ("slots", &pack.clip_count()),
                ("bones", &pack.skeleton().bone_count()),
                ("clips", &clips.len()),
                ("frames", &frames),
                ("crc32", &checksum(clips.iter().flat_map(value_bytes))),
            ],
        );
        let encoded = owned::Pack::decode(pack).unwrap().encode().unwrap();
        assert!(encoded == bytes, "{row:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_fourth_frame_of_a_pc_clip_has_the_playstations_angles() {
    let (pc, psx) = (corpus("ff7-pc"), corpus("ff7"));
    let mut rows: Vec<Row> = pc.table("expected/loops.csv");
    rows.retain(|row| row["mod"] != "other");
    let angles = |clip: Clip<'_>, step| {
        let frames = raw_frames(&clip).unwrap().into_iter().step_by(step);
        Vec::from_iter(
            frames
                .flat_map(|(_, angles)| angles)
                .flatten()
                .map(|angle| angle & 4095),
        )
    };
    for rows in rows.chunk_by(|a, b| a["pack"] == b["pack"]) {
        let (bytes, original) = (pc.read(&rows[0]["pack"]), File::read(&psx, &rows[0]["psx"]));
        let pack = Pack::parse(&bytes, original.skeleton()).unwrap();
        for row in rows {
            let clip = pack.clip(number(row, "clip") as usize).unwrap();
            assert!(angles(clip, 4) == angles(original.clip(row), 1), "{row:?}");
        }
    }
}
