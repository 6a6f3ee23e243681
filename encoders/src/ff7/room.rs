//! What the game has room for. It copies a model into fixed space, and checks nothing.

use super::{Fault, Room};
use crate::Error;
use alloc::vec;
use ossicle::ff7::{Container, Kind, Pack, Skeleton, lzs};

/// A PC skeleton file is this long, and then 12 bytes a bone.
const PC_HEADER_LEN: usize = 52;

impl Room {
    /// Fails if `needed` is more than the game has.
    fn check(self, needed: usize) -> Result<(), Error> {
        let (what, most) = (self, self.most());
        if needed > most {
            return Err(Fault::NoRoom { what, needed, most }.into());
        }
        Ok(())
    }
}

/// Checks that the game has room for `file`: a PC pack or skeleton, or a PlayStation container,
/// packed or not. Any other file passes.
///
/// Both games have [`Room::Bones`]. The limits in bytes are the PlayStation's alone.
///
/// # Errors
/// [`Fault::NoRoom`].
pub fn check_room(file: &[u8]) -> Result<(), Error> {
    let is_whole = |it: &Skeleton<'_>| file.len() == PC_HEADER_LEN + 12 * (it.bone_count() - 1);
    if Pack::recognize(file) {
        check_pack(file)
    } else if let Some(skeleton) = Skeleton::parse(file).ok().filter(is_whole) {
        Room::Bones.check(skeleton.bone_count())
    } else if lzs::recognize(file) {
        let mut buffer = vec![0; lzs::unpacked_len(file)?];
        Container::parse(lzs::unpack(file, &mut buffer)?).map_or(Ok(()), check_container)
    } else {
        Container::parse(file).map_or_else(|_| check_pack(file), check_container)
    }
}

fn check_pack(file: &[u8]) -> Result<(), Error> {
    Pack::infer(file).map_or(Ok(()), |pack| {
        Room::Bones.check(pack.skeleton().bone_count())
    })
}

fn check_container(container: Container<'_>) -> Result<(), Error> {
    if let Ok(skeleton) = container.skeleton() {
        Room::Bones.check(skeleton.bone_count())?;
    }
    let lens = || container.sections().map(<[u8]>::len);
    let after_slots = lens().len() - container.kind().sections_around_slots().1;
    let (room, texture, weapons) = match container.kind() {
        Kind::Player => (Room::Player, after_slots, after_slots + 1..lens().len()),
        Kind::ArmedEnemy => (Room::Enemies, after_slots + 1, after_slots..after_slots + 1),
        Kind::Enemy => (Room::Enemies, after_slots, 0..0),
        _ => return Ok(()),
    };
    let table_len = 4 + 4 * lens().len();
    room.check(table_len + lens().take(texture).sum::<usize>())?;
    (lens().take(weapons.end).skip(weapons.start)).try_for_each(|len| Room::Weapon.check(len))
}
