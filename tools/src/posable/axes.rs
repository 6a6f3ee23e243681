//! New axes for each bone: glTF's +Y along it, and a roll under which Blender can mirror a pose.

use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Figure, Humanoid, Limb, Trs, nearest_axis};

/// Joints that are nearer than this part of the figure's size are in one place.
const SAME_PLACE: f64 = 1e-4;
/// The cosine past which a bone points forwards, and so has its +Z up in place of forwards.
const POINTS_FORWARDS: f64 = 0.8;

/// For a figure whose bind pose no edit can change. A stretched bone gets the nearest of its own
/// axes, as a scale along any other would be a shear.
pub(super) fn towards_children(
    figure: &Figure<'_>,
    humanoid: Option<&Humanoid>,
    axes: &Axes,
    is_stretched: &[bool],
) -> Vec<Trs> {
    let [up, front] = [DVec3::Y, DVec3::Z].map(|axis| match humanoid {
        Some(humanoid) => humanoid.facing * axis,
        None => axes.direction(axis),
    });
    let frame = |(bone, aim): (usize, Option<DVec3>)| {
        // The axes of a bone with nothing on it, such as a muzzle, are all that it has.
        let Some(along) = aim.or_else(|| Some(figure.tip(bone)? - figure.joint(bone))) else {
            return Trs::new(figure.pivot(bone), DQuat::IDENTITY);
        };
        let to_bone = figure.matrices()[bone].matrix3.inverse();
        let settle = |direction: DVec3| match is_stretched[bone] || aim.is_none() {
            true => nearest_axis(direction),
            false => direction.normalize(),
        };
        let y = settle(to_bone * along);
        let is_forwards = (figure.matrices()[bone].matrix3 * y)
            .normalize()
            .dot(front)
            .abs()
            > POINTS_FORWARDS;
        let z = settle((to_bone * if is_forwards { up } else { front }).reject_from(y));
        Trs::new(figure.pivot(bone), with_axes(y, z, axes))
    };
    aims(figure, humanoid)
        .into_iter()
        .enumerate()
        .map(frame)
        .collect()
}

/// For FF7, whose bones all run along their own Z, and whose two sides mirror each other in X. Its
/// bind pose comes from a clip, so only the skeleton decides, lest an edit of that clip turn the axes.
pub(super) fn along_lengths(figure: &Figure<'_>, axes: &Axes) -> Vec<Trs> {
    let (pose, bones) = (figure.pose(), figure.rig().bones());
    let turn = |bone: usize| {
        let lengths = figure
            .children(bone)
            .iter()
            .map(|&child| pose[child].translation.z);
        let length = lengths
            .chain([pose[bone].translation.z])
            .find(|&length| length != 0.0);
        match (bones[bone].parent, bone) {
            (None, 0) => DQuat::IDENTITY,
            (parent, _) => {
                let y = DVec3::Z * parent.and(length).map_or(-1.0, f64::signum);
                with_axes(y, DVec3::X.cross(y), axes)
            }
        }
    };
    Vec::from_iter((0..bones.len()).map(|bone| Trs::new(DVec3::ZERO, turn(bone))))
}

/// The rotation that puts glTF's +Y and +Z there.
fn with_axes(y: DVec3, z: DVec3, axes: &Axes) -> DQuat {
    let basis = |y: DVec3, z: DVec3| DQuat::from_rotation_axes(y.cross(z), y, z).normalize();
    let turn = basis(y, z) * basis(axes.direction(DVec3::Y), axes.direction(DVec3::Z)).conjugate();
    Some(turn)
        .filter(|turn| turn.is_finite())
        .unwrap_or_default()
}

/// For each bone, the way to its child in model space. Of several, that is the next part of a
/// humanoid, or else the one that carries the most bones.
fn aims(figure: &Figure<'_>, humanoid: Option<&Humanoid>) -> Vec<Option<DVec3>> {
    let rig = figure.rig();
    let mut next_part = vec![None; rig.bone_count()];
    for chain in humanoid.into_iter().flat_map(chains) {
        chain
            .windows(2)
            .for_each(|link| next_part[link[0]] = Some(link[1]));
    }
    let joints = (0..rig.bone_count()).map(|bone| figure.joint(bone));
    let least = SAME_PLACE * joints.map(DVec3::length).fold(0.0, f64::max);
    let (mut aims, mut carried) = (vec![None; rig.bone_count()], vec![1; rig.bone_count()]);
    for &bone in rig.parents_first().iter().rev() {
        let children = figure.children(bone);
        carried[bone] += children.iter().map(|&child| carried[child]).sum::<usize>();
        let way_to = |other: usize| {
            Some(figure.joint(other) - figure.joint(bone)).filter(|way| way.length() > least)
        };
        let mut parts = std::iter::successors(next_part[bone], |&part| next_part[part]);
        let by_part = parts.find_map(way_to).filter(|_| children.len() > 1);
        let main_child = children.iter().rev().max_by_key(|&&child| carried[child]);
        aims[bone] =
            by_part.or_else(|| main_child.and_then(|&child| way_to(child).or(aims[child])));
    }
    aims
}

/// The trunk and each limb, from the middle outwards.
fn chains(humanoid: &Humanoid) -> impl Iterator<Item = Vec<usize>> {
    let trunk = [
        &[humanoid.hips],
        &*humanoid.spine,
        &humanoid.neck,
        humanoid.head.as_slice(),
    ];
    let limb = |limb: &Limb| {
        [
            &limb.girdle,
            &[limb.upper, limb.lower][..],
            limb.end.as_slice(),
        ]
        .concat()
    };
    (humanoid.arms.iter().chain(&humanoid.legs).map(limb)).chain([trunk.concat()])
}
