//! An animation's curves.

use super::quat;

/// One channel, with its sampler's content.
#[derive(Clone, Debug)]
pub struct Channel {
    /// The index of the node that it moves.
    pub node: usize,
    /// `translation`, `rotation` or `scale`.
    pub path: String,
    /// `STEP`, `LINEAR` or `CUBICSPLINE`.
    pub interpolation: &'static str,
    /// In seconds.
    pub times: Vec<f64>,
    /// One for each key. A spline has three: the tangent in, the value, and the tangent out.
    pub values: Vec<Vec<f64>>,
}

/// The channel with this target.
pub fn find<'a>(channels: &'a mut [Channel], node: usize, path: &str) -> &'a mut Channel {
    let mut channels = channels.iter_mut();
    channels
        .find(|channel| channel.node == node && channel.path == path)
        .unwrap()
}

impl Channel {
    /// A channel that has `value` on each of its keys.
    pub fn constant(node: usize, path: &str, times: &[f64], value: Vec<f64>) -> Self {
        Self {
            node,
            path: path.into(),
            interpolation: "LINEAR",
            times: times.into(),
            values: vec![value; times.len()],
        }
    }

    /// The value at `time`. It is held before the first key and after the last.
    pub fn at(&self, time: f64) -> Vec<f64> {
        let is_spline = self.interpolation == "CUBICSPLINE";
        let value = |key: usize| &self.values[if is_spline { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|&key| key <= time);
        if next == 0 || next == self.times.len() || self.interpolation == "STEP" {
            return value(next.saturating_sub(1)).clone();
        }
        let (from, to) = (value(next - 1), value(next));
        let span = self.times[next] - self.times[next - 1];
        let t = (time - self.times[next - 1]) / span;
        let component = |axis: usize| match is_spline {
            false => from[axis] + (to[axis] - from[axis]) * t,
            true => {
                let [leaving, arriving] = [3 * next - 1, 3 * next].map(|it| self.values[it][axis]);
                let slopes = span * t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t);
                from[axis] + (to[axis] - from[axis]) * t * t * (3.0 - 2.0 * t) + slopes
            }
        };
        let blend = Vec::from_iter((0..from.len()).map(component));
        match self.path.as_str() {
            "rotation" if is_spline => quat(&blend).normalize().to_array().into(),
            "rotation" => quat(from).slerp(quat(to), t).to_array().into(),
            _ => blend,
        }
    }
}
