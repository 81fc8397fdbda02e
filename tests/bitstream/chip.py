"""A configured FPGA, seen from its package pins, and what a board can wire to them."""

from dataclasses import dataclass
from pathlib import Path

from amaranth.hdl import Cat, Instance, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lifeboard.sim.backends.verilated import verilate
from lifeboard.sim.models.cables import cables_for
from support.tools import need


@dataclass(frozen=True, kw_only=True)
class Chip:
    """The Verilog module `chip`. Its PLL model makes every clock from the input `tick`.
    With a `core_hz`, a second PLL gives the input `core_tick`.

    Each pin P in use has three ports: `outside_P` is the level that the board would put on it,
    `driven_P` says that the chip drives it, and `value_P` with what.
    """

    sources: dict[str, str]
    pulls: dict[str, int | None]  # By pin: the level of the chip's own resistor, if it is on.
    tick_hz: float
    core_hz: float | None = None


def chip_sources(pins, lines, cells):
    """The module `chip` with these lines in it, the models in the file `cells`, and block RAM."""
    ports = ["input tick", "input core_tick"]
    for pin in pins:
        ports += [f"input outside_{pin}", f"output driven_{pin}", f"output value_{pin}"]
    chip = "\n".join([f"module chip ({', '.join(ports)});", *lines, "endmodule\n"])
    models = [Path(__file__).parent / name for name in (cells, "block_ram.v")]
    return {"chip.v": chip} | {path.name: path.read_text(encoding="utf-8") for path in models}


class Board(wiring.Component):
    """A chip on a circuit board, behind the pins that the device models know.

    A subclass says in `wire` what is soldered where. `clash` rises if the chip drives a button's
    pin, drives a PS/2 line high, or lets go of a pin that it must hold.
    """

    def __init__(self, chip, ports):
        self.chip = chip
        common = {"clock": In(1), "key0": In(1), "reset": In(1), "clash": Out(1)}
        for line in ("clock", "data"):
            common |= {f"ps2_{line}": In(1, init=1), f"ps2_{line}_pull": Out(1)}
        common |= {f"led_{name}": Out(1) for name in ("clock", "video", "mouse")}
        if chip.core_hz:
            common["core_clock"] = In(1)
        super().__init__(common | ports)

    def compile(self):
        need("verilator")
        return verilate(self, self.chip.sources, beside=cables_for(self))

    def elaborate(self, platform):
        self.m = Module()
        self._ports, self._clashes, self._wired = {}, [], set()
        for pin in self.chip.pulls:
            for port in (f"i_outside_{pin}", f"o_driven_{pin}", f"o_value_{pin}"):
                self._ports[port] = Signal(name=port[2:])
        if self.chip.core_hz:
            self._ports["i_core_tick"] = self.core_clock
        self.m.submodules.chip = Instance("chip", i_tick=self.clock, **self._ports)
        self.wire()
        strays = sorted(self.chip.pulls.keys() - self._wired)
        assert not strays, f"the chip uses {strays}, where the board has something else"
        self.m.d.comb += self.clash.eq(sum(self._clashes) != 0)
        return self.m

    def uses(self, pin):
        return pin in self.chip.pulls

    def drives(self, pin, level):
        """Whether the chip drives a pin to that level: a floating pin lights no LED."""
        _, driven, value = self._pad(pin)
        return driven & (value == level)

    def feed(self, pin, level):
        outside, driven, _ = self._pad(pin)
        self.m.d.comb += outside.eq(level)
        self._clashes.append(driven)

    def button(self, pin, pressed, *, to, resistor=False):
        """A switch `to` a level. With no `resistor` on the board, the chip must pull it back."""
        self.feed(pin, pressed == to)
        assert resistor or self.chip.pulls[pin] == 1 - to, f"{pin} needs a pull to {1 - to}"

    def dvi(self, pairs):
        """A receiver sees the difference between a pair's pins: lanes 0 to 2, then the clock.
        The bench keeps the port `red` at every tick, so that is where they come out."""
        self.m.d.comb += self.red.eq(Cat(self.drives(p, 1) & self.drives(n, 0) for p, n in pairs))

    def leds(self, pins, *, lit):
        for name, pin in zip(("clock", "video", "mouse"), pins, strict=True):
            self.m.d.comb += getattr(self, f"led_{name}").eq(self.drives(pin, lit))

    def hold(self, pin, level):
        """A pin that the chip must always drive to that level."""
        self._clashes.append(~self.drives(pin, level))

    def serial(self, *, rx, tx):
        if self.uses(rx):
            self.feed(rx, self.rx)
            self.m.d.comb += self.tx.eq(self.drives(tx, 1))

    def ps2(self, line, pin, pulled_up=1):
        outside, _, _ = self._pad(pin)
        self.m.d.comb += outside.eq(getattr(self, f"ps2_{line}") & pulled_up)
        self.m.d.comb += getattr(self, f"ps2_{line}_pull").eq(self.drives(pin, 0))
        self._clashes.append(self.drives(pin, 1))

    def _pad(self, pin):
        assert self.uses(pin), f"the chip leaves pin {pin} unused"
        self._wired.add(pin)
        return [self._ports[f"{port}_{pin}"] for port in ("i_outside", "o_driven", "o_value")]
