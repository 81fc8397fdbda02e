"""Elaborates the design for a board, into the files that Yosys and nextpnr read."""

import hashlib
from dataclasses import dataclass
from typing import Any

from lifeboard.boards.description.board import Board
from lifeboard.boards.family.clocks import Clocks
from lifeboard.boards.flow.top import BoardTop
from lifeboard.hdl.config import Config
from lifeboard.hdl.own_blocks import OURS, OwnBlocks
from lifeboard.hdl.rom import rom_depth
from lifeboard.hdl.top import Lifeboard


@dataclass(frozen=True)
class Netlist:
    rtlil: str
    constraints: str  # The pins, in the family's own format.
    pins: dict[str, str]  # The same, by role.
    clocks: Clocks
    start_rom: bytes | None
    slowest_core_hz: float | None  # If the core clock may be chosen after routing.


def marker(config: Config) -> bytes:
    """What the start-pattern ROM holds while it is placed: noise, which is easy to find again."""
    return hashlib.shake_128(b"lifeboard").digest(rom_depth(config))


def elaborate(board: Board, config: Config, rom: bytes, own: OwnBlocks = OURS) -> Netlist:
    return around(board, Lifeboard(config, rom, own=own))


def around(board: Board, design: Any) -> Netlist:
    """The board's top level around any component that describes itself as `Lifeboard` does.

    The text names no source file or line, so it is the same on every computer, and so is the
    outcome of a seed.
    """
    platform = board.platform()
    platform.get_page_ram = board.open_family.page_ram
    top = BoardTop(board, design)
    files = platform.prepare(top, emit_src=False).files
    constraints = files[board.open_family.tools.constraints]
    return Netlist(
        files["top.il"], constraints, top.pins, top.clocks, design.start_rom, design.slowest_core_hz
    )
