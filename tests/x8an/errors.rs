use crate::samples::{first_model, patched, poses, robot_model, robot_pair, slide, word};
use ossicle::x8an::{self, Clip, ClipFile, Fault, ModelFile};
use ossicle::{Animation, Error};
use ossicle_encoders::x8an as encoder;
use ossicle_encoders::{Cause, x8an::Instruction};

fn fault(fault: Fault, offset: usize) -> Error {
    Error::X8an { fault, offset }
}

fn with_word(bytes: &[u8], offset: usize, value: usize) -> Vec<u8> {
    patched(bytes, offset, &(value as u32).to_be_bytes())
}

fn refusal(model: &[u8]) -> Error {
    ModelFile::parse(model).unwrap_err()
}

/// The robot's x8pc file, and where its mesh and animation chunks start.
fn model() -> (Vec<u8>, usize, usize) {
    let bytes = robot_model();
    let (meshes, animation) = (word(&bytes, 32), word(&bytes, 48));
    (bytes, meshes, animation)
}

fn owned_model() -> encoder::Model {
    encoder::Model::decode(first_model(&robot_model())).unwrap()
}

#[test]
fn each_bad_field_of_a_clip_is_named() {
    let bytes = slide(&[(1, 0), (2, 0)]).encode().unwrap();
    let table = word(&bytes, 0);
    for (field, value, expected) in [
        (0, 999, fault(Fault::BadOffset, 0)),
        (table + 24, 999, fault(Fault::BadOffset, table + 24)),
        (table, 40, fault(Fault::ArrayOverrun, table + 24)),
        (
            table + 4,
            0x8000_0001,
            fault(Fault::ArrayOverrun, table + 16),
        ),
        (table + 64, 0, fault(Fault::MissingEndWord, table)),
    ] {
        assert_eq!(
            Clip::parse(&with_word(&bytes, field, value)).unwrap_err(),
            expected
        );
    }
}

#[test]
fn keys_out_of_order_do_not_play() {
    let bytes = patched(&slide(&[(1, 0), (2, 0)]).encode().unwrap(), 6, &[0, 1]);
    let error = Clip::parse(&bytes).unwrap().cursor(&mut []).unwrap_err();
    assert_eq!(error, fault(Fault::KeysOutOfOrder, 6));
}

#[test]
fn an_error_in_a_later_clip_has_its_offset_in_the_file() {
    let bytes = encoder::ClipFile::new(vec![slide(&[(1, 0)]); 2])
        .encode()
        .unwrap();
    let error = ClipFile::parse(&with_word(&bytes, 2048, 999)).unwrap_err();
    assert_eq!(error, fault(Fault::BadOffset, 2048));
    assert_eq!(
        ClipFile::parse(&bytes).unwrap().clip(2).unwrap_err(),
        Error::NoSuchClip { index: 2 }
    );
}

#[test]
fn each_bad_field_of_a_model_is_named() {
    let (bytes, meshes, animation) = model();
    let mesh_table = meshes + word(&bytes, meshes + 8);
    let bone_table = word(&bytes, animation + 24);
    for (field, value, expected) in [
        (48, 0, fault(Fault::MissingChunks(3), 0)),
        (52, 1 << 30, Error::Truncated { offset: animation }),
        (meshes + 4, 1 << 30, fault(Fault::BadOffset, meshes + 4)),
        (
            meshes + 8,
            0xFFFF_FFFF,
            fault(Fault::MeshGroupCount, meshes + 8),
        ),
        (
            mesh_table + 12,
            1 << 20,
            fault(Fault::ArrayOverrun, mesh_table + 8),
        ),
        (
            animation + 24,
            bone_table + 64,
            fault(Fault::TrackCount, animation + 24),
        ),
        (
            animation + 36,
            1 << 30,
            fault(Fault::BadOffset, animation + 36),
        ),
    ] {
        assert_eq!(refusal(&with_word(&bytes, field, value)), expected);
    }
}

#[test]
fn a_bad_skeleton_program_is_named() {
    let (bytes, meshes, _) = model();
    let (program, end) = (meshes + word(&bytes, meshes + 4), meshes + word(&bytes, 36));
    let unknown = patched(&bytes, program + 1, &[0x42]);
    assert_eq!(
        refusal(&unknown),
        fault(Fault::UnknownOpcode(0x42), program + 1)
    );
    let unclosed = patched(&bytes, end - 4, &[0xFD; 4]);
    assert_eq!(refusal(&unclosed), fault(Fault::UnclosedSkeleton, program));
    let deep = with_word(&patched(&bytes, meshes + 16, &[0xFD; 200]), meshes + 4, 16);
    assert_eq!(
        refusal(&deep),
        fault(Fault::SkeletonTooLarge, meshes + 16 + x8an::MAX_DEPTH)
    );
}

#[test]
fn an_action_that_cannot_play_says_why() {
    let (bytes, _, animation) = model();
    let action = animation + 28;
    let why = |bytes: &[u8]| first_model(bytes).action_clip(0).unwrap_err();
    assert_eq!(
        why(&patched(&bytes, action + 2, &[0, 0])),
        fault(Fault::NoFrames, action)
    );
    assert_eq!(
        why(&patched(&bytes, action, &[0x10])),
        fault(Fault::ExternalClip, action)
    );

    let mut packed = owned_model();
    packed.animation.actions[0].is_external = true;
    packed.animation.packed_clips = vec![packed.animation.clip.clone()];
    assert_eq!(
        why(&packed.encode().unwrap()),
        fault(Fault::PackedClip, action)
    );
}

