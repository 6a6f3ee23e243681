//! Opening a file without being told its format.

use crate::cast::{CAST, character};
use ossicle::any::{File, Format, Stream};
use ossicle::{Animation, Error, Rate, Sample, Skeleton, SkeletonBuffer, Transform, ff7};
use ossicle_test_support::{Device, corpus};
use std::fs;

#[test]
fn every_format_is_found_and_lists_its_bones_length_and_rate() {
    for character in CAST
        .iter()
        .filter(|character| character.format != Format::X8pc)
    {
        let mut listed = Vec::new();
        for bytes in &character.files.animations {
            let file = File::parse(bytes).unwrap();
            assert_eq!(file.format(), character.format);
            let index = file.clip_count();
            assert_eq!(file.clip(index).err(), Some(Error::NoSuchClip { index }));
            for (index, clip) in file.clips() {
                let (clip, joints) = (clip.unwrap(), file.joints(index).unwrap());
                let timeline = clip.timeline().unwrap();
                assert_eq!(file.clip(index).unwrap().timeline(), Ok(timeline));
                assert_eq!(joints.count(), clip.bone_count());
                listed.push((clip.bone_count(), timeline.frame_count, timeline.rate));
            }
        }
        let bones = character.clip(0).bone_count();
        assert!(bones >= character.scene.rig.bone_count());
        let motions = character.scene.motions.iter();
        let expected = motions.map(|motion| {
            (
                bones,
                motion.frame_count() as u32,
                Rate::per_second(motion.rate as u32),
            )
        });
        assert_eq!(listed, expected.collect::<Vec<_>>(), "{}", character.name);
    }
}

#[test]
fn an_lzs_file_is_to_be_unpacked_first() {
    let packed =
        ossicle_encoders::ff7::lzs::pack(&character("ff7-psx").files.animations[0]).unwrap();
    let error = File::parse(&packed).unwrap_err();
    assert_eq!(error, Error::Packed);
    assert!(error.to_string().contains("unpack"));
}

#[test]
fn a_pack_is_found_with_padding_after_it() {
    let padded = [&character("ff7").files.animations[0][..], &[0; 2048]].concat();
    assert_eq!(File::parse(&padded).unwrap().format(), Format::Ff7);
}

#[test]
fn a_playstation_file_has_no_location_as_a_pack() {
    let container = &character("ff7-psx").files.animations[0];
    let packed = ossicle_encoders::ff7::lzs::pack(container).unwrap();
    for (bytes, index) in [(container, 0), (container, 1), (&packed, 0)] {
        let error = ff7::Location::find(&mut Device::new(bytes, 64), index).unwrap_err();
        assert!(error.to_string().contains("not a PC pack"), "{error}");
    }
}

#[test]
fn every_format_streams_the_frames_that_it_has_in_memory() {
    for character in &*CAST {
        let (bytes, mut bones) = (&character.files.animations[0], SkeletonBuffer::<64>::new());
        let file = File::parse(bytes).unwrap();
        let (index, skeleton) = (
            file.clip_count().min(2) - 1,
            bones.fill(character.joints()).unwrap(),
        );
        for skeleton in [None, Some(skeleton)] {
            let clip = file.clip(index).unwrap();
            let clip = skeleton.map_or(clip, |it| clip.bind(it).unwrap());
            let mut scratch = vec![0; clip.scratch_len()];
            let expected = clip.cursor(&mut scratch).unwrap().frames::<64>().unwrap();

            let mut device = Device::new(bytes, 7);
            let mut words = vec![0; Stream::scratch_len(&mut device, index, skeleton).unwrap()];
            let stream = Stream::new(device, index, skeleton, &mut words).unwrap();
            assert!(skeleton.is_none() || stream.missing_scratch().is_none());
            let found = stream.frames::<64>().unwrap().map(Result::unwrap);
            assert!(found.eq(expected.map(Result::unwrap)), "{}", character.name);
        }
        let missing = Stream::new(Device::new(bytes, 7), 99, None, &mut vec![0; bytes.len()]).err();
        assert_eq!(
            missing,
            Some(Error::NoSuchClip { index: 99 }.into()),
            "{}",
            character.name
        );
    }
}

