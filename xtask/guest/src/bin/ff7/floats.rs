//! The same kinematics in soft `f32`. Sines come from a table, so that only arithmetic is compared.

use crate::MOST_BONES;
use core::array::from_fn;
use guest::{measure, output};
use ossicle::ff7::{Angles, Node, Skeleton, Translation};
use ossicle::math::psx::{rcos, rsin};

/// Three rows of a rotation, each followed by a translation.
type Affine = [[f32; 4]; 3];

const IDENTITY: Affine = [
    [1.0, 0.0, 0.0, 0.0],
    [0.0, 1.0, 0.0, 0.0],
    [0.0, 0.0, 1.0, 0.0],
];

pub fn place(skeleton: Skeleton<'_>, translation: Translation, angles: &[Angles]) {
    let mut nodes = [Node::default(); MOST_BONES];
    (nodes.iter_mut().zip(skeleton.nodes())).for_each(|(place, node)| *place = node);
    let lengths = nodes.map(|node| f32::from(node.length));
    let wave = |angle: i16| [rsin, rcos].map(|wave| wave(angle.into()).to_num::<f32>());
    let waves: [_; MOST_BONES] = from_fn(|bone| angles.get(bone).unwrap_or(&[0; 3]).map(wave));
    let matrices = &mut [IDENTITY; MOST_BONES][..angles.len()];
    measure("float_matrices", || {
        matrices[0] = compose(&IDENTITY, waves[0], 0.0);
        (0..3).for_each(|axis| matrices[0][axis][3] = translation[axis].into());
        for bone in 1..matrices.len() {
            let parent = usize::from(nodes[bone].parent.unwrap_or(0));
            matrices[bone] = compose(&matrices[parent], waves[bone], lengths[parent]);
        }
    });
    for matrix in matrices {
        output("float_joints", &matrix.map(|row| row[3]));
    }
}

fn compose(parent: &Affine, [[sx, cx], [sy, cy], [sz, cz]]: [[f32; 2]; 3], length: f32) -> Affine {
    let (sy_sx, cy_sx) = (sy * sx, cy * sx);
    let columns = [
        [cy * cz + sy_sx * sz, sz * cx, cy_sx * sz - sy * cz],
        [sy_sx * cz - cy * sz, cz * cx, sy * sz + cy_sx * cz],
        [sy * cx, -sx, cy * cx],
    ];
    parent.map(|[a, b, c, origin]| {
        let [x, y, z] = columns.map(|[x, y, z]| a * x + b * y + c * z);
        [x, y, z, origin + c * length]
    })
}
