//! The words in which `ossicle embed` keeps what it found out about a clip.
//!
//! Programs carry them, so their layout never changes: a new one needs a new `Decoder`. Each word
//! stands for a number, so they read the same in either byte order.

use crate::{Error, Transform};

/// Takes the words of an index, in order.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(u32);

/// The words that are still to be read.
pub(crate) struct Index<'a>(pub(crate) &'a [u32]);

impl<'a> Index<'a> {
    pub(crate) fn words<const N: usize>(&mut self) -> Result<&'a [u32; N], Error> {
        let words;
        (words, self.0) = self.0.split_first_chunk().ok_or(Error::BadIndex)?;
        Ok(words)
    }

    /// Sets the bones of `pose` that [`write_constant`] listed, up to the word that ends the list.
    pub(crate) fn read_constants(&mut self, pose: &mut [Transform]) -> Result<(), Error> {
        while let Some(bone) = pose.get_mut(self.words::<1>()?[0] as usize) {
            let [xy, zw, a, b, c, p, q, r] = self.words()?.map(u32::cast_signed);
            let rotation = [xy, xy >> 16, zw, zw >> 16].map(|half| half as i16);
            *bone = Transform::from_bits(rotation, [a, b, c], [p, q, r]);
        }
        Ok(())
    }
}

/// The word after the last constant.
pub(crate) const END_OF_CONSTANTS: u32 = u32::MAX;

/// Lists the constant tracks of `bone`, unless they are those of its `bind` pose. `first` is the
/// bone on any frame, and `is_animated` tells of its rotation, translation and scale.
pub(crate) fn write_constant(
    sink: Sink<'_>,
    bone: usize,
    (first, bind): (&Transform, &Transform),
    is_animated: [bool; 3],
) {
    let [rotation, translation, scale] =
        is_animated.map(|is_animated| if is_animated { bind } else { first });
    let constant = Transform {
        rotation: rotation.rotation,
        translation: translation.translation,
        scale: scale.scale,
    };
    if constant != *bind {
        let [x, y, z, w] = constant
            .rotation
            .map(|part| u32::from(part.to_bits().cast_unsigned()));
        [bone as u32, x | y << 16, z | w << 16]
            .into_iter()
            .for_each(&mut *sink);
        let vectors = constant.translation.into_iter().chain(constant.scale);
        vectors.for_each(|part| sink(part.to_bits().cast_unsigned()));
    }
}
