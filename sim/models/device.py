"""What a device model is: a generator that drives pins and says when to wake it next.

A back end runs freely between wake-ups, so a model costs nothing while it waits.
"""

from collections.abc import Generator
from math import inf
from typing import NamedTuple, Protocol

INSTANT = 1e-9  # Less than any clock period, and more than any rounding error.


class Wires(Protocol):
    """The design's pins, named as in `lifeboard.hdl.pins`."""

    clock_hz: float

    @property
    def now(self) -> float:
        """Simulated seconds."""

    def read(self, pin: str) -> int:
        """The level of one of the design's outputs."""

    def drive(self, pin: str, level: int) -> None:
        """Sets one of the design's inputs."""


class Wait(NamedTuple):
    """Wake after `seconds`, or sooner if an output in `pins` changes or a script pokes the device.

    So a model may wake early, and checks the time and its pins for itself.
    """

    seconds: float = inf
    pins: tuple[str, ...] = ()


Process = Generator[Wait, None, None]


class Device(Protocol):
    """Scripts call a device's own methods between runs; the scheduler then wakes every device."""

    def process(self, wires: Wires) -> Process: ...
