// Slow motion, for `lab`. From a press of KEY0 to the swap of the pages it runs one clock at a
// time, and notes what the design's own signals do.

const PORTS = "start read_x read_y read_cell write_enable write_x write_y write_cell done".split(
  " ",
);
const OTHERS = "computing shown pressed level".split(" ");
const OUR_ENGINE = "scanning column row top middle bottom count next head ring".split(" ");
const TRACE_CLOCKS = 32;
const MOST_KEY_EDGES = 200; // A faulty debouncer may chatter at every clock.
const BATCH = 64; // Clocks between the devices' turns: far less than a PS/2 bit.
const WAITING_RATE = 400e3; // Clocks a second while the debouncer or the swap is waiting.
const WAITING_FACTOR = 1000; // Or so many times the engine's rate, if that is more.
const LONGEST_TURN = 0.25; // Seconds. Time that is lost is not made up.

const [RIGHT, WRONG] = [1, 2]; // A cell's mark, once it has been written.

export class SlowMotion {
  open = false;
  paused = false;
  rate = 1; // Clocks a second, during a generation.

  // "idle"; "press", until the engine starts; "pass", until it is done; and "swap".
  #phase = "idle";
  #goal = null; // What it hurries to, and then pauses at: "start" or "wrong".
  #steps = 0; // Single clocks that have been asked for.
  #credit = 0; // Seconds of real time that have not been spent on clocks.
  #lastTurn = 0;
  #pass = null; // The latest generation.
  #key = { edges: [], state: 0 };
  #computingSince = null;

  constructor(board, monitor, scene, forwarder, recorder) {
    Object.assign(this, { board, monitor, scene, forwarder, recorder, design: board.design });
    const hasOurEngine = OUR_ENGINE.every((name) => board.has(name));
    const names = [...PORTS, ...OTHERS, ...(hasOurEngine ? OUR_ENGINE : [])];
    this.signals = Object.fromEntries(names.map((name) => [name, board.probe(name)]));
  }

