"""Gowin's chips: the PLL, the pattern's swap, the optional tools, and builds for the Tang Nanos."""

import json
import re
import sys
import tomllib
from dataclasses import replace
from importlib import import_module, metadata

import pytest
from click.testing import CliRunner

from lifeboard.boards.api import Dvi, Usb, Vga
from lifeboard.boards.catalog import BOARDS
from lifeboard.boards.family.interface import Swap
from lifeboard.boards.flow import build, netlist, place
from lifeboard.boards.flow.recipe import shipped_recipe
from lifeboard.boards.gowin.swap import swap_rom
from lifeboard.boards.tang_nano import TangNano20kPlatform, nano_9k, nano_20k
from lifeboard.cli import main
from lifeboard.hdl.rom import rom_image
from lifeboard.mif.errors import LifeboardError
from lifeboard.mif.grid import Grid
from lifeboard.mif.progress import silent
from lifeboard.toolchain import apycula, yowasp
from lifeboard.toolchain.outputs import check_whole
from support.boards import Blinker, built, need_gowin
from support.tools import ROOT

# The data sheets' limits, as Apycula's gowin_pll lists them.
OSCILLATOR_MHZ = {"tang-nano-9k": (400, 1200), "tang-nano-20k": (500, 1250)}


def pll_of(board, config):
    rtlil = netlist.around(board, Blinker(config)).rtlil
    (cell,) = re.findall(r"cell \\rPLL .*?\n  end\n", rtlil, re.DOTALL)
    return {name: int(value) for name, value in re.findall(r"parameter \\(\w+) (\d+)\n", cell)}


@pytest.mark.parametrize("board", [nano_9k, nano_20k], ids=lambda board: board.name)
def test_the_pll_is_legal_and_makes_five_times_the_pixel_clock(board):
    assert [mode.name for mode in board.modes()] == ["640x480", "800x600", "1024x768", "1280x720"]
    lowest, highest = OSCILLATOR_MHZ[board.name]
    for mode in board.modes():
        config = board.config(mode=mode)
        pll = pll_of(board, config)
        detector = 27 / (pll["IDIV_SEL"] + 1)
        output = detector * (pll["FBDIV_SEL"] + 1)
        assert detector >= 3 and pll["FBDIV_SEL"] < 64
        assert lowest <= output * pll["ODIV_SEL"] <= highest
        assert output * 1e6 / 5 == pytest.approx(config.clock_hz)
        assert config.clock_hz == pytest.approx(mode.pixel_hz, rel=0.005)


def test_parallel_video_gets_as_near_a_pixel_clock():
    board = replace(nano_9k, video=Vga(red="32", green="28", blue="29", hsync="30", vsync="31"))
    pll = pll_of(board, board.config())
    assert (
        27e6 * (pll["FBDIV_SEL"] + 1) / (pll["IDIV_SEL"] + 1) / 5
        == board.config().clock_hz
        == 25.2e6
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"video": Dvi(blue="71", green="73", red="75", clock="69")}, "video_blue takes two pins"),
        ({"usb": Usb(dp="27", dn="28")}, "USB needs a PLL besides"),
        ({"flash_mhz": 62}, "leave it out"),
        ({"pins_1v8": 3}, "write pins as text"),
        ({"pins_1v8": "3,4"}, "'3,4' is not a pin's name"),
        ({"platform": type("Small", (TangNano20kPlatform,), {"family": "GW1N-1"})}, "GW1N-9C, "),
    ],
)
def test_a_mistake_in_a_board_is_refused(changes, message):
    with pytest.raises(LifeboardError, match=message):
        replace(nano_9k, **changes)


def blocks(*contents):
    """A design of block RAMs. Each is given as its width and its words; word 0 is in the lowest
    bits of INIT_RAM_00, as in Yosys's brams_map.v."""
    cells = {"lut": {"parameters": {"INIT": "0110"}}}
    for number, (width, words) in enumerate(contents):
        row = 288 if width % 9 == 0 else 256
        bits = sum(word << width * address for address, word in enumerate(words))
        rows = {f"INIT_RAM_{n:02X}": f"{(bits >> row * n) % 2**row:0{row}b}" for n in range(64)}
        cells[f"ram{number}"] = {"parameters": rows | {"BIT_WIDTH": f"{width:032b}"}}
    return {"modules": {"top": {"cells": cells}}}


