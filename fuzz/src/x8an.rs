//! Shining Force III: x8an files of clips, and x8pc files of models.

use crate::playback::Playing;
use crate::{device, playback, visit};
use ossicle::fixed::types::U16F16;
use ossicle::math::sgl::Matrix;
use ossicle::x8an::{Clip, ClipFile, Location, Model, ModelFile};
use ossicle::{Animation, Position, Sample, Transform};
use ossicle_encoders::{Error, x8an as owned};

/// A file's clips are alike, and a short input tests as much as a long one.
const MOST_CLIPS_PLAYED: usize = 3;

/// Tries `file` as both kinds.
///
/// Arrays may lie anywhere, and the encoder lays them out as the game's tools do. So any file keeps
/// its values, and only one in that layout keeps its bytes.
pub fn check(file: &[u8], playing: Playing) {
    if let Ok(clips) = ClipFile::parse(file) {
        check_clips(clips, file, playing);
    } else {
        visit((0..MOST_CLIPS_PLAYED).map(|index| Location::find(&mut device(file), index)));
    }
    if let Ok(models) = ModelFile::parse(file) {
        check_models(models, file, playing);
    }
}

fn check_clips(clips: ClipFile<'_>, file: &[u8], playing: Playing) {
    let grouped = clips.groups().map(|group| group.clips().count());
    assert_eq!(grouped.sum::<usize>(), clips.clip_count());

    for (index, clip) in clips.clips().enumerate().take(MOST_CLIPS_PLAYED) {
        let location = Location::find(&mut device(file), index).unwrap();
        let mut buffer = vec![0; location.len];
        let loaded = location.load(&mut device(file), &mut buffer).unwrap();
        assert_eq!(loaded.bytes(), clip.bytes());
        check_clip(clip, file, playing);
    }
    if let Ok(values) = owned::ClipFile::decode(clips)
        && let Some(again) = unless_ambiguous(values.encode())
    {
        let again = owned::ClipFile::decode(ClipFile::parse(&again).unwrap());
        assert_eq!(again.unwrap(), values);
    }
}

fn check_models(models: ModelFile<'_>, file: &[u8], playing: Playing) {
    for model in models.models().take(MOST_CLIPS_PLAYED) {
        check_model(model, file, playing);
    }
    if let Ok(values) = owned::ModelFile::decode(models)
        && let Some(again) = unless_ambiguous(values.encode())
    {
        let again = owned::ModelFile::decode(ModelFile::parse(&again).unwrap());
        assert_eq!(again.unwrap().models, values.models);
    }
}

/// In another layout, what trails a file could pass for more of it, and the encoder says so.
fn unless_ambiguous(encoded: Result<Vec<u8>, Error>) -> Option<Vec<u8>> {
    let ambiguous = Error::from(owned::Fault::TrailingBytes);
    (encoded.as_ref().err() != Some(&ambiguous)).then(|| encoded.unwrap())
}

fn check_model(model: Model<'_>, file: &[u8], playing: Playing) {
    assert_eq!(model.joints().count(), model.bone_count());
    visit(model.program());
    for mesh in model.meshes().chain(model.weapon().into_iter().flatten()) {
        visit(mesh.vertices().zip(mesh.normals()));
        visit(mesh.polygons());
    }
    check_clip(model.clip(), file, playing);
    let lens = model
        .packed_clips()
        .flat_map(|packed| packed.unpacked_len());
    let mut buffer = vec![0; lens.max().unwrap_or(0)];
    assert!(buffer.len() <= 16 * file.len());
    for action in 0..MOST_CLIPS_PLAYED {
        if let Ok(clip) = model.unpack_action(action, &mut buffer) {
            visit(clip.events());
            check_clip(clip, file, playing);
        }
    }
}

fn check_clip(clip: Clip<'_>, file: &[u8], playing: Playing) {
    playback::check(clip, file, playing);
    if clip.bone_count() <= playing.most_poses() && clip.cursor(&mut []).is_ok() {
        samples_as_the_reference_does(clip, file.len() as u16);
    }
}

/// The cursor keeps reciprocals, where `Bone::sample` searches and divides.
fn samples_as_the_reference_does(clip: Clip<'_>, choice: u16) {
    let frame = u32::from(choice) % clip.frame_count();
    let is_last = frame + 1 == clip.frame_count();
    let fraction = u32::from(if is_last { 0 } else { choice.reverse_bits() });
    let Ok(model_frame) = u16::try_from(frame + u32::from(clip.first_frame())) else {
        return;
    };
    let time = U16F16::from_bits(u32::from(model_frame) << 16 | fraction);

    let mut pose = vec![Transform::IDENTITY; clip.bone_count()];
    let at = Position::new(frame, fraction << 16);
    clip.cursor(&mut []).unwrap().sample(at, &mut pose).unwrap();
    let mut matrix = Matrix::IDENTITY;
    for (bone, sampled) in clip.bones().zip(pose) {
        let expected = bone.sample(time);
        assert_eq!(sampled.translation, expected.translation, "at {at:?}");
        assert_eq!(sampled.scale, expected.scale, "at {at:?}");
        matrix = expected.to_matrix(&matrix);
    }
}
