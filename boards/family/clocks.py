"""A design's clocks: their rates, the PLL settings that make them, and the block that does."""

from dataclasses import dataclass
from typing import Any

from amaranth.hdl import Module
from amaranth.lib import io, wiring
from amaranth.lib.wiring import Out

PIXEL_TOLERANCE = 0.01
USB_TOLERANCE = 0.0005  # The standard's, for a host.
SHIFTS_A_PIXEL = 5  # DVI sends ten bits a pixel, two on each cycle of the shift clock.


@dataclass(frozen=True)
class Setting:
    """A PLL divides its input, multiplies that up to its oscillator's rate, and divides again."""

    input_hz: float
    input_divider: int
    multiplier: int
    output_divider: int
    second_divider: int | None = None  # For an ECP5's second output.

    @property
    def detector_hz(self) -> float:
        return self.input_hz / self.input_divider

    @property
    def oscillator_hz(self) -> float:
        return self.input_hz * self.multiplier / self.input_divider

    @property
    def hz(self) -> float:
        return self.oscillator_hz / self.output_divider

    @property
    def second_hz(self) -> float | None:
        return self.oscillator_hz / self.second_divider if self.second_divider else None


@dataclass(frozen=True, kw_only=True)
class Clocks:
    """The clocks that a board really makes, and the PLL settings that make them."""

    pixel_hz: float
    shift_hz: float | None = None
    core_hz: float | None = None
    usb_hz: float | None = None
    video_pll: Setting | None = None  # Its output is the fastest clock that this PLL makes.
    core_pll: Setting | None = None
    usb_pll: Setting | None = None  # Without it, USB has the second output of `core_pll`.

    @property
    def by_name(self) -> dict[str, float]:
        rates = {"pixel": self.pixel_hz, "shift": self.shift_hz, "core": self.core_hz}
        rates["usb"] = self.usb_hz
        return {name: hz for name, hz in rates.items() if hz}


class ClockSource(wiring.Component):
    """Makes a design's clocks from the board's oscillator. Those not in `clocks` stay low.

    This one has no PLL: the oscillator is the pixel clock. Each family has a subclass with its own.
    """

    pixel: Out(1)
    shift: Out(1)
    core: Out(1)
    usb: Out(1)
    locked: Out(1)

    def __init__(self, clocks: Clocks) -> None:
        self._clocks = clocks
        super().__init__()

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.d.comb += [self.pixel.eq(self._oscillator(m, platform)), self.locked.eq(1)]
        return m

    def _oscillator(self, m: Module, platform: Any) -> Any:
        port = platform.request(platform.default_clk, dir="-")
        m.submodules.oscillator = buffer = io.Buffer("i", port)
        return buffer.i


def within(hz: float, limits: tuple[float, float]) -> bool:
    return limits[0] <= hz <= limits[1]
