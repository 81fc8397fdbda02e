# amaranth: UnusedElaboratable=no
"""Starts the design on the back end of one's choice."""

from pathlib import Path
from random import Random
from typing import Literal

from lifeboard.hdl.config import Config
from lifeboard.hdl.own_blocks import OURS, OwnBlocks
from lifeboard.hdl.rom import rom_image
from lifeboard.hdl.top import Lifeboard
from lifeboard.mif.grid import Grid
from lifeboard.mif.progress import Progress, silent
from lifeboard.sim.backends.compiled import Compiled
from lifeboard.sim.backends.interface import Backend, Clocks
from lifeboard.sim.backends.interpreted import Interpreted
from lifeboard.sim.backends.program import Program
from lifeboard.sim.backends.verilated import Library, Verilated, verilate
from lifeboard.sim.compiler import compile_design
from lifeboard.sim.models.cables import cables_for

BackendChoice = Literal["compiled", "verilator", "amaranth"] | Program | Library


def compile_lifeboard(
    config: Config,
    own: OwnBlocks = OURS,
    *,
    verilator: bool = False,
    trace: str | None = None,
    progress: Progress = silent,
) -> Program | Library:
    """The design, compiled for any start pattern."""
    design = Lifeboard(config, own=own)
    if not verilator:
        cables, clocks = cables_for(design), clocks_of(design)
        return compile_design(design, beside=cables, clocks=clocks, trace=trace, progress=progress)
    if design.start_rom:  # Yosys would optimise an empty one away.
        design = Lifeboard(config, Random(0).randbytes(len(design.start_rom)), own=own)
    return verilate(design, progress=progress, beside=cables_for(design))


def clocks_of(design: Lifeboard) -> Clocks:
    return Clocks(design.clocks["clock"], design.clocks.get("core_clock"))


def pans(design: Lifeboard) -> bool:
    """Whether its picture is a view of a larger world, which the mouse moves and zooms."""
    return "view" in design.signature.members


def has_link(design: Lifeboard) -> bool:
    """Whether a computer can read and load its world. Any other link takes only a mouse."""
    return pans(design) and bool(design.baud)


def start(
    compiled: Program | Library, clocks: Clocks, rom: bytes = b"", vcd: Path | None = None
) -> Backend:
    if isinstance(compiled, Program):
        return Compiled(compiled, clocks, rom, vcd)
    if vcd:
        raise ValueError("Verilator's harness writes no waveform")
    return Verilated(compiled, clocks, rom)


def power_on(
    config: Config,
    pattern: Grid | None,
    backend: BackendChoice,
    *,
    generation: int = 0,
    own: OwnBlocks = OURS,
    vcd: Path | None = None,
    vcd_only: str = "",
    progress: Progress = silent,
) -> Backend:
    """Lifeboard at time zero."""
    design = Lifeboard(config, rom_image(config, pattern, generation) if pattern else None, own=own)
    if backend == "amaranth":
        return Interpreted(design, clocks_of(design), vcd, vcd_only, cables_for(design))
    if backend in ("compiled", "verilator"):
        verilator, trace = backend == "verilator", vcd_only if vcd else None
        backend = compile_lifeboard(
            config, own, verilator=verilator, trace=trace, progress=progress
        )
    if not isinstance(backend, Program | Library):
        raise ValueError(f"there is no back end called {backend!r}")
    rom = design.start_rom or b""
    keeps_own_rom = not pattern and backend.rom_size != len(rom)  # As exported Verilog does.
    return start(backend, clocks_of(design), b"" if keeps_own_rom else rom, vcd)
