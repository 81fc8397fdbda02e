"""One run of the fault campaign: a seed picks a mouse, a fault and a moment for it.

The whole design is worked through its pins and judged by its picture alone.
"""

from dataclasses import dataclass
from random import Random

from campaign.mishaps import MISHAPS, random_mouse

from lifeboard.hdl.config import Config
from lifeboard.mif.errors import LifeboardError
from lifeboard.mif.grid import Grid
from lifeboard.mif.model import advance
from lifeboard.sim.models.button import Button
from lifeboard.sim.models.mouse import QUICK_SELF_TEST
from lifeboard.sim.picture import UNSEEN, find_pointer, read_cells
from lifeboard.sim.simulation import Simulation
from support.faults import Cable, QuirkyMouse, noisy_library

DESIGNS = {"lab": Config().shrunk(1e6), "explore": Config(explore=True).shrunk(1e6)}
DEADLINE = 2.0  # Seconds from the end of a fault until a click has been taken.
# A glider, and a block in the far corner so that `explore` starts with the whole world in view.
START = {(2, 1), (3, 2), (1, 3), (2, 3), (3, 3), (37, 29), (38, 29), (37, 30), (38, 30)}

# Should one of these distances be taken for a header, it would be a click.
FORWARD, BACK = (9, 11, 13, 15), (-7, -5, -3, -1)

CASES = [(mishap, moment) for mishap in MISHAPS for moment in mishap.moments]


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Outcome:
    seed: int
    design: str
    mishap: str
    moment: str
    simulated: float
    recovery: float
    failure: str | None


def run_trial(seed):
    lap, case = divmod(seed, len(CASES))
    return run_case(seed, "explore" if lap % 4 == 1 else "lab", *CASES[case])


def run_case(seed, design, mishap, moment):
    with Trial(Random(seed), DESIGNS[design], mishap, moment) as trial:
        try:
            trial.carry_out()
            failure = None
        except (Failure, LifeboardError) as error:
            failure = f"{error} (at {trial.now:.3f} s)"
        return Outcome(seed, design, mishap.name, moment, trial.now, trial.recovery, failure)


