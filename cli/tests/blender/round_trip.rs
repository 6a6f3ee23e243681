//! Through headless Blender and back. Each test starts Blender once, for all of its files.

use crate::library::read_gltf;
use crate::{export, python, robot, run, script};
use ossicle_encoders::glam::DQuat;
use ossicle_test_support::corpus;
use ossicle_tools::diff::{DiffOptions, diff};
use ossicle_tools::document::{OpenOptions, Takes};
use ossicle_tools::gltf::Asset;
use ossicle_tools::import::{ImportOptions, import};
use ossicle_tools::{Format, Outcome, Source, formats, walk};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const EDIT_RADIANS: f64 = 0.5;

/// One file's way through Blender.
#[derive(Clone)]
struct Trip {
    source: Source,
    open: OpenOptions,
    clips: Vec<usize>,
    /// The scene's frame rate, if not the clips'.
    fps: Option<u32>,
    /// The importer's Bone Dir setting.
    bone_directions: &'static str,
    /// Where the exporter's settings are not its defaults.
    export_settings: Value,
    /// The bone to turn in the first take.
    edited_bone: Option<usize>,
}

impl Trip {
    fn of(path: impl AsRef<Path>) -> Self {
        Self {
            source: Source::read(path.as_ref()).unwrap(),
            open: OpenOptions::default(),
            clips: Vec::new(),
            fps: None,
            bone_directions: "TEMPERANCE",
            export_settings: json!({}),
            edited_bone: None,
        }
    }

    fn with_skeleton(mut self, path: PathBuf) -> Self {
        self.open.skeleton = Some(path);
        self
    }

    fn only_clip(mut self, clip: usize) -> Self {
        self.clips = vec![clip];
        self
    }

    fn exporting(mut self, setting: &str, value: bool) -> Self {
        self.export_settings[setting] = value.into();
        self
    }

    fn at_24_fps(self) -> Self {
        let fps = Some(24);
        Self { fps, ..self }
    }

    fn aiming(self, bone_directions: &'static str) -> Self {
        Self {
            bone_directions,
            ..self
        }
    }

    /// Blender's own bone directions leave each bone's X axis where the export has it.
    fn editing(self, bone: usize) -> Self {
        let edited_bone = Some(bone);
        Self {
            edited_bone,
            ..self.aiming("BLENDER")
        }
    }

    fn takes(&self) -> Takes {
        let document = formats::open(&self.source, &self.open).unwrap();
        document
            .takes(&self.clips)
            .unwrap()
            .selected(&self.clips)
            .unwrap()
    }

    fn job(&self, path: &Path) -> Value {
        let glb = export(&self.source, &self.open, &self.clips).unwrap();
        fs::write(path, &glb).unwrap();
        let scene = read_gltf(&glb, &[0]).unwrap();
        let rate = self.takes().list[0].rate;
        let edit = self.edited_bone.map(|bone| {
            let bone = &scene.rig.bones()[bone].name;
            json!({"clip": scene.motions[0].name, "bone": bone, "radians": EDIT_RADIANS})
        });
        json!({
            "input": path,
            "output": path,
            "fps": self.fps.unwrap_or(rate.round() as u32),
            "bone_directions": self.bone_directions,
            "export_settings": self.export_settings,
            "edit": edit,
        })
    }

    fn check(&self, path: &Path) {
        let glb = fs::read(path).unwrap();
        assert!(String::from_utf8_lossy(&glb[..200]).contains("Blender"));
        let mut options = ImportOptions::default();
        options.open = self.open.clone();
        let asset = Asset::from_bytes(&glb).unwrap();
        let mut imported = import(&asset, &self.source, &options).unwrap();
        let (takes, bytes) = (self.takes().list, imported.files.remove(0).1);
        assert_eq!(imported.clips.len(), takes.len());

        let edited = (imported.clips.iter()).filter(|report| report.outcome != Outcome::Unchanged);
        let edited = Vec::from_iter(edited.map(|report| &report.name));
        let story = format!(
            "{:?} at {:?} fps: {:?}",
            self.source.path, self.fps, imported.notes
        );
        assert_eq!(
            edited,
            Vec::from_iter(self.edited_bone.map(|_| &takes[0].name)),
            "{story}"
        );
        match self.edited_bone {
            Some(bone) => self.check_edit(&self.source.with_bytes(bytes), bone),
            None => assert!(bytes == *self.source.bytes, "{story}"),
        }
    }

