//! Files as games ship them: clips inside a program, packed in a model, or in two buffers.

mod overlays;
mod packed;
mod pxd;

use crate::common::{Run, Sandbox};
use crate::library::Opened;
use ossicle_encoders::{Axes, Deviation, Motion, Trs};
use ossicle_tools::gltf;

impl Sandbox {
    /// The motion of every take of `file` that has one.
    fn motions(&self, file: &str) -> Vec<Motion> {
        let opened = Opened::new(self.path(file));
        let takes = opened.takes().into_iter().filter(|take| !take.is_empty);
        takes.map(|take| opened.motion(&take)).collect()
    }

    /// Imports `motion` through glTF as take `take` of `file`, and writes `new`.
    fn import_motion(&self, file: &str, take: usize, motion: &Motion, new: &str) -> Run {
        let opened = Opened::new(self.path(file));
        let mut character = opened.model();
        (character.motions).push(motion.clone().named(&opened.takes()[take].name));
        self.write(
            "edited.glb",
            gltf::write(&character.carried(&Axes::GLTF)).unwrap(),
        );
        self.line(&format!("import edited.glb --into {file} -o {new}"))
    }

    /// Asserts that `new` plays `motion` as take `take`, and every other take as `file` does.
    #[track_caller]
    fn assert_replaced(&self, file: &str, take: usize, motion: &Motion, new: &str, within: f64) {
        let (mut before, mut after) = (self.motions(file), self.motions(new));
        let (old, stored) = (before.remove(take), after.remove(take));
        let rig = Opened::new(self.path(file)).model().rig;
        assert_eq!(stored.frame_count(), motion.frame_count());
        let error = Deviation::between(&rig, motion, &stored, 1.0);
        assert!(error.distance < within, "{error}");
        assert!(stored != old && before == after);
        self.line(&format!("verify {new}")).fine();
    }

    /// Asserts that an export of `file` imports to the same bytes.
    #[track_caller]
    fn assert_comes_back(&self, file: &str) {
        self.line(&format!("export {file} -o whole.glb --force"))
            .fine();
        self.line(&format!("import whole.glb --into {file} -o back --force"))
            .fine();
        assert!(self.read("back") == self.read(file), "{file}");
    }
}

/// `old` on `frame_count` frames, with its last pose held, after `change` of frame and bone.
fn edited(old: &Motion, frame_count: usize, change: impl Fn(usize, usize, &mut Trs)) -> Motion {
    Motion::from_fn(old.rate, frame_count, old.bone_count(), |frame, bone| {
        let mut transform = old.pose(frame.min(old.frame_count() - 1))[bone];
        change(frame, bone, &mut transform);
        transform
    })
}
