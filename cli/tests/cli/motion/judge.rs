//! How far a written file is from the glTF that it was made from, by the reference players.

use ossicle_encoders::glam::{DMat4, DQuat, DVec3};
use ossicle_test_support::gltf::{Channel, Gltf};
use ossicle_test_support::reference::Player;

/// The input and the output at the same moments.
pub struct Comparison {
    /// For each joint of the input, the output's bones that may stand for it.
    candidates: Vec<(usize, Vec<usize>)>,
    moments: Vec<Moment>,
}

struct Moment {
    time: f64,
    input: Vec<DMat4>,
    output: Vec<DMat4>,
}

/// The time of every key, in order.
pub fn key_times(channels: &[Channel]) -> Vec<f64> {
    let mut times = Vec::from_iter(channels.iter().flat_map(|it| it.times.iter().copied()));
    times.sort_by(f64::total_cmp);
    times.dedup();
    times
}

impl Comparison {
    /// At each of `times`, the input is held against the output at `output_time` of that.
    pub fn new(
        input: &Gltf,
        output: &Player,
        times: &[f64],
        output_time: impl Fn(f64) -> f64,
    ) -> Self {
        let channels = input.channels(0);
        // A format with no names may reorder bones and add helpers, so there any bone may do.
        let candidates = |node: usize| {
            let fits = |name: &String| input.json["nodes"][node]["name"] == **name;
            let bones = 0..output.bones.len();
            (
                node,
                bones
                    .filter(|&bone| output.bones[bone].name.as_ref().is_none_or(fits))
                    .collect(),
            )
        };
        let moment = |&time: &f64| Moment {
            time,
            input: input.world(&channels, time),
            output: output.world(output_time(time)),
        };
        Self {
            candidates: input.joints().into_iter().map(candidates).collect(),
            moments: times.iter().map(moment).collect(),
        }
    }

    /// The furthest that a joint strays at a time that `counts`. One that is missing is infinitely far.
    pub fn joint_error(&self, counts: impl Fn(f64) -> bool) -> f64 {
        self.worst(|node, bone| {
            let gap = |it: &Moment| it.input[node].w_axis.distance(it.output[bone].w_axis);
            largest(self.moments.iter().filter(|it| counts(it.time)).map(gap))
        })
    }

    /// The furthest that a point strays which is `shell` along one of a bone's axes.
    pub fn shell_error(&self, shell: f64) -> f64 {
        self.worst(|node, bone| {
            // A format may give a bone other axes, so they are lined up at the start.
            let rotation =
                |bone: DMat4| -> DQuat { bone.to_scale_rotation_translation().1.normalize() };
            let start = &self.moments[0];
            let axes = rotation(start.output[bone]).inverse() * rotation(start.input[node]);
            let gaps = self.moments.iter().flat_map(|moment| {
                DVec3::AXES.map(|axis| {
                    let wanted = moment.input[node].transform_point3(shell * axis);
                    wanted.distance(moment.output[bone].transform_point3(axes * axis * shell))
                })
            });
            largest(gaps)
        })
    }

    /// The `error` of the worst joint, with each on the bone that suits it best.
    fn worst(&self, error: impl Fn(usize, usize) -> f64) -> f64 {
        largest(self.candidates.iter().map(|(node, bones)| {
            let errors = bones.iter().map(|&bone| error(*node, bone));
            errors.fold(f64::INFINITY, f64::min)
        }))
    }
}

/// How far the worst face of `wanted` is from one of `found` that faces the same way, corner by corner.
pub fn face_error(wanted: &[[DVec3; 3]], found: &[[DVec3; 3]]) -> f64 {
    let gap = |a: &[DVec3; 3], b: &[DVec3; 3], turn: usize| {
        largest((0..3).map(|corner| a[corner].distance(b[(corner + turn) % 3])))
    };
    largest(wanted.iter().map(|a| {
        let gaps = found
            .iter()
            .flat_map(|b| (0..3).map(|turn| gap(a, b, turn)));
        gaps.fold(f64::INFINITY, f64::min)
    }))
}

/// The triangles of `gltf`, `time` seconds into its first animation.
pub fn faces(gltf: &Gltf, time: f64) -> Vec<[DVec3; 3]> {
    let channels = gltf
        .json
        .get("animations")
        .map_or(Vec::new(), |_| gltf.channels(0));
    gltf.triangles(&gltf.world(&channels, time))
}

/// What is not a number is the worst.
fn largest(errors: impl Iterator<Item = f64>) -> f64 {
    let errors = errors.map(|error| if error.is_nan() { f64::INFINITY } else { error });
    errors.fold(0.0, f64::max)
}
