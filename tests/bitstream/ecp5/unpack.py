"""An ECP5 bitstream, taken back to Verilog with `ecpunpack` and Project Trellis's database."""

import shutil
from dataclasses import dataclass

from bitstream.chip import Chip, chip_sources
from bitstream.ecp5.configuration import Configuration, Unmodelled
from bitstream.ecp5.logic import add_logic
from bitstream.ecp5.netlist import Netlist
from bitstream.ecp5.pads import Pads
from bitstream.ecp5.pll import add_plls
from bitstream.ecp5.ram import BlockRam, add_rams

from lifeboard.toolchain import yowasp


@dataclass(frozen=True, kw_only=True)
class Ecp5(Chip):
    netlist: Netlist
    rams: list[BlockRam]


def unpack(bitstream, folder):
    """The bitstream as text. `ecpunpack` checks the file's commands and its CRCs."""
    shutil.copyfile(bitstream, folder / "chip.bit")
    yowasp.run("ecpunpack", ["chip.bit", "chip.config"], folder, outputs=["chip.config"])
    return (folder / "chip.config").read_text(encoding="utf-8")


def _decode(text, device, package, oscillator_pin):
    configuration = Configuration(text)
    assert configuration.device.name == device, f"the file is for an {configuration.device.name}"
    netlist = Netlist(configuration)
    add_logic(netlist)
    rams, plls = add_rams(netlist), add_plls(netlist)
    pads = Pads(netlist, package, oscillator_pin)
    pads.write()
    netlist.follow()
    return netlist, rams, plls, pads


def clock_rates(text, *, device, package, oscillator_pin, oscillator_hz):
    """Those of all the PLLs' outputs that drive something, slowest first."""
    _, _, plls, pads = _decode(text, device, package, oscillator_pin)
    return sorted(hz for pll in plls for hz in pll.rates(pads.oscillator, oscillator_hz).values())


def configure(text, *, device, package, oscillator_pin, oscillator_hz):
    """The chip that `unpack`'s text describes."""
    netlist, rams, plls, pads = _decode(text, device, package, oscillator_pin)
    tick_hz, core_hz = _add_clocks(plls, pads, oscillator_hz)
    netlist.configuration.check_all_explained()
    sources = chip_sources(pads.pulls, netlist.verilog(), "ecp5/cells.v")
    clocks = dict(tick_hz=tick_hz, core_hz=core_hz)
    return Ecp5(sources=sources, pulls=pads.pulls, **clocks, netlist=netlist, rams=rams)


def _add_clocks(plls, pads, oscillator_hz):
    """The rates of the bench's two clocks. The first ticks once for each bit of DVI."""
    rates = {pll: pll.rates(pads.oscillator, oscillator_hz) for pll in plls}
    video = [pll for pll in plls if rates[pll].keys() & pads.ddr_clocks]
    others = [(pll, *output) for pll in plls if pll not in video for output in rates[pll].items()]
    if len(video) != 1 or len(set(pads.ddr_clocks)) != 1 or len(others) > 1:
        raise Unmodelled("the bench has clocks only for DVI's PLL and one more")
    tick_hz = 2 * rates[video[0]][pads.ddr_clocks[0]]
    video[0].divide_from_tick(rates[video[0]], tick_hz)
    if not others:
        return tick_hz, None
    pll, wire, core_hz = others[0]
    pll.follow_core_tick(wire)
    return tick_hz, core_hz
