"""The university boards' circuits, around a project's own top level and by its own constraints.

The pins are from these files, and not from `boards/`: Altera's DE2_pin_assignments.csv, in
alecain/fpgapong; DE2_115_pin_assignments.qsf, in fpgacademy/Tutorials; the DE1-SoC's and
DE10-Lite's computer systems, in fpgacademy/Design_Examples; digilent_basys3.py, in
litex-hub/litex-boards.
"""

from dataclasses import dataclass

from amaranth.hdl import Instance
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from bitstream.desk import Desk
from projects.constraints import read_constraints, top_ports

from lifeboard.sim.backends.verilated import verilate
from lifeboard.sim.models.cables import cables_for
from lifeboard.sim.models.monitor import Monitor
from support.tools import need

PIXEL_HZ = 25e6


@dataclass(frozen=True)
class Circuit:
    oscillator: str
    keys: str  # KEY0, reset and run.
    leds: str
    ps2: str  # Clock and data.
    syncs: str  # Horizontal and vertical.
    red: str
    green: str
    blue: str
    dac: str = ""  # An ADV7123's clock, BLANK and SYNC.
    uart: str = ""  # Into the FPGA, and out of it.
    hz: float = 50e6
    pressed: int = 0
    ps2_resistors: bool = True


CIRCUITS = {
    "de2": Circuit(
        "N2",
        "G26 N23 P23",
        "AE22 AF22 W19",
        "D26 C24",
        "A7 D8",
        "C8 F10 G10 D9 C9 A8 H11 H12 F11 E10",
        "B9 A9 C10 D10 B10 A10 G11 D11 E12 D12",
        "J13 J14 F12 G12 J10 J11 C11 B11 C12 B12",
        dac="B8 D6 B7",
        uart="C25 B25",
    ),
    "de2-115": Circuit(
        "Y2",
        "M23 M21 N21",
        "E21 E22 E25",
        "G6 H5",
        "G13 C13",
        "E12 E11 D10 F12 G10 J12 H8 H10",
        "G8 G11 F8 H12 C8 B8 F10 C9",
        "B10 A10 C11 B11 A11 C12 D11 D12",
        dac="A12 F11 C10",
        uart="G12 G9",
    ),
    "de1-soc": Circuit(
        "AF14",
        "AA14 AA15 W15",
        "V16 W16 V17",
        "AD7 AE7",
        "B11 D11",
        "A13 C13 E13 B12 C12 D12 E12 F13",
        "J9 J10 H12 G10 G11 G12 F11 E11",
        "B13 G13 H13 F14 H14 F15 G15 J14",
        dac="A11 F10 C10",
    ),
    "de10-lite": Circuit(
        "P11",
        "B8 A7",
        "A8 A9 A10",
        "V10 W10",
        "N3 N1",
        "AA1 V1 Y2 Y1",
        "W1 T2 R2 R1",
        "P1 T1 P4 N2",
        ps2_resistors=False,
    ),
    "basys3": Circuit(
        "W5",
        "U18 U17 T18",
        "U16 E19 U19",
        "C17 B17",
        "P19 R19",
        "G19 H19 J19 N19",
        "J17 H17 G17 D17",
        "N18 L18 K18 J18",
        uart="B18 A18",
        hz=100e6,
        pressed=1,
        ps2_resistors=False,
    ),
}

_INPUTS = {"clock": 0, "key0": 0, "reset": 0, "run": 0, "ps2_clock": 1, "ps2_data": 1, "rx": 1}
_OUTPUTS = dict.fromkeys(["red", "green", "blue"], 8) | dict.fromkeys(
    [
        "hsync",
        "vsync",
        "led_clock",
        "led_video",
        "led_mouse",
        "ps2_clock_pull",
        "ps2_data_pull",
        "tx",
        "clash",
    ],
    1,
)


