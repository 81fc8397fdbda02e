"""A push button whose contact bounces."""

from collections import deque
from math import ceil
from random import Random

from lifeboard.sim.models.device import INSTANT, Process, Wait, Wires

BOUNCE = 0.002  # Seconds.


def still_clocks(cycles: int) -> int:
    """For how long the debounce exercise promises that a button is still after its last bounce."""
    return 4 * cycles + 10


def hold_seconds(debounce: float, clock_hz: float, own_debouncer: bool) -> float:
    """For how long a key stays still after it has bounced, given the debouncer's time.

    A student's debouncer gets all that its exercise promises. Ours is known to need less.
    """
    if own_debouncer:
        return still_clocks(ceil(debounce * clock_hz)) / clock_hz
    return debounce * 4 / 3


class Button:
    """Drives one active-high pin. Presses and releases queue up, and none is skipped.

    Each change chatters for up to `bounce` seconds, then stays still for at least `hold`.
    """

    def __init__(
        self, pin: str, *, bounce: float = BOUNCE, hold: float = 0.020, seed: int = 0
    ) -> None:
        self.pin = pin
        self.bounce = bounce
        self.hold = hold
        self._random = Random(seed)
        self._down = False
        self._changes: deque[bool] = deque()

    def press(self) -> None:
        self._change(down=True)

    def release(self) -> None:
        self._change(down=False)

    def tap(self) -> None:
        self.press()
        self.release()

    @property
    def idle(self) -> bool:
        """Whether the last change has been made, and held."""
        return not self._changes

    def _change(self, *, down: bool) -> None:
        if down != self._down:
            self._down = down
            self._changes.append(down)

    def process(self, wires: Wires) -> Process:
        wires.drive(self.pin, 0)
        while True:
            while not self._changes:
                yield Wait()
            level = int(self._changes[0])
            start = wires.now
            for moment in [*self._rebounds(), self.bounce + self.hold]:
                wires.drive(self.pin, level)
                while (left := start + moment - wires.now) > INSTANT:
                    yield Wait(left)
                level ^= 1
            self._changes.popleft()

    def _rebounds(self) -> list[float]:
        """When the contact flips after it first moves: an even number of times."""
        flips = 2 * self._random.randint(1, 6) if self.bounce else 0
        return sorted(self._random.uniform(0, self.bounce) for _ in range(flips))
