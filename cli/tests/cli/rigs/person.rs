//! A person of boxes, with any proportions, names, bone axes and bind pose.

use crate::common::Sandbox;
use crate::library::create_files;
use ossicle_encoders::glam::{DAffine3, DQuat, DVec3, dvec3};
use ossicle_encoders::{Axes, Bone, Character, Mesh, Motion, Rig, Trs, Vertex};
use ossicle_tools::{Format, gltf};

/// The shoulder, elbow and wrist of each arm, then the hip, knee and ankle of each leg, left first.
pub const LIMBS: [[usize; 3]; 4] = [[6, 7, 8], [13, 14, 15], [9, 10, 11], [16, 17, 18]];
pub const TAIL: usize = 19;

/// The hips, spine, chest, neck and head; then a side's collarbone, arm and leg, with `#` for the side.
pub struct Names([&'static str; 12], [&'static str; 2]);

#[rustfmt::skip]
pub const NAMES: [Names; 5] = [
    Names(["mixamorig:Hips", "mixamorig:Spine", "mixamorig:Spine1", "mixamorig:Neck", "mixamorig:Head", "mixamorig:#Shoulder", "mixamorig:#Arm", "mixamorig:#ForeArm", "mixamorig:#Hand", "mixamorig:#UpLeg", "mixamorig:#Leg", "mixamorig:#Foot"], ["Left", "Right"]),
    Names(["DEF-spine", "DEF-spine.001", "DEF-spine.002", "DEF-spine.004", "DEF-spine.006", "DEF-shoulder.#", "DEF-upper_arm.#", "DEF-forearm.#", "DEF-hand.#", "DEF-thigh.#", "DEF-shin.#", "DEF-foot.#"], ["L", "R"]),
    Names(["Bip01 Pelvis", "Bip01 Spine", "Bip01 Spine1", "Bip01 Neck", "Bip01 Head", "Bip01 # Clavicle", "Bip01 # UpperArm", "Bip01 # Forearm", "Bip01 # Hand", "Bip01 # Thigh", "Bip01 # Calf", "Bip01 # Foot"], ["L", "R"]),
    Names(["B_Pelvis", "B_Back", "B_Chest", "B_Neck", "B_Head", "B_Shoulder_#", "B_Bicep_#", "B_Forearm_#", "B_Hand_#", "B_Thigh_#", "B_Shin_#", "B_Foot_#"], ["L", "R"]),
    Names(["a", "b", "c", "d", "e", "#1", "#2", "#3", "#4", "#5", "#6", "#7"], ["p", "q"]),
];

#[derive(Clone, Copy)]
pub struct Person {
    pub names: &'static Names,
    /// The upper and lower arm, the thigh and the shin, in metres.
    pub lengths: [f64; 4],
    pub hip_width: f64,
    /// Radians from hanging down.
    pub arms_out: f64,
    /// Radians from facing +Z.
    pub heading: f64,
    /// Whether each bone has axes of its own, or the model's.
    pub has_odd_axes: bool,
}

impl Person {
    pub const LANKY: Self = Self {
        names: &NAMES[0],
        lengths: [0.34, 0.3, 0.52, 0.5],
        hip_width: 0.16,
        arms_out: std::f64::consts::FRAC_PI_2,
        heading: 0.0,
        has_odd_axes: true,
    };
    pub const STOCKY: Self = Self {
        names: &NAMES[4],
        lengths: [0.2, 0.22, 0.3, 0.24],
        hip_width: 0.3,
        arms_out: 0.3,
        heading: 0.0,
        has_odd_axes: false,
    };

    pub fn leg(&self) -> f64 {
        self.lengths[2] + self.lengths[3]
    }

    /// Each bone's name, parent, joint and far end.
    fn parts(&self) -> Vec<(String, Option<usize>, DVec3, DVec3)> {
        let (Names(names, sides), [upper, lower, thigh, shin]) = (self.names, self.lengths);
        let mut parts = Vec::new();
        let mut chain = |names: &[&str], side, mut parent, mut joint: DVec3, steps: &[DVec3]| {
            for (name, step) in names.iter().zip(steps) {
                parts.push((name.replace('#', side), parent, joint, joint + *step));
                (parent, joint) = (Some(parts.len() - 1), joint + *step);
            }
        };
        let hips = DVec3::Y * (0.08 + thigh + shin);
        chain(
            &names[..5],
            "",
            None,
            hips,
            &[0.12, 0.16, 0.24, 0.08, 0.24].map(|it| DVec3::Y * it),
        );
        for (side, out) in [(sides[0], 1.0), (sides[1], -1.0)] {
            let along = dvec3(out * self.arms_out.sin(), -self.arms_out.cos(), 0.0);
            let arm = [
                DVec3::X * out * 0.14,
                along * upper,
                along * lower,
                along * 0.1,
            ];
            chain(
                &names[5..9],
                side,
                Some(2),
                hips + dvec3(out * 0.05, 0.48, 0.0),
                &arm,
            );
            let leg = [
                DVec3::NEG_Y * thigh,
                DVec3::NEG_Y * shin,
                dvec3(0.0, -0.04, 0.16),
            ];
            chain(
                &names[9..],
                side,
                Some(0),
                hips + DVec3::X * out * self.hip_width / 2.0,
                &leg,
            );
        }
        chain(
            &["tail"],
            "",
            Some(0),
            hips - DVec3::Z * 0.06,
            &[DVec3::NEG_Z * 0.2],
        );
        parts
    }

