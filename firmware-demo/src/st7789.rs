//! A 240×240 ST7789 on SPI1. mipidsi starts it and sets its window, and DMA sends the pixels.

use core::convert::Infallible;
use core::mem;
use embedded_hal::digital::OutputPin;
use embedded_hal::spi::{MODE_3, SpiBus};
use mipidsi::interface::{Interface, InterfaceKind};
use mipidsi::options::ColorInversion;
use mipidsi::{Builder, Display, models::ST7789};
use ossicle::Error;
use puppet::picture::{SIDE, STRIP_COUNT, StripColors, Strips};
use rp2040_hal::dma::{CH0, Channel, single_buffer};
use rp2040_hal::fugit::HertzU32;
use rp2040_hal::gpio::bank0::{Gpio10, Gpio11};
use rp2040_hal::gpio::{
    DynPinId, FunctionSioOutput, FunctionSpi, OutputDriveStrength, OutputSlewRate, Pin, PullDown,
};
use rp2040_hal::{Spi, Timer, pac, spi};

/// The most that the ST7789 takes, a cycle of 16 ns. Halve it if long wires spoil the picture.
const BUS_CLOCK: HertzU32 = HertzU32::kHz(62_500);

pub type Output = Pin<DynPinId, FunctionSioOutput, PullDown>;
type Lines = (
    Pin<Gpio11, FunctionSpi, PullDown>,
    Pin<Gpio10, FunctionSpi, PullDown>,
);
type Bus = Spi<spi::Enabled, pac::SPI1, Lines, 16>;
pub type Buffers = [&'static mut StripColors; 2];

pub struct Wiring {
    pub spi: pac::SPI1,
    pub dma: Channel<CH0>,
    /// MOSI and SCK.
    pub lines: Lines,
    pub data_or_command: Output,
    pub chip_select: Output,
    pub reset: Output,
    pub backlight: Output,
}

pub struct St7789 {
    display: Display<Link, ST7789, Output>,
    backlight: Output,
}

struct Link {
    /// A transfer takes these, and gives them back.
    idle: Option<(Channel<CH0>, Buffers, Bus)>,
    data_or_command: Output,
    chip_select: Output,
}

impl St7789 {
    /// Takes 0.3 s. Nothing is read back, so it goes the same way with no display.
    pub fn new(
        mut wiring: Wiring,
        buffers: Buffers,
        resets: &mut pac::RESETS,
        peripheral_clock: HertzU32,
        mut timer: Timer,
    ) -> Self {
        let (mosi, sck) = &mut wiring.lines;
        mosi.set_slew_rate(OutputSlewRate::Fast);
        sck.set_slew_rate(OutputSlewRate::Fast);
        mosi.set_drive_strength(OutputDriveStrength::EightMilliAmps);
        sck.set_drive_strength(OutputDriveStrength::EightMilliAmps);
        // Modules with no CS pin need mode 3, and the clock at rest before their reset. In that
        // mode the controller also leaves no gap between words.
        let bus =
            Spi::new(wiring.spi, wiring.lines).init(resets, peripheral_clock, BUS_CLOCK, MODE_3);
        let link = Link {
            idle: Some((wiring.dma, buffers, bus)),
            data_or_command: wiring.data_or_command,
            chip_select: wiring.chip_select,
        };
        // The panel shows the first 240 of the controller's 320 rows, and inverts its colours.
        let builder = Builder::new(ST7789, link)
            .display_size(SIDE as u16, SIDE as u16)
            .invert_colors(ColorInversion::Inverted)
            .reset_pin(wiring.reset);
        Self {
            display: defmt::unwrap!(builder.init(&mut timer).ok()),
            backlight: wiring.backlight,
        }
    }

    /// Draws each strip while the one before is sent, and returns when the last has arrived.
    pub fn show(&mut self, mut strips: Strips<'_>) -> Result<(), Error> {
        let last = SIDE as u16 - 1;
        let Ok(()) = self.display.set_pixels(0, 0, last, last, []);
        // SAFETY: only pixels follow, which change no setting that the driver keeps.
        let link = unsafe { self.display.dcs() };
        let (channel, [first, mut spare], bus) = defmt::unwrap!(link.idle.take());
        // A word goes out with its high byte first, as the display wants a pixel.
        set_word_bits(&bus, 16);
        strips.draw(0, first)?;
        let mut transfer = single_buffer::Config::new(channel, first, bus).start();
        for number in 1..STRIP_COUNT {
            strips.draw(number, spare)?;
            let (channel, sent, bus) = transfer.wait();
            transfer =
                single_buffer::Config::new(channel, mem::replace(&mut spare, sent), bus).start();
        }
        let (channel, sent, mut bus) = transfer.wait();
        // The DMA is done once the FIFO has the last word.
        let Ok(()) = bus.flush();
        link.idle = Some((channel, [sent, spare], bus));
        // Until now the display's memory held noise.
        let Ok(()) = self.backlight.set_high();
        Ok(())
    }
}

/// The HAL changes this only by a reset, which would put an edge on the clock.
fn set_word_bits(_idle: &Bus, bits: u8) {
    // SAFETY: the caller owns SPI1, and 4 to 16 bits are valid.
    unsafe {
        pac::SPI1::steal()
            .sspcr0()
            .modify(|_, w| w.dss().bits(bits - 1))
    };
}

impl Link {
    /// Returns once `bytes` are out, so that DC may change.
    fn send(&mut self, bytes: impl IntoIterator<Item = u8>) -> Result<(), Infallible> {
        let (_, _, bus) = defmt::unwrap!(self.idle.as_mut());
        set_word_bits(bus, 8);
        self.chip_select.set_low()?;
        bytes
            .into_iter()
            .try_for_each(|byte| bus.write(&[byte.into()]))?;
        bus.flush()
    }
}

impl Interface for Link {
    type Word = u8;
    type Error = Infallible;

    const KIND: InterfaceKind = InterfaceKind::Serial4Line;

    fn send_command(&mut self, command: u8, arguments: &[u8]) -> Result<(), Infallible> {
        // Raising CS makes the display count its bits anew, should noise have added one.
        self.chip_select.set_high()?;
        self.data_or_command.set_low()?;
        self.send([command])?;
        self.data_or_command.set_high()?;
        self.send(arguments.iter().copied())
    }

    fn send_pixels<const N: usize>(
        &mut self,
        pixels: impl IntoIterator<Item = [u8; N]>,
    ) -> Result<(), Infallible> {
        self.send(pixels.into_iter().flatten())
    }

    fn send_repeated_pixel<const N: usize>(
        &mut self,
        pixel: [u8; N],
        count: u32,
    ) -> Result<(), Infallible> {
        self.send_pixels((0..count).map(|_| pixel))
    }
}