  // Whether what waits in the queue may have to wait for long.
  get holding() {
    return this.open && (this.paused || this.#phase !== "idle");
  }

  show(open) {
    this.open = open;
    this.startOver();
  }

  startOver() {
    this.paused = false;
    this.#phase = "idle";
    this.#goal = this.#pass = null;
  }

  setRate(rate) {
    this.rate = rate;
  }

  pause(paused = !this.paused) {
    this.paused = paused;
    this.#goal = null;
    this.#steps = 0;
  }

  step() {
    if (!this.paused) this.pause(true);
    this.#steps++;
  }

  // With the clock stopped, KEY0 would do nothing for 378,000 steps.
  pressed() {
    if (this.paused) this.hurryTo("start");
  }

  hurryTo(goal) {
    this.paused = false;
    this.#goal = goal;
  }

  // Whether the engine has had more than all the time that its exercise allows.
  isStuck() {
    const { board } = this;
    const generation = board.readBig("generation");
    if (!board.peek("computing")) this.#computingSince = null;
    else if (this.#computingSince?.generation !== generation) {
      this.#computingSince = { generation, time: board.now };
    }
    return board.now > this.#computingSince?.time + this.design.lab.passSeconds;
  }

  // Runs while `goOn()`, for as many clocks as the real time since its last turn pays for.
  run(goOn) {
    const { board, monitor, forwarder } = this;
    const now = performance.now() / 1000;
    this.#credit += Math.min(now - this.#lastTurn, LONGEST_TURN);
    this.#lastTurn = now;
    const video = new Int32Array(BATCH);
    while (goOn() && this.#mayClock()) {
      if (this.#goal === "wrong" && this.#phase === "idle") forwarder.tapKey0(true);
      const cycles = board.wake();
      if (this.#phase === "idle" && !forwarder.key0.busy && !this.paused) {
        monitor.feed(board.video.subarray(0, board.clock(cycles)));
        this.#observe();
        continue;
      }
      let count = 0;
      while (count < Math.min(cycles, BATCH) && !board.failed && this.#mayClock()) {
        if (this.paused) this.#steps--;
        else this.#credit -= this.#cost();
        board.clock(1);
        video[count++] = board.video[0];
        this.#observe();
      }
      monitor.feed(video.subarray(0, count));
    }
    this.#credit = this.paused ? 0 : Math.min(this.#credit, this.#cost());
  }

  report() {
    const { board, scene } = this;
    const shown = board.peek("shown");
    const pass = this.#pass;
    return {
      phase: this.#phase,
      paused: this.paused,
      goal: this.#goal,
      shown,
      hidden: scene.page(1 - shown),
      key: this.#key.edges,
      line: this.monitor.line,
      drawing: board.read("active"),
      mouseBusy: this.recorder.busy,
      pass: pass && { ...pass, rules: null, clock: board.cycle - pass.began },
      engine: this.#phase === "pass" && pass.scan !== undefined ? this.#engine() : null,
    };
  }

  #cost() {
    if (this.#goal || this.#phase === "idle") return 0;
    if (this.#phase === "pass") return 1 / this.rate;
    return 1 / Math.max(WAITING_RATE, WAITING_FACTOR * this.rate);
  }

  #mayClock() {
    return this.paused ? this.#steps > 0 : this.#credit >= this.#cost();
  }

  #observe() {
    const { signals, board } = this;
    board.sample();
    this.#observeKey();
    const begins = signals.start[0] || (signals.computing[0] && this.#phase !== "pass");
    if (begins) this.#begin();
    if (signals.computing[0]) this.#observeEngine();
    else if (this.#phase === "pass") this.#end();
    if (this.#phase === "swap" && signals.shown[0] !== this.#pass.shown) this.#phase = "idle";
  }

  #observeKey() {
    const { key0 } = this.forwarder;
    const [pin, level, pressed] = [key0.level, this.signals.level[0], this.signals.pressed[0]];
    const state = pin | (level << 1) | (pressed << 2);
    const key = this.#key;
    if (key0.down && !key.down) {
      key.edges = [];
      if (this.#phase === "idle") this.#phase = "press";
    }
    if (!key0.down && this.#phase === "press") this.#phase = "idle"; // No pulse came.
    if (state !== key.state && key.edges.length < MOST_KEY_EDGES) {
      key.edges.push({ cycle: this.board.cycle, pin, level, pressed });
    }
    key.state = state;
    key.down = key0.down;
  }

  #begin() {
    const shown = this.signals.shown[0];
    const cells = this.scene.page(shown);
    this.#phase = "pass";
    this.#pass = {
      began: this.board.cycle,
      shown,
      rules: nextByTheRules(cells, this.design.world),
      marks: new Uint8Array(cells.length),
      wrong: null, // What is wrong in this very clock.
      trace: [],
      whole: Boolean(this.signals.start[0]), // It has been watched from its start.
    };
    this.#credit = 0;
    if (this.#goal === "start") this.pause(true);
  }

  #observeEngine() {
    const { signals } = this;
    const pass = this.#pass;
    const { width, height } = this.design.world;
    const ports = Object.fromEntries(PORTS.map((name) => [name, signals[name][0]]));
    if (pass.trace.push(ports) > TRACE_CLOCKS) pass.trace.shift();
    pass.clocks = this.board.cycle - pass.began + 1;

    // Our engine's place in its scan. The last cells are still on their way when that has ended.
    if (signals.scanning?.[0]) pass.scan = signals.row[0] * (width + 2) + signals.column[0];
    else if (pass.scan !== undefined) pass.scan++;

    pass.wrong = null;
    const { write_enable: writes, write_x: x, write_y: y, write_cell: cell } = ports;
    if (writes && x < width && y < height) {
      const right = cell === pass.rules[y * width + x].next;
      pass.marks[y * width + x] = right ? RIGHT : WRONG;
      if (!right) this.#found({ x, y, cell, ...pass.rules[y * width + x] });
    }
  }

  // A cell that was never written keeps whatever the hidden page held before.
  #end() {
    const pass = this.#pass;
    const { width } = this.design.world;
    this.#phase = "swap";
    pass.wrong = null;
    if (!pass.whole) return;
    for (const [n, cell] of this.scene.page(1 - pass.shown).entries()) {
      if (pass.marks[n] || cell === pass.rules[n].next) continue;
      pass.marks[n] = WRONG;
      const [x, y] = [n % width, Math.floor(n / width)];
      if (!pass.wrong) this.#found({ x, y, cell, unwritten: true, ...pass.rules[n] });
    }
  }

  #found(wrong) {
    this.#pass.wrong = wrong;
    if (this.#goal === "wrong") this.pause(true);
  }

  // Inside our own engine: see hdl/engine/.
  #engine() {
    const { board } = this;
    const length = this.design.world.width + 2; // A row, with its border.
    const [ring, head] = [board.probe("ring"), board.peek("head")];
    const slots = 1 << (32 - Math.clz32(length - 1));
    const newest = this.#pass.scan - 2; // The window's bottom right.
    const centre = newest - length - 1;
    // In the grid's own columns, border included: the latest cell of each, or the one above that.
    const bufferOf = (bit) =>
      Array.from({ length }, (_, column) => {
        const age = (newest - column + 2 * length) % length;
        return (ring[(head - 1 - age) & (slots - 1)] >> bit) & 1;
      });
    return {
      newest,
      centre: [(centre % length) - 1, Math.floor(centre / length) - 1],
      window: ["top", "middle", "bottom"].map((name) => board.peek(name)),
      buffers: [1, 0].map(bufferOf),
      count: board.peek("count"),
      next: board.peek("next"),
    };
  }
}

// Only to mark an engine's writes. Nothing that the page draws as a cell comes from here.
function nextByTheRules(cells, { width, height, rule }) {
  const at = (x, y) => {
    if (rule.torus) return cells[((y + height) % height) * width + ((x + width) % width)];
    return x >= 0 && x < width && y >= 0 && y < height ? cells[y * width + x] : 0;
  };
  return Array.from(cells, (alive, n) => {
    let count = -alive;
    for (const dy of [-1, 0, 1]) {
      for (const dx of [-1, 0, 1]) count += at((n % width) + dx, Math.floor(n / width) + dy);
    }
    return { alive, count, next: ((alive ? rule.survival : rule.birth) >> count) & 1 };
  });
}
