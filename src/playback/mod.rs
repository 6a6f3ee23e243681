//! What a game does with clips of any format: keep time, blend, and carry poses into model space.
//!
//! | To | Use |
//! |---|---|
//! | Play a clip by the clock | [`Player`] |
//! | React to events, or move a character by its root | [`Step::events`], [`RootMotion`] |
//! | Mix poses | [`CrossFade`], [`blend`], [`blend_masked`], [`subtract`] and [`add`] |
//! | Place bones in model space | [`Skeleton::model_transforms`], [`Skeleton::sgl_matrices`], [`Skeleton::psx_matrices`] |
//! | Point a bone, or bend a limb to a point | [`Skeleton::aim`], [`Skeleton::reach`] |
//! | Draw a skinned mesh | [`Skeleton::inverse_bind_matrices`], [`to_skinning_matrices`], [`transform_point`] |
//!
//! ```
//! use ossicle::playback::{Mode, Player};
//! use ossicle::{Animation, Error, Skeleton, Transform, math::sgl};
//!
//! fn run(clip: impl Animation, skeleton: Skeleton<'_>) -> Result<(), Error> {
//!     let mut pose = [Transform::IDENTITY; 32];
//!     let mut matrices = [sgl::Matrix::IDENTITY; 32];
//!     let mut player = Player::new(clip.cursor(&mut [])?, Mode::Once);
//!     while !player.is_finished() {
//!         player.advance(16_667);
//!         player.sample(&mut pose)?;
//!         skeleton.sgl_matrices(&pose, &mut matrices)?;
//!     }
//!     Ok(())
//! }
//! ```
//!
//! [`Skeleton::aim`]: crate::Skeleton::aim
//! [`Skeleton::reach`]: crate::Skeleton::reach
//! [`Skeleton::model_transforms`]: crate::Skeleton::model_transforms
//! [`Skeleton::sgl_matrices`]: crate::Skeleton::sgl_matrices
//! [`Skeleton::psx_matrices`]: crate::Skeleton::psx_matrices
//! [`Skeleton::inverse_bind_matrices`]: crate::Skeleton::inverse_bind_matrices

mod blending;
pub(crate) mod clock;
mod fade;
mod kinematics;
mod player;
mod reaching;
mod root_motion;
mod skinning;
mod step;

pub use blending::{Weight, add, add_masked, blend, blend_masked, subtract};
pub use fade::CrossFade;
pub use player::Player;
pub use root_motion::{RootDelta, RootMotion};
pub use skinning::{InverseBind, to_skinning_matrices, transform_point};
pub use step::{Mode, Step};
