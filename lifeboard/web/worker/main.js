// The simulation, on a thread of its own, so that the page never waits for it.
//
// A message is a name and its arguments. The page asks for each frame once it has the last, so a
// hidden tab costs nothing.

import { unpack } from "../common/unpack.js";
import { failedAssertion } from "./assertion.js";
import { Board } from "./board.js";
import { Button } from "./button.js";
import { InputForwarder } from "./forwarder.js";
import { Keeper } from "./keeper.js";
import { Monitor } from "./monitor.js";
import { Mouse } from "./mouse.js";
import { Ps2Cable } from "./ps2.js";
import { Ps2Recorder } from "./recorder.js";
import { Explorer, Lab, Scene } from "./scenes.js";
import { readOverSerial } from "./serial.js";
import { SlowMotion } from "./slow.js";

const LEDS = ["clock", "video", "mouse"];
const NO_SIGNAL_FRAMES = 4;
const QUIET = 0.002; // Seconds, in which any reply that the copied board had begun will end.

async function newBoard(design) {
  const { instance } = await WebAssembly.instantiate(await unpack(design.wasm));
  return new Board(instance, design);
}

// A second worker's whole job: it reads the world out of a copy of the first one's board.
async function readCopy(design, memory) {
  const board = await newBoard(design);
  board.bytes.set(memory);
  let tenths = 0;
  let world;
  function* reader() {
    yield* board.sleep(QUIET);
    world = yield* readOverSerial(board, (share) => {
      if (10 * share >= tenths + 1) postMessage(["progress", ++tenths / 10]);
    });
    yield 0;
  }
  board.devices = [reader()];
  while (!world) board.run();
  postMessage(["read", world]);
}

async function powerOn(design, start) {
  const board = await newBoard(design);
  const rom = await unpack(design.rom);
  const monitor = new Monitor(design.mode);
  const recorder = new Ps2Recorder(board);
  const mouse = new Mouse(board, new Ps2Cable(board, recorder));
  const keys = design.holdSeconds.map((hold, n) => new Button(board, `key${n}`, hold));
  const resetButton = new Button(board, "reset", 0.001);
  const forwarder = new InputForwarder(board, mouse, keys[0]);
  const Kind = design.lab ? Lab : design.explorer ? Explorer : Scene;
  const scene = new Kind(board, forwarder, resetButton);
  const keeper = start && new Keeper(board, forwarder, scene, start);
  const slow = design.lab && new SlowMotion(board, monitor, scene, forwarder, recorder);
  const wanted = new Set(); // The tickets of copies that wait their turn.
  let due = 0; // When a board would show the frame, in milliseconds of real time.
  let signalAt = 0; // The time of the latest frame.

  function switchOn() {
    board.flash(rom);
    forwarder.clear();
    forwarder.pointer = design.pointerHome;
    // Each is woken after those that give it work.
    board.devices = [forwarder, ...keys, resetButton, mouse, recorder].map((each) =>
      each.process(),
    );
  }

  function sendCopy(ticket) {
    if (wanted.delete(ticket)) postMessage(["copied", keeper.copy(), ticket]);
  }

  function runFrame() {
    const [frames, deadline] = [monitor.frames, board.now + NO_SIGNAL_FRAMES * design.frameSeconds];
    const goOn = () => !board.failed && monitor.frames === frames && board.now < deadline;
    if (slow?.open && !keeper.pendingLoads) slow.run(goOn);
    else while (goOn()) monitor.feed(board.run());
    return monitor.frames > frames;
  }

  async function nextFrame() {
    const isNew = runFrame();
    if (isNew) signalAt = board.now;
    if (board.failed || (slow?.holding && !keeper.pendingLoads)) wanted.forEach(sendCopy);
    // Never faster than a board; and lost time is not made up.
    due = Math.max(due + 1000 * design.frameSeconds, performance.now());
    const early = due - performance.now();
    if (early > 0) await new Promise((resolve) => setTimeout(resolve, early));
    const drawing = keeper?.newDrawing();
    postMessage([
      "frame",
      {
        picture: isNew ? monitor.picture : null,
        signal: board.now < signalAt + NO_SIGNAL_FRAMES * design.frameSeconds,
        cycle: board.cycle,
        failed: board.failed ? failedAssertion(board) : null,
        leds: LEDS.filter((led) => !board.failed && board.read(`led_${led}`)),
        keys: keys.map((key) => key.down),
        keepPressing: forwarder.keepPressing,
        bursts: recorder.bursts.splice(0),
        sent: scene.sent,
        world: keeper && {
          generation: keeper.generation,
          changes: keeper.changes,
          notes: keeper.notes,
          rule: scene.rule,
          unkept: keeper.unkept,
          loading: keeper.pendingLoads > 0,
          drawing,
        },
        stuck: slow?.isStuck(),
        inside: slow?.open ? slow.report() : null,
      },
    ]);
  }

  // A design that has stopped does nothing that waits in the queue, so it is switched on afresh.
  function replace(world, how, ticket) {
    forwarder.keepPressing = false;
    if (board.failed) {
      wanted.forEach(sendCopy);
      keeper.leave(world, how, ticket);
      switchOn();
      keeper.pendingLoads = keeper.pendingClicks = 0;
      forwarder.add(scene.settle());
      forwarder.add(keeper.load(world, how));
    } else {
      forwarder.add(keeper.replace(world, how, ticket));
    }
    keeper.pendingLoads++;
    slow?.startOver();
  }

  function button(name, down) {
    if (name === "middle" && down && forwarder.keepPressing && design.explorer) {
      forwarder.keepPressing = false; // That is what keeps the world going.
    } else if (name === "left" && keeper) {
      if (board.failed) return;
      keeper.pendingClicks++;
      forwarder.button(name, down, keeper.leftButton(down));
    } else {
      forwarder.button(name, down);
    }
  }

  function* copyOnceSettled(ticket) {
    yield* scene.settle();
    sendCopy(ticket);
  }

  switchOn();
  if (start) forwarder.add(scene.powerOn(start));

  const atHome = (task) => forwarder.add(forwarder.at(design.pointerHome, task));
  return {
    nextFrame,
    replace,
    button,
    point: (pixel) => forwarder.point(pixel),
    nudge: (way) => forwarder.add(forwarder.nudge(() => scene.geometry(), way)),
    wheel: (notches) => forwarder.add(forwarder.turnWheel(notches)),
    zoom: (notches) => atHome(forwarder.turnWheel(notches)),
    pan: (way) => atHome(forwarder.drag("right", way)),
    press(name) {
      const middle = design.explorer.buttons[name].map(([first, stop]) => (first + stop) >> 1);
      forwarder.add(forwarder.at(middle, keeper.press(name)));
    },
    holdKey: (number, down) => keys[number].change(down),
    tapKey0(repeat) {
      forwarder.tapKey0(repeat);
      slow?.pressed();
    },
    keepPressing() {
      forwarder.keepPressing = !forwarder.keepPressing;
    },
    reset() {
      if (keeper) replace(keeper.start, "reset");
      else if (board.failed) switchOn();
      else forwarder.add(scene.reset());
    },
    copy(ticket) {
      wanted.add(ticket);
      forwarder.add(copyOnceSettled(ticket));
    },
    slow: (name, ...values) => slow[name](...values),
  };
}

let poweredOn;

addEventListener("message", async ({ data: [name, ...values] }) => {
  try {
    if (name === "readCopy") await readCopy(...values);
    else if (name === "powerOn") poweredOn = powerOn(...values);
    else await (await poweredOn)[name](...values);
  } catch (error) {
    postMessage(["broken", error.message]);
  }
});
