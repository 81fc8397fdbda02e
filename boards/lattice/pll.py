"""Lattice's PLL cells."""

from typing import Any

from amaranth.hdl import Cat, Instance, Module, Signal

from lifeboard.boards.family.clocks import Clocks, ClockSource, Setting


class Ice40ClockSource(ClockSource):
    """With `from_pad`, the PLL takes the oscillator straight from its pad."""

    def __init__(self, clocks: Clocks, *, from_pad: bool) -> None:
        self._from_pad = from_pad
        super().__init__(clocks)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        clocks, pad = self._clocks, self._from_pad
        if pad:
            oscillator = platform.request(platform.default_clk, dir="-").io
        else:
            oscillator = self._oscillator(m, platform)
        assert clocks.video_pll
        outputs = [self.core, self.pixel] if clocks.core_hz else [self.pixel]
        m.submodules.pll = _ice40(clocks.video_pll, oscillator, outputs, self.locked, pad=pad)
        return m


class Ecp5ClockSource(ClockSource):
    def elaborate(self, platform: Any) -> Module:
        m = Module()
        clocks, oscillator = self._clocks, self._oscillator(m, platform)
        video = [self.shift, self.pixel] if clocks.shift_hz else [self.pixel]
        core = [self.core, self.usb] if clocks.usb_hz and not clocks.usb_pll else [self.core]
        locks = []
        for name, setting, outputs in [
            ("video", clocks.video_pll, video),
            ("core", clocks.core_pll, core),
            ("usb", clocks.usb_pll, [self.usb]),
        ]:
            if setting:
                locks.append(Signal(name=f"{name}_locked"))
                m.submodules[f"{name}_pll"] = _ecp5(setting, oscillator, outputs, locks[-1])
        m.d.comb += self.locked.eq(Cat(locks).all())
        return m


def _ice40(
    setting: Setting, source: Any, outputs: list[Signal], locked: Signal, *, pad: bool
) -> Instance:
    """A second output runs at half the rate of the first."""
    ports = {"i_PACKAGEPIN" if pad else "i_REFERENCECLK": source}
    if len(outputs) == 1:
        ports |= {"p_PLLOUT_SELECT": "GENCLK", "o_PLLOUTGLOBAL": outputs[0]}
    else:
        ports |= {"p_PLLOUT_SELECT_PORTA": "GENCLK", "o_PLLOUTGLOBALA": outputs[0]}
        ports |= {"p_PLLOUT_SELECT_PORTB": "GENCLK_HALF", "o_PLLOUTGLOBALB": outputs[1]}
    return Instance(
        "SB_PLL40" + ("_2F" if len(outputs) == 2 else "") + ("_PAD" if pad else "_CORE"),
        p_FEEDBACK_PATH="SIMPLE",
        p_DIVR=setting.input_divider - 1,
        p_DIVF=setting.multiplier - 1,
        p_DIVQ=setting.output_divider.bit_length() - 1,
        # The loop filter must suit the phase detector's rate. These steps are icepll's.
        p_FILTER_RANGE=1 + sum(setting.detector_hz >= mhz * 1e6 for mhz in (17, 26, 44, 66, 101)),
        i_RESETB=1,
        i_BYPASS=0,
        o_LOCK=locked,
        **ports,
    )


def _ecp5(setting: Setting, source: Signal, outputs: list[Signal], locked: Signal) -> Instance:
    """CLKOP only closes the loop, so that the outputs may divide the oscillator freely."""
    feedback = Signal()
    channels = [
        ("CLKOP", setting.multiplier, feedback),
        ("CLKOS", setting.output_divider, outputs[0]),
    ]
    if setting.second_divider:
        channels.append(("CLKOS2", setting.second_divider, outputs[1]))
    ports: dict[str, Any] = {}
    for name, divider, signal in channels:
        ports |= {
            f"p_{name}_ENABLE": "ENABLED",
            f"p_{name}_DIV": divider,
            f"p_{name}_CPHASE": divider - 1,  # No shift in phase.
            f"p_{name}_FPHASE": 0,
            f"o_{name}": signal,
        }
    unused = "RST STDBY PHASESEL0 PHASESEL1 PHASEDIR PHASESTEP PHASELOADREG PLLWAKESYNC ENCLKOP"
    return Instance(
        "EHXPLLL",
        # The loop filter, as ecppll sets it.
        a_ICP_CURRENT="12",
        a_LPF_RESISTOR="8",
        a_MFG_ENABLE_FILTEROPAMP="1",
        a_MFG_GMCREF_SEL="2",
        p_CLKI_DIV=setting.input_divider,
        p_CLKFB_DIV=1,
        p_FEEDBK_PATH="CLKOP",
        i_CLKI=source,
        i_CLKFB=feedback,
        o_LOCK=locked,
        **{f"i_{name}": 0 for name in unused.split()},
        **ports,
    )
