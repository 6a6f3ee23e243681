// A 128×64 SSD1306 module, and the I²C bus that leads to it.

const { GPIOPinState } = require('rp2040js');

/** @typedef {import('./chip.cjs').Chip} Chip */

const DISPLAY_ADDRESS = 0x3c;
const [COLUMNS, PAGES] = [128, 8];
/** Nine bits at 400 kHz. */
const BYTE_NANOS = 22_500;
const [SDA_PIN, SCL_PIN, I2C_FUNCTION] = [4, 5, 3];
/** A bit of the I2C controller's IC_RAW_INTR_STAT. */
const TX_ABRT = 1 << 6;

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

/** I2C0, where each byte takes as long as on the wire. */
class I2cBus {
  /** Whether something holds both lines low. */
  isStuck = false;
  busyNanos = 0;

  /** @param {Chip} chip @param {Ssd1306 | null} display Set it to null to unplug it. */
  constructor(chip, display) {
    const [bus] = chip.i2c;
    this.lines = [chip.gpio[SDA_PIN], chip.gpio[SCL_PIN]];
    this.display = display;
    // As after a reset in the middle of a byte, a display holds SDA until the clock next falls.
    this.lines[0].setInputValue(!display);
    this.lines[1].setInputValue(true);
    this.lines[1].addListener((state) => {
      if (state === GPIOPinState.Low) this.lines[0].setInputValue(!this.isStuck);
    });

    const isWired = (pin) => pin.functionSelect === I2C_FUNCTION && !pin.outputEnable;
    const answers = () => this.display !== null && this.lines.every(isWired);
    /** @type {(finish: () => void) => () => void} */
    const afterByte = (finish) => {
      const alarm = chip.clock.createAlarm(() => this.isStuck || finish());
      return () => {
        this.busyNanos += BYTE_NANOS;
        alarm.schedule(BYTE_NANOS);
      };
    };
    const sendAddress = afterByte(() => bus.completeConnect(answers() && bus.targetAddress === DISPLAY_ADDRESS));
    const sendByte = afterByte(() => bus.completeWrite(answers()));
    /** The first byte of a transfer, which tells commands from data. @type {number | null} */
    let control = null;
    bus.onConnect = () => {
      control = null;
      sendAddress();
    };
    bus.onWriteByte = (byte) => {
      if (control === null) control = byte;
      else if (control === 0x40) this.display?.takeData(byte);
      else this.display?.takeCommand(byte);
      sendByte();
    };
    // The chip drops what is written until an abort is cleared, and rp2040js would send it.
    const nextCommand = bus.nextCommand.bind(bus);
    bus.nextCommand = () => (bus.intRaw & TX_ABRT ? bus.txFIFO.reset() : nextCommand());
  }

  stick() {
    this.isStuck = true;
    for (const line of this.lines) line.setInputValue(false);
  }
}

module.exports = { I2cBus, Ssd1306 };