#[test]
fn a_cursor_tells_when_it_is_one_word_short() {
    for character in CAST.iter().filter(|it| it.name != "civ-v0") {
        let (clip, wanted) = (character.clip(0), character.clip(0).scratch_len());
        let missing = |len| clip.cursor(&mut vec![0; len]).unwrap().missing_scratch();
        assert_eq!((missing(wanted), missing(wanted - 1)), (None, Some(wanted)));
    }
}

/// The matrices of the first frame of `clip`, which is not bound.
fn place_unbound(
    clip: ossicle::any::Clip<'_>,
    joints: Vec<ossicle::Joint<'_>>,
) -> Result<(), Error> {
    let (mut bones, mut pose) = (SkeletonBuffer::<128>::new(), [Transform::IDENTITY; 128]);
    let skeleton = bones.fill(joints)?;
    let mut place = |clip: ossicle::any::Clip<'_>| {
        clip.cursor(&mut [])?
            .sample(ossicle::Position::START, &mut pose)?;
        skeleton
            .sgl_matrices(&pose, &mut [Default::default(); 128])
            .map(drop)
    };
    let unbound = place(clip);
    place(clip.bind(skeleton)?).unwrap();
    unbound
}

#[test]
fn matrices_from_a_clip_that_needed_binding_are_refused() {
    for character in &*CAST {
        let needs_binding = matches!(character.format, Format::Ff7 | Format::Ala);
        for number in 0..3 {
            let placed = place_unbound(character.clip(number), character.joints());
            assert_eq!(
                placed.err(),
                needs_binding.then_some(Error::NotBound),
                "{}",
                character.name
            );
        }
    }
}

