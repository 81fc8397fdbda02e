"""Synthesises, places and routes, with a marker in the start-pattern ROM, and keeps the result.

A cache key is a digest of all that the tool reads: the netlist, which stands for the sources and
the parameters, then the constraints, the options and the tool's version.
"""

import inspect
import json
import os
import re
import shutil
import time
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lifeboard.boards.description.board import Board
from lifeboard.boards.family.chip import FILLER, Recipe
from lifeboard.boards.family.clocks import Setting
from lifeboard.boards.flow.netlist import Netlist, elaborate, marker
from lifeboard.boards.flow.recipe import without_twins, yosys_script
from lifeboard.boards.flow.timing import ClockTiming, clock_nets, read_timing
from lifeboard.hdl.config import Config
from lifeboard.hdl.own_blocks import OURS, OwnBlocks
from lifeboard.mif.errors import LifeboardError
from lifeboard.mif.progress import Progress, silent
from lifeboard.toolchain import yowasp
from lifeboard.toolchain.cache import cached

CORE_MARGIN = 1.03  # A core clock that is chosen after routing stays so far below its limit.


@dataclass(frozen=True, kw_only=True)
class Placed:
    folder: Path  # In the cache, with yosys.log, nextpnr.log and nextpnr's own timing.json.
    seed: int
    clocks: dict[str, ClockTiming]
    untimed_mhz: dict[str, float]  # The clocks of which nextpnr has no model.
    utilisation: dict[str, list[int]]  # Used and available.
    seconds: float  # The CPU time that synthesis and this seed took, when they ran.
    # The core PLL's setting in the placed design, and the one that the bitstream is to have.
    retuning: tuple[Setting, Setting] | None = None

    @property
    def slowest(self) -> str:
        return min(self.clocks, key=lambda name: self.clocks[name].fmax_mhz / self.clocks[name].mhz)

    @property
    def margin(self) -> float:
        """1 or more if every clock meets timing."""
        return self.clocks[self.slowest].fmax_mhz / self.clocks[self.slowest].mhz

    @property
    def verdict(self) -> str:
        clock = self.clocks[self.slowest]
        return f"the {self.slowest} clock reaches {clock.fmax_mhz:.2f} of {clock.mhz:g} MHz"


class _TooTight(LifeboardError):
    """The chip has enough of everything, but with this seed the cells did not all find a place."""


def place(
    board: Board,
    config: Config,
    recipe: Recipe,
    *,
    own: OwnBlocks = OURS,
    progress: Progress = silent,
) -> Placed:
    """The first of the recipe's seeds that meets timing."""
    board.open_family.check_installed()
    progress("Elaborating")
    netlist = elaborate(board, config, marker(config), own)
    return place_netlist(board, netlist, recipe, progress)


def place_netlist(board: Board, netlist: Netlist, recipe: Recipe, progress: Progress) -> Placed:
    synthesised = synthesise(board, netlist, recipe, progress)
    misses: list[Placed] = []
    for seed in recipe.seeds:
        try:
            placed = _place_seed(board, netlist, synthesised, recipe, seed, progress)
        except _TooTight:
            if seed == recipe.seeds[-1] and not misses:
                raise
            progress(f"Seed {seed} finds no room for every cell")
            continue
        if netlist.slowest_core_hz:
            placed = _choose_core_clock(board, netlist, placed, netlist.slowest_core_hz)
        if placed.margin >= 1:
            return placed
        progress(f"Seed {seed} misses timing: {placed.verdict}")
        misses.append(placed)
    best = max(misses, key=lambda miss: miss.margin)
    raise LifeboardError(
        f"the design misses timing on {board.name} with each of {len(recipe.seeds)} seeds; "
        f"at best, {best.verdict}. The slowest path is in {best.folder / 'nextpnr.log'}"
    )


def _choose_core_clock(board: Board, netlist: Netlist, placed: Placed, least_hz: float) -> Placed:
    """The fastest that this routing allows, up to the one that it was routed for."""
    routed_for, limit = netlist.clocks.core_pll, placed.clocks["core"].fmax_mhz
    assert routed_for
    most_hz = min(routed_for.hz, max(least_hz, 1e6 * limit / CORE_MARGIN))
    chosen = board.open_family.fastest_core_pll(routed_for, most_hz)
    clocks = placed.clocks | {"core": ClockTiming(chosen.hz / 1e6, limit)}
    return replace(placed, clocks=clocks, retuning=(routed_for, chosen))