class Trial(Simulation):
    def __init__(self, random, config, mishap, moment):
        self.random, self.mishap, self.moment = random, mishap, moment
        self.target, self.last_target = random.sample(
            [(x, y) for x in range(8, config.width - 8) for y in range(8, config.height - 8)], 2
        )
        # In `explore` a drag paints. One that starts on a live cell only erases.
        self.start = START | ({self.target} if moment == "held" else set())
        self.expected = set(self.start)
        self.excused = set()  # Cells whose click the fault may have swallowed.
        self.recovery = 0.0

        mouse = QuirkyMouse(**random_mouse(random))
        self.cable = Cable(mouse)
        grid = Grid.from_live(config.width, config.height, self.start)
        backend = noisy_library(config)
        super().__init__(config, grid, backend=backend, mouse=mouse, devices=[self.cable])
        bounce = random.choice([0.010, random.uniform(0, 0.010)])
        self.key = self.attach(Button("key0", bounce=bounce, seed=random.getrandbits(32)))
        self.attach(self.reset_button)

    def carry_out(self):
        if self.moment != "start-up":
            self._start_quickly()
        getattr(self, "_during_" + self.moment.replace("-", "_"))()
        over = self.await_calm()
        if self.moment == "held":
            self.await_mouse(over + DEADLINE)
            self.mouse.release()
        self.await_mouse(over + DEADLINE)
        self._click_after(over)
        self._check_world()
        self._check_wheel()

    def _start_quickly(self):
        self_test, self.mouse.self_test = self.mouse.self_test, QUICK_SELF_TEST
        self.run_until(lambda: self.mouse.enabled, DEADLINE, "the mouse to be started")
        self.mouse.self_test = self_test
        self.run(0.005)

    # The moments. Each tells the mishap how many clock pulses there will be to choose from.

    def _during_start_up(self):
        # FF, EA and F4, their answers, and AA 00. A wheel takes eight more commands, and an ID.
        self.mishap.arrange(self, 11 * (25 if self.config.explore else 8))

    def _during_idle(self):
        self.run(self.random.uniform(0, 0.01))
        self.mishap.arrange(self, 0)

    def _during_motion(self):
        x, y = self.find_pointer()
        self.mishap.arrange(self, 3 * self.packet_bits)
        for _ in range(5):
            right, down = x < self.config.pointer_home[0], y < self.config.pointer_home[1]
            dx = self.random.choice(FORWARD if right else BACK)
            dy = -self.random.choice(BACK if down else FORWARD)
            self.mouse.move(dx, dy)
            self.run(0.0125 if self.packet_bits > 33 else 0.010)
            x, y = x + dx, y + dy

    def _during_press(self):
        self.aim(self.target)
        self.mishap.arrange(self, self.packet_bits)
        self.mouse.press()
        self.run(0.04)
        self.mouse.release()
        self.expected ^= {self.target}
        if not self.mishap.mendable:
            self.excused.add(self.target)

    def _during_held(self):
        self._press_target()
        self._during_motion()

    def _during_release(self):
        self._press_target()
        self.mishap.arrange(self, self.packet_bits)
        self.mouse.release()

    def _press_target(self):
        self.aim(self.target)
        self.mouse.press()
        self.hear_out()
        self.expected ^= {self.target}

    # What mishaps and moments are made of.

    @property
    def has_wheel(self):
        return self.config.explore and self.mouse.wheel and not {0xF2, 0xF3} & {*self.mouse.refuses}

    @property
    def packet_bits(self):
        return 44 if self.has_wheel else 33

    def step_world(self):
        """Taps KEY0, and holds it for any time."""
        self.catch_up()
        self.key.hold = self.random.choice([0.016, 0.02, 0.1])
        self.key.tap()
        self.run_until(lambda: self.key.idle, 1)
        grid = Grid.from_live(self.config.width, self.config.height, self.expected)
        self.expected = advance(grid).live()

    def press_reset(self):
        self.reset_button.hold = self.random.choice([20e-6, 0.001, 0.03])
        self.reset_button.tap()
        pressed_for = self.reset_button.hold + 2 * self.reset_button.bounce
        self.cable.after(pressed_for + 3 * self.frame_seconds, self._after_reset)

    def _after_reset(self):
        self.expected, self.excused = set(self.start), set()

    def hear_out(self):
        self.run_until(lambda: self.mouse.idle, DEADLINE, "the mouse to be heard")

    def find_pointer(self):
        return find_pointer(self.wait(2))

    def expect_pointer(self, pixel):
        if (found := self.find_pointer()) != pixel:
            raise Failure(f"the pointer is at {found}, and the hand put it at {pixel}")

    def aim(self, cell):
        self.move_to(self.pixel_of(*cell))

    def move_to(self, pixel):
        x, y = self.find_pointer()
        self.mouse.move(pixel[0] - x, pixel[1] - y)
        self.hear_out()

    def await_calm(self):
        self.run_until(lambda: self.cable.calm, 5, "the fault to happen and end")
        return self.now

    def await_mouse(self, deadline):
        """Nudges the mouse, as a person would, until the pointer follows."""
        x, y = before = self.find_pointer()
        while self.now < deadline:
            if self.mouse.idle:
                self.mouse.move(1 if x < self.config.pointer_home[0] else -1, 0)
            self.run_until(
                lambda: self.mouse.idle or self.now > deadline, DEADLINE + 2, "the mouse"
            )
            if self.find_pointer() != before:
                return
        raise Failure(f"the pointer is stuck at {x, y}")

    # The verdict.

    def _click_after(self, over):
        self.aim(self.last_target)
        self.mouse.press()
        self.mouse.release()
        self.hear_out()
        self.expected ^= {self.last_target}
        self.recovery = self.now - over
        if self.recovery > DEADLINE:
            raise Failure(f"the mouse took {self.recovery:.2f} s to come back")

    def _check_wheel(self):
        if self.has_wheel:
            self.move_to(self.config.pointer_home)
            before = self.viewport.shift
            self.wheel(1)
            self.wait(2)
            if self.viewport.shift == before:
                raise Failure("the wheel does nothing")

    def _check_world(self):
        width, height = self.config.screen_size
        self.move_to((width - 1, height - 1))  # There the pointer hides no whole cell.
        cells = read_cells(self.wait(2), self.config, self.viewport)
        if (cells == UNSEEN).any():
            raise Failure("some of the world is out of sight")
        if wrong := (Grid(cells).live() ^ self.expected) - self.excused:
            raise Failure(f"these cells are wrong: {sorted(wrong)}")
