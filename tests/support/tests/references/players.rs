//! The reference players, against what ACL, the games' own code and other readers make of real files.

use glam::{DMat3, DMat4, DQuat, DVec3};
use ossicle_test_support::corpus;
use ossicle_test_support::reference::Player;

#[test]
#[ignore = "needs the corpus"]
fn acl_is_played_as_acl_plays_it() {
    type Row = (f64, usize, [f32; 3], [f32; 4], [f32; 3]);
    let (corpus, mut count) = (corpus("acl"), 0);
    for entry in corpus.path("").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let is_clip = path
            .extension()
            .is_some_and(|it| it == "acl" || it == "anim");
        if !is_clip || path.ends_with("empty.acl") {
            continue;
        }
        let player = Player::acl(&corpus.read(&path), None);
        let rows: Vec<Row> = corpus.table(path.with_extension("csv").to_str().unwrap());
        for rows in rows.chunk_by(|left, right| left.0 == right.0) {
            let pose = player.local(rows[0].0);
            for &(frame, bone, translation, rotation, scale) in rows {
                let [translation, scale] = [translation, scale].map(|it| it.map(f64::from).into());
                let rotation = DQuat::from_array(rotation.map(f64::from)).normalize();
                let expected = DMat4::from_scale_rotation_translation(scale, rotation, translation);
                assert_eq!(
                    pose[bone].w_axis, expected.w_axis,
                    "{path:?} {frame} {bone}"
                );
                assert!(
                    pose[bone].abs_diff_eq(expected, 1e-6),
                    "{path:?} {frame} {bone}"
                );
            }
        }
        count += 1;
    }
    assert_eq!(count, 39);
}

#[test]
#[ignore = "needs the corpus"]
fn ff7_is_posed_as_the_game_poses_it_but_for_rounding() {
    type Row = (String, usize, f64, usize, [f64; 9], [f64; 3]);
    let corpus = corpus("ff7");
    let mut rows: Vec<Row> = corpus.table("expected/fk_sample.csv");
    // Later slots hold weapons, and knights have a layout of their own.
    rows.retain(|row| row.1 < 16 && !row.0.starts_with("knights"));
    assert!(!rows.is_empty());
    for rows in rows.chunk_by(|_, next| next.3 > 0) {
        let (file, slot, frame, ..) = &rows[0];
        let pose = Player::ff7_psx(&corpus.read(file), *slot).model(*frame);
        let reach = rows
            .iter()
            .map(|row| DVec3::from(row.5).length())
            .fold(0.0, f64::max);
        for row @ (.., node, matrix, position) in rows {
            let matrix = DMat3::from_cols_array(matrix).transpose() / 4096.0;
            assert!(
                DMat3::from_mat4(pose[*node]).abs_diff_eq(matrix, 0.02),
                "{row:?}"
            );
            let found = pose[*node].w_axis.truncate();
            assert!(
                found.distance((*position).into()) < 8.0 + 0.01 * reach,
                "{row:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn x8an_is_posed_as_segas_arithmetic_poses_it_but_for_rounding() {
    type Row = (
        String,
        usize,
        String,
        usize,
        f64,
        usize,
        [f64; 10],
        [f64; 12],
    );
    let corpus = corpus("x8an");
    let mut rows: Vec<Row> = corpus.table("expected/poses.csv");
    rows.retain(|row| row.2 == "X8AN00.BIN" && row.3 == 0);
    assert!(!rows.is_empty());
    let player = Player::x8an(&corpus.read("X8AN00.BIN"), &corpus.read("X8PC00A.BIN"), 0);
    for row @ (.., time, bone, _, matrix) in &rows {
        // The clip starts on frame 35 of its model's timeline.
        let found = player.model(time / 65536.0 - 35.0)[*bone];
        for (column, expected) in matrix.chunks(3).enumerate() {
            let gap = found.col(column).truncate() - DVec3::from_slice(expected) / 65536.0;
            assert!(gap.length() < 0.005, "{row:?}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn ala_puts_each_joint_where_it_is_expected() {
    let corpus = corpus("ala");
    for (model, clip) in [("mara", "mara_attack"), ("rifleman", "rifleman_move")] {
        let file = corpus.read(format!("{clip}.ala"));
        let player = Player::ala(&file, &corpus.read(format!("{model}.alo")));
        let rows: Vec<(f64, usize, [f64; 3])> =
            corpus.table(&format!("expected/{model}.{clip}.pose.csv"));
        for (frame, bone, position) in rows {
            let found = player.model(frame)[bone].w_axis.truncate();
            assert!(
                found.distance(position.into()) < 0.005,
                "{clip} {frame} {bone}"
            );
        }
    }
}
