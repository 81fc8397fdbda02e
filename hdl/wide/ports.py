"""The ports of the streaming engine and its frame buffer.

Cells are stored eight to a byte, with the leftmost in bit 0, so the byte at (`column`, `row`) holds
the cells from x = 8 * column onwards.
"""

from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from lifeboard.hdl.lib.address import bytes_in_a_row
from lifeboard.hdl.lib.structs import Size


def byte_address(size: Size) -> dict[str, range]:
    return {"column": range(bytes_in_a_row(size[0])), "row": range(size[1])}


class Generations(enum.Enum, shape=2):
    """How far one pass through the engine advances the grid."""

    NONE = 0  # The grid is only copied.
    ONE = 1
    DEPTH = 2  # As many as the engine has stages.


class RuleConfig(data.Struct):
    """A rule and edges as signals. Bit n of `birth` and of `survival` stands for n neighbours."""

    birth: 9
    survival: 9
    torus: 1


class Pass(data.Struct):
    """Read all of page `source`, advance it, and write it to `target`, which may be the same."""

    source: 1
    target: 1
    generations: Generations
    rule: RuleConfig  # An engine that was built for one rule ignores this.


class ByteReply(data.Struct):
    cells: 8  # Meaningless after a write.
    tag: 2


class BytePort(wiring.Signature):
    """Reads and writes single bytes of either page. Seen from the side that asks.

    Each request gets one reply, in order, which repeats its `tag`. A write's reply says that the
    byte is in RAM. Cells past the grid's right edge are written as 0, and read as 0.
    """

    def __init__(self, size: Size) -> None:
        request = {"page": 1, **byte_address(size), "write": 1, "cells": 8, "tag": 2}
        super().__init__(
            {
                "requests": Out(stream.Signature(data.StructLayout(request))),
                "replies": In(stream.Signature(ByteReply, always_ready=True)),
            }
        )


class WordPort(wiring.Signature):
    """The engine's own port on the frame buffer, which never waits. Seen from the engine's side."""

    def __init__(self, *, word: int, columns: int, rows: int) -> None:
        access = {"valid": 1, "page": 1, "row": range(rows), "column": range(columns)}
        super().__init__(
            {
                "read": Out(data.StructLayout(access)),
                "read_data": In(word),
                "write": Out(data.StructLayout(access)),
                "write_data": Out(word),
            }
        )


class DatapathSignature(wiring.Signature):
    """A frame buffer with an engine attached. Seen from their side.

    Passes are carried out in order, and each sees the result of the one before. `done` pulses once
    for each, when its last word is in RAM. At most two may be outstanding.

    While a pass is outstanding, `bytes` may only read, and only from a page that no outstanding
    pass writes.
    """

    def __init__(self, size: Size) -> None:
        super().__init__(
            {"passes": In(stream.Signature(Pass)), "done": Out(1), "bytes": In(BytePort(size))}
        )


def engine_ports(words: wiring.Signature) -> dict[str, wiring.Member]:
    return {"passes": In(stream.Signature(Pass)), "done": Out(1), "words": Out(words)}
