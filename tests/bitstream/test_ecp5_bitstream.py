"""The files that `lifeboard build` hands over for the ECP5 boards, run on the chip's balls."""

import json

import pytest
from bitstream import explorer
from bitstream.build import build
from bitstream.desk import START, Desk, check_cells, check_sitting
from bitstream.ecp5 import flips
from bitstream.ecp5.configuration import Unmodelled
from bitstream.ecp5.unpack import clock_rates, configure, unpack
from bitstream.ecp5_boards import ECP5_BOARDS
from bitstream.receiver import Receiver

from lifeboard.boards.catalog import BOARDS
from lifeboard.boards.flow import place
from lifeboard.mif.errors import LifeboardError
from lifeboard.mif.grid import Grid
from lifeboard.toolchain import yowasp

slow, long = pytest.mark.slow, pytest.mark.long
CI_BOARD = "ulx3s-25f"


def built(board, start, folder, *options):
    return unpack(build(board, start, folder, *options) / "lifeboard.bit", folder)


def chip_on(board, text, read=configure):
    circuit, device = ECP5_BOARDS[board]
    oscillator = dict(oscillator_pin=circuit.OSCILLATOR, oscillator_hz=circuit.OSCILLATOR_HZ)
    return read(text, device=device, package=circuit.PACKAGE, **oscillator)


def desk_with(board, chip):
    circuit, _ = ECP5_BOARDS[board]
    return Desk(circuit(chip), Receiver(chip.tick_hz))


def kinds_of_ram(chip):
    kinds = set()
    for ram in chip.rams:
        kinds |= {f"{ram.widths[port]} bits" for port in ram.reads}
        kinds |= {"output register" for port in ram.reads if ram.registered[port]}
        kinds |= {"true dual port"} if ram.writes and len(ram.reads) == 2 else set()
    return kinds


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return built(CI_BOARD, START, tmp_path_factory.mktemp("lab"))


@slow
def test_the_ecp5_lab_bitstream_shows_its_pattern_takes_a_click_and_advances(lab):
    chip = chip_on(CI_BOARD, lab)
    assert "true dual port" in kinds_of_ram(chip)
    with desk_with(CI_BOARD, chip) as desk:
        check_sitting(desk)


@long
@pytest.mark.parametrize("board", ["ulx3s-45f", "ulx3s-85f", "icepi-zero"])
def test_the_lab_bitstream_of_another_ecp5_board(board, tmp_path):
    """Each size of chip has a clock tree of its own, and the Icepi Zero has other pads."""
    with desk_with(board, chip_on(board, built(board, START, tmp_path))) as desk:
        check_sitting(desk)


@long
@pytest.mark.parametrize(
    ("board", "preset", "grid", "ram"),
    [
        ("ulx3s-12f", "explore", None, {"18 bits", "36 bits"}),
        # With our floorplan, the RAM that we instantiate, and a PLL that is set after routing.
        ("ulx3s-25f", "turbo", None, {"18 bits", "output register"}),
    ],
    ids=["12f-explore", "25f-turbo"],
)
def test_a_larger_ecp5_bitstream_takes_a_click_and_advances(board, preset, grid, ram, tmp_path):
    config = BOARDS[board].config(preset, grid=grid)
    options = "--preset", preset, "--grid", f"{config.width}x{config.height}"
    chip = chip_on(board, built(board, explorer.start_pattern(config), tmp_path, *options))
    assert ram <= kinds_of_ram(chip)
    if config.core_hz:
        report = json.loads((tmp_path / "report.json").read_bytes())
        assert chip.core_hz == pytest.approx(1e6 * report["clocks"]["core"]["mhz"])
    with desk_with(board, chip) as desk:
        explorer.check_sitting(desk, config)


