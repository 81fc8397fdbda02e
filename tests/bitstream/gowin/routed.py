"""A Gowin design as nextpnr has placed and routed it, on the package's pins.

This is the last form that can be simulated: `gowin_unpack` drops RAM contents and the clock
divider. The cells are joined as the file's nets say, and its routes are not followed.
"""

import re
from importlib import resources

from bitstream.chip import Chip, chip_sources
from bitstream.gowin.logic import MODELS
from bitstream.gowin.netlist import Netlist
from bitstream.verilog import bus, instance

_PADS = "IBUF|OBUF|TBUF|IOBUF"
# A BUFG only marks a buffer on a clock's route: nextpnr leaves its output unconnected.
_OTHERS = "rPLL|CLKDIV|OSER10|GSR|GOWIN_GND|GOWIN_VCC|IOLOGIC_DUMMY|BUFG"
_PULLS = {"UP": 1, "DOWN": 0, "NONE": None}
_DEFAULT_PULL = "UP"


def configure(design, *, oscillator_pin, oscillator_hz):
    """The chip that routed.json describes, and the attributes of each pin, such as its IO_TYPE."""
    top = design["modules"]["top"]
    netlist = Netlist(top)
    known = "|".join([*MODELS, _PADS, _OTHERS])
    unknown = {cell.kind for cell in netlist.cells if not re.fullmatch(known, cell.kind)}
    assert not unknown, f"there is no model of {', '.join(sorted(unknown))}"
    assert all(netlist.level(cell, "GSRI") == 1 for cell in netlist.every("GSR")), "GSR is in use"
    for pattern, model in MODELS.items():
        for cell in netlist.every(pattern):
            model(netlist, cell)

    pin_at = _pins(top["settings"]["packer.chipdb"], top["settings"]["packer.partno"])
    pads = {pin_at(cell.place): cell for cell in netlist.every(_PADS)}
    tick_hz = 2 * _add_clocks(netlist, pads.pop(oscillator_pin), oscillator_hz)
    serialised = {cell.place: _add_serialiser(netlist, cell) for cell in netlist.every("OSER10")}
    attributes = {pin: _add_pad(netlist, cell, pin, serialised) for pin, cell in pads.items()}
    chip = Chip(
        sources=chip_sources(pads, netlist.verilog(), "gowin/cells.v"),
        pulls={pin: _PULLS[attributes[pin].get("PULL_MODE", _DEFAULT_PULL)] for pin in pads},
        tick_hz=tick_hz,
    )
    return chip, attributes


def _pins(die, part):
    """Gives the package's pin for a place such as "X37Y0/IOBA", by Apycula's database."""
    from apycula import chipdb  # It comes with the `gowin` extra.

    database = chipdb.load_chipdb(str(resources.files("apycula") / f"{die}.msgpack.xz"))
    package, device, _ = database.packages[part]
    pins = {site: pin for pin, (site, _) in database.pinout[device][package].items()}

    def pin_at(place):
        x, y, half = re.fullmatch(r"X(\d+)Y(\d+)/IOB(\w)", place).groups()
        return pins[chipdb.loc2pin_name(database, int(y), int(x)) + half]

    return pin_at


def _add_pad(netlist, cell, pin, serialised):
    """Gives the pad's attributes. A pair takes its bits from the serialiser in its own tile."""
    attributes = dict(name[1:].split("=") for name in cell.attributes if name.startswith("&"))
    if "DIFF" in cell.parameters:
        attributes["driver"] = cell.parameters["DIFF_TYPE"]
        bits = serialised[f"{cell.place.partition('/')[0]}/IOLOGICAO"]
        driven, value = 1, "!" * cell.place.endswith("B") + bits
    elif cell.kind == "IBUF":
        driven, value = 0, 0
    else:
        driven = 1 if cell.kind == "OBUF" else f"!{netlist.input(cell, 'OEN')}"
        value = netlist.input(cell, "I")
    netlist.lines += [f"assign driven_{pin} = {driven};", f"assign value_{pin} = {value};"]
    if cell.kind in ("IBUF", "IOBUF"):
        netlist.assign(cell, "O", f"driven_{pin} ? value_{pin} : outside_{pin}")
    return attributes


def _add_serialiser(netlist, cell):
    name = cell.place.replace("/", "_")
    ports = {port: netlist.input(cell, port) for port in ("PCLK", "FCLK", "RESET")}
    ports |= {"D": bus([netlist.input(cell, f"D{n}") for n in range(10)]), "Q": f"{name}_Q"}
    netlist.lines += [f"wire {name}_Q;", instance("serialiser", name, {}, ports)]
    return f"{name}_Q"


def _add_clocks(netlist, oscillator, oscillator_hz):
    """Gives the PLL's rate."""

    def ports(cell, inputs, outputs):
        read = {port: netlist.input(cell, port) for port in inputs}
        return read | {port: netlist.output(cell, port) for port in outputs}

    (pll,), (divider,) = netlist.every("rPLL"), netlist.every("CLKDIV")
    assert pll.wires["CLKIN"] == oscillator.wires["O"], "the PLL is not on the oscillator"
    assert netlist.level(divider, "CALIB") == 0
    pll_ports = ports(pll, ["RESET", "RESET_P"], ["CLKOUT", "LOCK"]) | {"tick": "tick"}
    ratio = {"RATIO": int(divider.parameters["DIV_MODE"])}
    netlist.lines += [
        instance("pll", "pll", {}, pll_ports),
        instance("divider", "divider", ratio, ports(divider, ["HCLKIN", "RESETN"], ["CLKOUT"])),
    ]
    return pll_hz(pll, oscillator_hz)


def pll_hz(cell, input_hz):
    """The rate of CLKOUT. The formulas and the GW1N-9C's limits are those of gowin_pack."""
    assert cell.parameters["CLKFB_SEL"] == "internal", "no other loop is modelled"
    assert float(cell.parameters["FCLKIN"]) * 1e6 == input_hz
    detector = input_hz / (cell.number("IDIV_SEL") + 1)
    output = detector * (cell.number("FBDIV_SEL") + 1)
    oscillator = output * cell.number("ODIV_SEL")
    assert 3e6 <= detector <= 400e6, f"the phase detector runs at {detector:g} Hz"
    assert 400e6 <= oscillator <= 1200e6, f"the oscillator runs at {oscillator:g} Hz"
    return output