#[test]
fn bones_that_share_one_long_array_open_but_are_not_copied() {
    let one = slide(&Vec::from_iter((0..60_000).map(|frame| (frame, 0))))
        .encode()
        .unwrap();
    let table = word(&one, 0);
    let bytes = [
        &one[..table],
        &one[table..][..64].repeat(50_000),
        &[0xFF; 4],
    ]
    .concat();
    let clip = Clip::parse(&bytes).unwrap();
    assert_eq!(clip.key_count(), 3_000_000_000);
    assert_eq!(
        encoder::Clip::decode(clip),
        Err(encoder::Fault::SharedArrays.into())
    );
}

#[test]
fn actions_that_share_one_long_list_of_events_are_refused() {
    let mut model = owned_model();
    model.animation.actions = vec![Default::default(); 2000];
    model.animation.actions[0].events = vec![x8an::Event { frame: 1, code: 0 }; 2000];
    let mut bytes = model.encode().unwrap();
    let first_pointer = word(&bytes, 48) + 36;
    for action in 1..2000 {
        bytes.copy_within(
            first_pointer..first_pointer + 4,
            first_pointer + 12 * action,
        );
    }
    assert!(matches!(
        refusal(&bytes),
        Error::X8an {
            fault: Fault::TooManyEvents,
            ..
        }
    ));
}

#[test]
fn a_cut_file_is_refused_unless_it_ends_between_clips() {
    let (clips, model) = robot_pair();
    let whole = ClipFile::parse(&clips).unwrap();
    for len in 0..clips.len() {
        let is_inside =
            |clip: Clip<'_>| (clip.offset() + 4..clip.offset() + clip.bytes().len()).contains(&len);
        if len < 4 || whole.clips().any(is_inside) {
            assert!(ClipFile::parse(&clips[..len]).is_err(), "cut at {len}");
        }
    }
    for len in 0..model.len() {
        assert!(ModelFile::parse(&model[..len]).is_err(), "cut at {len}");
    }
}

#[test]
fn a_clip_with_any_one_byte_changed_is_refused_or_plays_whole() {
    let bytes = slide(&[(1, 5), (2, 9), (7, -3)]).encode().unwrap();
    let mut played = 0;
    for (offset, byte) in
        (0..bytes.len()).flat_map(|offset| [0, 1, 6, 0x50].map(|byte| (offset, byte)))
    {
        let bytes = patched(&bytes, offset, &[byte]);
        if let Some(clip) = Clip::parse(&bytes)
            .ok()
            .filter(|clip| clip.check_order().is_ok())
        {
            assert_eq!(poses(clip).len(), clip.frame_count() as usize);
            played += 1;
        }
    }
    assert!(played > 100);
}

#[test]
fn the_encoder_names_keys_out_of_order() {
    let mut clip = slide(&[(1, 0)]);
    clip.bones.extend(slide(&[(4, 0), (9, 0), (9, 1)]).bones);
    let error = encoder::ClipFile::new(vec![slide(&[]), clip])
        .encode()
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "clip 1: bone 1: frame 9: the key's frame is not after that of the key before it"
    );
}

#[test]
fn the_encoder_refuses_a_model_that_would_read_back_differently() {
    use encoder::Fault::*;
    let cause = |change: fn(&mut encoder::Model)| {
        let mut model = owned_model();
        change(&mut model);
        model.encode().unwrap_err().cause
    };
    assert_eq!(
        cause(|it| it.animation.actions[2].first_frame = 4096),
        Cause::X8an(ActionOutOfRange(2))
    );
    assert_eq!(
        cause(|it| it.animation.actions[1].spare_bits = 8),
        Cause::X8an(SpareBits(1))
    );
    assert_eq!(
        cause(|it| it.animation.actions[0].events.push(x8an::Event {
            frame: 0xFFFF,
            code: 0
        })),
        Cause::X8an(FrameOutOfRange)
    );
    assert_eq!(
        cause(|it| it.meshes.program.push(Instruction::Close)),
        Cause::X8an(BadProgram)
    );
    assert_eq!(
        cause(|it| it.meshes.program.push(Instruction::Mesh { opcode: 0xFD })),
        Cause::X8an(BadProgram)
    );
    assert_eq!(
        cause(|it| it.meshes.body[0].normals.clear()),
        Cause::X8an(NormalCount)
    );
    assert_eq!(
        cause(|it| it.animation.packed_clips = vec![it.animation.clip.clone(); 124]),
        Cause::X8an(TooLarge)
    );
    assert!(matches!(
        cause(|it| it.animation.clip.bones.clear()),
        Cause::BoneCountMismatch(0, _)
    ));
}

#[test]
fn the_encoder_refuses_a_file_that_would_read_back_differently() {
    let mut file = encoder::ClipFile::default();
    assert_eq!(file.encode(), Err(encoder::Fault::Empty.into()));
    (file.clips, file.trailing) = (vec![slide(&[])], vec![1; 4000]);
    assert_eq!(file.encode(), Err(encoder::Fault::TrailingBytes.into()));
}
