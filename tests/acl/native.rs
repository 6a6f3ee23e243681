//! The stored values, as the native views give them.

use ossicle::acl::{Body, Container, Kind, Tracks};
use ossicle_test_support::corpus;

#[test]
fn a_key_is_read_most_significant_bit_first_from_planar_slots() {
    let bytes = corpus!("acl").read("frames_32.acl");
    let segment = Tracks::parse(&bytes).unwrap().segments().nth(1).unwrap();
    let slot = segment.slots(Kind::Rotation).next().unwrap();
    assert_eq!(segment.samples(), 16..32);
    assert_eq!((slot.width, slot.range), (10, [21, 0, 0, 234, 255, 255]));
    assert_eq!(
        segment.values(0, Kind::Rotation).next(),
        Some([2, 918, 0, 0])
    );
}

#[test]
fn every_vector_has_the_hash_that_it_states() {
    let mut checked = 0;
    for entry in corpus!("acl").path("").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let bytes = std::fs::read(&path).unwrap_or_default();
        let tracks = match path.extension().and_then(|extension| extension.to_str()) {
            Some("acl") => Tracks::parse(&bytes).unwrap_or_else(|e| panic!("{path:?}: {e}")),
            Some("anim") => match Container::parse(&bytes).unwrap().body() {
                Body::Compressed(tracks) => tracks,
                Body::Plain(_) => continue,
            },
            _ => continue,
        };
        assert_eq!(tracks.check_hash(), Ok(()), "{path:?}");
        checked += 1;
    }
    assert_eq!(checked, 39);
}
