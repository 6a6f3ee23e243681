//! The Pico's clocks and pins, as a [`Board`].

use crate::bus::Bus;
use crate::log;
use cortex_m::peripheral::{SYST, syst::SystClkSource};
use embedded_graphics::Drawable;
use embedded_hal::digital::{InputPin, OutputPin};
use puppet::servo::{PERIOD_MICROS, Pulses};
use puppet::{Board, Event, Picture, Tick};
use rp2040_hal::fugit::RateExtU32;
use rp2040_hal::gpio::bank0::{Gpio15, Gpio25};
use rp2040_hal::gpio::{self, FunctionSioInput, FunctionSioOutput, Pin, PullDown, PullUp};
use rp2040_hal::pwm::{FreeRunning, Pwm0, Pwm1, Slice, SliceId, Slices};
use rp2040_hal::{Clock, I2C, Sio, Timer, Watchdog, clocks, pac};
use ssd1306::mode::BufferedGraphicsMode;
use ssd1306::prelude::*;
use ssd1306::{I2CDisplayInterface, Ssd1306};

const CRYSTAL_HZ: u32 = 12_000_000;
/// The most that the SSD1306's data sheet allows.
const BUS_KHZ: u32 = 400;
/// Display modules hold themselves in reset for a while after power comes.
const DISPLAY_WAKE_MICROS: u32 = 100_000;
/// The LED is lit while this bit of the microsecond counter is set: about one blink a second.
const BLINK_BIT: u32 = 1 << 19;
/// SysTick counts cycles down, in 24 bits.
const SYSTICK_MAX: u32 = 0x00FF_FFFF;

type Size = DisplaySize128x64;
type Display = Ssd1306<I2CInterface<Bus>, Size, BufferedGraphicsMode<Size>>;

pub struct Pico {
    timer: Timer,
    last_tick_micros: u32,
    /// `None` once the display has failed to answer.
    display: Option<Display>,
    button: Pin<Gpio15, FunctionSioInput, PullUp>,
    led: Pin<Gpio25, FunctionSioOutput, PullDown>,
    pwm0: Slice<Pwm0, FreeRunning>,
    pwm1: Slice<Pwm1, FreeRunning>,
}

impl Pico {
    /// Starts the clocks and the parts. Panics if called twice.
    pub fn take() -> Self {
        let mut chip = defmt::unwrap!(pac::Peripherals::take());
        let resets = &mut chip.RESETS;
        let clocks = clocks::init_clocks_and_plls(
            CRYSTAL_HZ,
            chip.XOSC,
            chip.CLOCKS,
            chip.PLL_SYS,
            chip.PLL_USB,
            resets,
            &mut Watchdog::new(chip.WATCHDOG),
        );
        let clocks = defmt::unwrap!(clocks.ok());
        let system_clock = clocks.system_clock.freq();
        start_cycle_counter(defmt::unwrap!(pac::CorePeripherals::take()).SYST);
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

        let (sda, scl) = (pins.gpio4.reconfigure(), pins.gpio5.reconfigure());
        let bus = Bus(I2C::i2c0(
            chip.I2C0,
            sda,
            scl,
            BUS_KHZ.kHz(),
            resets,
            system_clock,
        ));
        let display = Ssd1306::new(
            I2CDisplayInterface::new(bus),
            DisplaySize128x64,
            DisplayRotation::Rotate0,
        );

        let mut pico = Self {
            timer: Timer::new(chip.TIMER, resets, &clocks),
            last_tick_micros: 0,
            display: Some(display.into_buffered_graphics_mode()),
            button: pins.gpio15.into_pull_up_input(),
            led: pins.gpio25.into_push_pull_output(),
            pwm0: pwm.pwm0,
            pwm1: pwm.pwm1,
        };
        pico.wake_display();
        pico.last_tick_micros = pico.timer.get_counter_low();
        pico
    }

    fn wake_display(&mut self) {
        for _ in 0..DISPLAY_WAKE_MICROS / PERIOD_MICROS {
            self.pwm0.clear_interrupt();
            self.wait_for_servo_period();
        }
        self.with_display(|display| display.init().is_ok());
    }

    /// Returns once a period has begun since the flag was last cleared.
    fn wait_for_servo_period(&self) {
        while !self.pwm0.has_overflown() {}
    }

    fn with_display(&mut self, succeeds: impl FnOnce(&mut Display) -> bool) {
        if self
            .display
            .as_mut()
            .is_some_and(|display| !succeeds(display))
        {
            defmt::warn!("no display answers at 0x3c: going on without one");
            self.display = None;
        }
    }
}

impl Board for Pico {
    fn tick(&mut self) -> Option<Tick> {
        self.wait_for_servo_period();
        let now = self.timer.get_counter_low();
        let micros = now.wrapping_sub(self.last_tick_micros);
        self.last_tick_micros = now;
        let Ok(()) = self.led.set_state((now & BLINK_BIT != 0).into());
        let Ok(is_button_down) = self.button.is_low();
        Some(Tick {
            micros,
            is_button_down,
        })
    }

    fn count_cycles<T>(&mut self, work: impl FnOnce() -> T) -> (T, u32) {
        let start = SYST::get_current();
        let result = work();
        (
            result,
            start.wrapping_sub(SYST::get_current()) & SYSTICK_MAX,
        )
    }

    fn move_servos(&mut self, pulses: Pulses) {
        let Ok(()) = pulses.send([
            &mut self.pwm0.channel_a,
            &mut self.pwm0.channel_b,
            &mut self.pwm1.channel_a,
            &mut self.pwm1.channel_b,
        ]);
        // The next tick waits until these pulses have gone out.
        self.pwm0.clear_interrupt();
    }

    fn show(&mut self, picture: &Picture) {
        self.with_display(|display| picture.draw(display).and_then(|()| display.flush()).is_ok());
    }

    fn tell(&mut self, event: Event) {
        log::tell(event);
    }
}

fn start_cycle_counter(mut systick: SYST) {
    systick.set_clock_source(SystClkSource::Core);
    systick.set_reload(SYSTICK_MAX);
    systick.clear_current();
    systick.enable_counter();
}

/// Makes `slice` count microseconds and wrap once a servo period.
fn count_micros(slice: &mut Slice<impl SliceId, FreeRunning>, system_mhz: u32) {
    slice.set_div_int(system_mhz as u8);
    slice.set_top(PERIOD_MICROS as u16 - 1);
}