@pytest.mark.parametrize(
    ("board", "mouse", "fixed_mhz"),
    [
        pytest.param("ulx3s-12f", "ps2", [25, 125], marks=long),
        pytest.param("ulx3s-12f", "usb", [25, 60, 125], marks=slow),
        pytest.param("icepi-zero", "usb", [25.2, 60, 126], marks=long),
    ],
)
def test_a_slow_routing_lowers_the_core_clock_of_an_ecp5_bitstream_and_no_other(
    board, mouse, fixed_mhz, tmp_path, monkeypatch
):
    monkeypatch.setattr(place, "CORE_MARGIN", 1.25)
    text = built(board, START, tmp_path, "--preset", "turbo", "--mouse", mouse)
    core = json.loads((tmp_path / "report.json").read_bytes())["clocks"]["core"]
    assert core["mhz"] * 1.25 <= core["fmax_mhz"] < 200 * 1.25
    expected = [1e6 * mhz for mhz in sorted([*fixed_mhz, core["mhz"]])]
    assert chip_on(board, text, clock_rates) == pytest.approx(expected)


@long
def test_a_swapped_pattern_changes_an_ecp5_bitstream_in_its_cells_alone(lab, tmp_path):
    other = Grid.soup(40, 32, seed=7)
    swapped = built(CI_BOARD, other, tmp_path)
    assert len(flips.differences(lab, swapped)) == (START.cells != other.cells).sum()
    with desk_with(CI_BOARD, chip_on(CI_BOARD, swapped)) as desk:
        check_cells(desk.wait(4), other)


def failure(lab, flipped, folder):
    """Packs a text with one wrong bit, and gives what the test of `lab` finds in that file."""
    (folder / "flipped.config").write_text(flipped, encoding="utf-8")
    files = ["flipped.config", "flipped.bit"]
    yowasp.run("ecppack", ["--compress", *files], folder, outputs=files[1:])
    text = unpack(folder / "flipped.bit", folder)
    assert len(flips.differences(lab, text)) == 1
    try:
        chip = chip_on(CI_BOARD, text)
    except Unmodelled as error:
        return error
    with desk_with(CI_BOARD, chip) as desk:
        try:
            check_sitting(desk)
        except (AssertionError, LifeboardError) as error:
            return error
    return None


@slow
def test_one_flipped_bit_in_a_lut_fails_an_ecp5_bitstream(lab, tmp_path):
    """A design may never meet some entries of a table, so they are tried until one shows."""
    found = (failure(lab, each, tmp_path) for each in flips.in_a_lut(lab, chip_on(CI_BOARD, lab)))
    assert "cells are wrong" in str(next(filter(None, found), "no entry matters"))


@slow
def test_one_flipped_bit_in_a_route_fails_an_ecp5_bitstream(lab, tmp_path):
    flipped = flips.in_a_route(lab, chip_on(CI_BOARD, lab))
    assert "which no known cell drives" in str(failure(lab, flipped, tmp_path))


@slow
def test_one_flipped_bit_in_a_ram_fails_an_ecp5_bitstream(lab, tmp_path):
    flipped = flips.in_a_ram(lab, chip_on(CI_BOARD, lab), START)
    assert str(failure(lab, flipped, tmp_path)).startswith("1 cells are wrong")


@slow
@pytest.mark.parametrize(
    ("tile", "line", "complaint"),
    [
        ("MIB_R13C4:MIB_DSP0", "enum: MULT18_0.MODE MULT18X18D", "MULT18_0.MODE"),
        ("R2C2:PLC2", "enum: CLK0.CLKMUX INV", "CLK0.CLKMUX INV"),
        ("MIB_R25C3:LMID_0", "enum: DCC_L0.MODE DCCA", "DCC_L0.MODE DCCA"),
        ("MIB_R50C2:PLL0_LL", "word: CLKOS_FPHASE 001", "CLKOS_FPHASE 001"),
        ("R2C2:PLC2", "unknown: F0B0", "F0B0"),
    ],
    ids=["multiplier", "falling-edge", "clock-gate", "phase", "nameless"],
)
def test_an_unknown_cell_or_setting_in_an_ecp5_bitstream_is_an_error(lab, tile, line, complaint):
    heading = f".tile {tile}\n"
    text = lab if heading in lab else lab + heading
    with pytest.raises(Unmodelled, match=complaint):
        chip_on(CI_BOARD, text.replace(heading, f"{heading}{line}\n"))