def synthesise(board: Board, netlist: Netlist, recipe: Recipe, progress: Progress) -> Path:
    """The folder that holds top.json and yosys.log."""
    script = yosys_script(board.open_family.tools.synth, recipe)
    rtlil = without_twins(netlist.rtlil, recipe)

    def make(folder: Path) -> None:
        yowasp.prepare("yosys", progress)
        progress("Synthesising")
        start = _tool_seconds()
        (folder / "top.il").write_bytes(rtlil.encode())
        (folder / "top.ys").write_bytes(script.encode())
        outputs = ["top.json", "yosys.log"]
        yowasp.run("yosys", ["-q", "-l", "yosys.log", "top.ys"], folder, outputs=outputs)
        (folder / "seconds.json").write_text(json.dumps(_tool_seconds() - start))

    return cached("synthesised", [rtlil, script, yowasp.version("yosys")], make)


def _place_seed(
    board: Board,
    netlist: Netlist,
    synthesised: Path,
    recipe: Recipe,
    seed: int,
    progress: Progress,
) -> Placed:
    family = board.open_family
    tools, clocks = family.tools, netlist.clocks
    rates = {name: hz for name, hz in clocks.by_name.items() if name not in family.untimed_clocks}
    options = [
        *(*family.place_options(clocks), *recipe.place, "--seed", str(seed), "--timing-allow-fail"),
        *("--json", "top.json", *tools.file_options),
        *("--report", "timing.json", "-q", "-l", "nextpnr.log"),
    ]

    def make(folder: Path) -> None:
        yowasp.prepare(tools.placer, progress)
        progress(f"Placing and routing with seed {seed}")
        start = _tool_seconds()
        for name in ("top.json", "yosys.log"):
            shutil.copyfile(synthesised / name, folder / name)
        if recipe.floorplan:
            pinned = _read_json(folder / "top.json")
            recipe.floorplan(pinned)
            (folder / "top.json").write_text(json.dumps(pinned))
        (folder / tools.constraints).write_bytes(netlist.constraints.encode())
        outputs = [tools.placed, "timing.json", "nextpnr.log"]
        try:
            yowasp.run(tools.placer, options, folder, outputs=outputs)
        except LifeboardError:
            _refuse_if_too_large(board, folder / "nextpnr.log")
            raise
        design = _read_json(folder / "top.json")
        nets = clock_nets(design, rates)
        cells = design["modules"]["top"]["cells"].values()
        idle = Counter(cell["attributes"].get(FILLER) for cell in cells)
        (folder / "top.json").unlink()
        seconds = _tool_seconds() - start + _read_json(synthesised / "seconds.json")
        run = {"clock_nets": nets, "seconds": seconds, "idle": idle}
        (folder / "run.json").write_text(json.dumps(run))

    inputs = [synthesised.name, netlist.constraints, *options, yowasp.version(tools.placer)]
    if recipe.floorplan:
        sources = sorted(Path(inspect.getfile(recipe.floorplan.func)).parent.glob("*.py"))
        inputs.append(f"{recipe.floorplan.func.__name__}{recipe.floorplan.args}")
        inputs += [source.read_text(encoding="utf-8") for source in sources]
    folder = cached("placed", inputs, make)
    run, report = _read_json(folder / "run.json"), _read_json(folder / "timing.json")
    return Placed(
        folder=folder,
        seed=seed,
        clocks=read_timing(report, run["clock_nets"], rates),
        untimed_mhz={name: hz / 1e6 for name, hz in clocks.by_name.items() if name not in rates},
        utilisation={
            resource: [count["used"] - run["idle"].get(resource, 0), count["available"]]
            for resource, count in report["utilization"].items()
            if count["used"] and count["available"]  # A cell that shares another's place has none.
        },
        seconds=run["seconds"],
    )


def _refuse_if_too_large(board: Board, log: Path) -> None:
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    for resource, used, available in re.findall(r"(\w+): +(\d+)/ *(\d+) +\d+%", text):
        if int(used) > int(available):
            raise LifeboardError(
                f"the design does not fit {board.name}: it needs {used} {resource}, "
                f"and the {board.chip.name} has {available}. See {log}"
            )
    if "Unable to find legal placement" in text:
        raise _TooTight(
            f"the design is too near the {board.chip.name}'s size to be placed. See {log}"
        )


def _tool_seconds() -> float:
    """The CPU time of our child processes, which other work does not inflate. Windows hides it."""
    times = os.times()
    return time.monotonic() if os.name == "nt" else times.children_user + times.children_system


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
