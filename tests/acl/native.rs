//! The stored values, as the native views give them.

use crate::common::{VECTOR_COUNT, vectors};
use ossicle::acl::{Clip, Kind, Tracks};
use ossicle_test_support::corpus;

#[test]
#[ignore = "needs the corpus"]
fn a_key_is_read_most_significant_bit_first_from_planar_slots() {
    let bytes = corpus("acl").read("frames_32.acl");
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
#[ignore = "needs the corpus"]
fn every_vector_has_the_hash_that_it_states() {
    let vectors = vectors(&corpus("acl"));
    assert_eq!(vectors.len(), VECTOR_COUNT);
    for (name, bytes) in vectors {
        assert_eq!(Clip::parse(&bytes).unwrap().check_hash(), Ok(()), "{name}");
    }
}
