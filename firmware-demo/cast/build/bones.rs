//! A mesh for a file that has none: a knob at each joint, and blades from there to its children.

use anyhow::Result;
use ossicle::embedded::{Batch, Triangle};
use ossicle::{Fade, Skeleton};
use ossicle_tools::embed::Constants;

pub const VERTICES_EACH: usize = 6;
pub const TRIANGLES_EACH: usize = 14;

/// Amber and ivory.
const KNOB: u16 = 0xFD46;
const BLADE: u16 = 0xEF19;
/// A knob's radius, as a share of the figure's size.
const RADIUS: f64 = 0.025;

/// The source of a `MESH` for `constants`.
pub fn mesh_source(constants: &Constants) -> Result<String> {
    let radius = (RADIUS * size(constants)?).max(1e-3);
    let fraction_bits = (f64::from(i16::MAX) / radius).log2().floor().min(16.0);
    let r = (radius * fraction_bits.exp2()) as i16;
    let knob = [
        [r, 0, 0],
        [-r, 0, 0],
        [0, r, 0],
        [0, -r, 0],
        [0, 0, r],
        [0, 0, -r],
    ];
    let (mut triangles, mut batches) = (Vec::new(), Vec::new());
    for (bone, &parent) in (0..).zip(&constants.parents) {
        let len = VERTICES_EACH as u16;
        batches.push(Batch {
            bone,
            len,
            fraction_bits: fraction_bits as u16,
        });
        let mut add = |corners, color| {
            triangles.push(Triangle {
                corners,
                colors: [color; 3],
                bone,
            })
        };
        for octant in 0..8_u16 {
            let [x, y, z] = [0, 1, 2].map(|axis| bone * len + 2 * axis + (octant >> axis & 1));
            add(
                if octant.count_ones() % 2 == 0 {
                    [x, y, z]
                } else {
                    [x, z, y]
                },
                KNOB,
            );
        }
        for axis in (0..3).filter(|_| parent != Skeleton::NO_PARENT) {
            let (from, to) = (parent * len + 2 * axis, bone * len + 2 * axis);
            add([from, from + 1, to], BLADE);
            add([from + 1, from, to], BLADE);
        }
    }
    let positions = knob.repeat(batches.len());
    Ok(format!(
        "use ossicle::embedded::{{Batch, Mesh, Triangle}};\n\
         pub static MESH: Mesh = Mesh::new(&{triangles:?}, &{positions:?}, &{batches:?});\n"
    ))
}

/// The widest spread of the joints on the first frame.
fn size(constants: &Constants) -> Result<f64> {
    let mut memory = Vec::new();
    let mut animator = constants.animator(&mut memory)?;
    animator.fade_to(&constants.clips[0].view(), Fade::CUT)?;
    animator.advance(0)?;
    let (model, _) = animator.sgl_matrices()?;
    let spread = |axis: usize| {
        let places = model.iter().map(|matrix| f64::from(matrix.rows[3][axis]));
        places.clone().fold(f64::MIN, f64::max) - places.fold(f64::MAX, f64::min)
    };
    Ok(spread(0).max(spread(1)).max(spread(2)))
}
