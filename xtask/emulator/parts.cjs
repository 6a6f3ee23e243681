// A button, and a probe for the servos' pins and the LED's.

const { GPIOPinState } = require('rp2040js');

/** @typedef {import('./chip.cjs').Chip} Chip */

/**
 * A button from `pin` to ground. Left open, the pin follows its pull resistor.
 * @param {Chip} chip
 * @param {number} pin
 * @returns {(isDown: boolean) => void}
 */
function wireButton(chip, pin) {
  const input = chip.gpio[pin];
  let isDown = false;
  const settle = () => input.setInputValue(!isDown && input.value === GPIOPinState.InputPullUp);
  input.addListener(settle);
  return (down) => {
    isDown = down;
    settle();
  };
}

/**
 * Records the pulses on `pin`.
 * @param {Chip} chip
 * @param {number} pin
 * @returns {{start_micros: number, width_micros: number}[]}
 */
function wireProbe(chip, pin) {
  const pulses = [];
  /** @type {number | null} */
  let start = null;
  chip.gpio[pin].addListener((state) => {
    const now = chip.clock.micros;
    if (start !== null) pulses.push({ start_micros: start, width_micros: now - start });
    start = state === GPIOPinState.High ? now : null;
  });
  return pulses;
}

module.exports = { wireButton, wireProbe };
