"""The software model, on bounded grids and on the endless plane, against Golly."""

import pytest

from lifeboard.mif import formats, library
from lifeboard.mif.errors import LifeboardError
from lifeboard.mif.evolve import evolve
from lifeboard.mif.grid import Grid
from lifeboard.mif.model import advance, iteration
from lifeboard.mif.pattern import Pattern
from lifeboard.mif.rule import LIFE, NAMED_RULES, Edges, Rule
from support.golly import golly, golly_file
from support.patterns import GLIDER, picture

RULES = [*NAMED_RULES.values(), Rule.parse("B18/S08"), Rule.parse("B/S")]


@pytest.mark.parametrize("edges", Edges)
@pytest.mark.parametrize("rule", RULES, ids=str)
def test_the_model_equals_golly(rule, edges):
    for seed, size in enumerate([(40, 32), (7, 5), (2, 9), (1, 1), (63, 6), (64, 6), (129, 6)]):
        soup = Grid.soup(*size, seed)
        assert advance(soup, 25, rule, edges) == golly(soup, 25, rule, edges)


@pytest.mark.parametrize("edges", Edges)
@pytest.mark.parametrize("rule", RULES, ids=str)
def test_the_plain_iteration_equals_the_fast_one(rule, edges):
    for seed, (width, height) in enumerate([(17, 11), (2, 2), (1, 4), (1, 1)]):
        soup = Grid.soup(width, height, seed)
        after = [[None] * width for _ in range(height)]
        iteration(soup.cells.tolist(), after, rule, edges)
        assert after == advance(soup, 1, rule, edges).cells.tolist()


def on_the_plane(pattern):
    left, top = pattern.origin
    return {(x + left, y + top) for x, y in pattern.grid.live()}


@pytest.mark.parametrize("rule", [LIFE, Rule.parse("B2/S"), Rule.parse("B1/S1")], ids=str)
@pytest.mark.parametrize("gap", [1, 31, 32, 33, 34, 70])
def test_an_unbounded_pattern_evolves_as_in_golly(tmp_path, rule, gap):
    """Two soups, about as far apart as can be cut out, in rules that spread at full speed."""
    soup = Grid.soup(6, 6, gap).live() | {(0, 0), (5, 5)}
    cells = soup | {(x + 5 + gap, y + gap // 2) for x, y in soup}
    pattern = Pattern(Grid.from_live(90, 50, cells), rule, position=(-7, 3))
    formats.write(tmp_path / "in.rle", pattern)
    after = evolve(pattern, 50)
    assert on_the_plane(after) == golly_file(tmp_path / "in.rle", 50)
    assert (after.edges, after.generation) == (None, 50)


def test_a_spaceship_takes_no_time_to_go_far():
    after = evolve(Pattern(GLIDER, position=(0, 0), generation=7), 4 * 10**8)
    assert (after.grid, after.position, after.generation) == (GLIDER, (10**8,) * 2, 4 * 10**8 + 7)


def test_a_bounded_cycle_is_skipped_exactly():
    gun = library.initial()
    assert evolve(gun, 10**12).grid == golly(gun.grid, 60 + 10**12 % 60)


def test_a_pattern_that_dies_is_empty():
    assert evolve(Pattern(picture("OO")), 10**9).size == (0, 0)


def test_growth_past_the_limit_is_refused():
    corners = Grid.from_live(4120, 4120, [(0, 0), (4119, 4119)])
    with pytest.raises(LifeboardError, match=r"generation 16.*--grid"):
        evolve(Pattern(corners, Rule.parse("B1/S")), 100)