    /// Only that bone of that take differs, and it is within one step of the edit.
    fn check_edit(&self, imported: &Source, edited_bone: usize) {
        let [old, new] = [&self.source, imported].map(|it| formats::open(it, &self.open).unwrap());
        let mut takes = self.takes();
        takes.list.truncate(1);
        let (edited, rig) = (&takes.list[0], old.rig(&takes).unwrap());
        let differences = diff(
            (&self.source, &*old),
            (imported, &*new),
            &DiffOptions::default(),
        );
        assert_eq!(
            Vec::from_iter(differences.unwrap().iter().map(|it| it.clip)),
            edited.clips[..1]
        );

        let step = 2.0 * new.half_steps(edited, &rig).unwrap()[edited_bone].rotation;
        let [before, after] = [old, new].map(|it| it.motions(&takes, &rig).unwrap().remove(0));
        assert_eq!(before.frame_count(), after.frame_count());
        // A weapon has its own clip, which follows the arm.
        let is_other = |&bone: &usize| bone != edited_bone && rig.bones()[bone].name != "weapon";
        for bone in (0..before.bone_count()).filter(is_other) {
            assert!(
                before.track(bone).eq(after.track(bone)),
                "{:?}: bone {bone}",
                self.source.path
            );
        }
        let exports =
            [&self.source, imported].map(|it| export(it, &self.open, &self.clips).unwrap());
        let [before, after] = exports.map(|glb| read_gltf(&glb, &[0]).unwrap().motions.remove(0));
        for (before, after) in before.track(edited_bone).zip(after.track(edited_bone)) {
            let wanted = before.unit_rotation() * DQuat::from_rotation_x(EDIT_RADIANS);
            let miss = 2.0 * (wanted.conjugate() * after.unit_rotation()).xyz().length();
            assert!(
                miss <= step,
                "{:?}: {miss} radians off, in steps of {step}",
                self.source.path
            );
        }
    }
}

fn travel(trips: &[Trip]) {
    let folder = TempDir::new().unwrap();
    let path = |number: usize| folder.path().join(format!("{number}.glb"));
    let jobs = trips
        .iter()
        .enumerate()
        .map(|(number, trip)| trip.job(&path(number)));
    let list = folder.path().join("jobs.json");
    fs::write(&list, Value::from_iter(jobs).to_string()).unwrap();
    run(python().args([script("round_trip.py"), list]));
    (trips.iter().enumerate()).for_each(|(number, trip)| trip.check(&path(number)));
}

#[test]
#[ignore = "needs Blender"]
fn the_robot_comes_back_with_any_bone_directions_and_scene_rate() {
    let folder = TempDir::new().unwrap();
    let formats = [Format::Ff7Psx, Format::X8pc, Format::Ala2, Format::CivV0];
    let trips = formats.map(|format| Trip::of(robot(format, folder.path())));
    let ways = |trip: Trip| [trip.clone().aiming("FORTUNE"), trip.at_24_fps()];
    travel(trips.map(ways).as_flattened());
}

#[test]
#[ignore = "needs Blender and the corpus"]
fn real_files_come_back_byte_for_byte() {
    let (ff7, x8an, ala, acl) = (corpus("ff7"), corpus("x8an"), corpus("ala"), corpus("acl"));
    travel(&[
        Trip::of(ff7.path("models/CLOUD.LZS")),
        Trip::of(ff7.path("derived/aqda")),
        Trip::of(x8an.path("X8PC00A.BIN")),
        Trip::of(x8an.path("X8AN00.BIN")).with_skeleton(x8an.path("X8PC00A.BIN")),
        Trip::of(ala.path("mara_attack.ala")),
        Trip::of(ala.path("rifleman_move.ala")),
        Trip::of(ala.path("rifleman_idle.ala")).exporting("export_optimize_animation_size", true),
        Trip::of(ala.path("slave1_visibility.ala")),
        Trip::of(acl.path("fox_walk_names.acl")),
        Trip::of(acl.path("large_translation.acl")),
    ]);
}

#[test]
#[ignore = "needs Blender and the corpus"]
fn real_files_come_back_from_a_24_fps_scene() {
    let (ff7, x8an, ala) = (corpus("ff7"), corpus("x8an"), corpus("ala"));
    let trips = [
        Trip::of(ff7.path("derived/aqda")),
        Trip::of(x8an.path("X8PC00A.BIN")),
        Trip::of(ala.path("rifleman_die.ala")),
        Trip::of(ala.path("slave1_visibility.ala")),
        Trip::of(ala.path("mara_attack.ala")).exporting("export_force_sampling", false),
        Trip::of(ala.path("ladyluck_two_frames.ala")),
    ];
    travel(&trips.map(Trip::at_24_fps));
}

#[test]
#[ignore = "needs Blender and the corpus"]
fn an_edit_of_one_bone_changes_that_alone_to_within_one_step() {
    let (ff7, x8an, ala) = (corpus("ff7"), corpus("x8an"), corpus("ala"));
    let cloud = Trip::of(ff7.path("models/CLOUD.LZS")).only_clip(1);
    let trips = [
        cloud.clone(),
        cloud.at_24_fps(),
        Trip::of(ff7.path("derived/aqda")),
        Trip::of(x8an.path("X8PC00A.BIN")),
        Trip::of(ala.path("rifleman_move.ala")),
        Trip::of(ala.path("mara_attack.ala")).at_24_fps(),
    ];
    travel(&trips.map(|trip| trip.editing(5)));
}

#[test]
#[ignore = "needs Blender and the corpus"]
fn a_clip_of_every_alamo_model_comes_back_with_blenders_defaults() {
    let mut trips = BTreeMap::new();
    for folder in ["ala", "ala-mod", "edits"] {
        for entry in walk::list(&corpus(folder).path("")).entries {
            let Ok(Some((source, document))) = entry.open(&OpenOptions::default()) else {
                continue;
            };
            if document.takes(&[]).is_ok_and(|takes| takes.has_skeleton) {
                let model = source.files_read().pop().unwrap();
                trips.insert(model, Trip::of(&entry.path).aiming("BLENDER"));
            }
        }
    }
    assert!(trips.len() >= 6, "{:?}", trips.keys());
    travel(&Vec::from_iter(trips.into_values()));
}
