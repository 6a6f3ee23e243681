//! Two arbitrary variations of a humanoid, and any bytes as a map file. Motion passes from one to
//! the other as the map says, and edits of it undo each other.

#![no_main]

use anyhow::Result;
use libfuzzer_sys::arbitrary::{self, Arbitrary, Unstructured};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{
    Axes, Bone, Character, Deviation, Mesh, Motion, Rig, Symmetry, Trs, Vertex, demo,
};
use ossicle_fuzz::{seeds, start};
use ossicle_tools::convert::{ConvertOptions, create};
use ossicle_tools::document::OpenOptions;
use ossicle_tools::retarget::{RetargetOptions, read_map, retarget, write_map};
use ossicle_tools::{Document, Format, Source, formats, gltf};
use std::sync::LazyLock;

/// The bytes that choose the characters. The map file follows them.
const CHOICES_LEN: usize = 96;
const MOST_CHANGES: usize = 7;
const FRAME_COUNT: usize = 3;
const TARGETS: [Format; 5] = [
    Format::Gltf,
    Format::Gltf,
    Format::Ala2,
    Format::Ff7,
    Format::X8pc,
];
/// Names that tools give, which the search for limbs goes by, and some that a map file must quote.
const NAMES: [&str; 16] = [
    "",
    "Hips",
    "Spine",
    "Neck",
    "LeftArm",
    "RightArm",
    "hand.L",
    "hand.R",
    "thigh_l",
    "thigh_r",
    "mixamorig:LeftFoot",
    "weapon",
    "# 1",
    " a,\"b\" ",
    "=source",
    "tab\t",
];

/// The robot of the demo, with the first frames of its walk.
static ROBOT: LazyLock<Character> = LazyLock::new(|| {
    let mut robot = demo::scene(&Axes::GLTF, 15.0);
    robot.motions = vec![robot.motions[0].trimmed(0..=FRAME_COUNT - 1).unwrap()];
    robot
});

/// A change to one bone. A `u8` that chooses from a list is taken modulo its length.
#[derive(Arbitrary, Debug)]
enum Change {
    Move([i8; 3]),
    Collapse,
    Turn([i8; 3]),
    Scale(i8),
    Reparent(u8),
    Rename(u8),
    AddChild([i8; 3]),
    AddParent,
    UnnameAll,
}

libfuzzer_sys::fuzz_target!(init: start(seeds), |input: &[u8]| {
    let (choices, map) = input.split_at(input.len().min(CHOICES_LEN));
    let _ = check(&mut Unstructured::new(choices), map);
});

fn seeds() -> seeds::Seeds {
    let maps: [&[u8]; 4] = [
        b"",
        b"source,target\nleft_arm,right_arm\nright_arm,left_arm\nantenna,\n",
        b"\xEF\xBB\xBF# pairs\nnote;target;source\nx;\"hips\";HIPS\n;head;\n",
        b"",
    ];
    let noise = seeds::noise()?.into_iter().chain([vec![0; CHOICES_LEN]]);
    let seed = |(noise, map): (Vec<u8>, &&[u8])| [&noise[..CHOICES_LEN], map].concat();
    Ok(noise.zip(maps.iter().cycle()).map(seed).collect())
}

fn check(choices: &mut Unstructured<'_>, map: &[u8]) -> Result<()> {
    let mut options = RetargetOptions::default();
    options.map = read_map(map).unwrap_or_default();
    let format = *choices.choose(&TARGETS)?;
    let (source, target) = (variation(choices)?, variation(choices)?);
    edits_undo_each_other(&source);
    let is_same = source.rig == target.rig && format == Format::Gltf && options.map.is_empty();
    let (from, to) = (open(&source, Format::Gltf)?, open(&target, format)?);

    let result = retarget(&*from, &*to, &options)?;
    let (rig, motion) = (to.rig(&to.takes(&[])?)?, &result.motions[0]);
    motion.check(&rig).unwrap();
    assert!((motion.duration() - source.motions[0].duration()).abs() < 1e-6);
    if is_same {
        let given = &from.motions(&from.takes(&[])?, &rig)?[0];
        assert_near(&rig, &given.resampled(motion.rate), motion, 1e-3);
    }

    let exported = result.export("out.glb".as_ref(), &options)?;
    let exported = Source::together(&exported.files).next().unwrap();
    let (exported, _) = formats::load(&exported, &OpenOptions::default(), &[]).unwrap();
    assert_eq!(exported.motions.len(), 1);

    // The pairs that were found, written as a map and read again, are kept.
    options.map = read_map(write_map(&result.pairs).unwrap().as_bytes()).unwrap();
    assert_eq!(options.map.len(), result.pairs.len());
    let again = retarget(&*from, &*to, &options).unwrap();
    assert!(result.pairs.iter().all(|pair| again.pairs.contains(pair)));
    Ok(())
}

