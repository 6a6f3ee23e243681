//! Draws a skinned mesh, lit and coloured, with no heap and no floats.
//!
//! A picture is drawn in [`Strip`]s, each with its own depths, so it needs no frame buffer. One
//! strip can go to the display while the next is drawn.
//!
//! ```
//! # use embedded_graphics::{pixelcolor::Rgb565, prelude::*, primitives::Rectangle};
//! # use ossicle::{Animator, Error, embedded::Mesh, fixed::types::I16F16};
//! # use renderer::{Camera, Face, Scene, Strip};
//! # fn frame(fox: &mut Animator<24, 512>, mesh: &Mesh, camera: &mut Camera, micros: u32,
//! #     display: &mut impl DrawTarget<Color = Rgb565, Error = Error>) -> Result<(), Error> {
//! let (mut vertices, mut faces) = ([[I16F16::ZERO; 3]; 290], [Face::default(); 576]);
//! let (mut colors, mut depths) = ([0; 240 * 24], [0; 240 * 24]);
//!
//! fox.skin(mesh, &mut vertices)?;
//! camera.follow(&vertices, micros);
//! let lens = camera.lens(display.bounding_box());
//! let scene = Scene::new(&lens, &mut vertices, mesh.triangles, &[], &mut faces)?;
//! for top in (0..240).step_by(24) {
//!     let area = Rectangle::new(Point::new(0, top), Size::new(240, 24));
//!     let mut strip = Strip::new(area, &mut colors, &mut depths)?;
//!     let Ok(()) = strip.clear(Rgb565::BLACK);
//!     scene.draw(&mut strip);
//!     strip.draw(display)?;
//! }
//! # Ok(())
//! # }
//! ```

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod camera;
mod lens;
mod reciprocal;
mod scene;
mod strip;
mod triangle;

pub use camera::Camera;
pub use lens::Lens;
pub use scene::{Face, Scene};
pub use strip::Strip;

/// A place in model space, as skinning writes it.
pub type Vertex = [ossicle::fixed::types::I16F16; 3];
