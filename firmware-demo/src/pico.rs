//! The Pico's clocks and pins, as a [`Board`].

use crate::bus::Bus;
use crate::st7789::{Buffers, St7789, Wiring};
use embedded_hal::digital::{InputPin, OutputPin, PinState};
use embedded_hal::pwm::SetDutyCycle;
use ossicle::Error;
use puppet::{Board, Event, Picture, Tick};
use rp2040_hal::dma::DMAExt;
use rp2040_hal::fugit::MicrosDurationU32;
use rp2040_hal::gpio::bank0::{Gpio15, Gpio25};
use rp2040_hal::gpio::{self, FunctionSioInput, FunctionSioOutput, Pin, PullDown, PullUp};
use rp2040_hal::pwm::{FreeRunning, Pwm0, Pwm1, Slice, SliceId, Slices};
use rp2040_hal::{Clock, Sio, Timer, Watchdog, clocks, pac};
use servos::{PERIOD_MICROS, Pulse};
use ssd1306::mode::BufferedGraphicsMode;
use ssd1306::prelude::*;
use ssd1306::{I2CDisplayInterface, Ssd1306};

const CRYSTAL_HZ: u32 = 12_000_000;
/// A frame that takes less waits for the rest.
const FRAME_MICROS: u32 = 1_000_000 / 30;
/// A frame that takes this long has hung, and the chip starts again.
const WATCHDOG_PERIOD: MicrosDurationU32 = MicrosDurationU32::secs(2);
/// The LED is lit while this bit of the microsecond counter is set: about one blink a second.
const BLINK_BIT: u32 = 1 << 19;

const _: () = assert!(
    cast::SERVOS.len() <= 4,
    "only four outputs are set up for servos"
);

type Size = DisplaySize128x64;
type SmallDisplay = Ssd1306<I2CInterface<Bus>, Size, BufferedGraphicsMode<Size>>;

pub struct Pico {
    timer: Timer,
    watchdog: Watchdog,
    last_tick_micros: Option<u32>,
    /// The picture goes here for as long as it answers, since an ST7789 cannot tell that it is there.
    ssd1306: Option<SmallDisplay>,
    st7789: St7789,
    button: Pin<Gpio15, FunctionSioInput, PullUp>,
    led: Pin<Gpio25, FunctionSioOutput, PullDown>,
    pwm0: Slice<Pwm0, FreeRunning>,
    pwm1: Slice<Pwm1, FreeRunning>,
}

impl Pico {
    /// Starts the clocks and the parts. Panics if called twice.
    pub fn take(buffers: Buffers) -> Self {
        let mut chip = defmt::unwrap!(pac::Peripherals::take());
        let (resets, mut watchdog) = (&mut chip.RESETS, Watchdog::new(chip.WATCHDOG));
        let clocks = clocks::init_clocks_and_plls(
            CRYSTAL_HZ,
            chip.XOSC,
            chip.CLOCKS,
            chip.PLL_SYS,
            chip.PLL_USB,
            resets,
            &mut watchdog,
        );
        let clocks = defmt::unwrap!(clocks.ok());
        let system_clock = clocks.system_clock.freq();
        watchdog.start(WATCHDOG_PERIOD);
        let timer = Timer::new(chip.TIMER, resets, &clocks);
        // The timer would stop while a debugger holds either core, and probes hold the idle one.
        // SAFETY: the HAL does not use this register.
        unsafe { pac::TIMER::steal().dbgpause().write(|w| w.bits(0)) };
        let bank = Sio::new(chip.SIO).gpio_bank0;
        let pins = gpio::Pins::new(chip.IO_BANK0, chip.PADS_BANK0, bank, resets);

        let mut pwm = Slices::new(chip.PWM, resets);
        count_micros(&mut pwm.pwm0, system_clock.to_MHz());
        count_micros(&mut pwm.pwm1, system_clock.to_MHz());
        pwm.pwm0.channel_a.output_to(pins.gpio16);
        pwm.pwm0.channel_b.output_to(pins.gpio17);
        pwm.pwm1.channel_a.output_to(pins.gpio18);
        pwm.pwm1.channel_b.output_to(pins.gpio19);
        pwm.enable_simultaneous(0b11);

        let wiring = Wiring {
            spi: chip.SPI1,
            dma: chip.DMA.split(resets).ch0,
            lines: (pins.gpio11.into_function(), pins.gpio10.into_function()),
            data_or_command: pins.gpio8.into_push_pull_output().into_dyn_pin(),
            chip_select: pins
                .gpio9
                .into_push_pull_output_in_state(PinState::High)
                .into_dyn_pin(),
            reset: pins.gpio12.into_push_pull_output().into_dyn_pin(),
            backlight: pins.gpio13.into_push_pull_output().into_dyn_pin(),
        };
        // SSD1306 modules hold themselves in reset after power comes, for less time than this takes.
        let (sda, scl) = (pins.gpio4.reconfigure(), pins.gpio5.reconfigure());
        let st7789 = St7789::new(
            wiring,
            buffers,
            resets,
            clocks.peripheral_clock.freq(),
            timer,
        );
        let bus = Bus::new(chip.I2C0, sda, scl, resets, system_clock, timer);
        let mut ssd1306 = Ssd1306::new(
            I2CDisplayInterface::new(bus),
            DisplaySize128x64,
            DisplayRotation::Rotate0,
        )
        .into_buffered_graphics_mode();
        Self {
            timer,
            watchdog,
            last_tick_micros: None,
            ssd1306: ssd1306.init().is_ok().then_some(ssd1306),
            st7789,
            button: pins.gpio15.into_pull_up_input(),
            led: pins.gpio25.into_push_pull_output(),
            pwm0: pwm.pwm0,
            pwm1: pwm.pwm1,
        }
    }
}

