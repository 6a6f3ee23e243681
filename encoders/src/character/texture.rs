//! Images, and how they lie on a mesh.

#[cfg(not(target_has_atomic = "ptr"))]
use alloc::rc::Rc as Shared;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc as Shared;
use alloc::{string::String, vec::Vec};
use core::fmt;

/// Pixels, which clones share.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    /// With no folder or extension. May be empty.
    pub name: String,
    width: usize,
    pixels: Shared<Vec<[u8; 4]>>,
}

/// An image that multiplies the colours of a mesh.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// Its top left corner is at (0, 0), and its bottom right corner at (1, 1).
    pub image: Image,
    /// What the image's alpha means.
    pub alpha: Alpha,
    /// What lies past its sides, and past its top and bottom.
    pub wrap: [Wrap; 2],
    /// How it lies on the triangles.
    pub mapping: Mapping,
    /// Whether its pixels show as squares, as on the consoles.
    pub is_pixelated: bool,
}

/// How a texture mixes with what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alpha {
    /// It hides it, whatever its alpha.
    Opaque,
    /// It has holes where its alpha is below this.
    Mask(u8),
    /// Its alpha is its opacity.
    Blend,
    /// It is unlit, and its colour is added.
    Add,
}

/// What lies past the edge of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The pixels of the edge.
    Clamp,
}

/// How a texture lies on a mesh. [`resolve_mappings`](super::resolve_mappings) leaves only the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapping {
    /// Evenly across each triangle.
    Triangles,
    /// The same, on triangles that may lie exactly on others and show in front of them.
    Decal,
    /// Each four vertices are a quad, across which it is mapped bilinearly even if two coincide.
    Quads,
}

impl Image {
    /// `pixels` are red, green, blue and alpha in sRGB, row by row from the top. `None` unless they
    /// fill one or more rows.
    pub fn new(name: String, width: usize, pixels: Vec<[u8; 4]>) -> Option<Self> {
        (!pixels.is_empty() && pixels.len().is_multiple_of(width)).then(|| Self {
            name,
            width,
            pixels: pixels.into(),
        })
    }

    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.pixels.len() / self.width]
    }

    /// As they were given.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} of {:?}", self.name, self.size())
    }
}

impl Texture {
    /// A smooth texture that repeats.
    pub const fn new(image: Image, alpha: Alpha) -> Self {
        Self {
            image,
            alpha,
            wrap: [Wrap::Repeat; 2],
            mapping: Mapping::Triangles,
            is_pixelated: false,
        }
    }

    /// The pixel at `uv`, with its [opacity](Alpha::resolve).
    pub fn sample(&self, [u, v]: [f32; 2]) -> [u8; 4] {
        let [width, height] = self.image.size();
        let (column, row) = (self.wrap[0].index(u, width), self.wrap[1].index(v, height));
        self.alpha.resolve(self.image.pixels[row * width + column])
    }
}

impl Alpha {
    /// `pixel` with its opacity as its alpha. What is added is as opaque as it is bright, which
    /// gives the same picture on black.
    pub fn resolve(self, pixel @ [red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
        match self {
            Self::Opaque => [red, green, blue, u8::MAX],
            Self::Mask(least) => [red, green, blue, if alpha < least { 0 } else { u8::MAX }],
            Self::Blend => pixel,
            Self::Add => {
                let brightest = red.max(green).max(blue);
                let full = |level| (u16::from(level) * 255 / u16::from(brightest.max(1))) as u8;
                [full(red), full(green), full(blue), brightest]
            }
        }
    }
}

impl Wrap {
    fn index(self, coordinate: f32, len: usize) -> usize {
        let place = coordinate * len as f32;
        if place >= 0.0 && (place as usize) < len {
            return place as usize;
        }
        let (place, len) = (libm::floorf(place) as i64, len as i64);
        let index = match self {
            Self::Repeat => place.rem_euclid(len),
            Self::Mirror => place.rem_euclid(2 * len).min((!place).rem_euclid(2 * len)),
            Self::Clamp => place.clamp(0, len - 1),
        };
        index as usize
    }
}
