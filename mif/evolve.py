"""Advancing a pattern by any number of generations, on its own grid or on the endless plane."""

from dataclasses import replace

import numpy as np

from lifeboard.mif.errors import LifeboardError
from lifeboard.mif.formats.scan import Ints
from lifeboard.mif.grid import Grid
from lifeboard.mif.limits import MAX_CELLS, MAX_COORDINATE, check_size
from lifeboard.mif.model import advance, check_forwards
from lifeboard.mif.pattern import Pattern
from lifeboard.mif.progress import Progress, silent

STRIDE = 16  # Generations between looks at the pattern.


def evolve(pattern: Pattern, generations: int, progress: Progress = silent) -> Pattern:
    """An unbounded pattern comes back trimmed to its live cells, and knows where they are."""
    check_forwards(generations)
    goal = pattern.generation + generations
    now = landmark = replace(pattern, frame=None)
    while now.generation < goal:
        progress(f"Generation {now.generation:,} of {goal:,}")
        now = _leap(now, min(STRIDE, goal - now.generation))
        # Brent's cycle finding: compare with a landmark that moves up whenever the time doubles.
        if now.grid == landmark.grid:
            now = _repeat(landmark, now, goal)
        if now.generation - pattern.generation >= 2 * (landmark.generation - pattern.generation):
            landmark = now
    if now.position and max(map(abs, now.position)) > MAX_COORDINATE:
        return replace(now, position=None)
    return now


def _repeat(before: Pattern, now: Pattern, goal: int) -> Pattern:
    """Skips the whole periods that are left. A spaceship moves as far in each."""
    period = now.generation - before.generation
    laps = (goal - now.generation) // period
    x, y = (new + laps * (new - old) for old, new in zip(before.origin, now.origin, strict=True))
    position = None if now.edges else (x, y)
    return replace(now, generation=now.generation + laps * period, position=position)


def _leap(pattern: Pattern, generations: int) -> Pattern:
    """So many generations, or fewer if that many would take too much room."""
    if pattern.edges:
        grid = advance(pattern.grid, generations, pattern.rule, pattern.edges)
        return replace(pattern, grid=grid, generation=pattern.generation + generations)

    if (pattern.grid.width + 2 * STRIDE) * (pattern.grid.height + 2 * STRIDE) > 2 * MAX_CELLS:
        generations = 1  # A margin round a very thin pattern would dwarf it.
    cells = pattern.grid.cells
    columns, rows = (_within_reach(cells.max(axis=axis, initial=0), generations) for axis in (0, 1))
    near = np.pad(cells, generations).take(rows, axis=0).take(columns, axis=1)
    after = advance(Grid(near), generations, pattern.rule)
    pattern = replace(pattern, generation=pattern.generation + generations)
    left, top, width, height = after.box()
    if not width:
        return replace(pattern, grid=Grid.from_live(0, 0), position=(0, 0))

    xs, ys = columns[left : left + width], rows[top : top + height]
    x, y = int(xs[0]), int(ys[0])
    size = int(xs[-1]) - x + 1, int(ys[-1]) - y + 1
    try:
        check_size(*size)
    except LifeboardError as error:
        raise LifeboardError(
            f"by generation {pattern.generation:,} the pattern is too large: {error}; "
            "bound it with --grid"
        ) from error
    cells = np.pad(after.cells[top : top + height, left : left + width], (0, 1))
    for axis, kept in (1, xs - x), (0, ys - y):
        source = np.full(kept[-1] + 1, -1)  # What was cut out comes back as the dead last one.
        source[kept] = range(len(kept))
        cells = cells.take(source, axis=axis)
    position = pattern.origin[0] + x - generations, pattern.origin[1] + y - generations
    return replace(pattern, grid=Grid(cells), position=position)


def _within_reach(occupied: Ints, reach: int) -> Ints:
    """The rows or columns that life can reach, numbered from `reach` before the first.

    The others can be cut out: what lies on either side of a cut cannot meet in time.
    """
    total = np.cumsum(np.pad(occupied, (2 * reach + 1, 2 * reach)), dtype=np.int32)
    return np.flatnonzero(total[2 * reach + 1 :] > total[: -2 * reach - 1])
