// The parts that docs/firmware.md wires to the Pico.

const { GPIOPinState } = require('rp2040js');

/** @typedef {import('./chip.cjs').Chip} Chip */

const DISPLAY_ADDRESS = 0x3c;
const [COLUMNS, PAGES] = [128, 8];
/** Nine bits at 400 kHz. */
const BYTE_NANOS = 22_500;
/** Bits of the I2C controller's IC_RAW_INTR_STAT. */
const [TX_EMPTY, TX_ABRT] = [1 << 4, 1 << 6];

/** The SSD1306 commands that take arguments, and how many. */
const ARGUMENT_COUNTS = new Map([
  [0x20, 1], [0x21, 2], [0x22, 2], [0x81, 1], [0x8d, 1], [0xa8, 1],
  [0xd3, 1], [0xd5, 1], [0xd9, 1], [0xda, 1], [0xdb, 1],
]);

/** What a 128×64 module needs before it shows its memory the right way up. */
const REQUIRED_COMMANDS = {
  'horizontal addressing': [0x20, 0x00],
  'the charge pump': [0x8d, 0x14],
  '64 rows': [0xa8, 0x3f],
  'interleaved rows': [0xda, 0x12],
  'mirrored columns': [0xa1],
  'mirrored rows': [0xc8],
  'the display on': [0xaf],
};

/** An SSD1306's command decoder and memory. */
class Ssd1306 {
  memory = Buffer.alloc(COLUMNS * PAGES);
  /** The latest arguments of each command. @type {Map<number, number[]>} */
  settings = new Map([[0x21, [0, COLUMNS - 1]], [0x22, [0, PAGES - 1]]]);
  /** @type {number[]} */
  command = [];
  column = 0;
  page = 0;

  /** @param {(memory: Buffer) => void} onFrame Called when the window has been filled. */
  constructor(onFrame) {
    this.onFrame = onFrame;
  }

  /** @param {number} byte */
  takeCommand(byte) {
    this.command.push(byte);
    const [code, ...values] = this.command;
    if (values.length < (ARGUMENT_COUNTS.get(code) ?? 0)) return;
    this.settings.set(code, values);
    if (code === 0x21) [this.column] = values;
    if (code === 0x22) [this.page] = values;
    if (code === 0xae) this.settings.delete(0xaf);
    this.command = [];
  }

  /** @param {number} byte Eight rows of one column, the top one in the low bit. */
  takeData(byte) {
    const [[left, right], [top, bottom]] = [this.settings.get(0x21), this.settings.get(0x22)];
    this.memory[this.page * COLUMNS + this.column] = byte;
    if (this.column++ < right) return;
    this.column = left;
    if (this.page++ < bottom) return;
    this.page = top;
    for (const [need, [code, ...values]] of Object.entries(REQUIRED_COMMANDS)) {
      if (`${this.settings.get(code)}` !== `${values}`) throw Error(`the SSD1306 needs ${need}`);
    }
    this.onFrame(this.memory);
  }
}

/**
 * Puts `display` on I2C0, where each byte takes as long as on the wire.
 * @param {Chip} chip
 * @param {Ssd1306} display
 * @param {() => boolean} isPlugged
 */
function wireDisplay(chip, display, isPlugged) {
  const [bus] = chip.i2c;
  /** The first byte of a transfer, which tells commands from data. @type {number | null} */
  let control = null;
  const isWired = () => isPlugged() && [4, 5].every((pin) => chip.gpio[pin].functionSelect === 3);
  /** @type {(finish: () => void) => {schedule(nanos: number): void}} */
  const afterByte = (finish) => chip.clock.createAlarm(() => {
    finish();
    // An abort empties the FIFO. The chip's flag follows its level, and rp2040js's does not.
    if (bus.intRaw & TX_ABRT) bus.setInterrupts(TX_EMPTY);
  });
  const addressSent = afterByte(() => {
    bus.completeConnect(isWired() && bus.targetAddress === DISPLAY_ADDRESS);
  });
  const byteSent = afterByte(() => bus.completeWrite(isWired()));
  bus.onConnect = () => {
    // The real controller would send nothing, and the driver would wait for ever.
    if (bus.intRaw & TX_ABRT) throw Error('an I2C transfer began before an abort was cleared');
    control = null;
    addressSent.schedule(BYTE_NANOS);
  };
  bus.onWriteByte = (byte) => {
    if (control === null) control = byte;
    else if (control === 0x40) display.takeData(byte);
    else display.takeCommand(byte);
    byteSent.schedule(BYTE_NANOS);
  };
}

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

module.exports = { Ssd1306, wireButton, wireDisplay, wireProbe };
