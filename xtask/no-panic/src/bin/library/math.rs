//! Rotations, and the consoles' arithmetic.

use ossicle::math;

pub fn keep() {
    functions![
        math::psx::Matrix::apply,
        math::psx::Matrix::compose,
        math::psx::Matrix::from_sgl,
        math::psx::Matrix::multiply,
        math::psx::Matrix::rotation_yxz,
        math::psx::Matrix::transform_point,
        math::psx::rcos,
        math::psx::rsin,
        math::quaternion::about,
        math::quaternion::between,
        math::quaternion::conjugate,
        math::quaternion::from_axis_angle,
        math::quaternion::multiply,
        math::quaternion::rotate,
        math::quaternion::to_axis_angle,
        math::quaternion::twist,
        math::sgl::Matrix::from_quaternion,
        math::sgl::Matrix::multiply,
        math::sgl::Matrix::rotate_x,
        math::sgl::Matrix::rotate_y,
        math::sgl::Matrix::rotate_z,
        math::sgl::Matrix::scale,
        math::sgl::Matrix::transform_point,
        math::sgl::Matrix::translate,
        math::sgl::cos,
        math::sgl::div,
        math::sgl::inner_product,
        math::sgl::mul,
        math::sgl::narrow,
        math::sgl::sin,
        math::sgl::sqrt,
        math::sgl::widen,
    ];
    implementations![default: math::psx::Matrix, math::sgl::Matrix];
}
