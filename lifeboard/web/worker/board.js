// The compiled gateware, its pins, and the clock that its devices share.
//
// A device is a generator. It drives pins, and yields the time at which it must next wake. It is
// also woken whenever another device is, or a watched pin changes, so it checks for itself.

const MOST_CYCLES = 16384;
const WATCHED = [
  "mouse_inhibited",
  "mouse_requested",
  "mouse_outcome",
  "serial_taken",
  "serial_arrived",
  "ps2_clock", // These two only for the logic analyser.
  "ps2_data",
];

export class Board {
  cycle = 0;
  devices = [];
  #blank; // The memory at power-on, which is the design's whole state.

  constructor(instance, design) {
    this.design = design;
    this.exports = instance.exports;
    this.bytes = new Uint8Array(this.exports.memory.buffer);
    this.words = new Uint32Array(this.bytes.buffer);
    this.inputs = this.exports.inputs.value;
    this.outputs = this.exports.outputs.value;
    this.log = this.words.subarray(this.exports.log.value / 4);
    this.failure = this.words.subarray(this.exports.failed.value / 4);
    this.video = new Int32Array(this.bytes.buffer, this.exports.video.value, MOST_CYCLES);
    for (const pin of WATCHED.filter((name) => name in design.outputs)) {
      const { offset, width } = design.outputs[pin];
      for (let n = 0; n < width; n++) this.#setBit(this.exports.watched.value, offset + n, 1);
    }
    this.#blank = this.bytes.slice();
  }

  // Simulated seconds.
  get now() {
    return this.cycle / this.design.clockHz;
  }

  // The number, from 1, of the `Assert` that has failed; or 0.
  get failed() {
    return this.failure[0];
  }

  // As a board is when it has just been flashed with this start ROM.
  flash(rom) {
    this.rom = rom;
    this.bytes.set(this.#blank);
    this.bytes.set(rom, this.exports.rom.value);
  }

  read(pin) {
    const { offset, width } = this.design.outputs[pin];
    let value = 0;
    for (let n = 0; n < width; n++) value |= this.#bit(this.outputs, offset + n) << n;
    return value;
  }

  // For a pin of any width.
  readBig(pin) {
    const { offset, width } = this.design.outputs[pin];
    let value = 0n;
    for (let n = 0; n < width; n++)
      value |= BigInt(this.#bit(this.outputs, offset + n)) << BigInt(n);
    return value;
  }

  drive(pin, value) {
    const { offset, width } = this.design.inputs[pin];
    for (let n = 0; n < width; n++) this.#setBit(this.inputs, offset + n, (value >> n) & 1);
  }

  // A signal or a memory inside the design, by its name in probes.py. `sample` updates the signals.
  probe(name) {
    if (!this.has(name)) throw new Error(`the design has no "${name}" where web/probes.py says`);
    return this.words.subarray(this.exports[`probe_${name}`].value / 4);
  }

  has(name) {
    return `probe_${name}` in this.exports;
  }

  sample() {
    this.exports.probe();
  }

  peek(name) {
    this.sample();
    return this.probe(name)[0];
  }

  // Lets each device act. Returns the clocks until one must again.
  wake() {
    let cycles = MOST_CYCLES;
    for (const device of this.devices) {
      const due = device.next().value;
      cycles = Math.min(cycles, Math.ceil(due * this.design.clockHz) - this.cycle);
    }
    return Math.max(cycles, 1);
  }

  // Stops early if a watched pin changes. Returns the clocks run; `video` has a word for each.
  clock(cycles) {
    const done = this.exports.run(cycles);
    this.cycle += done;
    return done;
  }

  // Runs until a device must wake. Returns the video pins, one word for each clock.
  run() {
    return this.video.subarray(0, this.clock(this.wake()));
  }

  *sleep(seconds) {
    yield* this.until(() => false, this.now + seconds);
  }

  *until(condition, deadline = Infinity) {
    while (!condition() && this.now < deadline) yield deadline;
  }

  #bit(address, bit) {
    return (this.bytes[address + (bit >> 3)] >> (bit & 7)) & 1;
  }

  #setBit(address, bit, level) {
    const mask = 1 << (bit & 7);
    if (level) this.bytes[address + (bit >> 3)] |= mask;
    else this.bytes[address + (bit >> 3)] &= ~mask;
  }
}
