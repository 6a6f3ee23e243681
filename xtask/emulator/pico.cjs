// node pico.cjs FIRMWARE.uf2 FOLDER SCRIPT_JSON
//
// Runs firmware on a Pico with the parts of docs/firmware.md. FOLDER gets `log.bin` (the RTT
// stream), `frames.bin` (the display's memory after each frame) and `recording.json`.

const fs = require('node:fs');
const path = require('node:path');
const { Cache, Chip, FLASH_START, RAM_START, RAM_END, hex } = require('./chip.cjs');
const { wireButton, wireProbe } = require('./parts.cjs');
const { I2cBus, Ssd1306 } = require('./ssd1306.cjs');
const { SpiBus, St7789 } = require('./st7789.cjs');

/**
 * What happens to the board, in milliseconds from power-on.
 * @typedef {object} Script
 * @property {number} end
 * @property {number[]} presses
 * @property {'St7789' | 'Ssd1306' | null} display
 * @property {['Unplugged' | 'StuckBus' | 'Hang', number] | null} fault
 */

const [BUTTON_PIN, SERVO_PINS, LED_PIN] = [15, [16, 17, 18, 19], 25];
/** A press as a finger makes it: bouncing at both ends. Milliseconds, and whether it is down. */
const PRESS = [[0, true], [1, false], [2, true], [100, false], [101, true], [102, false]];
const BOOT2_BYTES = 256;
const BOOT2_IN_RAM = RAM_END - BOOT2_BYTES;
/** The top of RAM in `memory.x`. */
const STACK_TOP = 0x20040000;
/** From I2C0 to the DMA: the registers that firmware waits on. */
const [POLLED_START, POLLED_END] = [0x40044000, 0x50001000];
const [POLLS_BEFORE_SKIPPING, SKIP_NANOS] = [4, 10_000];
const [TIMER_DBGPAUSE, WATCHDOG_LOAD] = [0x4005402c, 0x40058004];

/** Flashes a UF2 file as the boot ROM would. @param {Chip} chip @param {Buffer} uf2 */
function flash(chip, uf2) {
  const [BLOCK_BYTES, RP2040_FAMILY] = [512, 0xe48bff56];
  for (let block = 0; block < uf2.length; block += BLOCK_BYTES) {
    const [address, size, family] = [12, 16, 28].map((at) => uf2.readUInt32LE(block + at));
    if (family !== RP2040_FAMILY) throw Error('the UF2 is not for an RP2040');
    chip.memory(address, size).set(uf2.subarray(block + 32, block + 32 + size));
  }
}

/** CRC-32/MPEG-2. @param {Uint8Array} bytes @returns {number} */
function bootChecksum(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte << 24;
    for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0);
  }
  return crc >>> 0;
}

/** Does the boot ROM's part: checks boot2, copies it to RAM and enters it. @param {Chip} chip */
function boot(chip) {
  const boot2 = Buffer.from(chip.memory(FLASH_START, BOOT2_BYTES));
  if (bootChecksum(boot2.subarray(0, -4)) !== boot2.readUInt32LE(BOOT2_BYTES - 4)) {
    throw Error("boot2's checksum is wrong, so a Pico would not start");
  }
  chip.memory(BOOT2_IN_RAM, BOOT2_BYTES).set(boot2);
  chip.core.PC = BOOT2_IN_RAM;
  chip.core.SP = BOOT2_IN_RAM;
  chip.core.LR = 0;
}

/** Reads the first RTT channel, as a debug probe does. */
class Rtt {
  /** @type {number[]} */
  bytes = [];

  /** @param {Chip} chip */
  constructor(chip) {
    this.ram = Buffer.from(chip.sram.buffer);
  }

  drain() {
    const block = this.ram.indexOf('SEGGER RTT\0');
    if (block < 0) return;
    const [buffer, size, write, read] = [28, 32, 36, 40].map((at) => this.ram.readUInt32LE(block + at));
    for (let at = read; at !== write; at = (at + 1) % size) {
      this.bytes.push(this.ram[buffer - RAM_START + at]);
    }
    this.ram.writeUInt32LE(write, block + 40);
  }
}

/** Runs the core, and counts what it does. Reads of flash wait as the model of its cache says. */
class Runner {
  lowestStack = STACK_TOP;
  /** The cycles of instructions and their waits for flash, and of those that lie in flash. */
  workCycles = 0;
  flashCodeCycles = 0;
  /** By each halfword of RAM. */
  profile = new Float64Array((RAM_END - RAM_START) / 2);
  cache = new Cache();
  /** Reads of peripherals since the core last wrote anything. */
  polls = 0;
  isExecuting = false;
  isHung = false;
  /** The timer stops under a debugger until firmware says otherwise. */
  pausesTimer = true;

