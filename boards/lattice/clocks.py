"""Chooses PLL settings, inside the data sheets' limits, for the clocks that a design wants."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from lifeboard.boards.family.clocks import (
    PIXEL_TOLERANCE,
    SHIFTS_A_PIXEL,
    USB_TOLERANCE,
    Clocks,
    Setting,
    within,
)
from lifeboard.mif.errors import LifeboardError

FASTEST_DVI_PIXEL_HZ = 74.25e6  # Beyond 1280x720, an ECP5's plain DDR outputs are too slow.


@dataclass(frozen=True, kw_only=True)
class Limits:
    """From "sysCLOCK PLL Timing" in a family's data sheet. Frequencies are (lowest, highest)."""

    detector_hz: tuple[float, float]
    oscillator_hz: tuple[float, float]
    output_hz: tuple[float, float]
    input_dividers: range
    multipliers: range
    output_dividers: tuple[int, ...]


@cache
def nearest(limits: Limits, input_hz: float, wanted_hz: float) -> Setting:
    return min(_settings(limits, input_hz), key=lambda each: round(abs(each.hz - wanted_hz)))


def highest(
    limits: Limits, input_hz: float, most_hz: float, usb_hz: float | None = None
) -> Setting:
    """The fastest that is no faster than `most_hz`. With `usb_hz`, a second output gives that."""
    slow_enough = (each for each in _settings(limits, input_hz, usb_hz) if each.hz <= most_hz)
    return max(slow_enough, key=lambda each: round(each.hz))


@cache
def _settings(limits: Limits, input_hz: float, usb_hz: float | None = None) -> list[Setting]:
    """One for each rate: that with the fastest detector and oscillator, which jitters least."""
    legal: dict[int, Setting] = {}
    for input_divider, multiplier in product(limits.input_dividers, reversed(limits.multipliers)):
        detector = input_hz / input_divider
        oscillator = detector * multiplier
        if not (within(detector, limits.detector_hz) and within(oscillator, limits.oscillator_hz)):
            continue
        second = round(oscillator / usb_hz) if usb_hz else None
        if usb_hz and second and abs(oscillator / second / usb_hz - 1) > USB_TOLERANCE:
            continue
        for divider in limits.output_dividers:
            if within(hz := oscillator / divider, limits.output_hz):
                setting = Setting(input_hz, input_divider, multiplier, divider, second)
                legal.setdefault(round(hz), setting)
    if not legal:
        aim = f"make USB's {usb_hz / 1e6:g} MHz from" if usb_hz else "lock to"
        raise LifeboardError(f"its PLL cannot {aim} a {input_hz / 1e6:g} MHz oscillator")
    return list(legal.values())


ICE40 = Limits(
    detector_hz=(10e6, 133e6),
    oscillator_hz=(533e6, 1066e6),
    output_hz=(16e6, 275e6),
    input_dividers=range(1, 17),
    multipliers=range(1, 129),
    output_dividers=(2, 4, 8, 16, 32, 64),
)
# ecppll lets the detector run down to 3.125 MHz; the data sheet promises nothing below 10.
ECP5 = Limits(
    detector_hz=(10e6, 400e6),
    oscillator_hz=(400e6, 800e6),
    output_hz=(3.125e6, 400e6),
    input_dividers=range(1, 129),
    multipliers=range(2, 129),
    output_dividers=tuple(range(1, 129)),
)


def ice40_clocks(input_hz: float, pixel_hz: float, core_hz: float | None) -> Clocks:
    """One PLL, which gives a clock and its half: the core can only run at twice the pixel rate."""
    if core_hz is None:
        pll = nearest(ICE40, input_hz, pixel_hz)
        return Clocks(pixel_hz=pll.hz, video_pll=pll)
    pll = nearest(ICE40, input_hz, 2 * pixel_hz)
    if pll.hz > core_hz * (1 + PIXEL_TOLERANCE):
        raise LifeboardError(
            f"its one PLL would run the engine at twice the pixel clock, {pll.hz / 1e6:g} MHz, "
            f"and this preset's engine is made for {core_hz / 1e6:g} MHz"
        )
    return Clocks(pixel_hz=pll.hz / 2, core_hz=pll.hz, video_pll=pll)


def ecp5_clocks(input_hz: float, pixel_hz: float, core_hz: float | None, *, dvi: bool) -> Clocks:
    """One PLL for the pixel clock and DVI's shift clock, and a second for the core."""
    if dvi and pixel_hz > FASTEST_DVI_PIXEL_HZ:
        raise LifeboardError(
            f"DVI would need {pixel_hz * 10 / 1e6:g} Mbit/s a lane, "
            f"and its outputs are known to work only up to {FASTEST_DVI_PIXEL_HZ * 10 / 1e6:g}"
        )
    ratio = SHIFTS_A_PIXEL if dvi else 1
    video = nearest(ECP5, input_hz, pixel_hz * ratio)
    if dvi:
        video = replace(video, second_divider=ratio * video.output_divider)
    core = nearest(ECP5, input_hz, core_hz) if core_hz else None
    return Clocks(
        pixel_hz=video.hz / ratio,
        shift_hz=video.hz if dvi else None,
        core_hz=core.hz if core else None,
        video_pll=video,
        core_pll=core,
    )


def ecp5_with_usb(clocks: Clocks, input_hz: float, usb_hz: float, *, plls: int) -> Clocks:
    """USB has a PLL to itself if one is left. If not it shares the core's, and limits its rates."""
    if clocks.core_hz and plls == 2:
        shared = highest(ECP5, input_hz, clocks.core_hz, usb_hz)
        return replace(clocks, core_hz=shared.hz, usb_hz=shared.second_hz, core_pll=shared)
    own = nearest(ECP5, input_hz, usb_hz)
    return replace(clocks, usb_hz=own.hz, usb_pll=own)
