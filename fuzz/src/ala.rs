//! Petroglyph's ALAMO: `.ala` clips and `.alo` models.

use crate::playback::Playing;
use crate::{MOST_BONES, device, dirty_scratch, playback, visit};
use ossicle::ala::{Clip, Model, Stream};
use ossicle::{Skeleton, SkeletonBuffer, Transform};
use ossicle_encoders::ala as owned;

/// Tries `file` as both kinds.
pub fn check(file: &[u8], playing: Playing) {
    let stream_len = Stream::scratch_len(&mut device(file));
    match Clip::parse(file) {
        Ok(clip) => check_clip(clip, file, stream_len.unwrap(), playing),
        Err(error) => assert_eq!(stream_len, Err(error.into())),
    }
    if let Ok(model) = Model::parse(file) {
        check_model(model);
    }
}

fn check_clip(clip: Clip<'_>, file: &[u8], stream_len: usize, playing: Playing) {
    assert_eq!(owned::Clip::decode(clip).encode().unwrap(), file);

    let mut scratch = dirty_scratch(stream_len);
    let mut stream = Stream::new(device(file), &mut scratch).unwrap();
    if let Some(recording) = playback::check(clip, file, playing) {
        recording.assert_same(&mut stream);
    }

    let (parents, rest) = ([Skeleton::NO_PARENT; 24], [Transform::IDENTITY; 24]);
    let skeleton = Skeleton::new(&parents, &rest).unwrap();
    match (clip.bind(skeleton), stream.bind(skeleton)) {
        (Ok(bound), Ok(stream)) => {
            if let Some(recording) = playback::check(bound, file, playing) {
                recording.assert_same(stream);
            }
        }
        (bound, stream) => assert_eq!(stream.err(), bound.err().map(Into::into)),
    }
}

fn check_model(model: Model<'_>) {
    assert_eq!(model.bones().count(), model.bone_count());
    let _ = SkeletonBuffer::<MOST_BONES>::new().fill(model.joints());
    visit(model.connections());
    let meshes = model.meshes().flatten();
    for part in meshes.flat_map(|mesh| mesh.sub_meshes()).flatten() {
        visit(part.vector_parameter(b"Diffuse"));
        visit(part.texture_parameter(b"BaseTexture"));
        visit(part.palette());
        let vertex_count = part.vertices().count();
        let mut corners = part.triangles().flatten();
        assert!(corners.all(|corner| usize::from(corner) < vertex_count));
    }
}
