//! Sonic Frontiers' `.anm.pxd`: the body's tracks as clip 0, and any root motion as clip 1.
//!
//! They are one take, in which the root motion is a last bone that carries the others.

mod layout;

pub(super) use layout::recognize;

use super::{File, raw};
use crate::document::{
    Cursor, Looping, OpenOptions, Replacement, Summary, Table, Take, Takes, Verdict,
};
use crate::error::{GameFault, ensure};
use crate::formats::table;
use crate::{ClipReport, Document, Format, Note, Output, Result, Source};
use layout::Layout;
use ossicle::acl::Tracks;
use ossicle_encoders::{Bone, Channels, Motion, Rig, Tolerance};
use std::ops::Range;
use std::path::Path;

const ROOT_MOTION: &str = "root_motion";

struct Pxd {
    source: Source,
    /// The body and then any root motion, each as a file of bare tracks.
    parts: Vec<File>,
}

pub(super) fn open(source: &Source, options: &OpenOptions) -> Result<Box<dyn Document>> {
    let layout = Layout::parse(&source.bytes)?;
    let bare = |tracks: Tracks<'_>| source.with_bytes(tracks.bytes());
    let mut parts = vec![File::open(&bare(layout.body), Format::Acl, options)?];
    parts.extend(layout.root_motion.map(|tracks| File {
        source: bare(tracks),
        format: Format::Acl,
        given_skeleton: Some(table::Table {
            bones: vec![Bone {
                name: ROOT_MOTION.into(),
                ..Bone::default()
            }],
            has_bind_pose: true,
            loops: None,
        }),
    }));
    let source = source.clone();
    Ok(Box::new(Pxd { source, parts }))
}

impl Pxd {
    fn layout(&self) -> Result<Layout<'_>> {
        Layout::parse(&self.source.bytes)
    }

    fn part(&self, index: usize) -> Result<&File> {
        Ok((self.parts.get(index)).ok_or(ossicle::Error::NoSuchClip { index })?)
    }

    /// The file around `buffers`, one for each part. It keeps every byte if they are its own.
    fn with_buffers(&self, buffers: &[Vec<u8>]) -> Result<Vec<u8>> {
        if (self.parts.iter().zip(buffers)).all(|(part, new)| *part.source.bytes == **new) {
            return Ok(self.source.bytes.to_vec());
        }
        (self.layout()?).rebuilt(&buffers[0], buffers.get(1).map(Vec::as_slice))
    }

    /// The file with what `change` makes of each part, given which bones of the take it has.
    fn rewritten(&self, change: impl Fn(&File, Range<usize>) -> Result<Output>) -> Result<Output> {
        let (mut whole, mut buffers, mut bones) = (Output::default(), Vec::new(), 0..0);
        for (number, part) in self.parts.iter().enumerate() {
            bones = bones.end..bones.end + part.clip()?.bone_count();
            let mut output = change(part, bones.clone())?;
            buffers.push(output.files.remove(0).1);
            whole.notes.extend(output.notes);
            let renumbered = |it: ClipReport| ClipReport::retimed(number, it.frames, it.seam);
            whole.clips.extend(output.clips.into_iter().map(renumbered));
        }
        whole.files = vec![(self.source.path.clone(), self.with_buffers(&buffers)?)];
        Ok(whole)
    }
}

impl Document for Pxd {
    fn format(&self) -> Format {
        Format::Pxd
    }

    fn summary(&self) -> Result<Summary> {
        let stale = "the header points at root motion that is not there";
        let stale = self.layout()?.lacks_root_motion().then(|| stale.into());
        let mut summary = Summary::new(self.parts[0].summary()?.clips, stale);
        if let Some(root_motion) = self.parts.get(1) {
            let mut info = root_motion.summary()?.clips.remove(0);
            (info.clip, info.name) = (1, "root motion".into());
            summary.clips.push(info);
        }
        Ok(summary)
    }

    fn play(
        &self,
        clip: usize,
        visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        self.part(clip)?.play(0, visit)
    }

    fn dump_raw(&self, clip: usize, table: &mut Table<'_>) -> Result<()> {
        raw::write(clip, &self.part(clip)?.values(1)?, table)
    }

