// An RP2040 that faults where the real one does. rp2040js alone lets these accesses pass.

const { RP2040 } = require('rp2040js');

const FLASH_START = 0x10000000;
/** The flash controller's registers follow. */
const FLASH_END = 0x14000000;
const FLASH_CONTROL_END = 0x19000000;
const RAM_START = 0x20000000;
const RAM_END = 0x20042000;
const PERIPHERALS_START = 0x40000000;
const CACHE_LINE_BYTES = 8;
const CACHE_SETS = (16 * 1024) / CACHE_LINE_BYTES / 2;
/** 28 clocks of a QSPI bus at half the core's speed. It is derived, and not measured. */
const MISS_CYCLES = 56;

/** @param {number} address @returns {string} */
const hex = (address) => `0x${(address >>> 0).toString(16)}`;

/**
 * Throws unless a Cortex-M0+ with no boot ROM could make this access.
 * @param {number} address
 * @param {number} size In bytes.
 * @param {number} lowest The first address that allows this kind of access.
 */
function checkAccess(address, size, lowest) {
  if (address & (size - 1)) throw Error(`unaligned ${size}-byte access to ${hex(address)}`);
  const unsigned = address >>> 0;
  const isBesideRam = unsigned >= FLASH_CONTROL_END && unsigned < PERIPHERALS_START
    && (unsigned < RAM_START || unsigned >= RAM_END);
  if (unsigned < lowest || isBesideRam) {
    throw Error(`access to ${hex(address)}, outside memory`);
  }
}

/** The RP2040's flash cache, empty at first: two ways, of which the older is replaced. */
class Cache {
  newer = new Int32Array(CACHE_SETS);
  older = new Int32Array(CACHE_SETS);
  waitCycles = 0;

  /** @param {number} address */
  read(address) {
    const line = (address / CACHE_LINE_BYTES) | 0;
    const set = line % CACHE_SETS;
    if (this.newer[set] === line) return;
    if (this.older[set] !== line) this.waitCycles += MISS_CYCLES;
    this.older[set] = this.newer[set];
    this.newer[set] = line;
  }
}

class Chip extends RP2040 {
  logger = {
    debug() {},
    info() {},
    warn() {},
    /** @param {string} _source @param {string} message */
    error(_source, message) {
      throw Error(message);
    },
  };

  /** Called on each read, instruction fetches included. @param {number} _address */
  onRead(_address) {}

  /** Called on each write. @param {number} _address @param {number} _value */
  onWrite(_address, _value) {}

  /** @param {number} address @returns {number} */
  readUint8(address) {
    checkAccess(address, 1, FLASH_START);
    this.onRead(address);
    return super.readUint8(address);
  }

  /** @param {number} address @returns {number} */
  readUint16(address) {
    checkAccess(address, 2, FLASH_START);
    this.onRead(address);
    return super.readUint16(address);
  }

  /** @param {number} address @returns {number} */
  readUint32(address) {
    // The core reads its reset vector from the absent ROM while this object is being built.
    if (address < FLASH_START && !this.powered) return 0;
    checkAccess(address, 4, FLASH_START);
    this.onRead(address);
    return super.readUint32(address);
  }

  /** @param {number} address @param {number} value */
  writeUint8(address, value) {
    checkAccess(address, 1, FLASH_END);
    this.onWrite(address, value);
    super.writeUint8(address, value);
  }

  /** @param {number} address @param {number} value */
  writeUint16(address, value) {
    checkAccess(address, 2, FLASH_END);
    this.onWrite(address, value);
    super.writeUint16(address, value);
  }

  /** @param {number} address @param {number} value */
  writeUint32(address, value) {
    checkAccess(address, 4, FLASH_END);
    this.onWrite(address, value);
    super.writeUint32(address, value);
  }

  powered = true;

  /**
   * A view of flash or RAM.
   * @param {number} address
   * @param {number} length
   * @returns {Uint8Array}
   */
  memory(address, length) {
    const [bytes, start] = address < RAM_START ? [this.flash, FLASH_START] : [this.sram, RAM_START];
    return bytes.subarray(address - start, address - start + length);
  }
}

module.exports = { CACHE_LINE_BYTES, Cache, Chip, FLASH_START, RAM_START, RAM_END, hex };
