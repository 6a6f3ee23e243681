//! The size at which a character is written.

use crate::{Format, Note};
use ossicle_encoders::{Character, Trs};

/// The scale that keeps the size in metres, halved until the character is in the target's range.
pub(super) fn fitting(character: &Character, to: Format, notes: &mut Vec<Note>) -> f64 {
    let natural = to.axes().units_per_metre / character.axes.units_per_metre;
    let excess =
        (to.facts().largest_coordinate).map_or(0.0, |largest| reach(character) * natural / largest);
    if excess <= 1.0 {
        return natural;
    }
    let scale = natural / excess.log2().ceil().exp2();
    notes.push(Note::Shrunk(scale, to, natural));
    scale
}

/// A bound on every coordinate that a format may store: of a bone or a vertex, from the origin or
/// from another bone.
pub(crate) fn reach(character: &Character) -> f64 {
    let rig = &character.rig;
    let rest = rig.rest_pose();
    let poses = character.motions.iter().flat_map(|motion| motion.poses());
    let bone_offsets = |pose: &[Trs]| {
        let in_model = rig
            .to_model_space(pose)
            .into_iter()
            .map(|at| at.translation);
        Vec::from_iter(in_model.chain(pose.iter().map(|local| local.translation)))
    };
    let at_rest = rig.to_model_space(&rest);
    let vertices = character.meshes.iter().flat_map(|mesh| &mesh.vertices);
    let vertex_offsets = vertices.flat_map(|vertex| {
        let bone = at_rest[vertex.main_bone()].translation;
        [vertex.position, vertex.position - bone]
    });
    (poses.chain([rest.as_slice()]).flat_map(bone_offsets))
        .chain(vertex_offsets)
        .fold(0.0, |reach, offset| offset.length().max(reach))
}
