//! A character on an SSD1306 and on servos, for the Raspberry Pi Pico.
//!
//! | Pin | Part |
//! |---|---|
//! | GP4, GP5 | The display's SDA and SCL |
//! | GP15 | A button, to ground |
//! | GP16 to GP19 | The signal wires of four servos |
//! | GP25 | The board's LED |

#![no_std]
#![no_main]

mod bus;
mod log;
mod pico;

use {defmt_rtt as _, panic_probe as _};

/// The boot ROM runs this first, to set up the Pico's flash chip.
#[unsafe(link_section = ".boot2")]
#[used]
static BOOT2: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

#[rp2040_hal::entry]
fn main() -> ! {
    // `entry` turns this into a plain `&mut`.
    static mut ROOM: cast::Room = cast::Room::EMPTY;

    let mut board = pico::Pico::take();
    puppet::perform(cast::CHARACTERS, ROOM, &mut board);
    defmt::panic!("there is no character to play");
}
