// A 240×240 ST7789 module, and the SPI bus that leads to it.

const { GPIOPinState } = require('rp2040js');

/** @typedef {import('./chip.cjs').Chip} Chip */

const SIDE = 240;
const [DC_PIN, CS_PIN, SCK_PIN, MOSI_PIN, RESET_PIN, BACKLIGHT_PIN] = [8, 9, 10, 11, 12, 13];
const SPI_FUNCTION = 1;
/** Bits of SSPCR0: the frame format, and the clock's polarity and phase. */
const [MODE_MASK, MODE_3] = [0xf0, 0xc0];
const FASTEST_HZ = 62.5e6;
const [RESET_NANOS, AFTER_RESET_NANOS, AFTER_WAKING_NANOS] = [10e3, 120e6, 5e6];
const [WAKE, COLUMNS, ROWS, WRITE] = [0x11, 0x2a, 0x2b, 0x2c];

/** What the module needs before it shows its memory the right way up, in the right colours. */
const REQUIRED_COMMANDS = {
  waking: [WAKE],
  'inverted colours': [0x21],
  'the display on': [0x29],
  'rows from the top, and red first': [0x36, 0x00],
  '16 bits a pixel': [0x3a, 0x55],
  'all its columns': [COLUMNS, 0, 0, 0, SIDE - 1],
  'the first 240 of its 320 rows': [ROWS, 0, 0, 0, SIDE - 1],
};

/** An ST7789's command decoder and memory. */
class St7789 {
  /** Each pixel's high byte first. */
  memory = Buffer.alloc(2 * SIDE * SIDE);
  /** The latest arguments of each command. @type {Map<number, number[]>} */
  settings = new Map();
  command = 0;
  written = 0;
  readyNanos = Infinity;

  /** @param {(memory: Buffer) => void} onFrame Called when the window has been filled. */
  constructor(onFrame) {
    this.onFrame = onFrame;
  }

  /** @param {number} code @param {number} nanos */
  takeCommand(code, nanos) {
    if (nanos < this.readyNanos) throw Error('the ST7789 got a command too soon after its reset or waking');
    if (code === WAKE) this.readyNanos = nanos + AFTER_WAKING_NANOS;
    this.settings.set(code, []);
    [this.command, this.written] = [code, 0];
  }

  /** @param {number} byte */
  takeData(byte) {
    if (this.command !== WRITE) {
      this.settings.get(this.command).push(byte);
      return;
    }
    if (this.written === this.memory.length) throw Error('the ST7789 got more pixels than its window has');
    this.memory[this.written++] = byte;
    if (this.written < this.memory.length) return;
    for (const [need, [code, ...values]] of Object.entries(REQUIRED_COMMANDS)) {
      if (`${this.settings.get(code)}` !== `${values}`) throw Error(`the ST7789 needs ${need}`);
    }
    this.onFrame(this.memory);
  }
}

/** SPI1, where each word takes as long as on the wire. */
class SpiBus {
  busyNanos = 0;

  /** @param {Chip} chip @param {St7789 | null} display */
  constructor(chip, display) {
    const [[, bus], { clock, gpio }] = [chip.spi, chip];
    /** The level of each control line. @type {boolean[]} */
    const isHigh = [];
    let [word, bits, resetNanos] = [0, 0, 0];
    const checkSettings = () => {
      const isWired = [SCK_PIN, MOSI_PIN].every((pin) => gpio[pin].functionSelect === SPI_FUNCTION);
      if (!isWired || !bus.enabled || (bus.control0 & MODE_MASK) !== MODE_3 || bus.clockFrequency > FASTEST_HZ) {
        throw Error('the ST7789 needs SPI mode 3, at up to 62.5 MHz, from before its reset ends');
      }
    };
    for (const pin of [DC_PIN, CS_PIN, RESET_PIN, BACKLIGHT_PIN]) {
      gpio[pin].addListener((state) => {
        if (bus.busy && pin !== BACKLIGHT_PIN) throw Error(`GP${pin} changed while a word was on the bus`);
        isHigh[pin] = state === GPIOPinState.High;
        if (pin !== RESET_PIN || !display) return;
        if (isHigh[pin]) checkSettings();
        const isDone = isHigh[pin] && clock.nanos - resetNanos >= RESET_NANOS;
        [display.readyNanos, resetNanos] = [isDone ? clock.nanos + AFTER_RESET_NANOS : Infinity, clock.nanos];
        display.settings.clear();
      });
    }
    /** @type {(code: number) => void} */
    const takeCommand = (code) => {
      checkSettings();
      if (display.written > 0 && !isHigh[BACKLIGHT_PIN]) throw Error("the ST7789's backlight is off");
      display.takeCommand(code, clock.nanos);
    };
    const sent = clock.createAlarm(() => {
      if (bits !== bus.dataBits) throw Error('the size of a word changed while one was on the bus');
      for (let shift = bits - 8; shift >= 0 && display && !isHigh[CS_PIN]; shift -= 8) {
        if (isHigh[DC_PIN]) display.takeData((word >> shift) & 0xff);
        else takeCommand((word >> shift) & 0xff);
      }
      bus.completeTransmit(0);
    });
    bus.onTransmit = (value) => {
      word = value;
      bits = bus.dataBits;
      const nanos = (bits * 1e9) / bus.clockFrequency;
      this.busyNanos += nanos;
      sent.schedule(nanos);
    };
  }
}

module.exports = { SpiBus, St7789 };
