"""The software model: the specification that the gateware is tested against."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lifeboard.mif.bitsliced import advance_within_dead_edges
from lifeboard.mif.errors import LifeboardError
from lifeboard.mif.grid import Grid
from lifeboard.mif.rule import LIFE, Edges, Rule

Cells = Sequence[Any] | np.ndarray  # Nested lists or an array of 0s and 1s, indexed [y][x].

NEIGHBOURS = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if (dx, dy) != (0, 0)]
_MARGIN = 16


def iteration(current: Cells, next: Cells, rule: Rule = LIFE, edges: Edges = Edges.DEAD) -> None:
    """Writes the generation after `current` into `next`."""
    rule, edges = Rule.parse(rule), Edges.parse(edges)
    height, width = len(current), len(current[0]) if len(current) else 0

    def cell(x: int, y: int) -> int:
        if edges is Edges.TORUS:
            return int(current[y % height][x % width])
        return int(current[y][x]) if 0 <= x < width and 0 <= y < height else 0

    for y in range(height):
        for x in range(width):
            count = sum(cell(x + dx, y + dy) for dx, dy in NEIGHBOURS)
            next[y][x] = int(count in (rule.survival if current[y][x] else rule.birth))


def advance(grid: Grid, generations: int = 1, rule: Rule = LIFE, edges: Edges = Edges.DEAD) -> Grid:
    """`iteration`, repeated, on whole arrays at a time."""
    check_forwards(generations)
    cells, rule, edges = grid.cells, Rule.parse(rule), Edges.parse(edges)
    if not cells.size:
        return grid
    if edges is Edges.DEAD:
        return Grid(advance_within_dead_edges(cells, generations, rule))
    # On a torus, a margin of n cells from the far sides stays true for n generations.
    for done in range(0, generations, _MARGIN):
        n = min(_MARGIN, generations - done)
        cells = advance_within_dead_edges(np.pad(cells, n, "wrap"), n, rule)[n:-n, n:-n]
    return Grid(cells)


def check_forwards(generations: int) -> None:
    if generations < 0:
        raise LifeboardError(f"Life runs only forwards, so not for {generations} generations")