#[test]
fn a_bound_pose_may_draw_every_bone_into_its_parent() {
    let gathered = |joints: &[ossicle::Joint<'_>], offset, scale, is_assumed| {
        let mut bones = SkeletonBuffer::<32>::new();
        let skeleton = bones.fill(joints.iter().copied()).unwrap();
        let skeleton = if is_assumed {
            skeleton.assume_bound()
        } else {
            skeleton
        };
        let pose = [Transform::from_bits([1 << 14, 0, 0, 0], [offset; 3], [scale; 3]); 32];
        skeleton
            .model_transforms(&pose, &mut [Transform::IDENTITY; 32])
            .map(drop)
    };
    let acl = File::parse(&character("acl").files.animations[0]).unwrap();
    assert_eq!(
        gathered(&Vec::from_iter(acl.joints(0).unwrap()), 0, 1 << 16, false),
        Ok(())
    );
    for joints in ["ff7", "ala2"].map(|name| character(name).joints()) {
        assert_eq!(gathered(&joints, 0, 1 << 16, false), Err(Error::NotBound));
        assert_eq!(gathered(&joints, 0, 1 << 16, true), Ok(()));
        assert_eq!(gathered(&joints, 1, 1 << 16, false), Ok(()));
        assert_eq!(gathered(&joints, 0, 0, false), Ok(()));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn matrices_from_a_real_clip_that_is_not_bound_are_refused() {
    let (ala, ff7) = (corpus("ala"), corpus("ff7"));
    for (model, clip) in [
        ("rifleman", "move"),
        ("rifleman", "die"),
        ("mara", "attack"),
        ("mara", "idle"),
    ] {
        let (clip, model) = (
            ala.read(format!("{model}_{clip}.ala")),
            ala.read(format!("{model}.alo")),
        );
        let joints = ossicle::ala::Model::parse(&model)
            .unwrap()
            .joints()
            .collect();
        assert_eq!(
            place_unbound(File::parse(&clip).unwrap().clip(0).unwrap(), joints),
            Err(Error::NotBound)
        );
    }
    let (model, pack) = (ff7.read("derived/rtaa"), ff7.read("derived/rtda"));
    let joints = ff7::Skeleton::parse(&model).unwrap().joints().collect();
    assert_eq!(
        place_unbound(File::parse(&pack).unwrap().clip(0).unwrap(), joints),
        Err(Error::NotBound)
    );
}

#[test]
fn other_files_are_unknown() {
    let models = ["ff7", "ala2"].map(|name| character(name).files.model.as_deref().unwrap());
    for bytes in [&[][..], &[0; 4096], &[0xFF; 4096], b"clip,frame,bone\n"]
        .into_iter()
        .chain(models)
    {
        assert_eq!(Format::of(bytes), Err(Error::UnknownFormat));
    }
}

#[test]
fn a_cut_file_with_no_signature_tells_its_fault_when_its_format_is_named() {
    let cut = &character("ff7").files.animations[0][..100];
    assert_eq!(File::parse(cut).err(), Some(Error::UnknownFormat));
    assert_eq!(
        File::parse_as(cut, Format::Ff7).err(),
        Some(Error::Truncated { offset: 16 })
    );
}

#[test]
fn no_format_binds_to_a_skeleton_that_is_too_small() {
    let skeleton = Skeleton::new(&[Skeleton::NO_PARENT], &[Transform::IDENTITY]).unwrap();
    for character in &*CAST {
        let clip = character.clip(0);
        let error = clip.bind(skeleton).unwrap_err();
        let mismatch = Error::BoneCountMismatch {
            expected: clip.bone_count(),
            found: 1,
        };
        assert!(
            error == mismatch || matches!(error, Error::Ala { .. }),
            "{}: {error}",
            character.name
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_are_found_and_their_clips_open() {
    for (game, folder, ending, format) in [
        ("ff7", "derived", "da", Format::Ff7),
        ("ff7", "derived", ".a00", Format::Ff7),
        ("ff7", "models", ".LZS", Format::Ff7Psx),
        ("ff7", "knights", ".LZS", Format::Ff7Psx),
        ("ff7", "limits", ".bin", Format::Ff7Psx),
        ("ff7", "effects", ".bin", Format::Ff7Psx),
        ("x8an", "", "AN00.BIN", Format::X8an),
        ("x8an", "", "A.BIN", Format::X8pc),
        ("x8an", "", "X.BIN", Format::X8pc),
        ("ala", "", "_move.ala", Format::Ala),
        ("acl", "", ".acl", Format::Acl),
        ("acl", "", ".anim", Format::Acl),
    ] {
        let entries = fs::read_dir(corpus(game).path(folder)).unwrap();
        let paths = entries.map(|entry| entry.unwrap().path());
        let paths: Vec<_> = paths
            .filter(|path| path.to_string_lossy().ends_with(ending))
            .collect();
        assert!(!paths.is_empty(), "{game} has no {ending}");
        for path in paths {
            let mut bytes = fs::read(&path).unwrap();
            if ending == ".LZS" {
                assert_eq!(Format::of(&bytes), Err(Error::Packed), "{path:?}");
                let mut buffer = vec![0; ff7::lzs::unpacked_len(&bytes).unwrap()];
                bytes = ff7::lzs::unpack(&bytes, &mut buffer).unwrap().to_vec();
            }
            let file = File::parse(&bytes).unwrap_or_else(|error| panic!("{path:?}: {error}"));
            assert_eq!(file.format(), format, "{path:?}");
            for (index, clip) in file.clips() {
                assert_eq!(
                    clip.and_then(|clip| clip.timeline()).err(),
                    None,
                    "{path:?}: clip {index}"
                );
            }
        }
    }
}

#[test]
fn every_format_plays_at_the_rate_that_it_is_given() {
    let rate = Rate::per_second(7);
    for character in CAST.iter() {
        let clip = character.clip(0).with_rate(rate);
        let played = clip.cursor(&mut []).unwrap().timeline();
        assert_eq!(played.rate, rate, "{}", character.name);
    }
}
