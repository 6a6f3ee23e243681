//! PlayStation arithmetic, against its definition and against the game's own results.

use ossicle::fixed::types::I4F12;
use ossicle::math::psx::{Matrix, Rotation, rcos, rsin};
use ossicle_test_support::{corpus, seeded};
use proptest::prelude::*;
use std::f64::consts::TAU;
use std::mem::offset_of;

fn bits(rotation: Rotation) -> [[i16; 3]; 3] {
    rotation.map(|row| row.map(I4F12::to_bits))
}

fn wide_dot(row: [i16; 3], column: [i16; 3]) -> i64 {
    let products = row.iter().zip(column);
    let sum: i64 = products.map(|(&a, b)| i64::from(a) * i64::from(b)).sum();
    sum >> 12
}

fn entries() -> impl Strategy<Value = i16> + Clone {
    prop_oneof![
        any::<i16>(),
        -4096..=4096_i16,
        Just(i16::MIN),
        Just(i16::MAX)
    ]
}

fn rows() -> impl Strategy<Value = [[i16; 3]; 3]> {
    use proptest::array::uniform3;
    prop_oneof![
        uniform3(uniform3(entries())),
        uniform3(uniform3(-4096..=4096_i16))
    ]
}

#[test]
fn a_matrix_is_laid_out_as_the_sdks_lay_it_out() {
    assert_eq!(
        (size_of::<Matrix>(), offset_of!(Matrix, translation)),
        (32, 20)
    );
}

#[test]
fn sines_are_the_nearest_4_12_values() {
    for angle in -5000..5000 {
        let (sin, cos) = (f64::from(angle) * TAU / 4096.0).sin_cos();
        assert_eq!(rsin(angle), I4F12::from_num(sin), "{angle}");
        assert_eq!(rcos(angle), I4F12::from_num(cos), "{angle}");
    }
}

#[test]
fn angles_a_turn_apart_differ_when_their_signs_do() {
    let corner = |angles| bits(Matrix::rotation_yxz(angles).rotation)[0][0];
    assert_eq!(
        (corner([-1024, -306, 0]), corner([3072, 3790, 0])),
        (3650, 3653)
    );
}

#[test]
#[ignore = "needs the corpus"]
fn sines_match_the_game() {
    let corpus = corpus("ff7");
    for (index, value) in corpus.table::<(i32, i16)>("expected/sine_quarter.csv") {
        assert_eq!(rsin(index).to_bits(), value, "{index}");
    }
    for (angle, expected) in corpus.table::<(i16, [i16; 4])>("expected/sincos.csv") {
        let [[cos, _, sin], ..] = Matrix::rotation_yxz([0, angle, 0]).rotation;
        let cos_x = Matrix::rotation_yxz([angle, 0, 0]).rotation[1][1];
        let found = [rsin(angle.into()), rcos(angle.into()), sin, cos];
        assert_eq!(
            (found.map(I4F12::to_bits), cos_x),
            (expected, cos),
            "{angle}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn rotations_match_the_game() {
    for (angles, rows) in corpus("ff7").table::<([i16; 3], [[i16; 3]; 3])>("expected/rot_yxz.csv") {
        assert_eq!(
            bits(Matrix::rotation_yxz(angles).rotation),
            rows,
            "{angles:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn products_sum_exactly_then_shift_then_clamp(
        outer in rows(),
        inner in rows(),
        offset in [entries(), entries(), entries()],
        translation: [i32; 3],
    ) {
        let rotation = |rows: [[i16; 3]; 3]| rows.map(|row| row.map(I4F12::from_bits));
        let parent = Matrix { rotation: rotation(outer), translation };
        let child = parent.compose(&rotation(inner), offset);
        for row in 0..3 {
            let moved = translation[row].wrapping_add(wide_dot(outer[row], offset) as i32);
            prop_assert_eq!(child.translation[row], moved);
            for column in 0..3 {
                let sum = wide_dot(outer[row], inner.map(|inner| inner[column]));
                prop_assert_eq!(bits(child.rotation)[row][column], sum.clamp(-32768, 32767) as i16);
            }
        }
    }
}
