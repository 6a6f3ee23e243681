//! The consoles' arithmetic.

use ossicle::math::{psx, sgl};

pub fn keep() {
    functions![
        psx::Matrix::apply,
        psx::Matrix::compose,
        psx::Matrix::multiply,
        psx::Matrix::rotation_yxz,
        psx::Matrix::transform_point,
        psx::rcos,
        psx::rsin,
        sgl::Matrix::from_quaternion,
        sgl::Matrix::multiply,
        sgl::Matrix::rotate_x,
        sgl::Matrix::rotate_y,
        sgl::Matrix::rotate_z,
        sgl::Matrix::scale,
        sgl::Matrix::transform_point,
        sgl::Matrix::translate,
        sgl::cos,
        sgl::div,
        sgl::inner_product,
        sgl::mul,
        sgl::narrow,
        sgl::sin,
        sgl::sqrt,
        sgl::widen,
    ];
    implementations![default: psx::Matrix, sgl::Matrix];
}
