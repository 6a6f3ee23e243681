// node pico.cjs FIRMWARE.uf2 FOLDER SCRIPT_JSON
//
// Runs firmware on a Pico with the parts of docs/firmware.md. FOLDER gets `log.bin` (the RTT
// stream), `frames.bin` (the display's memory after each frame) and `recording.json`.

const fs = require('node:fs');
const path = require('node:path');
const { Chip, FLASH_START, RAM_START, RAM_END, hex } = require('./chip.cjs');
const { Ssd1306, wireButton, wireDisplay, wireProbe } = require('./parts.cjs');

/**
 * What happens to the board, in milliseconds from power-on.
 * @typedef {{end: number, presses: number[], unplug_display: number | null}} Script
 */

const [BUTTON_PIN, SERVO_PINS, LED_PIN] = [15, [16, 17, 18, 19], 25];
/** A press as a finger makes it: bouncing at both ends. Milliseconds, and whether it is down. */
const PRESS = [[0, true], [1, false], [2, true], [100, false], [101, true], [102, false]];
const BOOT2_BYTES = 256;
const BOOT2_IN_RAM = RAM_END - BOOT2_BYTES;
/** The top of RAM in `memory.x`. */
const STACK_TOP = 0x20040000;
/** I2C0, I2C1, the ADC and the PWM: what they report changes only when an alarm rings. */
const [POLLED_START, POLLED_END] = [0x40044000, 0x40054000];
const POLLS_BEFORE_SKIPPING = 4;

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

/**
 * Runs until `micros`. Firmware that only polls a peripheral is moved on to the next alarm, which
 * saves most of the time and changes nothing that it can see.
 * @param {Chip} chip
 * @param {number} micros
 * @returns {number} The lowest stack pointer.
 */
function runUntil(chip, micros) {
  const { core, clock } = chip;
  let [lowestStack, polls] = [STACK_TOP, 0];
  chip.onRead = (address) => {
    if (address >= POLLED_START && address < POLLED_END) polls++;
  };
  chip.onWrite = () => {
    polls = 0;
  };
  while (clock.micros < micros) {
    clock.tick((core.executeInstruction() * 1e9) / chip.clkSys);
    lowestStack = Math.min(lowestStack, core.SP);
    if (polls > POLLS_BEFORE_SKIPPING) {
      clock.tick(clock.nanosToNextAlarm);
      polls = 0;
    }
  }
  return lowestStack;
}

/** @param {Buffer} uf2 @param {string} folder @param {Script} script */
function record(uf2, folder, script) {
  const chip = new Chip();
  const rtt = new Rtt(chip);
  /** @type {Buffer[]} */
  const frames = [];
  const recording = {
    script,
    stack_bytes: 0,
    servos: SERVO_PINS.map((pin) => wireProbe(chip, pin)),
    led: wireProbe(chip, LED_PIN),
  };
  const display = new Ssd1306((memory) => frames.push(Buffer.from(memory)));
  wireDisplay(chip, display, () => chip.clock.micros < (script.unplug_display ?? Infinity) * 1e3);
  const setButton = wireButton(chip, BUTTON_PIN);
  for (const press of script.presses) {
    for (const [millis, isDown] of PRESS) {
      chip.clock.createAlarm(() => setButton(isDown)).schedule((press + millis) * 1e6);
    }
  }
  chip.onBreak = () => {
    throw Error('the firmware panicked');
  };
  try {
    flash(chip, uf2);
    boot(chip);
    for (let millis = 0; millis < script.end; millis += 100) {
      const lowestStack = runUntil(chip, Math.min(millis + 100, script.end) * 1e3);
      recording.stack_bytes = Math.max(recording.stack_bytes, STACK_TOP - lowestStack);
      rtt.drain();
    }
  } catch (error) {
    console.error(`${error.message} (near ${hex(chip.core.PC)})`);
    process.exitCode = 1;
    rtt.drain();
  }
  fs.writeFileSync(path.join(folder, 'log.bin'), Buffer.from(rtt.bytes));
  fs.writeFileSync(path.join(folder, 'frames.bin'), Buffer.concat(frames));
  fs.writeFileSync(path.join(folder, 'recording.json'), JSON.stringify(recording));
}

const [uf2, folder, script] = process.argv.slice(2);
record(fs.readFileSync(uf2), folder, JSON.parse(script));
