//! Real clips, against tables that were computed from them in double precision.

use crate::common::{decode, sample, snapshot};
use ossicle::ala::{Bits, Bone, Clip, Fault, Keys, Version};
use ossicle::{Animation, Error, Position, Saturation, Visibility};
use ossicle_encoders::Trs;
use ossicle_test_support::{Corpus, corpus};
use std::collections::HashMap;

type Row = HashMap<String, String>;

/// The valid files, each with its row.
fn valid_files(corpus: &Corpus) -> impl Iterator<Item = (Row, Vec<u8>)> {
    let mut rows: Vec<Row> = corpus.table("expected/files.csv");
    rows.retain(|row| row["status"] == "ok");
    assert_eq!(rows.len(), 41);
    rows.into_iter()
        .map(|row| (row.clone(), corpus.read(&row["file"])))
}

fn checksum(clip: &Clip<'_>) -> u32 {
    let mut crc = crc32fast::Hasher::new();
    let header = [
        clip.frame_count(),
        clip.rate_bits(),
        clip.bone_count() as u32,
    ];
    crc.update(header.map(u32::to_le_bytes).as_flattened());
    for bone in clip.bones() {
        crc.update(&[bone.name(), &[0], &bone.index().to_le_bytes()].concat());
        for range in [bone.translation_range(), bone.scale_range()] {
            crc.update(range.offset.map(u32::to_le_bytes).as_flattened());
            crc.update(range.step.map(u32::to_le_bytes).as_flattened());
        }
        for frame in 0..clip.frame_count() {
            let vector =
                |keys: Option<Keys<'_, u16, 3>>| keys.map_or([0; 3], |it| it.get(frame).unwrap());
            let bit = |bits: Option<Bits<'_>>, usual| {
                bits.map_or(usual, |it| it.get(frame).unwrap().into())
            };
            let rotation = bone
                .rotations()
                .map_or(bone.default_rotation(), |it| it.get(frame));
            crc.update(
                vector(bone.translations())
                    .map(u16::to_le_bytes)
                    .as_flattened(),
            );
            crc.update(rotation.unwrap().map(i16::to_le_bytes).as_flattened());
            crc.update(vector(bone.scales()).map(u16::to_le_bytes).as_flattened());
            crc.update(&[bit(bone.visibility(), 1), bit(bone.steps(), 0)]);
        }
    }
    crc.finalize()
}

