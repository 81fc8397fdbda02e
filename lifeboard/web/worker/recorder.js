// A logic analyser on the PS/2 lines. It drives nothing.

const SILENCE = 1.5e-3; // It ends a burst.

export class Ps2Recorder {
  bursts = []; // Each has every change of the lines, and the bytes that they held.
  #burst = { edges: [], bytes: [] };

  constructor(board) {
    this.board = board;
  }

  get busy() {
    return this.#burst.edges.length > 0;
  }

  // For the byte that has just ended.
  label(byte) {
    this.#burst.bytes.push({ ...byte, end: this.board.now });
  }

  *process() {
    const { board } = this;
    let last = { time: 0, clock: 1, data: 1 };
    for (;;) {
      yield Infinity;
      const [clock, data] = [board.read("ps2_clock"), board.read("ps2_data")];
      if (clock !== last.clock || data !== last.data) {
        last = { time: board.now, clock, data };
        this.#burst.edges.push(last);
      } else if (this.busy && board.now > last.time + SILENCE) {
        this.bursts.push(this.#burst);
        this.#burst = { edges: [], bytes: [] };
      }
    }
  }
}