def _verilog(circuit, folder):
    """The module `circuit`. Its wire P_x is the chip's pin x."""
    constraints = read_constraints(folder)
    pin_of = dict(constraints.placed)
    pins = {name: [f"P_{pin}" for pin in str(text).split()] for name, text in vars(circuit).items()}
    every = [pin for name in list(pins)[:10] for pin in pins[name]]
    ports = ", ".join(
        f".{name}({{{', '.join(f'P_{pin_of[bit]}' for bit in reversed(bits))}}})"
        if len(bits) > 1
        else f".{name}(P_{pin_of[name]})"
        for name, (_, bits) in top_ports(folder).items()
    )
    lines = [f"wire {', '.join(every)};", f"lifeboard chip ({ports});"]

    sources = {pins["oscillator"][0]: "clock"}
    for pin, key in zip(pins["keys"], ("key0", "reset", "run"), strict=False):
        sources[pin] = f"{key} == 1'b{circuit.pressed}"
    sources |= dict(zip(("led_clock", "led_video", "led_mouse"), pins["leds"], strict=True))
    sources |= dict(zip(("hsync", "vsync"), pins["syncs"], strict=True))
    if circuit.uart:
        sources |= {pins["uart"][0]: "rx", "tx": pins["uart"][1]}

    # The models want to know whether the chip pulls a line low, even while the mouse does. So the
    # mouse lets go while the oscillator is low, which is when the outputs are read.
    clashes = []
    for line, pin in zip(("ps2_clock", "ps2_data"), pins["ps2"], strict=True):
        own = [constraints.properties[bit] for bit in pin_of if f"P_{pin_of[bit]}" == pin]
        wanted = {("WEAK_PULL_UP_RESISTOR", "ON"), ("PULLUP", "true")}
        if circuit.ps2_resistors or any(wanted & each.items() for each in own):
            lines.append(f"pullup ({pin});")
        sources |= {pin: f"clock & ~{line} ? 1'b0 : 1'bz", f"{line}_pull": f"~{pin}"}
        clashes.append(f"{pin} & ~{line}")
    lines.append(f"reg driven_high = 0; always @* if (clock) driven_high = {' | '.join(clashes)};")
    sources["clash"] = "driven_high"

    for colour in ("red", "green", "blue"):
        level = f"{{{', '.join((pins[colour][::-1] * 2)[:8])}}}"  # All ones is full brightness.
        if circuit.dac:
            clock, blank, sync = pins["dac"]
            lines.append(f"reg [7:0] {colour}_held;")
            lines.append(f"always @(posedge {clock}) {colour}_held <= {blank} ? {level} : 0;")
            level = f"{colour}_held"
            sources["clash"] = f"driven_high | {sync}"  # That would add a step to green.
        sources[colour] = level

    lines += [f"assign {name} = {source};" for name, source in sources.items()]
    header = [f"input {name}" for name in _INPUTS]
    header += [f"output [{width - 1}:0] {name}" for name, width in _OUTPUTS.items()]
    return "\n".join([f"module circuit ({', '.join(header)});", *lines, "endmodule\n"])


class Board(wiring.Component):
    """A board with a project's top level in its chip. `change` may alter the project's Verilog."""

    def __init__(self, name, folder, change=str):
        self.chip, self.tick_hz, self.core_hz = self, CIRCUITS[name].hz, None
        self._sources = {
            "circuit.v": _verilog(CIRCUITS[name], folder),
            "lifeboard.v": change((folder / "lifeboard.v").read_text()),
        }
        inputs = {name: In(1, init=init) for name, init in _INPUTS.items()}
        super().__init__(inputs | {name: Out(width) for name, width in _OUTPUTS.items()})

    def elaborate(self, platform):
        inputs = [("i", name, getattr(self, name)) for name in _INPUTS]
        return Instance("circuit", *inputs, *(("o", n, getattr(self, n)) for n in _OUTPUTS))

    def compile(self):
        need("verilator")
        return verilate(self, self._sources, beside=cables_for(self))

    def desk(self):
        return Desk(self, _EveryPixel(round(self.tick_hz / PIXEL_HZ)))


class _EveryPixel(Monitor):
    """The bench ticks at the oscillator's rate, several times for each pixel."""

    cycles_left = None

    def __init__(self, ticks):
        super().__init__(PIXEL_HZ)
        self._ticks, self._first = ticks, 0

    def feed(self, samples):
        first, self._first = self._first, (self._first - len(samples)) % self._ticks
        return super().feed(samples[first :: self._ticks])
