"""A board: its chip, what is wired to it, and what the design becomes on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal

from lifeboard.boards.description.chips import BAUD, find_chip
from lifeboard.boards.description.oscillator import oscillator_of
from lifeboard.boards.description.presets import fit_engine, preset_config
from lifeboard.boards.description.programmers import Programmer
from lifeboard.boards.description.wiring import Arrows, Dvi, Leds, Ps2, Serial, Usb, Vga
from lifeboard.boards.families import family_of
from lifeboard.boards.family.chip import Chip
from lifeboard.boards.family.clocks import PIXEL_TOLERANCE, USB_TOLERANCE, Clocks
from lifeboard.boards.family.interface import Circuit, Family, OpenFamily
from lifeboard.hdl.config import Config, MouseKind
from lifeboard.hdl.video.modes import MODES, VGA, Mode
from lifeboard.mif.errors import LifeboardError
from lifeboard.mif.rule import LIFE, Edges, Rule


@dataclass(frozen=True, kw_only=True)
class Board:
    name: str
    platform: Any  # An Amaranth platform class. It gives the chip, its grade and the oscillator.
    video: Vga | Dvi
    key0: str
    key1: str | None = None  # For a scene that uses a second key. The default is `run`.
    reset: str | None = None
    run: str | None = None  # A spare button, to run and pause `explore`.
    mouse: Ps2 | None = None
    usb: Usb | None = None
    serial: Serial | None = None
    baud: int = BAUD  # The most that its serial port can take.
    arrows: Arrows | None = None
    leds: Leds = field(default_factory=Leds)
    high: str | None = None  # Pins to drive high, such as those that turn on pull-up resistors.
    # An iCE40's PLL takes the oscillator from the fabric, or from a pad that it keeps for itself.
    pll: Literal["fabric", "pad"] | None = "fabric"
    pins_1v8: str | None = None  # Pins in a bank that the board runs at 1.8 V, and not at 3.3.
    # In a vendor's project: any other I/O standards, by role, in the vendor's words.
    io_standards: Mapping[str, str] = field(default_factory=dict)
    true_lvds: bool = False  # A Gowin's DVI pairs have LVDS drivers, and not two plain outputs.
    flash_mhz: float | None = None  # How fast an ECP5 may read the board's flash at power-on.
    programmers: tuple[Programmer, ...] = ()  # Best first.
    sram_needs: str = ""  # What `flash --sram` needs besides a programmer.
    title: str = ""
    notes: tuple[str, ...] = ()  # What to buy and what to plug in where.

    def __post_init__(self) -> None:
        if not (self.name.isascii() and self.name.replace("-", "").replace("_", "").isalnum()):
            raise LifeboardError(f"a board's name is letters, digits, - and _, not {self.name!r}")
        if self.pll not in ("fabric", "pad", None):
            raise LifeboardError(f'pll is "fabric", "pad" or None, not {self.pll!r}')
        self.chip_family.check()
        if self.pll is None and isinstance(self.video, Dvi):
            raise LifeboardError("DVI needs a PLL")
        if self.usb and not (self.pll and self.chip_family.has_usb):
            raise LifeboardError("USB needs a PLL besides the picture's, which only an ECP5 has")
        pair = self.chip_family.pins_a_pair if isinstance(self.video, Dvi) else None
        for mouse in self.mice:
            _check_pins(self.pins_for(mouse), pair=pair)

    @property
    def chip_family(self) -> Family:
        """All that depends on the kind of chip: its cells, its limits and its tools."""
        circuit = Circuit(
            dvi=isinstance(self.video, Dvi),
            pll=self.pll,
            pins_1v8=tuple(_pin_names("pins_1v8", self.pins_1v8 or "")),
            true_lvds=self.true_lvds,
            flash_mhz=self.flash_mhz,
        )
        return family_of(self.platform)(self.chip, self.platform, circuit)

    @property
    def open_family(self) -> OpenFamily:
        """The same, for whatever needs Lifeboard itself to place and time the design."""
        family = self.chip_family
        if not isinstance(family, OpenFamily):
            raise LifeboardError(
                f"only its vendor's own tools can place and time a design for {self.name}; "
                "choose a board such as icebreaker"
            )
        return family

    @property
    def chip(self) -> Chip:
        family = family_of(self.platform)
        return find_chip(family.name, family.chip_name(self.platform))

    @property
    def family(self) -> str:
        return self.chip.family

    @property
    def oscillator_hz(self) -> float:
        return oscillator_of(self.platform).hz

    @property
    def pins(self) -> dict[str, str]:
        """Every pin in use, under names such as "key0" and "video_red"."""
        found = {"oscillator": oscillator_of(self.platform).pin}
        keys = ("key0", "key1", "reset", "run", "arrows")
        for role in ("video", "mouse", *keys, "leds", "serial", "high"):
            part = getattr(self, role)
            if is_dataclass(part):
                found |= {f"{role}_{f.name}": getattr(part, f.name) for f in fields(part)}
            else:
                found[role] = part
        return {role: names for role, names in found.items() if names is not None}

    @property
    def presets(self) -> tuple[str, ...]:
        return tuple(self.chip.presets)

    @property
    def mice(self) -> tuple[MouseKind, ...]:
        """What `--mouse` can be, best first. "ps2" also serves a board with no mouse at all."""
        present: dict[MouseKind, object] = {"usb": self.usb, "ps2": True, "serial": self.serial}
        return tuple(kind for kind, wiring in present.items() if wiring)

    def pins_for(self, mouse: MouseKind) -> dict[str, str]:
        """`pins`, in which a USB mouse takes the place of the PS/2 mouse and its pull-ups."""
        if mouse != "usb" or not self.usb:
            return self.pins
        low = (self.usb.low or "").split()
        pins = {role: names for role, names in self.pins.items() if not role.startswith("mouse")}
        pins["high"] = " ".join(pin for pin in (self.high or "").split() if pin not in low)
        pins |= {"usb_dp": self.usb.dp, "usb_dn": self.usb.dn, "low": " ".join(low)}
        return {role: names for role, names in pins.items() if names}

    def config(
        self,
        preset: str = "lab",
        *,
        grid: tuple[int, int] | None = None,
        rule: Rule = LIFE,
        edges: Edges = Edges.DEAD,
        mode: Mode = VGA,
        test_card: bool = False,
    ) -> Config:
        """The design's parameters on this board, with the clocks that its PLLs really make."""
        if preset not in self.presets:
            raise LifeboardError(
                f"{self.name} has no {preset} preset; it has {', '.join(self.presets)}"
            )
        if reason := self.refusal(preset, mode):
            offer = ", ".join(each.name for each in self.modes(preset)) or "no mode"
            raise LifeboardError(f"{self.name} cannot show {mode.name}: {reason}. It has {offer}")
        config = preset_config(self.chip, preset, grid=grid, rule=rule, edges=edges, mode=mode)
        clocks = self.clocks(mode, config.core_hz)
        return replace(
            config,
            clock_hz=clocks.pixel_hz,
            core_hz=clocks.core_hz,
            baud=config.baud and self.baud if self.serial else None,
            remote_mouse=config.remote_mouse and self.serial is not None,
            run_button=self.run is not None and config.toolbar,
            arrows=self.arrows is not None,
            test_card=test_card,
        )

    def with_mouse(self, config: Config, mouse: MouseKind) -> Config:
        """The same design for another kind of mouse."""
        if mouse not in self.mice:
            offer = " or ".join(f"--mouse {each}" for each in self.mice)
            raise LifeboardError(f"{self.name} has no pins for --mouse {mouse}; use {offer}")
        if mouse == "serial":
            config = replace(config, baud=self.baud, remote_mouse=True)
        config = replace(config, mouse=mouse)
        if config.slowest_core_hz and not config.live_rule:  # USB may cost `turbo` a stage.
            config = fit_engine(self.chip.presets["turbo"], config)
        return config

    def clocks(self, mode: Mode, core_hz: float | None = None) -> Clocks:
        """The nearest that the board comes to a mode's pixel clock and to `core_hz`."""
        clocks = self._nearest(mode.pixel_hz, core_hz)
        if abs(clocks.pixel_hz / mode.pixel_hz - 1) > PIXEL_TOLERANCE:
            maker = self.chip_family.clock_maker
            source = f"its {maker}'s nearest is" if self.pll else "it has no PLL, only"
            raise LifeboardError(
                f"that needs {mode.pixel_hz / 1e6:g} MHz within {PIXEL_TOLERANCE:.0%}, "
                f"and {source} {clocks.pixel_hz / 1e6:g} MHz"
            )
        return clocks

    def clocks_for(self, rates: Mapping[str, float]) -> Clocks:
        """How the board makes a composed design's `clocks`."""
        clocks = self._nearest(rates["clock"], rates.get("core_clock"))
        if not (usb_hz := rates.get("usb_clock")):
            return clocks
        clocks = self.chip_family.with_usb(clocks, self.oscillator_hz, usb_hz)
        assert clocks.usb_hz
        if abs(clocks.usb_hz / usb_hz - 1) > USB_TOLERANCE:
            raise LifeboardError(
                f"USB needs {usb_hz / 1e6:g} MHz, "
                f"and {self.name}'s nearest is {clocks.usb_hz / 1e6:g}"
            )
        return clocks

    def _nearest(self, pixel_hz: float, core_hz: float | None) -> Clocks:
        if self.pll is None:
            return Clocks(pixel_hz=self.oscillator_hz)
        return self.chip_family.clocks(self.oscillator_hz, pixel_hz, core_hz)

    def modes(self, preset: str = "lab") -> list[Mode]:
        return [mode for mode in MODES.values() if not self.refusal(preset, mode)]

    def refusal(self, preset: str, mode: Mode) -> str | None:
        """Why this board cannot show a preset in a mode, if it cannot."""
        try:
            self.clocks(mode, self.chip.presets[preset].config.core_hz)
        except LifeboardError as error:
            return str(error)
        if mode.pixel_hz > self.chip.presets[preset].fastest_pixel_hz:
            return (
                f"that needs {mode.pixel_hz / 1e6:g} MHz, "
                f"at which {preset} does not meet timing on the {self.chip.name}"
            )
        return None


def _check_pins(pins: dict[str, str], *, pair: int | None = None) -> None:
    """`pair` is how many pins name a DVI pair, on a board that has DVI."""
    users: dict[str, str] = {}
    for role, names in pins.items():
        found = _pin_names(role, names)
        least, most, count = 1, 1, "one pin"
        if role in ("high", "low") or (not pair and role.endswith(("red", "green", "blue"))):
            most, count = 10, "1 to 10 pins"
        elif pair == 2 and role.startswith("video"):
            least, most, count = 2, 2, "two pins, the positive one first"
        if not least <= len(found) <= most:
            raise LifeboardError(f"{role} takes {count}, not {names!r}")
        for pin in found:
            if pin in users:
                raise LifeboardError(f"pin {pin} is used by both {users[pin]} and {role}")
            users[pin] = role


def _pin_names(role: str, names: object) -> list[str]:
    if not isinstance(names, str):
        raise LifeboardError(f'{role}: write pins as text, such as "35", not {names!r}')
    found = names.removeprefix("~").split()
    for pin in found:
        if not (pin.isascii() and pin.isalnum()):
            raise LifeboardError(f"{role}: {pin!r} is not a pin's name")
    return found