impl Board for Pico {
    fn tick(&mut self) -> Option<Tick> {
        let end = self.timer.get_counter_low();
        let start = self.last_tick_micros.unwrap_or(end);
        while !self.pwm0.has_overflown() {}
        while self.timer.get_counter_low().wrapping_sub(start) < FRAME_MICROS {}
        self.watchdog.feed();
        let now = *self.last_tick_micros.insert(self.timer.get_counter_low());
        let Ok(()) = self.led.set_state((now & BLINK_BIT != 0).into());
        let Ok(is_button_down) = self.button.is_low();
        let (micros, cost_micros) = (now.wrapping_sub(start), end.wrapping_sub(start));
        defmt::debug!(
            "frame {=u32} {=u32} {=bool}",
            micros,
            cost_micros,
            is_button_down
        );
        Some(Tick {
            micros,
            cost_micros,
            is_button_down,
        })
    }

    fn move_servos(&mut self, pulses: impl Iterator<Item = Pulse>) {
        let outputs: [&mut dyn SetDutyCycle<Error = _>; 4] = [
            &mut self.pwm0.channel_a,
            &mut self.pwm0.channel_b,
            &mut self.pwm1.channel_a,
            &mut self.pwm1.channel_b,
        ];
        for (pulse, output) in pulses.zip(outputs) {
            let Ok(()) = pulse.send(output);
        }
        // The next tick waits until these pulses have gone out.
        self.pwm0.clear_interrupt();
    }

    fn show(&mut self, picture: Picture<'_>) -> Result<(), Error> {
        let Some(display) = &mut self.ssd1306 else {
            return self.st7789.show(picture.in_color()?);
        };
        if picture
            .dither(display)?
            .and_then(|()| display.flush())
            .is_err()
        {
            self.ssd1306 = None;
        }
        Ok(())
    }

    fn tell(&mut self, event: Event) {
        match event {
            Event::Entered { name, clip } => defmt::info!("{=str}: playing {=str}", name, clip),
            Event::Fading { clip } => defmt::info!("fading to {=str}", clip),
            Event::NoBone { bone } => {
                defmt::info!("no bone is called {=str}, so its servo stays still", bone)
            }
        }
    }
}

/// Makes `slice` count microseconds and wrap once a servo period.
fn count_micros(slice: &mut Slice<impl SliceId, FreeRunning>, system_mhz: u32) {
    slice.set_div_int(system_mhz as u8);
    slice.set_top(PERIOD_MICROS - 1);
}