MARKER = netlist.marker(nano_9k.config("explore"))
ROM = bytes(reversed(MARKER))
LAYOUTS = {
    "bytes": lambda rom: [(9, rom[2048:]), (9, b"another"), (9, rom[:2048])],
    "nibbles": lambda rom: [(4, [b >> 4 for b in rom]), (4, [b & 15 for b in rom])],
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_pattern_takes_the_marker_s_place_however_the_rom_is_cut(layout):
    design = blocks(*layout(MARKER))
    swap_rom(design, Swap(MARKER, ROM))
    assert design == blocks(*layout(ROM))


def test_a_marker_that_is_missing_in_part_or_is_there_twice_is_noticed():
    whole = LAYOUTS["nibbles"](MARKER)
    for contents in ([], whole[:1], whole * 2):
        with pytest.raises(LifeboardError, match="did not go into"):
            swap_rom(blocks(*contents), Swap(MARKER, ROM))


def test_without_the_extra_build_and_doctor_say_how_to_install_it(monkeypatch, tmp_path):
    version = metadata.version

    def without_gowin(name):
        return version("absent" if "gowin" in name or name == "apycula" else name)

    monkeypatch.setattr(metadata, "version", without_gowin)
    monkeypatch.setattr(yowasp, "try_out", lambda tools, progress: "ready")
    monkeypatch.chdir(tmp_path)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    (requirement,) = project["optional-dependencies"]["gowin"]
    for line, status in [("build tang-nano-9k", 1), ("doctor tang-nano-20k", 1), ("doctor", 0)]:
        result = CliRunner().invoke(main, line.split())
        assert result.exit_code == status
        assert sys.executable in result.output and f"-m pip install {requirement}" in result.output


def check_as_the_programmer_does(name, lines):
    """By openFPGALoader's fsparser.cpp and gowin.cpp. The command 0x06 must give the chip's ID, and
    0x0A the sum of the frames' 16-bit words. Frames follow 0x3B, and end with 64 other bits."""
    chip_id, count, padding = (0x1100481B, 712, 4) if "9k" in name else (0x81B, 1342, 0)
    places = {int(line[:8], 2): n for n, line in enumerate(lines) if len(line) <= 64}
    frames = "".join(line[padding:-64] for line in lines[places[0x3B] + 1 :][:count])
    total = sum(int(frames[start : start + 16], 2) for start in range(0, len(frames), 16))
    assert int(lines[places[0x06]][-32:], 2) == chip_id
    assert int(lines[places[0x0A]][-32:], 2) == total % 2**16


def read_back(die, path):
    """The packed file's fuses, by tile."""
    fuses = import_module("apycula.bslib").read_bitstream(path)[0]
    return import_module("apycula.chipdb").tile_bitmap(apycula.database(die), fuses, empty=True)


def bank_voltages(die, tiles):
    """For each bank, the voltages that its fuses stand for. 2.5 and 3.3 V have the same ones."""
    database, names = apycula.database(die), import_module("apycula.attrids")
    codes = {
        volts: database.logicinfo["IOB"][names.iob_attrids["BANK_VCCIO"], names.iob_attrvals[volts]]
        for volts in ("1.2", "1.5", "1.8", "2.5", "3.3")
    }
    found = {}
    for bank, tile in database.bank_tiles.items():
        table = database.longval[database[tile].ttyp]["BANK"]
        rows = {key[1]: fuses for key, fuses in table.items() if key[0] == bank and not key[2]}
        every = set().union(*(rows[code] for code in codes.values()))
        blown = {(row, column) for row, column in every if tiles[tile][row][column]}
        found[bank] = [volts for volts, code in codes.items() if rows[code] == blown]
    return found


def high_speed_clock_fuses(die, tiles, routed):
    """Those of HCLK's switches that are set, and those that the routed design's switches need."""
    switches, blown, needed = apycula.database(die).hclk_pips, set(), set()
    for (y, x), sinks in switches.items():
        for sink, sources in sinks.items():
            for source, fuses in sources.items():
                blown |= {(y, x, *fuse) for fuse in fuses if tiles[y, x][fuse[0]][fuse[1]]}
                if f"X{x}Y{y}/{sink}/{source};" in routed:
                    needed |= {(y, x, *fuse) for fuse in fuses}
    return blown, needed


# Only the 9K's bank 3, which has the LEDs and the buttons, is at 1.8 V: see boards/tang_nano.py.
LOW, HIGH = ["1.5", "1.8"], ["2.5", "3.3"]
BANKS = {
    "tang-nano-9k": {0: HIGH, 1: HIGH, 2: HIGH, 3: LOW},
    "tang-nano-20k": dict.fromkeys(range(8), HIGH),
}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        pytest.param(
            name,
            options,
            marks=pytest.mark.slow if "9k" in name and "lab" in options else pytest.mark.long,
        )
        for name in BANKS
        for preset in ("lab", "explore")
        for options in (f"--preset {preset}", f"--preset {preset} --mouse serial")
    ],
)
def test_a_build_meets_timing_and_its_file_has_the_board_s_voltages(name, options, tmp_path):
    need_gowin()
    result = CliRunner().invoke(main, ["build", name, *options.split(), "--out", str(tmp_path)])
    assert result.exit_code == 0, result.output
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["clocks"]["pixel"]["fmax_mhz"] >= report["clocks"]["pixel"]["mhz"] == 25.2
    assert report["untimed_clocks"] == {"shift": 126} and "cannot time" in result.output

    path = tmp_path / "lifeboard.fs"
    die = BOARDS[name].chip.device
    tiles = read_back(die, path)
    assert bank_voltages(die, tiles) == BANKS[name]
    routed = (tmp_path / "routed.json").read_text()
    blown, needed = high_speed_clock_fuses(die, tiles, routed)
    assert blown == needed != set()
    cells = (cell["parameters"] for cell in json.loads(routed)["modules"]["top"]["cells"].values())
    heads = {int(each["RAW_ALU_LUT"], 2) for each in cells if each.get("CIN_NETTYPE") == "LOGIC"}
    assert heads == {0x000A}  # It ignores the neighbour's carry: YosysHQ/nextpnr, pull 1800.

    lines = path.read_text().splitlines(keepends=True)
    check_as_the_programmer_does(name, [line.strip() for line in lines])
    for lost in (1, 2, 100):
        path.write_text("".join(lines[:-lost]))
        with pytest.raises(LifeboardError, match="only a part"):
            check_whole("gowin_pack", path)


@pytest.mark.slow
def test_a_swapped_pattern_gives_the_same_file_as_a_full_build(tmp_path, monkeypatch):
    need_gowin()
    config, recipe = nano_9k.config(), shipped_recipe(nano_9k, "lab")
    rom = rom_image(config, Grid.soup(40, 32, seed=1))
    with_pattern = netlist.elaborate(nano_9k, config, rom)
    placed = place.place_netlist(nano_9k, with_pattern, recipe, silent)
    full = build.pack(nano_9k, placed, None)["lifeboard.fs"]

    empty = built(nano_9k, bytes(len(rom)), tmp_path).read_bytes()
    monkeypatch.setattr(yowasp, "run", lambda tool, *_, **__: pytest.fail(f"{tool} ran again"))
    swapped = built(nano_9k, rom, tmp_path).read_bytes()
    assert (swapped == full, swapped == empty) == (True, False)  # Not a diff of 3 MB.


@pytest.mark.slow
def test_a_failure_of_the_packer_is_one_message(tmp_path):
    need_gowin()
    with pytest.raises(LifeboardError, match=r"gowin_pack failed in .*\n.*absent\.json"):
        apycula.pack("GW1N-9C", {}, "absent.json", "out.fs", tmp_path)
