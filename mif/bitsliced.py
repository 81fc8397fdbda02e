"""Life on 64 cells at a time: each bit of a word is a cell, and gates add the neighbours."""

from functools import reduce
from operator import and_, or_

import numpy as np
from numpy.typing import NDArray

from lifeboard.mif.rule import Rule

Words = NDArray[np.uint64]
_ONE, _LAST = np.uint64(1), np.uint64(63)


def advance_within_dead_edges(
    cells: NDArray[np.uint8], generations: int, rule: Rule
) -> NDArray[np.uint8]:
    height, width = cells.shape
    pitch = width // 64 + 1  # Words in a row. At least one dead cell parts it from the next.
    inside = np.tile(_pack(np.ones((1, width), np.uint8), pitch), height)
    world = np.zeros((height + 2) * pitch + 2, np.uint64)  # With a dead row and word at each end.
    rows, live = world[1:-1], world[1 + pitch : -1 - pitch]
    live[:] = _pack(cells, pitch)

    for _ in range(generations):
        left, right = rows << _ONE | world[:-2] >> _LAST, rows >> _ONE | world[2:] << _LAST
        ones, twos = _add(left, rows, right)
        bit0, carry = _add(ones[: -2 * pitch], ones[pitch:-pitch], ones[2 * pitch :])
        twos, fours = _add(twos[: -2 * pitch], twos[pitch:-pitch], twos[2 * pitch :])
        more_fours = twos & carry
        total = [bit0, twos ^ carry, fours ^ more_fours, fours & more_fours]  # Of all nine cells.
        live[:] = inside & _lives(live, total, rule)

    packed = live.astype("<u8").view(np.uint8).reshape(height, -1)
    return np.unpackbits(packed, axis=1, count=width, bitorder="little")


def _pack(cells: NDArray[np.uint8], pitch: int) -> Words:
    packed = np.zeros((len(cells), 8 * pitch), np.uint8)
    packed[:, : -(-cells.shape[1] // 8)] = np.packbits(cells, axis=1, bitorder="little")
    return packed.view("<u8").ravel()


def _add(a: Words, b: Words, c: Words) -> tuple[Words, Words]:
    """A full adder's sum and carry."""
    half = a ^ b
    return half ^ c, a & b | half & c


def _lives(live: Words, total: list[Words], rule: Rule) -> Words:
    levels = [(~bit, bit) for bit in total]

    def total_is(number: int) -> Words:
        return reduce(and_, (level[number >> n & 1] for n, level in enumerate(levels)))

    survival = {count + 1 for count in rule.survival}  # The total has the cell itself.
    cases = [total_is(number) for number in rule.birth & survival]
    cases += [total_is(number) & ~live for number in rule.birth - survival]
    cases += [total_is(number) & live for number in survival - rule.birth]
    return reduce(or_, cases) if cases else np.zeros_like(live)