  /** @param {Chip} chip @param {() => void} onFeed Called when the watchdog is fed. */
  constructor(chip, onFeed) {
    this.chip = chip;
    chip.onRead = (address) => {
      if (address < RAM_START) this.cache.read(address);
      else if (address >= POLLED_START && address < POLLED_END) this.polls++;
    };
    chip.onWrite = (address, value) => {
      if (!this.isExecuting) return;
      this.polls = 0;
      if (address === TIMER_DBGPAUSE) this.pausesTimer = value !== 0;
      if (address === WATCHDOG_LOAD) onFeed();
    };
  }

  /**
   * Time jumps ahead while firmware only polls, which saves most of the emulator's work.
   * @param {number} nanos
   */
  runUntil(nanos) {
    const { chip, cache } = this;
    const { core, clock } = chip;
    while (clock.nanos < nanos && !this.isHung) {
      const address = core.PC;
      this.isExecuting = true;
      const cycles = core.executeInstruction() + cache.waitCycles;
      this.isExecuting = false;
      cache.waitCycles = 0;
      this.workCycles += cycles;
      if (address < RAM_START) this.flashCodeCycles += cycles;
      else this.profile[(address - RAM_START) >> 1] += cycles;
      if (core.SP < this.lowestStack) this.lowestStack = core.SP;
      clock.tick((cycles * 1e9) / chip.clkSys);
      if (this.polls > POLLS_BEFORE_SKIPPING) {
        this.polls = 0;
        clock.tick(SKIP_NANOS);
      }
    }
    clock.tick(Math.max(0, nanos - clock.nanos));
  }
}

/** @param {Buffer} uf2 @param {string} folder @param {Script} script */
function record(uf2, folder, script) {
  const chip = new Chip();
  const rtt = new Rtt(chip);
  /** @type {(millis: number, action: () => void) => void} */
  const at = (millis, action) => chip.clock.createAlarm(action).schedule(millis * 1e6);
  /** @type {Buffer[]} */
  const frames = [];
  /** What each took, from the feeding of the watchdog to its last pixel. @type {object[]} */
  const costs = [];
  /** @type {() => Record<string, number>} */
  const counters = () => ({
    cycles: (chip.clock.nanos * chip.clkSys) / 1e9,
    work_cycles: runner.workCycles,
    flash_code_cycles: runner.flashCodeCycles,
    bus_cycles: ((i2c.busyNanos + spi.busyNanos) * chip.clkSys) / 1e9,
  });
  let atFrameStart = {};
  const runner = new Runner(chip, () => {
    atFrameStart = counters();
  });
  /** @type {(memory: Buffer) => void} */
  const onFrame = (memory) => {
    frames.push(Buffer.from(memory));
    costs.push(Object.fromEntries(Object.entries(counters()).map(([name, now]) => [name, now - atFrameStart[name]])));
  };
  const i2c = new I2cBus(chip, script.display === 'Ssd1306' ? new Ssd1306(onFrame) : null);
  const spi = new SpiBus(chip, script.display === 'St7789' ? new St7789(onFrame) : null);
  const [servos, led] = [SERVO_PINS.map((pin) => wireProbe(chip, pin)), wireProbe(chip, LED_PIN)];
  const setButton = wireButton(chip, BUTTON_PIN);
  for (const press of script.presses) {
    for (const [millis, isDown] of PRESS) at(press + millis, () => setButton(isDown));
  }
  const faults = {
    Unplugged: () => Object.assign(i2c, { display: null }),
    StuckBus: () => i2c.stick(),
    Hang: () => Object.assign(runner, { isHung: true }),
  };
  if (script.fault) at(script.fault[1], faults[script.fault[0]]);
  chip.onBreak = () => {
    throw Error('the firmware panicked');
  };
  chip.findPeripheral(WATCHDOG_LOAD).onWatchdogTrigger = () => {
    throw Error('the watchdog reset the chip');
  };
  try {
    flash(chip, uf2);
    boot(chip);
    for (let millis = 0; millis < script.end; millis += 100) {
      runner.runUntil(Math.min(millis + 100, script.end) * 1e6);
      rtt.drain();
    }
    if (runner.pausesTimer) throw Error("TIMER's DBGPAUSE was not cleared, so a debugger would stop the show");
  } catch (error) {
    console.error(`${error.message} (near ${hex(chip.core.PC)})`);
    process.exitCode = 1;
    rtt.drain();
  }
  const profile = Array.from(runner.profile, (cycles, index) => [RAM_START + 2 * index, cycles]).filter(([, cycles]) => cycles);
  const recording = { script, servos, led, costs, profile, stack_bytes: STACK_TOP - runner.lowestStack };
  fs.writeFileSync(path.join(folder, 'log.bin'), Buffer.from(rtt.bytes));
  fs.writeFileSync(path.join(folder, 'frames.bin'), Buffer.concat(frames));
  fs.writeFileSync(path.join(folder, 'recording.json'), JSON.stringify(recording));
}

const [uf2, folder, script] = process.argv.slice(2);
record(fs.readFileSync(uf2), folder, JSON.parse(script));
