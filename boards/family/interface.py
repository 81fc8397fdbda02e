"""A family of chips, as `Board` and the flows see it. Nothing else asks which family it is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from amaranth.hdl import Module

from lifeboard.boards.family.chip import Chip
from lifeboard.boards.family.clocks import Clocks, ClockSource, Setting
from lifeboard.boards.family.pads import Pads
from lifeboard.mif.errors import LifeboardError
from lifeboard.toolchain import yowasp


@dataclass(frozen=True, kw_only=True)
class Circuit:
    """How a board has wired its chip. `Board` explains each of these."""

    dvi: bool
    pll: str | None
    pins_1v8: tuple[str, ...]
    true_lvds: bool
    flash_mhz: float | None


@dataclass(frozen=True, kw_only=True)
class Toolchain:
    synth: str  # Yosys's command.
    placer: str
    constraints: str  # The names of the files.
    placed: str
    bitstream: str
    file_options: tuple[str, ...]  # They tell nextpnr the first two.
    kept: tuple[str, ...] = ()  # Files that `pack` leaves for the user, beside the bitstream.

    @property
    def packed(self) -> tuple[str, ...]:
        return *self.kept, self.bitstream


class Swap(NamedTuple):
    marker: bytes  # What the start-pattern ROM held when it was placed.
    rom: bytes  # What it is to hold.


def swap_failed() -> LifeboardError:
    return LifeboardError("the start pattern did not go into the placed design's block RAM")


class Family(ABC):
    """An instance is one chip of the family, on one board."""

    name: ClassVar[str]
    clock_maker: ClassVar[str] = "PLL"
    pins_a_pair: ClassVar[int] = 1  # How many pins name one of DVI's pairs.
    has_usb: ClassVar[bool] = False
    flash_rates_mhz: ClassVar[tuple[float, ...]] = ()  # Those that its packer can choose from.

    def __init__(self, chip: Chip, platform: Any, circuit: Circuit) -> None:
        self.chip, self._platform, self._circuit = chip, platform, circuit

    @classmethod
    @abstractmethod
    def owns(cls, platform: Any) -> bool:
        """Whether an Amaranth platform class is for a chip of this family."""

    @classmethod
    def chip_name(cls, platform: Any) -> str:
        return str(platform.device)

    @property
    def part(self) -> str:
        """The name that a report gives."""
        return self.chip.name

    @classmethod  # noqa: B027
    def check_installed(cls) -> None:
        """Says how to install its optional tools, if they are missing."""

    def check(self) -> None:
        """Refuses a circuit that the chip cannot serve."""
        if self._circuit.flash_mhz not in (None, *self.flash_rates_mhz):
            rates = ", ".join(f"{mhz:g}" for mhz in self.flash_rates_mhz) or "nothing: leave it out"
            raise LifeboardError(f"on the {self.chip.name}, flash_mhz can be {rates}")

    def check_pins(self, pins: Mapping[str, str], *, core_clock: bool = False) -> None:  # noqa: B027
        """Refuses pins, given by role, that the chip's database shows to be wrong.

        That is slower than `check`, and needs the tools. A vendor's tools do it for themselves.
        """

    @abstractmethod
    def clocks(self, input_hz: float, pixel_hz: float, core_hz: float | None) -> Clocks:
        """The nearest that its PLLs come to these rates."""

    def with_usb(self, clocks: Clocks, input_hz: float, usb_hz: float) -> Clocks:
        """The same clocks, and one for USB. Only for a family that `has_usb`."""
        raise NotImplementedError


class OpenFamily(Family):
    """A family for which Yosys and nextpnr make the bitstream."""

    programs: ClassVar[tuple[str, ...]]  # YoWASP's, with nextpnr first.
    extra: ClassVar[str | None] = None  # The extra that installs them, if they are optional.
    untimed_clocks: ClassVar[tuple[str, ...]] = ()  # Those of which nextpnr has no model.

    # Its cells.

    def clock_source(self, clocks: Clocks) -> ClockSource:
        return self._pll(clocks) if clocks.video_pll else ClockSource(clocks)

    @abstractmethod
    def _pll(self, clocks: Clocks) -> ClockSource: ...

    @abstractmethod
    def pads(self, m: Module, platform: Any, pins: Mapping[str, str]) -> Pads: ...

    def page_ram(self, ram: Any) -> Module | None:
        """What drives a page's ports on this chip, or None to leave that to Yosys."""
        return None

    def fastest_core_pll(self, routed_for: Setting, most_hz: float) -> Setting:
        """These two are only for a family whose core clock is chosen after routing."""
        raise NotImplementedError

    def retuned(self, placed: str, old: Setting, new: Setting) -> str:
        """The text of a placed design, with another setting for one PLL."""
        raise NotImplementedError

    # Its tools.

    def versions(self) -> dict[str, str]:
        return {self.tools.placer: yowasp.version(self.tools.placer)}

    @property
    @abstractmethod
    def tools(self) -> Toolchain: ...

    @abstractmethod
    def place_options(self, clocks: Clocks) -> tuple[str, ...]:
        """What tells nextpnr the chip, and the clocks' rates if the constraints do not."""

    @abstractmethod
    def pack(self, placed: Path, swap: Swap | None, folder: Path) -> None:
        """Writes `tools.packed` for the design `placed` in `folder`, which is empty."""
