//! For each trait, a function of the same name that keeps a type's methods in the program.

use crate::functions;
use core::{fmt, ops};
use ossicle::{Animation, Sample};

pub fn animation<A: Animation>() {
    functions![A::bone_count, A::timeline, A::scratch_len, A::cursor];
    sample::<A::Cursor<'_>>();
}

pub fn sample<S: Sample>() {
    functions![
        S::bone_count,
        S::timeline,
        S::missing_scratch,
        S::sample,
        S::sample_wide,
        S::visibility,
        S::frames::<64>,
    ];
}

pub fn iterator<I: Iterator>() {
    functions![I::next, I::size_hint];
}

pub fn display<T: fmt::Display>() {
    functions![T::fmt];
}

pub fn default<T: Default>() {
    functions![T::default];
}

pub fn from<T: From<Source>, Source>() {
    functions![T::from];
}

pub fn try_from<T: TryFrom<Source>, Source>() {
    functions![T::try_from];
}

pub fn add<T: ops::Add>() {
    functions![T::add];
}

pub fn sub<T: ops::Sub>() {
    functions![T::sub];
}

pub fn neg<T: ops::Neg>() {
    functions![T::neg];
}

pub fn bit_or<T: ops::BitOr>() {
    functions![T::bitor];
}

pub fn bit_or_assign<T: ops::BitOrAssign>() {
    functions![T::bitor_assign];
}

pub fn read<T: embedded_io::Read>() {
    functions![T::read];
}

pub fn error<T: embedded_io::Error>() {
    functions![T::kind];
}