#[test]
#[ignore = "needs the corpus"]
fn headers_tracks_and_checksums_match() {
    let corpus = corpus("ala");
    for (row, file) in valid_files(&corpus) {
        let clip = Clip::parse(&file).unwrap();
        let count = |has: fn(&Bone<'_>) -> bool| clip.bones().filter(has).count().to_string();
        for (column, found) in [
            (
                "format",
                if clip.version() == Version::One {
                    "1"
                } else {
                    "2"
                }
                .into(),
            ),
            ("bones", clip.bone_count().to_string()),
            ("frames", clip.frame_count().to_string()),
            ("fps", clip.timeline().unwrap().rate.to_fixed().to_string()),
            (
                "translation_tracks",
                count(|bone| bone.translations().is_some()),
            ),
            ("rotation_tracks", count(|bone| bone.rotations().is_some())),
            ("scale_tracks", count(|bone| bone.scales().is_some())),
            (
                "visibility_tracks",
                count(|bone| bone.visibility().is_some()),
            ),
            ("step_tracks", count(|bone| bone.steps().is_some())),
            ("crc32", format!("{:08x}", checksum(&clip))),
        ] {
            assert_eq!(found, row[column], "{column} of {}", row["file"]);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_valid_file_comes_back_exactly_and_converts_as_expected() {
    let corpus = corpus("ala");
    for (row, file) in valid_files(&corpus) {
        let (name, clip) = (&row["file"], decode(&file));
        assert!(clip.encode().unwrap() == file, "{name}");
        let other = if clip.version == Version::One {
            Version::Two
        } else {
            Version::One
        };
        let converted = clip.converted(other).encode().unwrap();
        assert_eq!(
            converted.len().to_string(),
            row["converted_bytes"],
            "{name}"
        );
        assert_eq!(
            format!("{:08x}", crc32fast::hash(&converted)),
            row["converted_crc32"],
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_file_with_zeros_before_its_root_is_refused() {
    let file = corpus("ala").read("reject_zero_prefix.ala");
    assert_eq!(
        Clip::parse(&file).err(),
        Some(Error::Ala {
            fault: Fault::NotAClip,
            offset: 0
        })
    );
}

#[test]
#[ignore = "needs the corpus"]
fn saturation_is_reported_in_just_the_files_past_16_16_and_wide_samples_hold_them() {
    let corpus = corpus("ala");
    for (row, file) in valid_files(&corpus) {
        let clip = Clip::parse(&file).unwrap();
        let mut scratch = vec![0; clip.scratch_len()];
        let (mut cursor, mut saturation) =
            (clip.cursor(&mut scratch).unwrap(), Saturation::InRange);
        for frame in 0..clip.frame_count() {
            let found = snapshot(&mut cursor, Position::at_frame(frame));
            saturation |= found.saturation;
            assert_eq!(found.wide_saturation, Saturation::InRange);
            for (narrow, wide) in found.narrow.iter().zip(&found.wide) {
                let mut axes = narrow.translation.iter().zip(wide.narrow().0.translation);
                assert!(axes.all(|(a, b)| a.to_bits().abs_diff(b.to_bits()) <= 1));
            }
        }
        assert_eq!(
            saturation == Saturation::InRange,
            row["fits_q16_16"] == "1",
            "{}",
            row["file"]
        );
    }
}

/// Frame, bone, translation, rotation, scale and visibility.
type Sampled = (u32, usize, [f64; 3], [f64; 4], [f64; 3], u8);

#[test]
#[ignore = "needs the corpus"]
fn samples_match_to_half_a_unit_in_the_last_place() {
    let corpus = corpus("ala");
    for name in [
        "barge_die_f1",
        "grenade_idle",
        "mara_move",
        "radar_attack",
        "rifleman_move",
        "slave1_visibility",
        "stub_7_frames",
        "transport_permuted_small",
    ] {
        let file = corpus.read(format!("{name}.ala"));
        let clip = Clip::parse(&file).unwrap();
        let rows: Vec<Sampled> = corpus.table(&format!("expected/{name}.samples.csv"));
        assert_eq!(rows.len(), clip.bone_count() * clip.frame_count() as usize);
        for rows in rows.chunks(clip.bone_count()) {
            let found = sample(clip, Position::at_frame(rows[0].0));
            for &(_, bone, translation, rotation, scale, visible) in rows {
                let (narrow, wide) = (Trs::from(found.narrow[bone]), Trs::from(found.wide[bone]));
                let held = translation.map(|it| it.clamp(-32768.0, 32768.0 - 2_f64.powi(-16)));
                assert_close(narrow.translation.to_array(), held, 16);
                assert_close(narrow.rotation.to_array(), rotation, 14);
                assert_close(narrow.scale.to_array(), scale, 16);
                assert_close(wide.translation.to_array(), translation, 24);
                assert_close(wide.rotation.to_array(), rotation, 30);
                assert_close(wide.scale.to_array(), scale, 24);
                assert_eq!(found.shown[bone] == Visibility::Hidden, visible == 0);
            }
        }
    }
}

/// The tables have nine significant digits.
#[track_caller]
fn assert_close<const N: usize>(found: [f64; N], expected: [f64; N], fraction_bits: i32) {
    let tolerance = |value: f64| 0.51 * 2_f64.powi(-fraction_bits) + 5e-9 * value.abs();
    let is_close = found
        .iter()
        .zip(expected)
        .all(|(a, b)| (a - b).abs() <= tolerance(b));
    assert!(is_close, "{found:?} is not {expected:?}");
}
