"""The device's end of a PS/2 cable: bytes both ways, through a `Ps2Cable` beside the design."""

from collections.abc import Generator
from math import inf

from lifeboard.sim.models.device import INSTANT, Process, Wait, Wires
from lifeboard.sim.models.ps2_cable import PHASE_BITS, Outcome, Task


class PowerLost(Exception):
    """The plug was pulled: whatever the device was doing ends here."""


class Inhibited(Exception):
    """The host held the clock low in the middle of a frame."""


class Socket:
    """One insertion of a plug."""

    def __init__(self, wires: Wires, clock_hz: float) -> None:
        self.wires = wires
        self.powered = True
        wires.drive("mouse_task", Task.NONE)
        wires.drive("mouse_rate", round(clock_hz / wires.clock_hz * (1 << PHASE_BITS)))

    @property
    def inhibited(self) -> bool:
        return bool(self.wires.read("mouse_inhibited"))

    @property
    def requested(self) -> bool:
        """Whether the host has a byte for the device."""
        return bool(self.wires.read("mouse_requested"))

    def wait(self, seconds: float = inf) -> Process:
        """Waits so long at most: the host and the script both cut it short."""
        yield from self._wait(Wait(seconds, ("mouse_inhibited", "mouse_requested")))

    def sleep(self, seconds: float) -> Process:
        end = self.wires.now + seconds
        while (left := end - self.wires.now) > INSTANT:
            yield from self._wait(Wait(left))

    def send(self, byte: int) -> Process:
        self.wires.drive("mouse_to_board", byte)
        yield from self._carry_out(Task.SEND)

    def receive(self) -> Generator[Wait, None, int | None]:
        """Clocks in the byte that the host has asked to send; None if its frame is bad."""
        outcome = yield from self._carry_out(Task.RECEIVE)
        return self.wires.read("mouse_from_board") if outcome == Outcome.DONE else None

    def _carry_out(self, task: Task) -> Generator[Wait, None, int]:
        news = Wait(pins=("mouse_outcome",))
        while self.wires.read("mouse_outcome"):  # That of the task before.
            yield from self._wait(news)
        self.wires.drive("mouse_task", task)
        while not (outcome := self.wires.read("mouse_outcome")):
            yield from self._wait(news)
        self.wires.drive("mouse_task", Task.NONE)
        if outcome == Outcome.INHIBITED:
            raise Inhibited
        return outcome

    def _wait(self, wait: Wait) -> Process:
        yield wait
        if not self.powered:
            raise PowerLost
