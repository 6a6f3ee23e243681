//! Poses against those that ACL itself decoded.

use crate::common::{Row, VECTOR_COUNT, narrow_pose, position, vectors, wide_pose};
use ossicle::acl::{Clip, Rounding};
use ossicle::fixed::types::I32F32;
use ossicle::{Animation, Sample, Saturation, WideTransform};
use ossicle_test_support::corpus;
use serde::Deserialize;

/// The largest differences allowed in x, y and z; in w; and in translation and scale.
struct Tolerance {
    xyz: f64,
    w: f64,
    vector: f64,
}

impl Tolerance {
    fn wide(rows: &[Row]) -> Self {
        let largest = rows
            .iter()
            .flat_map(Row::vectors)
            .map(f64::abs)
            .fold(0.0, f64::max);
        Self {
            xyz: 4e-6,
            w: 5e-4,
            vector: 1e-4 + 2e-7 * largest,
        }
    }

    /// With half a unit of 2.14 and of 16.16.
    fn narrow(rows: &[Row]) -> Self {
        let Self { xyz, w, vector } = Self::wide(rows);
        let (rotation_half, vector_half) = (0.5 / 16384.0, 0.5 / 65536.0);
        Self {
            xyz: xyz + rotation_half,
            w: w + rotation_half,
            vector: vector + vector_half,
        }
    }

    #[track_caller]
    fn check(&self, name: &str, found: WideTransform, row: &Row, limit: f64) {
        let rotation = found
            .rotation
            .map(f64::from)
            .into_iter()
            .zip(row.rotation());
        let vectors = found
            .translation
            .into_iter()
            .chain(found.scale)
            .map(|value| value.to_num());
        let expected = row.vectors().map(|value| value.clamp(-limit, limit));
        let allowed = [self.xyz, self.xyz, self.xyz, self.w]
            .into_iter()
            .chain([self.vector; 6]);
        for ((found, expected), allowed) in rotation.chain(vectors.zip(expected)).zip(allowed) {
            assert!(
                (found - expected).abs() <= allowed,
                "{name}: {found} for {expected} in {row:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn playing_in_floats_gives_acls_own_w_even_near_a_half_turn() {
    let corpus = corpus("acl");
    for (name, bytes) in vectors(&corpus).iter().filter(|(name, _)| name != "empty") {
        let played = ossicle_encoders::acl::play_in_floats(bytes).unwrap();
        let rows: Vec<Row> = corpus.table(&format!("{name}.csv"));
        let tolerance = Tolerance {
            xyz: 1e-6,
            w: 1e-6,
            ..Tolerance::wide(&rows)
        };
        for row in rows.iter().filter(|row| row.frame.fract() == 0.0) {
            let mut found = played.pose(row.frame as usize)[row.bone];
            found.rotation *= found
                .rotation
                .dot(glam::DQuat::from_array(row.rotation()))
                .signum();
            tolerance.check(name, found.to_wide(), row, f64::INFINITY);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_vector_matches_acl_wide_and_narrow() {
    let corpus = corpus("acl");
    let vectors = vectors(&corpus);
    assert_eq!(vectors.len(), VECTOR_COUNT);
    for (name, bytes) in vectors.iter().filter(|(name, _)| name != "empty") {
        let clip = Clip::parse(bytes).unwrap();
        let rows: Vec<Row> = corpus.table(&format!("{name}.csv"));
        let (wide_tolerance, narrow_tolerance) = (Tolerance::wide(&rows), Tolerance::narrow(&rows));
        let mut cursor = clip.cursor(&mut []).unwrap();
        for rows in rows.chunk_by(|left, right| left.frame == right.frame) {
            let at = position(rows[0].frame);
            let wide = wide_pose(&mut cursor, at);
            let (narrow, saturation) = narrow_pose(&mut cursor, at);
            assert_eq!(rows.len(), clip.bone_count(), "{name}");
            for row in rows {
                wide_tolerance.check(name, wide[row.bone], row, f64::INFINITY);
                narrow_tolerance.check(name, narrow[row.bone].into(), row, 32768.0);
            }
            let overflows = rows
                .iter()
                .flat_map(Row::vectors)
                .any(|value| value.abs() > 32768.0);
            assert_eq!(saturation == Saturation::Saturated, overflows, "{name}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn seeking_in_seconds_matches_acl_in_every_rounding_mode() {
    #[derive(Deserialize)]
    struct Seek {
        file: String,
        seconds: f64,
        rounding: String,
    }
    let corpus = corpus("acl");
    let rows: Vec<Row> = corpus.table("seek.csv");
    for (seek, row) in corpus.table::<Seek>("seek.csv").iter().zip(&rows) {
        let rounding = match seek.rounding.as_str() {
            "none" => Rounding::None,
            "floor" => Rounding::Floor,
            "ceil" => Rounding::Ceil,
            _ => Rounding::Nearest,
        };
        let bytes = corpus.read(&seek.file);
        let clip = Clip::parse(&bytes).unwrap();
        let at = clip.position(I32F32::from_num(seek.seconds), rounding);
        let mut cursor = clip.cursor(&mut []).unwrap();
        let (alone, _) = cursor.sample_bone(at, row.bone).unwrap();
        let wide = wide_pose(&mut cursor, at)[row.bone];
        Tolerance::wide(&rows).check(&seek.file, wide, row, f64::INFINITY);
        Tolerance::narrow(&rows).check(&seek.file, alone.into(), row, f64::INFINITY);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn joints_have_the_names_and_parents_that_acl_reads() {
    let corpus = corpus("acl");
    for name in [
        "fox_walk_names",
        "metadata_all",
        "version7",
        "version8",
        "version9",
    ] {
        let bytes = corpus.read(format!("{name}.acl"));
        let joints = Clip::parse(&bytes)
            .unwrap()
            .joints()
            .enumerate()
            .map(|(bone, joint)| {
                let name = String::from_utf8(joint.name.to_vec()).unwrap();
                (bone, joint.parent.map_or(-1, i32::from), name)
            });
        let expected: Vec<(usize, i32, String)> = corpus.table(&format!("{name}.bones.csv"));
        assert_eq!(joints.collect::<Vec<_>>(), expected);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_refused_files_get_their_errors() {
    let corpus = corpus("acl");
    for (file, reason) in corpus.table::<(String, String)>("refuse/reasons.csv") {
        let bytes = corpus.read(format!("refuse/{file}"));
        let error = Clip::parse(&bytes)
            .and_then(|clip| clip.check_hash())
            .unwrap_err();
        let words = if reason == "truncated" {
            "the input ends"
        } else {
            &reason
        };
        assert!(error.to_string().contains(words), "{file}: {error}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_clip_with_no_bones_has_no_frames() {
    let bytes = corpus("acl").read("empty.acl");
    let clip = Clip::parse(&bytes).unwrap();
    assert_eq!(
        clip.cursor(&mut []).unwrap().frames::<1>().unwrap().count(),
        0
    );
    assert_eq!(
        narrow_pose(&mut clip.cursor(&mut []).unwrap(), position(3.5)).0,
        []
    );
}
