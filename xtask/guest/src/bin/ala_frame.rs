//! A whole frame of an embedded character in one format. Linked for its size.

#![no_std]
#![no_main]

guest::entry!(main);

fn main() {
    guest::whole_frame::<true>(ossicle::embedded::Decoder::ALA);
}
