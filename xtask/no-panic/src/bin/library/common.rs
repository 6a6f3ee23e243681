//! The types that all formats share.

use crate::{AnyCursor, N};
use embedded_io::ErrorKind;
use ossicle::*;

pub fn keep() {
    functions![
        math::Angle::degrees,
        math::Angle::from_bits,
        math::Angle::to_bits,
        math::Angle::to_degrees,
        math::Axis::vector,
        Error::offset,
        Error::shifted,
        Frame::<N>::index,
        Frame::<N>::pose,
        Frame::<N>::saturation,
        Frame::<N>::visibility,
        Joint::new,
        Position::at_frame,
        Position::fraction,
        Position::frame,
        Position::from_fixed,
        Position::new,
        Position::to_fixed,
        Rate::from_fixed,
        Rate::per_second,
        Rate::to_fixed,
        Skeleton::assume_bound,
        Skeleton::bone_count,
        Skeleton::find,
        Skeleton::name,
        Skeleton::new,
        Skeleton::parent,
        Skeleton::parents,
        Skeleton::rest,
        Skeleton::with_names,
        Skeleton::with_rate,
        SkeletonBuffer::<N>::fill as fn(_, &'static mut dyn Iterator<Item = _>) -> _,
        SkeletonBuffer::<N>::new,
        Timeline::end,
        Timeline::loop_end,
        Timeline::new,
        Transform::compose,
        Transform::from_bits,
        Transform::inverse,
        Transform::rotate,
        WideTransform::narrow,
    ];
    implementations![iterator: Frames<AnyCursor, N>];
    implementations![display: Error, StreamError<ErrorKind>];
    implementations![default: Transform, WideTransform, SkeletonBuffer<N>];
    implementations![default: math::Angle, Position, Saturation, Visibility];
    implementations![from<Transform>: WideTransform];
    implementations![from<Error>: StreamError<ErrorKind>];
    implementations![add: math::Angle];
    implementations![sub: math::Angle];
    implementations![neg: math::Angle];
    implementations![bit_or: Saturation];
    implementations![bit_or_assign: Saturation];
    implementations![error: StreamError<ErrorKind>];
}
