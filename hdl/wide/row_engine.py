"""The fastest engine, which takes a whole row in each clock.

    frame buffer -> stage -> stage -> ... -> stage -> frame buffer

With a lane for every column there is nothing to unpack, and a line buffer is one register. What
remains hard is distance: the lanes fill the chip, and a wire across it takes a whole clock. So the
cells never meet the logic that counts rows. Each group of lanes carries its own flag beside them.
"""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out, connect, flipped

from lifeboard.hdl.lib.delay import delayed, fell
from lifeboard.hdl.wide.fanout import NEARBY_LANES, choose, fan_out, groups_of
from lifeboard.hdl.wide.parameters import WideParameters
from lifeboard.hdl.wide.ports import Generations, engine_ports
from lifeboard.hdl.wide.reader import Reader
from lifeboard.hdl.wide.rule import WideRule, add_three


class RowStage(wiring.Component):
    """Takes a row every clock, and gives its next generation `parameters.stage_latency` later.

    `inside` says for each group of lanes that the row belongs to the grid. Any other row is dead.
    """

    def __init__(self, parameters: WideParameters) -> None:
        self._parameters, width = parameters, parameters.width
        super().__init__(
            {"row": In(width), "inside": In(len(groups_of(width))), "next": Out(width)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        width = self._parameters.width
        below = self.row
        middle = delayed(m, below)
        above = delayed(m, middle)

        # A row outside the grid stays dead if it has no neighbours. Clearing its sums is free,
        # because each sum's look-up table has an input to spare.
        inside = _each_lane(delayed(m, self.inside), width)
        ones, twos = (delayed(m, bits & inside) for bits in add_three(above, middle, below))

        m.submodules.rule = rule = WideRule(lanes=width, rule=self._parameters.rule)
        m.d.comb += [
            rule.columns.ones.eq(Cat(Const(0), ones)),
            rule.columns.twos.eq(Cat(Const(0), twos)),
            rule.alive.eq(above),  # By now the middle row has moved up.
            self.next.eq(delayed(m, rule.next)),
        ]
        return m


class RowEngine(wiring.Component):
    """Has the ports and the rules of `BeatEngine`, for dead edges and one rule.

    Each write sets out for the RAM `parameters.write_lead` clocks before its data is ready.
    """

    def __init__(self, parameters: WideParameters) -> None:
        self._parameters = parameters
        super().__init__(engine_ports(parameters.word_port))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.reader = reader = Reader(self._parameters)
        connect(m, flipped(self.passes), reader.passes)
        m.d.comb += self.words.read.eq(reader.read)
        # These two signals go a long way and are in no hurry, so each gets a clock to travel.
        m.d.comb += reader.done.eq(delayed(m, self.done, reset=True))
        self._compute(m, reader.read.valid, delayed(m, reader.job.generations))
        self._write(m, reader.read.valid, reader.job)
        return m

    def _compute(self, m: Module, reading: Value, wanted: Value) -> None:
        """Drives the write data, `parameters.turnaround` clocks after each read."""
        parameters, width = self._parameters, self._parameters.width
        inside = Cat(fan_out(m, reading, len(groups_of(width)), parameters.read_latency))
        # A board's floorplan finds the stages by these names, so synthesis must keep them.
        names = (f"generation{n}" for n in range(parameters.depth + 1))
        rows = [Signal(width, name=name, attrs={"keep": 1}) for name in names]
        # AND, since synthesis turns a choice of zero into a reset: see `dead_border`.
        m.d.comb += rows[0].eq(delayed(m, self.words.read_data[:width] & _each_lane(inside, width)))
        inside = delayed(m, inside)
        for n in range(parameters.depth):
            m.submodules[f"stage{n}"] = stage = RowStage(parameters)
            m.d.comb += [stage.row.eq(rows[n]), stage.inside.eq(inside), rows[n + 1].eq(stage.next)]
            inside = delayed(m, inside, parameters.stage_latency)

        # The result comes from one of three taps, so no stage has to let a grid through unchanged.
        # The last stage is far from the first two, and its row gets a clock just to travel.
        clocks = parameters.trip + 1
        near = delayed(m, choose(m, wanted == Generations.ONE, rows[:2], clocks))
        result = choose(m, wanted == Generations.DEPTH, [near, delayed(m, rows[-1])], clocks)
        m.d.comb += self.words.write_data.eq(delayed(m, result))

    def _write(self, m: Module, reading: Value, job: Value) -> None:
        """The writes are the reads over again, as much later as the rows take to get through."""
        parameters, write = self._parameters, self.words.write
        arriving = []
        for kind, generations in zip(Generations, (0, 1, parameters.depth), strict=True):
            clocks = parameters.turnaround(generations) - parameters.write_lead - 1
            arriving.append(delayed(m, reading & (job.generations == kind), clocks, reset=True))

        # At least one empty row lies between two passes. It ends one, and restarts the count.
        row = Signal(range(parameters.height))
        m.d.sync += row.eq(Mux(write.valid, row + 1, 0))
        m.d.comb += [
            write.valid.eq(delayed(m, Cat(arriving).any(), reset=True)),
            write.page.eq(job.target),
            write.row.eq(row),
        ]
        m.d.sync += self.done.eq(fell(m, write.valid))


def _each_lane(groups: Value, lanes: int) -> Value:
    """Each group's bit, repeated across its lanes."""
    return Cat(bit.replicate(NEARBY_LANES) for bit in groups)[:lanes]
