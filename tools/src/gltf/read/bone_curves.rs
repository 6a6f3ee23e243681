//! One animation on the file's bones: at any moment, as even frames, and through a cursor.

use super::{Animation, Skeleton};
use crate::Curves;
use crate::curves::sample_evenly;
use crate::document::Take;
use ossicle::fixed::types::U32F32;
use ossicle::{
    Error, Position, Rate, Sample, Saturation, Seam, Timeline, Transform, Visibility, WideTransform,
};
use ossicle_encoders::glam::DAffine3;
use ossicle_encoders::{Motion, Trs};

pub(crate) struct BoneCurves<'a> {
    pub(super) skeleton: Skeleton<'a>,
    pub(super) animation: &'a Animation,
}

pub(crate) struct Cursor<'a> {
    curves: BoneCurves<'a>,
    timeline: Timeline,
}

impl<'a> BoneCurves<'a> {
    /// A cursor that counts the frames of `take`, and follows the curves between them.
    pub(crate) fn cursor(self, take: &Take) -> Cursor<'a> {
        let rate = Rate::from_fixed(U32F32::saturating_from_num(take.rate).max(U32F32::DELTA));
        let timeline = Timeline::new(
            take.frames.try_into().unwrap_or(u32::MAX),
            rate,
            Seam::Closed,
        );
        Cursor {
            curves: self,
            timeline,
        }
    }

    fn node_pose(&self, seconds: f64) -> Vec<Trs> {
        self.animation.pose(&self.skeleton.asset.nodes, seconds)
    }
}

impl Curves for BoneCurves<'_> {
    fn key_times(&self) -> Vec<f64> {
        self.animation.key_times().collect()
    }

    fn matrices(&self, seconds: f64) -> Vec<DAffine3> {
        self.skeleton.bone_matrices(&self.node_pose(seconds))
    }

    fn sampled(&self, rate: f64, seam: Option<Seam>) -> Motion {
        let size = (self.animation.duration(), self.skeleton.bone_count());
        sample_evenly(size, rate, seam, |seconds, visibility| {
            let pose = self.node_pose(seconds);
            self.skeleton.hierarchy.read_visibility(&pose, visibility);
            self.skeleton.bone_pose(pose)
        })
    }

    fn jumps(&self) -> Vec<f64> {
        (self.animation).jumps(|node| self.skeleton.hierarchy.bones[node].is_some())
    }
}

impl Cursor<'_> {
    fn node_pose(&self, at: Position) -> Vec<Trs> {
        let [frames, rate] =
            [at.to_fixed(), self.timeline.rate.to_fixed()].map(U32F32::to_num::<f64>);
        self.curves.node_pose(frames / rate)
    }

    fn wide_pose(&self, at: Position) -> impl Iterator<Item = WideTransform> {
        let pose = self.curves.skeleton.bone_pose(self.node_pose(at));
        pose.into_iter().map(|transform| transform.to_wide())
    }

    fn bones<'p, T>(&self, pose: &'p mut [T]) -> Result<&'p mut [T], Error> {
        let needed = self.bone_count();
        pose.get_mut(..needed).ok_or(Error::PoseTooSmall { needed })
    }
}

impl Sample for Cursor<'_> {
    type Error = Error;

    fn bone_count(&self) -> usize {
        self.curves.skeleton.bone_count()
    }

    fn timeline(&self) -> Timeline {
        self.timeline
    }

    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Error> {
        let mut all = Saturation::InRange;
        for (bone, wide) in self.bones(pose)?.iter_mut().zip(self.wide_pose(at)) {
            let (narrow, saturation) = wide.narrow();
            (*bone, all) = (narrow, all | saturation);
        }
        Ok(all)
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Error> {
        (self.bones(pose)?.iter_mut().zip(self.wide_pose(at)))
            .for_each(|(bone, wide)| *bone = wide);
        Ok(Saturation::InRange)
    }

    fn visibility(&mut self, at: Position, bones: &mut [Visibility]) -> Result<(), Error> {
        self.bones(bones)?.fill(Visibility::Untracked);
        (self.curves.skeleton.hierarchy).read_visibility(&self.node_pose(at), bones);
        Ok(())
    }
}
