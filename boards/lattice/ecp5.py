"""Lattice's ECP5, through Project Trellis."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from amaranth.hdl import Module
from amaranth.vendor import LatticePlatform

from lifeboard.boards.family.clocks import Clocks, ClockSource, Setting
from lifeboard.boards.family.interface import OpenFamily, Swap, Toolchain
from lifeboard.boards.family.package import check_package, negative_of, roles_by_pin
from lifeboard.boards.family.pads import Pads
from lifeboard.boards.lattice.clocks import ECP5, ecp5_clocks, ecp5_with_usb, highest
from lifeboard.boards.lattice.packages import ecp5_package
from lifeboard.boards.lattice.pads import Ecp5Pads
from lifeboard.boards.lattice.pll import Ecp5ClockSource
from lifeboard.boards.lattice.ram import page_ram
from lifeboard.boards.lattice.retune import retuned
from lifeboard.boards.lattice.swap import copy_without_names, ecpbram
from lifeboard.mif.errors import LifeboardError
from lifeboard.toolchain import yowasp


class Ecp5(OpenFamily):
    name = "ecp5"
    programs = ("nextpnr-ecp5", "ecpbram", "ecppack")
    has_usb = True
    flash_rates_mhz = (2.4, 4.8, 9.7, 19.4, 38.8, 62)  # Unless told, it keeps to the first.

    @classmethod
    def owns(cls, platform: Any) -> bool:
        return issubclass(platform, LatticePlatform) and str(platform.device).startswith("LFE5")

    def check_pins(self, pins: Mapping[str, str], *, core_clock: bool = False) -> None:
        package, roles = ecp5_package(self.chip, self._package), roles_by_pin(pins)
        check_package(f"{self.chip.name} in {self._package}", package, pins, self._circuit.pins_1v8)
        for pin, role in roles.items():
            is_pair = self._circuit.dvi and role.startswith("video")
            if is_pair and (negative := negative_of(package, role, pin)) in roles:
                raise LifeboardError(
                    f"{roles[negative]}: pin {negative} is taken, as the negative pin of {role}"
                )

    def clocks(self, input_hz: float, pixel_hz: float, core_hz: float | None) -> Clocks:
        return ecp5_clocks(input_hz, pixel_hz, core_hz, dvi=self._circuit.dvi)

    def with_usb(self, clocks: Clocks, input_hz: float, usb_hz: float) -> Clocks:
        plls = 2 if self.chip.device.endswith(("12k", "25k")) else 4
        return ecp5_with_usb(clocks, input_hz, usb_hz, plls=plls)

    def fastest_core_pll(self, routed_for: Setting, most_hz: float) -> Setting:
        return highest(ECP5, routed_for.input_hz, most_hz, routed_for.second_hz)

    def retuned(self, placed: str, old: Setting, new: Setting) -> str:
        return retuned(placed, old, new)

    def _pll(self, clocks: Clocks) -> ClockSource:
        return Ecp5ClockSource(clocks)

    def pads(self, m: Module, platform: Any, pins: Mapping[str, str]) -> Pads:
        return Ecp5Pads(m, platform, pins, self._circuit.pins_1v8)

    def page_ram(self, ram: Any) -> Module | None:
        return page_ram(self.chip.name, ram)

    @property
    def tools(self) -> Toolchain:
        return Toolchain(
            synth="synth_ecp5",
            placer="nextpnr-ecp5",
            constraints="top.lpf",
            placed="top.config",
            bitstream="lifeboard.bit",
            file_options=("--lpf", "top.lpf", "--textcfg", "top.config"),
        )

    def place_options(self, clocks: Clocks) -> tuple[str, ...]:
        speed = str(self._platform.speed)
        return f"--{self.chip.device}", "--package", self._package, "--speed", speed

    def pack(self, placed: Path, swap: Swap | None, folder: Path) -> None:
        design, bitstream = copy_without_names(placed, folder), self.tools.bitstream
        if swap:
            design = ecpbram(design, swap)
        options = ["--compress"]
        if self._circuit.flash_mhz:
            options += ["--freq", f"{self._circuit.flash_mhz:.1f}"]
        yowasp.run("ecppack", [*options, design.name, bitstream], folder, outputs=[bitstream])

    @property
    def _package(self) -> str:
        """As nextpnr calls it."""
        return str(self._platform.package).replace("BG", "CABGA").replace("MG", "CSFBGA")
