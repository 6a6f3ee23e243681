//! A character on a display and on servos, for the Raspberry Pi Pico.
//!
//! | Pin | Part |
//! |---|---|
//! | GP4, GP5 | An SSD1306's SDA and SCL |
//! | GP8 to GP13 | An ST7789's DC, CS, SCK, MOSI, reset and backlight |
//! | GP15 | A button, to ground |
//! | GP16 to GP19 | The signal wires of four servos |
//! | GP25 | The board's LED |

#![no_std]
#![no_main]

mod bus;
mod pico;
mod st7789;

use puppet::picture::StripColors;
use {defmt_rtt as _, panic_probe as _};

/// The boot ROM runs this first, to set up the Pico's flash chip.
#[unsafe(link_section = ".boot2")]
#[used]
static BOOT2: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

const MEMORY_WORDS: usize = puppet::memory_words(cast::CHARACTERS);

#[rp2040_hal::entry]
fn main() -> ! {
    // `entry` turns these into plain `&mut`.
    static mut MEMORY: [u32; MEMORY_WORDS] = [0; MEMORY_WORDS];
    static mut STRIPS: [StripColors; 2] = [[0; size_of::<StripColors>() / 2]; 2];

    let (mut board, mut servos) = (pico::Pico::take(STRIPS.each_mut()), cast::SERVOS);
    defmt::unwrap!(puppet::perform(
        cast::CHARACTERS,
        &mut servos,
        MEMORY,
        &mut board
    ));
    defmt::panic!("there is no character to play");
}