    fn verify(&self) -> Result<Verdict> {
        let encode = |part: &File| Ok(part.values(1)?.encode()?);
        let buffers = self.parts.iter().map(encode).collect::<Result<Vec<_>>>()?;
        let differs = |&clip: &usize| *self.parts[clip].source.bytes != *buffers[clip];
        Ok(Verdict {
            clips: buffers.len(),
            differing_clips: (0..buffers.len()).filter(differs).collect(),
            first_difference: Verdict::compare(&self.source.bytes, &self.with_buffers(&buffers)?),
        })
    }

    fn takes(&self, _: &[usize]) -> Result<Takes> {
        let mut takes = self.parts[0].takes(&[])?;
        takes.list[0].clips = (0..self.parts.len()).collect();
        takes.bone_count += self.parts.len() - 1;
        if self.layout()?.is_additive() && !takes.notes.contains(&Note::Additive) {
            takes.notes.push(Note::Additive);
        }
        Ok(takes)
    }

    /// Without a skeleton no bone has a parent, not even this one.
    fn rig(&self, takes: &Takes) -> Result<Rig> {
        let mut bones = self.parts[0].bones()?.bones().to_vec();
        if let Some(root_motion) = self.parts.get(1) {
            let carrier = takes.has_skeleton.then_some(bones.len());
            (bones.iter_mut()).for_each(|bone| bone.parent = bone.parent.or(carrier));
            bones.extend_from_slice(root_motion.bones()?.bones());
        }
        Ok(Rig::new(bones)?)
    }

    fn decode(&self, take: &Take, rig: &Rig) -> Result<Motion> {
        let parts = self.parts.iter().map(|part| part.decode(take, rig));
        Ok(joined(parts.collect::<Result<_>>()?))
    }

    fn decode_as_game(&self, take: &Take) -> Result<Option<Motion>> {
        let parts = self.parts.iter().map(|part| part.decode_as_game(take));
        Ok(parts.collect::<Result<Option<_>>>()?.map(joined))
    }

    fn half_steps(&self, take: &Take, rig: &Rig) -> Result<Vec<Channels<f64>>> {
        let parts = self.parts.iter().map(|part| part.half_steps(take, rig));
        Ok(parts.collect::<Result<Vec<_>>>()?.concat())
    }

    fn replace(&self, _: &Rig, edits: &[Replacement], tolerance: Tolerance) -> Result<Output> {
        self.rewritten(|part, bones| {
            let of_part = |whole: &Replacement| Replacement {
                take: whole.take.clone(),
                motion: whole.motion.of_bones(bones.clone()),
                touched: whole.touched[bones.clone()].into(),
            };
            let is_changed = |edit: &Replacement| {
                edit.motion.frame_count() as u64 != edit.take.frames
                    || edit.motion.is_rearranged()
                    || edit.touched.iter().any(|&bone| bone != Channels::NONE)
            };
            match edits.last().map(of_part).filter(is_changed) {
                Some(edit) => part.replace(&part.bones()?, &[edit], tolerance),
                None => Ok(Output::of(&part.source.path, part.source.bytes.to_vec())),
            }
        })
    }

    fn retime(&self, factor: u32, looping: &Looping) -> Result<Output> {
        let is_loop = looping.includes(0, false) || looping.includes(1, false);
        ensure!(
            !is_loop || self.parts.len() == 1,
            GameFault::RootMotionLoops
        );
        self.rewritten(|part, _| part.retime(factor, looping))
    }

    /// The sister formats have no place for a second buffer, nor for the additive flag.
    fn port(&self, clips: &[usize], to: Format, output: &Path) -> Result<Option<Output>> {
        match &self.parts[..] {
            [body] if !self.layout()?.is_additive() => body.port(clips, to, output),
            _ => Ok(None),
        }
    }

    fn extract(&self, takes: &Takes) -> Result<(Rig, Vec<Vec<u8>>)> {
        ensure!(self.parts.len() == 1, GameFault::RootMotionApart);
        self.parts[0].extract(takes)
    }
}

/// The body's motion, with the one bone of any root motion after its own.
fn joined(mut parts: Vec<Motion>) -> Motion {
    let body = parts.remove(0);
    let Some(root_motion) = parts.first() else {
        return body;
    };
    let transform =
        |frame, bone| *(body.pose(frame).get(bone)).unwrap_or(&root_motion.pose(frame)[0]);
    Motion::from_fn(
        body.rate,
        body.frame_count(),
        body.bone_count() + 1,
        transform,
    )
}