fn edits_undo_each_other(character: &Character) {
    let (rig, motion) = (&character.rig, &character.motions[0]);
    assert_eq!(motion.reversed().reversed(), *motion);
    assert_near(
        rig,
        motion,
        &motion.sped_up(0.5).unwrap().sped_up(2.0).unwrap(),
        0.0,
    );
    if let Ok(symmetry) = Symmetry::of(character) {
        let mirrored = motion.mirrored(&symmetry).unwrap();
        mirrored.check(rig).unwrap();
        let twice = mirrored.mirrored(&symmetry).unwrap();
        // With uneven arms, both hands may hold a thing in only one of the two.
        let paired = Motion::from_fn(motion.rate, FRAME_COUNT, rig.bone_count(), |frame, bone| {
            symmetry.twin(bone).map_or(motion, |_| &twice).pose(frame)[bone]
        });
        assert_near(rig, motion, &paired, 1e-6);
    }
}

#[track_caller]
fn assert_near(rig: &Rig, expected: &Motion, found: &Motion, share: f64) {
    assert_eq!(found.frame_count(), expected.frame_count());
    let deviation = Deviation::between(rig, expected, found, rig.shell_distance());
    assert!(
        deviation.distance <= share * (1.0 + rig.size()),
        "{deviation}"
    );
}

fn open(character: &Character, format: Format) -> Result<Box<dyn Document>> {
    let path = format.usual_name("figure");
    let files = match format {
        Format::Gltf => vec![(path.into(), gltf::write(character)?)],
        _ => create(character, format, path.as_ref(), &ConvertOptions::default())?.files,
    };
    Ok(formats::open(
        &Source::together(&files).next().unwrap(),
        &OpenOptions::default(),
    )?)
}

/// The robot with some changes, and perhaps a triangle on each bone.
fn variation(choices: &mut Unstructured<'_>) -> arbitrary::Result<Character> {
    let mut bones = ROBOT.rig.bones().to_vec();
    for _ in 0..choices.int_in_range(0..=MOST_CHANGES)? {
        let bone = choices.choose_index(bones.len())?;
        change(&mut bones, bone, choices.arbitrary()?);
    }
    let rig = Rig::new(bones).or(Err(arbitrary::Error::IncorrectFormat))?;
    let (walk, usual) = (&ROBOT.motions[0], ROBOT.rig.bones());
    let motion = Motion::from_fn(walk.rate, FRAME_COUNT, rig.bone_count(), |frame, bone| {
        let mut pose = rig.bones()[bone].rest;
        if let Some(walking) = walk.pose(frame).get(bone) {
            pose.rotation *= walking.rotation;
            pose.translation += walking.translation - usual[bone].rest.translation;
        }
        pose
    });
    let mut mesh = Mesh::named("skin");
    for (matrix, bone) in rig.to_model_space(&[]).iter().zip(0..) {
        let vertex = |axis| Vertex::rigid(matrix.transform_point3(axis * 0.05), [128; 3], bone);
        mesh.triangles
            .push([0, 1, 2].map(|corner| mesh.vertices.len() as u32 + corner));
        mesh.vertices.extend(DVec3::AXES.map(vertex));
    }
    let mut character = Character::new(rig, Axes::GLTF);
    character.motions.push(motion.named("walk"));
    character
        .meshes
        .extend(choices.arbitrary::<bool>()?.then_some(mesh));
    Ok(character)
}

fn change(bones: &mut Vec<Bone>, number: usize, change: Change) {
    let vector = |parts: [i8; 3]| DVec3::from(parts.map(f64::from)) / 64.0;
    let (count, bone) = (bones.len(), &mut bones[number]);
    let added = |parent, translation| Bone {
        name: format!("added_{count}"),
        parent,
        rest: Trs::new(translation, DQuat::IDENTITY),
    };
    match change {
        Change::Move(offset) => bone.rest.translation += vector(offset),
        Change::Collapse => bone.rest.translation = DVec3::ZERO,
        Change::Turn(axis) => bone.rest.rotation = DQuat::from_scaled_axis(2.0 * vector(axis)),
        Change::Scale(size) => bone.rest.scale = DVec3::splat((f64::from(size) + 0.5) / 32.0),
        Change::Reparent(parent) => {
            bone.parent = Some(usize::from(parent) % count).filter(|&parent| parent != number)
        }
        Change::Rename(name) => bone.name = NAMES[usize::from(name) % NAMES.len()].into(),
        Change::AddChild(offset) => bones.push(added(Some(number), vector(offset) / 4.0)),
        Change::AddParent => {
            let parent = bone.parent.replace(count);
            bones.push(added(parent, DVec3::ZERO));
        }
        Change::UnnameAll => bones.iter_mut().for_each(|bone| bone.name.clear()),
    }
}