    /// It has one clip, in which it sways.
    pub fn character(&self) -> Character {
        let (parts, heading) = (self.parts(), DQuat::from_rotation_y(self.heading));
        let place = |bone: usize| {
            let odd = DVec3::from([1.3, 2.1, 0.7].map(|it| (it * (bone + 1) as f64).sin()));
            let axes = DQuat::from_scaled_axis(odd * f64::from(self.has_odd_axes));
            DAffine3::from_rotation_translation(axes, heading * parts[bone].2)
        };
        let (mut bones, mut mesh) = (Vec::new(), Mesh::named("body"));
        for (bone, (name, parent, joint, end)) in parts.iter().cloned().enumerate() {
            let local = parent.map_or(DAffine3::IDENTITY, place).inverse() * place(bone);
            let rest = Trs::new(local.translation, DQuat::from_affine3(&local));
            bones.push(Bone { name, parent, rest });
            let (least, greatest, first) = (
                joint.min(end) - 0.04,
                joint.max(end) + 0.04,
                8 * bone as u32,
            );
            mesh.vertices.extend((0..8).map(|corner| {
                let side = DVec3::from([0, 1, 2].map(|axis| f64::from(corner >> axis & 1)));
                Vertex::rigid(
                    heading * (least + side * (greatest - least)),
                    [200; 3],
                    bone as u16,
                )
            }));
            let faces = [
                [0, 4, 6],
                [1, 3, 7],
                [0, 1, 5],
                [2, 6, 7],
                [0, 2, 3],
                [4, 5, 7],
            ];
            mesh.triangles
                .extend(faces.map(|face| face.map(|corner| first + corner)));
        }
        let sway = Motion::from_fn(30.0, 9, bones.len(), |frame, bone| {
            let swing = DQuat::from_rotation_x(0.02 * frame as f64 * (bone as f64).cos());
            Trs::new(
                bones[bone].rest.translation,
                bones[bone].rest.rotation * swing,
            )
        });
        let mut character = Character::new(Rig::new(bones).unwrap(), Axes::GLTF);
        (character.meshes, character.motions) = (vec![mesh], vec![sway.named("sway")]);
        character
    }

    /// As Shining Force III's are: every part in one space, and the joints inside the keys.
    pub fn in_one_space(&self) -> Character {
        let mut character = self.character();
        let (rig, motion) = (&character.rig, &character.motions[0]);
        let rest = rig.to_model_space(&[]);
        character.motions = vec![Motion::from_fn(
            motion.rate,
            motion.frame_count(),
            rest.len(),
            |frame, bone| {
                let above = rig.bones()[bone]
                    .parent
                    .map_or(DAffine3::IDENTITY, |parent| rest[parent]);
                let local = above * motion.pose(frame)[bone].to_affine() * rest[bone].inverse();
                Trs::new(local.translation, DQuat::from_affine3(&local))
            },
        )];
        let at_origin = |bone: &Bone| Bone {
            rest: Trs::IDENTITY,
            ..bone.clone()
        };
        character.rig = Rig::new(rig.bones().iter().map(at_origin).collect()).unwrap();
        character
    }
}

impl Sandbox {
    pub fn write_gltf(&self, name: &str, character: &Character) {
        self.write(name, gltf::write(character).unwrap());
    }

    /// Writes `character` as a game ships one, with no skeleton table.
    pub fn ship(&self, name: &str, format: Format, character: Character) {
        let mut character = character.carried(&format.axes());
        for motion in &mut character.motions {
            *motion = motion.resampled(format.fixed_rate().unwrap_or(motion.rate));
        }
        let files = create_files(&character, format, name).into_iter();
        let files = files.filter(|(path, _)| path.extension().is_none_or(|it| it != "csv"));
        files.for_each(|(path, bytes)| self.write(path, bytes));
    }
}
