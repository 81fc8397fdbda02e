"""PLL settings: inside the data sheets' limits, as near as those allow, and true in the netlist."""

import json
import re
from dataclasses import replace

import pytest

from lifeboard.boards.catalog import BOARDS
from lifeboard.boards.flow.netlist import around
from lifeboard.boards.lattice.clocks import ECP5, ICE40, ecp5_clocks, highest, ice40_clocks, nearest
from lifeboard.hdl.video.modes import MODES, VGA
from lifeboard.mif.errors import LifeboardError
from lifeboard.toolchain import yowasp
from support.boards import Blinker

OFFERS = [
    pytest.param(board, mode, id=f"{board.name}-{mode.name}")
    for board in (BOARDS[name] for name in ("icebreaker", "olimex-hx8k", "ulx3s-25f", "icepi-zero"))
    for mode in board.modes()
]


def cells(rtlil, kind):
    """The whole-number parameters of each cell of a kind."""
    return [
        {name: int(value) for name, value in re.findall(r"parameter \\(\w+) (\d+)\n", body)}
        for body in re.findall(rf"cell \\{kind}\w* .*?\n  end\n", rtlil, re.DOTALL)
    ]


def ice40_output(pll, input_hz):
    detector = input_hz / (pll["DIVR"] + 1)
    oscillator = detector * (pll["DIVF"] + 1)
    assert 10e6 <= detector <= 133e6 and 533e6 <= oscillator <= 1066e6 and 1 <= pll["DIVQ"] <= 6
    return oscillator / 2 ** pll["DIVQ"]


def ecp5_outputs(pll, input_hz):
    detector = input_hz / pll["CLKI_DIV"]
    oscillator = detector * pll["CLKFB_DIV"] * pll["CLKOP_DIV"]
    assert 10e6 <= detector <= 400e6 and 400e6 <= oscillator <= 800e6
    assert all(1 <= value <= 128 for name, value in pll.items() if name.endswith("_DIV"))
    return [oscillator / pll[name] for name in ("CLKOS_DIV", "CLKOS2_DIV") if name in pll]


@pytest.mark.parametrize(("board", "mode"), OFFERS)
def test_the_pll_in_the_netlist_is_legal_and_makes_the_configured_clock(board, mode):
    config = board.config(mode=mode)
    rtlil = around(board, Blinker(config)).rtlil
    assert config.clock_hz == pytest.approx(mode.pixel_hz, rel=0.01)
    if board.family == "ice40":
        (pll,) = cells(rtlil, "SB_PLL40")
        assert ice40_output(pll, board.oscillator_hz) == pytest.approx(config.clock_hz)
    else:
        (pll,) = cells(rtlil, "EHXPLLL")
        made = ecp5_outputs(pll, board.oscillator_hz)
        assert made == pytest.approx([5 * config.clock_hz, config.clock_hz])


def test_an_ecp5_core_has_a_pll_of_its_own():
    board = BOARDS["ulx3s-85f"]
    config = replace(board.config("explore"), core_hz=board.clocks(VGA, 133e6).core_hz)
    _, core = cells(around(board, Blinker(config)).rtlil, "EHXPLLL")
    assert ecp5_outputs(core, 25e6) == [config.core_hz] == [pytest.approx(133.333e6, abs=1e3)]


@pytest.mark.parametrize("name", [name for name in BOARDS if BOARDS[name].usb])
def test_turbo_with_a_usb_mouse_takes_no_more_plls_than_the_chip_has(name):
    board = BOARDS[name]
    tiles = yowasp.share("nextpnr-ecp5") / f"trellis/database/ECP5/{board.chip.name}/tilegrid.json"
    on_the_chip = sum(":PLL0" in tile for tile in json.loads(tiles.read_bytes()))
    config = board.with_mouse(board.config("turbo"), "usb")
    _, *others = cells(around(board, Blinker(config)).rtlil, "EHXPLLL")
    assert len(others) == min(2, on_the_chip - 1)
    assert [hz for pll in others for hz in ecp5_outputs(pll, board.oscillator_hz)] == [200e6, 60e6]


@pytest.mark.parametrize(("oscillator", "core"), [(25, 150), (50, 195), (27, 180)])
def test_a_slower_core_leaves_usb_its_rate_on_a_shared_pll(oscillator, core):
    setting = highest(ECP5, oscillator * 1e6, 199e6, usb_hz=60e6)
    assert (setting.hz, setting.second_hz) == pytest.approx((core * 1e6, 60e6))


def test_an_ice40_core_runs_at_twice_the_pixel_clock():
    board = BOARDS["icebreaker"]
    config = board.config("turbo")
    rtlil = around(board, Blinker(config)).rtlil
    assert ice40_output(*cells(rtlil, "SB_PLL40_2F_PAD"), 12e6) == 50.25e6
    assert re.search(r'PLLOUT_SELECT_PORTB "GENCLK_HALF"', rtlil)
    with pytest.raises(LifeboardError, match=r"79\.5 MHz"):
        ice40_clocks(12e6, 40e6, 50.25e6)


@pytest.mark.parametrize("input_mhz", [12, 100])
@pytest.mark.parametrize("mode", ["640x480", "1280x720"])
def test_we_come_as_near_as_icepll(input_mhz, mode, tmp_path):
    wanted = MODES[mode].pixel_hz
    said = yowasp.run("icepll", ["-i", str(input_mhz), "-o", str(wanted / 1e6)], tmp_path).stdout
    theirs = float(re.search(rb"([\d.]+) MHz \(achieved\)", said)[1]) * 1e6
    ours = nearest(ICE40, input_mhz * 1e6, wanted).hz
    assert abs(ours - wanted) == pytest.approx(abs(theirs - wanted), abs=1e3)


def test_a_faster_oscillator_lets_an_ecp5_come_nearer():
    assert ecp5_clocks(25e6, VGA.pixel_hz, None, dvi=True).pixel_hz == 25e6
    assert ecp5_clocks(50e6, VGA.pixel_hz, None, dvi=True).pixel_hz == 25.2e6


def test_an_oscillator_below_the_detector_s_range_is_refused():
    with pytest.raises(LifeboardError, match="cannot lock to a 8 MHz"):
        ice40_clocks(8e6, VGA.pixel_hz, None)


@pytest.mark.parametrize(
    ("most", "chosen"), [(200, 200), (199.9, 196.875), (188, 187.5), (181.2, 179.1667), (100, 100)]
)
def test_the_highest_setting_is_a_legal_one_and_no_faster_than_allowed(most, chosen):
    setting = highest(ECP5, 25e6, most * 1e6)
    assert setting.hz / 1e6 == pytest.approx(chosen, abs=1e-3)
    assert setting.detector_hz >= 10e6 and 400e6 <= setting.oscillator_hz <= 800e6
