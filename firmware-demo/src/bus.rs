//! An I²C bus that gives up: on a missing device, and on a line that is held low.

use embedded_hal::delay::DelayNs;
use embedded_hal::digital::{InputPin, OutputPin};
use embedded_hal::i2c::{ErrorKind, ErrorType, I2c, NoAcknowledgeSource, Operation};
use rp2040_hal::fugit::{HertzU32, RateExtU32};
use rp2040_hal::gpio::bank0::{Gpio4, Gpio5};
use rp2040_hal::gpio::{FunctionI2C, FunctionSioInput, InOutPin, Pin, PullUp};
use rp2040_hal::{I2C, Sio, Timer, pac};

/// The most that the SSD1306's data sheet allows.
const BUS_KHZ: u32 = 400;
/// The longest wait. A full FIFO empties in 0.4 ms.
const DEADLINE_MICROS: u32 = 5_000;
const BOTH_LINES: u32 = 1 << 4 | 1 << 5;

type Line<Id, Function> = Pin<Id, Function, PullUp>;
type Lines = (Line<Gpio4, FunctionI2C>, Line<Gpio5, FunctionI2C>);

/// rp2040-hal 0.12 sets the controller up, but its transfers wait for ever while a line is low,
/// and do not report a short write that nobody acknowledged. So this writes by itself.
pub struct Bus {
    _controller: I2C<pac::I2C0, Lines>,
    registers: pac::I2C0,
    timer: Timer,
}

impl Bus {
    pub fn new(
        block: pac::I2C0,
        mut sda: Line<Gpio4, FunctionSioInput>,
        scl: Line<Gpio5, FunctionSioInput>,
        resets: &mut pac::RESETS,
        system_clock: HertzU32,
        mut timer: Timer,
    ) -> Self {
        // A device holds SDA low if a reset of ours cut its byte short. Nine clocks finish any byte.
        let mut scl = InOutPin::new(scl);
        for _ in 0..9 {
            let Ok(is_free) = sda.is_high();
            let Ok(()) = scl.set_state(is_free.into());
            timer.delay_us(5);
            let Ok(()) = scl.set_high();
            timer.delay_us(5);
        }
        let (sda, scl) = (sda.reconfigure(), scl.release().reconfigure());
        Self {
            _controller: I2C::i2c0(block, sda, scl, BUS_KHZ.kHz(), resets, system_clock),
            // SAFETY: the driver that owns I2C0 is never used again.
            registers: unsafe { pac::I2C0::steal() },
            timer,
        }
    }

    fn send(&self, address: u8, bytes: &[u8]) -> Result<(), ErrorKind> {
        let registers = &self.registers;
        self.wait_until(|| Sio::read_bank0() & BOTH_LINES == BOTH_LINES)?;
        registers.ic_enable().write(|w| w.enable().disabled());
        // SAFETY: any seven bits are an address.
        registers
            .ic_tar()
            .write(|w| unsafe { w.ic_tar().bits(address.into()) });
        registers.ic_enable().write(|w| w.enable().enabled());
        for (count, &byte) in (1..).zip(bytes) {
            self.wait_until(|| registers.ic_status().read().tfnf().bit())?;
            let is_last = count == bytes.len();
            // SAFETY: any byte is data.
            registers
                .ic_data_cmd()
                .write(|w| unsafe { w.stop().bit(is_last).dat().bits(byte) });
        }
        // After an abort the controller drops what is written, and sends its own stop.
        self.wait_until(|| registers.ic_raw_intr_stat().read().stop_det().bit())?;
        registers.ic_clr_stop_det().read();
        let is_aborted = registers.ic_raw_intr_stat().read().tx_abrt().bit();
        registers.ic_clr_tx_abrt().read();
        if is_aborted {
            defmt::info!("no I2C device answers at {=u8:#x}", address);
            return Err(ErrorKind::NoAcknowledge(NoAcknowledgeSource::Unknown));
        }
        Ok(())
    }

    fn wait_until(&self, is_ready: impl Fn() -> bool) -> Result<(), ErrorKind> {
        let start = self.timer.get_counter_low();
        loop {
            // The time comes first, so that a halt by a debugger is not taken for a fault.
            let is_late = self.timer.get_counter_low().wrapping_sub(start) > DEADLINE_MICROS;
            if is_ready() {
                return Ok(());
            } else if is_late {
                defmt::warn!(
                    "the I2C bus is stuck: is a line held low, as by a display with no power?"
                );
                return Err(ErrorKind::Bus);
            }
        }
    }
}

impl ErrorType for Bus {
    type Error = ErrorKind;
}

impl I2c for Bus {
    /// Takes one write, which is all that the display's driver asks for.
    fn transaction(&mut self, address: u8, operations: &mut [Operation]) -> Result<(), ErrorKind> {
        match operations {
            [Operation::Write(bytes @ [_, ..])] => self.send(address, bytes),
            _ => Err(ErrorKind::Other),
        }
    }
}
