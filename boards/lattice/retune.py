"""Gives an ECP5's PLL another setting, in a design that is already placed and routed."""

import re

from lifeboard.boards.family.clocks import Setting
from lifeboard.mif.errors import LifeboardError

_PLL = re.compile(r"^\.tile_group \S+:PLL0.*\n(?:(?:word|enum): .*\n)+", re.MULTILINE)


def retuned(design: str, old: Setting, new: Setting) -> str:
    """`design` is nextpnr's text, in which just one PLL is set to `old`."""
    before, after = _words(old), _words(new)
    found = [pll for pll in _PLL.findall(design) if all(word in pll for word in before)]
    if len(found) != 1:
        raise LifeboardError(f"the routed design has {len(found)} PLLs at {old.hz / 1e6:g} MHz")
    text = found[0]
    for was, now in zip(before, after, strict=True):
        text = text.replace(was, now)
    return design.replace(found[0], text)


def _words(setting: Setting) -> list[str]:
    """Those that pll.py's parameters become. Each is one less than its divider."""
    dividers = {"CLKI_DIV": setting.input_divider}
    dividers |= dict.fromkeys(["CLKOP_DIV", "CLKOP_CPHASE"], setting.multiplier)
    dividers |= dict.fromkeys(["CLKOS_DIV", "CLKOS_CPHASE"], setting.output_divider)
    if setting.second_divider:
        dividers |= dict.fromkeys(["CLKOS2_DIV", "CLKOS2_CPHASE"], setting.second_divider)
    else:
        dividers["CLKOS2_CPHASE"] = 1  # The video PLL may have the same rate, but not this.
    return [f"word: {name} {divider - 1:07b}\n" for name, divider in dividers.items()]
