use crate::samples::crc;
use ossicle::math::sgl::{self, Angle, CFixed, Fixed, Matrix};
use ossicle_test_support::corpus;

fn fixed(bits: i32) -> Fixed {
    Fixed::from_bits(bits)
}

#[test]
fn every_sine_and_cosine_has_the_librarys_checksum() {
    let all = |function: fn(Angle) -> Fixed| {
        crc((0..=u16::MAX).map(|bits| function(Angle::from_bits(bits)).to_bits()))
    };
    assert_eq!(all(sgl::sin), "0deeffbb");
    assert_eq!(all(sgl::cos), "5a55de09");
}

#[test]
fn products_round_down_and_quotients_toward_zero() {
    assert_eq!(sgl::mul(fixed(-1), fixed(1)), fixed(-1));
    assert_eq!(sgl::div(fixed(3 << 16), fixed(-1 << 16)), fixed(-21845));
    assert_eq!(
        sgl::inner_product([fixed(200); 3], [fixed(200); 3]),
        fixed(1)
    );
}

#[test]
fn division_saturates() {
    assert_eq!(sgl::div(Fixed::ZERO, Fixed::ZERO), Fixed::MAX);
    assert_eq!(sgl::div(Fixed::ZERO, fixed(-1)), Fixed::MIN);
    assert_eq!(sgl::div(fixed(-1), Fixed::ONE), Fixed::MIN);
}

#[test]
fn a_root_has_eight_fraction_bits_and_no_sign() {
    assert_eq!(sgl::sqrt(fixed(2 << 16)), fixed(92672));
    assert_eq!(sgl::sqrt(fixed(-1)), fixed(0xFFFF << 8));
}

#[test]
fn narrowing_undoes_widening_and_refuses_two() {
    for value in [CFixed::MIN, CFixed::from_bits(-1), CFixed::MAX] {
        assert_eq!(sgl::narrow(sgl::widen(value)), Some(value));
    }
    assert_eq!(sgl::narrow(fixed(-1)), Some(CFixed::from_bits(-1)));
    assert_eq!(sgl::narrow(fixed(2 << 16)), None);
}

#[test]
fn what_is_applied_last_acts_first() {
    let mut matrix = Matrix::IDENTITY;
    matrix.translate([10, 0, 0].map(Fixed::from_num));
    matrix.rotate_z(Angle::lit("0.25"));
    matrix.scale([2, 1, 1].map(Fixed::from_num));
    assert_eq!(
        matrix.transform_point([1, 0, 0].map(Fixed::from_num)),
        [10, 2, 0]
    );
}

#[test]
#[ignore = "needs the corpus"]
fn scalar_routines_equal_segas() {
    let rows: Vec<(String, i32, Option<i32>, i32)> = corpus("x8an").table("expected/sgl.csv");
    for (operation, a, b, expected) in rows {
        let result = match operation.as_str() {
            "slMulFX" => sgl::mul(fixed(a), fixed(b.unwrap())),
            "slDivFX" | "slDivFX_overflow" => sgl::div(fixed(a), fixed(b.unwrap())),
            "slSquartFX" => sgl::sqrt(fixed(a)),
            "slSin" => sgl::sin(Angle::from_bits(a as u16)),
            "slCos" => sgl::cos(Angle::from_bits(a as u16)),
            other => panic!("no routine {other}"),
        };
        assert_eq!(result.to_bits(), expected, "{operation}({a}, {b:?})");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn matrix_routines_equal_segas() {
    let list =
        |text: &str| Vec::from_iter(text.split(' ').map(|bits| fixed(bits.parse().unwrap())));
    let to_matrix = |values: &[Fixed]| Matrix {
        rows: values.as_chunks().0.try_into().unwrap(),
    };
    let rows: Vec<[String; 4]> = corpus("x8an").table("expected/sgl_matrix.csv");
    for [operation, current, arguments, expected] in rows {
        let (mut matrix, arguments) = (to_matrix(&list(&current)), list(&arguments));
        let vector = || arguments[..].try_into().unwrap();
        let angle = Angle::from_bits(arguments[0].to_bits() as u16);
        match operation.as_str() {
            "slCalcPoint" => {
                assert_eq!(matrix.transform_point(vector())[..], list(&expected));
                continue;
            }
            "slTranslate" => matrix.translate(vector()),
            "slScale" => matrix.scale(vector()),
            "slMultiMatrix" => matrix.multiply(&to_matrix(&arguments)),
            "slRotX" => matrix.rotate_x(angle),
            "slRotY" => matrix.rotate_y(angle),
            "slRotZ" => matrix.rotate_z(angle),
            other => panic!("no routine {other}"),
        }
        assert_eq!(
            matrix,
            to_matrix(&list(&expected)),
            "{operation} on {current}"
        );
    }
}
