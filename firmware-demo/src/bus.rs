//! An I²C bus on which a missing device is an error.

use embedded_hal::i2c::{ErrorType, I2c, Operation};
use rp2040_hal::gpio::bank0::{Gpio4, Gpio5};
use rp2040_hal::gpio::{FunctionI2C, Pin, PullUp};
use rp2040_hal::{I2C, i2c, pac};

type Line<Id> = Pin<Id, FunctionI2C, PullUp>;

/// rp2040-hal 0.12 does not report a write that nobody acknowledged. After one that fits the FIFO,
/// such as a display command, it also leaves the abort uncleared: the chip then discards what is
/// written, and the next transfer could wait for ever. This looks for the abort after each one.
pub struct Bus(pub I2C<pac::I2C0, (Line<Gpio4>, Line<Gpio5>)>);

impl ErrorType for Bus {
    type Error = i2c::Error;
}

impl I2c for Bus {
    fn transaction(&mut self, address: u8, operations: &mut [Operation]) -> Result<(), i2c::Error> {
        self.0.transaction(address, operations)?;
        // SAFETY: `self` owns I2C0, and the driver is idle.
        let registers = unsafe { pac::I2C0::steal() };
        match registers.ic_tx_abrt_source().read().bits() {
            0 => Ok(()),
            reason => {
                registers.ic_clr_tx_abrt().read();
                Err(i2c::Error::Abort(reason))
            }
        }
    }
}
