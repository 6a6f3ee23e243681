// node bench.cjs PROGRAM.elf OUTPUT_FOLDER INPUT...
//
// Runs a program of `guest/` and prints what its spans cost, as JSON. Each of its outputs becomes
// a file in OUTPUT_FOLDER.

const fs = require('node:fs');
const path = require('node:path');
const { CACHE_LINE_BYTES, Cache, Chip, FLASH_START, RAM_START, RAM_END, hex } = require('./chip.cjs');

const PROGRAM_BYTES = 0x100000;
const INPUTS_START = FLASH_START + PROGRAM_BYTES;
const RETURN_ADDRESS = INPUTS_START - 2;
const CYCLE_LIMIT = 4e9;
/** The breakpoint numbers of `guest/src/emulated.rs`. */
const Request = { INPUT: 1, BEGIN: 2, END: 3, OUTPUT: 4, ABORT: 5 };

/** What all the calls of one name cost. */
class Span {
  /** @type {number[]} */
  cycles = [];
  /** @type {number[]} */
  coldWaits = [];
  /** @type {number[]} */
  inputWaits = [];
  stackBytes = 0;
  cyclesByHalfword = new Float64Array(PROGRAM_BYTES / 2);
  linesRead = new Uint8Array(PROGRAM_BYTES / CACHE_LINE_BYTES);

  /** @returns {object} The fields of `Span` in `src/harness/run.rs`. */
  toJSON() {
    /** @type {[number, number][]} */
    const profile = [];
    this.cyclesByHalfword.forEach((cycles, index) => {
      if (cycles) profile.push([FLASH_START + 2 * index, cycles]);
    });
    return {
      cycles: this.cycles,
      cold_waits: this.coldWaits,
      input_waits: this.inputWaits,
      stack_bytes: this.stackBytes,
      hot_bytes: this.linesRead.reduce((sum, read) => sum + read, 0) * CACHE_LINE_BYTES,
      cycles_by_address: profile,
    };
  }
}

/** Loads the segments of a 32-bit ELF file. @param {Chip} chip @param {Buffer} elf */
function loadProgram(chip, elf) {
  const [PT_LOAD, HEADER_BYTES] = [1, 32];
  for (let index = 0; index < elf.readUInt16LE(44); index++) {
    const header = elf.readUInt32LE(28) + index * HEADER_BYTES;
    const [type, offset, address, size] = [0, 4, 8, 16].map((at) => elf.readUInt32LE(header + at));
    if (type === PT_LOAD) chip.memory(address, size).set(elf.subarray(offset, offset + size));
  }
  chip.core.PC = elf.readUInt32LE(24) & ~1;
  chip.core.SP = RAM_END;
  chip.core.LR = RETURN_ADDRESS | 1;
}

/**
 * @param {Chip} chip
 * @param {Buffer[]} inputs
 * @returns {[number, number][]} The address and the length of each.
 */
function loadInputs(chip, inputs) {
  let next = INPUTS_START;
  return inputs.map((bytes) => {
    const address = next;
    chip.memory(address, bytes.length).set(bytes);
    next += Math.ceil(bytes.length / 8) * 8;
    return [address, bytes.length];
  });
}

class Bench {
  chip = new Chip();
  /** @type {Record<string, Span>} */
  spans = {};
  /** @type {Record<string, Buffer[]>} */
  outputs = {};
  /** @type {{span: Span, cycles: number, stackTop: number, cache: Cache, inputCache: Cache} | null} */
  call = null;

  /** @param {Buffer} elf @param {Buffer[]} inputs */
  constructor(elf, inputs) {
    loadProgram(this.chip, elf);
    this.inputs = loadInputs(this.chip, inputs);
    this.chip.onBreak = (request) => this.serve(request);
    this.chip.onRead = (address) => {
      if (!this.call || address >= RAM_START) return;
      this.call.cache.read(address);
      if (address >= INPUTS_START) this.call.inputCache.read(address);
      else this.call.span.linesRead[((address - FLASH_START) / CACHE_LINE_BYTES) | 0] = 1;
    };
  }

  /** @param {number} request */
  serve(request) {
    const { registers, SP } = this.chip.core;
    /** @type {(first: number) => Buffer} */
    const slice = (first) => Buffer.from(this.chip.memory(registers[first], registers[first + 1]));
    switch (request) {
      case Request.INPUT:
        registers.set(this.inputs[registers[0]] ?? [0, 0]);
        break;
      case Request.BEGIN:
        if (this.call) throw Error(`the span ${slice(0)} began inside another`);
        this.call = {
          span: (this.spans[slice(0)] ??= new Span()),
          cycles: 0,
          stackTop: SP,
          cache: new Cache(),
          inputCache: new Cache(),
        };
        break;
      case Request.END:
        this.call.span.cycles.push(this.call.cycles);
        this.call.span.coldWaits.push(this.call.cache.waitCycles);
        this.call.span.inputWaits.push(this.call.inputCache.waitCycles);
        this.call = null;
        break;
      case Request.OUTPUT:
        (this.outputs[slice(0)] ??= []).push(slice(2));
        break;
      case Request.ABORT:
        throw Error(Buffer.concat(this.outputs.panic).toString());
      default:
        throw Error('undefined instruction');
    }
  }

  run() {
    const { core } = this.chip;
    while (core.PC !== RETURN_ADDRESS) {
      const { call } = this;
      const address = core.PC;
      const cycles = core.executeInstruction();
      // The two breakpoints around a call are not part of it.
      if (call && this.call) {
        call.cycles += cycles;
        call.span.cyclesByHalfword[(address - FLASH_START) >> 1] += cycles;
        call.span.stackBytes = Math.max(call.span.stackBytes, call.stackTop - core.SP);
      }
      if (core.cycles > CYCLE_LIMIT) throw Error('the program does not end');
    }
  }
}

const [program, outputFolder, ...inputs] = process.argv.slice(2);
const bench = new Bench(fs.readFileSync(program), inputs.map((input) => fs.readFileSync(input)));
try {
  bench.run();
} catch (error) {
  console.error(`${error.message} (near ${hex(bench.chip.core.PC)})`);
  process.exit(1);
}
for (const [name, parts] of Object.entries(bench.outputs)) {
  fs.writeFileSync(path.join(outputFolder, name), Buffer.concat(parts));
}
console.log(JSON.stringify(bench.spans));
