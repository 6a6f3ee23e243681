//! Any bytes as an LZS file and as an LGP archive, and as what one holds.

#![no_main]

use embedded_io::Read;
use ossicle::ff7::lzs;
use ossicle_fuzz::{device, seeds, start};
use ossicle_tools::lgp::Archive;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

libfuzzer_sys::fuzz_target!(init: start(seeds::archives), |file: &[u8]| {
    assert_eq!(unpack_from_device(file), unpack(file));
    // Packing is much slower than the rest, so most inputs do without.
    if file.len().is_multiple_of(8) {
        let start = &file[..file.len().min(lzs::WINDOW_LEN + 512)];
        let packed = ossicle_encoders::ff7::lzs::pack(start).unwrap();
        assert_eq!(unpack(&packed).as_deref(), Some(start));
    }
    let _ = replacing_a_member_keeps_the_others(file);
});

fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let mut buffer = vec![0xA5; lzs::unpacked_len(packed).ok()?];
    Some(lzs::unpack(packed, &mut buffer).unwrap().into())
}

fn unpack_from_device(packed: &[u8]) -> Option<Vec<u8>> {
    let mut window = [0xA5; lzs::WINDOW_LEN];
    let mut reader = lzs::Reader::new(device(packed), &mut window).ok()?;
    let (mut unpacked, mut piece) = (Vec::new(), [0; 13]);
    loop {
        match reader.read(&mut piece).ok()? {
            0 => return Some(unpacked),
            len => unpacked.extend(&piece[..len]),
        }
    }
}

fn replacing_a_member_keeps_the_others(file: &[u8]) -> anyhow::Result<()> {
    let name = Path::new("fuzz.lgp");
    let old = Archive::new(name, Cursor::new(file))?;
    let mut replaced = BTreeMap::new();
    let mut copy = Vec::new();
    old.write_replacing(&replaced, &mut copy)?;
    assert_eq!(copy, file);

    let added = BTreeMap::from([("zz_added".into(), b"added".into())]);
    let mut grown = Vec::new();
    if old.write_with(added, &mut grown).is_ok() {
        let grown = Archive::new(name, Cursor::new(grown)).unwrap();
        assert!(grown.members().count() >= old.members().count());
        assert!(
            grown
                .members()
                .any(|member| grown.read(member).is_ok_and(|bytes| bytes == b"added"))
        );
    }

    let chosen = old.members().nth(file.len() % 3);
    replaced.extend(chosen.map(|member| (member.into(), b"new content".into())));
    copy.clear();
    old.write_replacing(&replaced, &mut copy)?;
    let new = Archive::new(name, Cursor::new(copy)).unwrap();
    for member in old.members() {
        let kept = || old.read(member).ok();
        if let Some(expected) = replaced.get(member).cloned().or_else(kept) {
            assert_eq!(new.read(member).unwrap(), expected);
        }
    }
    Ok(())
}
