// Works the cable of sim/models/ps2_cable.py, which is compiled in beside the design.

const MOUSE_HZ = 12500;
const BYTE_GAP = 200e-6;
const TASKS = { none: 0, send: 1, receive: 2 };
const OUTCOME_DONE = 1;

export class Ps2Cable {
  constructor(board, recorder) {
    Object.assign(this, { board, recorder });
  }

  get inhibited() {
    return this.board.read("mouse_inhibited") === 1;
  }

  // Whether the host has a byte for the mouse.
  get requested() {
    return this.board.read("mouse_requested") === 1;
  }

  // Returns false if the host interrupts.
  *send(bytes, names) {
    const { board } = this;
    for (const [n, byte] of bytes.entries()) {
      yield* board.sleep(BYTE_GAP);
      const start = board.now;
      board.drive("mouse_to_board", byte);
      if (this.requested || !(yield* this.#carryOut(TASKS.send))) return false;
      this.recorder.label({ start, byte, name: names[n] });
    }
    return true;
  }

  // Clocks in the byte that the host has asked to send. Returns null if its frame is bad.
  *receive(nameOf) {
    const { board } = this;
    yield* board.sleep(BYTE_GAP);
    const start = board.now;
    if (!(yield* this.#carryOut(TASKS.receive))) return null;
    const byte = board.read("mouse_from_board");
    this.recorder.label({ start, byte, name: nameOf(byte), fromHost: true });
    return byte;
  }

  *#carryOut(task) {
    const { board } = this;
    board.drive("mouse_rate", Math.round((MOUSE_HZ / board.design.clockHz) * 2 ** 24));
    board.drive("mouse_task", task);
    yield* board.until(() => board.read("mouse_outcome"));
    board.drive("mouse_task", TASKS.none);
    return board.read("mouse_outcome") === OUTCOME_DONE;
  }
}
